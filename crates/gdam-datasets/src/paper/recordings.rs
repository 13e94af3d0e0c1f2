//! Sensor recordings as memories (App. C), and the ways to choose among them.

use gdam_core::{Error, Laplacian, Result, Solver};
use gdam_eval::{Features, Random, Rounding, Trial, choose, drop_edges_where, random_stream};
use rayon::prelude::*;

use super::experiment::{Experiment, LeftOut};
use super::features::Standard;
use crate::stages::between;

/// One person doing one activity.
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    /// The dataset's number for the person.
    pub subject: usize,
    /// The dataset's number for the activity.
    pub activity: usize,
    /// The subject and activity in words, such as `S5 jumping`.
    pub name: String,
    /// Where in the dataset it comes from.
    pub origin: String,
    /// The graph of the recording.
    pub graph: Laplacian,
    /// At least two rows.
    pub(crate) samples: Vec<f64>,
    pub(crate) channels: usize,
}

impl Recording {
    /// The values, one row of [`channels`](Self::channels) after another.
    pub fn samples(&self) -> &[f64] {
        &self.samples
    }

    /// The number of values in a sample.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The samples with floor(`share` · T) inner ones dropped and filled in linearly.
    fn with_gaps(&self, share: f64, random: &mut Random) -> Result<Vec<f64>> {
        let rows: Vec<&[f64]> = self.samples.chunks(self.channels).collect();
        let dropped = choose(Rounding::Down.count(share, rows.len())?, rows.len() - 2, random);
        let (mut filled, mut last) = (rows[0].to_vec(), 0);
        for next in (1..rows.len()).filter(|row| dropped.get(row - 1) != Some(&true)) {
            for step in 1..next - last {
                filled.extend(between(rows[last], rows[next], step as f64 / (next - last) as f64));
            }
            filled.extend(rows[next]);
            last = next;
        }
        Ok(filled)
    }
}

/// Recordings from one dataset: see [`har`](Self::har) and [`dsa`](Self::dsa).
///
/// As an [`Experiment`] it stores them all. The paper stores [`far_apart`](Self::far_apart) ones.
///
/// ```no_run
/// use gdam_datasets::{Experiment, Recordings};
///
/// let memories = Recordings::dsa("data/dsa.zip", 31)?.far_apart(Recordings::MEMORIES)?;
/// let trials = memories.trials(0.2, 1)?;
/// # Ok::<(), gdam_io::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Recordings {
    pub(crate) recordings: Vec<Recording>,
    pub(crate) summarise: fn(&[f64], usize) -> Vec<f64>,
    pub(crate) left_out: Vec<LeftOut>,
}

impl Recordings {
    /// How many recordings the paper stores.
    pub const MEMORIES: usize = 30;

    /// Each recording, in the order of the memories.
    pub fn recordings(&self) -> &[Recording] {
        &self.recordings
    }

    /// The raw features of each recording, before they are standardised.
    pub fn features(&self) -> Vec<Vec<f64>> {
        self.recordings.par_iter().map(|one| (self.summarise)(&one.samples, one.channels)).collect()
    }

    /// The `count` recordings that [`farthest_first`] picks, as the paper's authors do.
    pub fn far_apart(&self, count: usize) -> Result<Self> {
        let graphs: Vec<_> = self.recordings.iter().map(|recording| &recording.graph).collect();
        Ok(self.only(&farthest_first(&graphs, count)?, "not among those picked to be far apart"))
    }

    /// `count` recordings chosen uniformly; all, if there are fewer.
    pub fn at_random(&self, count: usize, random: &mut Random) -> Self {
        let chosen = choose(count, self.recordings.len(), random);
        self.only(&Vec::from_iter((0..chosen.len()).filter(|&index| chosen[index])), "not drawn")
    }

    /// The samples behind the raw query for one recording in trial `number`.
    pub fn raw_query(
        &self,
        index: usize,
        number: usize,
        share: f64,
        seed: u64,
    ) -> Result<Vec<f64>> {
        let missing = Error::NoSuchMemory { index, count: self.recordings.len() };
        let recording = self.recordings.get(index).ok_or(missing)?;
        recording.with_gaps(share, &mut random_stream(seed, &[number, index, 1]))
    }

