//! Recalling from a memory, with names and a verdict.

use std::borrow::Cow;

use gdam_core::{
    FalseAccept, HIDDEN, Index, Judgement, Kind, Laplacian, Match, Outcome, Recall, RecallOptions,
    Solver, Temperature,
};
use gdam_io::{NamedGraph, Remedy, message};
use gdam_plot::number;
use serde::Serialize;

use crate::error::refuse;
use crate::inputs::Purpose;
use crate::queries::Query;
use crate::selection::select;
use crate::{Alignment, Fitted, Guarantee, Inputs, Job, Queries, Result};

/// A stream of queries is answered in batches of this many, or of this many edges. That is enough
/// for a scan to run at full speed, and little enough that each batch reuses the last one's memory.
const BATCH: usize = 256;
const BATCH_EDGES: usize = 1 << 24;

/// What to answer with.
#[derive(Debug, Clone, PartialEq)]
pub struct AnswerOptions {
    /// How many of the nearest stored graphs to list. By default 3.
    pub top: usize,
    /// The relative inverse temperature β_n: lower blends more graphs. By default none blend.
    pub beta: Option<f64>,
    /// Compute each operator norm by the dense eigensolver: the same results, slowly.
    pub exact: bool,
    /// How often a graph whose label is not stored may be a match.
    pub false_accept: FalseAccept,
    /// IDs or globs. If there are any, only the graphs that they name may be recalled.
    pub among: Vec<String>,
    /// IDs or globs of graphs that may not be recalled.
    pub except: Vec<String>,
}

impl Default for AnswerOptions {
    fn default() -> Self {
        Self {
            top: RecallOptions::default().top,
            beta: None,
            exact: false,
            false_accept: FalseAccept::default(),
            among: Vec::new(),
            except: Vec::new(),
        }
    }
}

impl AnswerOptions {
    pub(crate) fn of_recall(&self) -> RecallOptions {
        RecallOptions {
            top: self.top,
            temperature: self.beta.map_or(Temperature::Auto, Temperature::Relative),
            solver: if self.exact { Solver::Dense } else { Solver::Fast },
            ..RecallOptions::default()
        }
    }
}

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

/// What a memory says to one query. It serialises to a line of `gdam recall --json`.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The query's ID.
    pub query: String,
    /// Whether the first match's label can be trusted.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// How far the query's spectrum can be from the first match's.
    #[serde(flatten)]
    pub guarantee: Guarantee,
    /// Nearest first, and never empty.
    pub matches: Vec<Candidate>,
    /// The Gibbs steps taken.
    pub steps: usize,
    /// How they ended.
    pub outcome: Outcome,
    /// The energy of the recalled graph.
    pub energy: f64,
    /// The share of the query's weight on nodes that the memory lacks.
    #[serde(skip_serializing_if = "is_zero")]
    pub dropped_share: f64,
    /// Zero, unless a distance did not converge: then how far off it may be.
    #[serde(skip_serializing_if = "is_zero")]
    pub distance_error: f64,
    #[serde(skip)]
    fitted: Fitted,
    #[serde(skip)]
    recalled: Recalled,
}

#[derive(Clone)]
enum Recalled {
    Stored(usize),
    Blend(Laplacian),
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

impl Answer {
    /// The recalled graph, over all the memory's nodes.
    pub fn graph(&self) -> Result<NamedGraph> {
        self.fitted.named(&*self.recalled()?)
    }

    /// The recalled graph in the store's own numbers.
    pub(crate) fn recalled(&self) -> Result<Cow<'_, Laplacian>> {
        Ok(match &self.recalled {
            Recalled::Stored(index) => Cow::Owned(self.fitted.store.graph(*index)?),
            Recalled::Blend(graph) => Cow::Borrowed(graph),
        })
    }
}

impl Queries {
    /// Recalls each query, on all cores. Fails if an option is out of range.
    pub fn recall(&self, options: &AnswerOptions, job: &Job) -> Result<Vec<Answer>> {
        let labels = self.fitted.labels_among(options)?;
        let index = self.fitted.store.index_among(&labels, job.progress())?;
        self.fitted.answer(index, &self.queries, options, job)
    }
}

