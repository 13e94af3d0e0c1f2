//! The arguments of a call, as the `gdam` crate takes them.

use std::path::PathBuf;

use gdam::{Alignment, AnswerOptions, FalseAccept, Inputs, Seen};
use gdam_io::{Protected, SETTINGS, Takes};
use pyo3::prelude::*;

use crate::part::Part;
use crate::runtime::exception;

/// Keywords and their values as text. A list is joined by commas, unless its option may be repeated.
pub struct Options(Vec<(String, String)>);

impl FromPyObject<'_, '_> for Options {
    type Error = PyErr;

    fn extract(keywords: Borrowed<PyAny>) -> PyResult<Self> {
        let mut options = Vec::new();
        for (name, values) in keywords.extract::<Vec<(String, Vec<String>)>>()? {
            let repeats =
                SETTINGS.iter().any(|s| s.name == name && matches!(s.takes, Takes::Many(_)));
            let values = if repeats { values } else { vec![values.join(",")] };
            options.extend(values.into_iter().map(|value| (name.clone(), value)));
        }
        Ok(Self(options))
    }
}

impl Options {
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// Graphs and how to read them: `_inputs.Request`.
pub struct Request<'py> {
    parts: Vec<Part<'py>>,
    options: Options,
    ids: Option<Vec<String>>,
    labels: Option<Vec<String>>,
    seen: Option<Vec<Vec<String>>>,
}

// Written out, since the derived form would turn each of our errors into a `TypeError`.
impl<'py> FromPyObject<'_, 'py> for Request<'py> {
    type Error = PyErr;

    fn extract(request: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = request.py();
        Ok(Self {
            parts: request.getattr(pyo3::intern!(py, "parts"))?.extract()?,
            options: request.getattr(pyo3::intern!(py, "options"))?.extract()?,
            ids: request.getattr(pyo3::intern!(py, "ids"))?.extract()?,
            labels: request.getattr(pyo3::intern!(py, "labels"))?.extract()?,
            seen: request.getattr(pyo3::intern!(py, "seen"))?.extract()?,
        })
    }
}

impl Request<'_> {
    pub fn inputs(&self) -> PyResult<Inputs<'_>> {
        let (ids, labels, seen) = (self.ids.clone(), self.labels.clone(), self.seen.clone());
        let inputs = Inputs { ids, labels, seen, ..Inputs::default() };
        let mut inputs = inputs.with(self.options.pairs()).map_err(exception)?;
        for part in &self.parts {
            inputs.parts.extend(part.inputs()?);
        }
        Ok(inputs)
    }

    /// Where to write a page about these graphs, if it would overwrite none of their files.
    pub fn report(&self, path: Option<PathBuf>) -> PyResult<Report> {
        let files: Vec<_> = self.parts.iter().flat_map(Part::paths).cloned().collect();
        path.iter().try_for_each(|path| Protected(&files).check_page(path)).map_err(exception)?;
        Ok(Report(path))
    }
}

/// The page that was asked for, if any.
pub struct Report(pub Option<PathBuf>);

impl Report {
    pub fn write(
        &self,
        job: &gdam::Job,
        page: impl FnOnce() -> gdam::Result<String>,
    ) -> gdam::Result<()> {
        let Some(path) = &self.0 else { return Ok(()) };
        let page = page()?;
        job.progress().check()?;
        Ok(Protected(&[]).write_page(path, &page)?)
    }
}

/// `drop_unknown`, `partial`, and the nodes that all queries have seen.
#[derive(FromPyObject)]
pub struct Aligning(bool, bool, Option<Vec<String>>);

impl From<Aligning> for Alignment {
    fn from(Aligning(drop_unknown, partial, listed): Aligning) -> Self {
        let unlisted = if partial { Seen::Named } else { Seen::All };
        Self { drop_unknown, seen: listed.map_or(unlisted, Seen::Listed) }
    }
}

/// `top`, `beta`, `exact`, `false_accept`, `among` and `except_`.
#[derive(FromPyObject)]
pub struct Answering(usize, Option<f64>, bool, f64, Vec<String>, Vec<String>);

impl Answering {
    pub fn options(self) -> PyResult<AnswerOptions> {
        let Self(top, beta, exact, rate, among, except) = self;
        let false_accept = FalseAccept::new(rate).map_err(exception)?;
        Ok(AnswerOptions { top, beta, exact, false_accept, among, except })
    }
}
