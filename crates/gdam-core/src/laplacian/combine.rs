//! New graphs from old ones: multiples, mixtures and subgraphs.

use super::Laplacian;
use super::build::check_node_count;
use crate::{Error, Result};

impl Laplacian {
    /// The graph with every weight multiplied by `factor`, which must be finite and not negative.
    pub fn scaled(&self, factor: f64) -> Result<Self> {
        Self::weighted_sum(&[(factor, self)])
    }

    /// Σ cᵢ Lᵢ, which is again a Laplacian.
    ///
    /// Fails on no terms, graphs of different sizes, or a negative or non-finite coefficient.
    pub fn weighted_sum(terms: &[(f64, &Self)]) -> Result<Self> {
        let nodes = terms.first().ok_or(Error::NoMemories)?.1.nodes;
        for &(value, graph) in terms {
            Error::check_size(nodes, graph.nodes)?;
            if !(0.0..=f64::MAX).contains(&value) {
                let (what, requirement) = ("a coefficient", "finite and not negative");
                return Err(Error::InvalidValue { what, value, requirement });
            }
        }
        let scaled_edges = terms.iter().flat_map(|&(coefficient, graph)| {
            graph.edges().map(move |(u, v, weight)| (u, v, coefficient * weight))
        });
        let listed: usize = terms.iter().map(|(_, graph)| graph.edge_count()).sum();
        if terms.len() == 1 || nodes.saturating_mul(nodes) > listed.saturating_mul(16) {
            return Self::from_edges(nodes, scaled_edges);
        }
        // Where the terms overlap this much, a table is faster than sorting.
        let mut table = vec![0.0; nodes * nodes];
        scaled_edges.for_each(|(u, v, weight)| table[u * nodes + v] += weight);
        // Every pair is written and only edges are counted, to spare a branch; hence the extra slot.
        let most = listed.min(nodes * (nodes - 1) / 2) + 1;
        let (mut pairs, mut weights, mut kept) = (vec![[0; 2]; most], vec![0.0; most], 0);
        for (u, row) in table.chunks_exact(nodes).enumerate() {
            for (v, &weight) in (u + 1..).zip(&row[u + 1..]) {
                (pairs[kept], weights[kept]) = ([u as u32, v as u32], weight);
                kept += usize::from(weight > 0.0);
            }
        }
        let (pairs, weights) = (pairs[..kept].to_vec(), weights[..kept].to_vec());
        Self::from_valid_edges(nodes, pairs, weights)
    }

    /// The mean of some graphs over the same nodes.
    pub fn mean<'a>(graphs: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let mut terms: Vec<_> = graphs.into_iter().map(|graph| (0.0, graph)).collect();
        let share = 1.0 / terms.len() as f64;
        terms.iter_mut().for_each(|term| term.0 = share);
        Self::weighted_sum(&terms)
    }

    /// The subgraph induced on `nodes`, in which `nodes[k]` becomes node `k`.
    ///
    /// Fails if `nodes` is empty, repeats a node or names one that the graph lacks.
    pub fn induced(&self, nodes: &[usize]) -> Result<Self> {
        Subset::new(self.nodes, nodes)?.induce(self)
    }
}

/// Some of a graph's nodes, checked once for many graphs.
pub(crate) struct Subset {
    /// Each node's place in the subset, or [`Self::ABSENT`].
    places: Vec<u32>,
    size: usize,
    ascending: bool,
}

impl Subset {
    const ABSENT: u32 = u32::MAX;

    pub(crate) fn new(nodes: usize, chosen: &[usize]) -> Result<Self> {
        check_node_count(chosen.len())?;
        let mut places = vec![Self::ABSENT; nodes];
        for (place, &node) in chosen.iter().enumerate() {
            let slot = places.get_mut(node).ok_or(Error::NodeOutOfRange { node, nodes })?;
            if std::mem::replace(slot, place as u32) != Self::ABSENT {
                return Err(Error::RepeatedNode { node });
            }
        }
        Ok(Self { places, size: chosen.len(), ascending: chosen.is_sorted() })
    }

    pub(crate) fn induce(&self, graph: &Laplacian) -> Result<Laplacian> {
        Error::check_size(self.places.len(), graph.nodes)?;
        let (mut pairs, mut weights) = (graph.pairs.clone(), graph.weights.to_vec());
        let mut kept = 0;
        // Writes every edge and counts the kept ones: a branch here would be a coin toss.
        for (u, v, weight) in graph.edges() {
            let pair = [self.places[u], self.places[v]];
            (pairs[kept], weights[kept]) = (pair, weight);
            kept += usize::from(pair[0].max(pair[1]) != Self::ABSENT);
        }
        let (pairs, weights) = (pairs[..kept].to_vec(), weights[..kept].to_vec());
        let subgraph = Laplacian::from_valid_edges(self.size, pairs, weights)?;
        if self.ascending {
            Ok(subgraph)
        } else {
            Laplacian::from_edges(self.size, subgraph.edges())
        }
    }
}
