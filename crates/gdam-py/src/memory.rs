//! A memory at one moment. A change gives a new one, so threads need share no lock here.

use std::path::{PathBuf, absolute};

use gdam::{AddOptions, Job, Output, Result};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::fitted::Fitted;
use crate::graph::{Item, to_item};
use crate::request::{Options, Request};
use crate::runtime::{compute, compute_apart, exception};

#[pyclass(frozen, module = "gdam._native")]
pub struct Memory(gdam::Memory);

impl Memory {
    fn changed(
        &self,
        py: Python,
        change: impl FnOnce(&mut gdam::Memory, &Job) -> Result<()> + Send,
    ) -> PyResult<Self> {
        let mut memory = self.0.clone();
        compute(py, |job| change(&mut memory, job))?;
        Ok(Self(memory))
    }
}

#[pymethods]
impl Memory {
    #[new]
    fn new(geometry: &str, options: Options) -> PyResult<Self> {
        let geometry = geometry.parse().map_err(exception)?;
        gdam::Memory::with_options(geometry, options.pairs()).map(Self).map_err(exception)
    }

    /// Opens a store, which is made like this memory if it is missing.
    fn open(&self, py: Python, path: PathBuf) -> PyResult<Self> {
        let path = absolute(path)?;
        compute(py, |job| gdam::Memory::open_or_create(path, &self.0, job)).map(Self)
    }

    #[staticmethod]
    fn open_at(py: Python, path: PathBuf, snapshot: &str) -> PyResult<Self> {
        let snapshot = to_snapshot(snapshot)?;
        compute(py, |_| gdam::Memory::open_at(path, snapshot)).map(Self)
    }

    #[staticmethod]
    fn verify(py: Python, path: PathBuf) -> PyResult<Self> {
        let path = absolute(path)?;
        compute(py, |job| gdam::Memory::verify(path, job)).map(Self)
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        compute_apart(py, |_| gdam::Memory::load(path)).map(Self)
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8], known_files: Vec<(PathBuf, String)>) -> PyResult<Self> {
        let known = known_files.into_iter().map(|(path, text)| Ok((path, to_snapshot(&text)?)));
        let (bytes, known) = (bytes.to_vec(), known.collect::<PyResult<_>>()?);
        compute_apart(py, |_| gdam::Memory::from_bytes(bytes, known)).map(Self)
    }

    fn known_files(&self) -> Vec<(PathBuf, String)> {
        self.0.known_files().iter().map(|(path, state)| (path.clone(), state.to_string())).collect()
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        let memory = self.0.clone();
        compute_apart(py, move |_| memory.to_bytes())
    }

    fn save(&self, py: Python, path: PathBuf, overwrite: bool) -> PyResult<Self> {
        self.changed(py, |memory, job| memory.save(path, overwrite, job))
    }

    fn add(&self, py: Python, request: Request, replace: bool, mean: bool) -> PyResult<Self> {
        let inputs = request.inputs()?;
        self.changed(py, |memory, job| memory.add(inputs, &AddOptions { replace, mean }, job))
    }

    fn remove(
        &self,
        py: Python,
        patterns: Vec<String>,
        keep_last: Option<usize>,
    ) -> PyResult<Self> {
        self.changed(py, |memory, job| memory.remove(&patterns, keep_last, job).map(drop))
    }

    fn with_geometry(&self, py: Python, geometry: &str) -> PyResult<Self> {
        self.changed(py, |memory, job| memory.set_geometry(geometry.parse()?, job))
    }

    fn compact(&self, py: Python) -> PyResult<Self> {
        self.changed(py, gdam::Memory::compact)
    }

    /// This memory with its fit, which later changes build on, and the same ready to answer.
    fn fit(&self, py: Python) -> PyResult<(Self, Fitted)> {
        let mut memory = self.0.clone();
        compute_apart(py, |job| memory.fit(job).map(|fitted| (Self(memory), Fitted(fitted))))
    }

    fn read(&self, py: Python, request: Request) -> PyResult<Vec<Item>> {
        let inputs = request.inputs()?;
        Ok(compute(py, |job| self.0.read(inputs, job))?.into_iter().map(to_item).collect())
    }

    fn export(
        &self,
        py: Python,
        patterns: Vec<String>,
        out: Option<PathBuf>,
        format: Option<&str>,
    ) -> PyResult<Vec<Item>> {
        compute(py, |job| {
            let checked = |entry| job.progress().check().map_err(Into::into).and(entry);
            let entries: Vec<_> = self.0.entries(&patterns)?.map(checked).collect::<Result<_>>()?;
            if let Some(path) = &out {
                let output =
                    Output { path, format: format.map(str::parse).transpose()?, inputs: &[] };
                output.write(self.0.entries_for(&output, &patterns)?, job)?;
            }
            Ok(entries.into_iter().map(to_item).collect())
        })
    }

    fn file(&self) -> Option<(PathBuf, String)> {
        self.0.file().map(|(path, snapshot)| (path.to_owned(), snapshot.to_string()))
    }

    fn options(&self) -> Vec<(String, String)> {
        let owned = |(name, value): (&str, &str)| (name.replace('-', "_"), value.to_owned());
        self.0.recipe().settings().into_iter().map(owned).collect()
    }

    fn geometry(&self) -> &'static str {
        self.0.geometry().name()
    }

    fn is_directed(&self) -> bool {
        self.0.is_directed()
    }

    fn is_signed(&self) -> bool {
        self.0.is_signed()
    }

    fn count(&self) -> usize {
        self.0.len()
    }

    fn contains(&self, id: &str) -> PyResult<bool> {
        self.0.contains(id).map_err(exception)
    }

    fn nodes(&self) -> PyResult<&[String]> {
        self.0.nodes().map_err(exception)
    }

    fn ids(&self) -> PyResult<Vec<&str>> {
        self.0.ids().map_err(exception)
    }

    fn labels(&self) -> PyResult<Vec<&str>> {
        self.0.labels().map_err(exception)
    }

    fn get(&self, id: &str) -> PyResult<Item> {
        self.0.get(id).map(to_item).map_err(exception)
    }
}

fn to_snapshot(text: &str) -> PyResult<gdam::Snapshot> {
    text.parse().map_err(|_| PyValueError::new_err(format!("{text:?} is not a snapshot")))
}
