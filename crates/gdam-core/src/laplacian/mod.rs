//! A weighted graph, held as its Laplacian.

mod build;
mod combine;
mod kind;
mod nodes;
mod shape;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use self::kind::Kind;
pub(crate) use self::nodes::Subset;
use crate::{Error, Result};

/// The most nodes that a graph may have.
pub const MAX_NODES: usize = 50_000_000;

/// The most nodes for which an n × n matrix is formed (800 MB).
pub const MAX_DENSE_NODES: usize = 10_000;

/// The Laplacian L = D − W of a graph with finite weights. As in the paper it is undirected and
/// has no negative weight, unless it is made [`of_kind`](Self::of_kind).
///
/// It is valid by construction and sparse: at most 16 bytes an edge, whatever the number of nodes.
/// Matrices going in and out are flat, in row-major order.
///
/// ```
/// use gdam_core::Laplacian;
///
/// let path = Laplacian::from_edges(3, [(0, 1, 2.0), (1, 2, 1.0)])?;
/// assert_eq!(path.degrees(), [2.0, 3.0, 1.0]);
/// assert_eq!(path.dirichlet_energy(&[0.0, 1.0, 3.0])?, 6.0);
/// assert_eq!(Laplacian::from_adjacency(3, &path.to_adjacency()?)?, path);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "build::Unchecked")]
pub struct Laplacian {
    nodes: usize,
    /// Strictly ascending, with the smaller node first unless the graph is directed.
    pairs: Vec<[u32; 2]>,
    /// None is zero. Unweighted graphs borrow theirs from one list of ones.
    weights: Cow<'static, [f64]>,
    kind: Kind,
    /// Ascending, and without edges.
    unseen: Vec<u32>,
    #[serde(skip)]
    total_weight: f64,
}

impl Laplacian {
    /// The number of nodes, n.
    pub fn node_count(&self) -> usize {
        self.nodes
    }

    /// The number of pairs of nodes with a weight other than zero.
    pub fn edge_count(&self) -> usize {
        self.pairs.len()
    }

    /// Each edge once, as `(u, v, weight)`, in ascending order. Undirected ones have `u < v`.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (usize, usize, f64)> + Clone + '_ {
        let edges = self.pairs.iter().zip(self.weights());
        edges.map(|(&[u, v], &weight)| (u as usize, v as usize, weight))
    }

    /// The two ends of each edge, in the order of [`edges`](Self::edges).
    pub fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }

    /// The weight of each edge, in the order of [`edges`](Self::edges).
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The weight between `u` and `v`: 0 where there is no such edge.
    pub fn weight(&self, u: usize, v: usize) -> f64 {
        let wanted = if self.is_directed() { (u, v) } else { (u.min(v), u.max(v)) };
        let found = self.pairs.binary_search_by_key(&wanted, |&[u, v]| (u as usize, v as usize));
        found.map_or(0.0, |position| self.weights[position])
    }

    /// The sum of the edge weights, without their signs.
    pub fn total_weight(&self) -> f64 {
        self.total_weight
    }

    /// The trace of L: the sum of the degrees.
    pub fn trace(&self) -> f64 {
        2.0 * if self.is_signed() { self.weights.iter().sum() } else { self.total_weight }
    }

    /// The weighted degree of each node: the diagonal of L. For a directed graph, what each node
    /// sends and then what each receives.
    pub fn degrees(&self) -> Vec<f64> {
        let receivers = if self.is_directed() { self.nodes } else { 0 };
        let mut degrees = vec![0.0; self.nodes + receivers];
        for (u, v, weight) in self.edges() {
            degrees[u] += weight;
            degrees[receivers + v] += weight;
        }
        degrees
    }

    /// The Dirichlet energy fᵀLf = Σ W_uv (f_u − f_v)² over the edges: how rough `signal` is.
    ///
    /// Fails unless `signal` has one finite value for each node.
    pub fn dirichlet_energy(&self, signal: &[f64]) -> Result<f64> {
        Error::check_length("the signal", self.nodes, signal.len())?;
        Error::check_finite("a value of the signal", signal)?;
        let terms = self.edges().map(|(u, v, weight)| weight * (signal[u] - signal[v]).powi(2));
        Ok(terms.fold(0.0, |sum, term| sum + term))
    }

    /// Decodes the graph: the n × n weight matrix W = diag(L) − L.
    ///
    /// Fails above [`MAX_DENSE_NODES`].
    pub fn to_adjacency(&self) -> Result<Vec<f64>> {
        self.off_diagonal(1.0)
    }

    /// The matrix L, of order n or, for a directed graph, 2n. Fails above [`MAX_DENSE_NODES`].
    pub fn to_matrix(&self) -> Result<Vec<f64>> {
        if self.is_directed() {
            return self.cover()?.to_matrix();
        }
        let mut matrix = self.off_diagonal(-1.0)?;
        for (node, degree) in self.degrees().into_iter().enumerate() {
            matrix[node * self.nodes + node] = degree;
        }
        Ok(matrix)
    }

    fn off_diagonal(&self, sign: f64) -> Result<Vec<f64>> {
        let n = check_dense(self.nodes)?;
        let mut matrix = vec![0.0; n * n];
        for (u, v, weight) in self.edges() {
            matrix[u * n + v] = sign * weight;
            if !self.is_directed() {
                matrix[v * n + u] = sign * weight;
            }
        }
        Ok(matrix)
    }
}

pub(crate) fn check_dense(nodes: usize) -> Result<usize> {
    if nodes > MAX_DENSE_NODES {
        let (what, limit) = ("a dense matrix", MAX_DENSE_NODES);
        return Err(Error::TooLarge { what, unit: "nodes", found: nodes, limit });
    }
    Ok(nodes)
}

/// Fails if a square table of distances between `count` graphs would be too large (3.2 GB).
pub(crate) fn check_table(count: usize) -> Result<()> {
    let (what, limit) = ("a table of distances", 2 * MAX_DENSE_NODES);
    if count > limit {
        return Err(Error::TooLarge { what, unit: "graphs", found: count, limit });
    }
    Ok(())
}

/// A pair of nodes as one number that sorts as the pair does.
#[inline(always)]
pub(crate) fn pair_key([u, v]: [u32; 2]) -> u64 {
    (u64::from(u) << 32) | u64::from(v)
}
