//! How well a memory recalls, with its graphs' names.

mod figures;
mod page;
mod words;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use gdam_eval::{Corruption, Probe, Reply};
pub use gdam_eval::{CorruptionCurve, Promise, QuerySource, RocPoint, Scores, Tally};
use gdam_io::Remedy;
use serde::Serialize;

use crate::error::refuse;
use crate::{FalseAccept, Fitted, Job, Queries, Result, Verdict};

/// What to [evaluate](Fitted::evaluate) a memory on.
#[derive(Clone, Copy)]
pub enum Trials<'a> {
    /// Graphs whose labels are known, from [`Fitted::labelled_queries`]. They are asked of the
    /// memory as it was when they were aligned.
    Queries(&'a Queries),
    /// Each stored graph against the rest, with nothing fitted to it.
    LeaveOneOut,
    /// Stored graphs under rising amounts of each kind of damage, from a fixed seed.
    Simulated,
}

/// What an evaluation found. It serialises to the output of `gdam eval --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Evaluation {
    /// The figures of each geometry and baseline.
    #[serde(flatten)]
    pub scores: Scores,
    /// How the memory's own geometry answered each query, in order.
    pub queries: Vec<QueryOutcome>,
    /// How it answered the strangers, given or made.
    #[serde(skip)]
    impostors: Vec<Reply>,
}

/// How the memory's own geometry answered one query.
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
    /// Whether its label is missing from the memory.
    pub stranger: bool,
    /// The ID of its first match.
    pub nearest: String,
    /// The label of its first match.
    pub predicted: String,
    /// The distance to its first match.
    pub distance: f64,
    /// The verdict on its first match.
    pub verdict: Verdict,
    /// How often a stranger would look as convincing.
    pub p_value: f64,
    /// The share of its weight that was dropped with unknown nodes, if any was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped_share: Option<f64>,
    /// Whether `predicted` is `label`.
    pub correct: bool,
}

impl Fitted {
    /// Measures accuracy, wrong matches and accepted strangers under every geometry, as
    /// [`gdam_eval::evaluate`] does. Fails if every query would be a stranger.
    pub fn evaluate(&self, trials: Trials, rate: FalseAccept, job: &Job) -> Result<Evaluation> {
        let fitted = trials.memory(self);
        let (index, calibration) = (fitted.index(job)?, fitted.store.calibration()?);
        if matches!(trials, Trials::LeaveOneOut) && index.label_count() == index.count() {
            refuse!(
                "no two stored graphs share a label, so each one left out is a stranger; build the \
                 store with ",
                Remedy::Option("label"),
                " or ",
                Remedy::Option("labels"),
                ", or evaluate without ",
                Remedy::On("leave-one-out")
            );
        }
        let probes = trials.probes()?;
        let measured = gdam_eval::evaluate(&index, calibration, trials.numbered(&probes), rate)?;
        let outcome = |reply| fitted.outcome(trials, reply);
        Ok(Evaluation {
            queries: measured.replies.iter().map(outcome).collect::<Result<_>>()?,
            impostors: measured.strangers,
            scores: measured.scores,
        })
    }

    fn outcome(&self, trials: Trials, reply: &Reply) -> Result<QueryOutcome> {
        let (query, label) = trials.names(self, reply.origin)?;
        Ok(QueryOutcome {
            query: query.into(),
            label: label.into(),
            damage: reply.damage,
            stranger: reply.is_stranger,
            nearest: self.store.id(reply.first.index)?.into(),
            predicted: self.store.label(reply.first.index)?.into(),
            distance: reply.first.distance,
            verdict: reply.judgement.verdict,
            p_value: reply.judgement.p_value,
            dropped_share: Some(reply.judgement.reason.dropped).filter(|&share| share > 0.0),
            correct: reply.is_correct,
        })
    }
}

impl<'a> Trials<'a> {
    fn memory(self, asked: &'a Fitted) -> &'a Fitted {
        if let Self::Queries(queries) = self { &queries.fitted } else { asked }
    }

    /// The ID and the label of the query at `origin`.
    fn names(self, fitted: &'a Fitted, origin: usize) -> Result<(&'a str, &'a str)> {
        Ok(match self {
            Self::Queries(Queries { queries, .. }) => (&queries[origin].id, &queries[origin].label),
            _ => (fitted.store.id(origin)?, fitted.store.label(origin)?),
        })
    }

    /// The given queries, with their labels as the store numbers them.
    fn probes(self) -> Result<Vec<Probe<'a>>> {
        let Self::Queries(Queries { fitted, queries }) = self else { return Ok(Vec::new()) };
        let (store, mut numbers) = (&fitted.store, HashMap::default());
        let (indices, labels) = (store.indices()?, store.labels()?);
        for &index in &indices {
            numbers.insert(store.label(index)?, labels[index]);
        }
        let Some(first) = queries.first() else { refuse!("there are no queries to evaluate") };
        if !queries.iter().any(|query| numbers.contains_key(&*query.label)) {
            let (asked, stored) = (&first.label, store.label(indices[0])?);
            refuse!(
                format!(
                    "no query has a stored label: the first has {asked:?}, and the first stored \
                     graph {stored:?}; "
                ),
                Remedy::Option("label"),
                " or ",
                Remedy::Option("labels"),
                " says which graphs are the same thing"
            );
        }
        let probes = queries.iter().map(|query| Probe {
            graph: &query.graph,
            label: numbers.get(&*query.label).copied(),
            dropped: query.dropped_share,
        });
        Ok(probes.collect())
    }

    fn numbered<'b>(self, probes: &'b [Probe<'b>]) -> gdam_eval::Trials<'b> {
        match self {
            Self::Queries(_) => gdam_eval::Trials::Queries(probes),
            Self::LeaveOneOut => gdam_eval::Trials::LeaveOneOut,
            Self::Simulated => gdam_eval::Trials::Simulated,
        }
    }
}

impl Evaluation {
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
