//! The ways to make a [`Laplacian`], and the checks that they share.

use std::borrow::Cow;

use serde::Deserialize;

use super::{Laplacian, MAX_NODES, pair_key};
use crate::simd::vectorised;
use crate::{Error, Result};

/// Leaves room for degrees, differences and matrix products to stay finite.
const MAX_TOTAL_WEIGHT: f64 = 1e300;

/// The relative difference between two mirrored entries that counts as rounding, in `f32` too.
const ROUNDING: f64 = 1e-6;

/// The weights of any unweighted graph that is small enough to be one of very many.
static ONES: [f64; 1 << 14] = [1.0; 1 << 14];

impl Laplacian {
    /// A graph of `nodes` nodes and no edges.
    pub fn empty(nodes: usize) -> Result<Self> {
        Self::from_sorted(nodes, Vec::new(), Vec::new())
    }

    /// A graph from `(u, v, weight)` edges, in any order.
    ///
    /// Edges for the same pair add up, in either direction, and their order does not change the
    /// sum. Self-loops and zero weights leave no trace in L, so they are dropped.
    ///
    /// Fails on a node that is not below `nodes`, or a weight that is negative or not finite.
    pub fn from_edges(
        nodes: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        check_node_count(nodes)?;
        let edges = edges.into_iter();
        let mut listed = Vec::with_capacity(edges.size_hint().0);
        for (u, v, weight) in edges {
            check_edge(nodes, u, v, weight)?;
            if u != v && weight > 0.0 {
                listed.push((pair_key([u.min(v) as u32, u.max(v) as u32]), weight.to_bits()));
            }
        }
        // Positive floats sort as their bits do, so repeats are summed from the smallest up.
        listed.sort_unstable();
        let count = listed.chunk_by(|a, b| a.0 == b.0).count();
        let (mut pairs, mut weights) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for repeats in listed.chunk_by(|a, b| a.0 == b.0) {
            pairs.push([(repeats[0].0 >> 32) as u32, repeats[0].0 as u32]);
            weights.push(repeats.iter().map(|&(_, bits)| f64::from_bits(bits)).sum());
        }
        Self::from_valid_edges(nodes, pairs, weights)
    }

    /// A graph from its n × n weight matrix W. The diagonal is ignored.
    ///
    /// Fails if a weight is negative or not finite, or W is asymmetric beyond rounding.
    pub fn from_adjacency(nodes: usize, matrix: &[f64]) -> Result<Self> {
        Self::from_off_diagonal(nodes, matrix, 1.0)
    }

    /// A graph from its n × n Laplacian matrix L.
    ///
    /// Fails unless L is symmetric, has nothing positive off the diagonal and rows that sum to 0.
    pub fn from_matrix(nodes: usize, matrix: &[f64]) -> Result<Self> {
        let graph = Self::from_off_diagonal(nodes, matrix, -1.0)?;
        for (row, degree) in graph.degrees().into_iter().enumerate() {
            let sum = matrix[row * nodes + row] - degree;
            if sum.is_nan() || sum.abs() > ROUNDING * degree {
                return Err(Error::RowSum { row, sum });
            }
        }
        Ok(graph)
    }

