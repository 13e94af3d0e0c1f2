use faer::linalg::solvers::DenseSolveCore;
use faer::{Col, Mat, Side};
use proptest::prelude::*;

use super::MAX_WHITENED_MEMORIES;
use crate::testing::{Draw, cases, graph};
use crate::{Error, Geometry, Laplacian, Memory, Outcome, RecallOptions, Solver, Temperature};

type Vector = Col<f64>;

fn unit(vector: &Vector) -> Vector {
    vector / vector.norm_l2()
}

fn mean<'a>(vectors: impl Iterator<Item = &'a Vector>) -> Vector {
    let vectors: Vec<_> = vectors.collect();
    vectors[1..].iter().fold(vectors[0].clone(), |sum, &next| sum + next) / vectors.len() as f64
}

fn scatter(vectors: &[Vector]) -> Mat<f64> {
    let columns = Mat::from_fn(vectors[0].nrows(), vectors.len(), |pair, i| vectors[i][pair]);
    &columns * columns.transpose()
}

/// The geometry as its documentation defines it, with a coordinate for every pair of nodes.
/// No graph may be empty.
fn plain_distances(graphs: &[Laplacian], labels: &[usize], query: &Laplacian) -> Vec<f64> {
    let nodes = query.node_count();
    let pairs: Vec<_> = (0..nodes).flat_map(|u| (0..u).map(move |v| (u, v))).collect();
    let (size, count) = (pairs.len(), graphs.len() as f64);
    let vector = |entry: &dyn Fn(usize) -> f64| Col::from_fn(size, entry);
    let roots = |g: &Laplacian| unit(&vector(&|e| g.weight(pairs[e].0, pairs[e].1).sqrt()));
    let stored: Vec<_> = graphs.iter().map(roots).collect();
    let identity = Mat::<f64>::identity(size, size);
    let cosine = |metric: &Mat<f64>, a: &Vector, b: &Vector| {
        let inner = |a: &Vector, b: &Vector| a.transpose() * (metric * b);
        inner(a, b) / (inner(a, a) * inner(b, b)).sqrt()
    };

    // Trimming.
    let usual = mean(stored.iter());
    let held = |e: usize| stored.iter().filter(|x| x[e] > 0.0).count().max(1) as f64 / count;
    let level = |x: &Vector| {
        let own = (0..size).filter(|&e| x[e] > 0.0);
        (x.transpose() * &usual) / own.map(|e| usual[e] * usual[e] / held(e)).sum::<f64>()
    };
    let levelled: Vec<_> = stored.iter().map(|x| x / level(x)).collect();
    let mut all: Vec<f64> = levelled.iter().flat_map(|x| x.iter().copied()).collect();
    all.retain(|&root| root > 0.0);
    all.sort_by(f64::total_cmp);
    let ceiling = |e: usize| levelled.iter().map(|x| x[e]).fold(all[all.len() / 2], f64::max);
    let whole = roots(query);
    let trimmed = unit(&vector(&|e| whole[e].min(ceiling(e) * level(&whole))));

    // The robust view.
    let centring = &identity - Mat::<f64>::ones(size, size) / (size as f64 + 1.0);
    let common = &centring * &usual;
    let removed = (1.0 - (count + 1.0).powi(-2)) / (usual.transpose() * &common);
    let metric = &centring - scatter(&[common]) * removed;
    let robust: Vec<_> = stored.iter().map(|x| cosine(&metric, &trimmed, x)).collect();
    let best = (0..graphs.len()).max_by(|&a, &b| robust[a].total_cmp(&robust[b])).unwrap();
    let ratio = trimmed.sum() / stored[best].sum();
    let share = 0.9 * ratio.min(ratio.recip());

    // The sharp view.
    let large = (all.len() as f64 / count / 100.0).min(1.0);
    let features = |x: &Vector| {
        let weights: Vec<_> =
            x.iter().filter(|&&root| root > 0.0).map(|root| root * root).collect();
        let average = 1.0 / weights.len() as f64;
        let deviation = weights.iter().map(|w| (w - average).powi(2) * average).sum::<f64>().sqrt();
        let raised =
            vector(&|e| x[e].powf(2.0 * (0.7 * average / deviation).clamp(0.5, 1.4 + 0.6 * large)));
        let degree = |node: usize| {
            let touching = (0..size).filter(|&e| pairs[e].0 == node || pairs[e].1 == node);
            touching.map(|e| raised[e]).sum::<f64>() + 0.1 * raised.sum() / nodes as f64
        };
        unit(&vector(&|e| raised[e] / (degree(pairs[e].0) * degree(pairs[e].1)).powf(large / 2.0)))
    };
    let raw: Vec<_> = stored.iter().map(features).collect();
    let average = mean(raw.iter());
    let centre = &average * (count / (count + 1.0));
    let centred: Vec<_> = raw.iter().map(|x| x - &centre).collect();
    let label_mean = |of: &[Vector], i: usize| {
        mean(of.iter().zip(labels).filter(|(_, label)| **label == labels[i]).map(|(x, _)| x))
    };
    let residuals: Vec<_> = (0..raw.len()).map(|i| &raw[i] - label_mean(&raw, i)).collect();
    let distinct = (0..raw.len()).filter(|&i| !labels[..i].contains(&labels[i])).count() as f64;
    let spread: f64 = centred.iter().map(Col::squared_norm_l2).sum();
    let variance = (spread / (count - 1.0).max(1.0)).max(1e-6);
    let noise: f64 = residuals.iter().map(Col::squared_norm_l2).sum();
    let noise = (noise / (count - distinct).max(1.0)).max(0.01 * variance);
    let covariance = &identity
        + scatter(&centred) * ((distinct / count).powi(2).max(0.01) / variance)
        + scatter(&residuals) / noise;
    let metric = covariance.llt(Side::Lower).unwrap().inverse();
    let units: Vec<_> =
        centred.iter().map(|x| x / (x.transpose() * (&metric * x)).sqrt()).collect();
    let asked = features(&trimmed) - &centre;

    // The kept edges.
    let plain_cosine = |a: &Vector, b: &Vector| {
        if b.norm_l2() > 0.0 { cosine(&identity, a, b) } else { 0.0 }
    };
    let (weights, kept) = (vector(&|e| trimmed[e].powi(2)), vector(&|e| f64::from(whole[e] > 0.0)));
    let factor = |x: &Vector| {
        let fit = plain_cosine(&weights, &vector(&|e| kept[e] * x[e].powi(2)));
        let by_chance = plain_cosine(&weights, &kept)
            * plain_cosine(&Col::ones(size), &vector(&|e| x[e].powi(2)));
        let worst = 1.0001 + by_chance / (2.0 * kept.sum());
        ((worst - fit) / (worst - by_chance)).powf(0.25 * (1.0 - ratio * ratio).max(0.0).sqrt())
    };

    let distance = |i: usize| {
        let apart = |other: &Vector| 1.0 - cosine(&metric, &asked, other);
        let sharp = 1.0 - (apart(&units[i]) * apart(&label_mean(&units, i))).abs().sqrt();
        let blended = (1.0 - share) * robust[i] + share * sharp;
        (factor(&stored[i]) * (2.0 - 2.0 * (whole.transpose() * &trimmed) * blended))
            .max(0.0)
            .sqrt()
    };
    (0..graphs.len()).map(distance).collect()
}

