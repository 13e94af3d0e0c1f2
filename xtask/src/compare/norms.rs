//! Single operator norms, and the experiment that is little else.

use anyhow::Result;
use gdam_core::{Laplacian, Solver};
use gdam_datasets::{sbm_experiment, uniform_graph};
use gdam_eval::{add_edges, random_stream};

use super::bench::{Bench, time};

const GRAPHS: usize = 17;

pub fn single_norms(bench: &mut Bench) -> Result<()> {
    let random = &mut random_stream(bench.seed, &[]);
    for nodes in [45, 80, 120, 400] {
        let complete =
            (0..GRAPHS).map(|_| uniform_graph(nodes, random)).collect::<Result<_, _>>()?;
        let sparse = random_graphs(bench, GRAPHS, nodes, 2 * nodes)?;
        for (kind, graphs) in
            [("SBM", bench.sbm(GRAPHS, nodes)?), ("complete", complete), ("degree 4", sparse)]
        {
            let (ours, values) = neighbouring_distances(bench, &graphs)?;
            let theirs = bench.peer(&["eigvalsh"])?.agreeing_with(&values)?;
            bench.faster(
                &format!("One norm, n = {nodes}, {kind}"),
                ours,
                ("eigvalsh, one core", theirs),
                Some(8.0),
            );
        }
    }
    let (ours, values) =
        neighbouring_distances(bench, &random_graphs(bench, 2, 100_000, 1_000_000)?)?;
    let theirs = bench.peer(&["eigsh"])?.agreeing_with(&values)?;
    bench.faster(
        "One norm, 100,000 nodes, a million edges each",
        ours,
        ("SciPy eigsh", theirs),
        Some(2.0),
    );
    Ok(())
}

/// Unweighted graphs with `edges` pairs chosen uniformly.
fn random_graphs(
    bench: &Bench,
    count: usize,
    nodes: usize,
    edges: usize,
) -> Result<Vec<Laplacian>> {
    let draw = |number| {
        let random = &mut random_stream(bench.seed, &[nodes, number]);
        let mut graph = Laplacian::from_edges(nodes, [(number, number + 1, 1.0)])?;
        while graph.edge_count() < edges {
            let missing = (edges - graph.edge_count()) as f64 / graph.edge_count() as f64;
            graph = add_edges(&graph, missing.min(1.0), random)?;
        }
        Ok(graph)
    };
    (0..count).map(draw).collect()
}

/// The time of one distance between consecutive graphs, and all those distances.
fn neighbouring_distances(bench: &Bench, graphs: &[Laplacian]) -> Result<(f64, Vec<f64>)> {
    bench.share("memories", graphs)?;
    let distance = |pair: &[Laplacian]| Ok(pair[0].distance_with(&pair[1], Solver::Fast)?);
    let (seconds, values) = time(|| graphs.windows(2).map(distance).collect::<Result<Vec<_>>>())?;
    Ok((seconds / values.len() as f64, values))
}

pub fn whole_experiment(bench: &mut Bench) -> Result<()> {
    const QUERIES: usize = 5 * 50;
    const SLICE: usize = 4;
    let graphs = bench.sbm(50, 120)?;
    bench.share("memories", &graphs)?;
    bench.share("queries", &bench.thinned(&graphs, SLICE, 0.2)?)?;
    let (ours, _) = time(|| Ok(sbm_experiment(bench.seed)?))?;
    for (variant, peer, target) in [
        ("plain", "same protocol", Some(60.0)),
        ("shortcuts", "sharing first steps, stopping at fixed points", None),
    ] {
        let theirs = bench.peer(&["sweep", variant])?.seconds * QUERIES as f64;
        let peer = format!("NumPy, {peer} ({SLICE} of {QUERIES} queries timed)");
        bench.faster("The whole SBM experiment", ours, (&peer, theirs), target);
    }
    Ok(())
}
