//! Ways to damage a graph, so as to query a memory with it.

use std::collections::HashSet;

use gdam_core::{Error, Laplacian, Result};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::random::{Random, choose};

/// A kind of damage, in amounts from 0 (none) to 1.
///
/// ```
/// use gdam_eval::{Corruption, random_stream};
///
/// let path = gdam_core::Laplacian::from_edges(11, (0..10).map(|u| (u, u + 1, 1.0)))?;
/// let query = Corruption::DroppedEdges.apply(&path, 0.2, &mut random_stream(1, &[]))?;
/// assert_eq!(query.graph.edge_count(), 8);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Corruption {
    /// See [`drop_edges`].
    DroppedEdges,
    /// See [`add_edges`].
    AddedEdges,
    /// See [`perturb_weights`].
    WeightNoise,
    /// See [`hide_nodes`].
    UnseenNodes,
}

/// A damaged graph, over the same nodes as the whole one.
#[derive(Debug, Clone, PartialEq)]
pub struct Corrupted {
    /// What is left. An unseen node has no edges in it.
    pub graph: Laplacian,
    /// The nodes that were seen, ascending, if the damage was to hide nodes.
    pub seen: Option<Vec<usize>>,
}

impl Corruption {
    /// Every kind.
    pub const ALL: [Self; 4] =
        [Self::DroppedEdges, Self::AddedEdges, Self::WeightNoise, Self::UnseenNodes];

    /// The kind in words, such as `dropped edges`.
    pub fn name(self) -> &'static str {
        match self {
            Self::DroppedEdges => "dropped edges",
            Self::AddedEdges => "added edges",
            Self::WeightNoise => "weight noise",
            Self::UnseenNodes => "unseen nodes",
        }
    }

    /// Damages `graph` in O(edges + nodes). Fails unless `amount` is from 0 to 1.
    pub fn apply(self, graph: &Laplacian, amount: f64, random: &mut Random) -> Result<Corrupted> {
        let graph = match self {
            Self::DroppedEdges => drop_edges(graph, amount, random),
            Self::AddedEdges => add_edges(graph, amount, random),
            Self::WeightNoise => perturb_weights(graph, amount, random),
            Self::UnseenNodes => return hide_nodes(graph, amount, random),
        };
        Ok(Corrupted { graph: graph?, seen: None })
    }
}

/// How a share of some things becomes a number of them. The paper's experiments use both.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    /// To the nearest whole number.
    Nearest,
    /// Down.
    Down,
}

impl Rounding {
    /// How many of `total` make `share`. Fails unless `share` is from 0 to 1.
    pub fn count(self, share: f64, total: usize) -> Result<usize> {
        let exact = check_amount(share)? * total as f64;
        Ok(match self {
            Self::Nearest => exact.round(),
            // 0.7 × 90 is just under 63 in floating point.
            Self::Down => (exact * (1.0 + 4.0 * f64::EPSILON)).floor(),
        } as usize)
    }
}

/// Removes round(`share` · edges) edges, chosen uniformly.
pub fn drop_edges(graph: &Laplacian, share: f64, random: &mut Random) -> Result<Laplacian> {
    drop_edges_where(graph, share, Rounding::Nearest, |_, _| true, random)
}

/// Removes `share` of the edges (u, v), with u < v, that are `droppable`, chosen uniformly.
pub fn drop_edges_where(
    graph: &Laplacian,
    share: f64,
    rounding: Rounding,
    droppable: impl Fn(usize, usize) -> bool,
    random: &mut Random,
) -> Result<Laplacian> {
    let total = graph.edges().filter(|&(u, v, _)| droppable(u, v)).count();
    let mut dropped = choose(rounding.count(share, total)?, total, random).into_iter();
    keeping(graph, |u, v| !(droppable(u, v) && dropped.next() == Some(true)))
}

/// Joins round(`share` · edges) pairs that had no edge, chosen uniformly, or all if fewer are left.
///
/// Each new edge takes the weight of a random old one.
pub fn add_edges(graph: &Laplacian, share: f64, random: &mut Random) -> Result<Laplacian> {
    let (nodes, edges) = (graph.node_count(), graph.edge_count());
    let pairs = nodes * (nodes - 1) / 2;
    let count = Rounding::Nearest.count(share, edges)?.min(pairs - edges);
    // Pairs are numbered row by row below the diagonal. However the old edges fall, this many
    // distinct pairs hold enough new ones.
    let number = |u: usize, v: usize| v * (v - 1) / 2 + u;
    let old: HashSet<usize> = graph.edges().map(|(u, v, _)| number(u, v)).collect();
    let drawn = rand::seq::index::sample(random, pairs, count + edges);
    let new = drawn.into_iter().filter(|pair| !old.contains(pair)).take(count).map(|pair| {
        let v = (8 * pair + 1).isqrt().div_ceil(2);
        (pair - number(0, v), v, graph.weights()[random.random_range(0..edges)])
    });
    Laplacian::from_edges(nodes, graph.edges().chain(new))
}

/// Multiplies each weight by exp(σz − σ²/2), with z standard normal, which keeps its mean.
pub fn perturb_weights(graph: &Laplacian, sigma: f64, random: &mut Random) -> Result<Laplacian> {
    let sigma = check_amount(sigma)?;
    let mut factor = || (sigma * (random.sample::<f64, _>(StandardNormal) - sigma / 2.0)).exp();
    let edges = graph.edges().map(|(u, v, weight)| (u, v, weight * factor()));
    Laplacian::from_edges(graph.node_count(), edges)
}

/// Hides round(`share` · nodes) nodes with their edges, but leaves at least one node seen.
pub fn hide_nodes(graph: &Laplacian, share: f64, random: &mut Random) -> Result<Corrupted> {
    let nodes = graph.node_count();
    let hidden = choose(Rounding::Nearest.count(share, nodes)?.min(nodes - 1), nodes, random);
    Ok(Corrupted {
        graph: keeping(graph, |u, v| !hidden[u] && !hidden[v])?,
        seen: Some((0..nodes).filter(|&node| !hidden[node]).collect()),
    })
}

fn keeping(graph: &Laplacian, mut keep: impl FnMut(usize, usize) -> bool) -> Result<Laplacian> {
    let edges = graph.pairs().iter().copied().zip(graph.weights().iter().copied());
    let (pairs, weights) = edges.filter(|&([u, v], _)| keep(u as usize, v as usize)).unzip();
    Laplacian::from_sorted(graph.node_count(), pairs, weights)
}

fn check_amount(value: f64) -> Result<f64> {
    if !(0.0..=1.0).contains(&value) {
        let (what, requirement) = ("the amount of corruption", "from 0 to 1");
        return Err(Error::InvalidValue { what, value, requirement });
    }
    Ok(value)
}
