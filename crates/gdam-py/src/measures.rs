//! The paper's quantities on graphs that are in no memory.

use gdam_core::{Laplacian, Solver};
use gdam_store::in_batches;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::graph::Graph;
use crate::runtime::compute;

pub fn solver(exact: bool) -> Solver {
    if exact { Solver::Dense } else { Solver::Fast }
}

fn aligned(graphs: &[Graph]) -> gdam_store::Result<Vec<gdam_io::NamedGraph>> {
    gdam_store::align(graphs.iter().map(Graph::to_named).collect())
}

/// Measures two graphs over the union of their nodes.
fn between(
    py: Python,
    a: Graph,
    b: Graph,
    measure: impl FnOnce(&Laplacian, &Laplacian) -> gdam_core::Result<f64> + Send,
) -> PyResult<f64> {
    compute(py, |_| {
        if a.0.nodes == b.0.nodes {
            return Ok(measure(&a.0.laplacian, &b.0.laplacian)?);
        }
        let both = aligned(&[a, b])?;
        Ok(measure(&both[0].laplacian, &both[1].laplacian)?)
    })
}

#[pyfunction]
pub fn distance(py: Python, a: Graph, b: Graph, exact: bool) -> PyResult<f64> {
    between(py, a, b, |a, b| a.distance_with(b, solver(exact)))
}

#[pyfunction]
pub fn eigenvalue_error(py: Python, a: Graph, b: Graph) -> PyResult<f64> {
    between(py, a, b, gdam_eval::eigenvalue_error)
}

#[pyfunction]
pub fn sin_theta_error(py: Python, a: Graph, b: Graph, k: usize) -> PyResult<f64> {
    between(py, a, b, |a, b| gdam_eval::sin_theta_error(a, b, k))
}

#[pyfunction]
pub fn diffusion_error(py: Python, a: Graph, b: Graph, tau: f64) -> PyResult<f64> {
    between(py, a, b, |a, b| gdam_eval::diffusion_error(a, b, tau))
}

#[pyfunction]
pub fn pairwise_distances(
    py: Python<'_>,
    graphs: Vec<Graph>,
    exact: bool,
) -> PyResult<Bound<'_, PyArray2<f64>>> {
    let count = graphs.len();
    let table = compute(py, |watcher| {
        let graphs: Vec<_> = aligned(&graphs)?.into_iter().map(|graph| graph.laplacian).collect();
        let row = |&row: &usize| Ok(graphs[row].distances_to(&graphs[row + 1..], solver(exact))?);
        let rows: Vec<usize> = (0..count).collect();
        let upper =
            in_batches(&rows, watcher, |rows| rows.par_iter().with_max_len(1).map(row).collect())?;
        let entry =
            |i: usize, j: usize| if i == j { 0.0 } else { upper[i.min(j)][i.abs_diff(j) - 1] };
        Ok((0..count * count).map(|at| entry(at / count, at % count)).collect())
    })?;
    PyArray1::from_vec(py, table).reshape([count; 2])
}

#[pyfunction]
pub fn spectrum(py: Python, graph: Graph) -> PyResult<Vec<f64>> {
    compute(py, |_| Ok(graph.0.laplacian.spectrum()?))
}

#[pyfunction]
pub fn fiedler_vector(py: Python, graph: Graph) -> PyResult<Vec<f64>> {
    compute(py, |_| Ok(gdam_eval::fiedler_vector(&graph.0.laplacian)?.vector))
}

#[pyfunction]
pub fn dirichlet_energy(py: Python, graph: Graph, signal: Vec<f64>) -> PyResult<f64> {
    compute(py, |_| Ok(graph.0.laplacian.dirichlet_energy(&signal)?))
}
