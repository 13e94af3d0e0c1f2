//! Graphs on their way out to Python.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use gdam::{Answer, Entry, Laplacian, NamedGraph, Output};
use gdam_core::Kind;
use gdam_io::named_nodes;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::runtime::{compute, exception};

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;
pub type Matrix<'py> = Bound<'py, PyArray2<f64>>;

/// An ID, a label and a graph.
pub type Item = (String, String, Graph);

pub fn to_item(Entry { id, label, graph }: Entry) -> Item {
    (id, label, graph.into())
}

pub fn to_matrix(py: Python<'_>, values: Vec<f64>, columns: usize) -> PyResult<Matrix<'_>> {
    let rows = values.len().checked_div(columns).unwrap_or(0);
    PyArray1::from_vec(py, values).reshape([rows, columns])
}

#[pyclass(frozen, module = "gdam._native")]
pub struct Graph(Held);

enum Held {
    Whole(NamedGraph),
    /// Most answers are never asked for their graph, so it is read from the store on first use.
    Recalled(Box<Answer>, OnceLock<NamedGraph>),
}

impl From<NamedGraph> for Graph {
    fn from(graph: NamedGraph) -> Self {
        Self(Held::Whole(graph))
    }
}

impl From<Answer> for Graph {
    fn from(answer: Answer) -> Self {
        Self(Held::Recalled(Box::new(answer), OnceLock::new()))
    }
}

impl Graph {
    pub fn named(&self) -> PyResult<&NamedGraph> {
        match &self.0 {
            Held::Whole(graph) => Ok(graph),
            Held::Recalled(answer, kept) => match kept.get() {
                Some(graph) => Ok(graph),
                None => answer.graph().map(|graph| kept.get_or_init(|| graph)).map_err(exception),
            },
        }
    }
}

#[pymethods]
impl Graph {
    /// Undoes the four methods below.
    #[new]
    fn new(
        nodes: Vec<String>,
        edges: (PyReadonlyArray1<u32>, PyReadonlyArray1<u32>, PyReadonlyArray1<f64>),
        directed: bool,
        unseen: Vec<usize>,
    ) -> PyResult<Self> {
        let ends = edges.0.as_slice()?.iter().zip(edges.1.as_slice()?);
        let pairs = ends.map(|(&u, &v)| [u, v]).collect();
        let kind = Kind { signed: true, directed };
        let laplacian = Laplacian::from_sorted_of_kind(kind, nodes.len(), pairs, edges.2.to_vec()?)
            .and_then(|graph| graph.with_unseen(unseen))
            .map_err(exception)?;
        let nodes: Arc<[String]> = named_nodes(nodes).map_err(exception)?;
        Ok(NamedGraph { nodes, laplacian }.into())
    }

    fn nodes(&self) -> PyResult<&[String]> {
        Ok(&self.named()?.nodes)
    }

    fn edges<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Vector<'py, u32>, Vector<'py, u32>, Vector<'py, f64>)> {
        let graph = &self.named()?.laplacian;
        let ends = |end: usize| PyArray1::from_iter(py, graph.pairs().iter().map(|pair| pair[end]));
        Ok((ends(0), ends(1), PyArray1::from_slice(py, graph.weights())))
    }

    fn is_directed(&self) -> PyResult<bool> {
        Ok(self.named()?.laplacian.is_directed())
    }

    fn unseen(&self) -> PyResult<&[u32]> {
        Ok(self.named()?.laplacian.unseen())
    }

    fn adjacency<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        let graph = &self.named()?.laplacian;
        to_matrix(py, graph.to_adjacency().map_err(exception)?, graph.node_count())
    }

    fn write(&self, py: Python, id: &str, path: PathBuf, format: Option<&str>) -> PyResult<()> {
        let entries = vec![Entry::new(id, self.named()?.clone())];
        compute(py, |job| {
            let format = format.map(str::parse).transpose()?;
            Output { path: &path, format, inputs: &[] }.write(entries, job)
        })
    }
}
