//! The geometries whose distance is an operator norm.

mod cascade;
mod column;
mod degrees;
mod descent;
mod incident;
mod layout;
mod leaders;
mod lines;
mod measure;
mod row;
mod search;
mod sieve;
mod subgraphs;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rayon::prelude::*;

use self::layout::Layout;
use self::measure::{Measure, Scaling};
use self::search::Searcher;
use super::scale::typical_distance;
use super::{Definition, Found, Model, Need, Neighbour, Stored};
use crate::norm::Scaled;
use crate::{Bytes, Geometry, Laplacian, Result, Solver, View};

pub(super) const PAPER: Definition = Definition {
    name: "paper",
    version: 2,
    is_operator_norm: true,
    ignores_units: false,
    learns: false,
    starts_at_nearest: false,
    fit: Operator::fit,
    restore: Operator::restore,
};

pub(super) const SPECTRAL: Definition =
    Definition { name: "spectral", ignores_units: true, ..PAPER };

struct Operator {
    geometry: Geometry,
    typical_distance: f64,
    layout: Layout,
}

impl Operator {
    fn fit(view: View, geometry: Geometry) -> Result<Box<dyn Model>> {
        let (visible, scaling) = (Vec::from_iter(view.visible()), Scaling::new(view, geometry));
        let between = |&(i, j): &(usize, usize)| {
            Ok(scaling.distances(view, visible[i], &[visible[j]])?.swap_remove(0))
        };
        let typical_distance =
            typical_distance(visible.len(), |pairs| pairs.par_iter().map(between).collect())?;
        Ok(Box::new(Self { geometry, typical_distance, layout: Layout::new(view, true)? }))
    }

    fn restore(bytes: Bytes, geometry: Geometry) -> Option<Box<dyn Model>> {
        let (typical, layout) = bytes.split_first_chunk()?;
        let typical_distance = Some(f64::from_le_bytes(*typical));
        let typical_distance = typical_distance.filter(|&d| d > 0.0 && d.is_finite())?;
        Some(Box::new(Self { geometry, typical_distance, layout: Layout::from_bytes(layout)? }))
    }

    fn searcher<'a>(&'a self, stored: Stored<'a>, need: Need<'a>, solver: Solver) -> Searcher<'a> {
        let Self { geometry, typical_distance, ref layout } = *self;
        let (view, scaling) = (stored.view, Scaling::new(stored.view, geometry));
        let runs = stored.rows.runs().map(|(range, bytes)| (range.start, bytes)).collect();
        Searcher { view, runs, layout, scaling, typical_distance, need, solver }
    }
}

impl Model for Operator {
    fn to_bytes(&self) -> Vec<u8> {
        [&self.typical_distance.to_le_bytes()[..], &self.layout.to_bytes()].concat()
    }

    fn typical_distance(&self) -> f64 {
        self.typical_distance
    }

    fn row_bytes(&self) -> usize {
        self.layout.row_bytes()
    }

    fn write_rows(&self, view: View, range: Range<usize>, rows: &mut [u8]) -> Result<()> {
        row::write_all(&self.layout, self.geometry, view, range, rows)
    }

    fn around(
        &self,
        stored: Stored,
        queries: &[&Laplacian],
        need: Need,
        solver: Solver,
    ) -> Result<Vec<Found>> {
        self.searcher(stored, need, solver).around_queries(queries)
    }

    fn around_mixture(
        &self,
        stored: Stored,
        shares: &[(usize, f64)],
        need: Need,
        solver: Solver,
    ) -> Result<Found> {
        let searcher = self.searcher(stored, need, solver);
        if let [(only, _)] = *shares {
            return searcher.around_memory(only);
        }
        let graph = stored.mixture(self.geometry, shares, 1.0)?;
        searcher.around_state(Scaled { graph: &graph, scale: searcher.scaling.live_share(&graph) })
    }

    fn pairwise(&self, stored: Stored, chosen: &[usize]) -> Result<Vec<f64>> {
        let scaling = Scaling::new(stored.view, self.geometry);
        let mut table = vec![0.0; chosen.len() * chosen.len()];
        let rows = table.par_chunks_mut(chosen.len().max(1)).enumerate().with_max_len(1);
        rows.try_for_each(|(i, row)| {
            let lower = scaling.distances(stored.view, chosen[i], &chosen[..i]);
            lower.map(|lower| row[..i].copy_from_slice(&lower))
        })?;
        for (i, j) in (0..chosen.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
            table[j * chosen.len() + i] = table[i * chosen.len() + j];
        }
        Ok(table)
    }

    fn resolution(&self, graph: &Laplacian) -> Result<f64> {
        // Signed weights can cancel in a degree, but their rounding errors do not.
        let mut strengths = vec![0.0_f64; graph.node_count()];
        for (u, v, weight) in graph.edges() {
            strengths[u] += weight.abs();
            strengths[v] += weight.abs();
        }
        let strongest = strengths.into_iter().fold(0.0, f64::max);
        Ok(32.0 * f64::EPSILON * self.geometry.scale_of(graph)? * strongest)
    }
}
