//! How one geometry's verdicts fared, at the chosen rate and at every other.

use gdam_core::{FalseAccept, Verdict};
use serde::Serialize;

use super::replies::{Replies, Reply};
use crate::Share;

/// The rates whose promise is checked, besides the chosen one.
const RATES: [f64; 3] = [0.01, 0.05, 0.2];

/// One geometry's verdicts. The first five fields count queries.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The first match has the query's label, whatever the verdict.
    pub correct: usize,
    /// It has, and the verdict is `match`.
    pub right_matches: usize,
    /// The query's label is stored, but the verdict is `match` for another.
    pub wrong_matches: usize,
    /// The strangers, and the queries that were asked again with their label taken out.
    pub strangers_tried: usize,
    /// Those of them whose verdict is `match`.
    pub strangers_accepted: usize,
    /// The share of strangers accepted where it equals that of the other queries that are no right
    /// match. `None` if either kind is missing.
    pub equal_error_rate: Option<f64>,
    /// The chosen rate and three others, ascending. Empty if there were no strangers.
    pub rates: Vec<Promise>,
    /// The corners of the ROC curve, by rising rate. Empty if either kind is missing.
    pub roc: Vec<RocPoint>,
}

/// A false-accept rate beside the share of strangers that it lets in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Promise {
    /// The rate.
    pub promised: f64,
    /// The share of strangers accepted.
    pub seen: f64,
    /// Its 95% confidence interval.
    pub interval: [f64; 2],
    /// The share of the other queries that are a right match.
    pub right_matches: f64,
}

/// What accepting every p-value up to `rate` gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RocPoint {
    /// The false-accept rate.
    pub rate: f64,
    /// The share of strangers accepted.
    pub strangers_accepted: f64,
    /// The share of the other queries that are a right match.
    pub right_matches: f64,
}

impl Tally {
    pub(super) fn new(replies: &Replies, rate: FalseAccept) -> Self {
        let known = || replies.own.iter().filter(|reply| !reply.is_stranger);
        let matched = |is_correct: bool| {
            let is_match = |reply: &&Reply| reply.judgement.verdict == Verdict::Match;
            known().filter(is_match).filter(|reply| reply.is_correct == is_correct).count()
        };
        let right = known().filter(|reply| reply.is_correct).map(|reply| reply.judgement.p_value);
        let right = PValues::new(right.collect(), known().count());
        let strangers = replies.strangers.iter().map(|reply| reply.judgement.p_value);
        let strangers = PValues::new(strangers.collect(), replies.strangers.len());

        let mut rates: Vec<f64> = RATES.into_iter().filter(|&other| other != rate.get()).collect();
        rates.insert(rates.partition_point(|&other| other < rate.get()), rate.get());
        let promise = |promised| {
            let (seen, right_matches) = (strangers.up_to(promised), right.up_to(promised).value());
            Promise { promised, seen: seen.value(), interval: seen.interval(), right_matches }
        };
        let roc = roc(&right, &strangers);
        Self {
            correct: right.sorted.len(),
            right_matches: matched(true),
            wrong_matches: matched(false),
            strangers_tried: strangers.of,
            strangers_accepted: strangers.up_to(rate.get()).count,
            equal_error_rate: equal_error_rate(&roc),
            rates: rates.into_iter().filter(|_| strangers.of > 0).map(promise).collect(),
            roc,
        }
    }
}

/// The p-values of those of some queries that can be accepted.
struct PValues {
    sorted: Vec<f64>,
    of: usize,
}

impl PValues {
    fn new(mut values: Vec<f64>, of: usize) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        Self { sorted: values, of }
    }

    fn up_to(&self, rate: f64) -> Share {
        Share { count: self.sorted.partition_point(|&p_value| p_value <= rate), of: self.of }
    }
}

fn roc(right: &PValues, strangers: &PValues) -> Vec<RocPoint> {
    if right.of == 0 || strangers.of == 0 {
        return Vec::new();
    }
    let mut rates = [&[0.0][..], &right.sorted, &strangers.sorted].concat();
    rates.sort_unstable_by(f64::total_cmp);
    rates.dedup();
    let mut corners: Vec<RocPoint> = Vec::new();
    for rate in rates {
        let [strangers_accepted, right_matches] =
            [strangers, right].map(|all| all.up_to(rate).value());
        if let [.., before, _] = corners[..]
            && (before.strangers_accepted == strangers_accepted
                || before.right_matches == right_matches)
        {
            corners.pop();
        }
        corners.push(RocPoint { rate, strangers_accepted, right_matches });
    }
    corners
}

/// Where the curve crosses the line on which the two errors are equal.
fn equal_error_rate(roc: &[RocPoint]) -> Option<f64> {
    let excess = |point: &RocPoint| point.strangers_accepted - (1.0 - point.right_matches);
    let [before, after] = roc.array_windows().find(|[_, after]| excess(after) >= 0.0)?;
    let along = excess(before) / (excess(before) - excess(after));
    Some(before.strangers_accepted + along * (after.strangers_accepted - before.strangers_accepted))
}
