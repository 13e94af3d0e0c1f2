//! Functions of a symmetric matrix by products alone, several times faster than by its eigenvectors.

use std::f32::consts::{FRAC_2_SQRT_PI, LN_2};

use super::{Matrix, add_scaled, dot, normalise, update};

/// Enough for a condition number of 10⁷, which is all that single precision holds.
const MOST_SQUARINGS: usize = 26;
/// Once a power's eigenvalues add up to less than this, those of its square are negligible.
const LAST_TRACE: f32 = 0.03;

const LANCZOS_STEPS: usize = 32;

#[derive(Clone, Copy)]
pub enum Function {
    Logarithm,
    InverseRoot,
}

impl Function {
    /// The cₖ for which f(x) = f(1) + Σ cₖ (1 − x)^(2ᵏ), to a part in 1,000, from 0 to 1.
    ///
    /// Each power is a smooth step that falls at x = 2⁻ᵏ, so the sum is the trapezoid rule for
    /// ∫ e^(−xt) g(t) dt. The first four are fitted by least squares, for x near 1.
    fn coefficient(self, k: usize) -> f32 {
        match (self, k) {
            (Self::Logarithm, ..4) => -[0.98344, 0.61352, 0.71731, 0.68834][k],
            (Self::Logarithm, _) => -LN_2,
            (Self::InverseRoot, ..4) => [0.49817, 0.43597, 0.82961, 1.03544][k],
            (Self::InverseRoot, _) => LN_2 * FRAC_2_SQRT_PI / 2.0 * (k as f32 / 2.0).exp2(),
        }
    }
}

/// `function` of a positive definite matrix. `None` if the series shows that it is not one.
pub fn apply(function: Function, matrix: &Matrix) -> Option<Matrix> {
    let order = matrix.height();
    // No eigenvalue exceeds the Frobenius norm.
    let bound = dot(matrix.padded(), matrix.padded()).sqrt();
    let (factor, constant) = match function {
        Function::Logarithm => (1.0, bound.ln()),
        Function::InverseRoot => (bound.sqrt().recip(), bound.sqrt().recip()),
    };
    let [mut power, mut spare, mut sum] = [(); 3].map(|()| Matrix::zeros(order, order));
    add_scaled(power.padded_mut(), -bound.recip(), matrix.padded());
    power.add_to_diagonal(1.0);
    sum.add_to_diagonal(constant);
    for k in 0..MOST_SQUARINGS {
        add_scaled(sum.padded_mut(), factor * function.coefficient(k), power.padded());
        if power.trace() < LAST_TRACE {
            return Some(sum);
        }
        spare.set_symmetric_product(&power, &power);
        std::mem::swap(&mut power, &mut spare);
    }
    None
}

/// The least eigenvalue, by Lanczos iteration. It may be too high by about a hundredth.
pub fn least_eigenvalue(matrix: &Matrix) -> f32 {
    let order = matrix.height();
    let scrambled = |_, at: usize| ((at as u32 + 1).pow(2).wrapping_mul(0x9E37_79B9) as i32) as f32;
    let mut current = Matrix::from_fn(1, order, scrambled);
    normalise(current.row_mut(0));
    let (mut previous, mut beside) = (Matrix::zeros(1, order), 0.0);
    let mut steps = Vec::with_capacity(LANCZOS_STEPS);
    for _ in 0..LANCZOS_STEPS {
        let mut next = previous;
        update(next.row_mut(0), current.row(0), move |value, _| -beside * value);
        next.add_product(&current, matrix);
        let diagonal = dot(next.row(0), current.row(0));
        add_scaled(next.row_mut(0), -diagonal, current.row(0));
        steps.push((diagonal, beside));
        beside = dot(next.row(0), next.row(0)).sqrt();
        normalise(next.row_mut(0));
        (previous, current) = (current, next);
    }
    least_of_tridiagonal(&steps)
}

/// Tries 16 shifts at a time: one is below every eigenvalue if it leaves every pivot positive.
/// A row is its diagonal entry and the one before that.
fn least_of_tridiagonal(rows: &[(f32, f32)]) -> f32 {
    const TRIALS: usize = 16;
    let reach = rows.iter().map(|row| row.0.abs() + 2.0 * row.1).fold(0.0, f32::max);
    let (mut low, mut step) = (-2.0 * reach, 4.0 * reach / TRIALS as f32);
    for _ in 0..6 {
        let (mut pivots, mut least) = ([1.0_f32; TRIALS], [1.0_f32; TRIALS]);
        for &(diagonal, beside) in rows {
            for k in 0..TRIALS {
                pivots[k] = diagonal - (low + k as f32 * step) - beside * beside / pivots[k];
                least[k] = if pivots[k] < least[k] { pivots[k] } else { least[k] };
            }
        }
        low += least[1..].iter().take_while(|&&pivot| pivot > 0.0).count() as f32 * step;
        step /= TRIALS as f32;
    }
    low
}
