//! New graphs from old ones: multiples and mixtures.

use super::{Kind, Laplacian};
use crate::{Error, Result};

impl Laplacian {
    /// The graph with every weight multiplied by `factor`, which must be finite and not negative.
    pub fn scaled(&self, factor: f64) -> Result<Self> {
        Self::weighted_sum(&[(factor, self)])
    }

    /// Σ cᵢ Lᵢ, which is again a Laplacian. A node is unseen in it if no term has seen it.
    ///
    /// Fails on no terms, graphs of different sizes or directedness, or a negative or non-finite
    /// coefficient.
    pub fn weighted_sum(terms: &[(f64, &Self)]) -> Result<Self> {
        let first = terms.first().ok_or(Error::NoMemories)?.1;
        let mut unseen = first.unseen.clone();
        for &(value, graph) in terms {
            graph.check_like(first.nodes, first.is_directed())?;
            unseen.retain(|node| graph.unseen.binary_search(node).is_ok());
            if !(0.0..=f64::MAX).contains(&value) {
                let (what, requirement) = ("a coefficient", "finite and not negative");
                return Err(Error::InvalidValue { what, value, requirement });
            }
        }
        Ok(Self { unseen, ..add_up(terms, first.nodes, first.is_directed())? })
    }

    /// The mean of some graphs over the same nodes. Each pair counts in those that have seen it.
    pub fn mean<'a>(graphs: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let mut terms: Vec<_> = graphs.into_iter().map(|graph| (0.0, graph)).collect();
        let count = terms.len() as f64;
        terms.iter_mut().for_each(|term| term.0 = 1.0 / count);
        let mean = Self::weighted_sum(&terms)?;
        terms.retain(|term| !term.1.unseen.is_empty());
        if terms.is_empty() {
            return Ok(mean);
        }
        let edges = mean.edges().map(|(u, v, weight)| {
            let lacks = |graph: &Self, node| graph.unseen.binary_search(&(node as u32)).is_ok();
            let blind = terms.iter().filter(|term| lacks(term.1, u) || lacks(term.1, v)).count();
            (u, v, weight * (count / (count - blind as f64)))
        });
        Ok(Self { unseen: mean.unseen.clone(), ..Self::of_kind(mean.kind, mean.nodes, edges)? })
    }
}

fn add_up(terms: &[(f64, &Laplacian)], nodes: usize, directed: bool) -> Result<Laplacian> {
    let scaled_edges = terms.iter().flat_map(|&(coefficient, graph)| {
        graph.edges().map(move |(u, v, weight)| (u, v, coefficient * weight))
    });
    let listed: usize = terms.iter().map(|(_, graph)| graph.edge_count()).sum();
    if terms.len() == 1 || nodes.saturating_mul(nodes) > listed.saturating_mul(16) {
        return Laplacian::of_kind(Kind { signed: true, directed }, nodes, scaled_edges);
    }
    // Where the terms overlap this much, a table is faster than sorting.
    let mut table = vec![0.0; nodes * nodes];
    scaled_edges.for_each(|(u, v, weight)| table[u * nodes + v] += weight);
    // Every pair is written and only edges are counted, to spare a branch; hence the extra slot.
    let most = listed.min(nodes * (nodes - 1) / if directed { 1 } else { 2 }) + 1;
    let (mut pairs, mut weights, mut kept) = (vec![[0; 2]; most], vec![0.0; most], 0);
    for (u, row) in table.chunks_exact(nodes).enumerate() {
        let first = if directed { 0 } else { u + 1 };
        for (v, &weight) in (first..).zip(&row[first..]) {
            (pairs[kept], weights[kept]) = ([u as u32, v as u32], weight);
            kept += usize::from(weight != 0.0);
        }
    }
    Laplacian::from_valid_edges(directed, nodes, pairs[..kept].to_vec(), weights[..kept].to_vec())
}
