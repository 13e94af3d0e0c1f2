//! Two bounds from one node of a difference Δ, read from the edge lists where rows have no cells.

use super::incident::{Adjacency, EdgeFinder};
use crate::eigen::normalising_power_of_two;
use crate::norm::Scaled;

/// A bound that subtracts whole products with two graphs is off by at most this share of the
/// heavier one's weight.
const ROUNDING: f64 = 1e-12;

/// The norm of a symmetric 2 × 2 matrix, from its diagonal and the square of its other entry.
fn plane_norm([first, second]: [f64; 2], coupling: f64) -> f64 {
    let half_gap = (first - second) / 2.0;
    (second + half_gap).abs() + (half_gap * half_gap + coupling).sqrt()
}

/// Measures columns of the differences between one state and many memories.
pub(super) struct Columns {
    state: Adjacency,
    state_weight: f64,
    /// Zero between calls.
    column: Vec<f64>,
    touched: Vec<usize>,
    finder: EdgeFinder,
}

impl Columns {
    pub fn new(state: Scaled) -> Self {
        Self {
            state: Adjacency::new(state.graph.node_count(), state.edges()),
            state_weight: state.total_weight(),
            column: vec![0.0; state.graph.node_count()],
            touched: Vec::new(),
            finder: EdgeFinder::default(),
        }
    }

    /// A lower bound on the distance, up to rounding: the length of the column of `node` or, if that
    /// is sparse and within `cutoff`, the norm on the plane of the node and the rest of its column.
    pub fn bound(&mut self, memory: Scaled, node: usize, cutoff: f64) -> f64 {
        let Self { state, column, touched, finder, .. } = self;
        let unit = normalising_power_of_two(self.state_weight.max(memory.total_weight()));
        let in_memory = finder.edges_at(memory, node);
        touched.clear();
        for (neighbour, weight) in state.edges_at(node) {
            column[neighbour] = unit * weight;
            touched.push(neighbour);
        }
        for (neighbour, weight) in in_memory {
            if column[neighbour] == 0.0 {
                touched.push(neighbour);
            }
            column[neighbour] -= unit * weight;
        }
        let entries = touched.iter().map(|&neighbour| column[neighbour]);
        let (diagonal, coupling) = entries
            .fold((0.0, 0.0), |(sum, squares), entry| (sum + entry, squares + entry * entry));

        // Smaller squares have lost their digits.
        let mut bound = 0.0;
        if coupling > 1e-200 {
            // A difference of Laplacians ignores the constant part of a node's indicator vector.
            let n = column.len() as f64;
            bound = ((diagonal * diagonal + coupling) * n / (n - 1.0)).sqrt();
            // On a dense difference, Lanczos itself gets as far in less time.
            if bound <= cutoff * unit && 2 * touched.len() < column.len() {
                let quotient = self.energy_difference(memory, unit) / coupling;
                bound = bound.max(plane_norm([diagonal, quotient], coupling) - ROUNDING);
            }
        }
        self.touched.iter().for_each(|&neighbour| self.column[neighbour] = 0.0);
        bound / unit
    }

    /// yᵀΔy for the column y.
    fn energy_difference(&self, memory: Scaled, unit: f64) -> f64 {
        let y = &self.column[..];
        let flow = |u: usize| self.state.edges_at(u).map(move |(v, w)| w * (y[u] - y[v]));
        let in_state: f64 = self.touched.iter().map(|&u| y[u] * flow(u).sum::<f64>()).sum();

        let term =
            |&[u, v]: &[u32; 2], weight: &f64| weight * (y[u as usize] - y[v as usize]).powi(2);
        let ((pairs, last), (weights, last_weights)) =
            (memory.graph.pairs().as_chunks::<4>(), memory.graph.weights().as_chunks::<4>());
        let mut sums =
            [last.iter().zip(last_weights).map(|(p, w)| term(p, w)).sum(), 0.0, 0.0, 0.0];
        for (pairs, weights) in pairs.iter().zip(weights) {
            (0..4).for_each(|way| sums[way] += term(&pairs[way], &weights[way]));
        }
        unit * in_state - unit * memory.scale * sums.iter().sum::<f64>()
    }
}
