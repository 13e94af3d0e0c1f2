use proptest::prelude::*;

use super::bits::BitTable;
use super::column::Columns;
use super::degrees::DegreeTable;
use super::probe::Probe;
use super::*;
use crate::norm::{Anchor, BOUND_SAFETY, Rows, Scaled};
use crate::testing::{Draw, assert_close, cases, graph};
use crate::{Laplacian, Solver};

fn assert_bounds_hold(graphs: &[Laplacian], query: &Laplacian) {
    let scaled: Vec<Scaled> = graphs.iter().map(Scaled::from).collect();
    let memory_bits = BitTable::new(&scaled);
    let table = DegreeTable::new(&scaled, memory_bits.as_ref());
    let row = table.row_of(query.into());
    let rows = Rows::new(query.node_count(), query.edges());
    let (mut columns, mut probe) =
        (Columns::new(&rows, query.total_weight()), Probe::new(query.into(), &rows));
    let mut anchor = Anchor::new(query.into());
    let bits = memory_bits.zip(BitTable::new(&[query.into()]));
    table.scan(&row, 0..graphs.len(), |index, by_degree, node| {
        let norm = query.distance(&graphs[index]).unwrap();
        let by_column = BOUND_SAFETY * columns.bound(scaled[index], node, norm);
        let by_bits = bits.as_ref().map_or(0.0, |(memories, state)| {
            let pair = memories.pair(state, index);
            BOUND_SAFETY * pair.column_bound(node).max(pair.plane_bound(node, norm))
        });
        for bound in [by_degree, by_column, by_bits] {
            assert!(bound <= norm, "{by_degree:e}, {by_column:e} or {by_bits:e} exceeds {norm:e}");
        }
        let starts = table.widest_gaps(&row, index);
        assert_eq!(starts[0], node);
        assert!(!probe.exceeds(scaled[index], starts, norm));
        let within = anchor.distance_within(scaled[index], norm).unwrap();
        assert_close(within.expect("no Ritz value exceeds the norm").value, norm, 1e-9);
    });
}

#[test]
fn bounds_hold_where_they_are_tight_or_rounding_is_large() {
    let hub = |weight| graph(30, (1..30).map(|leaf| (0, leaf, weight)));
    let weights = [0.0, 1e-60, 0.1, 1.0, 1e10, 1e10 + 1e-3, 1e10 * (1.0 + 7e-8), 1e60];
    for weight in weights {
        assert_bounds_hold(&weights.map(hub), &hub(weight));
        assert_bounds_hold(&[hub(0.1), hub(1.0)], &hub(weight));
    }
}

#[test]
fn bounds_hold_when_only_some_nodes_are_tracked() {
    let mut draw = Draw::new(0);
    let graphs: Vec<_> = (0..5).map(|_| graph(900, draw.edges(900, 2e-4, 1.0))).collect();
    assert_bounds_hold(&graphs, &draw.thinned(&graphs[0], 0.2));
}

#[test]
fn bounds_spare_most_norms() {
    let mut draw = Draw::new(1);
    let graphs: Vec<_> = (0..400).map(|_| graph(60, draw.edges(60, 0.2, 0.0))).collect();
    let query = draw.thinned(&graphs[7], 0.2);
    let index = OperatorIndex::new(&graphs, vec![1.0; 400]);
    let need = Need { top: 3, ..Need::within(1.0) };
    let measured = index.search(&graphs, (&query).into(), None, need, 1).unwrap();
    assert!((3..20).contains(&measured.len()), "{} norms", measured.len());
}

#[test]
fn a_probe_comes_within_a_twentieth_of_the_norm() {
    let mut draw = Draw::new(2);
    let graphs: Vec<_> = (0..21).map(|_| graph(80, draw.edges(80, 0.15, 0.3))).collect();
    let scaled: Vec<Scaled> = graphs.iter().map(Scaled::from).collect();
    let (table, rows) = (DegreeTable::new(&scaled, None), Rows::new(80, graphs[0].edges()));
    let (row, mut probe) = (table.row_of(scaled[0]), Probe::new(scaled[0], &rows));
    for index in 1..graphs.len() {
        let norm = graphs[0].distance(&graphs[index]).unwrap();
        assert!(probe.exceeds(scaled[index], table.widest_gaps(&row, index), 0.95 * norm));
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn no_bound_exceeds_the_norm(seed: u64, nodes in 1..70_usize) {
        let (graphs, query) = Draw::new(seed).memories_and_query(nodes, 6);
        assert_bounds_hold(&graphs, &query);
    }

    #[test]
    fn no_bound_exceeds_the_norm_of_unweighted_graphs(seed: u64, nodes in 1..140_usize, ratio in 0.2..5.0) {
        let mut draw = Draw::new(seed);
        let graphs = [0.0, 0.05, 0.3, 1.0].map(|density| graph(nodes, draw.edges(nodes, density, 0.0)));
        let query = draw.thinned(&graphs[2], 0.2).scaled(ratio).unwrap();
        assert_bounds_hold(&graphs, &query);
    }

    #[test]
    fn any_number_of_threads_finds_what_a_scan_finds(
        seed: u64, nodes in 1..40_usize, top in 1..6_usize, labels in 2..20_usize, reach in 0.0..1.5,
    ) {
        let mut draw = Draw::new(seed);
        let (mut graphs, mut query) = draw.memories_and_query(nodes, 20);
        if seed % 3 == 0 {
            graphs.fill_with(|| graph(nodes, draw.edges(nodes, 0.5, 0.0)));
            query = draw.thinned(&graphs[0], 0.2);
        }
        let labels: Vec<usize> = (0..20).map(|index| index % labels).collect();
        let distance = |index: usize| query.distance_with(&graphs[index], Solver::Fast).unwrap();
        let need = Need { top, reach: reach * distance(0), rival: Some(&labels) };
        let scan = (0..20).map(|index| Neighbour { index, distance: distance(index) });
        let expected = need.select(scan.collect(), |_| 0.0);
        assert_close(expected.nearest().distance, query.distance(&graphs[expected.nearest().index]).unwrap(), 1e-9);

        let index = OperatorIndex::new(&graphs, vec![1.0; 20]);
        for threads in [1, 2, 7] {
            let measured = index.search(&graphs, (&query).into(), None, need, threads).unwrap();
            let found = measured.iter().map(|&(index, norm)| Neighbour { index, distance: norm.value });
            prop_assert_eq!(&need.select(found.collect(), |_| 0.0), &expected);
        }
    }
}
