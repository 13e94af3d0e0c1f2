use proptest::prelude::*;

use super::*;
use crate::testing::{Draw, assert_close, cases, graph};
use crate::{EuDam, Temperature};

const OPERATOR_GEOMETRIES: [Geometry; 2] = [Geometry::Paper, Geometry::Spectral];

fn at(temperature: Temperature) -> RecallOptions {
    RecallOptions { temperature, ..RecallOptions::default() }
}

fn edge(weight: f64) -> Laplacian {
    graph(2, [(0, 1, weight)])
}

/// Algorithm 1 as the paper prints it: the weights after `steps` steps.
fn plain_weights(memory: &Memory, query: &Laplacian, relative_beta: f64, steps: usize) -> Vec<f64> {
    let scaled = |g: &Laplacian| g.scaled(memory.geometry().scale_of(g).unwrap()).unwrap();
    let graphs: Vec<_> = memory.graphs().iter().map(scaled).collect();
    let unit = memory.typical_distance().unwrap();
    let (mut state, mut weights) = (scaled(query), Vec::new());
    for _ in 0..steps {
        let distances: Vec<_> = graphs.iter().map(|g| state.distance(g).unwrap() / unit).collect();
        weights = crate::gibbs_weights(&distances, relative_beta).unwrap();
        let terms: Vec<_> = weights.iter().copied().zip(&graphs).collect();
        state = Laplacian::weighted_sum(&terms).unwrap();
    }
    weights
}

#[test]
fn the_papers_quantities_on_one_edge() {
    // The distance between single edges is twice the difference of their weights.
    let memory = Memory::new([edge(1.0), edge(2.0), edge(4.0)]).unwrap();
    assert_close(memory.scale().unwrap(), 16.0, 1e-12);
    let terms = [1.0, 1.0, 25.0].map(|squared: f64| (-0.5 * squared).exp());
    let sum: f64 = terms.iter().sum();
    for options in [at(Temperature::Absolute(0.5)), at(Temperature::Relative(8.0))] {
        let weights = memory.gibbs_weights(&edge(1.5), &options).unwrap();
        (0..3).for_each(|index| assert_close(weights[index], terms[index] / sum, 1e-10));
        assert_close(memory.energy(&edge(1.5), &options).unwrap(), -2.0 * sum.ln(), 1e-10);
        let average = (terms[0] + 2.0 * terms[1] + 4.0 * terms[2]) / sum;
        assert_close(memory.step(&edge(1.5), &options).unwrap().weight(0, 1), average, 1e-10);
        // The extreme eigenvector turns the one-signal energy into the operator one.
        let signal = [0.5_f64.sqrt(), -0.5_f64.sqrt()];
        let energy = memory.signal_energy(&edge(1.5), &signal, options.temperature).unwrap();
        assert_close(energy, -2.0 * sum.ln(), 1e-10);
    }
}

#[test]
fn a_recall_says_how_it_ended() {
    let memory = Memory::new([edge(1.0), edge(2.0)]).unwrap();
    let recall = |options| memory.recall_with(&edge(1.2), &options).unwrap();
    let sharp = recall(RecallOptions::default());
    assert_eq!((sharp.outcome, sharp.steps, sharp.energy), (Outcome::Converged, 2, 0.0));
    assert!(sharp.neglected_weight > 0.0 && sharp.neglected_weight <= 1e-9);
    // Two memories merge below β d² = 2.
    let merged = recall(at(Temperature::Relative(1.0)));
    assert_eq!(merged.outcome, Outcome::Mixture);
    assert_close(merged.graph.weight(0, 1), 1.5, 1e-7);
    let cut_short = recall(RecallOptions { max_steps: 5, ..at(Temperature::Relative(1.9)) });
    assert_eq!((cut_short.outcome, cut_short.steps), (Outcome::StepLimit, 5));
}

