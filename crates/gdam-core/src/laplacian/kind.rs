//! Signs and directions.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Laplacian;
use super::build::check_node_count;
use crate::{Error, Result};

/// What a graph may have beyond the paper's undirected edges of positive weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Kind {
    /// Negative weights. L is still D − W, with the signed row sums of W in D.
    pub signed: bool,
    /// Edges from one node to another. L is that of the graph's [`cover`](Laplacian::cover).
    pub directed: bool,
}

impl Laplacian {
    /// Whether the graph is directed, and whether it has a negative weight.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether each edge leads from its first node to its second.
    pub fn is_directed(&self) -> bool {
        self.kind.directed
    }

    /// Whether some weight is negative. Then L may have negative eigenvalues.
    pub fn is_signed(&self) -> bool {
        self.kind.signed
    }

    /// The undirected graph that has the same L: the graph itself or, if it is directed, one over
    /// 2n nodes, in which an edge from u to v joins u and n + v.
    pub fn cover(&self) -> Result<Cow<'_, Self>> {
        if !self.is_directed() {
            return Ok(Cow::Borrowed(self));
        }
        check_node_count(2 * self.nodes)?;
        let n = self.nodes as u32;
        Ok(Cow::Owned(Self {
            nodes: 2 * self.nodes,
            pairs: self.pairs.iter().map(|&[u, v]| [u, n + v]).collect(),
            weights: self.weights.clone(),
            kind: Kind { directed: false, ..self.kind },
            unseen: self.unseen.iter().copied().chain(self.unseen.iter().map(|u| n + u)).collect(),
            total_weight: self.total_weight,
        }))
    }

    /// The undirected graph in which the two directions of each pair are added up.
    pub fn folded(&self) -> Result<Self> {
        self.with_edges(Kind { directed: false, ..self.kind }, self.edges())
    }

    /// The directed graph with the same weight matrix: an undirected edge leads both ways.
    pub fn to_directed(&self) -> Result<Self> {
        let back = self.edges().filter(|_| !self.is_directed()).map(|(u, v, w)| (v, u, w));
        self.with_edges(Kind { directed: true, ..self.kind }, self.edges().chain(back))
    }

    fn with_edges(
        &self,
        kind: Kind,
        edges: impl Iterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        Ok(Self { unseen: self.unseen.clone(), ..Self::of_kind(kind, self.nodes, edges)? })
    }

    /// Fails unless the graph can be compared with those of `nodes` nodes, `directed` or not.
    pub(crate) fn check_like(&self, nodes: usize, directed: bool) -> Result<()> {
        Error::check_size(nodes, self.nodes)?;
        if self.is_directed() == directed { Ok(()) } else { Err(Error::MixedDirections) }
    }
}
