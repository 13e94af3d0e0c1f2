//! Random graphs.

use gdam_core::{Error, Laplacian, MAX_DENSE_NODES, MAX_NODES, Result};
use rand::{Rng, RngExt};
use rand_distr::Exp1;

use crate::invalid;

/// A stochastic block model: communities of consecutive nodes, and the chance of an edge between
/// the nodes of any two.
///
/// ```
/// use gdam_datasets::BlockModel;
///
/// let two_cliques = BlockModel::new(vec![3, 4], vec![1.0, 0.0, 0.0, 1.0])?;
/// assert_eq!(two_cliques.sample(&mut gdam_eval::random_stream(1, &[]))?.edge_count(), 3 + 6);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct BlockModel {
    sizes: Vec<usize>,
    probabilities: Vec<f64>,
}

impl BlockModel {
    /// K communities of these `sizes`, and a symmetric K × K matrix of `probabilities`.
    pub fn new(sizes: Vec<usize>, probabilities: Vec<f64>) -> Result<Self> {
        let nodes = sizes.iter().fold(0, |sum: usize, &size| sum.saturating_add(size));
        if !(1..=MAX_NODES).contains(&nodes) {
            return Err(Error::NodeCount { nodes, limit: MAX_NODES });
        }
        let (blocks, found) = (sizes.len(), probabilities.len());
        if found != blocks * blocks {
            return Err(Error::Length {
                what: "the block matrix",
                expected: blocks * blocks,
                found,
            });
        }
        for (cell, &forward) in probabilities.iter().enumerate() {
            let (u, v) = (cell / blocks, cell % blocks);
            let backward = probabilities[v * blocks + u];
            if !(0.0..=1.0).contains(&forward) {
                return Err(invalid("a probability", forward, "from 0 to 1"));
            } else if forward != backward {
                return Err(Error::Asymmetric { u, v, forward, backward });
            }
        }
        Ok(Self { sizes, probabilities })
    }

    /// The number of nodes in each community.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The K × K matrix of probabilities.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// Draws one graph with weights of 1, in O(edges + n · K).
    pub fn sample(&self, random: &mut impl Rng) -> Result<Laplacian> {
        // The gaps between edges are geometric, so the pairs without one need no draw.
        let mean_gaps: Vec<f64> =
            self.probabilities.iter().map(|p| (-p).ln_1p().abs().recip()).collect();
        let blocks = self.sizes.iter().enumerate();
        let communities: Vec<usize> = blocks.flat_map(|(block, &size)| vec![block; size]).collect();
        let mut pairs = Vec::new();
        for (u, own) in communities.iter().enumerate() {
            let mut end = 0;
            for (size, mean_gap) in self.sizes.iter().zip(&mean_gaps[own * self.sizes.len()..]) {
                let mut v = end.max(u + 1);
                end += size;
                while v < end {
                    v += (random.sample::<f64, _>(Exp1) * mean_gap).min(end as f64) as usize;
                    if v < end {
                        pairs.push([u as u32, v as u32]);
                    }
                    v += 1;
                }
            }
        }
        pairs.shrink_to_fit();
        let weights = vec![1.0; pairs.len()];
        Laplacian::from_sorted(communities.len(), pairs, weights)
    }
}

/// A complete graph with independent weights, uniform on (0, 1], as in the paper's theorems.
///
/// Fails on no nodes, or more than [`MAX_DENSE_NODES`].
pub fn uniform_graph(nodes: usize, random: &mut impl Rng) -> Result<Laplacian> {
    if nodes > MAX_DENSE_NODES {
        return Err(Error::NodeCount { nodes, limit: MAX_DENSE_NODES });
    }
    let end = nodes as u32;
    let mut pairs: Vec<_> = (0..end).flat_map(|u| (u + 1..end).map(move |v| [u, v])).collect();
    pairs.shrink_to_fit();
    let weights = pairs.iter().map(|_| 1.0 - random.random::<f64>()).collect();
    Laplacian::from_sorted(nodes, pairs, weights)
}
