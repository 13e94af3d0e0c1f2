//! How far apart two graphs are.

use gdam_core::Solver;
use gdam_eval::{diffusion_error, eigenvalue_error};
use gdam_io::NamedGraph;
use serde::Serialize;

use crate::{Result, align};

/// Whole spectra cost O(n³), which above this many nodes is too long to wait for unasked.
pub const MAX_SPECTRUM_NODES: usize = 3_000;

/// Two graphs over the union of their nodes. It serialises to `gdam compare --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    /// ‖L_A − L_B‖op.
    pub distance: f64,
    /// The largest difference between two eigenvalues of the same rank. It is at most the
    /// distance, and `None` above [`MAX_SPECTRUM_NODES`].
    pub eigenvalue_error: Option<f64>,
    /// ‖exp(−τ L_A) − exp(−τ L_B)‖op. It is at most τ times the distance, and `None` likewise.
    pub diffusion_error: Option<f64>,
    /// τ.
    pub diffusion_time: f64,
    /// The nodes that either graph has.
    pub nodes: usize,
    /// The nodes that both have.
    pub shared_nodes: usize,
}

/// Compares two graphs by node name; a node that one lacks is isolated in it.
pub fn compare(a: NamedGraph, b: NamedGraph, diffusion_time: f64) -> Result<Comparison> {
    let named = a.nodes.len() + b.nodes.len();
    let aligned = align(vec![a, b])?;
    let (a, b) = (&aligned[0].laplacian, &aligned[1].laplacian);
    let nodes = a.node_count();
    let small = nodes <= MAX_SPECTRUM_NODES;
    let (eigenvalues, diffusion) = rayon::join(
        || small.then(|| eigenvalue_error(a, b)).transpose(),
        || small.then(|| diffusion_error(a, b, diffusion_time)).transpose(),
    );
    Ok(Comparison {
        distance: a.distance_with(b, Solver::Fast)?,
        eigenvalue_error: eigenvalues?,
        diffusion_error: diffusion?,
        diffusion_time,
        nodes,
        shared_nodes: named - nodes,
    })
}
