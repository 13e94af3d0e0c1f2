//! How well a store recalls under each geometry, beside Pearson correlation.

mod outcome;
mod probes;
mod replies;
mod report;

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use gdam_core::{Geometry, Memory};
use gdam_eval::{Baseline, Corruption};

pub use self::outcome::{CorruptionCurve, Evaluation, QueryOutcome, QuerySource, Tally};
use self::probes::{AMOUNTS, Probe};
use self::replies::{Replies, Reply};
pub use self::report::evaluation_report;
use crate::error::invalid;
use crate::{Query, Result, Store, Verdict, Watcher};

/// What to [evaluate](Store::evaluate) a store on.
#[derive(Debug, Clone, Copy)]
pub enum Trials<'a> {
    /// Graphs whose labels are known, from [`Store::align`].
    Queries(&'a [Query]),
    /// Each stored graph against the rest, with nothing fitted to it.
    LeaveOneOut,
    /// Stored graphs under rising amounts of each [`Corruption`], from a fixed seed.
    Simulated,
}

impl Store {
    /// Measures accuracy, wrong matches and accepted strangers under every geometry.
    ///
    /// Each query is asked twice: as it is, and as a stranger, with its label taken out of the
    /// store. `whitened` is fitted afresh without whatever is taken out, which is most of the cost.
    /// Fails if the store is empty or no query's label is stored.
    ///
    /// ```
    /// use gdam_core::{Geometry, Laplacian};
    /// use gdam_io::{NamedGraph, named_nodes};
    /// use gdam_store::{Entry, Recipe, Store, Trials, unwatched};
    ///
    /// let star = |hub: usize, weight: f64| -> gdam_store::Result<Entry> {
    ///     let edges = (0..4).map(|leaf| (hub, leaf, weight + leaf as f64));
    ///     let laplacian = Laplacian::from_edges(4, edges)?;
    ///     let graph = NamedGraph { nodes: named_nodes(["a", "b", "c", "d"])?, laplacian };
    ///     Ok(Entry { id: format!("{hub}/{weight}"), label: hub.to_string(), graph })
    /// };
    /// let mut store = Store::new(Geometry::Spectral, &Recipe::default());
    /// store.add(vec![star(0, 8.0)?, star(0, 9.0)?, star(1, 8.0)?, star(1, 9.0)?], false)?;
    ///
    /// let evaluation = store.evaluate(Trials::LeaveOneOut, &mut unwatched)?;
    /// assert_eq!((evaluation.correct, evaluation.total), (4, 4));
    /// # Ok::<(), gdam_store::Error>(())
    /// ```
    pub fn evaluate(&self, trials: Trials, watcher: Watcher) -> Result<Evaluation> {
        let memory = self.memory()?;
        let (source, probes) = match trials {
            Trials::Queries(queries) => (QuerySource::Queries, self.probes_of(queries)?),
            Trials::LeaveOneOut => (QuerySource::LeaveOneOut, probes::leave_one_out(memory)?),
            Trials::Simulated => (QuerySource::Simulated, probes::simulate(memory)?),
        };
        let mut notes = Vec::new();
        let mut geometries = Geometry::ALL.to_vec();
        geometries.retain(|geometry| {
            let refusal = geometry.check_count(self.len()).err();
            refusal.map(|refusal| notes.push(format!("skipped {geometry}: {refusal}"))).is_none()
        });
        if source == QuerySource::Simulated {
            notes.extend(probes::sampling_note(self.len()));
        }
        if geometries.contains(&Geometry::Whitened) {
            notes.extend(replies::folding_notes(memory, &probes));
        }

        let Replies { by_geometry, pearson } = replies::ask(memory, &geometries, &probes, watcher)?;
        let mut firsts = BTreeMap::from([(Baseline::Pearson.name(), pearson)]);
        let mut tallies = Vec::new();
        let mut queries = Vec::new();
        for (geometry, replies) in geometries.into_iter().zip(by_geometry) {
            firsts.insert(geometry.name(), replies.iter().map(|reply| reply.first.index).collect());
            tallies.push((geometry, tally(memory, &probes, &replies)));
            if geometry == self.geometry() {
                let outcomes = probes.iter().zip(replies);
                queries.extend(outcomes.map(|(probe, reply)| self.outcome(trials, probe, reply)));
            }
        }

        let scores = Scores { memory, probes: &probes, firsts };
        let (baselines, geometries) = (scores.firsts.keys())
            .map(|&method| (method, scores.accuracy(method, |_| true)))
            .partition(|(method, _)| *method == Baseline::Pearson.name());
        let corruptions = Corruption::ALL.into_iter().filter(|_| source == QuerySource::Simulated);
        Ok(Evaluation {
            source,
            geometry: self.geometry(),
            total: queries.len(),
            correct: queries.iter().filter(|query| query.correct).count(),
            strangers: queries.iter().filter(|query| query.stranger).count(),
            geometries,
            baselines,
            verdicts: tallies.iter().map(|(geometry, tally)| (geometry.name(), *tally)).collect(),
            best: outcome::best(&tallies, self.geometry()),
            curves: corruptions.map(|corruption| scores.curve(corruption)).collect(),
            notes,
            queries,
        })
    }

