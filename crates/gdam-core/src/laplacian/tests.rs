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
