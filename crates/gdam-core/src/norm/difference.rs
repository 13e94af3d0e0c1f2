//! The difference of two graphs, edge by edge.
//!
//! Weights are subtracted first and degrees summed afterwards: subtracting two degrees would lose
//! a small change to a heavy graph.

use crate::laplacian::{check_dense, pair_key};
use crate::{Laplacian, Result};

/// A graph with its weights multiplied by `scale`, without a copy.
#[derive(Clone, Copy)]
pub(crate) struct Scaled<'a> {
    pub graph: &'a Laplacian,
    pub scale: f64,
}

impl<'a> From<&'a Laplacian> for Scaled<'a> {
    fn from(graph: &'a Laplacian) -> Self {
        Self { graph, scale: 1.0 }
    }
}

impl Scaled<'_> {
    pub fn total_weight(&self) -> f64 {
        self.scale * self.graph.total_weight()
    }

    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        self.graph.edges().map(|(u, v, weight)| (u, v, self.scale * weight))
    }
}

/// A graph with signed weights. Where most nodes have no edge, they are left out.
pub(super) struct Difference {
    pub order: usize,
    pub edges: Vec<([u32; 2], f64)>,
    /// The node at each place, if some were left out.
    kept: Option<Vec<u32>>,
}

impl Difference {
    pub fn new(a: Scaled, b: Scaled) -> Self {
        let mut edges = subtract(a, b);
        let nodes = a.graph.node_count();
        if nodes <= 2 * edges.len() {
            return Self { order: nodes, edges, kept: None };
        }
        let mut kept: Vec<u32> = edges.iter().flat_map(|edge| edge.0).collect();
        kept.sort_unstable();
        kept.dedup();
        for node in edges.iter_mut().flat_map(|edge| &mut edge.0) {
            *node = kept.partition_point(|other| other < node) as u32;
        }
        Self { order: kept.len(), edges, kept: Some(kept) }
    }

    pub fn node_at(&self, place: usize) -> usize {
        self.kept.as_ref().map_or(place, |kept| kept[place] as usize)
    }

    fn signed_edges(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        self.edges.iter().map(|&([u, v], weight)| (u as usize, v as usize, weight))
    }

    pub fn to_matrix(&self) -> Result<Vec<f64>> {
        let n = check_dense(self.order)?;
        let mut matrix = vec![0.0; n * n];
        for (u, v, weight) in self.signed_edges() {
            matrix[u * n + v] = -weight;
            matrix[v * n + u] = -weight;
            matrix[u * n + u] += weight;
            matrix[v * n + v] += weight;
        }
        Ok(matrix)
    }
}

/// Merges the two sorted edge lists, and drops what cancels.
fn subtract(a: Scaled, b: Scaled) -> Vec<([u32; 2], f64)> {
    let edge = |side: Scaled, position: usize| match side.graph.pairs().get(position) {
        Some(&pair) => (pair_key(pair), side.scale * side.graph.weights()[position]),
        None => (u64::MAX, 0.0),
    };
    let (a_count, b_count) = (a.graph.edge_count(), b.graph.edge_count());
    let mut edges = Vec::with_capacity(a_count + b_count);
    let (mut i, mut j) = (0, 0);
    while i < a_count || j < b_count {
        let ((a_key, a_weight), (b_key, b_weight)) = (edge(a, i), edge(b, j));
        let key = a_key.min(b_key);
        let (in_a, in_b) = (a_key == key, b_key == key);
        let weight = f64::from(in_a) * a_weight - f64::from(in_b) * b_weight;
        if weight != 0.0 {
            edges.push(([(key >> 32) as u32, key as u32], weight));
        }
        i += usize::from(in_a);
        j += usize::from(in_b);
    }
    edges
}
