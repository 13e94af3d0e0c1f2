//! Rounding a vector to 8-bit codes, so that the error of a product is random whatever the data.
//!
//! A value x, counted in steps, gets the code c = round(x + u) for a dither u that is uniform on
//! ±½, and stands for c − u. The error is then uniform on ±½ and independent of x, so its tails are
//! within those of a Gaussian of variance 1/12. Rows share one seeded dither and queries another.
//! The error of a product is q·(x̂ − x) + (q̂ − q)·x̂, with a variance of (|q|² + |x̂|²)/12 at most.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::simd::vectorised;

/// A Gaussian is this many deviations out with a chance below 6e-18.
const DEVIATIONS: f32 = 9.0;

/// The largest value in steps. With its dither, its code is within ±127.
const STEPS: f32 = 126.0;

/// Each value is spread over this many codes, and the codes of a row are a multiple of it.
const MIXED: usize = 64;

/// Steps are no smaller than for this magnitude, so the product of two does not underflow.
const LEAST_MAGNITUDE: f32 = 1e-15;

/// A row's codes have 128 added, and a query's are signed bytes.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Row,
    Query,
}

/// What goes with a vector's codes.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub step: f32,
    /// The product of the codes with the other side's dither, less half that of the two dithers.
    pub shift: f32,
    /// In steps, at least the squared length of the vector and of what its codes stand for.
    pub square: f32,
}

impl Terms {
    pub const BYTES: usize = 16;

    pub fn write(self, bytes: &mut [u8]) {
        let words = [self.step, self.shift, self.square, 0.0].map(f32::to_le_bytes);
        bytes.copy_from_slice(words.as_flattened());
    }

    #[inline(always)]
    pub fn read(bytes: &[u8]) -> Self {
        let word = |place: usize| f32::from_le_bytes(bytes.as_chunks().0[place]);
        Self { step: word(0), shift: word(1), square: word(2) }
    }
}

pub(super) struct Rounding {
    values: usize,
    /// ±1/√`MIXED`.
    signs: Vec<f32>,
    /// Of rows and of queries.
    dithers: [Vec<f32>; 2],
    dither_product: f64,
    /// The bound on a product's error, for each unit of √(|q|² + |x̂|²).
    spread: f32,
}

impl Rounding {
    pub fn new(values: usize) -> Self {
        let width = values.max(1).next_multiple_of(MIXED);
        let mut random = ChaCha8Rng::seed_from_u64(0x5ca9);
        let mut uniform = || -> Vec<f32> {
            let draw = |_| ((random.next_u32() >> 9) as f32 + 0.5) / (1 << 23) as f32 - 0.5;
            (0..width).map(draw).collect()
        };
        let (mut signs, dithers) = (uniform(), [uniform(), uniform()]);
        signs.iter_mut().for_each(|sign| *sign = (MIXED as f32).sqrt().recip().copysign(*sign));
        let dither_product = dot(&dithers[0], &dithers[1]);
        // Adding a dither in f32 moves each value by up to 2⁻¹⁶ of a step.
        let spread = DEVIATIONS / 12_f32.sqrt() + (width as f32).sqrt() / (1 << 15) as f32;
        Self { values, signs, dithers, dither_product, spread }
    }

    /// The number of codes.
    pub fn width(&self) -> usize {
        self.signs.len()
    }

    /// The bound on the error of a product, in steps, from the sum of the two `square`s.
    #[inline(always)]
    pub fn error(&self, squares: f32) -> f32 {
        // The second term covers the rounding of f32 in the mix and in the product.
        self.spread * squares.sqrt() + 1e-6 * squares
    }

    pub fn round(&self, vector: &[f32], side: Side, codes: &mut [u8]) -> Terms {
        assert_eq!((vector.len(), codes.len()), (self.values, self.width()));
        let (own, other, flip) = match side {
            Side::Row => (&self.dithers[0], &self.dithers[1], 0x80),
            Side::Query => (&self.dithers[1], &self.dithers[0], 0),
        };
        vectorised(
            #[inline(always)]
            || {
                let mut values = self.mixed(vector);
                let largest = values.iter().fold(0, |most, value| value.abs().to_bits().max(most));
                let largest = f32::from_bits(largest);
                if !largest.is_finite() {
                    codes.fill(flip);
                    return Terms { step: 1.0, shift: 0.0, square: f32::INFINITY };
                }
                let step = largest.max(LEAST_MAGNITUDE) / STEPS;
                for ((value, dither), code) in values.iter_mut().zip(own).zip(codes) {
                    // Adding this leaves the nearest integer in the low bits.
                    const ROUNDER: f32 = (3 << 22) as f32;
                    let sum = *value / step + dither + ROUNDER;
                    (*value, *code) = (sum - ROUNDER, sum.to_bits() as u8 ^ flip);
                }
                let shift = dot(&values, other) - self.dither_product / 2.0;
                let length = dot(&values, &values).sqrt() + 1.5 * (values.len() as f64).sqrt();
                Terms { step, shift: shift as f32, square: (length * length) as f32 }
            },
        )
    }

    /// Random signs and a Hadamard transform keep all products, and flatten the large values that
    /// would make the steps coarse.
    #[inline(always)]
    fn mixed(&self, vector: &[f32]) -> Vec<f32> {
        let mut values = vec![0.0; self.width()];
        for ((mixed, value), sign) in values.iter_mut().zip(vector).zip(&self.signs) {
            *mixed = value * sign;
        }
        for stage in 0..MIXED.ilog2() {
            for pair in values.chunks_exact_mut(self.width() >> stage) {
                let (first, second) = pair.split_at_mut(pair.len() / 2);
                for (a, b) in first.iter_mut().zip(second) {
                    (*a, *b) = (*a + *b, *a - *b);
                }
            }
        }
        values
    }
}

/// The lengths are multiples of `MIXED`.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f64 {
    const WAYS: usize = 32;
    let mut sums = [0.0; WAYS];
    for (a, b) in a.as_chunks::<WAYS>().0.iter().zip(b.as_chunks::<WAYS>().0) {
        for way in 0..WAYS {
            sums[way] += f64::from(a[way]) * f64::from(b[way]);
        }
    }
    sums.iter().sum()
}
