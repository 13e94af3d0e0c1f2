//! A signed graph as compressed sparse rows, for products with large, sparse differences.

use pulp::Simd;
use rayon::prelude::*;

use super::lanczos::Operator;

/// Rows in one task of a parallel product.
const ROWS_PER_TASK: usize = 2048;

/// With fewer entries, a product is over before a second thread has woken.
const PARALLEL_ENTRIES: usize = 200_000;

pub(crate) struct Rows {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
    weights: Vec<f64>,
}

impl Rows {
    /// From edges in ascending order, which leaves each row ascending too.
    pub fn new(order: usize, edges: impl Iterator<Item = (usize, usize, f64)> + Clone) -> Self {
        // Offset by one, `starts[node + 1]` is the node's cursor and ends up as the next start.
        let mut starts = vec![0; order + 2];
        for (u, v, _) in edges.clone() {
            starts[u + 2] += 1;
            starts[v + 2] += 1;
        }
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let entries = starts[order + 1];
        let (mut neighbours, mut weights) = (vec![0; entries], vec![0.0; entries]);
        for (u, v, weight) in edges {
            for (node, neighbour) in [(u, v), (v, u)] {
                let cursor = &mut starts[node + 1];
                (neighbours[*cursor], weights[*cursor]) = (neighbour as u32, weight);
                *cursor += 1;
            }
        }
        starts.pop();
        Self { starts, neighbours, weights }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The neighbours of `node`, ascending, and the weights to them.
    #[inline(always)]
    pub fn edges_at(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let (neighbours, weights) = self.row(node);
        neighbours.iter().zip(weights).map(|(&neighbour, &weight)| (neighbour as usize, weight))
    }

    #[inline(always)]
    fn row(&self, node: usize) -> (&[u32], &[f64]) {
        let range = self.starts[node]..self.starts[node + 1];
        (&self.neighbours[range.clone()], &self.weights[range])
    }

    fn multiply_rows(&self, first: usize, x: &[f64], y: &mut [f64]) {
        for (node, out) in (first..).zip(y) {
            let (neighbours, weights) = self.row(node);
            let own = x[node];
            let flow = |other: u32, weight: f64| weight * (own - x[other as usize]);
            let ((quads, last), (quad_weights, last_weights)) =
                (neighbours.as_chunks::<4>(), weights.as_chunks::<4>());
            // Separate sums let more of the scattered loads be under way at once.
            let mut sums = [0.0; 4];
            for (others, weights) in quads.iter().zip(quad_weights) {
                (0..4).for_each(|way| sums[way] += flow(others[way], weights[way]));
            }
            let rest: f64 =
                last.iter().zip(last_weights).map(|(&other, &weight)| flow(other, weight)).sum();
            *out = (sums[0] + sums[1]) + (sums[2] + sums[3]) + rest;
        }
    }
}

impl Operator for Rows {
    fn order(&self) -> usize {
        self.node_count()
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, _: S, x: &[f64], y: &mut [f64], _: &mut [f64], _: usize) {
        let (y, padding) = y.split_at_mut(self.order());
        padding.fill(0.0);
        if self.weights.len() < PARALLEL_ENTRIES {
            return self.multiply_rows(0, x, y);
        }
        let tasks = y.par_chunks_mut(ROWS_PER_TASK).enumerate();
        tasks.for_each(|(task, y)| self.multiply_rows(task * ROWS_PER_TASK, x, y));
    }
}
