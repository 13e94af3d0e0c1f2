//! Scoring a state against the memories: the one thing in which geometries differ.

use rayon::prelude::*;

use crate::eigen::largest_magnitude;
use crate::norm::{Anchor, Scaled};
use crate::search::{Found, Need, Neighbour, OperatorIndex};
use crate::whitened::{BATCH, ROUNDING, Whitened};
use crate::{Geometry, Laplacian, Norm, Result, Solver};

/// What a geometry precomputes about the memories.
pub(super) enum Fitted {
    Operator(OperatorIndex),
    Whitened(Box<Whitened>),
}

impl Fitted {
    /// There must be at least one graph, and a label for each.
    pub fn new(graphs: &[Laplacian], labels: &[usize], geometry: Geometry) -> Result<Self> {
        if geometry == Geometry::Whitened {
            return Ok(Self::Whitened(Box::new(Whitened::new(graphs, labels)?)));
        }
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
        let results: Vec<_> = match self.fitted {
            Fitted::Operator(_) => {
                queries.par_iter().map(|q| then(self.around_query(q, need, solver)?)).collect()
            }
            Fitted::Whitened(whitened) => {
                let size = queries.len().div_ceil(rayon::current_num_threads()).clamp(1, BATCH);
                let batches = queries.par_chunks(size).flat_map_iter(|batch| {
                    batch.iter().zip(whitened.distances(self.graphs, batch))
                });
                batches.map(|(q, all)| then(select_among(all?, need, self.weight_gap(q)))).collect()
            }
        };
        results.into_iter().collect()
    }

    pub fn around_query(&self, query: &Laplacian, need: Need, solver: Solver) -> Result<Found> {
        let weight_gap = self.weight_gap(query);
        match self.fitted {
            Fitted::Operator(index) => {
                let state = Scaled { graph: query, scale: self.geometry.scale_of(query)? };
                Ok(select(index.measure(self.graphs, state, None, need, solver)?, need, weight_gap))
            }
            Fitted::Whitened(whitened) => {
                let mut batch = whitened.distances(self.graphs, std::slice::from_ref(query));
                Ok(select_among(batch.swap_remove(0)?, need, weight_gap))
            }
        }
    }

    /// Of memories that differ only in their units, the one in the query's comes first.
    fn weight_gap(&self, query: &Laplacian) -> impl Fn(usize) -> f64 {
        |index| (self.graphs[index].total_weight() - query.total_weight()).abs()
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
            Fitted::Whitened(whitened) => {
                Ok(select_among(self.whitened_distances(whitened, shares)?, need, |_| 0.0))
            }
        }
    }

    fn whitened_distances(&self, whitened: &Whitened, shares: &[(usize, f64)]) -> Result<Vec<f64>> {
        whitened.distances_of_mixture(self.graphs, shares, || self.mixture(shares, 1.0))
    }

    /// The distance between the two memories of each pair, in any order.
    pub fn between(&self, pairs: &[(usize, usize)]) -> Result<Vec<f64>> {
        match self.fitted {
            Fitted::Operator(index) => {
                let memory = |i| index.memory(self.graphs, i);
                let distance = |&(i, j)| Anchor::new(memory(i)).distance(memory(j), Solver::Fast);
                pairs.par_iter().map(|pair| Ok(distance(pair)?.value)).collect()
            }
            Fitted::Whitened(whitened) => {
                let mut pairs = pairs.to_vec();
                pairs.sort_unstable();
                let from_one = |pairs: &[(usize, usize)]| {
                    let all = self.whitened_distances(whitened, &[(pairs[0].0, 1.0)])?;
                    Ok(pairs.iter().map(|pair| all[pair.1]).collect())
                };
                let rows = pairs.par_chunk_by(|a, b| a.0 == b.0).map(from_one);
                Ok(rows.collect::<Result<Vec<Vec<_>>>>()?.concat())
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
            Fitted::Whitened(_) => ROUNDING,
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

fn select_among(distances: Vec<f64>, need: Need, tie_break: impl Fn(usize) -> f64) -> Found {
    let all = distances.into_iter().enumerate();
    need.select(all.map(|(index, distance)| Neighbour { index, distance }).collect(), tie_break)
}
