//! How often a stranger scores at least so much.

use serde::{Deserialize, Serialize};

/// The upper half of the scores is fitted, or this many if that is more.
const FEWEST_FITTED: usize = 10;
/// The best of every so many scores are censored in the fit. A stranger that has a twin in the
/// store says nothing of the others' tail.
const CENSORED: usize = 20;

/// The scores of some strangers.
///
/// Counting them gives no chance below one in their number. But a score is a logarithm of a ratio
/// of distances, and among points in k dimensions that exceeds x with the chance exp(−kx). So such
/// a tail is fitted too.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tail {
    /// Descending.
    scores: Vec<f32>,
    /// The fitted tail holds `fitted` scores above `start`, by `scale` on average.
    fitted: usize,
    start: f64,
    scale: f64,
    /// The strangers of one label fare alike, so they are worth fewer samples than they number.
    labels: usize,
}

impl Tail {
    pub fn new(scores: impl IntoIterator<Item = f64>, labels: usize) -> Option<Self> {
        let mut scores: Vec<f32> = scores.into_iter().map(|score| score as f32).collect();
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        let count = scores.len();
        let fitted = (count / 2).max(FEWEST_FITTED.min(count.checked_sub(1)?));
        let start = f64::from(scores[fitted]);
        let fitted = scores.partition_point(|&score| f64::from(score) > start);
        let censored = (count / CENSORED).min(fitted / 2);
        let excess = |score: &f32| f64::from(score.min(scores[censored])) - start;
        let scale =
            scores[..fitted].iter().map(excess).sum::<f64>() / (fitted - censored).max(1) as f64;
        Some(Self { scores, fitted, start, scale, labels: labels.clamp(1, count) })
    }

    /// The chance that one more stranger scores `score` or more.
    pub fn chance(&self, score: f64) -> f64 {
        let (score, count) = (score as f32, self.scores.len() as f64);
        let seen = self.scores.partition_point(|&other| other >= score) as f64;
        let excess = f64::from(score) - self.start;
        if excess <= 0.0 {
            return (seen + 1.0) / (count + 1.0);
        }
        // The scale is an estimate, and the fewer samples it has, the heavier that makes the tail.
        let samples = ((self.fitted * self.fitted.min(self.labels)).max(1) as f64).sqrt();
        let expected =
            (self.fitted + 1) as f64 * (1.0 + excess / (samples * self.scale)).powf(-samples);
        // Where twins are common the count overrules the fit. The censored ones may be luck, as far as
        // the count's standard error goes.
        let error = (seen * count / self.labels as f64).sqrt();
        let counted = seen - error.min((self.scores.len() / CENSORED) as f64);
        expected.max(counted) / (count + 1.0)
    }

    /// The score that a `share` of the strangers reach.
    pub fn reached_by(&self, share: f64) -> f64 {
        self.scores
            .get((share * self.scores.len() as f64) as usize)
            .map_or(0.0, |&score| score.into())
    }
}
