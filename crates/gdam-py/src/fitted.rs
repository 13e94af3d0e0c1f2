//! The questions that a fitted memory answers.

use std::path::PathBuf;

use gdam::{Alignment, AnswerOptions, FalseAccept, Job, Queries, Result, Trials};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::answer::{Fields, json};
use crate::graph::{Graph, Matrix, to_matrix};
use crate::request::{Aligning, Answering, Report, Request};
use crate::runtime::{compute, compute_apart, exception};

#[pyclass(frozen, module = "gdam._native")]
pub struct Fitted(pub gdam::Fitted);

impl Fitted {
    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        request: Request,
        alignment: Alignment,
        ask: impl FnOnce(&Queries, &Job) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let inputs = request.inputs()?;
        let queries = compute(py, |job| self.0.queries(inputs, &alignment, job))?;
        compute_apart(py, move |job| ask(&queries, job))
    }
}

fn at(beta: Option<f64>) -> AnswerOptions {
    AnswerOptions { beta, ..AnswerOptions::default() }
}

fn table(py: Python<'_>, rows: Vec<Vec<f64>>) -> PyResult<Matrix<'_>> {
    to_matrix(py, rows.concat(), rows.first().map_or(0, Vec::len))
}

#[pymethods]
impl Fitted {
    fn scale(&self) -> PyResult<f64> {
        self.0.scale().map_err(exception)
    }

    fn recall(
        &self,
        py: Python,
        request: Request,
        aligning: Aligning,
        answering: Answering,
        report: Option<PathBuf>,
    ) -> PyResult<Vec<Fields>> {
        let (inputs, report) = (request.inputs()?, request.report(report)?);
        let (alignment, options) = (Alignment::from(aligning), answering.options()?);
        compute(py, |job| {
            let answers = if report.0.is_none() {
                self.0.recall(inputs, &alignment, &options, job)?
            } else {
                let queries = self.0.queries(inputs, &alignment, job)?;
                let answers = queries.recall(&options, job)?;
                report.write(job, || gdam::recall_report(&queries, &answers))?;
                answers
            };
            Ok(answers.into_par_iter().with_min_len(64).map(Fields::from).collect())
        })
    }

    /// Without a `request`, the stored graphs stand in for queries.
    fn evaluate(
        &self,
        py: Python,
        request: Option<(Request, Aligning)>,
        leave_one_out: bool,
        false_accept: f64,
        report: Option<PathBuf>,
    ) -> PyResult<String> {
        let rate = FalseAccept::new(false_accept).map_err(exception)?;
        let (queries, report) = match request {
            None => (None, Report(report)),
            Some((request, aligning)) => {
                let (inputs, report) = (request.inputs()?, request.report(report)?);
                let queries =
                    compute(py, |job| self.0.labelled_queries(inputs, &aligning.into(), job));
                (Some(queries?), report)
            }
        };
        let fitted = self.0.clone();
        compute_apart(py, move |job| {
            let own = if leave_one_out { Trials::LeaveOneOut } else { Trials::Simulated };
            let trials = queries.as_ref().map_or(own, Trials::Queries);
            let evaluation = fitted.evaluate(trials, rate, job)?;
            let switch = format!("memory.geometry = \"{}\"", evaluation.scores.best);
            report.write(job, || fitted.evaluation_report(trials, &evaluation, &switch, job))?;
            json(&evaluation)
        })
    }

    fn check(
        &self,
        py: Python,
        request: Request,
        aligning: Aligning,
        report: Option<PathBuf>,
    ) -> PyResult<String> {
        let (inputs, report) = (request.inputs()?, request.report(report)?);
        compute(py, |job| {
            let checks = self.0.check(inputs, &Alignment::from(aligning).seen, job)?;
            report.write(job, || Ok(gdam::check_report(&checks)))?;
            json(&checks)
        })
    }

    fn audit(&self, py: Python, report: Option<PathBuf>) -> PyResult<String> {
        let fitted = self.0.clone();
        compute_apart(py, move |job| {
            let audit = fitted.audit(job)?;
            Report(report).write(job, || gdam::audit_report(&fitted, &audit, job))?;
            json(&audit)
        })
    }

    fn complete(
        &self,
        py: Python,
        request: Request,
        aligning: Aligning,
        report: Option<PathBuf>,
    ) -> PyResult<(String, Vec<Graph>)> {
        let (inputs, report) = (request.inputs()?, request.report(report)?);
        compute(py, |job| {
            let completions = self.0.complete(inputs, &Alignment::from(aligning).seen, job)?;
            report.write(job, || gdam::completion_report(&completions))?;
            Ok((json(&completions)?, completions.into_iter().map(|one| one.graph.into()).collect()))
        })
    }

    fn pairwise<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        let fitted = self.0.clone();
        let square = compute_apart(py, move |job| fitted.distances(job))?;
        let count = square.len().isqrt();
        to_matrix(py, square, count)
    }

    fn distances<'py>(
        &self,
        py: Python<'py>,
        request: Request,
        aligning: Aligning,
        exact: bool,
    ) -> PyResult<Matrix<'py>> {
        let options = AnswerOptions { exact, ..AnswerOptions::default() };
        table(
            py,
            self.ask(py, request, aligning.into(), move |all, job| all.distances(&options, job))?,
        )
    }

    fn gibbs_weights(
        &self,
        py: Python,
        request: Request,
        beta: Option<f64>,
    ) -> PyResult<Vec<Vec<f64>>> {
        self.ask(py, request, Alignment::default(), move |all, job| {
            all.gibbs_weights(&at(beta), job)
        })
    }

    fn energies(&self, py: Python, request: Request, beta: Option<f64>) -> PyResult<Vec<f64>> {
        self.ask(py, request, Alignment::default(), move |all, job| all.energies(&at(beta), job))
    }

    fn steps(&self, py: Python, request: Request, beta: Option<f64>) -> PyResult<Vec<Graph>> {
        let steps =
            self.ask(py, request, Alignment::default(), move |all, job| all.steps(&at(beta), job))?;
        Ok(steps.into_iter().map(Graph::from).collect())
    }
}
