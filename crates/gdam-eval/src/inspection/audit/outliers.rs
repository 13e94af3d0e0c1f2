//! Graphs that are far from all others.

use faer::Mat;
use gdam_core::{Progress, Result};
use rayon::prelude::*;

use super::{ABNORMAL, Fault, Finding, Labelled};
use crate::inspection::block::{Block, Table};
use crate::inspection::check::{NEIGHBOURS, difference};
use crate::inspection::statistics::{Spread, greatest, mean, median};

/// However alike the log-odds of the scores are, an outlier's exceed the usual by 3.5 times this.
const LEAST_DEVIATION: f64 = 0.1;

/// Fewer scores say too little about their own spread.
const LEAST_SCORES: usize = 8;

pub(super) struct Scored {
    index: usize,
    nearest: usize,
    difference: f64,
    /// The same among other labels only. NaN if there are none.
    from_strangers: f64,
    is_alone: bool,
}

/// Scores each graph of the batch, which is in `table`, among the others.
pub(super) fn scores(
    batch: &Labelled,
    table: &Table,
    products: &Mat<f64>,
    progress: &Progress,
) -> Result<Vec<Scored>> {
    let (sums, gaps) = (table.sums(), table.square(Block::gaps, progress)?);
    let score = |a: usize| {
        let others = (0..sums.len()).filter(|&b| b != a);
        let others =
            others.map(|b| (b, difference(&sums[a], &sums[b], gaps[(b, a)], products[(b, a)])));
        let others: Vec<_> = others.collect();
        let strangers = others.iter().filter(|(b, _)| batch.labels[*b] != batch.labels[a]);
        let strangers =
            greatest(NEIGHBOURS, strangers.map(|near| near.1), |difference| -difference);
        let nearest = greatest(NEIGHBOURS, others, |near| -near.1);
        Some(Scored {
            index: batch.graphs[a],
            nearest: batch.graphs[nearest.first()?.0],
            difference: mean(nearest.iter().map(|near| near.1)),
            from_strangers: mean(strangers),
            is_alone: batch.sizes[batch.labels[a]] == 1,
        })
    };
    Ok((0..sums.len()).into_par_iter().filter_map(score).collect())
}

pub(super) fn outliers(scored: &[Scored]) -> Vec<Finding> {
    if scored.len() < LEAST_SCORES {
        return Vec::new();
    }
    let yardstick = |score: fn(&Scored) -> f64| {
        let scores = scored.iter().map(score).filter(|score| score.is_finite());
        (Spread::of(scores.clone().map(log_odds), LEAST_DEVIATION), median(scores))
    };
    let among_all = yardstick(|graph| graph.difference);
    let among_strangers = yardstick(|graph| graph.from_strangers);
    let finding = |&Scored { index, nearest, difference, is_alone, .. }: &Scored| {
        // A graph that is alone in its label must not be blamed for lacking a second scan.
        let (spread, usual) = if is_alone { among_strangers } else { among_all };
        let fault = Fault::Outlier { nearest, difference, usual };
        Finding { index, fault, score: spread.z(log_odds(difference)) }
    };
    scored.iter().map(finding).filter(|finding| finding.score > ABNORMAL).collect()
}

/// Scores are skewed, and bounded on both sides; their log-odds are neither.
fn log_odds(score: f64) -> f64 {
    let share = score.clamp(1e-9, 1.0 - 1e-9);
    (share / (1.0 - share)).ln()
}
