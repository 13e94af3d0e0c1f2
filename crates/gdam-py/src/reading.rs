//! Reading files.

use std::path::PathBuf;

use gdam_io::{Source, read_labels};
use gdam_store::{Entry, Selection, label_by_pattern, label_by_table, load};
use pyo3::prelude::*;

use crate::graph::Graph;
use crate::runtime::{compute, exception};

/// An ID, a label and a graph.
pub type Item = (String, String, Graph);

pub fn to_entries(items: Vec<Item>) -> Vec<Entry> {
    items
        .into_iter()
        .map(|(id, label, graph)| Entry { id, label, graph: graph.to_named() })
        .collect()
}

pub fn to_item(Entry { id, label, graph }: Entry) -> Item {
    (id, label, graph.into())
}

#[pyclass(frozen, module = "gdam._native")]
pub struct Recipe(pub gdam_store::Recipe);

#[pymethods]
impl Recipe {
    /// The command's flags and values, with what they leave open taken from `stored`.
    #[new]
    fn new(settings: Vec<(String, String)>, stored: Option<&Self>) -> PyResult<Self> {
        let mut recipe = gdam_store::Recipe::default();
        settings.iter().try_for_each(|(flag, value)| recipe.set(flag, value)).map_err(exception)?;
        Ok(Self(match stored {
            Some(stored) => recipe.or(&stored.0),
            None => recipe,
        }))
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        self.0.settings()
    }
}

/// `selection` is `--where`, `--include` and `--models`. Labels are found only if `labelled`.
#[pyfunction]
pub fn read(
    py: Python,
    paths: Vec<PathBuf>,
    recipe: &Recipe,
    selection: (Vec<String>, Vec<String>, Option<String>),
    labelled: bool,
    label_table: Option<PathBuf>,
) -> PyResult<(Vec<Item>, Vec<String>)> {
    compute(py, |watcher| {
        let (filters, include, models) = selection;
        let filters = filters.iter().map(|filter| filter.parse()).collect::<Result<_, _>>()?;
        let models = models.as_deref().map(str::parse).transpose()?;
        let except = label_table.iter().cloned().collect();
        let selection = Selection { filters, include, except, models };
        let mut loaded = load(&paths, &recipe.0, &selection, watcher)?;
        if let Some(source) = label_table.map(Source::path) {
            label_by_table(&mut loaded.entries, &read_labels(&source)?, source.name())?;
        } else if let Some(pattern) = recipe.0.label_pattern.as_ref().filter(|_| labelled) {
            label_by_pattern(&mut loaded.entries, pattern)?;
        }
        Ok((loaded.entries.into_iter().map(to_item).collect(), loaded.notes))
    })
}