    fn probes_of<'a>(&self, queries: &'a [Query]) -> Result<Vec<Probe<'a>>> {
        let numbers: HashMap<_, _> = self.labels().zip(self.memory()?.labels()).collect();
        let Some(first) = queries.first() else { invalid!("there are no queries to evaluate") };
        if !queries.iter().any(|query| numbers.contains_key(&*query.label)) {
            invalid!(
                "no query has a stored label: the first has {:?}, and the first stored graph {:?}; \
                 --label or --labels says which graphs are the same thing",
                first.label,
                self.records[0].label
            );
        }
        let probe = |(origin, query): (usize, &'a Query)| {
            let label = numbers.get(&*query.label).map(|&&number| number);
            Probe {
                seen: query.seen.clone(),
                ..Probe::new(Cow::Borrowed(&query.graph), label, origin)
            }
        };
        Ok(queries.iter().enumerate().map(probe).collect())
    }

    fn outcome(&self, trials: Trials, probe: &Probe, reply: Reply) -> QueryOutcome {
        let (id, label) = match trials {
            Trials::Queries(queries) => (&queries[probe.origin].id, &queries[probe.origin].label),
            _ => (&self.records[probe.origin].id, &self.records[probe.origin].label),
        };
        let nearest = &self.records[reply.first.index];
        QueryOutcome {
            query: id.clone(),
            label: label.clone(),
            damage: probe.damage,
            stranger: probe.label.is_none(),
            nearest: nearest.id.clone(),
            predicted: nearest.label.clone(),
            distance: reply.first.distance,
            verdict: reply.verdict,
            correct: nearest.label == *label,
        }
    }
}

fn tally(memory: &Memory, probes: &[Probe], replies: &[Reply]) -> Tally {
    let mut tally = Tally::default();
    for (probe, reply) in probes.iter().zip(replies) {
        let mut as_stranger = Some(reply.verdict);
        if let Some(label) = probe.label {
            let correct = memory.labels()[reply.first.index] == label;
            let matched = reply.verdict == Verdict::Match;
            tally.correct += usize::from(correct);
            tally.right_matches += usize::from(matched && correct);
            tally.wrong_matches += usize::from(matched && !correct);
            as_stranger = reply.as_stranger;
        }
        tally.strangers_tried += usize::from(as_stranger.is_some());
        tally.strangers_accepted += usize::from(as_stranger == Some(Verdict::Match));
    }
    tally
}

/// Each method's first match for each probe.
struct Scores<'a> {
    memory: &'a Memory,
    probes: &'a [Probe<'a>],
    firsts: BTreeMap<&'static str, Vec<usize>>,
}

impl Scores<'_> {
    fn accuracy(&self, method: &str, counts: impl Fn(&Probe) -> bool) -> f64 {
        let asked = self.probes.iter().zip(&self.firsts[method]).filter(|(probe, _)| counts(probe));
        let hits: Vec<bool> = asked
            .filter_map(|(probe, &first)| Some(probe.label? == self.memory.labels()[first]))
            .collect();
        hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64
    }

    fn curve(&self, corruption: Corruption) -> CorruptionCurve {
        let along = |&method: &&'static str| {
            let at =
                |amount| self.accuracy(method, |probe| probe.damage == Some((corruption, amount)));
            (method, AMOUNTS.map(at).to_vec())
        };
        let accuracy = self.firsts.keys().map(along).collect();
        CorruptionCurve { corruption, amounts: AMOUNTS.to_vec(), accuracy }
    }
}
