//! Graphs as vectors, dense on the common pairs and sparse on the rest, and their comparison.

use std::borrow::Borrow;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};
use gdam_core::{Laplacian, Progress, Result, View};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::layout::{Layout, Part, key};

/// The graphs in a block, which is the unit of work.
pub(super) const BLOCK: usize = 64;

/// An edge on a pair that is not common.
#[derive(Clone, Copy)]
pub(super) struct Rare {
    pub(super) key: u64,
    pub(super) graph: usize,
    pub(super) value: f64,
}

/// Sums over one graph's values.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    pub(super) values: f64,
    pub(super) magnitudes: f64,
    pub(super) squares: f64,
    rare_magnitudes: f64,
}

impl Sums {
    fn add(&mut self, value: f64) {
        self.values += value;
        self.magnitudes += value.abs();
        self.squares += value * value;
    }

    /// ‖a − b‖₂, from a · b.
    pub(super) fn euclidean(&self, other: &Self, product: f64) -> f64 {
        (self.squares + other.squares - 2.0 * product).max(0.0).sqrt()
    }
}

/// Up to [`BLOCK`] graphs.
pub(super) struct Block {
    /// A column for each graph, and a row for each common pair.
    pub(super) common: Mat<f64>,
    /// Ascending by pair.
    pub(super) rare: Vec<Rare>,
    pub(super) sums: Vec<Sums>,
}

impl Block {
    pub(super) fn new<G: Borrow<Laplacian>>(
        layout: &Layout,
        graphs: impl ExactSizeIterator<Item = Result<G>>,
    ) -> Result<Self> {
        let common = Mat::zeros(layout.pairs.len(), graphs.len());
        let mut block = Self { common, rare: Vec::new(), sums: Vec::new() };
        for graph in graphs {
            block.push(layout, graph?.borrow());
        }
        block.rare.sort_by_key(|rare| rare.key);
        Ok(block)
    }

    fn push(&mut self, layout: &Layout, graph: &Laplacian) {
        let (number, scale, mut sums) = (self.sums.len(), layout.unit.recip(), Sums::default());
        let values = self.common.col_as_slice_mut(number);
        if graph.pairs() == layout.pairs {
            values.iter_mut().zip(graph.weights()).for_each(|(to, weight)| *to = weight * scale);
        } else {
            let mut place = 0;
            for (pair, weight) in layout.part.edges(graph) {
                while layout.pairs.get(place).is_some_and(|&common| key(common) < key(pair)) {
                    place += 1;
                }
                if layout.pairs.get(place) == Some(&pair) {
                    values[place] = weight * scale;
                    place += 1;
                } else {
                    self.rare.push(Rare { key: key(pair), graph: number, value: weight * scale });
                    sums.add(weight * scale);
                }
            }
        }
        if !graph.unseen().is_empty() {
            let unseen = Part::unseen(graph.unseen());
            for place in (0..values.len()).filter(|&place| unseen.holds(layout.pairs[place])) {
                values[place] = layout.means[place];
            }
        }
        sums.rare_magnitudes = sums.magnitudes;
        values.iter().for_each(|&value| sums.add(value));
        self.sums.push(sums);
    }

    /// a · b, with a row for each graph here and a column for each of `other`.
    pub(super) fn products(&self, other: &Self) -> Mat<f64> {
        let mut products = Mat::zeros(self.sums.len(), other.sums.len());
        matmul(
            &mut products,
            Accum::Replace,
            self.common.transpose(),
            &other.common,
            1.0,
            Par::Seq,
        );
        self.on_shared_rare_pairs(other, &mut products, |a, b| a * b);
        products
    }

    /// ‖a − b‖₁, likewise.
    pub(super) fn gaps(&self, other: &Self) -> Mat<f64> {
        let mut gaps = Mat::from_fn(self.sums.len(), other.sums.len(), |a, b| {
            self.sums[a].rare_magnitudes + other.sums[b].rare_magnitudes
        });
        self.on_shared_rare_pairs(other, &mut gaps, |a, b| (a - b).abs() - a.abs() - b.abs());
        Arch::new().dispatch(AddGaps { left: &self.common, right: &other.common, gaps: &mut gaps });
        gaps
    }

    fn on_shared_rare_pairs(
        &self,
        other: &Self,
        sums: &mut Mat<f64>,
        term: impl Fn(f64, f64) -> f64,
    ) {
        let mut theirs = other.rare.chunk_by(|a, b| a.key == b.key).peekable();
        for ours in self.rare.chunk_by(|a, b| a.key == b.key) {
            while theirs.next_if(|run| run[0].key < ours[0].key).is_some() {}
            for b in theirs.next_if(|run| run[0].key == ours[0].key).unwrap_or_default() {
                let column = sums.col_as_slice_mut(b.graph);
                ours.iter().for_each(|a| column[a.graph] += term(a.value, b.value));
            }
        }
    }
}

