//! Each measure against its plain definition, on seeded random graphs.

mod baseline;
mod corruption;
mod evaluation;
mod paper;
mod spectral;
mod sweep;
mod theory;

use gdam_core::{Kind, Laplacian};
use gdam_eval::random_stream;
use rand::RngExt;

/// Every density from empty to complete turns up as `seed` varies.
fn graph(nodes: usize, seed: u64) -> Laplacian {
    let mut random = random_stream(seed, &[nodes]);
    let density = random.random_range(-0.1..1.2);
    let pairs = (0..nodes).flat_map(|v| (0..v).map(move |u| (u, v)));
    let mut weight = || f64::from(random.random::<f64>() < density) * random.random_range(0.1..3.0);
    Laplacian::from_edges(nodes, pairs.map(|(u, v)| (u, v, weight()))).unwrap()
}

/// Signed for an odd `seed`, and directed for every other pair of seeds.
fn of_any_kind(nodes: usize, seed: u64) -> Laplacian {
    let kind = Kind { signed: seed % 2 == 1, directed: seed % 4 >= 2 };
    let mut random = random_stream(seed, &[]);
    let (forward, backward) = (graph(nodes, seed), graph(nodes, seed + 1));
    let backward = backward.edges().filter(|_| kind.directed).map(|(u, v, weight)| (v, u, weight));
    let mut sign = || if kind.signed && random.random() { -1.0 } else { 1.0 };
    let edges = forward.edges().chain(backward).map(|(u, v, weight)| (u, v, sign() * weight));
    Laplacian::of_kind(kind, nodes, edges).unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}