#[test]
fn degenerate_memories_work() {
    let (point, empty) = (Laplacian::empty(1).unwrap(), Laplacian::empty(6).unwrap());
    let split = graph(6, [(0, 1, 1.0), (2, 3, 0.1), (3, 4, 0.7)]);
    let stores = [
        vec![point.clone(), point],
        vec![empty.clone()],
        vec![split.clone()],
        vec![split.clone(); 3],
        vec![split.clone(), empty, split],
    ];
    for (graphs, geometry) in stores.iter().flat_map(|graphs| Geometry::ALL.map(|g| (graphs, g))) {
        let memory = Memory::with_geometry(graphs.clone(), geometry).unwrap();
        for stored in graphs {
            let recall = memory.recall(stored).unwrap();
            assert_eq!((&recall.graph, recall.outcome), (stored, Outcome::Converged));
            assert!(recall.energy.is_finite());
        }
    }
}

#[test]
fn bad_input_is_named() {
    let memory = Memory::new([edge(1.0), edge(2.0)]).unwrap();
    let larger = Laplacian::empty(3).unwrap();
    let mismatch = Error::SizeMismatch { expected: 2, found: 3 };
    assert_eq!(Memory::new([]).unwrap_err(), Error::NoMemories);
    assert_eq!(Memory::new([edge(1.0), larger.clone()]).unwrap_err(), mismatch);
    assert_eq!(memory.recall(&larger).unwrap_err(), mismatch);
    assert_eq!(memory.clone().add(larger).unwrap_err(), mismatch);
    assert_eq!(memory.clone().remove(2).unwrap_err(), Error::NoSuchMemory { index: 2, count: 2 });
    assert_eq!(memory.partial(&[1, 1]).err(), Some(Error::RepeatedNode { node: 1 }));
    for beta in [0.0, -2.5, f64::NAN, f64::INFINITY] {
        for temperature in [Temperature::Absolute(beta), Temperature::Relative(beta)] {
            let message = memory.recall_with(&edge(1.0), &at(temperature)).unwrap_err().to_string();
            assert!(message.contains(&format!("β is {beta}")), "{message}");
        }
    }
    let defaults = RecallOptions::default();
    for options in [
        RecallOptions { max_steps: 0, ..defaults },
        RecallOptions { top: 0, ..defaults },
        RecallOptions { tolerance: f64::NAN, ..defaults },
    ] {
        assert!(matches!(
            memory.recall_with(&edge(1.0), &options),
            Err(Error::InvalidValue { .. })
        ));
    }
}

#[test]
fn extreme_temperatures_give_no_nan() {
    for (weight, beta) in [(1e200, 1e300), (1e200, 1e-300), (1e-200, 1e300), (1e-200, 5e-324)] {
        let memory = Memory::new([edge(weight), edge(3.0 * weight)]).unwrap();
        for temperature in [Temperature::Absolute(beta), Temperature::Relative(beta)] {
            let recall = memory.recall_with(&edge(1.5 * weight), &at(temperature)).unwrap();
            assert!(!recall.energy.is_nan());
            assert_close(recall.weights.iter().map(|share| share.1).sum(), 1.0, 1e-12);
        }
    }
}

#[test]
fn adding_and_removing_equals_building() {
    let (graphs, query) = Draw::new(3).memories_and_query(20, 6);
    for geometry in Geometry::ALL {
        let mut memory = Memory::with_geometry(graphs[..5].to_vec(), geometry).unwrap();
        memory.prepare().unwrap();
        assert_eq!(memory.add(graphs[5].clone()).unwrap(), 5);
        memory.prepare().unwrap();
        assert_eq!(memory.remove(0).unwrap(), graphs[0]);
        let built = Memory::with_geometry(graphs[1..].to_vec(), geometry).unwrap();
        assert_eq!(memory.recall(&query), built.recall(&query));
    }
}

#[test]
fn spectral_ignores_units_and_answers_in_the_memorys() {
    let mut draw = Draw::new(4);
    let graphs: Vec<_> = (0..8).map(|_| graph(40, draw.edges(40, 0.3, 0.2))).collect();
    let query = draw.thinned(&graphs[5], 0.2).scaled(1e-6).unwrap();
    let memory = Memory::with_geometry(graphs.clone(), Geometry::Spectral).unwrap();
    assert_eq!(memory.recall(&query).unwrap().graph, graphs[5]);
}

