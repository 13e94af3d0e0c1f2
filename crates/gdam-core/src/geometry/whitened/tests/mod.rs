mod damage;
mod reference;
mod storing;

use proptest::prelude::*;
use rand::RngExt;

use crate::testing::{Draw, cases, graph};
use crate::{
    Geometry, HIDDEN, Kind, Laplacian, Memory, Neighbour, Outcome, RecallOptions, Solver,
    Temperature,
};

const SIGNED: Kind = Kind { signed: true, directed: false };

impl Draw {
    /// Correlations of `samples` noisy views of one person, who is known by a seed.
    fn scan(&mut self, nodes: usize, person: u64, samples: usize) -> Laplacian {
        let (mut common, mut own) = (Draw::new(u64::MAX), Draw::new(person));
        let mut loading =
            |_| 2.0 * common.0.random_range(-1.0..1.0) + own.0.random_range(-1.0..1.0);
        let loadings: Vec<[f64; 6]> =
            (0..nodes).map(|_| std::array::from_fn(&mut loading)).collect();
        let mut noise = || self.0.random_range(-1.0..1.0);
        let sources: Vec<[f64; 6]> = (0..samples).map(|_| [(); 6].map(|()| noise())).collect();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let signal = |row: &[f64; 6]| sources.iter().map(|at| dot(row, at) + noise()).collect();
        let signals: Vec<Vec<f64>> = loadings.iter().map(signal).collect();
        let inner = |u: usize, v: usize| dot(&signals[u], &signals[v]);
        let pairs = (0..nodes).flat_map(|u| (0..u).map(move |v| (u, v)));
        let edges = pairs.map(|(u, v)| (u, v, inner(u, v) / (inner(u, u) * inner(v, v)).sqrt()));
        Laplacian::of_kind(SIGNED, nodes, edges).unwrap()
    }

    /// A graph with some weights negative, or some edges reversed, if `kind` allows it.
    fn of_kind(&mut self, kind: Kind, nodes: usize, density: f64, decades: f64) -> Laplacian {
        let mut edges = self.edges(nodes, density, decades);
        if kind.directed {
            edges.extend(self.edges(nodes, density, decades).iter().map(|&(u, v, w)| (v, u, w)));
        }
        edges
            .iter_mut()
            .filter(|_| kind.signed && self.0.random_bool(0.3))
            .for_each(|e| e.2 *= -1.0);
        Laplacian::of_kind(kind, nodes, edges).unwrap()
    }

    /// Graphs of one of five families: plain, signed, directed, both, and correlations.
    fn family(&mut self, family: usize, nodes: usize, count: usize) -> Vec<Laplacian> {
        let kind = Kind { signed: family % 2 == 1, directed: family >= 2 };
        let one = |k: usize| match family {
            4 => self.scan(nodes, k as u64 % 7, 60),
            _ => self.of_kind(kind, nodes, [0.25, 0.3, 0.35][k % 3], [0.1, 0.6, 2.0, 0.4][k % 4]),
        };
        (0..count).map(one).collect()
    }

    /// Drops edges, multiplies the rest by up to e^±`noise`, and hides nodes.
    fn damaged(&mut self, whole: &Laplacian, dropped: f64, noise: f64, unseen: f64) -> Laplacian {
        let kept: Vec<_> = whole.edges().filter(|_| !self.0.random_bool(dropped)).collect();
        let edges =
            kept.iter().map(|&(u, v, w)| (u, v, w * self.0.random_range(-noise..=noise).exp()));
        let graph = Laplacian::of_kind(whole.kind(), whole.node_count(), edges).unwrap();
        graph.with_unseen((1..whole.node_count()).filter(|_| self.0.random_bool(unseen))).unwrap()
    }
}

fn labelled(graphs: &[Laplacian], labels: impl IntoIterator<Item = usize>) -> Memory {
    let labels = labels.into_iter().take(graphs.len()).collect();
    Memory::with_labels(graphs.to_vec(), labels, Geometry::Whitened).unwrap()
}

fn nearest(memory: &Memory, query: &Laplacian) -> Neighbour {
    memory.nearest(query, 1, Solver::Fast).unwrap()[0]
}

