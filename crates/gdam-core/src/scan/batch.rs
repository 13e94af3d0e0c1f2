//! Rounded queries, laid out for a kernel, and their products with one piece of the rows.

use aligned_vec::{AVec, avec};
use rayon::prelude::*;

use super::Piece;
use super::kernel::Kernel;
use super::rounding::{Rounding, Side, Terms};

/// Queries go one by one where they would fill less than this share of a panel.
const PANEL_SHARE: usize = 4;

pub(super) struct Batch<'a> {
    rounding: &'a Rounding,
    kernel: Kernel,
    terms: Vec<Terms>,
    panels: Vec<Panel>,
}

/// Some queries' codes, four bytes of each in turn.
pub(super) struct Panel {
    pub codes: AVec<u8>,
    /// The sum of each query's codes. A panel of several is filled up with queries of zeros.
    pub totals: Vec<i64>,
}

impl Panel {
    pub fn new(queries: &[&[u8]], lanes: usize) -> Self {
        let mut codes = avec![0; lanes * queries[0].len()];
        let mut totals = vec![0; lanes];
        for (place, words) in codes.as_chunks_mut::<4>().0.chunks_exact_mut(lanes).enumerate() {
            for (word, query) in words.iter_mut().zip(queries) {
                *word = query.as_chunks().0[place];
            }
        }
        for (total, query) in totals.iter_mut().zip(queries) {
            let sum = |codes: &[u8]| codes.iter().map(|&code| i32::from(code as i8)).sum::<i32>();
            *total = query.chunks(1 << 16).map(|codes| i64::from(sum(codes))).sum();
        }
        Self { codes, totals }
    }

    pub fn lanes(&self) -> usize {
        self.totals.len()
    }
}

/// A batch's products with a piece, query by query, and what their errors need of its rows.
#[derive(Default)]
pub(super) struct Scanned {
    products: Vec<f32>,
    steps: Vec<f32>,
    shifts: Vec<f32>,
    squares: Vec<f32>,
}

impl Scanned {
    fn read_terms(&mut self, piece: Piece, width: usize) {
        let Self { steps, shifts, squares, .. } = self;
        for terms in [&mut *steps, shifts, squares] {
            terms.resize(piece.count, 0.0);
        }
        for row in 0..piece.count {
            let terms = Terms::read(&piece.row(row)[width..]);
            (steps[row], shifts[row], squares[row]) = (terms.step, terms.shift, terms.square);
        }
    }

    pub fn products(&self, query: usize) -> &[f32] {
        &self.products[query * self.steps.len()..][..self.steps.len()]
    }
}

impl<'a> Batch<'a> {
    pub fn new(
        rounding: &'a Rounding,
        kernel: Kernel,
        queries: &[impl AsRef<[f32]> + Sync],
    ) -> Self {
        let mut codes = vec![0; queries.len() * rounding.width()];
        let each = codes.par_chunks_mut(rounding.width()).zip(queries);
        let terms = each.map(|(codes, query)| rounding.round(query.as_ref(), Side::Query, codes));
        let terms = terms.collect();
        let codes: Vec<&[u8]> = codes.chunks(rounding.width()).collect();
        let panels = codes.par_chunks(kernel.lanes()).flat_map_iter(|queries| {
            let few = queries.len() * PANEL_SHARE < kernel.lanes();
            let lanes = if few { 1 } else { kernel.lanes() };
            queries.chunks(lanes).map(move |queries| Panel::new(queries, lanes))
        });
        Self { rounding, kernel, terms, panels: panels.collect() }
    }

    pub fn scan(&self, piece: Piece, sums: &mut Vec<i64>, scanned: &mut Scanned) {
        scanned.products.resize(self.terms.len() * piece.count, 0.0);
        let mut done = 0;
        for panel in &self.panels {
            self.kernel.multiply(panel, piece, sums);
            if done == 0 {
                // The kernel has just brought the rows into the cache.
                scanned.read_terms(piece, self.rounding.width());
            }
            let Scanned { products, steps, shifts, .. } = scanned;
            let queries = self.terms.iter().zip(products.chunks_exact_mut(piece.count)).skip(done);
            for (lane, (query, products)) in queries.take(panel.lanes()).enumerate() {
                for (product, sums) in products.iter_mut().zip(sums.chunks_exact(panel.lanes())) {
                    *product = sums[lane] as f32;
                }
                for ((product, step), shift) in products.iter_mut().zip(&*steps).zip(&*shifts) {
                    *product = query.step * step * (*product - (query.shift + shift));
                }
            }
            done += panel.lanes();
        }
    }

    #[inline(always)]
    pub fn errors(&self, query: usize, rows: &Scanned, errors: &mut [f32]) {
        let query = self.terms[query];
        for ((error, step), square) in errors.iter_mut().zip(&rows.steps).zip(&rows.squares) {
            *error = query.step * step * self.rounding.error(query.square + square);
        }
    }
}