#[test]
fn a_partial_query_recalls_the_whole_graph() {
    let mut draw = Draw::new(5);
    let graphs: Vec<_> = (0..12).map(|_| graph(50, draw.edges(50, 0.3, 0.2))).collect();
    let seen = &draw.order(50)[..25];
    let glimpse = graphs[4].edges().filter(|(u, v, _)| seen.contains(u) && seen.contains(v));
    let query = draw.thinned(&graph(50, glimpse), 0.1);
    for geometry in Geometry::ALL {
        let memory = Memory::with_geometry(graphs.clone(), geometry).unwrap();
        assert_eq!(memory.partial(seen).unwrap().recall(&query).unwrap().graph, graphs[4]);
    }
}

#[test]
fn a_partial_query_recalls_its_first_match_however_far_apart_the_rest_is() {
    let with = |seen, unseen| graph(4, [(0, 1, seen), (2, 3, unseen)]);
    let graphs = [with(1.0, 1.0), with(2.0, 900.0), with(3.0, 1000.0), with(4.0, 1100.0)];
    let memory = Memory::with_geometry(graphs.clone(), Geometry::Paper).unwrap();
    let recall = memory.partial(&[0, 1]).unwrap().recall(&with(1.1, 0.0)).unwrap();
    assert_eq!((recall.matches[0].index, &recall.graph), (0, &graphs[0]));
}

#[test]
fn rivals_are_between_labels() {
    let graphs = [1.0, 1.1, 1.2, 1.3, 2.0, 5.0].map(edge);
    let memory = Memory::with_labels(graphs, vec![7, 7, 7, 7, 1, 2], Geometry::Paper).unwrap();
    assert_eq!(memory.recall(&edge(1.0)).unwrap().rival.map(|rival| rival.index), Some(4));
    let alone = Memory::with_labels([edge(1.0), edge(2.0)], vec![0, 0], Geometry::Paper).unwrap();
    assert_eq!(alone.recall(&edge(1.0)).unwrap().rival, None);
}

