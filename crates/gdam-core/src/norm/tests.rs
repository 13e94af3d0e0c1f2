use std::f64::consts::PI;

use proptest::prelude::*;

use super::*;
use crate::testing::{Draw, Edges, assert_close, cases, graph};

/// Lanczos on its own, on both kinds of operator, with no dense fallback to hide behind.
fn by_lanczos(a: &Laplacian, b: &Laplacian) -> [Norm; 2] {
    let difference = Difference::new(a.into(), b.into());
    let rows = Sparse::new(&difference);
    let mut lanczos = Lanczos::default();
    let packed = Packed::from_graph(a.into()).with_difference(b.into(), |m| {
        lanczos.norm(m, f64::INFINITY, Progress::unwatched()).unwrap()
    });
    [packed.unwrap(), lanczos.norm(&rows, f64::INFINITY, Progress::unwatched()).unwrap().unwrap()]
}

/// Checks every solver, in both directions. Renumbering the nodes varies the start vector.
#[track_caller]
fn check(nodes: usize, a: &Edges, b: &Edges, expected: Option<f64>) {
    let dense = graph(nodes, a.clone()).distance(&graph(nodes, b.clone())).unwrap();
    assert_close(dense, expected.unwrap_or(dense), 1e-11);
    for seed in 0..12 {
        let order = Draw::new(seed).order(nodes);
        let renumber =
            |edges: &Edges| graph(nodes, edges.iter().map(|&(u, v, w)| (order[u], order[v], w)));
        let (a, b) =
            if seed % 2 == 0 { (renumber(a), renumber(b)) } else { (renumber(b), renumber(a)) };
        assert_close(a.distance_with(&b, Solver::Fast).unwrap(), dense, 1e-9);
        for norm in by_lanczos(&a, &b) {
            assert_close(norm.converged().unwrap(), dense, 1e-9);
        }
    }
}

fn path(nodes: usize) -> Edges {
    (1..nodes).map(|v| (v - 1, v, 1.0)).collect()
}

fn path_norm(nodes: usize) -> f64 {
    2.0 + 2.0 * (PI / nodes as f64).cos()
}

fn star(hub: usize, leaves: impl Iterator<Item = usize>) -> Edges {
    leaves.map(|leaf| (hub, leaf, 1.0)).collect()
}

fn moved(edges: &Edges, offset: usize, factor: f64) -> Edges {
    edges.iter().map(|&(u, v, weight)| (u + offset, v + offset, weight * factor)).collect()
}

#[test]
fn zero_and_tiny_differences() {
    check(1, &vec![], &vec![], Some(0.0));
    check(2, &vec![(0, 1, 4.0)], &vec![(0, 1, 0.25)], Some(7.5));
    check(4, &path(4), &star(0, 1..4), None);
    let edges = Draw::new(1).edges(67, 0.2, 0.3);
    check(67, &edges, &edges, Some(0.0));
}

#[test]
fn low_rank_differences_break_down_early() {
    let base = Draw::new(2).edges(90, 0.15, 0.0);
    let plus = |extra| [base.clone(), vec![extra]].concat();
    check(94, &plus((90, 91, 1.0)), &base, Some(2.0));
    check(94, &plus((90, 91, 1.0)), &plus((92, 93, 1.0)), Some(2.0));
    check(70, &Draw::new(0).edges(70, 1.0, 0.0), &vec![], Some(70.0));
    check(200, &star(0, 1..200), &star(1, 0..200), None);
}

#[test]
fn crowded_ends() {
    check(400, &path(400), &vec![], Some(path_norm(400)));
    let cycle = [path(301), vec![(0, 300, 1.0)]].concat();
    check(301, &cycle, &moved(&cycle, 0, 3.0), Some(2.0 * path_norm(301)));
    let across = (0..18).flat_map(|row| moved(&path(19), 19 * row, 1.0));
    let grid: Edges = across.chain((19..342).map(|v| (v - 19, v, 1.0))).collect();
    check(342, &grid, &vec![], Some(path_norm(18) + path_norm(19)));
    check(200, &Draw::new(3).regular(200, 2), &Draw::new(4).regular(200, 2), None);
}

#[test]
fn extremes_away_from_the_largest_degree() {
    // The hub has degree 15, but the complete bipartite graph beside it has eigenvalue 22.
    let bipartite = (20..31).flat_map(|u| star(u, 31..42));
    check(60, &star(0, 1..16).into_iter().chain(bipartite).collect(), &vec![], Some(22.0));
    // The eigenvector is odd on two twins that hang from the hub, so it is 0 at the hub.
    check(40, &[star(0, 1..13), vec![(1, 2, 7.0)]].concat(), &vec![], Some(15.0));
}

