//! Saved fits, graphs that come after the fit, and stores that are large.

use rand::RngExt;

use super::{labelled, nearest};
use crate::testing::{Draw, graph};
use crate::{Fit, Geometry, Index, Laplacian, Memory, Rows, Solver, View};

fn fit(graphs: &Vec<Laplacian>) -> Fit {
    let labels: Vec<_> = (0..graphs.len()).map(|k| k / 2).collect();
    Fit::new(View::new(graphs, &labels), Geometry::Whitened).unwrap()
}

fn rows(fit: &Fit, graphs: &Vec<Laplacian>) -> Rows {
    Rows::new(View::new(graphs, &vec![0; graphs.len()]), fit).unwrap()
}

#[test]
fn a_saved_fit_writes_the_same_rows_and_a_damaged_one_never_panics() {
    for family in [0, 3, 4] {
        let mut draw = Draw::new(1);
        let (graphs, labels) = (draw.family(family, 7, 6), [0, 0, 1, 1, 2, 3]);
        let (fit, view) = (fit(&graphs), View::new(&graphs, &labels));
        let (bytes, written) = (fit.to_bytes(), rows(&fit, &graphs));
        let restore = |bytes: Vec<u8>| Fit::from_bytes(Geometry::Whitened, bytes.into());
        assert!(rows(&restore(bytes.clone()).unwrap(), &graphs).runs().eq(written.runs()));
        assert!(restore(bytes[..bytes.len() - 1].to_vec()).is_none());
        let queries = [graphs[0].clone(), draw.damaged(&graphs[1], 0.3, 0.1, 0.3)];
        for _ in 0..300 {
            let mut damaged = bytes.clone();
            damaged[draw.0.random_range(0..bytes.len())] = draw.0.random();
            let Some(fit) = restore(damaged) else { continue };
            let rows = Rows::new(view, &fit).unwrap();
            assert_eq!(
                Index::new(view, &fit, &rows).unwrap().contenders(&queries).unwrap().len(),
                2
            );
        }
    }
}

#[test]
fn later_graphs_may_bring_new_nodes_pairs_and_labels() {
    for family in 0..5 {
        let mut draw = Draw::new(2);
        let early = draw.family(family, 20, 12);
        let fit = fit(&early);
        let moved = |graph: &Laplacian, by| {
            graph.renumbered(40, &(by..by + 20).map(Some).collect::<Vec<_>>()).unwrap()
        };
        let mut graphs: Vec<_> = early.iter().map(|graph| moved(graph, 0)).collect();
        let later = draw.family(family, 20, 6);
        graphs.extend(later.iter().zip([0, 3, 10, 20, 20, 20]).map(|(graph, by)| moved(graph, by)));
        let (labels, all) = ((0..18).collect::<Vec<_>>(), rows(&fit, &graphs));
        assert_eq!(all.row(5), rows(&fit, &early).row(5));
        let index = Index::new(View::new(&graphs, &labels), &fit, &all).unwrap();
        for (place, stored) in graphs.iter().enumerate() {
            let first = |query| index.nearest(query, 1, Solver::Fast).unwrap()[0];
            let damaged = draw.damaged(stored, 0.2, 0.05, 0.0);
            assert_eq!((first(stored).index, first(stored).distance), (place, 0.0));
            assert_eq!(first(&damaged).index, place, "family {family}");
        }
    }
}

#[test]
fn the_fit_of_a_large_store_is_that_of_a_sample_that_labels_do_not_choose() {
    let mut draw = Draw::new(3);
    let graphs = draw.family(0, 16, 6_000);
    let memory = labelled(&graphs, (0..).map(|k| k / 3));
    assert!(memory.prepare().unwrap().fit().to_bytes().len() < 150_000);
    let table =
        |memory: &Memory| memory.prepare().unwrap().pairwise(&[0, 1, 2, 5_998, 5_999]).unwrap();
    assert_eq!(table(&memory), table(&labelled(&graphs, 0..)));
    for index in (0..6_000).step_by(199) {
        assert_eq!(nearest(&memory, &draw.damaged(&graphs[index], 0.0, 0.1, 0.0)).index, index);
    }
}

#[test]
fn rows_grow_with_the_edges_of_a_sparse_graph_and_not_with_its_nodes() {
    for nodes in [600, 100_000] {
        let mut draw = Draw::new(4);
        let mut edge = |_| {
            let u = draw.0.random_range(1..nodes);
            (u, draw.0.random_range(0..u), draw.0.random_range(0.5..2.0))
        };
        let graphs: Vec<_> = (0..12).map(|_| graph(nodes, (0..3_000).map(&mut edge))).collect();
        let memory = labelled(&graphs, 0..);
        assert!(memory.prepare().unwrap().fit().row_bytes() < 30_000);
        for (index, stored) in graphs.iter().enumerate() {
            assert_eq!(nearest(&memory, &draw.damaged(stored, 0.7, 0.3, 0.2)).index, index);
        }
    }
}

#[test]
fn rows_of_large_correlation_matrices_take_five_eighths_of_a_dense_array() {
    let mut draw = Draw::new(5);
    let graphs = draw.family(4, 120, 7);
    let memory = labelled(&graphs, 0..);
    assert!(memory.prepare().unwrap().fit().row_bytes() < 120 * 120 * 4 * 2 / 3);
    for (index, stored) in graphs.iter().enumerate() {
        assert_eq!(nearest(&memory, &draw.damaged(stored, 0.5, 0.3, 0.0)).index, index);
    }
}
