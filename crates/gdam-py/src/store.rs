//! A store that several Python threads may share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use gdam_store::{Alignment, Result, Seen, mean_by_label};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyBytes;

use crate::queries::Queries;
use crate::reading::{Item, Recipe, to_entries, to_item};
use crate::runtime::{compute, exception};

/// Readers take a snapshot and hold no lock. A change copies the store only if one is in use.
#[pyclass(frozen, module = "gdam._native")]
pub struct Store(Mutex<Arc<gdam_store::Store>>);

impl Store {
    fn holding(store: gdam_store::Store) -> Self {
        Self(Mutex::new(Arc::new(store)))
    }

    fn snapshot(&self, py: Python) -> Arc<gdam_store::Store> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn change(
        &self,
        py: Python,
        change: impl FnOnce(&mut gdam_store::Store) -> Result<()> + Send,
    ) -> PyResult<()> {
        compute(py, |_| {
            change(Arc::make_mut(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
        })
    }
}

#[pymethods]
impl Store {
    #[new]
    fn new(geometry: &str, recipe: &Recipe) -> PyResult<Self> {
        Ok(Self::holding(gdam_store::Store::new(geometry.parse().map_err(exception)?, &recipe.0)))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        compute(py, |_| gdam_store::Store::load(path)).map(Self::holding)
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8]) -> PyResult<Self> {
        compute(py, |_| gdam_store::Store::from_bytes(bytes)).map(Self::holding)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let store = self.snapshot(py);
        compute(py, |_| store.save(path))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let store = self.snapshot(py);
        Ok(PyBytes::new(py, &compute(py, |_| store.to_bytes())?))
    }

    fn add(&self, py: Python, items: Vec<Item>, replace: bool, mean: bool) -> PyResult<()> {
        self.change(py, |store| {
            let entries = to_entries(items);
            store.add(if mean { mean_by_label(entries)? } else { entries }, replace)
        })
    }

    fn remove(&self, py: Python, ids: Vec<String>) -> PyResult<()> {
        self.change(py, |store| store.remove(&ids))
    }

    fn set_geometry(&self, py: Python, geometry: &str) -> PyResult<()> {
        self.change(py, |store| store.set_geometry(geometry.parse()?))
    }

    fn geometry(&self, py: Python) -> &'static str {
        self.snapshot(py).geometry().name()
    }

    fn recipe(&self, py: Python) -> Recipe {
        Recipe(self.snapshot(py).recipe().clone())
    }

    fn count(&self, py: Python) -> usize {
        self.snapshot(py).len()
    }

    fn contains(&self, py: Python, id: &str) -> bool {
        self.snapshot(py).contains(id)
    }

    fn nodes(&self, py: Python) -> Vec<String> {
        self.snapshot(py).nodes().to_vec()
    }

    fn ids(&self, py: Python) -> Vec<String> {
        self.snapshot(py).ids().map(String::from).collect()
    }

    fn labels(&self, py: Python) -> Vec<String> {
        self.snapshot(py).labels().map(String::from).collect()
    }

    fn get(&self, py: Python, id: &str) -> PyResult<Item> {
        self.snapshot(py).get(id).map(to_item).map_err(exception)
    }

    fn scale(&self, py: Python) -> PyResult<f64> {
        let store = self.snapshot(py);
        compute(py, |_| Ok(store.memory()?.scale()?))
    }

    fn align(
        &self,
        py: Python,
        items: Vec<Item>,
        drop_unknown: bool,
        partial: bool,
        seen: Option<Vec<String>>,
    ) -> PyResult<Queries> {
        let seen = seen.map_or(if partial { Seen::Named } else { Seen::All }, Seen::Listed);
        let store = self.snapshot(py);
        let queries =
            compute(py, |_| store.align(to_entries(items), &Alignment { drop_unknown, seen }))?;
        Ok(Queries { store, queries })
    }
}