fn distances(memory: &Memory, query: &Laplacian) -> Vec<f64> {
    memory.distances(query, Solver::Fast).unwrap()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], within: f64) {
    let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < within);
    assert!(near && found.len() == expected.len(), "{found:?}\n{expected:?}");
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn edgewise_distances_are_those_of_the_definition(
        seed: u64, family in 0..4_usize, count in 3..30_usize, distinct in 2..40_usize,
    ) {
        let mut draw = Draw::new(seed);
        let mut graphs = draw.family(family, 16, count);
        // The first uses every pair, and the query has more edges than the rest, so it is whole.
        let kind = Kind { signed: family % 2 == 1, directed: family >= 2 };
        graphs[0] = draw.of_kind(kind, 16, 1.0, 0.5);
        graphs.push(draw.of_kind(kind, 16, 0.97, 1.0));
        let labels: Vec<_> = (0..count).map(|k| 7 * (k % distinct)).collect();
        let memory = labelled(&graphs[..count], labels.clone());
        prop_assume!(super::Whitened::fit(memory.prepare().unwrap().view()).unwrap().tangent.is_none());
        let plain = reference::distances(&reference::edgewise(&graphs), &labels);
        assert_near(&distances(&memory, &graphs[count]), &plain, 1e-3);
    }

    #[test]
    fn tangent_distances_are_those_of_the_definition(
        seed: u64, nodes in 10..20_usize, count in 1..25_usize, distinct in 2..30_usize,
    ) {
        let mut draw = Draw::new(seed);
        let mut graphs = draw.family(4, nodes, count);
        let labels: Vec<_> = (0..count).map(|k| k % distinct).collect();
        let (memory, query) = (labelled(&graphs, labels.clone()), draw.scan(nodes, 0, 60));
        let fit = super::Whitened::fit(memory.prepare().unwrap().view()).unwrap();
        prop_assume!(fit.features(&query)[0].is_none());
        graphs.push(query);
        let plain = reference::distances(&reference::tangent(&graphs), &labels);
        assert_near(&distances(&memory, &graphs[count]), &plain, 3e-3);
    }

    #[test]
    fn bounds_discard_nothing_that_is_needed(
        seed: u64, family in 0..5_usize, count in 3..200_usize, distinct in 1..250_usize, top in 1..6_usize,
    ) {
        let mut draw = Draw::new(seed);
        let graphs = draw.family(family, 14, count);
        let memory = labelled(&graphs, (0..).map(|k| k % distinct));
        let labels: Vec<_> = (0..count).map(|k| if k % 5 == 1 { HIDDEN } else { k % distinct }).collect();
        let index = memory.prepare().unwrap().with_labels(&labels).unwrap();
        let damage = [(0.0, 0.0, 0.0), (0.0, 2.0, 0.0), (0.8, 1.0, 0.0), (0.2, 1.0, 0.5), (1.0, 0.0, 0.0)];
        let queries = damage.map(|(dropped, noise, unseen)| draw.damaged(&graphs[0], dropped, noise, unseen));
        let found = index.nearest_many(&queries, top, Solver::Fast).unwrap();
        let contenders = index.contenders(&queries).unwrap();
        for ((all, found), crate::Contenders { first, rival, .. }) in index.distances(&queries, Solver::Fast).unwrap().iter().zip(found).zip(contenders) {
            prop_assert!((0..count).all(|k| all[k].is_finite() == (labels[k] != HIDDEN)));
            let mut sorted = all.clone();
            sorted.sort_by(f64::total_cmp);
            sorted.truncate(top.min(index.count()));
            prop_assert_eq!(found.iter().map(|near| all[near.index]).collect::<Vec<_>>(), sorted);
            let rivals = (0..count).filter(|&k| labels[k] != labels[first.index]).map(|k| all[k]);
            prop_assert_eq!(rival.map_or(f64::INFINITY, |rival| rival.distance), rivals.fold(f64::INFINITY, f64::min));
        }
    }

    #[test]
    fn stored_graphs_come_back_exactly_among_near_duplicates(
        seed: u64, family in 0..5_usize, distinct in 1..12_usize, spread in -12..0,
    ) {
        let mut graphs = Draw::new(seed).family(family, 20, 1 + seed as usize % 4);
        let base = graphs[0].clone();
        for k in 0..10 {
            let factor = |e: usize| if e == k { 1.0 + 10_f64.powi(spread) } else { 1.0 };
            let edges = base.edges().enumerate().map(|(e, (u, v, w))| (u, v, w * factor(e)));
            graphs.push(Laplacian::of_kind(base.kind(), 20, edges).unwrap());
        }
        let memory = labelled(&graphs, (0..).map(|k| k % distinct));
        for (stored, recall) in graphs.iter().zip(memory.recall_many(&graphs, &RecallOptions::default()).unwrap()) {
            prop_assert_eq!((&recall.graph, recall.matches[0].distance), (stored, 0.0));
        }
    }

    #[test]
    fn units_and_the_order_of_nodes_change_nothing(seed: u64, family in 0..5_usize, decades in -200..200) {
        let mut draw = Draw::new(seed);
        let (mut graphs, order) = (draw.family(family, 12, 40), draw.order(12));
        // Hashing depends on the order, so the query may have no pair that is new to the store.
        graphs[0] = draw.damaged(&graphs[1], 0.0, 0.02, 0.0);
        let labels = || (0..).map(|k| k / 2);
        let before = distances(&labelled(&graphs[1..], labels()), &graphs[0]);
        let change = |(k, graph): (i32, &Laplacian)| graph.induced(&order).unwrap().scaled(10_f64.powi(decades + k)).unwrap();
        let changed: Vec<_> = (0..).zip(&graphs).map(change).collect();
        let memory = labelled(&changed[1..], labels());
        assert_near(&distances(&memory, &changed[0]), &before, 2e-3);
        prop_assert_eq!(nearest(&memory, &changed[5].scaled(3.7).unwrap()), Neighbour { index: 4, distance: 0.0 });
    }
}

