//! Lanczos iteration for the two ends of a spectrum, without reorthogonalisation.
//!
//! `docs/architecture.md` gives the failure that each of its rules prevents.

use std::sync::LazyLock;

use aligned_vec::AVec;
use pulp::{Simd, WithSimd};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

use super::ends::Ends;
use super::tridiagonal::Tridiagonal;
use super::{BOUND_SAFETY, Limit, Norm};
use crate::eigen::{largest_magnitude, normalising_power_of_two};
use crate::simd::arch;
use crate::{Progress, Result};

/// Vectors are padded with zeros to a multiple of the widest SIMD register.
pub(super) const BLOCK: usize = 8;

const BREAKDOWN: f64 = 1e-13;
const MAX_STEPS: usize = 20_000;

pub(super) fn padded(order: usize) -> usize {
    order.next_multiple_of(BLOCK)
}

/// A symmetric matrix that can multiply a vector.
pub(super) trait Operator {
    fn order(&self) -> usize;

    /// How many vectors a product needs to work in.
    fn scratch_vectors(&self) -> usize;

    /// Sets `y` to the product with `x`, at `step` of an iteration. Vectors have the [`padded`] length.
    fn multiply<S: Simd>(
        &self,
        simd: S,
        x: &[f64],
        y: &mut [f64],
        scratch: &mut [f64],
        step: usize,
    );
}

/// The buffers of an iteration, which later ones reuse.
pub(super) struct Lanczos {
    vectors: AVec<f64>,
    tridiagonal: Tridiagonal,
}

impl Default for Lanczos {
    fn default() -> Self {
        Self { vectors: AVec::new(0), tridiagonal: Tridiagonal::default() }
    }
}

impl Lanczos {
    /// The operator norm, or `None` as soon as it is known to be above `cutoff`.
    pub fn norm(
        &mut self,
        operator: &impl Operator,
        cutoff: f64,
        progress: &Progress,
    ) -> Result<Option<Norm>> {
        let norm = arch().dispatch(Run { buffers: self, operator, cutoff, progress });
        progress.check().map(|()| norm)
    }
}

struct Run<'a, O> {
    buffers: &'a mut Lanczos,
    operator: &'a O,
    cutoff: f64,
    progress: &'a Progress,
}

impl<O: Operator> WithSimd for Run<'_, O> {
    type Output = Option<Norm>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Option<Norm> {
        let Self { buffers: Lanczos { vectors, tridiagonal }, operator, cutoff, progress } = self;
        let order = operator.order();
        let width = padded(order);
        vectors.clear();
        vectors.resize((3 + operator.scratch_vectors()) * width, 0.0);
        let (mut current, rest) = vectors.split_at_mut(width);
        let (mut previous, rest) = rest.split_at_mut(width);
        let (product, scratch) = rest.split_at_mut(width);
        if order == 0 {
            return Some(Norm::exact(0.0));
        }
        fill_with_unit_gaussian(&mut current[..order]);

        let max_steps = (4 * order + 32).min(MAX_STEPS);
        tridiagonal.clear();
        let mut ends = Ends::new(order);
        let (mut scale, mut beta, mut magnitude) = (1.0, 1.0, 0.0_f64);
        let mut limit = Limit::new(f64::INFINITY);
        for step in 1..=max_steps {
            progress.check().ok()?;
            operator.multiply(simd, current, product, scratch, step);
            if step == 1 {
                let largest = largest_magnitude(product);
                if largest == 0.0 {
                    return Some(Norm::exact(0.0));
                }
                scale = normalising_power_of_two(largest);
                limit = Limit::new(cutoff * scale / BOUND_SAFETY);
            }
            let alpha;
            (alpha, beta) = advance(simd, scale, product, current, beta, previous);
            std::mem::swap(&mut current, &mut previous);
            if cutoff.is_finite() && limit.is_passed_by(alpha, beta) {
                return None;
            }
            tridiagonal.push(alpha, beta);
            magnitude = magnitude.max(alpha.abs()).max(beta);
            if beta <= BREAKDOWN * magnitude {
                // The Krylov space has ended, so the Ritz values are eigenvalues.
                return Some(Norm::exact(outermost(tridiagonal) / scale));
            }
            if ends.are_due(step) && ends.settled(tridiagonal, step) {
                return Some(Norm::exact(ends.norm() / scale));
            }
        }
        let error = ends.open_residual(tridiagonal, max_steps);
        Some(Norm { value: outermost(tridiagonal) / scale, error: error / scale })
    }
}

#[inline(always)]
fn outermost(tridiagonal: &Tridiagonal) -> f64 {
    tridiagonal.end(1.0, f64::INFINITY).max(tridiagonal.end(-1.0, f64::INFINITY))
}

/// One step of the recurrence: turns `previous` into the next Lanczos vector and returns α and β.
///
/// The new vector is left at length β, and `current` comes in at the length `beta` of the last
/// step. That way a product need not wait for a square root and a division.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    scale: f64,
    product: &[f64],
    current: &mut [f64],
    beta: f64,
    previous: &mut [f64],
) -> (f64, f64) {
    let (current, next) = (S::as_mut_simd_f64s(current).0, S::as_mut_simd_f64s(previous).0);
    let (scale, inverse) = (simd.splat_f64s(scale), simd.splat_f64s(1.0 / beta));
    let minus_beta = simd.splat_f64s(-beta);
    let mut sum = simd.splat_f64s(0.0);
    for ((next, &product), current) in
        next.iter_mut().zip(S::as_simd_f64s(product).0).zip(&mut *current)
    {
        *current = simd.mul_f64s(*current, inverse);
        let product = simd.mul_f64s(product, scale);
        *next = simd.mul_add_e_f64s(product, inverse, simd.mul_f64s(minus_beta, *next));
        sum = simd.mul_add_e_f64s(*next, *current, sum);
    }
    let alpha = simd.reduce_sum_f64s(sum);

    let minus_alpha = simd.splat_f64s(-alpha);
    let mut sum = simd.splat_f64s(0.0);
    for (next, &current) in next.iter_mut().zip(&*current) {
        *next = simd.mul_add_e_f64s(minus_alpha, current, *next);
        sum = simd.mul_add_e_f64s(*next, *next, sum);
    }
    (alpha, simd.reduce_sum_f64s(sum).sqrt())
}

/// A random start has a part in every eigenvector. A fixed seed keeps results repeatable.
#[inline(always)]
fn fill_with_unit_gaussian(vector: &mut [f64]) {
    fn gaussian() -> impl Iterator<Item = f64> {
        StandardNormal.sample_iter(ChaCha8Rng::seed_from_u64(0))
    }
    static DRAWN: LazyLock<Vec<f64>> = LazyLock::new(|| gaussian().take(1024).collect());
    match DRAWN.get(..vector.len()) {
        Some(drawn) => vector.copy_from_slice(drawn),
        None => vector.iter_mut().zip(gaussian()).for_each(|(entry, drawn)| *entry = drawn),
    }
    let inverse = 1.0 / vector.iter().map(|x| x * x).sum::<f64>().sqrt();
    vector.iter_mut().for_each(|entry| *entry *= inverse);
}