/// Graphs of mixed density and spread that share one edge, so that none is empty.
fn varied(draw: &mut Draw, nodes: usize, count: usize) -> Vec<Laplacian> {
    let one = |k: usize| {
        let edges = draw.edges(nodes, [0.03, 0.05, 0.02, 0.3][k % 4], [0.1, 0.6, 2.0][k % 3]);
        graph(nodes, edges.into_iter().chain([(0, 1, 0.5 + k as f64 / 7.0)]))
    };
    (0..count).map(one).collect()
}

fn whitened(graphs: &[Laplacian], labels: &[usize]) -> Memory {
    Memory::with_labels(graphs.to_vec(), labels.to_vec(), Geometry::Whitened).unwrap()
}

/// Near 0, the root of a product of cosines keeps only half of its digits.
#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let near = found.iter().zip(expected).all(|(a, b)| (a * a - b * b).abs() < 1e-6);
    assert!(near, "{found:?}\n{expected:?}");
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn distances_are_those_of_the_definition(
        seed: u64, nodes in 6..16_usize, count in 1..80_usize, distinct in 1..100_usize,
    ) {
        let mut graphs = varied(&mut Draw::new(seed), nodes, count + 1);
        let query = graphs.pop().unwrap();
        let labels: Vec<_> = (0..count).map(|k| 7 * (k % distinct)).collect();
        let memory = whitened(&graphs, &labels);
        for query in [&query, &graphs[count / 2]] {
            let distances = memory.distances(query, Solver::Fast).unwrap();
            assert_near(&distances, &plain_distances(&graphs, &labels, query));
        }
    }

    #[test]
    fn a_memory_as_a_state_is_as_far_from_the_rest_as_it_is_as_a_query(seed: u64, nodes in 2..30_usize) {
        let (graphs, _) = Draw::new(seed).memories_and_query(nodes, 12);
        let fitted = super::Whitened::new(&graphs, &[0, 1, 2, 3, 4, 5, 0, 1, 2, 0, 6, 7]).unwrap();
        for (index, as_query) in fitted.distances(&graphs, &graphs).into_iter().enumerate() {
            let as_state = fitted.distances_of_mixture(&graphs, &[(index, 1.0)], || unreachable!());
            assert_near(&as_state.unwrap(), &as_query.unwrap());
        }
    }

    #[test]
    fn the_order_of_nodes_and_of_memories_changes_nothing(seed: u64, nodes in 8..30_usize) {
        let mut draw = Draw::new(seed);
        let (graphs, order) = (varied(&mut draw, nodes, 13), draw.order(nodes));
        let labels = [0, 0, 0, 1, 1, 2, 3, 4, 4, 5, 5, 5];
        let distances = whitened(&graphs[1..], &labels).distances(&graphs[0], Solver::Fast);
        let moved: Vec<_> = graphs.iter().rev().map(|g| g.induced(&order).unwrap()).collect();
        let labels: Vec<_> = labels.into_iter().rev().collect();
        let mut again = whitened(&moved[..12], &labels).distances(&moved[12], Solver::Fast).unwrap();
        again.reverse();
        assert_near(&again, &distances.unwrap());
    }

    #[test]
    fn stored_graphs_come_back_exactly_under_shared_labels(seed: u64, distinct in 1..6_usize, spread in -12..0) {
        let mut draw = Draw::new(seed);
        let base = draw.edges(20, 0.4, 1.0);
        let nudged = |k: usize| {
            let factor = |e: usize| if e == k { 1.0 + 10_f64.powi(spread) } else { 1.0 };
            graph(20, base.iter().enumerate().map(|(e, &(u, v, w))| (u, v, w * factor(e))))
        };
        let mut graphs: Vec<_> = (0..10).map(nudged).collect();
        graphs.extend(varied(&mut draw, 20, seed as usize % 4));
        let labels: Vec<_> = (0..graphs.len()).map(|k| k % distinct).collect();
        let recalls = whitened(&graphs, &labels).recall_many(&graphs, &RecallOptions::default());
        for (stored, recall) in graphs.iter().zip(recalls.unwrap()) {
            prop_assert_eq!((&graphs[recall.matches[0].index], recall.matches[0].distance), (stored, 0.0));
            prop_assert_eq!((&recall.graph, recall.outcome), (stored, Outcome::Converged));
        }
    }
}

