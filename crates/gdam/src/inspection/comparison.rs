//! How far apart two graphs are, and what changed.

use gdam_core::Solver;
use gdam_eval::{diffusion_error, eigenvalue_error};
use gdam_io::{NamedGraph, align};
use serde::Serialize;

use super::{Changes, numbered};
use crate::Result;

/// Whole spectra cost O(n³), which above this many nodes is too long to wait for unasked. A node of
/// a directed graph counts twice.
pub const MAX_SPECTRUM_NODES: usize = 3_000;

/// Two graphs over the union of their nodes. It serialises to `gdam compare --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// ‖L_A − L_B‖op.
    pub distance: f64,
    /// Zero, unless the distance did not converge: then how far off it may be.
    #[serde(skip_serializing_if = "is_zero")]
    pub distance_error: f64,
    /// The largest difference between two eigenvalues of the same rank. It is at most the
    /// distance, and `None` above [`MAX_SPECTRUM_NODES`].
    pub eigenvalue_error: Option<f64>,
    /// ‖exp(−τ L_A) − exp(−τ L_B)‖op, which is at most τ times the distance. `None` likewise, and
    /// with a negative weight, under which heat can grow without bound.
    pub diffusion_error: Option<f64>,
    /// τ.
    pub diffusion_time: f64,
    /// The nodes that either graph has.
    pub nodes: usize,
    /// The nodes that both have.
    pub shared_nodes: usize,
    /// From A to B.
    pub changes: Changes,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

/// Compares two graphs by node name. A node that one lacks is isolated in it, and a node that one
/// has not seen is left out of both. Fails if only one is directed.
pub fn compare(a: NamedGraph, b: NamedGraph, diffusion_time: f64) -> Result<Comparison> {
    let named = a.nodes.len() + b.nodes.len();
    let aligned = align(vec![a, b])?;
    let (names, a, b) = (&aligned[0].nodes, &aligned[0].laplacian, &aligned[1].laplacian);
    let changes = numbered::changes(a, b)?.named(|node| names[node].clone());
    let (a, b) = (a.seen_by(b)?, b.seen_by(a)?);
    let (a, b) = (&*a.cover()?, &*b.cover()?);
    let is_small = a.node_count() <= MAX_SPECTRUM_NODES;
    let diffuses = is_small && !a.is_signed() && !b.is_signed();
    let (eigenvalues, diffusion) = rayon::join(
        || is_small.then(|| eigenvalue_error(a, b)).transpose(),
        || diffuses.then(|| diffusion_error(a, b, diffusion_time)).transpose(),
    );
    let norm = a.norm_of_difference(b, Solver::Fast)?;
    Ok(Comparison {
        distance: norm.value,
        distance_error: norm.error,
        eigenvalue_error: eigenvalues?,
        diffusion_error: diffusion?,
        diffusion_time,
        nodes: names.len(),
        shared_nodes: named - names.len(),
        changes,
    })
}
