//! Searching one space: a scan bounds every cosine, and then each query measures what matters.

mod ascending;
mod kept;
mod pairwise;
mod query;

use rayon::prelude::*;

pub(super) use self::pairwise::pairwise;
use self::query::Query;
use super::features::Features;
use super::labels::Groups;
use super::numbers::Matrix;
use super::space::{Layout, Vector};
use super::task_size;
use super::whitening::Metric;
use crate::geometry::{Found, Need, Stored};
use crate::scan::Block;
use crate::simd::vectorised;
use crate::{Laplacian, Result};

/// Covers the rounding of a cosine that is measured in full.
const SLACK: f32 = 2e-5;

pub(super) struct Answer {
    pub found: Found,
    /// The nearest graph's distance over its rival's: the lower, the clearer its lead.
    pub ratio: f64,
    is_copy: bool,
}

pub(super) struct Search<'a> {
    layout: &'a Layout<'a>,
    stored: Stored<'a>,
    metric: Metric,
    groups: Groups,
    gains: Vec<f32>,
}

impl<'a> Search<'a> {
    pub fn new(layout: &'a Layout<'a>, stored: Stored<'a>, metric: Metric) -> Self {
        let groups = match metric {
            Metric::Blind => Groups::none(),
            Metric::Labelled => Groups::new(stored.view.labels),
        };
        Self { layout, stored, metric, groups, gains: layout.gains(stored.rows, metric) }
    }

    /// Answers each query. A copy of a stored graph is answered without labels, since its own
    /// label would otherwise pull the graphs that share it towards the copy.
    pub fn answer(&self, queries: &[(&Laplacian, &Features)], need: Need) -> Result<Vec<Answer>> {
        let whiten = |queries: &[(&Laplacian, &Features)]| {
            let features: Vec<_> = queries.iter().map(|query| &query.1.values[..]).collect();
            self.layout.probes(&features, self.metric)
        };
        let probes: Vec<_> = queries
            .par_chunks(task_size(queries.len(), self.layout.whitening.width()))
            .map(whiten)
            .collect();
        let probes: Vec<_> = probes.iter().flat_map(Matrix::rows).collect();
        let answer = |((bounds, probe), &(graph, features)): ((_, &&[f32]), &(_, &Features))| {
            Query::new(self, graph, probe, bounds).answer(need, features.seen.as_deref())
        };
        let answers = self.bounds(&probes)?.into_par_iter().zip(&probes).zip(queries).map(answer);
        let mut answers: Vec<_> = answers.collect::<Result<_>>()?;

        let labels_count = self.metric == Metric::Labelled
            && (self.layout.whitening.knows_labels() || !self.groups.is_empty());
        let copies: Vec<usize> =
            (0..queries.len()).filter(|&at| labels_count && answers[at].is_copy).collect();
        if !copies.is_empty() {
            let again: Vec<_> = copies.iter().map(|&at| queries[at]).collect();
            let again = Self::new(self.layout, self.stored, Metric::Blind).answer(&again, need)?;
            copies.into_iter().zip(again).for_each(|(at, blind)| answers[at] = blind);
        }
        Ok(answers)
    }

    /// For each probe, the most that its cosine with each graph can be.
    fn bounds(&self, probes: &[&[f32]]) -> Result<Vec<Vec<f32>>> {
        let Stored { view, rows } = self.stored;
        let runs: Vec<&[u8]> = rows.runs().map(|run| run.1).collect();
        let mut bounds: Vec<_> = probes.iter().map(|_| Vec::with_capacity(rows.len())).collect();
        let add = |bounds: &mut Vec<f32>, Block { first, products, errors }: Block| {
            bounds.extend_from_slice(products);
            vectorised(
                #[inline(always)]
                || {
                    for ((bound, error), gain) in
                        bounds[first..].iter_mut().zip(errors).zip(&self.gains[first..])
                    {
                        *bound = (*bound + error) * gain + SLACK;
                    }
                },
            );
        };
        self.layout.scan.products(&runs, rows.width(), probes, &mut bounds, view.progress, add)?;
        Ok(bounds)
    }

    fn vector(&self, index: usize) -> Vector<'a> {
        self.layout.vector(self.stored.rows.row(index))
    }
}
