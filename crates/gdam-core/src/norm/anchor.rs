//! Distances from one graph to many, with the buffers that they share.

use super::difference::Difference;
use super::lanczos::{Lanczos, Operator};
use super::packed::Packed;
use super::{Norm, Scaled, Solver, Sparse};
use crate::eigen::dense_norm;
use crate::{Progress, Result};

/// Up to this order, a norm that Lanczos could not settle goes to the dense solver.
const DENSE_FALLBACK_ORDER: usize = 4_000;

/// A graph that others, over the same nodes, are measured against.
pub(crate) struct Anchor<'a> {
    graph: Scaled<'a>,
    used: bool,
    packed: Option<Packed>,
    lanczos: Lanczos,
    progress: &'a Progress,
}

impl<'a> Anchor<'a> {
    pub fn new(graph: Scaled<'a>) -> Self {
        Self {
            graph,
            used: false,
            packed: None,
            lanczos: Lanczos::default(),
            progress: Progress::unwatched(),
        }
    }

    /// Makes an iteration fail once `progress` is cancelled.
    pub fn watched_by(self, progress: &'a Progress) -> Self {
        Self { progress, ..self }
    }

    pub fn distance(&mut self, other: Scaled, solver: Solver) -> Result<Norm> {
        match solver {
            Solver::Dense => self.dense_distance(other),
            Solver::Fast => {
                let norm = self.distance_within(other, f64::INFINITY)?;
                Ok(norm.expect("nothing is above an infinite cutoff"))
            }
        }
    }

    /// The distance, or `None` if it turns out to be above `cutoff` before it has converged.
    pub fn distance_within(&mut self, other: Scaled, cutoff: f64) -> Result<Option<Norm>> {
        let (norm, order) = if self.packs_with(other) {
            let mut measure =
                |difference: &Packed| self.lanczos.norm(difference, cutoff, self.progress);
            let pack = || Packed::from_graph(self.graph);
            // Most anchors are used once, and have no need to get their own weights back.
            let norm = match std::mem::replace(&mut self.used, true) {
                false => measure(&pack().into_difference(other)),
                true => self.packed.get_or_insert_with(pack).with_difference(other, measure),
            };
            (norm?, other.graph.node_count())
        } else {
            let sparse = Sparse::new(&Difference::new(self.graph, other));
            (self.lanczos.norm(&sparse, cutoff, self.progress)?, sparse.order())
        };
        if norm.is_some_and(|norm| norm.error > 0.0) && order <= DENSE_FALLBACK_ORDER {
            return self.dense_distance(other).map(Some);
        }
        Ok(norm)
    }

    fn dense_distance(&self, other: Scaled) -> Result<Norm> {
        let difference = Difference::new(self.graph, other);
        dense_norm(difference.order, &difference.to_matrix()?).map(Norm::exact)
    }

    /// Whether a dense product is cheaper than a sparse one.
    fn packs_with(&self, other: Scaled) -> bool {
        let n = other.graph.node_count();
        let edges = self.graph.graph.edge_count() + other.graph.edge_count();
        // While the triangle fits in the cache, SIMD makes its entries far cheaper than edges.
        let break_even = if n <= 512 { 32 * edges + 100 * n } else { 8 * edges };
        n.saturating_mul(n) <= break_even
    }
}
