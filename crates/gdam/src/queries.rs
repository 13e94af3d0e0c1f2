//! Queries, brought onto a memory's nodes.

use std::sync::Arc;

use gdam_core::{Laplacian, RecallOptions};
use gdam_io::{Entry, NamedGraph, Remedy, message};
use rayon::prelude::*;

use crate::error::refuse;
use crate::inputs::Purpose;
use crate::{AnswerOptions, Fitted, Inputs, Job, Result, counted};

/// This many queries that lost nodes are named in notes.
const NOTED_LOSSES: usize = 5;

/// Which of a memory's nodes a query has looked at, besides any that it marks as missing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Seen {
    /// All: a node that the query does not name is isolated.
    #[default]
    All,
    /// Those that the query names. The others are unknown.
    Named,
    /// These. The query's edges at other nodes are ignored.
    Listed(Vec<String>),
}

/// How to treat a query whose nodes are not the memory's.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Alignment {
    /// Leave out nodes that the memory lacks, instead of failing. That counts against a match.
    pub drop_unknown: bool,
    /// What the query's silence about a node means.
    pub seen: Seen,
}

/// A graph in a store's own numbers.
#[derive(Debug, Clone)]
pub(crate) struct Query {
    pub id: String,
    pub label: String,
    pub graph: Laplacian,
    /// How many nodes were left out because the store lacks them.
    pub dropped_nodes: usize,
    /// The share of the query's weight that went with them.
    pub dropped_share: f64,
}

/// Queries and the [`Fitted`] that they are aligned with, so that no later change can part them.
#[derive(Clone)]
pub struct Queries {
    pub(crate) fitted: Fitted,
    pub(crate) queries: Vec<Query>,
}

impl Fitted {
    /// Reads queries as the stored graphs were read, and aligns them by node name.
    pub fn queries(&self, inputs: Inputs, alignment: &Alignment, job: &Job) -> Result<Queries> {
        self.all_aligned(inputs, Purpose::Asking, alignment, job)
    }

    /// As [`queries`](Self::queries), labelled as the stored graphs were: for an evaluation.
    pub fn labelled_queries(
        &self,
        inputs: Inputs,
        alignment: &Alignment,
        job: &Job,
    ) -> Result<Queries> {
        self.all_aligned(inputs, Purpose::Labelled, alignment, job)
    }

    fn all_aligned(
        &self,
        inputs: Inputs,
        purpose: Purpose,
        alignment: &Alignment,
        job: &Job,
    ) -> Result<Queries> {
        let mut queries = Vec::new();
        self.stream(inputs, purpose, alignment, job, |mut batch| {
            queries.append(&mut batch);
            Ok(())
        })?;
        Ok(Queries { fitted: self.clone(), queries })
    }

    /// Hands on the aligned queries as they are read, and notes what aligning cost them.
    pub(crate) fn stream(
        &self,
        inputs: Inputs,
        purpose: Purpose,
        alignment: &Alignment,
        job: &Job,
        mut then: impl FnMut(Vec<Query>) -> Result<()>,
    ) -> Result<()> {
        let (mut losses, mut count, mut any_partial) = (Vec::new(), 0, false);
        inputs.stream(Some(&self.store), purpose, job, &mut |entries| {
            let align = |last: &mut _, entry| self.align(entry, alignment, last);
            let queries = entries.into_par_iter().with_min_len(16).map_init(|| None, align);
            let queries: Vec<Query> =
                queries.collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
            let lossy = queries.iter().filter(|query| query.dropped_nodes > 0);
            losses.extend(lossy.map(|q| (q.dropped_share, q.dropped_nodes, q.id.clone())));
            any_partial |= queries.iter().any(|query| !query.graph.unseen().is_empty());
            count += queries.len();
            then(queries)
        })?;
        if alignment.seen == Seen::Named && count > 0 && !any_partial {
            let fact = " changes nothing, as the queries name every node; ";
            job.note(message![
                Remedy::On("partial"),
                fact,
                Remedy::Option("seen"),
                " lists the seen ones"
            ]);
        }
        losses.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (share, nodes, id) in losses.iter().take(NOTED_LOSSES) {
            let (nodes, percent) = (counted(*nodes, "unknown node"), 100.0 * share);
            job.note(message![format!("{id}: dropped {nodes}, with {percent:.1}% of the weight")]);
        }
        if let more @ 1.. = losses.len().saturating_sub(NOTED_LOSSES) {
            job.note(message![format!("{more} more lost no more than that")]);
        }
        Ok(())
    }

