//! A second look, for a query that has lost edges or nodes: how well a graph fits on what is left.
//!
//! A cosine counts whatever is missing against every graph, and by chance more against some. With
//! heavy tails, or few edges left, that noise drowns the differences between graphs.

use crate::geometry::whitened::numbers::sum_over;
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
/// Its squared distances are within this factor of the least, unless the query has so few edges
/// that chance could give such a lead.
pub const SHORTLIST_REACH: f64 = 1.5;

/// What a query has lost, judged by its nearest graph.
pub struct Loss {
    /// For a query with unseen nodes, 1 for each node that it has seen and 0 for the rest.
    seen: Option<Vec<f64>>,
    /// How much it counts against a graph that it has an edge which the query lacks.
    absence: f64,
    pub power: f64,
    pub shortlist: usize,
    pub reach: f64,
}

/// How a graph fits a query, on the nodes that both have seen.
pub struct Comparison {
    /// 1 − cos between their weights or, if the query has none, the graph's number of edges.
    pub misfit: f64,
    pub has_same_edges: bool,
}

impl Loss {
    /// `None` for a whole query.
    pub fn of(query: &Laplacian, nearest: &Laplacian) -> Result<Option<Self>> {
        let seen = (!query.unseen().is_empty()).then(|| {
            let mut seen = vec![1.0; query.node_count()];
            query.unseen().iter().for_each(|&node| seen[node as usize] = 0.0);
            seen
        });
        let edges =
            seen.as_ref().map_or(nearest.edge_count() as f64, |seen| on_seen(nearest, seen).0);
        let kept = (query.seen_by(nearest)?.edge_count() as f64 / edges).min(1.0);
        let share = (query.seen_count() as f64 / query.node_count() as f64).powi(2);
        let shortlist =
            (SHORTLIST_EDGES / (query.edge_count() + 1)).clamp(SHORTLIST.0, SHORTLIST.1);
        Ok((kept < WHOLE || seen.is_some()).then(|| Self {
            reach: if seen.is_some() && shortlist == SHORTLIST.1 {
                f64::INFINITY
            } else {
                SHORTLIST_REACH
            },
            seen,
            absence: kept.powi(8),
            power: GREATEST_POWER * (1.0 - kept * share).sqrt(),
            shortlist,
        }))
    }

    pub fn compare(&self, query: &Laplacian, graph: &Laplacian) -> Result<Comparison> {
        let query = query.seen_by(graph)?;
        let (edges, square) = match &self.seen {
            Some(seen) => on_seen(graph, seen),
            None => (graph.edge_count() as f64, square_of(graph)),
        };
        let (shared, product, shared_square) = on_shared(&query, graph);
        let counted = shared_square + self.absence * (square - shared_square).max(0.0);
        let has_same_edges = shared == query.edge_count() && shared as f64 == edges;
        let misfit = match query.edge_count() {
            // The fewer edges a graph has, the likelier it is to lose them all.
            0 => edges,
            _ => 1.0 - product / (square_of(&query) * counted).sqrt().max(1e-300),
        };
        Ok(Comparison { misfit: misfit.max(0.0) + LEAST_MISFIT, has_same_edges })
    }
}

/// What a graph's weights are multiplied by here, lest their squares overflow.
fn unit(graph: &Laplacian) -> f64 {
    graph.total_weight().max(1e-300).recip()
}

fn square_of(graph: &Laplacian) -> f64 {
    let (unit, weights) = (unit(graph), graph.weights());
    sum_over(weights, weights, move |weight, _| ((weight * unit) as f32).powi(2)).into()
}

/// The number of edges among the `seen` nodes, and the sum of their squared weights.
fn on_seen(graph: &Laplacian, seen: &[f64]) -> (f64, f64) {
    let (pairs, unit) = (graph.pairs(), unit(graph));
    let (mut count, mut square, mut at) = (0.0, 0.0, 0);
    while let Some(&[first, _]) = pairs.get(at) {
        let rest = &pairs[at..pairs.len().min(at + seen.len())];
        let run = &rest[..rest.partition_point(|pair| pair[0] == first)];
        if seen[first as usize] > 0.0 {
            for (&[_, second], weight) in run.iter().zip(&graph.weights()[at..]) {
                count += seen[second as usize];
                square += seen[second as usize] * (weight * unit).powi(2);
            }
        }
        at += run.len();
    }
    (count, square)
}

/// On the edges that both have: their number, Σ qw and Σ w².
fn on_shared(query: &Laplacian, graph: &Laplacian) -> (usize, f64, f64) {
    /// A query that is this many times thinner looks its edges up, and another walks past them.
    const LOOK_UP_FROM: usize = 12;
    let (pairs, units) = (graph.pairs(), [unit(query), unit(graph)]);
    let looks_up = LOOK_UP_FROM * query.edge_count() < pairs.len();
    let (mut count, mut product, mut square, mut at) = (0, 0.0, 0.0, 0);
    for (&pair, own) in query.pairs().iter().zip(query.weights()) {
        let is_before = |other: &[u32; 2]| pair_key(*other) < pair_key(pair);
        at += match looks_up {
            true => pairs[at..].partition_point(is_before),
            false => pairs[at..].iter().take_while(|other| is_before(other)).count(),
        };
        if pairs.get(at) == Some(&pair) {
            let weight = graph.weights()[at] * units[1];
            (count, at) = (count + 1, at + 1);
            product += own * units[0] * weight;
            square += weight * weight;
        }
    }
    (count, product, square)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{Draw, cases, graph};

    proptest! {
        #![proptest_config(cases(60))]

        #[test]
        fn the_misfit_is_the_plain_one(seed: u64, density in 0.03..0.6, unseen in 0..10_usize) {
            let mut draw = Draw::new(seed);
            let stored = graph(40, draw.edges(40, 0.9, 1.0)).with_unseen(8..11).unwrap();
            let query = graph(40, draw.edges(40, density, 1.0)).with_unseen(0..unseen).unwrap();
            let loss = Loss { absence: 0.3, ..Loss::of(&query, &stored).unwrap().unwrap() };
            let (own, other) = (query.seen_by(&stored).unwrap(), stored.seen_by(&query).unwrap());
            let product: f64 = own.edges().map(|(u, v, q)| q * other.weight(u, v)).sum();
            let counts = |u, v| if own.weight(u, v) > 0.0 { 1.0 } else { 0.3 };
            let counted: f64 = other.edges().map(|(u, v, w)| counts(u, v) * w * w).sum();
            let plain = product / (counted * own.weights().iter().map(|q| q * q).sum::<f64>()).sqrt();
            let misfit = loss.compare(&query, &stored).unwrap().misfit;
            prop_assert!((misfit - (1.0 + LEAST_MISFIT - plain)).abs() < 1e-5);
        }
    }
}
