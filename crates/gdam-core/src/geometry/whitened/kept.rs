//! The view for a query that has lost edges: how well each memory fits on those that it kept.
//!
//! The other views count every missing edge against every memory, and by chance more against some.
//! With heavy tails, or few edges left, that noise drowns the differences between memories.

use super::edges::Roots;
use super::square::inverse_length;
use super::table::Table;

/// The view's power on a squared distance, for a query that has lost nearly every edge.
const GREATEST_POWER: f64 = 0.25;
/// Covers the rounding of a cosine, and of the weights in a file.
const LEAST_MISFIT: f64 = 1e-4;

pub(super) struct Kept {
    /// The cosine of each memory's weights with a weight of 1 on every pair of nodes.
    evenness: Vec<f64>,
}

impl Kept {
    pub fn new(memories: &[Roots]) -> Self {
        let nodes = memories[0].graph.node_count() as f64;
        let pairs = nodes * (nodes - 1.0) / 2.0;
        let evenness = |roots: &Roots| inverse_length(pairs * roots.squared_weights());
        Self { evenness: memories.iter().map(evenness).collect() }
    }

    /// For each query and memory: 1 − cos between their weights on the query's edges, over that of
    /// an unrelated query. Without the division, a memory with every edge would fit anything.
    ///
    /// `table` must hold the memories' roots.
    pub fn misfits(&self, table: &Table, queries: &[Roots]) -> Vec<Vec<f64>> {
        let terms = |value: fn(&f64) -> f64| {
            let of =
                |query: &Roots| query.terms(&query.values.iter().map(value).collect::<Vec<_>>());
            queries.iter().map(of).collect::<Vec<_>>()
        };
        let products = table.combine_powers::<2>(&terms(|root| root * root));
        let squares = table.combine_powers::<4>(&terms(|_| 1.0));
        let misfits = |((mut values, squares), query): ((Vec<f64>, Vec<f64>), &Roots)| {
            let edges = query.values.len().max(1) as f64;
            let shrink = inverse_length(query.squared_weights());
            for ((value, square), evenness) in values.iter_mut().zip(squares).zip(&self.evenness) {
                let by_chance = shrink / edges.sqrt() * evenness;
                // No fit counts as better than one that is off by a single edge.
                let worst = 1.0 + LEAST_MISFIT + by_chance / (2.0 * edges);
                *value = (worst - *value * shrink * inverse_length(square)) / (worst - by_chance);
            }
            values
        };
        products.into_iter().zip(squares).zip(queries).map(misfits).collect()
    }
}

/// Scales the squared distances of a query that has `share` of its likeliest memory's edges.
pub(super) fn weigh(squares: &mut [f64], misfits: &[f64], share: f64) {
    if share < 1.0 {
        let power = GREATEST_POWER * (1.0 - share).sqrt();
        squares.iter_mut().zip(misfits).for_each(|(square, misfit)| *square *= misfit.powf(power));
    }
}
