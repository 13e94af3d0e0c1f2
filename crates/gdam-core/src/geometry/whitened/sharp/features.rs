//! A graph as the vector that the sharp view whitens.

use crate::geometry::whitened::edges::Roots;
use crate::geometry::whitened::square::{dot, inverse_length};
use crate::geometry::whitened::table::Terms;

/// Weights are raised to the power that brings their coefficient of variation near this, which
/// tames heavy tails and spreads even weights out.
const CONTRAST: f64 = 0.7;
const LEAST_POWER: f64 = 0.5;
/// For graphs of no edges, and of [`ENOUGH_EDGES`].
const GREATEST_POWER: (f64, f64) = (1.4, 2.0);
/// In graphs of fewer edges the degrees are most of what there is to tell them apart by, so they
/// are divided out only in part.
const ENOUGH_EDGES: f64 = 100.0;
/// The share of the mean degree added to each degree, lest a nearly isolated node dominate.
const DEGREE_FLOOR: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Features {
    /// The memories' mean number of edges over [`ENOUGH_EDGES`], at most 1.
    size: f64,
}

impl Features {
    pub fn new(memories: &[Roots]) -> Self {
        let edges: usize = memories.iter().map(|roots| roots.values.len()).sum();
        Self { size: (edges as f64 / memories.len() as f64 / ENOUGH_EDGES).min(1.0) }
    }

    /// For each edge, wᵖ / (d_u d_v)^(size / 2) with the degrees of wᵖ, as a vector of length 1.
    pub fn of(self, roots: &Roots) -> Terms {
        let graph = roots.graph;
        let variation = (roots.squared_weights() * roots.values.len() as f64 - 1.0).max(0.0).sqrt();
        let greatest = GREATEST_POWER.0 + self.size * (GREATEST_POWER.1 - GREATEST_POWER.0);
        let power = (CONTRAST / variation).clamp(LEAST_POWER, greatest);
        let mut values = roots.values.clone();
        if power > LEAST_POWER {
            values.iter_mut().for_each(|value| *value = value.powf(2.0 * power));
        }

        let floor = DEGREE_FLOOR * 2.0 * values.iter().sum::<f64>() / graph.node_count() as f64;
        let mut degrees = vec![floor; graph.node_count()];
        for (pair, value) in graph.pairs().iter().zip(&values) {
            pair.iter().for_each(|&node| degrees[node as usize] += value);
        }
        degrees.iter_mut().for_each(|degree| *degree = inverse_length(*degree));
        if self.size < 1.0 {
            degrees.iter_mut().for_each(|factor| *factor = factor.powf(self.size));
        }
        for (&[u, v], value) in graph.pairs().iter().zip(&mut values) {
            *value *= degrees[u as usize] * degrees[v as usize];
        }
        let shrink = inverse_length(dot(&values, &values));
        values.iter_mut().for_each(|value| *value *= shrink);
        roots.terms(&values)
    }
}
