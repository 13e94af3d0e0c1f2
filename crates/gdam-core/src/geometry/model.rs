//! What a geometry must provide.

use std::ops::Range;

use super::{Found, Need};
use crate::{Bytes, Geometry, Laplacian, Result, Rows, Solver, View};

/// What is known of a geometry before it has seen a graph.
pub(crate) struct Definition {
    pub name: &'static str,
    /// Of the bytes of its model and its rows. Saved ones of another version are made again.
    pub version: u32,
    pub is_operator_norm: bool,
    pub ignores_units: bool,
    pub learns: bool,
    /// Whether the default temperature is β = ∞, which needs no search but the query's own.
    pub starts_at_nearest: bool,
    /// Learns from the visible graphs, of which there is at least one.
    pub fit: fn(View, Geometry) -> Result<Box<dyn Model>>,
    /// Undoes [`Model::to_bytes`]. The bytes come from a file, so they may be anything.
    pub restore: fn(Bytes, Geometry) -> Option<Box<dyn Model>>,
}

/// The graphs that a model searches, with their rows. At least one is visible.
#[derive(Clone, Copy)]
pub(crate) struct Stored<'a> {
    pub view: View<'a>,
    pub rows: &'a Rows,
}

/// A fitted geometry. The graphs that it is given later may have more nodes than those of the fit.
pub(crate) trait Model: Send + Sync {
    fn to_bytes(&self) -> Vec<u8>;

    /// √s, by [`typical_distance`](super::scale::typical_distance).
    fn typical_distance(&self) -> f64;

    /// The size of a row: all that a scan reads of one graph.
    fn row_bytes(&self) -> usize;

    /// Fills the zeroed rows of the graphs in `range`. That of a hidden graph may stay as it is.
    fn write_rows(&self, view: View, range: Range<usize>, rows: &mut [u8]) -> Result<()>;

    /// Searches from each query, on all cores. Any of them may have unseen nodes.
    fn around(
        &self,
        stored: Stored,
        queries: &[&Laplacian],
        need: Need,
        solver: Solver,
    ) -> Result<Vec<Found>>;

    /// Searches from the state Σ wᵢ Lᵢ.
    fn around_mixture(
        &self,
        stored: Stored,
        shares: &[(usize, f64)],
        need: Need,
        solver: Solver,
    ) -> Result<Found>;

    /// From each query to each graph, with infinity for a hidden one. A query that is itself
    /// stored must get no help from its own label.
    fn distances(
        &self,
        stored: Stored,
        queries: &[&Laplacian],
        solver: Solver,
    ) -> Result<Vec<Vec<f64>>> {
        let in_order = |found: Found| {
            let mut distances = vec![f64::INFINITY; stored.rows.len()];
            found.neighbours.iter().for_each(|near| distances[near.index] = near.distance);
            distances
        };
        let found = self.around(stored, queries, Need::within(f64::INFINITY), solver)?;
        Ok(found.into_iter().map(in_order).collect())
    }

    /// The square table of distances between the `chosen` graphs, in which labels have no say.
    fn pairwise(&self, stored: Stored, chosen: &[usize]) -> Result<Vec<f64>>;

    /// The distance from `graph` below which rounding hides any difference.
    fn resolution(&self, graph: &Laplacian) -> Result<f64>;
}

impl Stored<'_> {
    /// Σ wᵢ Lᵢ with each Lᵢ at the geometry's scale, divided by `unit`.
    pub fn mixture(
        &self,
        geometry: Geometry,
        shares: &[(usize, f64)],
        unit: f64,
    ) -> Result<Laplacian> {
        let graphs = shares.iter().map(|&(index, _)| self.view.graph(index));
        let graphs = graphs.collect::<Result<Vec<_>>>()?;
        let mut terms = Vec::with_capacity(shares.len());
        for (&(_, share), graph) in shares.iter().zip(&graphs) {
            terms.push((share * geometry.scale_of(graph)? / unit, &**graph));
        }
        Laplacian::weighted_sum(&terms)
    }
}
