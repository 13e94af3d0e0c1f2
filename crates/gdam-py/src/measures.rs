//! Calls on graphs that are in no memory.

use std::path::PathBuf;

use gdam::{Entry, Job, Laplacian, Result};
use gdam_core::Solver;
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::answer::json;
use crate::graph::{Item, Matrix, Vector, to_item, to_matrix};
use crate::request::Request;
use crate::runtime::{compute, compute_apart};

/// A row of the table of distances looks for Ctrl-C after this many.
const ROW_PIECE: usize = 64;

fn solver(exact: bool) -> Solver {
    if exact { Solver::Dense } else { Solver::Fast }
}

fn entries(py: Python, request: &Request) -> PyResult<Vec<Entry>> {
    let inputs = request.inputs()?;
    compute(py, |job| inputs.read(job))
}

fn exactly<const N: usize>(py: Python, request: &Request) -> PyResult<[Entry; N]> {
    entries(py, request)?.try_into().map_err(|all: Vec<_>| {
        let wanted = if N == 1 { "one graph" } else { "one graph on each side" };
        PyValueError::new_err(format!("expected {wanted}, but got {} in all", all.len()))
    })
}

/// The graphs over the union of their nodes.
fn aligned(entries: impl IntoIterator<Item = Entry>) -> Result<Vec<Laplacian>> {
    let mut graphs: Vec<_> = entries.into_iter().map(|entry| entry.graph).collect();
    if graphs.windows(2).any(|two| two[0].nodes != two[1].nodes) {
        graphs = gdam_io::align(graphs)?;
    }
    Ok(graphs.into_iter().map(|graph| graph.laplacian).collect())
}

/// A measure of the `N` graphs of `request`.
fn measure<const N: usize, T: Send + 'static>(
    py: Python,
    request: Request,
    measure: impl FnOnce(&[Laplacian]) -> gdam_core::Result<T> + Send + 'static,
) -> PyResult<T> {
    let entries = exactly::<N>(py, &request)?;
    compute_apart(py, |_| Ok(measure(&aligned(entries)?)?))
}

#[pyfunction]
pub fn read(py: Python, request: Request) -> PyResult<Vec<Item>> {
    Ok(entries(py, &request)?.into_iter().map(to_item).collect())
}

#[pyfunction]
pub fn compare(
    py: Python,
    request: Request,
    tau: f64,
    report: Option<PathBuf>,
) -> PyResult<String> {
    let (report, [a, b]) = (request.report(report)?, exactly(py, &request)?);
    compute_apart(py, move |job| {
        let comparison = gdam::compare(a.graph, b.graph, tau)?;
        report.write(job, || Ok(gdam::comparison_report(&a.id, &b.id, &comparison)))?;
        json(&comparison)
    })
}

#[pyfunction]
pub fn distance(py: Python, request: Request, exact: bool) -> PyResult<f64> {
    measure::<2, _>(py, request, move |two| two[0].distance_with(&two[1], solver(exact)))
}

#[pyfunction]
pub fn eigenvalue_error(py: Python, request: Request) -> PyResult<f64> {
    measure::<2, _>(py, request, |two| gdam_eval::eigenvalue_error(&two[0], &two[1]))
}

#[pyfunction]
pub fn sin_theta_error(py: Python, request: Request, k: usize) -> PyResult<f64> {
    measure::<2, _>(py, request, move |two| gdam_eval::sin_theta_error(&two[0], &two[1], k))
}

#[pyfunction]
pub fn diffusion_error(py: Python, request: Request, tau: f64) -> PyResult<f64> {
    measure::<2, _>(py, request, move |two| gdam_eval::diffusion_error(&two[0], &two[1], tau))
}

#[pyfunction]
pub fn spectrum<'py>(py: Python<'py>, request: Request) -> PyResult<Vector<'py, f64>> {
    Ok(PyArray1::from_vec(py, measure::<1, _>(py, request, |one| one[0].spectrum())?))
}

#[pyfunction]
pub fn fiedler_vector<'py>(py: Python<'py>, request: Request) -> PyResult<Vector<'py, f64>> {
    let fiedler = measure::<1, _>(py, request, |one| gdam_eval::fiedler_vector(&one[0]))?;
    Ok(PyArray1::from_vec(py, fiedler.vector))
}

#[pyfunction]
pub fn dirichlet_energy(py: Python, request: Request, signal: Vec<f64>) -> PyResult<f64> {
    measure::<1, _>(py, request, move |one| one[0].dirichlet_energy(&signal))
}

#[pyfunction]
pub fn pairwise_distances<'py>(
    py: Python<'py>,
    request: Request,
    exact: bool,
) -> PyResult<Matrix<'py>> {
    let entries = entries(py, &request)?;
    let count = entries.len();
    let table = compute_apart(py, move |job| square(&aligned(entries)?, solver(exact), job))?;
    to_matrix(py, table, count)
}

fn square(graphs: &[Laplacian], solver: Solver, job: &Job) -> Result<Vec<f64>> {
    let (count, mut table) = (graphs.len(), Vec::new());
    table.try_reserve_exact(count * count).map_err(|cause| gdam_io::message![cause.to_string()])?;
    table.resize(count * count, 0.0);
    let fill = |(row, cells): (usize, &mut [f64])| -> Result<()> {
        for (others, cells) in
            graphs[..row].chunks(ROW_PIECE).zip(cells[..row].chunks_mut(ROW_PIECE))
        {
            job.progress().check()?;
            cells.copy_from_slice(&graphs[row].distances_to(others, solver)?);
        }
        Ok(())
    };
    table.par_chunks_mut(count.max(1)).enumerate().with_max_len(1).try_for_each(fill)?;
    for (i, j) in (0..count).flat_map(|i| (0..i).map(move |j| (i, j))) {
        table[j * count + i] = table[i * count + j];
    }
    Ok(table)
}