    /// A trial that stores these recordings, and takes its queries from `other` ones.
    pub fn trial_from(&self, other: &Self, number: usize, share: f64, seed: u64) -> Result<Trial> {
        let query = |(index, recording): (usize, &Recording)| {
            let random = &mut random_stream(seed, &[number, index, 0]);
            let graph =
                drop_edges_where(&recording.graph, share, Rounding::Down, |_, _| true, random)?;
            let samples = other.raw_query(index, number, share, seed)?;
            Ok((graph, (other.summarise)(&samples, recording.channels)))
        };
        let (queries, raw_queries): (_, Vec<Vec<f64>>) =
            other.recordings.par_iter().enumerate().map(query).collect::<Result<_>>()?;
        let stored = self.features();
        let features = 0..stored.first().ok_or(Error::NoMemories)?.len();
        let standards: Vec<_> =
            features.map(|at| Standard::of(stored.iter().map(|row| row[at]))).collect();
        let scores = |rows: &[Vec<f64>]| {
            let score =
                |row: &Vec<f64>| standards.iter().zip(row).map(|(by, &x)| by.score(x)).collect();
            rows.iter().map(score).collect()
        };
        Ok(Trial {
            memories: self.recordings.iter().map(|recording| recording.graph.clone()).collect(),
            queries,
            raw: Some(Features { memories: scores(&stored), queries: scores(&raw_queries) }),
        })
    }

    fn only(&self, chosen: &[usize], reason: &str) -> Self {
        let others =
            self.recordings.iter().enumerate().filter(|(index, _)| !chosen.contains(index));
        let others =
            others.map(|(_, other)| LeftOut { name: other.origin.clone(), reason: reason.into() });
        Self {
            recordings: chosen.iter().map(|&index| self.recordings[index].clone()).collect(),
            summarise: self.summarise,
            left_out: self.left_out.iter().cloned().chain(others).collect(),
        }
    }
}

impl Experiment for Recordings {
    fn names(&self) -> Vec<String> {
        self.recordings.iter().map(|recording| recording.name.clone()).collect()
    }

    fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// A query lacks floor(`share` · edges) edges, and a raw query that share of its samples.
    fn trial(&self, number: usize, share: f64, seed: u64) -> Result<Trial> {
        self.trial_from(self, number, share, seed)
    }
}

/// Picks `count` graphs that lie far apart in operator norm; all, if there are fewer.
///
/// The first is the farthest from the mean graph, and each later one the farthest from those
/// picked. It costs one norm for each graph and pick, and fails on no graphs or mixed sizes.
///
/// ```
/// use gdam_core::Laplacian;
///
/// let [a, b, c] = [1.0, 2.0, 9.0].map(|weight| Laplacian::from_edges(2, [(0, 1, weight)]).unwrap());
/// assert_eq!(gdam_datasets::farthest_first(&[&a, &b, &c], 2)?, [2, 0]);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn farthest_first(graphs: &[&Laplacian], count: usize) -> Result<Vec<usize>> {
    let from = |centre: &Laplacian| -> Result<Vec<f64>> {
        graphs.par_iter().map(|graph| centre.distance_with(graph, Solver::Fast)).collect()
    };
    let mut gaps = from(&Laplacian::mean(graphs.iter().copied())?)?;
    let mut picked = Vec::new();
    for _ in 0..count.min(graphs.len()) {
        let next = (0..graphs.len()).min_by(|&a, &b| gaps[b].total_cmp(&gaps[a])).unwrap_or(0);
        for (gap, distance) in gaps.iter_mut().zip(from(graphs[next])?) {
            *gap = if picked.is_empty() { distance } else { gap.min(distance) };
        }
        gaps[next] = f64::NEG_INFINITY;
        picked.push(next);
    }
    Ok(picked)
}
