//! Criterion benchmarks of one norm, one step and one recall, on the paper's SBM graphs.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use gdam_core::{Geometry, Laplacian, Memory, RecallOptions, Solver, Temperature};
use gdam_datasets::{Sbm, SbmSettings};
use gdam_eval::{drop_edges, random_stream};

/// The memories, and the first of them without a fifth of its edges.
fn workload(memories: usize, nodes: usize) -> (Vec<Laplacian>, Laplacian) {
    let models = Sbm::draw(SbmSettings { memories, nodes, separation: 0.0 }, 0).unwrap();
    let graphs = models.graphs(0, 0).unwrap();
    let query = drop_edges(&graphs[0], 0.2, &mut random_stream(0, &[])).unwrap();
    (graphs, query)
}

fn norm(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("norm");
    for nodes in [45, 120, 400] {
        let (graphs, query) = workload(2, nodes);
        for solver in [Solver::Fast, Solver::Dense] {
            group.bench_function(BenchmarkId::new(format!("{solver:?}"), nodes), |bencher| {
                bencher.iter(|| query.distance_with(&graphs[1], solver).unwrap());
            });
        }
    }
}

fn step(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("step");
    let (graphs, query) = workload(50, 120);
    let memory = Memory::new(graphs).unwrap();
    for beta in [1.0, 1000.0] {
        let options =
            RecallOptions { temperature: Temperature::Relative(beta), ..Default::default() };
        group.bench_function(BenchmarkId::new("beta", beta), |bencher| {
            bencher.iter(|| memory.step(&query, &options).unwrap());
        });
    }
}

fn recall(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("recall");
    for memories in [50, 1000] {
        let (graphs, query) = workload(memories, 120);
        for geometry in Geometry::ALL {
            let memory = Memory::with_geometry(graphs.clone(), geometry).unwrap();
            group.bench_function(BenchmarkId::new(geometry.name(), memories), |bencher| {
                bencher.iter(|| memory.recall(&query).unwrap());
            });
        }
    }
}

criterion_group!(benches, norm, step, recall);
criterion_main!(benches);