#[test]
fn eu_dam_prefers_the_heavy_graph() {
    let memory = EuDam::from_graphs(&[edge(1.0), edge(3.0)]).unwrap();
    // The inner products with the query are 4 and 12, and the Gram rows deviate by 4 and 12.
    for temperature in [Temperature::Absolute(0.25), Temperature::Relative(2.0)] {
        let recall = memory.recall_graph(&edge(1.0), temperature, 1).unwrap();
        assert_close(recall.weights[0], 1.0 / (1.0 + 2_f64.exp()), 1e-12);
        assert_eq!(recall.prediction, 1);
    }
    assert!(memory.recall(&[f64::NAN; 4], Temperature::Auto, 5).is_err());
}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn the_fast_path_gives_the_dense_ranking_and_weights(
        seed: u64, nodes in 1..36_usize, count in 1..16_usize, log_beta in -2.0..4.0, geometry in 0..2_usize,
    ) {
        let (graphs, query) = Draw::new(seed).memories_and_query(nodes, count);
        let memory = Memory::with_geometry(graphs, OPERATOR_GEOMETRIES[geometry]).unwrap();
        let beta = 10_f64.powf(log_beta);
        let options = RecallOptions { max_steps: 3, ..at(Temperature::Relative(beta)) };
        let fast = memory.recall_with(&query, &options).unwrap();
        let dense = memory.recall_with(&query, &RecallOptions { solver: Solver::Dense, ..options }).unwrap();
        let distances = memory.distances(&query, Solver::Dense).unwrap();

        prop_assert_eq!(fast.matches.len(), count.min(3));
        for (fast, dense) in fast.matches.iter().zip(&dense.matches) {
            // Only memories that tie may swap places.
            assert_close(distances[fast.index], dense.distance, 1e-9);
            assert_close(fast.distance, dense.distance, 1e-9);
        }
        for recall in [fast, dense] {
            let plain = plain_weights(&memory, &query, beta, recall.steps);
            let mut neglected = plain.clone();
            for &(index, weight) in &recall.weights {
                prop_assert!((weight - plain[index]).abs() <= 1e-8, "{weight} against {}", plain[index]);
                neglected[index] = 0.0;
            }
            prop_assert!(neglected.iter().sum::<f64>() <= recall.neglected_weight);
            prop_assert!(recall.neglected_weight <= options.tolerance);
        }
    }

    #[test]
    fn a_step_gives_a_laplacian(seed: u64, nodes in 1..30_usize, log_beta in -2.0..3.0) {
        let (graphs, query) = Draw::new(seed).memories_and_query(nodes, 8);
        let options = at(Temperature::Relative(10_f64.powf(log_beta)));
        let memory = Memory::new(graphs.clone()).unwrap();
        let matrix = memory.step(&query, &options).unwrap().to_matrix().unwrap();
        let checked = Laplacian::from_matrix(nodes, &matrix).unwrap();
        let weights = memory.gibbs_weights(&query, &options).unwrap();
        let trace: f64 = weights.iter().zip(&graphs).map(|(weight, g)| weight * g.trace()).sum();
        assert_close(checked.trace(), trace, 1e-12);
    }

    #[test]
    fn a_stored_graph_is_its_own_first_match_and_recalled_exactly(seed: u64, nodes in 2..30_usize) {
        let (mut graphs, _) = Draw::new(seed).memories_and_query(nodes, 8);
        let nudged = graphs[0].edges().enumerate().map(|(k, (u, v, w))| (u, v, if k == 0 { w * (1.0 + 1e-10) } else { w }));
        graphs.extend([graph(nodes, nudged), graphs[1].scaled(2.0).unwrap(), graphs[2].scaled(3.0).unwrap()]);
        for geometry in Geometry::ALL {
            let memory = Memory::with_geometry(graphs.clone(), geometry).unwrap();
            for (stored, recall) in graphs.iter().zip(memory.recall_many(&graphs, &RecallOptions::default()).unwrap()) {
                prop_assert_eq!(&graphs[recall.matches[0].index], stored);
                prop_assert_eq!((&recall.graph, recall.outcome), (stored, Outcome::Converged));
            }
        }
    }

    #[test]
    fn a_sweep_predicts_the_memory_nearest_each_final_state(seed: u64, nodes in 8..30_usize) {
        let mut draw = Draw::new(seed);
        let graphs: Vec<_> = (0..7).map(|_| graph(nodes, draw.edges(nodes, 0.4, 0.3))).collect();
        let query = draw.thinned(&graphs[0], 0.3);
        let memory = Memory::new(graphs).unwrap();
        let temperatures = [0.1, 0.5, 1.0, 2.0, 6.0, 30.0, 1000.0].map(Temperature::Relative);
        let options = RecallOptions { max_steps: 5, ..RecallOptions::default() };
        for (temperature, predicted) in temperatures.into_iter().zip(memory.sweep(&query, &temperatures, &options).unwrap()) {
            let end = memory.recall_with(&query, &RecallOptions { temperature, ..options }).unwrap().graph;
            prop_assert_eq!(memory.nearest(&end, 1, Solver::Dense).unwrap()[0].index, predicted);
        }
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn the_thread_count_changes_nothing(seed: u64, log_beta in 0.0..3.0) {
        // Enough edges for a single query to be shared between threads.
        let (graphs, query) = Draw::new(seed).memories_and_query(80, 100);
        let options = RecallOptions { max_steps: 3, ..at(Temperature::Relative(10_f64.powf(log_beta))) };
        for geometry in Geometry::ALL {
            let recall_on = |threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| {
                    let memory = Memory::with_geometry(graphs.clone(), geometry).unwrap();
                    let batch = memory.recall_many(&[query.clone(), graphs[0].clone()], &options).unwrap();
                    assert_eq!(batch[0], memory.recall_with(&query, &options).unwrap());
                    batch
                })
            };
            prop_assert_eq!(recall_on(1), recall_on(3));
        }
    }
}
