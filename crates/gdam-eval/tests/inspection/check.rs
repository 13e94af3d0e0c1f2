use gdam_core::{Error, HIDDEN, Laplacian, Progress, View};
use gdam_eval::inspection::{Check, EdgeChange, NodeChange, changes, check};

use crate::{KINDS, PLAIN, Study, huge, refs, vector};

fn checked(stored: &[Laplacian], queries: &[Laplacian]) -> Vec<Check> {
    check(View::new(&refs(stored), &vec![0; stored.len()]), &refs(queries)).unwrap()
}

/// The mean difference from the three nearest, and the nearest.
fn plain_score<'a>(query: &[f64], stored: impl Iterator<Item = &'a Vec<f64>>) -> (f64, usize) {
    let l1 = |x: &[f64]| x.iter().map(|x| x.abs()).sum::<f64>();
    let l2 = |x: &[f64]| x.iter().map(|x| x * x).sum::<f64>().sqrt();
    let difference = |other: &Vec<f64>| {
        let gap: Vec<f64> = query.iter().zip(other).map(|(a, b)| a - b).collect();
        let volume = (l1(query) - l1(other)).abs();
        ((l1(&gap) + volume) / (l1(query) + l1(other)) + l2(&gap) / (l2(query) + l2(other))) / 3.0
    };
    let mut all: Vec<_> = stored.map(difference).zip(0..).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    (all[..3].iter().map(|near| near.0).sum::<f64>() / 3.0, all[0].1)
}

#[test]
fn scores_and_percentiles_match_the_plain_formula() {
    for (kind, unseen) in KINDS.into_iter().flat_map(|kind| [(kind, vec![]), (kind, vec![2, 30])]) {
        let study = Study { kind, nodes: 37, seed: 1 };
        let hide = |graph: &Laplacian| graph.with_unseen(unseen.clone()).unwrap();
        let stored = study.people(0..70);
        let queries: Vec<_> = study.people(70..76).iter().map(hide).collect();
        let vectors: Vec<_> = stored.iter().map(|graph| vector(&hide(graph))).collect();
        let without = |own: usize| vectors[..own].iter().chain(&vectors[own + 1..]);
        let usual: Vec<_> = (0..70).map(|own| plain_score(&vectors[own], without(own)).0).collect();
        for (query, found) in queries.iter().zip(checked(&stored, &queries)) {
            let (score, nearest) = plain_score(&vector(query), vectors.iter());
            let lower = usual.iter().filter(|&&usual| usual < score).count();
            assert!((found.score - score).abs() < 1e-10, "{kind:?}: {} {score}", found.score);
            assert_eq!(
                (found.nearest, found.percentile),
                (nearest, Some(100.0 * lower as f64 / 70.0))
            );
        }
    }
}

#[test]
fn a_twentieth_of_ordinary_graphs_pass_the_95th_percentile() {
    // The last store is larger than the sample that stands for it.
    for (stored, stores) in [(100, 20), (1500, 2)] {
        let mut above = 0;
        for seed in 0..stores {
            let study = Study { kind: PLAIN, nodes: 10, seed };
            let queries = study.people(stored..stored + 2000 / stores as usize);
            let checks = checked(&study.people(0..stored), &queries);
            above += checks.iter().filter(|check| check.percentile > Some(95.0)).count();
        }
        assert!((60..=140).contains(&above), "{above} of 2000");
    }
}

#[test]
fn a_tenth_a_new_node_and_nothing_at_all_are_flagged() {
    for kind in KINDS {
        let study = Study { kind, nodes: 20, seed: 2 };
        let day = study.scan(100, 0);
        let grown = Laplacian::of_kind(kind, 21, day.edges().chain([(3, 20, 30.0)])).unwrap();
        let queries = [day.scaled(0.1).unwrap(), grown, day.scaled(0.0).unwrap()];
        let checks = checked(&study.people(0..60), &queries);
        assert!(checks.iter().all(|check| check.percentile == Some(100.0)));
        assert!((0.07..0.14).contains(&checks[0].weight_ratio.unwrap()));
        let edge = EdgeChange { source: 3, target: 20, before: 0.0, after: 30.0 };
        assert_eq!(checks[1].changes.edges_gained[0], edge);
        assert!((checks[2].score - 1.0).abs() < 1e-12);
    }
}

