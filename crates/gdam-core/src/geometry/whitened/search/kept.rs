//! A second look, for a query that has lost edges or nodes: how well a graph fits on what is left.
//!
//! A cosine counts whatever is missing against every graph, and by chance more against some. With
//! heavy tails, or few edges left, that noise drowns the differences between graphs.

use crate::laplacian::pair_key;
use crate::{Laplacian, Result};

/// A query with at least this share of its nearest graph's edges is whole.
const WHOLE: f64 = 0.9;
/// The power of the misfit in a squared distance, for a query that has lost nearly everything.
const GREATEST_POWER: f64 = 0.25;
/// Covers the rounding of the weights in a file.
const LEAST_MISFIT: f64 = 1e-4;
/// A shortlist has about this many edges over the query's, within these lengths.
const SHORTLIST_EDGES: usize = 4_096;
const SHORTLIST: (usize, usize) = (16, 256);
/// Its squared distances are within this factor of the least.
pub const SHORTLIST_REACH: f64 = 1.5;

/// What a query has lost, judged by its nearest graph.
pub struct Loss {
    /// How much it counts against a graph that it has an edge which the query lacks.
    absence: f64,
    pub power: f64,
    pub shortlist: usize,
}

impl Loss {
    /// `None` for a whole query.
    pub fn of(query: &Laplacian, nearest: &Laplacian) -> Result<Option<Self>> {
        let own = query.seen_by(nearest)?.edge_count() as f64;
        let kept = (own / nearest.seen_by(query)?.edge_count() as f64).min(1.0);
        let seen = (query.seen_count() as f64 / query.node_count() as f64).powi(2);
        Ok((kept < WHOLE || seen < 1.0).then(|| Self {
            absence: kept.powi(8),
            power: GREATEST_POWER * (1.0 - kept * seen).sqrt(),
            shortlist: (SHORTLIST_EDGES / (query.edge_count() + 1)).clamp(SHORTLIST.0, SHORTLIST.1),
        }))
    }

    /// 1 − cos between the weights of two graphs that have seen the same nodes.
    pub fn misfit(&self, query: &Laplacian, graph: &Laplacian) -> f64 {
        if query.edge_count() + graph.edge_count() == 0 {
            return LEAST_MISFIT;
        }
        let [own, other] = [query, graph].map(|graph| graph.total_weight().max(1e-300).recip());
        let square = |graph: &Laplacian, unit: f64| {
            graph.weights().iter().map(|weight| (weight * unit).powi(2)).sum::<f64>()
        };
        let (mut product, mut shared, mut i, mut j) = (0.0, 0.0, 0, 0);
        while i < query.edge_count() && j < graph.edge_count() {
            let (a, b) = (pair_key(query.pairs()[i]), pair_key(graph.pairs()[j]));
            let weight = f64::from(a == b) * graph.weights()[j] * other;
            product += query.weights()[i] * own * weight;
            shared += weight * weight;
            i += usize::from(a <= b);
            j += usize::from(b <= a);
        }
        let counted = shared + self.absence * (square(graph, other) - shared);
        1.0 + LEAST_MISFIT - product / (square(query, own) * counted).sqrt().max(1e-300)
    }
}
