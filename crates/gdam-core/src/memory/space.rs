//! Scoring a state against the memories: the one thing in which geometries differ.

use rayon::prelude::*;

use crate::eigen::largest_magnitude;
use crate::norm::{Anchor, Scaled};
use crate::search::{Found, Need, Neighbour, OperatorIndex};
use crate::{Geometry, Laplacian, Norm, Result, Solver};

/// What a geometry precomputes about the memories.
pub(super) enum Fitted {
    Operator(OperatorIndex),
}

impl Fitted {
    /// There must be at least one graph, and a label for each.
    pub fn new(graphs: &[Laplacian], _labels: &[usize], geometry: Geometry) -> Result<Self> {
        let scales = graphs.iter().map(|graph| geometry.scale_of(graph)).collect::<Result<_>>()?;
        Ok(Self::Operator(OperatorIndex::new(graphs, scales)))
    }
}

/// The memories under their geometry.
#[derive(Clone, Copy)]
pub(super) struct Space<'a> {
    pub graphs: &'a [Laplacian],
    pub geometry: Geometry,
    pub fitted: &'a Fitted,
}

impl Space<'_> {
    /// Searches from each query, on all cores, and hands what was found to `then`.
    pub fn around_queries<T: Send>(
        &self,
        queries: &[Laplacian],
        need: Need,
        solver: Solver,
        then: impl Fn(Found) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results: Vec<_> =
            queries.par_iter().map(|query| then(self.around_query(query, need, solver)?)).collect();
        results.into_iter().collect()
    }

    pub fn around_query(&self, query: &Laplacian, need: Need, solver: Solver) -> Result<Found> {
        // Of memories that differ only in their units, the one in the query's comes first.
        let weight_gap = |i: usize| (self.graphs[i].total_weight() - query.total_weight()).abs();
        match self.fitted {
            Fitted::Operator(index) => {
                let state = Scaled { graph: query, scale: self.geometry.scale_of(query)? };
                Ok(select(index.measure(self.graphs, state, None, need, solver)?, need, weight_gap))
            }
        }
    }

    /// Searches from the state Σ wᵢ Lᵢ.
    pub fn around_mixture(
        &self,
        shares: &[(usize, f64)],
        need: Need,
        solver: Solver,
    ) -> Result<Found> {
        match self.fitted {
            Fitted::Operator(index) => {
                let measured = if let [(only, _)] = *shares {
                    let state = index.memory(self.graphs, only);
                    index.measure(self.graphs, state, Some(only), need, solver)?
                } else {
                    let state = self.mixture(shares, 1.0)?;
                    index.measure(self.graphs, (&state).into(), None, need, solver)?
                };
                Ok(select(measured, need, |_| 0.0))
            }
        }
    }

    /// The distance between the two memories of each pair.
    pub fn between(&self, pairs: &[(usize, usize)]) -> Result<Vec<f64>> {
        match self.fitted {
            Fitted::Operator(index) => {
                let memory = |i| index.memory(self.graphs, i);
                let distance = |&(i, j)| Anchor::new(memory(i)).distance(memory(j), Solver::Fast);
                pairs.par_iter().map(|pair| Ok(distance(pair)?.value)).collect()
            }
        }
    }

    /// The distance from a memory below which rounding hides any difference.
    pub fn resolution(&self, memory: usize) -> f64 {
        match self.fitted {
            Fitted::Operator(index) => {
                let Scaled { graph, scale } = index.memory(self.graphs, memory);
                32.0 * f64::EPSILON * scale * largest_magnitude(&graph.degrees())
            }
        }
    }

    /// Σ wᵢ Lᵢ with each Lᵢ at the geometry's scale, divided by `unit`.
    pub fn mixture(&self, shares: &[(usize, f64)], unit: f64) -> Result<Laplacian> {
        let term = |&(index, share): &(usize, f64)| {
            let graph = &self.graphs[index];
            Ok((share * self.geometry.scale_of(graph)? / unit, graph))
        };
        Laplacian::weighted_sum(&shares.iter().map(term).collect::<Result<Vec<_>>>()?)
    }
}

fn select(measured: Vec<(usize, Norm)>, need: Need, tie_break: impl Fn(usize) -> f64) -> Found {
    let neighbour = |&(index, norm): &(usize, Norm)| Neighbour { index, distance: norm.value };
    let found = need.select(measured.iter().map(neighbour).collect(), tie_break);
    let farthest = found.neighbours[found.neighbours.len() - 1].distance;
    let kept = measured.iter().filter(|(_, norm)| norm.value <= farthest);
    Found { distance_error: kept.map(|(_, norm)| norm.error).fold(0.0, f64::max), ..found }
}
