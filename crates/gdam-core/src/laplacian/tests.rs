use proptest::prelude::*;

use super::*;
use crate::testing::{Draw, assert_close, cases, graph};

#[test]
fn repeats_add_up_and_loops_vanish() {
    let built = graph(3, [(1, 0, 1.0), (2, 2, 5.0), (0, 1, 0.5), (1, 2, 0.0)]);
    assert_eq!(built.edges().collect::<Vec<_>>(), [(0, 1, 1.5)]);
    assert_eq!(built.to_matrix().unwrap(), [1.5, -1.5, 0.0, -1.5, 1.5, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn bad_graphs_are_named() {
    let message = |result: Result<Laplacian>| result.unwrap_err().to_string();
    for weight in [-0.5, f64::NAN, f64::INFINITY] {
        let named = format!("(0, 1) has weight {weight}");
        assert!(message(Laplacian::from_edges(2, [(0, 1, weight)])).contains(&named));
        assert!(
            message(Laplacian::from_adjacency(2, &[0.0, weight, weight, 0.0])).contains(&named)
        );
        assert!(message(Laplacian::from_sorted(2, vec![[0, 1]], vec![weight])).contains(&named));
    }
    assert!(message(Laplacian::empty(0)).contains("0 nodes"));
    assert!(message(Laplacian::from_edges(2, [(0, 7, 1.0)])).contains("node 7"));
    assert!(message(Laplacian::from_edges(2, [(0, 1, 1e308); 2])).contains("add up to inf"));
    assert!(message(Laplacian::from_adjacency(2, &[0.0; 3])).contains("3 values"));
    assert!(
        message(Laplacian::from_adjacency(2, &[0.0, 2.0, 5.0, 0.0])).contains("2 but (1, 0) is 5")
    );
    assert!(
        message(Laplacian::from_matrix(2, &[3.0, -1.0, -1.0, 1.0])).contains("row 0 adds up to 2")
    );
    assert!(
        message(Laplacian::from_sorted(3, vec![[1, 2], [0, 1]], vec![1.0; 2])).contains("edge 1")
    );
}

#[test]
fn deserialising_checks_too() {
    let read = serde_json::from_str::<Laplacian>;
    assert!(read(r#"{"nodes": 2, "pairs": [[0, 1]], "weights": [1.0]}"#).is_ok());
    assert!(read(r#"{"nodes": 2, "pairs": [[0, 1]], "weights": [-1.0]}"#).is_err());
    assert!(read(r#"{"nodes": 2, "pairs": [[0, 2]], "weights": [1.0]}"#).is_err());
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn every_form_round_trips(seed: u64, nodes in 1..30_usize) {
        let original = Draw::new(seed).any(nodes);
        let json = serde_json::to_string(&original).unwrap();
        prop_assert_eq!(&serde_json::from_str::<Laplacian>(&json).unwrap(), &original);
        prop_assert_eq!(&Laplacian::from_matrix(nodes, &original.to_matrix().unwrap()).unwrap(), &original);
        prop_assert_eq!(&Laplacian::from_adjacency(nodes, &original.to_adjacency().unwrap()).unwrap(), &original);
    }

    #[test]
    fn sums_and_subgraphs_match_their_matrices(seed: u64, nodes in 2..30_usize) {
        let mut draw = Draw::new(seed);
        let (a, b) = (draw.any(nodes), draw.any(nodes));
        let sum = Laplacian::weighted_sum(&[(0.25, &a), (3.0, &b)]).unwrap();
        let mut chosen = draw.order(nodes).split_off(nodes / 2);
        if seed % 2 == 0 {
            chosen.sort_unstable();
        }
        let subgraph = sum.induced(&chosen).unwrap();
        for (i, &u) in chosen.iter().enumerate() {
            for (j, &v) in chosen.iter().enumerate() {
                prop_assert_eq!(subgraph.weight(i, j), 0.25 * a.weight(u, v) + 3.0 * b.weight(u, v));
            }
        }
    }

    #[test]
    fn the_top_eigenvector_has_its_eigenvalue_as_energy(seed: u64, nodes in 1..30_usize) {
        let original = Draw::new(seed).any(nodes);
        let eigen = original.eigen().unwrap();
        assert_close(original.dirichlet_energy(&eigen.vectors[nodes - 1]).unwrap(), eigen.values[nodes - 1], 1e-10);
        assert_close(original.spectrum().unwrap().iter().sum(), original.trace(), 1e-10);
    }
}

const ANY_KIND: crate::Kind = crate::Kind { signed: true, directed: true };

#[test]
fn a_signed_graph_keeps_l_linear_in_its_weights() {
    let kind = crate::Kind { signed: true, directed: false };
    let edges = [(0, 1, 2.0), (2, 1, -3.0), (0, 2, 1.0), (2, 0, -1.0)];
    let signed = Laplacian::of_kind(kind, 3, edges).unwrap();
    assert_eq!(signed.to_matrix().unwrap(), [2.0, -2.0, 0.0, -2.0, -1.0, 3.0, 0.0, 3.0, -3.0]);
    assert_eq!((signed.kind(), signed.total_weight(), signed.trace()), (kind, 5.0, -2.0));
    assert!(Laplacian::from_edges(3, edges).is_err());
    assert!(!Laplacian::of_kind(kind, 3, [(0, 1, 2.0)]).unwrap().is_signed());
}

#[test]
fn a_directed_graph_has_the_laplacian_of_its_cover() {
    let directed = Laplacian::of_kind(ANY_KIND, 2, [(1, 0, 5.0), (0, 1, 2.0)]).unwrap();
    let cover = Laplacian::from_edges(4, [(0, 3, 2.0), (1, 2, 5.0)]).unwrap();
    assert_eq!(*directed.cover().unwrap(), cover);
    assert_eq!((directed.degrees(), directed.to_matrix()), (cover.degrees(), cover.to_matrix()));
    let both_ways = directed.folded().unwrap().to_directed().unwrap();
    assert_eq!(both_ways.to_adjacency().unwrap(), [0.0, 7.0, 7.0, 0.0]);
    let mean = Laplacian::mean([&directed, &both_ways]).unwrap();
    assert_eq!(mean.to_adjacency().unwrap(), [0.0, 4.5, 6.0, 0.0]);
    let mixed = Laplacian::mean([&directed, &directed.folded().unwrap()]);
    assert_eq!(mixed, Err(crate::Error::MixedDirections));
}

#[test]
fn unseen_nodes_follow_a_graph_and_count_in_no_mean() {
    let whole = Laplacian::of_kind(ANY_KIND, 3, [(0, 1, 2.0), (2, 1, -4.0)]).unwrap();
    let part = whole.scaled(2.0).unwrap().seen_only(&[1, 0]).unwrap();
    assert_eq!((part.unseen(), part.edge_count()), (&[2][..], 1));
    let moved = part.renumbered(4, &[Some(3), Some(2), Some(0)]).unwrap();
    assert_eq!((moved.unseen(), moved.weight(3, 2), moved.weight(2, 3)), (&[0][..], 4.0, 0.0));
    assert!(part.renumbered(4, &[Some(1), Some(1), None]).is_err());
    let mean = Laplacian::mean([&whole, &part]).unwrap();
    assert_eq!((mean.unseen(), mean.weight(0, 1), mean.weight(2, 1)), (&[][..], 3.0, -4.0));
    let json = serde_json::to_string(&part).unwrap();
    assert_eq!(serde_json::from_str::<Laplacian>(&json).unwrap(), part);
}