#[test]
fn units_change_nothing() {
    let graphs = Study { kind: PLAIN, nodes: 12, seed: 3 }.people(0..21);
    let score = |unit: f64| {
        let scaled: Vec<_> = graphs.iter().map(|graph| graph.scaled(unit).unwrap()).collect();
        checked(&scaled[1..], &scaled[..1])[0].score
    };
    assert!([1e-200, 1e90].into_iter().all(|unit| (score(unit) - score(1.0)).abs() < 1e-9));
}

#[test]
fn tiny_and_constant_stores_flag_only_what_differs() {
    let graphs = Study { kind: PLAIN, nodes: 12, seed: 4 }.people(0..2);
    assert_eq!(checked(&graphs[..1], &graphs)[1].percentile, None);
    for count in [2, 30] {
        let checks = checked(&vec![graphs[0].clone(); count], &graphs);
        assert_eq!([checks[0].percentile, checks[1].percentile], [Some(0.0), Some(100.0)]);
    }
}

#[test]
fn a_stored_graph_is_not_blamed_for_what_it_has_not_seen() {
    let mut stored = Study { kind: PLAIN, nodes: 20, seed: 5 }.people(0..30);
    let query = [stored[4].clone()];
    let with_zeros = Laplacian::from_edges(20, query[0].with_unseen([0, 1]).unwrap().edges());
    stored[4] = with_zeros.unwrap();
    let blamed = checked(&stored, &query)[0].score;
    stored[4] = query[0].with_unseen([0, 1]).unwrap();
    let found = checked(&stored, &query).remove(0);
    assert!(found.nearest == 4 && found.score < blamed && found.changes.edges_gained.is_empty());
}

#[test]
fn hidden_graphs_do_not_count_and_work_can_be_cancelled() {
    let graphs = Study { kind: PLAIN, nodes: 8, seed: 6 }.people(0..3);
    let view = View::new(&graphs, &[HIDDEN, 0, 1]);
    assert_ne!(check(view, &[&graphs[0]]).unwrap()[0].nearest, 0);
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(check(View { progress: &progress, ..view }, &[&graphs[0]]), Err(Error::Cancelled));
}

#[test]
fn huge_sparse_graphs_stay_sparse() {
    let stored: Vec<_> = (0..6).map(huge).collect();
    assert_eq!(checked(&stored, &stored[3..4])[0].nearest, 3);
}

#[test]
fn changes_have_both_weights_with_signs_and_directions() {
    let kind = gdam_core::Kind { signed: true, directed: true };
    let before = Laplacian::of_kind(kind, 4, [(0, 1, 5.0), (1, 0, 2.0), (2, 3, 9.0)]).unwrap();
    let after = Laplacian::of_kind(kind, 4, [(0, 1, -1.0), (1, 0, 3.0), (1, 2, 2.0)]).unwrap();
    let found = changes(&before, &after.with_unseen([3]).unwrap()).unwrap();
    let edge = |source, target, before, after| EdgeChange { source, target, before, after };
    let node = |node, before, after| NodeChange { node, before, after };
    assert_eq!(found.edges_gained, [edge(1, 2, 0.0, 2.0), edge(1, 0, 2.0, 3.0)]);
    assert_eq!(found.edges_lost, [edge(0, 1, 5.0, -1.0)]);
    assert_eq!(found.nodes_gained, [node(2, 0.0, 2.0)]);
    assert_eq!(found.nodes_lost, [node(0, 7.0, 2.0), node(1, 7.0, 4.0)]);
}