#[test]
fn nearly_equal_extremes() {
    let edges = Draw::new(5).edges(60, 0.15, 0.0);
    for gap in [1e-5, 3e-7, 2e-8, 1e-10] {
        let twin = moved(&edges, 60, 1.0 + gap);
        check(120, &[edges.clone(), twin.clone()].concat(), &vec![], None);
        check(120, &edges, &twin, None);
    }
}

#[test]
fn a_slow_end_just_beyond_a_fast_one() {
    let isolated = vec![(300, 301, path_norm(300) / 2.0 * (1.0 - 2e-5))];
    check(302, &isolated, &path(300), Some(path_norm(300)));
}

#[test]
fn extreme_weights() {
    let mut draw = Draw::new(6);
    let (a, b) = (draw.edges(70, 0.15, 0.3), draw.edges(70, 0.15, 0.3));
    let plain = graph(70, a.clone()).distance(&graph(70, b.clone())).unwrap();
    for factor in [1e150, 1e-150, 1e200, 1e-180, 1e290, 1e-290] {
        check(70, &moved(&a, 0, factor), &moved(&b, 0, factor), Some(plain * factor));
    }
    check(85, &draw.edges(85, 0.15, 6.0), &draw.edges(85, 0.15, 6.0), None);

    let heavy = moved(&a, 0, 1e10);
    let mut changed = heavy.clone();
    changed[0].2 += 1e-3;
    check(70, &changed, &heavy, Some(2.0 * (changed[0].2 - heavy[0].2)));
}

#[test]
fn a_thinned_copy() {
    let mut draw = Draw::new(7);
    let edges = draw.edges(120, 0.15, 0.0);
    check(120, &draw.thinned(&graph(120, edges.clone()), 0.2).edges().collect(), &edges, None);
}

#[test]
fn large_graphs_are_iterated() {
    let nodes = 120_000;
    let hub = graph(nodes, star(0, 1..nodes));
    let empty = Laplacian::empty(nodes).unwrap();
    assert_close(hub.distance(&empty).unwrap(), nodes as f64, 1e-9);
    assert!(matches!(hub.distance_with(&empty, Solver::Dense), Err(Error::TooLarge { .. })));
}

#[test]
fn an_unconverged_norm_says_so() {
    let nodes = 25_000;
    let (long, empty) = (graph(nodes, path(nodes)), Laplacian::empty(nodes).unwrap());
    let norm = long.norm_of_difference(&empty, Solver::Fast).unwrap();
    assert!((norm.value - path_norm(nodes)).abs() <= norm.error && norm.error < 1e-2, "{norm:?}");
    assert!(matches!(norm.converged(), Err(Error::NotConverged { .. })));
}

#[test]
fn the_departure_is_where_the_graphs_differ() {
    let (a, b) = (graph(9, path(9)), graph(9, [path(9), vec![(2, 6, 3.0)]].concat()));
    let Departure { eigenvalue, signal } = a.departure(&b).unwrap();
    assert_close(eigenvalue, -6.0, 1e-12);
    assert_close(signal[2] * signal[6], -0.5, 1e-12);
    assert_eq!(a.departure(&a).unwrap().signal, [0.0; 9]);
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn lanczos_agrees_with_the_dense_solver(seed: u64, nodes in 1..90_usize) {
        let (graphs, query) = Draw::new(seed).memories_and_query(nodes, 1);
        let dense = query.distance(&graphs[0]).unwrap();
        for norm in by_lanczos(&query, &graphs[0]) {
            assert_close(norm.converged().unwrap(), dense, 1e-9);
        }
    }

    #[test]
    fn any_symmetric_matrix_has_a_norm(seed: u64, order in 1..40_usize) {
        let mut draw = Draw::new(seed);
        let (a, b) = (draw.any(order).to_matrix().unwrap(), draw.any(order).to_adjacency().unwrap());
        let matrix: Vec<f64> = a.iter().zip(b).map(|(a, b)| 0.1 * a + b).collect();
        let [fast, dense] = [Solver::Fast, Solver::Dense].map(|s| operator_norm(order, &matrix, s));
        assert_close(fast.unwrap(), dense.unwrap(), 1e-9);
    }
}