#[test]
fn the_size_of_a_batch_changes_no_bit() {
    // With 8 nodes the fit goes by pairs of nodes, and with 25 by memories.
    for nodes in [8, 25] {
        let mut graphs = varied(&mut Draw::new(1), nodes, 140);
        let queries = graphs.split_off(70);
        let memory = whitened(&graphs, &(0..70).map(|k| k / 3).collect::<Vec<_>>());
        let batch = memory.recall_many(&queries, &RecallOptions::default()).unwrap();
        for (query, recall) in queries.iter().zip(batch) {
            assert_eq!(memory.recall(query).unwrap(), recall);
        }
    }
}

#[test]
fn the_edges_that_are_left_tell_similar_heavy_tailed_graphs_apart() {
    let mut draw = Draw::new(3);
    let common = draw.edges(40, 0.7, 2.0);
    let mut variant = || {
        let factors = draw.edges(40, 1.0, 0.2);
        graph(40, common.iter().zip(factors).map(|(&(u, v, weight), by)| (u, v, weight * by.2)))
    };
    let graphs: Vec<_> = (0..20).map(|_| variant()).collect();
    let memory = Memory::with_geometry(graphs.clone(), Geometry::Whitened).unwrap();
    for (index, stored) in graphs.iter().enumerate() {
        for dropped in [0.2, 0.9] {
            let query = draw.thinned(stored, dropped);
            assert_eq!(memory.nearest(&query, 1, Solver::Fast).unwrap()[0].index, index);
        }
    }
}

