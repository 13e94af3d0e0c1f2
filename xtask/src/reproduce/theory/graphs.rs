//! The graphs that the theorems are about.

use gdam_core::Laplacian;
use gdam_datasets::uniform_graph;
use gdam_eval::random_stream;
use rayon::prelude::*;

/// The first `count` of an endless list of uniform graphs.
pub fn uniform_graphs(nodes: usize, count: usize, seed: u64) -> gdam_core::Result<Vec<Laplacian>> {
    let draw = |index| uniform_graph(nodes, &mut random_stream(seed, &[nodes, index]));
    (0..count).into_par_iter().map(draw).collect()
}
