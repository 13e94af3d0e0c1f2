use gdam_core::Solver;
use gdam_eval::{Features, Method, Protocol, Trial, drop_edges, random_stream};

use crate::graph;

fn trial(seed: u64) -> Trial {
    let memories: Vec<_> = (0..6).map(|index| graph(14, 6 * seed + index)).collect();
    let mut random = random_stream(seed, &[]);
    let queries =
        memories.iter().map(|graph| drop_edges(graph, 0.1, &mut random).unwrap()).collect();
    Trial { memories, queries, raw: None }
}

#[test]
fn neither_the_solver_nor_the_thread_count_changes_a_sweep() {
    let trials = [trial(0), trial(1)];
    let run = |threads, solver| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Protocol { solver, ..Protocol::default() }.sweep(&trials, || {}).unwrap())
    };
    let sweep = run(1, Solver::Dense);
    assert_eq!(sweep, run(3, Solver::Fast));
    assert_eq!((sweep.betas.len(), sweep.betas[0], sweep.betas[24]), (25, 0.1, 1000.0));
    assert!(sweep.curve(Method::RawEuDam).is_none());
    let curve = sweep.curve(Method::GraphDam).unwrap();
    assert!(curve.accuracy()[0].mean < 0.4 && curve.plateau().mean > 0.8);
}

#[test]
fn raw_eu_dam_answers_from_the_features() {
    let unit = |place: usize| (0..6).map(|index| f64::from(index == place)).collect();
    let queries = [0, 1, 2, 4, 5, 3].map(unit).into();
    let raw = Some(Features { memories: (0..6).map(unit).collect(), queries });
    let sweep = Protocol::default().sweep(&[Trial { raw, ..trial(0) }], || {}).unwrap();
    let curve = sweep.curve(Method::RawEuDam).unwrap();
    assert_eq!(curve.last_predictions(), [[0, 1, 2, 4, 5, 3]]);
    assert_eq!(curve.plateau().mean, 0.5);
}
