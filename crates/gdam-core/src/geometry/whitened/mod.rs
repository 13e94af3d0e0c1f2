//! The [whitened](crate::Geometry::Whitened) geometry: features, one whitening, one scan.
//!
//! `docs/geometries.md` defines the distance, and says what each step is worth.

mod features;
mod labels;
mod numbers;
mod sample;
mod search;
mod space;
#[cfg(test)]
mod tests;
mod whitening;

use std::cell::OnceCell;
use std::ops::Range;

use bincode::config::legacy;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::features::{Columns, Edgewise, Features, Tangent};
use self::sample::Sample;
use self::search::{Answer, Search};
use self::space::{Layout, Space};
use self::whitening::Metric;
use super::{Definition, Found, Model, Need, Stored};
use crate::{Bytes, Geometry, HIDDEN, Laplacian, Result, Solver, View, scan};

pub(super) const WHITENED: Definition = Definition {
    name: "whitened",
    version: (2 << 8) | scan::VERSION,
    is_operator_norm: false,
    ignores_units: true,
    learns: true,
    starts_at_nearest: true,
    fit: |view, _| Ok(Box::new(Whitened::fit(view)?)),
    restore: |bytes, _| Some(Box::new(Whitened::restore(&bytes)?)),
};

/// Shapes that differ by no more than this differ by rounding, as those of a rescaled copy do.
const ROUNDING: f64 = 1e-14;

/// A fit learns from at most this many graphs, with about this many values in all. A tangent value
/// counts as several, for its cost.
const SAMPLE: usize = 1_000;
const SAMPLE_VALUES: usize = 1 << 25;
const TANGENT_COST: usize = 4;
/// The kind and the size of a store's graphs are judged from this many.
const GLANCE: usize = 64;
/// Beside tangent features the edgewise ones serve only damaged queries. They learn from that
/// glance and, above this many columns, keep one byte a value.
const FALLBACK_FINE_COLUMNS: usize = 4_096;

/// One pass over the directions whitens at most this many vectors, and about this many values.
const TOGETHER: usize = 66;
const TOGETHER_VALUES: usize = 1 << 20;
/// A batch of queries holds at most this many of them, and about this many bounds or features.
const BATCH: usize = 256;
const BATCH_VALUES: usize = 1 << 24;

#[derive(Serialize, Deserialize)]
struct Whitened {
    edgewise: (Edgewise, Space),
    /// For a store of correlation matrices.
    tangent: Option<(Tangent, Space)>,
}

impl Whitened {
    fn fit(view: View) -> Result<Self> {
        let glance = Sample::draw(view, GLANCE);
        let edges = glance.map(Laplacian::edge_count)?.into_iter().sum::<usize>() / glance.len();
        let pairs = view.node_count().pow(2) / if view.graphs.is_directed() { 1 } else { 2 };
        let (budget, is_tangent) = (Columns::budget(edges), Tangent::suits(&glance)?);
        let draw = |values: usize, fewest| {
            Sample::draw(view, (SAMPLE_VALUES / values.max(1)).clamp(fewest, SAMPLE))
        };
        let (tangent, sample) = if is_tangent {
            let sample = draw(TANGENT_COST * pairs, GLANCE);
            let (tangent, vectors) = Tangent::fit(&sample)?;
            let space = Space::fit(&sample, vectors, |graph| tangent.of(graph).values)?;
            (Some((tangent, space)), glance)
        } else {
            (None, draw(budget.min(pairs).max(edges), GLANCE / 4))
        };
        let (edgewise, vectors) = Edgewise::fit(&sample, budget, is_tangent)?;
        let mut space = Space::fit(&sample, vectors, |graph| edgewise.of(graph).values)?;
        space.is_coarse = is_tangent && edgewise.width() > FALLBACK_FINE_COLUMNS;
        Ok(Self { edgewise: (edgewise, space), tangent })
    }

    fn restore(bytes: &Bytes) -> Option<Self> {
        let (fit, read): (Self, _) = bincode::serde::decode_from_slice(bytes, legacy()).ok()?;
        let (edgewise, space) = &fit.edgewise;
        let is_consistent = read == bytes.len()
            && edgewise.is_consistent()
            && space.whitening.is_consistent(edgewise.width())
            && fit.tangent.as_ref().is_none_or(|(tangent, space)| {
                tangent.is_consistent() && space.whitening.is_consistent(tangent.width())
            });
        is_consistent.then_some(fit)
    }

    /// Where the edgewise and the tangent features lie in a row.
    fn layouts(&self) -> (Layout<'_>, Option<Layout<'_>>) {
        let edgewise = self.edgewise.1.at(0);
        let tangent = self.tangent.as_ref().map(|(_, space)| space.at(edgewise.end));
        (edgewise, tangent)
    }