    /// A graph from the parts that [`pairs`](Self::pairs) and [`weights`](Self::weights) return,
    /// without copying or sorting.
    ///
    /// Fails unless the pairs ascend, each has `u < v < nodes`, and every weight is above zero.
    pub fn from_sorted(nodes: usize, pairs: Vec<[u32; 2]>, weights: Vec<f64>) -> Result<Self> {
        check_node_count(nodes)?;
        Error::check_length("the list of weights", pairs.len(), weights.len())?;
        // Without early exits these loops vectorise; only a failure needs the place.
        let in_range = |&[u, v]: &[u32; 2]| (u < v) & (v < nodes as u32);
        let ascends = |(&a, &b): (&[u32; 2], &[u32; 2])| pair_key(a) < pair_key(b);
        let positive = |&weight: &f64| (weight > 0.0) & (weight <= f64::MAX);
        let following = pairs.get(1..).unwrap_or_default();
        let valid = vectorised(
            #[inline(always)]
            || {
                pairs.iter().fold(true, |all, pair| all & in_range(pair))
                    & pairs.iter().zip(following).fold(true, |all, two| all & ascends(two))
                    & weights.iter().fold(true, |all, weight| all & positive(weight))
            },
        );
        if !valid {
            for (position, (pair, &weight)) in pairs.iter().zip(&weights).enumerate() {
                let [u, v] = pair.map(|node| node as usize);
                check_edge(nodes, u, v, weight)?;
                Error::check_positive("the weight of a sorted edge", weight)?;
                if !in_range(pair) || (position > 0 && !ascends((&pairs[position - 1], pair))) {
                    return Err(Error::UnsortedEdges { position, u, v });
                }
            }
        }
        Self::from_valid_edges(nodes, pairs, weights)
    }

    fn from_off_diagonal(nodes: usize, matrix: &[f64], sign: f64) -> Result<Self> {
        check_node_count(nodes)?;
        Error::check_length("the matrix", nodes.saturating_mul(nodes), matrix.len())?;
        let mut edges = Vec::new();
        for u in 0..nodes {
            for v in u + 1..nodes {
                let (forward, backward) = (matrix[u * nodes + v], matrix[v * nodes + u]);
                check_edge(nodes, u, v, sign * forward)?;
                check_edge(nodes, v, u, sign * backward)?;
                if (forward - backward).abs() > ROUNDING * forward.abs().max(backward.abs()) {
                    return Err(Error::Asymmetric { u, v, forward, backward });
                }
                edges.push((u, v, sign * forward.midpoint(backward)));
                edges.pop_if(|edge| edge.2 == 0.0);
            }
        }
        Self::from_edges(nodes, edges)
    }

    pub(super) fn from_valid_edges(
        nodes: usize,
        pairs: Vec<[u32; 2]>,
        weights: Vec<f64>,
    ) -> Result<Self> {
        // Eight running sums vectorise, and give the same bits on every processor.
        let mut sums = [0.0; 8];
        let (chunks, rest) = weights.as_chunks::<8>();
        for chunk in chunks {
            sums.iter_mut().zip(chunk).for_each(|(sum, weight)| *sum += weight);
        }
        let total_weight: f64 = sums.iter().chain(rest).sum();
        if total_weight > MAX_TOTAL_WEIGHT {
            let (total, high) = (total_weight, MAX_TOTAL_WEIGHT);
            return Err(Error::TotalWeight { total, low: 0.0, high });
        }
        let ones = ONES
            .get(..weights.len())
            .filter(|ones| total_weight == ones.len() as f64 && **ones == weights);
        let weights = ones.map_or(Cow::Owned(weights), Cow::Borrowed);
        Ok(Self { nodes, pairs, weights, total_weight })
    }
}

pub(super) fn check_node_count(nodes: usize) -> Result<()> {
    match nodes {
        1..=MAX_NODES => Ok(()),
        _ => Err(Error::NodeCount { nodes, limit: MAX_NODES }),
    }
}

fn check_edge(nodes: usize, u: usize, v: usize, weight: f64) -> Result<()> {
    if u.max(v) >= nodes {
        return Err(Error::NodeOutOfRange { node: u.max(v), nodes });
    }
    if !(0.0..=f64::MAX).contains(&weight) {
        return Err(Error::InvalidWeight { u, v, weight });
    }
    Ok(())
}

/// What serde reads, before the checks.
#[derive(Deserialize)]
pub(super) struct Unchecked {
    nodes: usize,
    pairs: Vec<[u32; 2]>,
    weights: Vec<f64>,
}

impl TryFrom<Unchecked> for Laplacian {
    type Error = Error;

    fn try_from(parts: Unchecked) -> Result<Self> {
        Self::from_sorted(parts.nodes, parts.pairs, parts.weights)
    }
}
