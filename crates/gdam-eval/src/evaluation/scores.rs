//! The figures of an evaluation.

use std::collections::BTreeMap;

use gdam_core::{FalseAccept, Geometry};
use serde::Serialize;

use super::probes::{AMOUNTS, Asked};
use super::{Firsts, QuerySource, Tally};
use crate::{Corruption, Matcher, Share};

/// How often each geometry, and each usual method, finds a query's label.
///
/// An accuracy is the share of queries, strangers aside, whose first match has their label. The
/// maps are keyed by [`Matcher::name`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// Where the queries came from.
    pub source: QuerySource,
    /// The store's own geometry, to which `correct` refers.
    pub geometry: Geometry,
    /// The rate at which the verdicts were given.
    pub false_accept: FalseAccept,
    /// The number of queries, strangers included.
    pub total: usize,
    /// How many had their label as the first match.
    pub correct: usize,
    /// How many have a label that is not stored.
    pub strangers: usize,
    /// The accuracy of each geometry.
    pub geometries: BTreeMap<&'static str, f64>,
    /// The accuracy of each usual method.
    pub baselines: BTreeMap<&'static str, f64>,
    /// The 95% confidence interval of each accuracy.
    pub intervals: BTreeMap<&'static str, [f64; 2]>,
    /// How each geometry's verdicts fared.
    pub verdicts: BTreeMap<&'static str, Tally>,
    /// The most accurate geometry. Of equals, the one with the most right matches less false ones,
    /// and then the store's own.
    pub best: Geometry,
    /// Accuracy against the amount of each corruption, if the queries were simulated.
    pub curves: Vec<CorruptionCurve>,
    /// Whatever was skipped, sampled or estimated.
    pub notes: Vec<String>,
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

pub(super) struct Answers<'a> {
    pub labels: &'a [usize],
    pub probes: &'a [Asked<'a>],
    pub firsts: Firsts,
}

impl Answers<'_> {
    pub fn scores(
        &self,
        source: QuerySource,
        geometry: Geometry,
        tallies: Vec<(Geometry, Tally)>,
        false_accept: FalseAccept,
        notes: Vec<String>,
    ) -> Scores {
        let overall = || self.accuracies(|_| true);
        let of_kind = |is_geometry: bool| {
            let chosen =
                overall().filter(|one| matches!(one.0, Matcher::Geometry(_)) == is_geometry);
            chosen.map(|(method, share)| (method.name(), share.value())).collect()
        };
        let merit = |&&(other, ref tally): &&(Geometry, Tally)| {
            let false_matches = tally.wrong_matches + tally.strangers_accepted;
            (tally.correct, tally.right_matches as i64 - false_matches as i64, other == geometry)
        };
        let corruptions = Corruption::ALL.into_iter().filter(|_| source == QuerySource::Simulated);
        Scores {
            source,
            geometry,
            false_accept,
            total: self.probes.len(),
            correct: overall().find(|one| one.0 == geometry.into()).map_or(0, |one| one.1.count),
            strangers: self.probes.iter().filter(|probe| probe.label.is_none()).count(),
            geometries: of_kind(true),
            baselines: of_kind(false),
            intervals: overall().map(|(method, share)| (method.name(), share.interval())).collect(),
            best: tallies.iter().max_by_key(merit).map_or(geometry, |best| best.0),
            verdicts: tallies
                .into_iter()
                .map(|(geometry, tally)| (geometry.name(), tally))
                .collect(),
            curves: corruptions.map(|corruption| self.curve(corruption)).collect(),
            notes,
        }
    }

    /// Of each method, on the probes that count.
    fn accuracies(
        &self,
        counts: impl Fn(&Asked) -> bool,
    ) -> impl Iterator<Item = (Matcher, Share)> {
        self.firsts.iter().map(move |(method, firsts)| {
            let asked = self.probes.iter().zip(firsts).filter(|(probe, _)| counts(probe));
            let hits = asked.filter_map(|(probe, &first)| Some(probe.label? == self.labels[first]));
            (*method, Share::of(hits))
        })
    }

    fn curve(&self, corruption: Corruption) -> CorruptionCurve {
        let mut accuracy = BTreeMap::<_, Vec<f64>>::new();
        for amount in AMOUNTS {
            for (method, share) in
                self.accuracies(|probe| probe.damage == Some((corruption, amount)))
            {
                accuracy.entry(method.name()).or_default().push(share.value());
            }
        }
        CorruptionCurve { corruption, amounts: AMOUNTS.to_vec(), accuracy }
    }
}
