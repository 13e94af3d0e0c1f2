//! Graphs from Python's arrays and lists, and back.

use std::path::PathBuf;
use std::sync::Arc;

use gdam_io::{GraphBuilder, NamedGraph, Note, named_nodes, numbered_nodes};
use gdam_store::{Error, Protected, Result, in_batches};
use numpy::{
    PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray3, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::reading::Recipe;
use crate::runtime::{compute, exception};

/// Graphs, and the notes on how they were made.
type Made = (Vec<Graph>, Vec<String>);

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

#[pyclass(frozen, from_py_object, module = "gdam._native")]
#[derive(Clone)]
pub struct Graph(pub Arc<NamedGraph>);

impl From<NamedGraph> for Graph {
    fn from(graph: NamedGraph) -> Self {
        Self(Arc::new(graph))
    }
}

impl Graph {
    pub fn to_named(&self) -> NamedGraph {
        NamedGraph::clone(&self.0)
    }
}

#[pymethods]
impl Graph {
    fn nodes(&self) -> &[String] {
        &self.0.nodes
    }

    fn edges<'py>(
        &self,
        py: Python<'py>,
    ) -> (Vector<'py, i64>, Vector<'py, i64>, Vector<'py, f64>) {
        let graph = &self.0.laplacian;
        let ends =
            |end: usize| PyArray1::from_iter(py, graph.pairs().iter().map(|pair| pair[end].into()));
        (ends(0), ends(1), PyArray1::from_slice(py, graph.weights()))
    }

    fn adjacency<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let matrix = self.0.laplacian.to_adjacency().map_err(exception)?;
        PyArray1::from_vec(py, matrix).reshape([self.0.nodes.len(); 2])
    }

    fn write(
        &self,
        py: Python,
        id: &str,
        path: PathBuf,
        format: Option<&str>,
    ) -> PyResult<Vec<String>> {
        compute(py, |_| {
            let format = format.map(str::parse).transpose()?;
            let notes = Protected(&[]).write_graphs(&path, &[(id, &self.0)], format)?;
            Ok(notes.iter().map(Note::to_string).collect())
        })
    }
}

fn node_names(names: Option<Vec<String>>, count: usize) -> Result<Arc<[String]>> {
    match names {
        None => Ok(numbered_nodes(count)?),
        Some(names) if names.len() == count => Ok(named_nodes(names)?),
        Some(names) => Err(Error::Invalid(format!(
            "nodes has {} names, but the matrix has {count} rows",
            names.len()
        ))),
    }
}

fn build(
    recipe: &Recipe,
    make: impl FnOnce(&mut GraphBuilder) -> gdam_io::Result<NamedGraph>,
) -> gdam_io::Result<(Graph, Vec<Note>)> {
    let mut builder = GraphBuilder::new(&recipe.0.read);
    Ok((make(&mut builder)?.into(), builder.into_notes()))
}

fn gather(built: impl IntoIterator<Item = (Graph, Vec<Note>)>) -> Made {
    let (mut graphs, mut merged) = (Vec::new(), Vec::new());
    for (graph, notes) in built {
        graphs.push(graph);
        notes.into_iter().for_each(|note| note.add_to(&mut merged));
    }
    (graphs, merged.iter().map(Note::to_string).collect())
}

/// `stack` is C-contiguous, with square slices. Errors count them from `first`, if that is given.
#[pyfunction]
pub fn from_dense(
    py: Python,
    stack: PyReadonlyArray3<f64>,
    nodes: Option<Vec<String>>,
    recipe: &Recipe,
    first: Option<usize>,
) -> PyResult<Made> {
    let (values, order) = (stack.as_slice()?, stack.shape()[1]);
    compute(py, |watcher| {
        gdam_core::Laplacian::empty(order)?;
        let nodes = node_names(nodes, order)?;
        let one = |&(place, matrix): &(usize, &[f64])| {
            build(recipe, |builder| builder.dense(&nodes, matrix)).map_err(|error| match first {
                Some(first) => error.in_file(format!("graph {}", first + place)).into(),
                None => error.into(),
            })
        };
        let matrices: Vec<_> = values.chunks(order * order).enumerate().collect();
        let all = |batch: &[_]| batch.par_iter().map(one).collect::<Vec<_>>().into_iter().collect();
        in_batches(&matrices, watcher, all).map(gather)
    })
}

#[pyfunction]
pub fn from_sparse(
    py: Python,
    order: usize,
    entries: (PyReadonlyArray1<usize>, PyReadonlyArray1<usize>, PyReadonlyArray1<f64>),
    nodes: Option<Vec<String>>,
    recipe: &Recipe,
) -> PyResult<Made> {
    let (rows, columns, values) =
        (entries.0.as_slice()?, entries.1.as_slice()?, entries.2.as_slice()?);
    compute(py, |_| {
        let nodes = node_names(nodes, order)?;
        let entries = rows.iter().zip(columns).zip(values).map(|((&u, &v), &value)| (u, v, value));
        Ok(gather([build(recipe, |builder| builder.sparse(&nodes, entries))?]))
    })
}

/// The ends of `edges` are places in `nodes`.
#[pyfunction]
pub fn from_edges(
    py: Python,
    nodes: Vec<String>,
    edges: Vec<(usize, usize, f64)>,
    recipe: &Recipe,
) -> PyResult<Made> {
    compute(py, |_| {
        let nodes = named_nodes(nodes)?;
        let name = |node: usize| {
            nodes.get(node).ok_or(gdam_core::Error::NodeOutOfRange { node, nodes: nodes.len() })
        };
        let named = edges.into_iter().map(|(u, v, weight)| Ok((name(u)?, name(v)?, weight)));
        let edges = named.collect::<Result<Vec<_>>>()?;
        Ok(gather([build(recipe, |builder| builder.edges(nodes.iter(), edges))?]))
    })
}
