//! Symmetric matrices with a row for each memory, and the vector sums that go with them.

use rayon::prelude::*;

use super::BATCH;
use super::table::{Table, Terms};

/// A symmetric matrix, stored in full.
pub(super) struct Square {
    pub order: usize,
    pub values: Vec<f64>,
}

impl Square {
    /// The inner products of `vectors`, which must be the columns of `table`.
    pub fn gram(table: &Table, vectors: &[Terms]) -> Self {
        let order = vectors.len();
        let mut values = vec![0.0; order * order];
        let blocks = values.par_chunks_mut(BATCH * order).zip(vectors.par_chunks(BATCH));
        blocks.enumerate().for_each(|(block, (rows, vectors))| {
            let needed = block * BATCH + vectors.len();
            let products = table.combine_first(needed, vectors);
            for (row, product) in rows.chunks_exact_mut(order).zip(products) {
                row[..needed].copy_from_slice(&product);
            }
        });
        let mut gram = Self { order, values };
        gram.mirror_lower_triangle();
        gram
    }

    /// In strips, which keep the strided side in cache.
    fn mirror_lower_triangle(&mut self) {
        const STRIP: usize = 16;
        let order = self.order;
        for first in (0..order).step_by(STRIP) {
            for column in first..order {
                for row in first..column.min(first + STRIP) {
                    self.values[row * order + column] = self.values[column * order + row];
                }
            }
        }
    }

    pub fn row(&self, index: usize) -> &[f64] {
        &self.values[index * self.order..][..self.order]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.order)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.values.chunks_exact_mut(self.order)
    }
}

/// Σ wᵢ `row(i)`, for at least one share.
pub(super) fn weighted_sum<'a>(
    shares: &[(usize, f64)],
    row: impl Fn(usize) -> &'a [f64],
) -> Vec<f64> {
    let mut sums = vec![0.0; row(shares[0].0).len()];
    for &(index, share) in shares {
        sums.iter_mut().zip(row(index)).for_each(|(sum, value)| *sum += share * value);
    }
    sums
}

/// From the rows of a Gram matrix: the inner products of Σ wᵢ xᵢ with each xᵢ, and with itself.
pub(super) fn mix<'a>(
    shares: &[(usize, f64)],
    row: impl Fn(usize) -> &'a [f64],
) -> (Vec<f64>, f64) {
    let products = weighted_sum(shares, row);
    let square = weighted(&products, shares);
    (products, square)
}

/// Σ wᵢ `values[i]`.
pub(super) fn weighted(values: &[f64], shares: &[(usize, f64)]) -> f64 {
    shares.iter().map(|&(index, share)| share * values[index]).sum()
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// 1/√`square`, or 0 for a vector of no length, whose cosine with anything is then 0.
pub(super) fn inverse_length(square: f64) -> f64 {
    if square > 1e-30 { square.sqrt().recip() } else { 0.0 }
}