#[test]
fn neither_threads_nor_the_size_of_a_batch_change_a_bit() {
    for family in [0, 3, 4] {
        let mut draw = Draw::new(1);
        let graphs = draw.family(family, 25, 70);
        let damaged =
            |(k, graph)| draw.damaged(graph, [0.0, 0.5][k % 2], 0.3, [0.0, 0.0, 0.4][k % 3]);
        let queries: Vec<_> = graphs.iter().enumerate().map(damaged).collect();
        let on = |threads, size| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let memory = labelled(&graphs, (0..).map(|k| k / 3));
                let recall = |batch| memory.recall_many(batch, &RecallOptions::default()).unwrap();
                queries.chunks(size).flat_map(recall).collect::<Vec<_>>()
            })
        };
        assert_eq!(on(1, 1), on(3, 70));
    }
}

#[test]
fn signs_and_directions_count() {
    for family in 1..5 {
        let graphs = Draw::new(2).family(family, 20, 6);
        let turn =
            |(u, v, w): (usize, usize, f64)| if family == 2 { (v, u, w) } else { (u, v, -w) };
        let opposite =
            Laplacian::of_kind(graphs[0].kind(), 20, graphs[0].edges().map(turn)).unwrap();
        assert!(distances(&labelled(&graphs, 0..), &opposite)[0] > 1.2);
        let both = labelled(&[graphs[0].clone(), opposite.clone()], 0..);
        assert_eq!((nearest(&both, &graphs[0]).index, nearest(&both, &opposite).index), (0, 1));
    }
}

#[test]
fn wrong_labels_pull_no_stored_graphs_together() {
    for family in [0, 4] {
        let mut draw = Draw::new(3);
        let one = |k| {
            if family == 4 { draw.scan(30, k, 80) } else { graph(30, draw.edges(30, 0.5, 0.5)) }
        };
        let graphs: Vec<_> = (0..60).map(one).collect();
        let (wrong, plain) = (labelled(&graphs, (0..).map(|k| k / 2)), labelled(&graphs, 0..));
        let all: Vec<usize> = (0..60).collect();
        let table = wrong.prepare().unwrap().pairwise(&all).unwrap();
        assert_eq!(table, plain.prepare().unwrap().pairwise(&all).unwrap());
        for (stored, row) in graphs.iter().zip(table.chunks(60)) {
            let as_saved = draw.damaged(stored, 0.0, 1e-4, 0.0);
            assert_eq!(distances(&wrong, &as_saved), distances(&plain, &as_saved));
            if family == 0 {
                assert_near(&distances(&wrong, stored), row, 1e-3);
            }
        }
    }
}

#[test]
fn a_table_of_many_graphs_has_the_distances_of_each() {
    let graphs = Draw::new(4).family(2, 10, 150);
    let (memory, chosen) = (labelled(&graphs, 0..), (3..150).rev().collect::<Vec<_>>());
    let table = memory.prepare().unwrap().pairwise(&chosen).unwrap();
    for (&index, row) in chosen.iter().zip(table.chunks(chosen.len())) {
        let all = distances(&memory, &graphs[index]);
        assert_near(row, &chosen.iter().map(|&other| all[other]).collect::<Vec<_>>(), 1e-3);
    }
}

#[test]
fn a_hot_recall_settles_on_a_mixture() {
    let graphs = Draw::new(4).family(0, 20, 5);
    let options = RecallOptions { temperature: Temperature::Relative(0.01), ..Default::default() };
    let recall = labelled(&graphs, 0..).recall_with(&graphs[0], &options).unwrap();
    assert_eq!(recall.outcome, Outcome::Mixture);
    assert!(recall.weights.iter().all(|(_, weight)| (weight - 0.2).abs() < 0.01));
}
