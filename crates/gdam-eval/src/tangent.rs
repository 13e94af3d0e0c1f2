//! The tangent space of correlation matrices: the strongest usual way to compare signed graphs.
//!
//! It is the plain textbook method, and shares no code with the geometry that it is a baseline for.

use faer::{Mat, MatRef};
use gdam_core::{Eigen, Kind, Laplacian, Progress, Result, symmetric_eigen};
use rayon::prelude::*;

/// Added to the diagonal of each correlation matrix, which may be singular.
const RIDGE: f64 = 0.1;
/// The mean is that of at most this many graphs, evenly spaced.
const AVERAGED: usize = 128;

/// The tangent space at the log-Euclidean mean M of some undirected graphs.
pub(crate) struct Tangent {
    /// M^(−½).
    whitening: Mat<f64>,
}

impl Tangent {
    /// There must be at least one graph.
    pub fn new(graphs: &[&Laplacian], progress: &Progress) -> Result<Self> {
        let nodes = graphs[0].node_count();
        let averaged: Vec<_> = graphs.iter().step_by(graphs.len().div_ceil(AVERAGED)).collect();
        let mut sum = Mat::zeros(nodes, nodes);
        for batch in averaged.chunks(rayon::current_num_threads()) {
            progress.check()?;
            let logs = batch.par_iter().map(|graph| Ok(apply(&correlations(graph)?, f64::ln)));
            logs.collect::<Result<Vec<_>>>()?.iter().for_each(|log| sum += log);
        }
        let count = averaged.len() as f64;
        Ok(Self { whitening: apply(&decompose(sum.as_ref())?, |sum| (-0.5 * sum / count).exp()) })
    }

    /// log(M^(−½) C M^(−½)) off its diagonal, as a graph.
    pub fn embed(&self, graph: &Laplacian) -> Result<Laplacian> {
        let whitened =
            &self.whitening * apply(&correlations(graph)?, |value| value) * &self.whitening;
        let log = apply(&decompose(whitened.as_ref())?, |value| value.max(f64::EPSILON).ln());
        let nodes = graph.node_count();
        let pairs = (0..nodes).flat_map(|u| (u + 1..nodes).map(move |v| (u, v)));
        let kind = Kind { signed: true, directed: false };
        Laplacian::of_kind(kind, nodes, pairs.map(|(u, v)| (u, v, log[(v, u)])))
    }
}

/// C = W + (1 + ridge) I. Weights that no correlation matrix has are scaled down until one does.
fn correlations(graph: &Laplacian) -> Result<Eigen> {
    let mut eigen = symmetric_eigen(graph.node_count(), &graph.to_adjacency()?)?;
    let scale = (-eigen.values[0]).max(1.0);
    eigen.values.iter_mut().for_each(|value| *value = *value / scale + 1.0 + RIDGE);
    Ok(eigen)
}

fn decompose(matrix: MatRef<f64>) -> Result<Eigen> {
    let order = matrix.nrows();
    let lower = |at: usize| matrix[((at / order).max(at % order), (at / order).min(at % order))];
    symmetric_eigen(order, &(0..order * order).map(lower).collect::<Vec<_>>())
}

fn apply(eigen: &Eigen, function: impl Fn(f64) -> f64) -> Mat<f64> {
    let order = eigen.values.len();
    let values: Vec<f64> = eigen.values.iter().copied().map(function).collect();
    let vectors = Mat::from_fn(order, order, |row, k| eigen.vectors[k][row]);
    Mat::from_fn(order, order, |row, k| vectors[(row, k)] * values[k]) * vectors.transpose()
}
