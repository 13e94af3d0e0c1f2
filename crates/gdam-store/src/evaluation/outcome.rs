//! What an evaluation found.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gdam_core::Geometry;
use gdam_eval::Corruption;
use serde::Serialize;

use crate::Verdict;

/// How often each geometry, and Pearson correlation, finds a query's label.
///
/// An accuracy is the share of queries, strangers aside, whose first match has their label. The
/// maps are keyed by the name of a geometry or a baseline.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Where the queries came from.
    pub source: QuerySource,
    /// The store's own geometry, to which `correct` and `queries` refer.
    pub geometry: Geometry,
    /// The number of queries, strangers included.
    pub total: usize,
    /// How many had their label as the first match.
    pub correct: usize,
    /// How many have a label that is not stored.
    pub strangers: usize,
    /// The accuracy of each geometry.
    pub geometries: BTreeMap<&'static str, f64>,
    /// The accuracy of Pearson correlation of the edge weights.
    pub baselines: BTreeMap<&'static str, f64>,
    /// How each geometry's verdicts fared.
    pub verdicts: BTreeMap<&'static str, Tally>,
    /// The most accurate geometry. Of equals, the one with the fewest false matches, then the
    /// most right ones, then the store's own.
    pub best: Geometry,
    /// Accuracy against the amount of each corruption, if the queries were simulated.
    pub curves: Vec<CorruptionCurve>,
    /// Whatever was skipped or sampled to keep the work in bounds.
    pub notes: Vec<String>,
    /// Each query, in order.
    pub queries: Vec<QueryOutcome>,
}

/// Where an evaluation's queries came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum QuerySource {
    /// The user gave them.
    Queries,
    /// Each stored graph, against the rest.
    LeaveOneOut,
    /// Stored graphs, damaged by rising amounts.
    Simulated,
}

/// One geometry's results, as numbers of queries.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The first match has the query's label, whatever the verdict.
    pub correct: usize,
    /// It has, and the verdict is `match`.
    pub right_matches: usize,
    /// The query's label is stored, but the verdict is `match` for another.
    pub wrong_matches: usize,
    /// The strangers, and every other query asked again with its label taken out of the store.
    pub strangers_tried: usize,
    /// Those of them whose verdict is `match`.
    pub strangers_accepted: usize,
}

/// Accuracy under one kind of damage.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CorruptionCurve {
    /// The kind of damage.
    pub corruption: Corruption,
    /// Its amounts, ascending.
    pub amounts: Vec<f64>,
    /// For each geometry and baseline, the accuracy at each amount.
    pub accuracy: BTreeMap<&'static str, Vec<f64>>,
}

/// How the store's own geometry answered one query.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QueryOutcome {
    /// The query's ID.
    pub query: String,
    /// Its true label.
    pub label: String,
    /// The kind and amount of simulated damage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<(Corruption, f64)>,
    /// Whether its label is missing from the store.
    pub stranger: bool,
    /// The ID of its first match.
    pub nearest: String,
    /// The label of its first match.
    pub predicted: String,
    /// The distance to its first match.
    pub distance: f64,
    /// The verdict on its first match.
    pub verdict: Verdict,
    /// Whether `predicted` is `label`.
    pub correct: bool,
}

impl Evaluation {
    /// The geometries that were evaluated, with their results.
    pub fn tallies(&self) -> impl Iterator<Item = (Geometry, Tally)> {
        let evaluated = |g: Geometry| Some((g, *self.verdicts.get(g.name())?));
        Geometry::ALL.into_iter().filter_map(evaluated)
    }

    /// How often a query of one label had another as its first match: `(true, predicted, count)`,
    /// most frequent first. Strangers are left out.
    pub fn confusions(&self) -> Vec<(&str, &str, usize)> {
        let mut counts = BTreeMap::new();
        for query in self.queries.iter().filter(|query| !query.correct && !query.stranger) {
            *counts.entry((&*query.label, &*query.predicted)).or_insert(0) += 1;
        }
        let mut confusions: Vec<_> = counts.into_iter().map(|((a, b), n)| (a, b, n)).collect();
        confusions.sort_by_key(|confusion| Reverse(confusion.2));
        confusions
    }
}

pub(super) fn best(tallies: &[(Geometry, Tally)], current: Geometry) -> Geometry {
    let merit = |&&(geometry, tally): &&(Geometry, Tally)| {
        let false_matches = tally.wrong_matches + tally.strangers_accepted;
        (tally.correct, Reverse(false_matches), tally.right_matches, geometry == current)
    };
    tallies.iter().max_by_key(merit).map_or(current, |best| best.0)
}
