//! Graphs that are far from all others.

use faer::Mat;
use gdam_core::{Progress, Result};
use rayon::prelude::*;

use super::{ABNORMAL, Fault, Finding};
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
}

/// Scores each of the `graphs` in `table` among the others.
pub(super) fn scores(
    graphs: &[usize],
    table: &Table,
    products: &Mat<f64>,
    progress: &Progress,
) -> Result<Vec<Scored>> {
    let (sums, gaps) = (table.sums(), table.square(Block::gaps, progress)?);
    let score = |a: usize| {
        let others = (0..graphs.len()).filter(|&b| b != a);
        let others =
            others.map(|b| (b, difference(&sums[a], &sums[b], gaps[(b, a)], products[(b, a)])));
        let nearest = greatest(NEIGHBOURS, others, |near| -near.1);
        let difference = mean(nearest.iter().map(|near| near.1));
        Some(Scored { index: graphs[a], nearest: graphs[nearest.first()?.0], difference })
    };
    Ok((0..graphs.len()).into_par_iter().filter_map(score).collect())
}

pub(super) fn outliers(scored: &[Scored]) -> Vec<Finding> {
    if scored.len() < LEAST_SCORES {
        return Vec::new();
    }
    // Scores are skewed, and bounded on both sides; their log-odds are neither.
    let log_odds = |graph: &Scored| {
        let share = graph.difference.clamp(1e-9, 1.0 - 1e-9);
        (share / (1.0 - share)).ln()
    };
    let spread = Spread::of(scored.iter().map(log_odds), LEAST_DEVIATION);
    let usual = median(scored.iter().map(|graph| graph.difference));
    let finding = |graph: &Scored| Finding {
        index: graph.index,
        fault: Fault::Outlier { nearest: graph.nearest, difference: graph.difference, usual },
        score: spread.z(log_odds(graph)),
    };
    scored.iter().map(finding).filter(|finding| finding.score > ABNORMAL).collect()
}