impl Fitted {
    /// [`queries`](Self::queries) and then [`Queries::recall`], without holding all queries at once.
    pub fn recall(
        &self,
        inputs: Inputs,
        alignment: &Alignment,
        options: &AnswerOptions,
        job: &Job,
    ) -> Result<Vec<Answer>> {
        let labels = self.labels_among(options)?;
        let index = self.store.index_among(&labels, job.progress())?;
        let (mut answers, mut waiting) = (Vec::new(), Vec::new());
        self.stream(inputs, Purpose::Asking, alignment, job, |mut queries| {
            waiting.append(&mut queries);
            let edges: usize = waiting.iter().map(|query| query.graph.edge_count()).sum();
            if waiting.len() >= BATCH || edges >= BATCH_EDGES {
                answers.append(&mut self.answer(index, &waiting, options, job)?);
                waiting.clear();
            }
            Ok(())
        })?;
        answers.append(&mut self.answer(index, &waiting, options, job)?);
        Ok(answers)
    }

    /// The stored graphs' labels, with those hidden that may not be recalled.
    fn labels_among(&self, options: &AnswerOptions) -> Result<Cow<'_, [usize]>> {
        let all = self.store.labels()?;
        if options.among.is_empty() && options.except.is_empty() {
            return Ok(Cow::Borrowed(all));
        }
        let mut labels =
            if options.among.is_empty() { all.to_vec() } else { vec![HIDDEN; all.len()] };
        select(&self.store, &options.among, true)?.into_iter().for_each(|at| labels[at] = all[at]);
        select(&self.store, &options.except, false)?.into_iter().for_each(|at| labels[at] = HIDDEN);
        if labels.iter().all(|&label| label == HIDDEN) {
            refuse!(Remedy::Option("except"), " leaves no stored graph to recall");
        }
        Ok(Cow::Owned(labels))
    }

    fn answer(
        &self,
        index: Index,
        queries: &[Query],
        options: &AnswerOptions,
        job: &Job,
    ) -> Result<Vec<Answer>> {
        let graphs: Vec<_> = queries.iter().map(|query| &query.graph).collect();
        let answers = index.recall_each(&graphs, &options.of_recall(), |place, recall| {
            Ok(self.answer_from(index, &queries[place], recall, options.false_accept))
        })?;
        let answers = answers.into_iter().collect::<Result<Vec<_>>>()?;
        for Answer { query, distance_error, .. } in
            answers.iter().filter(|a| a.distance_error > 0.0)
        {
            let error = number(*distance_error);
            job.note(message![format!(
                "{query}: a distance did not converge, and may be off by {error}"
            )]);
        }
        Ok(answers)
    }

    fn answer_from(
        &self,
        index: Index,
        query: &Query,
        mut recall: Recall,
        rate: FalseAccept,
    ) -> Result<Answer> {
        let (calibration, geometry) = (self.store.calibration()?, index.geometry());
        let judgement =
            calibration.judge(&index, &query.graph, &recall, query.dropped_share, rate)?;
        self.put_itself_first(index, query, &mut recall.matches)?;
        let guarantee = Guarantee {
            operator_norm: recall.operator_norm.value + recall.operator_norm.error,
            is_scaled: geometry.is_operator_norm() && geometry.ignores_units(),
            is_partial: !(query.graph.unseen().is_empty() && recall.graph.unseen().is_empty()),
            kind: Kind { signed: self.store.has_signed(), directed: self.store.is_directed() },
        };
        let candidate = |&Match { index, distance, weight }: &Match| {
            let (id, label) = (self.store.id(index)?.into(), self.store.label(index)?.into());
            Ok(Candidate { id, label, distance, weight })
        };
        Ok(Answer {
            query: query.id.clone(),
            judgement,
            guarantee,
            matches: recall.matches.iter().map(candidate).collect::<Result<_>>()?,
            steps: recall.steps,
            outcome: recall.outcome,
            energy: recall.energy,
            dropped_share: query.dropped_share,
            distance_error: recall.distance_error,
            fitted: self.clone(),
            recalled: match recall.weights[..] {
                [(only, _)] => Recalled::Stored(only),
                _ => Recalled::Blend(recall.graph),
            },
        })
    }

    /// Among copies of the query, which tie in everything else, the one with its ID comes first.
    fn put_itself_first(&self, index: Index, query: &Query, matches: &mut [Match]) -> Result<()> {
        let (first, view) = (matches[0], index.view());
        if first.distance > 0.0 {
            return Ok(());
        }
        let Some(itself) = self.store.find(&query.id)? else { return Ok(()) };
        if first.index != itself
            && view.labels[itself] != HIDDEN
            && *view.graph(itself)? == query.graph
            && *view.graph(first.index)? == query.graph
        {
            let place = matches.iter().position(|found| found.index == itself);
            let place = place.unwrap_or(matches.len() - 1);
            matches[..=place].rotate_right(1);
            matches[0] = Match { index: itself, ..first };
        }
        Ok(())
    }
}