    /// The layout of the features that whole graphs are compared by.
    fn main_layout(&self) -> Layout<'_> {
        let (edgewise, tangent) = self.layouts();
        tangent.unwrap_or(edgewise)
    }

    /// The edgewise and the tangent features that a query is searched by: at least one.
    fn features(&self, query: &Laplacian) -> [Option<Features>; 2] {
        let tangent = self.tangent.as_ref().and_then(|(tangent, _)| tangent.of_query(query));
        let may_be_damaged = tangent.as_ref().is_none_or(|&(_, is_rough)| is_rough);
        [may_be_damaged.then(|| self.edgewise.0.of(query)), tangent.map(|(features, _)| features)]
    }

    /// A query that is searched by both kinds of features gets the answer with the clearer lead.
    fn search(
        &self,
        stored: Stored,
        queries: &[&Laplacian],
        need: Need,
        metric: Metric,
    ) -> Result<Vec<Found>> {
        let (edgewise, tangent) = self.layouts();
        let spaces = [Some(&edgewise), tangent.as_ref()].map(|layout| (layout, OnceCell::new()));
        let batch = BATCH_VALUES / stored.rows.len().max(stored.rows.width() / 3);
        let mut found = Vec::with_capacity(queries.len());
        for queries in queries.chunks(batch.clamp(1, BATCH)) {
            let features =
                |query: &&Laplacian| stored.view.progress.check().map(|()| self.features(query));
            let features: Vec<_> = queries.par_iter().map(features).collect::<Result<_>>()?;
            let mut best: Vec<Option<Answer>> = queries.iter().map(|_| None).collect();
            for (kind, (layout, search)) in spaces.iter().enumerate() {
                let asks = |at: usize| Some((at, (queries[at], features[at][kind].as_ref()?)));
                let (places, asked): (Vec<_>, Vec<_>) = (0..queries.len()).filter_map(asks).unzip();
                let Some(layout) = layout.filter(|_| !asked.is_empty()) else { continue };
                let search = search.get_or_init(|| Search::new(layout, stored, metric));
                for (at, mut answer) in places.into_iter().zip(search.answer(&asked, need)?) {
                    answer.found.is_fallback = kind == 0 && tangent.is_some();
                    best[at] =
                        best[at].take().filter(|other| other.ratio < answer.ratio).or(Some(answer));
                }
            }
            found.extend(best.into_iter().flatten().map(|answer| answer.found));
        }
        Ok(found)
    }
}

/// Shares `count` vectors of this `width` out evenly among the threads.
fn task_size(count: usize, width: usize) -> usize {
    let most = (TOGETHER_VALUES / width).clamp(1, TOGETHER);
    count
        .div_ceil(count.div_ceil(most).max(1).next_multiple_of(rayon::current_num_threads()))
        .max(1)
}

impl Model for Whitened {
    fn to_bytes(&self) -> Vec<u8> {
        bincode::serde::encode_to_vec(self, legacy()).expect("numbers and lists always encode")
    }

    fn typical_distance(&self) -> f64 {
        let space = self.tangent.as_ref().map_or(&self.edgewise.1, |(_, space)| space);
        space.whitening.typical_distance
    }

    fn row_bytes(&self) -> usize {
        self.main_layout().end.next_multiple_of(crate::Rows::ALIGNMENT)
    }

    fn write_rows(&self, view: View, range: Range<usize>, rows: &mut [u8]) -> Result<()> {
        let ((edgewise, tangent), width) = (self.layouts(), self.row_bytes());
        let size = task_size(range.len(), width / 3);
        rows.par_chunks_mut(size * width).enumerate().try_for_each(|(task, rows)| {
            let (mut visible, mut by_edges, mut by_tangent) = (Vec::new(), Vec::new(), Vec::new());
            for (row, index) in rows.chunks_exact_mut(width).zip(range.start + task * size..) {
                if view.labels[index] != HIDDEN {
                    let graph = view.graph(index)?;
                    by_edges.push(self.edgewise.0.of(&graph).values);
                    by_tangent.extend(
                        self.tangent.as_ref().map(|(tangent, _)| tangent.of(&graph).values),
                    );
                    visible.push(row);
                }
            }
            edgewise.write(&by_edges, &mut visible);
            tangent.iter().for_each(|tangent| tangent.write(&by_tangent, &mut visible));
            Ok(())
        })
    }

    fn around(
        &self,
        stored: Stored,
        queries: &[&Laplacian],
        need: Need,
        _: Solver,
    ) -> Result<Vec<Found>> {
        self.search(stored, queries, need, Metric::Labelled)
    }

    fn around_mixture(
        &self,
        stored: Stored,
        shares: &[(usize, f64)],
        need: Need,
        _: Solver,
    ) -> Result<Found> {
        let state = match *shares {
            [(only, _)] => stored.view.graph(only)?.into_owned(),
            _ => stored.mixture(Geometry::Whitened, shares, 1.0)?,
        };
        Ok(self.search(stored, &[&state], need, Metric::Blind)?.swap_remove(0))
    }

    fn pairwise(&self, stored: Stored, chosen: &[usize]) -> Result<Vec<f64>> {
        search::pairwise(&self.main_layout(), stored, chosen)
    }

    fn resolution(&self, _: &Laplacian) -> Result<f64> {
        Ok(0.0)
    }
}