    /// `last` keeps the places of the previous query's nodes, which are usually the same.
    fn align(
        &self,
        Entry { id, label, graph }: Entry,
        alignment: &Alignment,
        last: &mut Option<(Arc<[String]>, Vec<Option<usize>>)>,
    ) -> Result<Query> {
        let NamedGraph { nodes, laplacian } = graph;
        let known = match last.take().filter(|last| Arc::ptr_eq(&last.0, &nodes)) {
            Some(known) => known,
            None => (nodes.clone(), self.places_of(&id, &nodes, alignment)?),
        };
        let places = &last.insert(known).1;
        let (count, weight) = (self.store.node_count(), laplacian.total_weight());
        let mut graph = match places.iter().copied().eq((0..count).map(Some)) {
            true => laplacian,
            false => laplacian.renumbered(count, places)?,
        };
        let dropped_nodes = places.iter().filter(|place| place.is_none()).count();
        let has_lost = dropped_nodes > 0 && weight > 0.0;
        let dropped_share =
            if has_lost { (1.0 - graph.total_weight() / weight).max(0.0) } else { 0.0 };
        match &alignment.seen {
            Seen::All => {}
            Seen::Named => graph = self.seen_only(&graph, places)?,
            Seen::Listed(names) => {
                graph = self.seen_only(&graph, &self.places_of(&id, names, alignment)?)?;
            }
        }
        let seen = self.store.node_names()?.len().saturating_sub(graph.unseen().len());
        if seen < 2 && !graph.unseen().is_empty() {
            refuse!(format!(
                "query {id:?} has seen {seen} of the store's nodes, but a partial query needs 2"
            ));
        }
        if graph.is_signed() && !self.store.has_signed() {
            let [abs, drop] = ["abs", "drop"].map(|how| Remedy::Value("negative", how.into()));
            let fact = format!("query {id:?} has negative weights, but no stored graph has; ");
            refuse!(fact, abs, " or ", drop, " makes it comparable");
        }
        Ok(Query { id, label, graph, dropped_nodes, dropped_share })
    }

    fn places_of(
        &self,
        id: &str,
        names: &[String],
        alignment: &Alignment,
    ) -> Result<Vec<Option<usize>>> {
        let places = self.store.node_numbers(names)?;
        let mut unknown = names.iter().zip(&places).filter(|(_, place)| place.is_none());
        let Some((node, _)) = unknown.next() else { return Ok(places) };
        let first = self.store.node_names()?.iter().take(3).map(|name| format!("{name:?}"));
        let known = first.collect::<Vec<_>>().join(", ");
        if !alignment.drop_unknown {
            let others = unknown.count();
            let more = if others > 0 { format!(" and {others} more") } else { String::new() };
            let fact = format!(
                "query {id:?} has node {node:?}{more}, which the store lacks (its nodes start {known}); "
            );
            refuse!(fact, Remedy::On("drop-unknown"), " leaves such nodes out");
        }
        if places.iter().all(Option::is_none) {
            refuse!(format!(
                "query {id:?} shares no node with the store: it has {node:?}, and the store's start {known}"
            ));
        }
        Ok(places)
    }

    /// Nodes that only removed graphs named are no part of the store, so they are not unseen.
    fn seen_only(&self, graph: &Laplacian, seen: &[Option<usize>]) -> Result<Laplacian> {
        let mut is_seen = vec![false; graph.node_count()];
        seen.iter().flatten().for_each(|&node| is_seen[node] = true);
        let live = self.store.node_numbers(self.store.node_names()?)?.into_iter().flatten();
        Ok(graph.with_unseen(live.filter(|&node| !is_seen[node]))?)
    }
}

impl Queries {
    /// The ID of each query.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.queries.iter().map(|query| query.id.as_str())
    }

    /// For each query, its distance to each stored graph. A query that is itself stored gets no
    /// help from its own label.
    pub fn distances(&self, options: &AnswerOptions, job: &Job) -> Result<Vec<Vec<f64>>> {
        let index = self.fitted.index(job)?;
        self.of_stored(index.distances(&self.graphs(), options.of_recall().solver)?)
    }

    /// For each query, the weights softmax(−β d²) of the stored graphs.
    pub fn gibbs_weights(&self, options: &AnswerOptions, job: &Job) -> Result<Vec<Vec<f64>>> {
        self.of_stored(
            self.each(options, job, |index, query, options| index.gibbs_weights(query, options))?,
        )
    }

    /// For each query, the paper's energy −(1/β) log Σ exp(−β d²).
    pub fn energies(&self, options: &AnswerOptions, job: &Job) -> Result<Vec<f64>> {
        self.each(options, job, |index, query, options| index.energy(query, options))
    }

    /// For each query, one step of the paper's Algorithm 1.
    pub fn steps(&self, options: &AnswerOptions, job: &Job) -> Result<Vec<NamedGraph>> {
        let steps = self.each(options, job, |index, query, options| index.step(query, options))?;
        steps.iter().map(|graph| self.fitted.named(graph)).collect()
    }

    pub(crate) fn graphs(&self) -> Vec<&Laplacian> {
        self.queries.iter().map(|query| &query.graph).collect()
    }

    fn each<T>(
        &self,
        options: &AnswerOptions,
        job: &Job,
        ask: impl Fn(gdam_core::Index, &Laplacian, &RecallOptions) -> gdam_core::Result<T>,
    ) -> Result<Vec<T>> {
        let (index, options) = (self.fitted.index(job)?, options.of_recall());
        self.queries.iter().map(|query| Ok(ask(index, &query.graph, &options)?)).collect()
    }

    /// Leaves removed graphs out of lists that have a value for every index.
    fn of_stored(&self, lists: Vec<Vec<f64>>) -> Result<Vec<Vec<f64>>> {
        let indices = self.fitted.store.indices()?;
        let live = |list: Vec<f64>| indices.iter().map(|&index| list[index]).collect();
        Ok(lists.into_iter().map(live).collect())
    }
}
