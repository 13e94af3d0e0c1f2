//! The second bound: no column of a difference is longer than its norm.

use crate::eigen::normalising_power_of_two;
use crate::norm::{Rows, Scaled};
use crate::simd::{mask, ones, vectorised};

/// Measures columns of the differences between one state and many memories.
pub(super) struct Columns {
    state: Rows,
    state_weight: f64,
    /// Zero between calls.
    column: Vec<f64>,
    touched: Vec<u32>,
}

impl Columns {
    pub fn new(state: Scaled) -> Self {
        let nodes = state.graph.node_count();
        Self {
            state: Rows::new(nodes, state.edges()),
            state_weight: state.scale * state.graph.total_weight(),
            column: vec![0.0; nodes],
            touched: Vec::new(),
        }
    }

    /// A lower bound on the distance, up to rounding, from the column of `node`.
    pub fn bound(&mut self, memory: Scaled, node: usize) -> f64 {
        let Self { state, column, touched, .. } = self;
        let (neighbours, weights) = state.row(node);
        touched.clear();
        touched.extend(neighbours);
        neighbours.iter().zip(weights).for_each(|(&v, &weight)| column[v as usize] = weight);
        for_each_edge_at(memory, node as u32, |neighbour, weight| {
            column[neighbour as usize] -= weight;
            touched.push(neighbour);
        });

        let heavier = self.state_weight.max(memory.scale * memory.graph.total_weight());
        let unit = normalising_power_of_two(heavier);
        let (mut diagonal, mut squares) = (0.0, 0.0);
        for &neighbour in touched.iter() {
            let entry = unit * std::mem::take(&mut column[neighbour as usize]);
            diagonal += entry;
            squares += entry * entry;
        }
        // Squares this small have lost their digits.
        let squares = (diagonal * diagonal + squares - 1e-300).max(0.0);
        // A difference of Laplacians ignores the constant part of a node's indicator vector.
        let n = column.len() as f64;
        (squares * n / (n - 1.0).max(1.0)).sqrt() / unit
    }
}

/// Edges are listed under their smaller node, so those from earlier nodes take a scan. That is
/// cheaper than keeping a second copy of every memory.
fn for_each_edge_at(memory: Scaled, node: u32, mut each: impl FnMut(u32, f64)) {
    const CHUNK: usize = 32;
    let (pairs, weights) = (memory.graph.pairs(), memory.graph.weights());
    vectorised(
        #[inline(always)]
        || {
            for (start, chunk) in (0..).step_by(CHUNK).zip(pairs.chunks(CHUNK)) {
                if chunk[0][0] > node {
                    break;
                }
                let ends = chunk.as_flattened();
                for end in ones(mask(ends, |end| end == node)) {
                    each(ends[end ^ 1], memory.scale * weights[start + end / 2]);
                }
            }
        },
    );
}
