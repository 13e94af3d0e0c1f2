//! Quicker and tighter bounds for unweighted graphs, from their adjacency bits.
//!
//! A row of bits is one cache line where the edge list is hundreds.

mod pair;

use rayon::prelude::*;

pub(super) use self::pair::Pair;
use crate::norm::Scaled;
use crate::simd::{prefetch, vectorised};

/// The table is built only where it adds little to the 16 bytes that an edge takes.
const MAX_BYTES_PER_EDGE: usize = 3;

/// The adjacency matrices of some graphs, each of which has one weight on all its edges.
pub(super) struct BitTable {
    nodes: usize,
    /// In a row.
    words: usize,
    bits: Vec<u64>,
    weights: Vec<f64>,
}

impl BitTable {
    /// `None` if a graph is weighted, or they are too sparse.
    pub fn of_memories(graphs: &[Scaled]) -> Option<Self> {
        let nodes = graphs[0].graph.node_count();
        let edges: usize = graphs.iter().map(|scaled| scaled.graph.edge_count()).sum();
        let bytes_per_graph = nodes.saturating_mul(8 * nodes.div_ceil(64));
        if bytes_per_graph > MAX_BYTES_PER_EDGE * edges / graphs.len() {
            return None;
        }
        Self::new(graphs)
    }

    /// `None` if a graph is weighted.
    pub fn new(graphs: &[Scaled]) -> Option<Self> {
        let weights = graphs.par_iter().with_min_len(256).map(|&graph| common_weight(graph));
        let weights = weights.collect::<Option<Vec<f64>>>()?;
        let nodes = graphs[0].graph.node_count();
        let words = nodes.div_ceil(64);
        let mut bits = vec![0; graphs.len() * nodes * words];
        let matrices = bits.par_chunks_mut(nodes * words).zip(graphs).with_min_len(256);
        matrices.for_each(|(matrix, scaled)| {
            let mut join = |ends: &[u32; 2]| {
                let [u, v] = ends.map(|node| node as usize);
                matrix[u * words + v / 64] |= 1 << (v % 64);
                matrix[v * words + u / 64] |= 1 << (u % 64);
            };
            // Neighbouring edges set bits in the same word, so two halves take turns to overlap.
            let (first, second) = scaled.graph.pairs().split_at(scaled.graph.edge_count() / 2);
            for (early, late) in first.iter().zip(second) {
                join(early);
                join(late);
            }
            second.last().into_iter().for_each(join);
        });
        Some(Self { nodes, words, bits, weights })
    }

    /// The difference between the one graph of `state` and `memory`.
    #[inline(always)]
    pub fn pair<'a>(&'a self, state: &'a Self, memory: usize) -> Pair<'a> {
        let weights = [state.weights[0], self.weights[memory]];
        Pair::new(self.nodes, [&state.bits, self.matrix(memory)], weights)
    }

    #[inline(always)]
    pub fn degree(&self, memory: usize, node: usize) -> f64 {
        let neighbours: u32 = self.row(memory, node).iter().map(|word| word.count_ones()).sum();
        self.weights[memory] * f64::from(neighbours)
    }

    pub fn prefetch(&self, memory: usize) {
        prefetch(self.matrix(memory));
    }

    pub fn prefetch_row(&self, memory: usize, node: usize) {
        prefetch(self.row(memory, node));
    }

    #[inline(always)]
    fn row(&self, memory: usize, node: usize) -> &[u64] {
        &self.matrix(memory)[node * self.words..][..self.words]
    }

    #[inline(always)]
    fn matrix(&self, memory: usize) -> &[u64] {
        let size = self.nodes * self.words;
        &self.bits[memory * size..][..size]
    }
}

fn common_weight(Scaled { graph, scale }: Scaled) -> Option<f64> {
    let first = graph.weights().first().copied().unwrap_or(0.0);
    let all_equal = vectorised(
        #[inline(always)]
        || graph.weights().iter().fold(true, |all, &weight| all & (weight == first)),
    );
    all_equal.then_some(scale * first)
}
