use gdam_core::{Error, Laplacian};
use gdam_eval::{Baseline, BaselineIndex};

use crate::{assert_close, graph, of_any_kind};

fn plain(baseline: Baseline, a: &Laplacian, b: &Laplacian) -> f64 {
    if baseline == Baseline::Frobenius {
        let entries = a.to_matrix().unwrap().into_iter().zip(b.to_matrix().unwrap());
        return entries.map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
    }
    let [a, b] = [a, b].map(|graph| {
        let nodes = graph.node_count();
        let pairs =
            (0..nodes).flat_map(|v| (0..nodes).map(move |u| (u, v))).filter(|(u, v)| u != v);
        let weights: Vec<f64> = pairs.map(|(u, v)| graph.weight(u, v)).collect();
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        let centre = if baseline == Baseline::Pearson { mean } else { 0.0 };
        weights.iter().map(|weight| weight - centre).collect::<Vec<_>>()
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let lengths = (dot(&a, &a) * dot(&b, &b)).sqrt();
    if lengths > 0.0 { 1.0 - dot(&a, &b) / lengths } else { 1.0 }
}

#[test]
fn the_index_agrees_with_the_definitions_at_any_scale() {
    for (seed, baseline) in (0..120).zip(Baseline::ALL.into_iter().cycle()) {
        let nodes = 1 + seed as usize % 11;
        let graphs: Vec<_> = (0..6).map(|index| of_any_kind(nodes, seed + 120 * index)).collect();
        for scale in [1.0, 1e200, 1e-200] {
            let scaled: Vec<_> = graphs.iter().map(|graph| graph.scaled(scale).unwrap()).collect();
            let distances =
                BaselineIndex::new(baseline, &scaled[1..]).unwrap().distances(&scaled[0]);
            let unit = if baseline == Baseline::Frobenius { scale } else { 1.0 };
            for (distance, other) in distances.unwrap().into_iter().zip(&graphs[1..]) {
                assert_close(distance / unit, plain(baseline, &graphs[0], other), 1e-7);
            }
        }
    }
}

#[test]
fn pearson_sees_small_differences_between_heavy_weights() {
    let triangle = |a: f64, b: f64| {
        Laplacian::from_edges(3, [(0, 1, 1e12 + a), (0, 2, 1e12 + b), (1, 2, 1e12)]).unwrap()
    };
    let index = BaselineIndex::new(Baseline::Pearson, &[triangle(0.0, 1.0), triangle(1.0, 0.0)]);
    let distances = index.unwrap().distances(&triangle(5.0, 0.0)).unwrap();
    assert_close(distances[0], 1.5, 1e-12);
    assert_close(distances[1], 0.0, 1e-12);
}

#[test]
fn a_million_nodes_need_no_matrix() {
    let edge = |v| Laplacian::from_edges(1_000_000, [(0, v, 1.0)]).unwrap();
    for baseline in Baseline::ALL {
        let index = BaselineIndex::new(baseline, &[edge(1), edge(999_999)]).unwrap();
        assert_eq!(index.nearest(&edge(999_999)).unwrap().index, 1);
        assert!(matches!(index.nearest(&graph(3, 0)), Err(Error::SizeMismatch { .. })));
    }
}
