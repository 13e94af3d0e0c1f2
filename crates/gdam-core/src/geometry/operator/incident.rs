//! The edges at one node of a graph.
//!
//! Edges are listed under their smaller node, so those from earlier nodes take a scan. That is
//! cheaper than keeping a second copy of every memory.

use crate::norm::Scaled;
use crate::simd::{mask, ones, prefetch, vectorised};

#[derive(Default)]
pub(super) struct EdgeFinder {
    /// Places in the flat list of the edges' ends.
    ends: Vec<usize>,
}

impl EdgeFinder {
    /// The neighbours of `node` and the weights to them.
    pub fn edges_at(&mut self, memory: Scaled, node: usize) -> impl Iterator<Item = (usize, f64)> {
        const CHUNK: usize = 64;
        let (ends, weights) = (memory.graph.pairs().as_flattened(), memory.graph.weights());
        self.ends.clear();
        vectorised(
            #[inline(always)]
            || {
                for (start, chunk) in (0..).step_by(CHUNK).zip(ends.chunks(CHUNK)) {
                    if chunk[0] > node as u32 {
                        break;
                    }
                    for end in ones(mask(chunk, |end| end == node as u32)).map(|end| start + end) {
                        prefetch(&weights[end / 2..][..1]);
                        self.ends.push(end);
                    }
                }
            },
        );
        self.ends.iter().map(move |&end| (ends[end ^ 1] as usize, memory.scale * weights[end / 2]))
    }
}

/// The edges at every node of a state.
pub(super) struct Adjacency {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
    weights: Vec<f64>,
}

impl Adjacency {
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

    /// The neighbours of `node`, ascending, and the weights to them.
    #[inline(always)]
    pub fn edges_at(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let range = self.starts[node]..self.starts[node + 1];
        let (neighbours, weights) = (&self.neighbours[range.clone()], &self.weights[range]);
        neighbours.iter().zip(weights).map(|(&neighbour, &weight)| (neighbour as usize, weight))
    }
}
