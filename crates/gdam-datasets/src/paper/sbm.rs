//! The paper's synthetic dataset (§4.1): block models that differ a little.

use gdam_core::{Error, Laplacian, Result, Solver, operator_norm};
use gdam_eval::{Protocol, Random, Sweep, Trial, drop_edges, random_stream};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::experiment::Experiment;
use crate::invalid;
use crate::synthetic::BlockModel;

const BLOCKS: usize = 4;

/// This many failures in a row mean that there is no room left.
const DRAWS_FOR_ONE_MODEL: usize = 10_000;

/// How many block models to draw, and of what size. The default is the paper's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SbmSettings {
    /// N, the number of models. By default 50.
    pub memories: usize,
    /// n, split as evenly as can be into four communities. By default 120.
    pub nodes: usize,
    /// The least operator norm between two block matrices. By default 0.052. Checking it costs
    /// O(N²), so set it to 0 for thousands of memories.
    pub separation: f64,
}

impl Default for SbmSettings {
    fn default() -> Self {
        Self { memories: 50, nodes: 120, separation: 0.052 }
    }
}

/// Four-community block models, drawn once; each trial samples new graphs from them.
///
/// Chances within a community are 0.35 and between two 0.07, plus centred normal perturbations of
/// deviation 0.065 and 0.035. A matrix is kept if they lie in [0.21, 0.49] and [0.025, 0.14].
///
/// ```
/// use gdam_datasets::{Experiment, Sbm, SbmSettings};
///
/// let sbm = Sbm::draw(SbmSettings { memories: 200, nodes: 40, separation: 0.0 }, 1)?;
/// let trial = sbm.trial(0, 0.2, 1)?;
/// assert_eq!((trial.memories.len(), trial.queries.len()), (200, 200));
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Sbm {
    models: Vec<BlockModel>,
}

impl Sbm {
    /// Draws the models. Fails on no nodes or memories, or more than the separation has room for.
    pub fn draw(settings: SbmSettings, seed: u64) -> Result<Self> {
        let SbmSettings { memories, nodes, separation } = settings;
        if memories == 0 {
            return Err(Error::NoMemories);
        }
        let sizes: Vec<_> =
            (0..BLOCKS).map(|k| nodes / BLOCKS + usize::from(k < nodes % BLOCKS)).collect();
        let mut random = random_stream(seed, &[]);
        let mut models: Vec<BlockModel> = Vec::new();
        for _ in 0..memories {
            let clear = |matrix: &Vec<f64>| {
                let apart =
                    |other: &BlockModel| are_apart(matrix, other.probabilities(), separation);
                separation == 0.0 || models.iter().all(apart)
            };
            let found =
                (0..DRAWS_FOR_ONE_MODEL).filter_map(|_| block_matrix(&mut random)).find(clear);
            let no_room =
                invalid("the separation", separation, "small enough for all the memories");
            models.push(BlockModel::new(sizes.clone(), found.ok_or(no_room)?)?);
        }
        Ok(Self { models })
    }

    /// The model of each memory.
    pub fn models(&self) -> &[BlockModel] {
        &self.models
    }

    /// The memories of trial `number`: one graph from each model, sampled on all cores.
    pub fn graphs(&self, number: usize, seed: u64) -> Result<Vec<Laplacian>> {
        let models = self.models.par_iter().enumerate();
        models
            .map(|(index, model)| model.sample(&mut random_stream(seed, &[number, index, 0])))
            .collect()
    }
}

impl Experiment for Sbm {
    fn names(&self) -> Vec<String> {
        (1..=self.models.len()).map(|number| format!("memory {number}")).collect()
    }

    /// A query lacks round(`share` · edges) edges.
    fn trial(&self, number: usize, share: f64, seed: u64) -> Result<Trial> {
        let memories = self.graphs(number, seed)?;
        let thin = |(index, graph)| {
            drop_edges(graph, share, &mut random_stream(seed, &[number, index, 1]))
        };
        let queries = memories.par_iter().enumerate().map(thin).collect::<Result<_>>()?;
        Ok(Trial { memories, queries, raw: None })
    }
}

/// The whole experiment of §4.1: five trials of 50 memories, at 25 temperatures, by both methods.
pub fn sbm_experiment(seed: u64) -> Result<Sweep> {
    let trials = Sbm::draw(SbmSettings::default(), seed)?.trials(Protocol::CORRUPTION, seed)?;
    Protocol::default().sweep(&trials, || {})
}

fn block_matrix(random: &mut Random) -> Option<Vec<f64>> {
    let mut around = |centre: f64, deviation: f64, count: usize, [low, high]: [f64; 2]| {
        let draws: Vec<f64> = (0..count).map(|_| random.sample(StandardNormal)).collect();
        let mean = draws.iter().sum::<f64>() / count as f64;
        let chances = draws.into_iter().map(|draw| centre + deviation * (draw - mean));
        chances
            .map(|chance| (low..=high).contains(&chance).then_some(chance))
            .collect::<Option<Vec<_>>>()
    };
    let within = around(0.35, 0.065, BLOCKS, [0.21, 0.49])?;
    let between = around(0.07, 0.035, BLOCKS * (BLOCKS - 1) / 2, [0.025, 0.14])?;
    let entry = |cell: usize| {
        let (low, high) = ((cell / BLOCKS).min(cell % BLOCKS), (cell / BLOCKS).max(cell % BLOCKS));
        if low == high { within[low] } else { between[high * (high - 1) / 2 + low] }
    };
    Some((0..BLOCKS * BLOCKS).map(entry).collect())
}

fn are_apart(a: &[f64], b: &[f64], separation: f64) -> bool {
    let difference: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).collect();
    // No entry exceeds the norm, and most pairs are settled by one.
    difference.iter().any(|entry| entry.abs() >= separation)
        || operator_norm(BLOCKS, &difference, Solver::Dense).is_ok_and(|norm| norm >= separation)
}
