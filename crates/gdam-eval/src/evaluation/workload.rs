//! How much work a store's evaluation can afford.

use gdam_core::{Index, Result};

use crate::{Baseline, Matcher};

/// The size of a store, from a few of its graphs.
pub(super) struct Workload {
    pub graphs: usize,
    nodes: usize,
    /// Of a graph, on average, and at least one a node.
    edges: usize,
    is_signed: bool,
    is_directed: bool,
}

impl Workload {
    pub fn new(index: &Index) -> Result<Self> {
        let (view, graphs) = (index.view(), index.count());
        let (mut looked_at, mut edges, mut is_signed) = (0, 0, false);
        for at in view.visible().step_by(graphs.div_ceil(256)) {
            let graph = view.graph(at)?;
            (looked_at, edges) = (looked_at + 1, edges + graph.edge_count());
            is_signed |= graph.is_signed();
        }
        let (nodes, is_directed) = (view.node_count(), view.graphs.is_directed());
        Ok(Self { graphs, nodes, edges: nodes.max(edges / looked_at), is_signed, is_directed })
    }

    /// The queries that an evaluation may make up: each reads the store, and all are held at once.
    pub fn queries(&self) -> usize {
        ((1 << 32) / (self.graphs * self.edges)).min((1 << 23) / self.edges).max(200)
    }

    /// The fits that leaving graphs out may take.
    pub fn fits(&self) -> usize {
        (1 << 24) / (self.graphs * self.edges)
    }

    /// The usual methods that suit the graphs.
    pub fn baselines(&self, notes: &mut Vec<String>) -> Vec<Matcher> {
        let mut baselines = vec![Baseline::Pearson.into()];
        if self.is_signed && !self.is_directed {
            if self.graphs as f64 * (self.nodes as f64).powi(3) <= 1e11 && self.nodes <= 1_000 {
                baselines.push(Matcher::Tangent);
            } else {
                notes.push("skipped the tangent space, which is slow on a store this large".into());
            }
        }
        baselines
    }
}
