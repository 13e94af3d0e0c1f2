//! The usual ways to compare graphs, which treat them as vectors.

use std::f64::consts::SQRT_2;

use foldhash::HashMap;
use gdam_core::{Error, Laplacian, Neighbour, Result};
use serde::{Deserialize, Serialize};

use crate::{check_size, pair_count};

/// A distance between graphs that ignores how their edges connect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Baseline {
    /// 1 − r, with r the correlation of the weights of all pairs of nodes, zeros included.
    /// Where either graph has the same weight on every pair, r is 0.
    Pearson,
    /// 1 − the cosine between the two vectors of weights. With an empty graph, the cosine is 0.
    Cosine,
    /// ‖L_q − L_i‖_F, accurate to about 1e-8 of the larger of the two norms.
    Frobenius,
}

impl Baseline {
    /// Every baseline.
    pub const ALL: [Self; 3] = [Self::Pearson, Self::Cosine, Self::Frobenius];

    /// `pearson`, `cosine` or `frobenius`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pearson => "pearson",
            Self::Cosine => "cosine",
            Self::Frobenius => "frobenius",
        }
    }

    /// The graph as a sparse unit vector over pairs of nodes, and what that leaves out.
    fn vector(self, graph: &Laplacian) -> (Vec<([u32; 2], f64)>, Summary) {
        let weights = graph.weights().iter().copied();
        let mut entries: Vec<_> = graph.pairs().iter().copied().zip(weights.clone()).collect();
        let pairs = pair_count(graph.node_count(), graph.is_directed());
        if self == Self::Frobenius {
            entries.iter_mut().for_each(|entry| entry.1 *= SQRT_2);
            let diagonal = (0..).zip(graph.degrees()).map(|(node, degree)| ([node; 2], degree));
            entries.extend(diagonal);
        } else if self == Self::Pearson && entries.len() == pairs {
            // A shift leaves r alone, and spares nearly equal weights from cancelling.
            let least = weights.fold(f64::MAX, f64::min);
            entries.iter_mut().for_each(|entry| entry.1 -= least);
        }
        entries.retain(|entry| entry.1 != 0.0);
        let largest = entries.iter().map(|entry| entry.1.abs()).fold(0.0, f64::max);
        let length = entries.iter().map(|entry| (entry.1 / largest).powi(2)).sum::<f64>().sqrt();
        entries.iter_mut().for_each(|entry| entry.1 = entry.1 / largest / length);
        let sum: f64 = entries.iter().map(|entry| entry.1).sum();
        (entries, Summary { length: largest * length, flat: sum / (pairs.max(1) as f64).sqrt() })
    }

    fn distance(self, cosine: f64, a: Summary, b: Summary) -> f64 {
        match self {
            Self::Pearson => {
                let spread = ((1.0 - a.flat.powi(2)) * (1.0 - b.flat.powi(2))).sqrt();
                1.0 - ((cosine - a.flat * b.flat) / spread).clamp(-1.0, 1.0)
            }
            Self::Cosine => (1.0 - cosine).max(0.0),
            Self::Frobenius => {
                let turn = (2.0 - 2.0 * cosine).max(0.0).sqrt();
                (a.length - b.length).hypot(turn * a.length.sqrt() * b.length.sqrt())
            }
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct Summary {
    length: f64,
    /// The cosine with the constant vector: below 1, as some pair always has no weight.
    flat: f64,
}

/// Graphs made ready for one [`Baseline`].
///
/// Building it takes time and memory in proportion to the edges. A query visits only the edges
/// that it shares with each graph. Nothing is fitted, so leaving a graph out is ignoring its
/// distance.
///
/// ```
/// use gdam_core::Laplacian;
/// use gdam_eval::{Baseline, BaselineIndex};
///
/// let path = Laplacian::from_edges(4, [(0, 1, 1.0), (1, 2, 2.0), (2, 3, 3.0)])?;
/// let star = Laplacian::from_edges(4, [(0, 1, 1.0), (0, 2, 2.0), (0, 3, 3.0)])?;
/// let index = BaselineIndex::new(Baseline::Pearson, [&path, &star])?;
/// assert_eq!(index.nearest(&star.scaled(0.01)?)?.index, 1);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct BaselineIndex {
    baseline: Baseline,
    nodes: usize,
    /// For each pair of nodes, the graphs that have it and their entry there.
    holders: HashMap<[u32; 2], Vec<(usize, f64)>>,
    summaries: Vec<Summary>,
}

impl BaselineIndex {
    /// Fails if there are no graphs or their sizes differ.
    pub fn new<'a>(
        baseline: Baseline,
        graphs: impl IntoIterator<Item = &'a Laplacian>,
    ) -> Result<Self> {
        let mut graphs = graphs.into_iter().peekable();
        let nodes = graphs.peek().ok_or(Error::NoMemories)?.node_count();
        let mut index =
            Self { baseline, nodes, holders: HashMap::default(), summaries: Vec::new() };
        for (holder, graph) in graphs.enumerate() {
            check_size(nodes, graph.node_count())?;
            let (entries, summary) = baseline.vector(graph);
            for (pair, value) in entries {
                let holders = index.holders.entry(pair).or_insert_with(|| Vec::with_capacity(1));
                holders.push((holder, value));
            }
            index.summaries.push(summary);
        }
        Ok(index)
    }

    /// The distance from `query` to each graph, in their order. Fails on another size of graph.
    pub fn distances(&self, query: &Laplacian) -> Result<Vec<f64>> {
        check_size(self.nodes, query.node_count())?;
        let (entries, own) = self.baseline.vector(query);
        let mut cosines = vec![0.0; self.summaries.len()];
        for (pair, value) in entries {
            for &(holder, held) in self.holders.get(&pair).into_iter().flatten() {
                cosines[holder] += value * held;
            }
        }
        let others = cosines.into_iter().zip(&self.summaries);
        Ok(others.map(|(cosine, &other)| self.baseline.distance(cosine, own, other)).collect())
    }

    /// The graph nearest `query`; the first of equals.
    pub fn nearest(&self, query: &Laplacian) -> Result<Neighbour> {
        let distances = self.distances(query)?.into_iter().enumerate();
        let (index, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        Ok(Neighbour { index, distance })
    }
}
