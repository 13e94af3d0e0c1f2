//! Ways to damage a graph, so as to query a memory with it.

use gdam_core::{Error, Laplacian, Result};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::random::{Random, choose};
use crate::{pair_count, seen_nodes};

/// A kind of damage, in amounts from 0 (none) to 1.
///
/// ```
/// use gdam_eval::{Corruption, random_stream};
///
/// let path = gdam_core::Laplacian::from_edges(11, (0..10).map(|u| (u, u + 1, 1.0)))?;
/// let query = Corruption::DroppedEdges.apply(&path, 0.2, &mut random_stream(1, &[]))?;
/// assert_eq!(query.edge_count(), 8);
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

    /// Damages `graph`, which keeps its signs and directions. Fails unless `amount` is from 0 to 1.
    pub fn apply(self, graph: &Laplacian, amount: f64, random: &mut Random) -> Result<Laplacian> {
        match self {
            Self::DroppedEdges => drop_edges(graph, amount, random),
            Self::AddedEdges => add_edges(graph, amount, random),
            Self::WeightNoise => perturb_weights(graph, amount, random),
            Self::UnseenNodes => hide_nodes(graph, amount, random),
        }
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

/// Removes `share` of the edges (u, v) that are `droppable`, chosen uniformly.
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

/// Joins round(`share` · edges) seen pairs that had no edge, chosen uniformly, or all if fewer are
/// left.
///
/// Each new edge takes the weight of a random old one.
pub fn add_edges(graph: &Laplacian, share: f64, random: &mut Random) -> Result<Laplacian> {
    let seen = seen_nodes(graph);
    let directions = if graph.is_directed() { 2 } else { 1 };
    let (pairs, edges) = (pair_count(seen.len(), graph.is_directed()), graph.edge_count());
    let count = Rounding::Nearest.count(share, edges)?.min(pairs - edges);
    // Pairs are numbered row by row below the diagonal, a direction at a time. However the old
    // edges fall, this many distinct pairs hold enough new ones.
    let ends = |number: usize| {
        let pair = number / directions;
        let v = (8 * pair + 1).isqrt().div_ceil(2);
        let (u, v) = (seen[pair - v * (v - 1) / 2], seen[v]);
        if number.is_multiple_of(directions) { (u, v) } else { (v, u) }
    };
    let drawn = rand::seq::index::sample(random, pairs, count + edges).into_iter().map(ends);
    let new = drawn.filter(|&(u, v)| graph.weight(u, v) == 0.0).take(count);
    let new = new.map(|(u, v)| (u, v, graph.weights()[random.random_range(0..edges)]));
    with_edges(graph, graph.edges().chain(new))
}

/// Multiplies each weight by exp(σz − σ²/2), with z standard normal, which keeps its mean.
pub fn perturb_weights(graph: &Laplacian, sigma: f64, random: &mut Random) -> Result<Laplacian> {
    let sigma = check_amount(sigma)?;
    let mut factor = || (sigma * (random.sample::<f64, _>(StandardNormal) - sigma / 2.0)).exp();
    with_edges(graph, graph.edges().map(|(u, v, weight)| (u, v, weight * factor())))
}

/// Makes round(`share` · seen nodes) more nodes [unseen](Laplacian::unseen), but never the last.
pub fn hide_nodes(graph: &Laplacian, share: f64, random: &mut Random) -> Result<Laplacian> {
    let seen = seen_nodes(graph);
    let count = Rounding::Nearest.count(share, seen.len())?.min(seen.len().saturating_sub(1));
    let hidden = choose(count, seen.len(), random);
    graph.with_unseen(seen.into_iter().zip(hidden).filter(|node| node.1).map(|node| node.0))
}

fn keeping(graph: &Laplacian, mut keep: impl FnMut(usize, usize) -> bool) -> Result<Laplacian> {
    with_edges(graph, graph.edges().filter(|&(u, v, _)| keep(u, v)))
}

/// A graph of the same kind and with the same nodes seen.
fn with_edges(
    graph: &Laplacian,
    edges: impl Iterator<Item = (usize, usize, f64)>,
) -> Result<Laplacian> {
    let whole = Laplacian::of_kind(graph.kind(), graph.node_count(), edges)?;
    if graph.unseen().is_empty() { Ok(whole) } else { Ok(whole.seen_by(graph)?.into_owned()) }
}

fn check_amount(value: f64) -> Result<f64> {
    if !(0.0..=1.0).contains(&value) {
        let (what, requirement) = ("the amount of corruption", "from 0 to 1");
        return Err(Error::InvalidValue { what, value, requirement });
    }
    Ok(value)
}
