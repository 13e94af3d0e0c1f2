//! Eu-DAM, the paper's baseline: the same iteration, scored by inner products.

use rayon::prelude::*;

use crate::eigen::{largest_magnitude, normalising_power_of_two};
use crate::gibbs::{Weights, Width, check_steps, iterate};
use crate::{Error, Laplacian, RecallOptions, Result, Temperature};

/// A dense associative memory of vectors: w = softmax(β ⟨x, xᵢ⟩), then x ← Σ wᵢ xᵢ.
///
/// With x = vec(L) it is the paper's Eu-DAM, and on other features its Raw Eu-DAM. The inner
/// product is not normalised, so it favours heavy memories: this is a baseline, not a tool.
///
/// A relative β_n is β · s′, where s′ is the median over the rows of the memories' Gram matrix of
/// the row's standard deviation. Building it takes O(N² · length).
///
/// ```
/// use gdam_core::{EuDam, Temperature};
///
/// let memory = EuDam::from_vectors(vec![vec![1.0, 0.0], vec![0.0, 1.0]])?;
/// let recall = memory.recall(&[0.2, 0.7], Temperature::Relative(100.0), 5)?;
/// assert_eq!(recall.prediction, 1);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct EuDam {
    /// Multiplied by `unit`, so that their products are finite.
    vectors: Vec<Vec<f64>>,
    unit: f64,
    gram: Vec<Vec<f64>>,
    spread: f64,
}

/// The result of a recall by [`EuDam`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EuRecall {
    /// The memory with the largest inner product with the final state.
    pub prediction: usize,
    /// The share of each memory in the final state.
    pub weights: Vec<f64>,
    /// The steps taken.
    pub steps: usize,
    /// Whether they ended at a fixed point.
    pub at_fixed_point: bool,
}

impl EuDam {
    /// Stores vec(L) of each graph. Fails if there are none or their sizes differ.
    pub fn from_graphs(graphs: &[Laplacian]) -> Result<Self> {
        for graph in graphs {
            graph.check_like(graphs[0].node_count(), graphs[0].is_directed())?;
        }
        Self::from_vectors(graphs.iter().map(Laplacian::to_matrix).collect::<Result<_>>()?)
    }

    /// Stores any vectors. Fails if there are none, their lengths differ or one is not finite.
    pub fn from_vectors(mut vectors: Vec<Vec<f64>>) -> Result<Self> {
        let length = vectors.first().ok_or(Error::NoMemories)?.len();
        vectors.iter().try_for_each(|vector| check_vector(length, vector))?;
        let largest = vectors.iter().map(|vector| largest_magnitude(vector)).fold(0.0, f64::max);
        let unit = normalising_power_of_two(largest);
        vectors.iter_mut().flatten().for_each(|value| *value *= unit);
        let gram: Vec<_> = vectors.par_iter().map(|vector| products(&vectors, vector)).collect();

        let mut spreads: Vec<f64> = gram.iter().map(|row| standard_deviation(row)).collect();
        spreads.sort_unstable_by(f64::total_cmp);
        let median = spreads[spreads.len() / 2].midpoint(spreads[(spreads.len() - 1) / 2]);
        Ok(Self { vectors, unit, gram, spread: if median > 0.0 { median } else { 1.0 } })
    }

    /// Takes at most `max_steps` steps from `query`.
    pub fn recall(
        &self,
        query: &[f64],
        temperature: Temperature,
        max_steps: usize,
    ) -> Result<EuRecall> {
        self.recall_from(&self.scores(query)?, temperature, max_steps)
    }

    /// [`recall`](Self::recall) from vec(L).
    pub fn recall_graph(
        &self,
        query: &Laplacian,
        temperature: Temperature,
        max_steps: usize,
    ) -> Result<EuRecall> {
        self.recall(&query.to_matrix()?, temperature, max_steps)
    }

    /// The prediction at each temperature.
    pub fn sweep(
        &self,
        query: &[f64],
        temperatures: &[Temperature],
        max_steps: usize,
    ) -> Result<Vec<usize>> {
        let scores = self.scores(query)?;
        let predict =
            |&temperature| Ok(self.recall_from(&scores, temperature, max_steps)?.prediction);
        temperatures.iter().map(predict).collect()
    }

    /// [`sweep`](Self::sweep) from vec(L).
    pub fn sweep_graph(
        &self,
        query: &Laplacian,
        temperatures: &[Temperature],
        max_steps: usize,
    ) -> Result<Vec<usize>> {
        self.sweep(&query.to_matrix()?, temperatures, max_steps)
    }

    fn scores(&self, query: &[f64]) -> Result<Vec<f64>> {
        check_vector(self.vectors[0].len(), query)?;
        let query: Vec<f64> = query.iter().map(|value| value * self.unit).collect();
        let scores = products(&self.vectors, &query);
        Error::check_finite("an inner product with the query", &scores)?;
        Ok(scores)
    }

    fn recall_from(
        &self,
        scores: &[f64],
        temperature: Temperature,
        max_steps: usize,
    ) -> Result<EuRecall> {
        let mut width = temperature.width(|| Ok(self.spread.sqrt()))?;
        if matches!(temperature, Temperature::Absolute(_)) {
            width = Width::new(width.distance_at(1.0) * self.unit);
        }
        let weigh = |scores: &[f64]| {
            let best = scores.iter().copied().fold(f64::MIN, f64::max);
            Weights::softmax(scores.iter().map(|score| width.times_beta(best - score)).enumerate())
        };
        let tolerance = RecallOptions::default().tolerance;
        let end = iterate(weigh(scores), check_steps(max_steps)?, tolerance, |state| {
            Ok(weigh(&self.scores_of(state)))
        })?;
        let scores = self.scores_of(&end.weights);
        let best = (0..scores.len()).min_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        Ok(EuRecall {
            prediction: best.unwrap_or(0),
            weights: end.weights.to_dense(scores.len()),
            steps: end.steps,
            at_fixed_point: end.at_fixed_point,
        })
    }

    /// ⟨Σ wⱼ xⱼ, xᵢ⟩ for each i, without forming the state.
    fn scores_of(&self, state: &Weights) -> Vec<f64> {
        products(&self.gram, &state.to_dense(self.gram.len()))
    }
}

fn check_vector(length: usize, vector: &[f64]) -> Result<()> {
    Error::check_length("a vector", length, vector.len())?;
    Error::check_finite("an entry of a vector", vector)
}

fn products(rows: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    let column = faer::ColRef::from_slice(vector);
    rows.iter().map(|row| faer::RowRef::from_slice(row) * column).collect()
}

fn standard_deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
}
