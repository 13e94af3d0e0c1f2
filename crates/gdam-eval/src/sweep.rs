//! Accuracy against inverse temperature: the one loop behind all five retrieval experiments.

use gdam_core::{Error, EuDam, Laplacian, Memory, RecallOptions, Result, Solver, Temperature};
use rayon::prelude::*;
use serde::Serialize;

use crate::Share;

/// One run of an experiment. Query i is a damaged form of memory i.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    /// The graphs to store.
    pub memories: Vec<Laplacian>,
    /// A query for each memory, or for the first few.
    pub queries: Vec<Laplacian>,
    /// The same things described without graphs, for Raw Eu-DAM.
    pub raw: Option<Features>,
}

/// A vector for each memory and query of a [`Trial`].
#[derive(Debug, Clone, PartialEq)]
pub struct Features {
    /// The vectors to store.
    pub memories: Vec<Vec<f64>>,
    /// The damaged vectors.
    pub queries: Vec<Vec<f64>>,
}

/// The memories that the paper compares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// [`Memory`] under the paper's rule.
    GraphDam,
    /// [`EuDam`] on vec(L).
    EuDam,
    /// [`EuDam`] on a trial's [`Features`].
    RawEuDam,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 3] = [Self::GraphDam, Self::EuDam, Self::RawEuDam];

    /// The paper's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::GraphDam => "Graph-DAM",
            Self::EuDam => "Eu-DAM",
            Self::RawEuDam => "Raw Eu-DAM",
        }
    }
}

/// A mean over trials.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean; 0 of no samples.
    pub mean: f64,
    /// The standard deviation (divisor: trials − 1) over √trials; 0 of one sample.
    pub standard_error: f64,
}

impl Estimate {
    /// The mean of `samples` and its standard error.
    ///
    /// ```
    /// let estimate = gdam_eval::Estimate::of(&[0.25, 0.75]);
    /// assert_eq!((estimate.mean, estimate.standard_error), (0.5, 0.25));
    /// ```
    pub fn of(samples: &[f64]) -> Self {
        let count = samples.len().max(1) as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
        Self { mean, standard_error: (squares / (count - 1.0).max(1.0) / count).sqrt() }
    }

    /// The accuracy of `predictions[trial][query]`, where query i should give memory i.
    pub fn of_predictions(predictions: &[Vec<usize>]) -> Self {
        let accuracy = |trial: &Vec<usize>| {
            Share::of(trial.iter().enumerate().map(|(query, &memory)| query == memory)).value()
        };
        Self::of(&predictions.iter().map(accuracy).collect::<Vec<_>>())
    }
}

/// What one method answered in a [`Sweep`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// Whose answers these are.
    pub method: Method,
    /// `predictions[β][trial][query]` is the memory that was retrieved.
    pub predictions: Vec<Vec<Vec<usize>>>,
}

impl Curve {
    /// The accuracy at each β.
    pub fn accuracy(&self) -> Vec<Estimate> {
        self.predictions.iter().map(|at_beta| Estimate::of_predictions(at_beta)).collect()
    }

    /// `[trial][query]` at the last β.
    pub fn last_predictions(&self) -> &[Vec<usize>] {
        self.predictions.last().map_or(&[], Vec::as_slice)
    }

    /// The accuracy at the last β.
    pub fn plateau(&self) -> Estimate {
        Estimate::of_predictions(self.last_predictions())
    }
}

/// The result of [`Protocol::sweep`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// The relative inverse temperatures β_n.
    pub betas: Vec<f64>,
    /// A curve for each method that could run.
    pub curves: Vec<Curve>,
}

impl Sweep {
    /// The curve of `method`, if it ran.
    pub fn curve(&self, method: Method) -> Option<&Curve> {
        self.curves.iter().find(|curve| curve.method == method)
    }
}

/// How to run a sweep. The default is the paper's protocol.
#[derive(Debug, Clone, PartialEq)]
pub struct Protocol {
    /// The values of β_n. By default 25, evenly spaced in the logarithm from 0.1 to 1000.
    pub betas: Vec<f64>,
    /// The steps of a recall, which ends early only at a fixed point. By default 5.
    pub steps: usize,
    /// The methods to run. By default all, with Raw Eu-DAM only if every trial has features.
    pub methods: Vec<Method>,
    /// How Graph-DAM computes its norms.
    pub solver: Solver,
}

impl Default for Protocol {
    fn default() -> Self {
        let betas = (0..25).map(|step| 10f64.powf(f64::from(step - 6) / 6.0)).collect();
        Self { betas, steps: 5, methods: Method::ALL.into(), solver: Solver::Fast }
    }
}

impl Protocol {
    /// The number of trials in each of the paper's experiments.
    pub const TRIALS: usize = 5;

    /// The share of each query that the paper's experiments remove.
    pub const CORRUPTION: f64 = 0.2;

    /// Recalls every query at every β by every method, on all cores.
    ///
    /// `progress` is called after each query of Graph-DAM, which takes nearly all the time: up to
    /// one operator norm for each memory, step and β. Fails on a trial without memories, graphs of
    /// different sizes, or a β that is not above 0.
    pub fn sweep(&self, trials: &[Trial], progress: impl Fn() + Sync) -> Result<Sweep> {
        let has_features = trials.iter().all(|trial| trial.raw.is_some());
        let mut curves = Vec::new();
        for &method in self.methods.iter().filter(|&&m| has_features || m != Method::RawEuDam) {
            let answers = trials.par_iter().map(|trial| self.answer(method, trial, &progress));
            let answers: Vec<Vec<Vec<usize>>> = answers.collect::<Result<_>>()?;
            let at_beta = |beta: usize| {
                answers
                    .iter()
                    .map(|trial| trial.iter().map(|query| query[beta]).collect())
                    .collect()
            };
            curves
                .push(Curve { method, predictions: (0..self.betas.len()).map(at_beta).collect() });
        }
        Ok(Sweep { betas: self.betas.clone(), curves })
    }

    /// `[query][β]`.
    fn answer(
        &self,
        method: Method,
        trial: &Trial,
        progress: &(impl Fn() + Sync),
    ) -> Result<Vec<Vec<usize>>> {
        let betas: Vec<_> = self.betas.iter().copied().map(Temperature::Relative).collect();
        let queries = trial.queries.par_iter().with_max_len(1);
        match method {
            Method::GraphDam => {
                let memory = Memory::new(trial.memories.iter().cloned())?;
                let index = memory.prepare()?;
                let (max_steps, solver) = (self.steps, self.solver);
                let options = RecallOptions { max_steps, solver, ..RecallOptions::default() };
                let sweep = |query| index.sweep(query, &betas, &options).inspect(|_| progress());
                queries.map(sweep).collect()
            }
            Method::EuDam => {
                let memory = EuDam::from_graphs(&trial.memories)?;
                queries.map(|query| memory.sweep_graph(query, &betas, self.steps)).collect()
            }
            Method::RawEuDam => {
                let raw = trial.raw.as_ref().ok_or(Error::NoMemories)?;
                let memory = EuDam::from_vectors(raw.memories.clone())?;
                raw.queries
                    .par_iter()
                    .map(|query| memory.sweep(query, &betas, self.steps))
                    .collect()
            }
        }
    }
}