/// Adds the L1 distance between each column of `left` and each of `right`.
struct AddGaps<'a> {
    left: &'a Mat<f64>,
    right: &'a Mat<f64>,
    gaps: &'a mut Mat<f64>,
}

impl WithSimd for AddGaps<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // This many rows of both blocks stay in the second-level cache.
        const STRETCH: usize = 512;
        let Self { left, right, gaps } = self;
        for start in (0..left.nrows()).step_by(STRETCH) {
            let rows = start..left.nrows().min(start + STRETCH);
            for first in (0..right.ncols()).step_by(4) {
                // Four at a time share each load. The last column fills a short four.
                let [b0, b1, b2, b3] = [0, 1, 2, 3].map(|next| {
                    let column = (first + next).min(right.ncols() - 1);
                    S::as_simd_f64s(&right.col_as_slice(column)[rows.clone()])
                });
                for column in 0..left.ncols() {
                    let (a, tail) = S::as_simd_f64s(&left.col_as_slice(column)[rows.clone()]);
                    let mut sums = [simd.splat_f64s(0.0); 4];
                    for (place, &a) in a.iter().enumerate() {
                        sums[0] = add_gap(simd, sums[0], a, b0.0[place]);
                        sums[1] = add_gap(simd, sums[1], a, b1.0[place]);
                        sums[2] = add_gap(simd, sums[2], a, b2.0[place]);
                        sums[3] = add_gap(simd, sums[3], a, b3.0[place]);
                    }
                    let tails = [b0.1, b1.1, b2.1, b3.1];
                    for (other, (sum, b)) in (first..right.ncols()).zip(sums.into_iter().zip(tails))
                    {
                        let rest: f64 = tail.iter().zip(b).map(|(a, b)| (a - b).abs()).sum();
                        gaps[(column, other)] += simd.reduce_sum_f64s(sum) + rest;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_gap<S: Simd>(simd: S, sum: S::f64s, a: S::f64s, b: S::f64s) -> S::f64s {
    simd.add_f64s(sum, simd.abs_f64s(simd.sub_f64s(a, b)))
}

/// Any number of graphs, in blocks.
pub(super) struct Table(pub(super) Vec<Block>);

impl Table {
    pub(super) fn new(layout: &Layout, graphs: &[&Laplacian]) -> Result<Self> {
        let block = |some: &[&Laplacian]| Block::new(layout, some.iter().copied().map(Ok));
        graphs.par_chunks(BLOCK).map(block).collect::<Result<_>>().map(Self)
    }

    pub(super) fn of_stored(layout: &Layout, view: View, indices: &[usize]) -> Result<Self> {
        let block = |some: &[usize]| Block::new(layout, some.iter().map(|&at| view.graph(at)));
        indices.par_chunks(BLOCK).map(block).collect::<Result<_>>().map(Self)
    }

    pub(super) fn sums(&self) -> Vec<Sums> {
        self.0.iter().flat_map(|block| block.sums.iter().copied()).collect()
    }

    /// A graph's values on the common pairs.
    pub(super) fn common(&self, graph: usize) -> &[f64] {
        self.0[graph / BLOCK].common.col_as_slice(graph % BLOCK)
    }

    /// Every rare edge, with its graph's number in the table.
    pub(super) fn rare(&self) -> impl Iterator<Item = Rare> {
        self.0.iter().enumerate().flat_map(|(number, block)| {
            block.rare.iter().map(move |&rare| Rare { graph: number * BLOCK + rare.graph, ..rare })
        })
    }

    /// A symmetric `measure` between every two graphs.
    pub(super) fn square(
        &self,
        measure: fn(&Block, &Block) -> Mat<f64>,
        progress: &Progress,
    ) -> Result<Mat<f64>> {
        let places: Vec<_> = (0..self.0.len()).flat_map(|a| (0..=a).map(move |b| (a, b))).collect();
        let tiles = places
            .par_iter()
            .map(|&(a, b)| progress.check().map(|()| measure(&self.0[a], &self.0[b])));
        let count = self.0.iter().map(|block| block.sums.len()).sum();
        let mut square = Mat::zeros(count, count);
        for (&(a, b), tile) in places.iter().zip(tiles.collect::<Result<Vec<_>>>()?) {
            let (rows, columns) = tile.shape();
            square.submatrix_mut(a * BLOCK, b * BLOCK, rows, columns).copy_from(&tile);
            square.submatrix_mut(b * BLOCK, a * BLOCK, columns, rows).copy_from(tile.transpose());
        }
        Ok(square)
    }
}
