//! A dense symmetric matrix that stores its upper triangle only.
//!
//! A product is limited by cache bandwidth, so each entry is loaded once and used for both its row
//! and its column.

use aligned_vec::{AVec, avec};
use pulp::{Simd, WithSimd};

use super::Scaled;
use super::lanczos::{BLOCK, Operator, padded};
use crate::simd::arch;

pub(super) struct Packed {
    order: usize,
    /// Minus the entries above the diagonal, which for a Laplacian are the edge weights.
    upper: Triangle,
    diagonal: AVec<f64>,
    /// The places that the last subtraction overwrote, and what they held.
    saved: Vec<(usize, f64)>,
    /// A vector of ones, and room for another.
    scratch: AVec<f64>,
}

impl Packed {
    /// With minus `entries` above the diagonal, and zeros on it.
    pub fn new(order: usize, entries: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        let width = padded(order);
        let mut upper = Triangle::zeros(width);
        {
            let (values, at) = upper.entries();
            entries.for_each(|(u, v, value)| values[at(u, v)] = value);
        }
        Self {
            order,
            upper,
            diagonal: avec![0.0; width],
            saved: Vec::new(),
            scratch: avec![1.0; 2 * width],
        }
    }

    pub fn from_matrix(order: usize, matrix: &[f64]) -> Self {
        let row = |u: usize| (u + 1..order).map(move |v| (u, v, -matrix[u * order + v]));
        let mut packed = Self::new(order, (0..order).flat_map(row));
        (0..order).for_each(|u| packed.diagonal[u] = matrix[u * order + u]);
        packed
    }

    /// The weights of `graph`, ready to have another's subtracted.
    pub fn from_graph(graph: Scaled) -> Self {
        Self::new(graph.graph.node_count(), graph.edges())
    }

    /// The Laplacian of these weights less those of `other`.
    pub fn into_difference(mut self, other: Scaled) -> Self {
        {
            let (values, at) = self.upper.entries();
            other.edges().for_each(|(u, v, weight)| values[at(u, v)] -= weight);
        }
        arch().dispatch(SumDegrees(&mut self));
        self
    }

    /// Runs `work` on that difference, and then puts the weights back.
    pub fn with_difference<T>(&mut self, other: Scaled, work: impl FnOnce(&Self) -> T) -> T {
        {
            let (values, at) = self.upper.entries();
            self.saved.resize(other.graph.edge_count(), (0, 0.0));
            for ((u, v, weight), saved) in other.edges().zip(&mut self.saved) {
                let place = at(u, v);
                *saved = (place, values[place]);
                values[place] = saved.1 - weight;
            }
        }
        arch().dispatch(SumDegrees(self));
        let result = work(self);
        let values = &mut self.upper.tiles[..];
        self.saved.iter().for_each(|&(place, weight)| values[place] = weight);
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
        upper.products(simd, ones, diagonal, by_row, true);
        diagonal.iter_mut().zip(by_row).for_each(|(degree, rest)| *degree += *rest);
    }
}

impl Operator for Packed {
    fn order(&self) -> usize {
        self.order
    }

    fn scratch_vectors(&self) -> usize {
        1
    }

    #[inline(always)]
    fn multiply<S: Simd>(
        &self,
        simd: S,
        x: &[f64],
        y: &mut [f64],
        by_row: &mut [f64],
        step: usize,
    ) {
        // Turning round at each step starts on the rows that are still in the cache.
        self.upper.products(simd, x, y, by_row, step.is_multiple_of(2));
        let vectors = |values| S::as_simd_f64s(values).0;
        let inputs = vectors(&self.diagonal).iter().zip(vectors(x)).zip(vectors(by_row));
        for (y, ((&diagonal, &x), &by_row)) in S::as_mut_simd_f64s(y).0.iter_mut().zip(inputs) {
            *y = simd.sub_f64s(simd.mul_f64s(diagonal, x), simd.add_f64s(*y, by_row));
        }
    }
}

/// A strictly upper triangle U, in square tiles of `BLOCK` rows, each band of tiles in one piece.
struct Triangle {
    tiles: AVec<f64>,
    /// Row u would start here if its band had tiles left of the diagonal.
    row_offsets: Vec<usize>,
}

impl Triangle {
    fn zeros(width: usize) -> Self {
        let (mut row_offsets, mut length) = (Vec::with_capacity(width), 0);
        for skipped in (0..width).step_by(BLOCK) {
            row_offsets.extend((0..BLOCK).map(|row| length + row * BLOCK - skipped * BLOCK));
            length += (width - skipped) * BLOCK;
        }
        Self { tiles: avec![0.0; length], row_offsets }
    }

    /// Borrows the parts once, for a loop over many entries.
    fn entries(&mut self) -> (&mut [f64], impl Fn(usize, usize) -> usize) {
        let offsets = &*self.row_offsets;
        (&mut self.tiles, |u, v| offsets[u] + v / BLOCK * BLOCK * BLOCK + v % BLOCK)
    }

    /// Sets `by_column` to Uᵀx and `by_row` to Ux.
    #[inline(always)]
    fn products<S: Simd>(
        &self,
        simd: S,
        x: &[f64],
        by_column: &mut [f64],
        by_row: &mut [f64],
        backwards: bool,
    ) {
        by_column.fill(0.0);
        let (x, by_column) = (x.as_chunks::<BLOCK>().0, by_column.as_chunks_mut::<BLOCK>().0);
        let (tiles, bands) = (self.tiles.as_chunks::<BLOCK>().0.as_chunks::<BLOCK>().0, x.len());
        let zero = simd.splat_f64s(0.0);
        for turn in 0..bands {
            let band = if backwards { bands - 1 - turn } else { turn };
            let tiles = &tiles[band * (2 * bands + 1 - band) / 2..];
            let (mut sums, mut factors) = ([zero; BLOCK], [zero; BLOCK]);
            for row in 0..BLOCK {
                factors[row] = simd.splat_f64s(x[band][row]);
            }
            for ((tile, x), by_column) in tiles.iter().zip(&x[band..]).zip(&mut by_column[band..]) {
                let lanes = S::as_simd_f64s(x).0.iter().zip(S::as_mut_simd_f64s(by_column).0);
                for (part, (&x, by_column)) in lanes.enumerate() {
                    // Two chains of additions overlap where one would wait.
                    let mut down = [*by_column, zero];
                    for row in 0..BLOCK {
                        let entries = S::as_simd_f64s(&tile[row]).0[part];
                        sums[row] = simd.mul_add_e_f64s(entries, x, sums[row]);
                        down[row % 2] = simd.mul_add_e_f64s(entries, factors[row], down[row % 2]);
                    }
                    *by_column = simd.add_f64s(down[0], down[1]);
                }
            }
            for (out, sum) in by_row[band * BLOCK..][..BLOCK].iter_mut().zip(sums) {
                *out = simd.reduce_sum_f64s(sum);
            }
        }
    }
}
