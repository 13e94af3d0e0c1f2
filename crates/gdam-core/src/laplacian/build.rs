//! The ways to make a [`Laplacian`], and the checks that they share.

use std::borrow::Cow;

use serde::Deserialize;

use super::{Kind, Laplacian, MAX_NODES, pair_key};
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
        Self::of_kind(Kind::default(), nodes, edges)
    }

    /// As [`from_edges`](Self::from_edges), for a graph that may be signed or directed.
    ///
    /// ```
    /// use gdam_core::{Kind, Laplacian};
    ///
    /// let kind = Kind { signed: true, directed: true };
    /// let payments = Laplacian::of_kind(kind, 2, [(0, 1, 5.0), (1, 0, -2.0)])?;
    /// assert_eq!(payments.to_adjacency()?, [0.0, 5.0, -2.0, 0.0]);
    /// assert_eq!(payments.folded()?.weight(0, 1), 3.0);
    /// # Ok::<(), gdam_core::Error>(())
    /// ```
    pub fn of_kind(
        kind: Kind,
        nodes: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self> {
        check_node_count(nodes)?;
        let edges = edges.into_iter();
        let mut listed = Vec::with_capacity(edges.size_hint().0);
        for (u, v, weight) in edges {
            check_edge(kind, nodes, u, v, weight)?;
            if u != v && weight != 0.0 {
                let pair = if kind.directed { [u, v] } else { [u.min(v), u.max(v)] };
                listed.push((pair_key(pair.map(|node| node as u32)), weight.to_bits()));
            }
        }
        // Positive floats sort as their bits do, so repeats are summed from the smallest up.
        listed.sort_unstable();
        let count = listed.chunk_by(|a, b| a.0 == b.0).count();
        let (mut pairs, mut weights) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for repeats in listed.chunk_by(|a, b| a.0 == b.0) {
            let weight: f64 = repeats.iter().map(|&(_, bits)| f64::from_bits(bits)).sum();
            if weight != 0.0 {
                pairs.push([(repeats[0].0 >> 32) as u32, repeats[0].0 as u32]);
                weights.push(weight);
            }
        }
        Self::from_valid_edges(kind.directed, nodes, pairs, weights)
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
        Self::from_sorted_of_kind(Kind::default(), nodes, pairs, weights)
    }

    /// As [`from_sorted`](Self::from_sorted), for a graph that may be signed or directed.
    pub fn from_sorted_of_kind(
        kind: Kind,
        nodes: usize,
        pairs: Vec<[u32; 2]>,
        weights: Vec<f64>,
    ) -> Result<Self> {
        check_node_count(nodes)?;
        Error::check_length("the list of weights", pairs.len(), weights.len())?;
        // Without early exits these loops vectorise; only a failure needs the place.
        let in_range =
            |&[u, v]: &[u32; 2]| ((u < v) | (kind.directed & (u > v))) & (u.max(v) < nodes as u32);
        let ascends = |(&a, &b): (&[u32; 2], &[u32; 2])| pair_key(a) < pair_key(b);
        let least = if kind.signed { f64::MIN } else { 0.0 };
        let allowed = |&weight: &f64| (weight != 0.0) & (weight >= least) & (weight <= f64::MAX);
        let following = pairs.get(1..).unwrap_or_default();
        let valid = vectorised(
            #[inline(always)]
            || {
                pairs.iter().fold(true, |all, pair| all & in_range(pair))
                    & pairs.iter().zip(following).fold(true, |all, two| all & ascends(two))
                    & weights.iter().fold(true, |all, weight| all & allowed(weight))
            },
        );
        if !valid {
            for (position, (pair, &weight)) in pairs.iter().zip(&weights).enumerate() {
                let [u, v] = pair.map(|node| node as usize);
                check_edge(kind, nodes, u, v, weight)?;
                Error::check_positive("the weight of a sorted edge", weight.abs())?;
                if !in_range(pair) || (position > 0 && !ascends((&pairs[position - 1], pair))) {
                    return Err(Error::UnsortedEdges { position, u, v });
                }
            }
        }
        Self::from_valid_edges(kind.directed, nodes, pairs, weights)
    }

    fn from_off_diagonal(nodes: usize, matrix: &[f64], sign: f64) -> Result<Self> {
        check_node_count(nodes)?;
        Error::check_length("the matrix", nodes.saturating_mul(nodes), matrix.len())?;
        let mut edges = Vec::new();
        for u in 0..nodes {
            for v in u + 1..nodes {
                let (forward, backward) = (matrix[u * nodes + v], matrix[v * nodes + u]);
                check_edge(Kind::default(), nodes, u, v, sign * forward)?;
                check_edge(Kind::default(), nodes, v, u, sign * backward)?;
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
        directed: bool,
        nodes: usize,
        pairs: Vec<[u32; 2]>,
        weights: Vec<f64>,
    ) -> Result<Self> {
        // Eight running sums vectorise, and give the same bits on every processor.
        let (mut sums, mut signs) = ([0.0; 8], [0_u64; 8]);
        let (chunks, rest) = weights.as_chunks::<8>();
        for chunk in chunks {
            sums.iter_mut().zip(chunk).for_each(|(sum, weight)| *sum += weight.abs());
            signs.iter_mut().zip(chunk).for_each(|(sign, weight)| *sign |= weight.to_bits());
        }
        let total_weight: f64 = sums.iter().chain(rest).map(|weight| weight.abs()).sum();
        let signed = signs.iter().any(|bits| bits >> 63 == 1) || rest.iter().any(|&w| w < 0.0);
        if total_weight.is_nan() || total_weight > MAX_TOTAL_WEIGHT {
            let (total, high) = (total_weight, MAX_TOTAL_WEIGHT);
            return Err(Error::TotalWeight { total, low: 0.0, high });
        }
        let ones = ONES
            .get(..weights.len())
            .filter(|ones| total_weight == ones.len() as f64 && **ones == weights);
        let weights = ones.map_or(Cow::Owned(weights), Cow::Borrowed);
        let kind = Kind { signed, directed };
        Ok(Self { nodes, pairs, weights, kind, unseen: Vec::new(), total_weight })
    }
}

pub(super) fn check_node_count(nodes: usize) -> Result<()> {
    match nodes {
        1..=MAX_NODES => Ok(()),
        _ => Err(Error::NodeCount { nodes, limit: MAX_NODES }),
    }
}

fn check_edge(kind: Kind, nodes: usize, u: usize, v: usize, weight: f64) -> Result<()> {
    if u.max(v) >= nodes {
        return Err(Error::NodeOutOfRange { node: u.max(v), nodes });
    }
    if !weight.is_finite() || (weight < 0.0 && !kind.signed) {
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
    #[serde(default)]
    kind: Kind,
    #[serde(default)]
    unseen: Vec<u32>,
}

impl TryFrom<Unchecked> for Laplacian {
    type Error = Error;

    fn try_from(parts: Unchecked) -> Result<Self> {
        let Unchecked { nodes, pairs, weights, kind, unseen } = parts;
        let graph = Self::from_sorted_of_kind(kind, nodes, pairs, weights)?;
        if unseen.is_empty() {
            return Ok(graph);
        }
        graph.with_unseen(unseen.into_iter().map(|node| node as usize))
    }
}
