use gdam_core::Laplacian;
use gdam_eval::{
    Corruption, Rounding, add_edges, drop_edges_where, perturb_weights, random_stream,
};

use crate::{assert_close, graph, of_any_kind};

fn contains(whole: &Laplacian, part: &Laplacian) -> bool {
    part.edges().all(|(u, v, weight)| whole.weight(u, v) == weight)
}

#[test]
fn each_corruption_changes_what_it_says_and_no_more() {
    for seed in 0..200 {
        let (nodes, amount) = (1 + seed as usize % 13, (seed % 11) as f64 / 10.0);
        let whole = of_any_kind(nodes, seed);
        let pairs = nodes * (nodes - 1) / if whole.is_directed() { 1 } else { 2 };
        let apply =
            |kind: Corruption| kind.apply(&whole, amount, &mut random_stream(seed, &[])).unwrap();
        let [dropped, added, noisy, hidden] = Corruption::ALL.map(apply);
        let (edges, share) =
            (whole.edge_count(), |total: usize| (amount * total as f64).round() as usize);

        assert!(contains(&whole, &dropped) && contains(&added, &whole));
        assert_eq!(dropped.edge_count(), edges - share(edges));
        assert_eq!(added.edge_count(), (edges + share(edges)).min(pairs));
        assert_eq!(noisy.pairs(), whole.pairs());
        assert_eq!(noisy == whole, amount == 0.0 || edges == 0);

        let seen: Vec<_> = (0..nodes).filter(|&u| !hidden.unseen().contains(&(u as u32))).collect();
        assert_eq!(seen.len(), (nodes - share(nodes)).max(1));
        assert_eq!(hidden.induced(&seen), whole.induced(&seen));
        assert_eq!(hidden.edge_count(), whole.induced(&seen).unwrap().edge_count());
        for kind in [Corruption::DroppedEdges, Corruption::AddedEdges, Corruption::WeightNoise] {
            let again = kind.apply(&hidden, amount, &mut random_stream(seed, &[])).unwrap();
            assert_eq!(
                (again.unseen(), again.is_directed()),
                (hidden.unseen(), whole.is_directed())
            );
        }
    }
}

#[test]
fn added_edges_fall_evenly_and_noise_keeps_the_mean() {
    let path = Laplacian::from_edges(5, (0..4).map(|u| (u, u + 1, 1.0))).unwrap();
    let mean_of = |corrupt: fn(&Laplacian, f64, &mut _) -> gdam_core::Result<Laplacian>| {
        let draws =
            (0..4000).map(|seed| corrupt(&path, 0.5, &mut random_stream(seed, &[])).unwrap());
        Laplacian::mean(&draws.collect::<Vec<_>>()).unwrap()
    };
    let added = mean_of(add_edges);
    assert_eq!(added.edge_count(), 10);
    for (u, v, weight) in added.edges() {
        assert_close(weight, if v == u + 1 { 1.0 } else { 2.0 / 6.0 }, 0.03);
    }
    assert_close(mean_of(perturb_weights).total_weight(), 4.0, 0.06);
}

#[test]
fn protected_edges_stay() {
    let edges = (0..9).map(|u| (u, u + 1, 1.0)).chain((0..8).map(|u| (u, u + 2, 1.0)));
    let whole = Laplacian::from_edges(10, edges).unwrap();
    let mut random = random_stream(0, &[]);
    let left =
        drop_edges_where(&whole, 0.95, Rounding::Down, |u, v| v > u + 1, &mut random).unwrap();
    assert_eq!(left.edge_count(), 10);
    assert!((0..9).all(|u| left.weight(u, u + 1) == 1.0));
    assert_eq!(Rounding::Down.count(0.7, 90), Ok(63));
}

#[test]
fn an_amount_out_of_range_is_named() {
    for (kind, amount) in Corruption::ALL.into_iter().zip([-0.1, 1.5, f64::NAN, f64::INFINITY]) {
        let error = kind.apply(&graph(4, 1), amount, &mut random_stream(0, &[])).unwrap_err();
        assert!(error.to_string().contains(&format!("is {amount}")), "{error}");
    }
}
