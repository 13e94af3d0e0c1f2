//! Recalling from a store, with names and a verdict.

use gdam_core::{Outcome, Partial, Recall, RecallOptions};
use gdam_io::NamedGraph;
use rayon::prelude::*;
use serde::Serialize;

use crate::verdict::judge;
use crate::{Judgement, Query, Result, Store, Watcher, in_batches};

/// One of the stored graphs nearest a query.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Candidate {
    /// Its ID.
    pub id: String,
    /// Its label.
    pub label: String,
    /// Its distance from the query itself.
    pub distance: f64,
    /// Its share of the recalled graph.
    pub weight: f64,
}

/// What a store says to one query. It serialises to a line of `gdam recall --json`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The query's ID.
    pub query: String,
    /// Whether the first match's label can be trusted.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// Nearest first, and never empty.
    pub matches: Vec<Candidate>,
    /// The Gibbs steps taken.
    pub steps: usize,
    /// How they ended.
    pub outcome: Outcome,
    /// The energy of the recalled graph.
    pub energy: f64,
    /// The share of the query's weight on nodes that the store lacks.
    #[serde(skip_serializing_if = "is_zero")]
    pub dropped_share: f64,
    /// Zero, unless a distance did not converge: then how far off it may be.
    #[serde(skip_serializing_if = "is_zero")]
    pub distance_error: f64,
    /// The recalled graph, over all the store's nodes.
    #[serde(skip)]
    pub graph: NamedGraph,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

impl Store {
    /// Recalls each query, on all cores. Fails if the store is empty or an option is out of range.
    pub fn recall(
        &self,
        queries: &[Query],
        options: &RecallOptions,
        watcher: Watcher,
    ) -> Result<Vec<Answer>> {
        let memory = self.memory()?;
        memory.prepare()?;
        let view_for =
            |query: &Query| query.seen.as_ref().map(|seen| memory.partial(seen)).transpose();
        if let Some(first) =
            queries.first().filter(|first| queries.iter().all(|q| q.seen == first.seen))
        {
            let view = view_for(first)?;
            return in_batches(queries, watcher, |batch| {
                self.recall_through(view.as_ref(), batch, options)
            });
        }
        in_batches(queries, watcher, |batch| {
            let alike = batch.par_chunk_by(|a, b| a.seen == b.seen);
            let answers = alike
                .map(|alike| self.recall_through(view_for(&alike[0])?.as_ref(), alike, options));
            Ok(answers.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        })
    }

    fn recall_through(
        &self,
        view: Option<&Partial>,
        queries: &[Query],
        options: &RecallOptions,
    ) -> Result<Vec<Answer>> {
        let memory = self.memory()?;
        let graphs: Vec<_> = queries.iter().map(|query| query.graph.clone()).collect();
        let recalls = match view {
            Some(partial) => partial.recall_many(&graphs, options)?,
            None => memory.recall_many(&graphs, options)?,
        };
        let answer = |(query, mut recall): (&Query, Recall)| {
            let judgement = judge(memory, view, &query.graph, &recall)?;
            self.put_itself_first(query, &mut recall);
            let candidate = |found: &gdam_core::Match| Candidate {
                id: self.records[found.index].id.clone(),
                label: self.records[found.index].label.clone(),
                distance: found.distance,
                weight: found.weight,
            };
            Ok(Answer {
                query: query.id.clone(),
                judgement,
                matches: recall.matches.iter().map(candidate).collect(),
                steps: recall.steps,
                outcome: recall.outcome,
                energy: recall.energy,
                dropped_share: query.dropped_share,
                distance_error: recall.distance_error,
                graph: self.nodes.name(recall.graph),
            })
        };
        queries.par_iter().zip(recalls).map(answer).collect()
    }

    /// Among copies of the query, which tie in everything else, the one with its ID comes first.
    fn put_itself_first(&self, query: &Query, recall: &mut Recall) {
        let Ok(itself) = self.place_of(&query.id) else { return };
        let (graphs, matches) = (self.graphs(), &mut recall.matches);
        let first = matches[0];
        if first.index != itself
            && graphs[itself] == query.graph
            && graphs[first.index] == query.graph
        {
            let place = matches.iter().position(|found| found.index == itself);
            let place = place.unwrap_or(matches.len() - 1);
            matches[..=place].rotate_right(1);
            matches[0] = gdam_core::Match { index: itself, ..first };
        }
    }
}