#[test]
fn one_two_or_identical_memories_keep_strangers_away() {
    let mut draw = Draw::new(2);
    let [a, b, stranger] = [(); 3].map(|()| graph(40, draw.edges(40, 0.2, 0.3)));
    let damaged = draw.thinned(&a, 0.05);
    for graphs in [vec![a.clone()], vec![a.clone(), b], vec![a.clone(); 3]] {
        let memory = Memory::with_geometry(graphs, Geometry::Whitened).unwrap();
        let nearest = |query| memory.recall(query).unwrap().matches[0].distance;
        assert!(nearest(&stranger) > 1.2, "{}", nearest(&stranger));
        assert!(nearest(&damaged) < 0.9 * nearest(&stranger), "{}", nearest(&damaged));
        assert_eq!(memory.recall(&damaged).unwrap().graph, a);
    }
}

#[test]
fn an_empty_graph_is_near_nothing_but_itself() {
    let mut draw = Draw::new(3);
    let mut graphs = varied(&mut draw, 20, 4);
    let (empty, query) = (Laplacian::empty(20).unwrap(), draw.thinned(&graphs[3], 0.5));
    graphs.push(empty.clone());
    let memory = Memory::with_geometry(graphs, Geometry::Whitened).unwrap();
    let far = 2_f64.sqrt();
    assert_near(&memory.distances(&empty, Solver::Fast).unwrap(), &[far, far, far, far, 0.0]);
    assert_near(&memory.distances(&query, Solver::Fast).unwrap()[4..], &[far]);
}

#[test]
fn a_hot_recall_settles_on_a_mixture() {
    let graphs = varied(&mut Draw::new(4), 20, 5);
    let memory = Memory::with_geometry(graphs.clone(), Geometry::Whitened).unwrap();
    let options = RecallOptions { temperature: Temperature::Relative(0.01), ..Default::default() };
    let recall = memory.recall_with(&graphs[0], &options).unwrap();
    assert_eq!(recall.outcome, Outcome::Mixture);
    assert!(recall.weights.iter().all(|(_, weight)| (weight - 0.2).abs() < 0.01));
}

#[test]
fn too_many_memories_are_refused_at_once() {
    let edge = graph(2, [(0, 1, 1.0)]);
    let of = |count| Memory::with_geometry(vec![edge.clone(); count], Geometry::Whitened);
    let refusal = of(MAX_WHITENED_MEMORIES + 1).unwrap_err();
    assert!(matches!(refusal, Error::TooLarge { found: 5001, limit: 5000, .. }));
    assert_eq!(of(MAX_WHITENED_MEMORIES).unwrap().add(edge.clone()).unwrap_err(), refusal);
}
