//! Dense matrices and their products.
//!
//! Each entry of a product is summed from its first term to its last. A library picks its kernel
//! by shape, so the low bits of a query's result would depend on the size of its batch.

use std::ops::Range;

use aligned_vec::{AVec, avec};
use pulp::{Simd, WithSimd};

use crate::simd::arch;

/// Rows are padded with zeros to a multiple of this: two of the widest vectors.
const PADDING: usize = 32;
/// The rows of a product that are summed together. Their 12 vectors fit every set of registers.
const TILE_ROWS: usize = 6;
/// This many terms are added at a time, so that the right factor's part stays in the first cache.
const DEPTH: usize = 256;

#[derive(Clone)]
pub struct Matrix {
    height: usize,
    width: usize,
    stride: usize,
    values: AVec<f32>,
}

impl Matrix {
    pub fn zeros(height: usize, width: usize) -> Self {
        let mut stride = width.max(1).next_multiple_of(PADDING);
        // Rows that are a large power of two apart would evict each other from the cache.
        if stride.is_multiple_of(4 * PADDING) {
            stride += PADDING;
        }
        Self { height, width, stride, values: avec![0.0; height * stride] }
    }

    pub fn from_fn(height: usize, width: usize, entry: impl Fn(usize, usize) -> f32) -> Self {
        let mut matrix = Self::zeros(height, width);
        for (row, values) in matrix.rows_mut().enumerate() {
            values.iter_mut().enumerate().for_each(|(column, value)| *value = entry(row, column));
        }
        matrix
    }

    pub fn from_rows(width: usize, rows: &[impl AsRef<[f32]>]) -> Self {
        let mut matrix = Self::zeros(rows.len(), width);
        matrix.rows_mut().zip(rows).for_each(|(own, row)| own.copy_from_slice(row.as_ref()));
        matrix
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.stride..][..self.width]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.stride).map(|row| &row[..self.width])
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.stride).map(|row| &mut row[..self.width])
    }

    /// Every entry, and zeros between the rows.
    pub fn padded(&self) -> &[f32] {
        &self.values
    }

    /// The same. The zeros must stay zero.
    pub fn padded_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    pub fn trace(&self) -> f32 {
        self.values.iter().step_by(self.stride + 1).sum()
    }

    pub fn add_to_diagonal(&mut self, amount: f32) {
        self.values.iter_mut().step_by(self.stride + 1).for_each(|value| *value += amount);
    }

    /// Some of the rows, as columns.
    pub fn transposed(&self, rows: Range<usize>) -> Self {
        let mut result = Self::zeros(self.width, rows.len());
        for first in (0..self.width).step_by(PADDING) {
            for (column, row) in rows.clone().enumerate() {
                let targets =
                    result.values[first * result.stride..].chunks_exact_mut(result.stride);
                for (target, &value) in targets.zip(&self.row(row)[first..]).take(PADDING) {
                    target[column] = value;
                }
            }
        }
        result
    }

    pub fn times(&self, right: &Self) -> Self {
        self.rows_times(0..self.height, right)
    }

    /// Some rows of the product.
    pub fn rows_times(&self, rows: Range<usize>, right: &Self) -> Self {
        let mut sums = Self::zeros(rows.len(), right.width);
        let product =
            Product { left: self, first: rows.start, right, sums: &mut sums, only_lower: false };
        arch().dispatch(product);
        sums
    }

    /// Adds `left` times `right`.
    pub fn add_product(&mut self, left: &Self, right: &Self) {
        arch().dispatch(Product { left, first: 0, right, sums: self, only_lower: false });
    }

    /// Becomes `left` times `right`, which must be symmetric, for half the work.
    pub fn set_symmetric_product(&mut self, left: &Self, right: &Self) {
        self.values.fill(0.0);
        arch().dispatch(Product { left, first: 0, right, sums: self, only_lower: true });
        self.mirror_lower_triangle();
    }

    pub fn mirror_lower_triangle(&mut self) {
        for row in 1..self.height {
            let (above, own) = self.values.split_at_mut(row * self.stride);
            for (target, &value) in above.chunks_exact_mut(self.stride).zip(&*own) {
                target[row] = value;
            }
        }
    }
}

/// Adds the rows of `left` from `first` on, times `right`, to `sums`.
struct Product<'a> {
    left: &'a Matrix,
    first: usize,
    right: &'a Matrix,
    sums: &'a mut Matrix,
    only_lower: bool,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        assert!(self.left.width == self.right.height && self.right.width == self.sums.width);
        for start in (0..self.left.width).step_by(DEPTH) {
            let terms = start..self.left.width.min(start + DEPTH);
            for column in (0..self.sums.width).step_by(2 * S::F32_LANES) {
                let mut row = if self.only_lower { column } else { 0 };
                while row < self.sums.height {
                    let terms = terms.clone();
                    row += match self.sums.height - row {
                        TILE_ROWS.. => self.tile::<S, TILE_ROWS>(simd, row, column, terms),
                        4.. => self.tile::<S, 4>(simd, row, column, terms),
                        2.. => self.tile::<S, 2>(simd, row, column, terms),
                        _ => self.tile::<S, 1>(simd, row, column, terms),
                    };
                }
            }
        }
    }
}

impl Product<'_> {
    /// Adds `terms` to `ROWS` rows of two vectors each, and returns `ROWS`.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "closures would not be compiled for `simd`")]
    fn tile<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        row: usize,
        column: usize,
        terms: Range<usize>,
    ) -> usize {
        let (at, stride) = (column / S::F32_LANES, self.right.stride / S::F32_LANES);
        let sums = &mut S::as_mut_simd_f32s(&mut self.sums.values).0[row * stride + at..];
        let right = &S::as_simd_f32s(&self.right.values).0[terms.start * stride + at..];
        let count = terms.len();
        let mut left: [&[f32]; ROWS] = [&[]; ROWS];
        let mut registers = [[simd.splat_f32s(0.0); 2]; ROWS];
        for k in 0..ROWS {
            left[k] = &self.left.row(self.first + row + k)[terms.start..][..count];
            registers[k] = [sums[k * stride], sums[k * stride + 1]];
        }
        for term in 0..count {
            let (second, first) = (right[term * stride + 1], right[term * stride]);
            for k in 0..ROWS {
                let factor = simd.splat_f32s(left[k][term]);
                registers[k][0] = simd.mul_add_e_f32s(factor, first, registers[k][0]);
                registers[k][1] = simd.mul_add_e_f32s(factor, second, registers[k][1]);
            }
        }
        for k in 0..ROWS {
            [sums[k * stride], sums[k * stride + 1]] = registers[k];
        }
        ROWS
    }
}
