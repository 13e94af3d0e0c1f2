//! Queries that are damaged copies or new recordings.

use super::{distances, labelled, nearest};
use crate::testing::{Draw, graph};
use crate::{Laplacian, Memory};

#[test]
fn the_edges_that_are_left_tell_similar_heavy_tailed_graphs_apart() {
    let mut draw = Draw::new(3);
    let common = graph(40, draw.edges(40, 0.7, 2.0));
    let graphs: Vec<_> = (0..20).map(|_| draw.damaged(&common, 0.0, 0.4, 0.0)).collect();
    let memory = labelled(&graphs, 0..);
    for (index, stored) in graphs.iter().enumerate() {
        for (dropped, unseen) in [(0.2, 0.0), (0.9, 0.0), (0.3, 0.6)] {
            assert_eq!(nearest(&memory, &draw.damaged(stored, dropped, 0.0, unseen)).index, index);
        }
    }
}

#[test]
fn correlations_are_found_from_a_new_scan_and_under_any_damage() {
    let mut draw = Draw::new(5);
    let graphs: Vec<_> = (0..30).map(|person| draw.scan(40, person, 100)).collect();
    let memory = labelled(&graphs, 0..);
    for (index, stored) in graphs.iter().enumerate() {
        let new = draw.scan(40, index as u64, 100);
        let [thin, noisy] = [(0.8, 0.0), (0.0, 0.8)].map(|(a, b)| draw.damaged(stored, a, b, 0.0));
        for query in [&thin, &noisy, &draw.damaged(&new, 0.0, 0.0, 0.3), &new] {
            assert_eq!(nearest(&memory, query).index, index);
        }
    }
}

#[test]
fn a_part_of_a_stored_graph_is_at_no_distance_from_it() {
    for family in 0..5 {
        let mut draw = Draw::new(6);
        let graphs = draw.family(family, 30, 25);
        let memory = labelled(&graphs, (0..).map(|k| k / 2));
        for (index, stored) in graphs.iter().enumerate() {
            let found = nearest(&memory, &draw.damaged(stored, 0.0, 0.0, 0.4));
            assert_eq!((found.index, found.distance), (index, 0.0));
        }
    }
}

#[test]
fn heavy_edges_at_unseen_nodes_do_not_hide_a_copy() {
    let whole = graph(5, [(0, 1, 1.0), (1, 2, 2.0), (2, 3, 50.0), (3, 4, 50.0)]);
    let memory = labelled(&[graph(5, [(0, 1, 2.0), (1, 2, 2.0)]), whole.clone()], 0..);
    let found = nearest(&memory, &whole.with_unseen([3, 4]).unwrap().scaled(3.0).unwrap());
    assert_eq!((found.index, found.distance), (1, 0.0));
}

#[test]
fn graphs_that_miss_the_same_nodes_are_not_alike_for_that() {
    let mut draw = Draw::new(7);
    let common = graph(30, draw.edges(30, 0.8, 0.5));
    let whole: Vec<_> = (0..20).map(|_| draw.damaged(&common, 0.0, 0.5, 0.0)).collect();
    let cut = |graph: &Laplacian| graph.with_unseen(0..12).unwrap();
    let stored: Vec<_> = whole[..10].iter().map(cut).chain(whole[10..].iter().cloned()).collect();
    let memory = labelled(&stored, 0..);
    for (index, original) in whole.iter().enumerate() {
        let query = draw.damaged(original, 0.0, 0.2, 0.0);
        assert_eq!([&query, &cut(&query)].map(|query| nearest(&memory, query).index), [index; 2]);
    }
    let mean_distance = |memory: &Memory| {
        let table = memory.prepare().unwrap().pairwise(&(0..10).collect::<Vec<_>>()).unwrap();
        table.iter().sum::<f64>() / 90.0
    };
    assert!((mean_distance(&memory) - mean_distance(&labelled(&whole, 0..))).abs() < 0.03);
}

#[test]
fn one_two_or_identical_graphs_keep_strangers_away() {
    let mut draw = Draw::new(2);
    let [a, b, stranger] = [(); 3].map(|()| graph(40, draw.edges(40, 0.2, 0.3)));
    let damaged = draw.thinned(&a, 0.05);
    for graphs in [vec![a.clone()], vec![a.clone(), b], vec![a.clone(); 3]] {
        let memory = labelled(&graphs, 0..);
        let [far, near] = [&stranger, &damaged].map(|query| nearest(&memory, query));
        assert!(far.distance > 1.2 && near.distance < 0.9 * far.distance, "{far:?} {near:?}");
        assert_eq!(near.index, 0);
    }
}

#[test]
fn a_query_that_has_lost_every_edge_finds_the_smallest_graph() {
    let mut graphs = Draw::new(8).family(0, 20, 8);
    graphs.push(graph(20, graphs[0].edges().take(1)));
    assert_eq!(nearest(&labelled(&graphs, 0..), &Laplacian::empty(20).unwrap()).index, 8);
}

#[test]
fn an_empty_graph_is_near_nothing_but_itself() {
    for family in [0, 4] {
        let mut draw = Draw::new(3);
        let mut graphs = draw.family(family, 20, 8);
        graphs.push(Laplacian::empty(20).unwrap());
        let memory = labelled(&graphs, 0..);
        let all = distances(&memory, &graphs[8]);
        assert!(all[8] == 0.0 && all[..8].iter().all(|&distance| distance > 1.2), "{all:?}");
        assert!(distances(&memory, &draw.damaged(&graphs[3], 0.5, 0.0, 0.0))[8] > 1.2);
    }
    for nodes in [1, 5] {
        let empty = Laplacian::empty(nodes).unwrap();
        assert_eq!(distances(&labelled(&[empty.clone(), empty.clone()], [0, 0]), &empty), [0.0; 2]);
    }
}
