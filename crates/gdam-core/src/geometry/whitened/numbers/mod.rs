//! Single-precision arithmetic, in an order that neither threads nor the size of a batch change.

mod matrix;
mod spectrum;
#[cfg(test)]
mod tests;
mod vector;

pub(super) use self::matrix::Matrix;
pub(super) use self::spectrum::{Function, apply, least_eigenvalue};
pub(super) use self::vector::{add_scaled, dot, inverse_root, normalise, raise, sum_over, update};
