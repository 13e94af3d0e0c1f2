//! A dense symmetric matrix that stores its upper triangle only.
//!
//! A product is limited by cache bandwidth, so each entry is loaded once and used for both its row
//! and its column.

use aligned_vec::{AVec, avec};
use pulp::{Arch, Simd, WithSimd};

use super::Scaled;
use super::lanczos::{BLOCK, Operator, padded};

pub(super) struct Packed {
    order: usize,
    /// Minus the entries above the diagonal, which for a Laplacian are the edge weights. Rows are
    /// padded with zeros to whole blocks at both ends.
    upper: AVec<f64>,
    /// Entry (u, v) is at `row_offsets[u] + v`.
    row_offsets: Vec<usize>,
    diagonal: AVec<f64>,
    /// What the last subtraction overwrote.
    saved: Vec<f64>,
    scratch: AVec<f64>,
}

impl Packed {
    fn zeros(order: usize) -> Self {
        let width = padded(order);
        let mut length = 0;
        let mut place_row = |row: usize| {
            let skipped = row / BLOCK * BLOCK;
            length += width - skipped;
            length - width
        };
        let row_offsets = (0..width).map(&mut place_row).collect();
        let (upper, diagonal) = (avec![0.0; length], avec![0.0; width]);
        Self {
            order,
            upper,
            row_offsets,
            diagonal,
            saved: Vec::new(),
            scratch: avec![1.0; 2 * width],
        }
    }

    pub fn from_matrix(order: usize, matrix: &[f64]) -> Self {
        let mut packed = Self::zeros(order);
        for u in 0..order {
            packed.diagonal[u] = matrix[u * order + u];
            for v in u + 1..order {
                packed.upper[packed.row_offsets[u] + v] = -matrix[u * order + v];
            }
        }
        packed
    }

    /// The weights of `graph`, ready for [`minus`](Self::minus).
    pub fn from_graph(graph: Scaled) -> Self {
        let mut packed = Self::zeros(graph.graph.node_count());
        let (upper, offsets) = (&mut *packed.upper, &*packed.row_offsets);
        graph.edges().for_each(|(u, v, weight)| upper[offsets[u] + v] = weight);
        packed
    }

    /// Runs `work` on the Laplacian of these weights less those of `other`, then puts them back.
    pub fn minus<T>(&mut self, other: Scaled, work: impl FnOnce(&Self) -> T) -> T {
        let (upper, offsets) = (&mut *self.upper, &*self.row_offsets);
        self.saved.clear();
        self.saved.extend(other.edges().map(|(u, v, weight)| {
            let entry = &mut upper[offsets[u] + v];
            std::mem::replace(entry, *entry - weight)
        }));
        Arch::new().dispatch(SumDegrees(self));
        let result = work(self);
        let (upper, offsets) = (&mut *self.upper, &*self.row_offsets);
        for ((u, v, _), &weight) in other.graph.edges().zip(&self.saved) {
            upper[offsets[u] + v] = weight;
        }
        result
    }
}

struct SumDegrees<'a>(&'a mut Packed);

impl WithSimd for SumDegrees<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Packed { upper, diagonal, scratch, .. } = self.0;
        let (ones, by_row) = scratch.split_at_mut(diagonal.len());
        triangle_products(simd, upper, ones, diagonal, by_row);
        diagonal.iter_mut().zip(by_row).for_each(|(degree, rest)| *degree += *rest);
    }
}

impl Operator for Packed {
    fn order(&self) -> usize {
        self.order
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, x: &[f64], y: &mut [f64], by_row: &mut [f64]) {
        triangle_products(simd, &self.upper, x, y, by_row);
        let vectors = |values| S::as_simd_f64s(values).0;
        let inputs = vectors(&self.diagonal).iter().zip(vectors(x)).zip(vectors(by_row));
        for (y, ((&diagonal, &x), &by_row)) in S::as_mut_simd_f64s(y).0.iter_mut().zip(inputs) {
            *y = simd.sub_f64s(simd.mul_f64s(diagonal, x), simd.add_f64s(*y, by_row));
        }
    }
}

/// With U the stored triangle, sets `by_column` to Uᵀx and `by_row` to Ux.
#[inline(always)]
fn triangle_products<S: Simd>(
    simd: S,
    upper: &[f64],
    x: &[f64],
    by_column: &mut [f64],
    by_row: &mut [f64],
) {
    // Each row in flight takes two registers.
    if S::REGISTER_COUNT >= 32 {
        products_by::<S, 8>(simd, upper, x, by_column, by_row);
    } else {
        products_by::<S, 4>(simd, upper, x, by_column, by_row);
    }
}

#[inline(always)]
fn products_by<S: Simd, const ROWS: usize>(
    simd: S,
    upper: &[f64],
    x: &[f64],
    by_column: &mut [f64],
    by_row: &mut [f64],
) {
    by_column.fill(0.0);
    let zero = simd.splat_f64s(0.0);
    let mut upper = S::as_simd_f64s(upper).0;
    let groups = x.as_chunks::<ROWS>().0.iter().zip(by_row.as_chunks_mut::<ROWS>().0);
    for (group, (own, row_sums)) in groups.enumerate() {
        let skipped = group * ROWS / BLOCK * BLOCK;
        let x = S::as_simd_f64s(&x[skipped..]).0;
        let by_column = &mut S::as_mut_simd_f64s(&mut by_column[skipped..]).0[..x.len()];
        let mut rows = [x; ROWS];
        let mut factors = [zero; ROWS];
        for row in 0..ROWS {
            (rows[row], upper) = upper.split_at(x.len());
            factors[row] = simd.splat_f64s(own[row]);
        }
        let mut sums = [zero; ROWS];
        for column in 0..x.len() {
            let mut down = by_column[column];
            for row in 0..ROWS {
                let entries = rows[row][column];
                sums[row] = simd.mul_add_e_f64s(entries, x[column], sums[row]);
                down = simd.mul_add_e_f64s(entries, factors[row], down);
            }
            by_column[column] = down;
        }
        for row in 0..ROWS {
            row_sums[row] = simd.reduce_sum_f64s(sums[row]);
        }
    }
}
