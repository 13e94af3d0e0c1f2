//! What a store says about queries that are aligned with it.

use std::path::PathBuf;
use std::sync::Arc;

use gdam_core::{Laplacian, Memory, RecallOptions, Temperature};
use gdam_io::NamedGraph;
use gdam_store::{
    Answer, Error, Protected, Query, Store, Trials, evaluation_report, recall_report,
};
use pyo3::prelude::*;

use crate::graph::Graph;
use crate::measures::solver;
use crate::runtime::compute;

/// `top`, `beta` and `exact`.
type Options = (usize, Option<f64>, bool);

/// The fields of `gdam.Result`, in order.
type Fields = (
    String,
    &'static str,
    String,
    Option<String>,
    Vec<(String, String, f64, f64)>,
    usize,
    &'static str,
    f64,
    f64,
    f64,
    Graph,
);

fn options((top, beta, exact): Options) -> RecallOptions {
    let temperature = beta.map_or(Temperature::Auto, Temperature::Relative);
    RecallOptions { top, temperature, solver: solver(exact), ..RecallOptions::default() }
}

fn fields(answer: Answer) -> Fields {
    let Answer { query, judgement, matches, steps, outcome, energy, graph, .. } = answer;
    let matches =
        matches.into_iter().map(|found| (found.id, found.label, found.distance, found.weight));
    (
        query,
        judgement.verdict.name(),
        judgement.reason,
        judgement.guarantee,
        matches.collect(),
        steps,
        outcome.name(),
        energy,
        answer.dropped_share,
        answer.distance_error,
        graph.into(),
    )
}

#[pyclass(frozen, module = "gdam._native")]
pub struct Queries {
    pub store: Arc<Store>,
    pub queries: Vec<Query>,
}

impl Queries {
    fn each<T: Send>(
        &self,
        py: Python,
        ask: impl Fn(&Memory, &Laplacian) -> gdam_core::Result<T> + Sync,
    ) -> PyResult<Vec<T>> {
        compute(py, |_| {
            self.queries.iter().map(|query| Ok(ask(self.store.memory()?, &query.graph)?)).collect()
        })
    }
}

#[pymethods]
impl Queries {
    fn any_partial(&self) -> bool {
        self.queries.iter().any(|query| query.seen.is_some())
    }

    fn recall(
        &self,
        py: Python,
        settings: Options,
        report: Option<PathBuf>,
    ) -> PyResult<Vec<Fields>> {
        compute(py, |watcher| {
            let answers = self.store.recall(&self.queries, &options(settings), watcher)?;
            if let Some(path) = report {
                let page = recall_report(&self.store, &self.queries, &answers)?;
                Protected(&[]).write_page(&path, &page)?;
            }
            Ok(answers.into_iter().map(fields).collect())
        })
    }

    /// The evaluation as JSON. Unless the queries are `given`, the stored graphs stand in.
    fn evaluate(
        &self,
        py: Python,
        given: bool,
        leave_one_out: bool,
        report: Option<PathBuf>,
    ) -> PyResult<String> {
        compute(py, |watcher| {
            let trials = match (given, leave_one_out) {
                (true, true) => {
                    return Err(Error::Invalid("give queries or leave_one_out, not both".into()));
                }
                (true, false) => Trials::Queries(&self.queries),
                (false, true) => Trials::LeaveOneOut,
                (false, false) => Trials::Simulated,
            };
            let evaluation = self.store.evaluate(trials, watcher)?;
            if let Some(path) = report {
                let switch = format!("memory.geometry = \"{}\"", evaluation.best);
                Protected(&[]).write_page(&path, &evaluation_report(&evaluation, &switch))?;
            }
            serde_json::to_string(&evaluation).map_err(|cause| Error::Invalid(cause.to_string()))
        })
    }

    fn distances(&self, py: Python, exact: bool) -> PyResult<Vec<Vec<f64>>> {
        self.each(py, |memory, query| memory.distances(query, solver(exact)))
    }

    fn energy(&self, py: Python, settings: Options) -> PyResult<Vec<f64>> {
        self.each(py, |memory, query| memory.energy(query, &options(settings)))
    }

    fn gibbs_weights(&self, py: Python, settings: Options) -> PyResult<Vec<Vec<f64>>> {
        self.each(py, |memory, query| memory.gibbs_weights(query, &options(settings)))
    }

    fn step(&self, py: Python, settings: Options) -> PyResult<Vec<Graph>> {
        self.each(py, |memory, query| {
            let laplacian = memory.step(query, &options(settings))?;
            Ok(NamedGraph { nodes: self.store.nodes().into(), laplacian }.into())
        })
    }
}
