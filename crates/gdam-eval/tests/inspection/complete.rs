use faer::Mat;
use faer::prelude::Solve;
use gdam_core::{Laplacian, View};
use gdam_eval::inspection::{Completion, complete};
use gdam_eval::random_stream;

use crate::{KINDS, PLAIN, Study, huge, normal, pairs, refs, vector};

const UNSEEN: [usize; 3] = [1, 8, 15];

fn completed(stored: &[Laplacian], whole: &[Laplacian]) -> Vec<Completion> {
    let queries: Vec<_> = whole.iter().map(|graph| graph.with_unseen(UNSEEN).unwrap()).collect();
    complete(View::new(&refs(stored), &vec![0; stored.len()]), &refs(&queries)).unwrap()
}

/// A row for each graph, of its pairs that are `unseen` or of the others.
fn part(graphs: &[Laplacian], unseen: bool) -> Mat<f64> {
    let mut pairs = pairs(graphs[0].kind(), graphs[0].node_count());
    pairs.retain(|(u, v)| (UNSEEN.contains(u) || UNSEEN.contains(v)) == unseen);
    Mat::from_fn(graphs.len(), pairs.len(), |row, at| graphs[row].weight(pairs[at].0, pairs[at].1))
}

fn rms(errors: Mat<f64>) -> f64 {
    errors.norm_l2() / ((errors.nrows() * errors.ncols()) as f64).sqrt()
}

fn error(completions: &[Completion], whole: &[Laplacian]) -> f64 {
    let graphs: Vec<_> = completions.iter().map(|done| done.graph.clone()).collect();
    rms(part(&graphs, true) - part(whole, true))
}

/// The error of plain ridge regression. A vast penalty gives that of the stored mean.
fn ridge_error(stored: &[Laplacian], whole: &[Laplacian], penalty: f64) -> f64 {
    let centred = |graphs, unseen| {
        let (own, all) = (part(graphs, unseen), part(stored, unseen));
        Mat::full(own.nrows(), all.nrows(), -1.0 / all.nrows() as f64) * all + own
    };
    let inputs = centred(stored, false);
    let system =
        &inputs * inputs.transpose() + penalty * Mat::<f64>::identity(stored.len(), stored.len());
    let dual = system.partial_piv_lu().solve(centred(stored, true));
    rms(centred(whole, false) * inputs.transpose() * dual - centred(whole, true))
}

#[test]
fn estimates_are_as_good_as_the_best_ridge_and_know_their_error() {
    for kind in KINDS {
        let study = Study { kind, nodes: 21, seed: 1 };
        let (stored, whole) = (study.people(0..80), study.people(80..150));
        let found = completed(&stored, &whole);
        let (error, of_mean) = (error(&found, &whole), ridge_error(&stored, &whole, 1e12));
        let ridges =
            [0.1, 1.0, 10.0, 30.0, 100.0, 300.0].map(|at| ridge_error(&stored, &whole, at));
        let best = ridges.into_iter().fold(f64::MAX, f64::min);
        assert!(error < best + 0.02 * of_mean && error < 0.8 * of_mean, "{error} {best} {of_mean}");
        assert!((found[0].expected_error.unwrap() / error - 1.0).abs() < 0.15);
        assert!((found[0].relative_error.unwrap() - error / of_mean).abs() < 0.1);
        for (done, whole) in found.into_iter().zip(&whole) {
            assert_eq!(done.graph.with_unseen(UNSEEN), whole.with_unseen(UNSEEN));
            assert_eq!((done.graph.is_signed(), done.graph.unseen().len()), (kind.signed, 0));
        }
    }
}

#[test]
fn where_the_seen_edges_tell_nothing_it_does_no_worse_than_the_mean() {
    for seed in 0..8 {
        let mut random = random_stream(seed, &[]);
        let mut noise = || {
            let edges =
                pairs(PLAIN, 16).into_iter().map(|(u, v)| (u, v, normal(&mut random).abs()));
            Laplacian::from_edges(16, edges).unwrap()
        };
        let graphs: Vec<_> = (0..60).map(|_| noise()).collect();
        let (stored, whole) = graphs.split_at(20);
        assert!(error(&completed(stored, whole), whole) < 1.001 * ridge_error(stored, whole, 1e12));
    }
}

#[test]
fn a_stored_graph_comes_back_exactly() {
    for kind in KINDS {
        let stored = Study { kind, nodes: 16, seed: 2 }.people(0..70);
        for (index, done) in completed(&stored, &stored).into_iter().enumerate() {
            assert_eq!((&done.graph, done.copy_of), (&stored[index], Some(index)));
        }
    }
}

#[test]
fn a_part_that_two_stored_graphs_share_is_no_copy() {
    let graph = |weight| Laplacian::from_edges(16, [(2, 3, 1.0), (1, 2, weight)]).unwrap();
    let done = completed(&[graph(1.0), graph(3.0)], &[graph(9.0)]).remove(0);
    assert!(done.copy_of.is_none() && (done.graph.weight(1, 2) - 2.0).abs() < 1e-12);
}

#[test]
fn a_stored_graph_that_lacks_the_same_nodes_changes_nothing() {
    let study = Study { kind: KINDS[1], nodes: 16, seed: 3 };
    let (mut stored, whole) = (study.people(0..40), study.people(40..41));
    let without = vector(&completed(&stored, &whole)[0].graph);
    stored.push(whole[0].with_unseen(UNSEEN).unwrap());
    let with = vector(&completed(&stored, &whole)[0].graph);
    assert!(with.iter().zip(without).all(|(a, b)| (a - b).abs() < 1e-9));
}

#[test]
fn one_stored_graph_gives_its_own_edges_and_no_error() {
    let graphs = Study { kind: PLAIN, nodes: 16, seed: 4 }.people(0..2);
    let done = completed(&graphs[..1], &graphs[1..]);
    assert_eq!((error(&done, &graphs[..1]), done[0].expected_error), (0.0, None));
}

#[test]
fn each_query_has_its_own_unseen_nodes() {
    let stored = Study { kind: PLAIN, nodes: 16, seed: 5 }.people(0..10);
    let queries = [(3, vec![7]), (4, vec![]), (5, vec![0, 2]), (6, vec![7])];
    let queries = queries.map(|(index, unseen)| stored[index].with_unseen(unseen).unwrap());
    let done = complete(View::new(&stored, &[0; 10]), &refs(&queries)).unwrap();
    assert!(done.iter().map(|done| &done.graph).eq(&stored[3..7]));
}

#[test]
fn huge_sparse_graphs_stay_sparse() {
    let (stored, whole) = ((0..8).map(huge).collect::<Vec<_>>(), huge(8));
    let done = completed(&stored, std::slice::from_ref(&whole)).remove(0);
    assert!((done.graph.weight(8, 9) - whole.weight(8, 9)).abs() < 0.01);
}
