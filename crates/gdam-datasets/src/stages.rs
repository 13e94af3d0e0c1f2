//! Graphs that join the stages of a recording.

use gdam_core::{Error, Laplacian, MAX_DENSE_NODES, Result};

use crate::correlation::{correlation_graph, count_samples};
use crate::invalid;

/// The temporal-sensor graph of the paper's App. C.1, whose constants are the default.
///
/// A recording is cut into blocks, the first ones a sample longer where it does not divide. Each
/// channel of each block is resampled linearly and becomes node `channels · block + channel` of a
/// [`correlation_graph`].
///
/// ```
/// let samples: Vec<f64> = (0..3 * 200).map(|at| f64::from(at * at).sin()).collect();
/// assert_eq!(gdam_datasets::Stages::default().graph(&samples, 3)?.node_count(), 30);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stages {
    /// The number of blocks. By default 10.
    pub blocks: usize,
    /// The points that each block is resampled to. By default 64.
    pub points: u16,
    /// The edges that each node keeps. By default 10.
    pub neighbours: Option<usize>,
}

impl Default for Stages {
    fn default() -> Self {
        Self { blocks: 10, points: 64, neighbours: Some(10) }
    }
}

impl Stages {
    /// The graph of `samples`, which holds one row of `channels` values after another.
    ///
    /// Fails as [`correlation_graph`] does, or if a block would have fewer than two samples.
    pub fn graph(self, samples: &[f64], channels: usize) -> Result<Laplacian> {
        let (rows, points) = (count_samples(samples, channels)?, usize::from(self.points));
        if !(1..=rows / 2).contains(&self.blocks) {
            let requirement = "from 1 to half the number of samples";
            return Err(invalid("the number of blocks", self.blocks as f64, requirement));
        }
        let nodes = self.blocks * channels;
        if nodes > MAX_DENSE_NODES {
            return Err(Error::NodeCount { nodes, limit: MAX_DENSE_NODES });
        }
        let start = |block: usize| block * (rows / self.blocks) + block.min(rows % self.blocks);
        let mut resampled = Vec::with_capacity(points * nodes);
        for point in 0..points {
            for block in 0..self.blocks {
                let steps = start(block + 1) - start(block) - 1;
                let place = (point * steps) as f64 / (points - 1).max(1) as f64;
                let before = (place as usize).min(steps - 1);
                let (from, to) = samples[(start(block) + before) * channels..].split_at(channels);
                resampled.extend(between(from, to, place - before as f64));
            }
        }
        correlation_graph(&resampled, nodes, self.neighbours)
    }
}

/// The sample `share` of the way from one to another. A constant channel stays exactly constant.
pub(crate) fn between(from: &[f64], to: &[f64], share: f64) -> impl Iterator<Item = f64> {
    from.iter().zip(to).map(move |(from, to)| from + share * (to - from))
}
