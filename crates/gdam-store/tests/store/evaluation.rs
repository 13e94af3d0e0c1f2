//! An evaluation's shortcuts, against really taking graphs out of the store.

use std::ops::ControlFlow;

use gdam_core::{Geometry, Laplacian};
use gdam_store::{Error, Store, Trials, Verdict, unwatched};

use crate::samples::{answer, block_graphs, queries_of, store_of, thinned};

const LABELS: usize = 6;

/// Three graphs a label, some so thin that they are mistaken. Labels 0 and 5 are twins.
fn noisy_graphs() -> Vec<Laplacian> {
    let originals = block_graphs(LABELS - 1, 40);
    let sample = |k| thinned(&originals[k % LABELS % 5], [0.02, 0.1, 0.05, 0.9, 0.1][k % 5], k);
    (0..3 * LABELS).map(sample).collect()
}

fn without(store: &Store, gone: impl Fn(usize) -> bool) -> Store {
    let ids: Vec<_> = (0..store.len()).filter(|&k| gone(k)).map(|k| k.to_string()).collect();
    let mut rest = store.clone();
    rest.remove(&ids).unwrap();
    rest
}

#[test]
fn leaving_one_out_is_removing_it() {
    let graphs = noisy_graphs();
    for geometry in Geometry::ALL {
        let store = store_of(&graphs, LABELS, geometry);
        let evaluation = store.evaluate(Trials::LeaveOneOut, &mut unwatched).unwrap();
        let mut accepted = 0;
        for (k, outcome) in evaluation.queries.iter().enumerate() {
            let real = answer(&without(&store, |other| other == k), &graphs[k], None);
            assert_eq!(
                (&outcome.nearest, outcome.verdict),
                (&real.matches[0].id, real.judgement.verdict)
            );
            assert!((outcome.distance - real.matches[0].distance).abs() < 1e-9);
            let strangers = without(&store, |other| other % LABELS == k % LABELS);
            let verdict = answer(&strangers, &graphs[k], None).judgement.verdict;
            accepted += usize::from(verdict == Verdict::Match);
        }
        let tally = evaluation.verdicts[geometry.name()];
        assert_eq!((tally.strangers_accepted, tally.strangers_tried), (accepted, graphs.len()));
        assert!(accepted > 0 && tally.correct < graphs.len(), "{geometry} is not put to the test");
        assert_eq!(evaluation.geometries[geometry.name()], tally.correct as f64 / 18.0);
    }
}

#[test]
fn given_queries_get_the_answers_of_recall_in_their_order() {
    let graphs = noisy_graphs();
    let mut queries = queries_of(&graphs[LABELS..], LABELS);
    for (k, query) in queries.iter_mut().enumerate().filter(|(k, _)| k % 3 > 0) {
        query.seen = Some((k % 3 * 5..40).collect());
    }
    queries[1].label = "a stranger".into();
    for geometry in Geometry::ALL {
        let store = store_of(&graphs[..LABELS], LABELS, geometry);
        let evaluation = store.evaluate(Trials::Queries(&queries), &mut unwatched).unwrap();
        assert_eq!((evaluation.total, evaluation.strangers), (12, 1));
        assert_eq!(evaluation.geometries[geometry.name()], evaluation.correct as f64 / 11.0);
        for (query, outcome) in queries.iter().zip(&evaluation.queries) {
            let real = answer(&store, &query.graph, query.seen.clone());
            assert_eq!((&outcome.query, &outcome.nearest), (&query.id, &real.matches[0].id));
            assert_eq!(outcome.verdict, real.judgement.verdict);
        }
    }
}

#[test]
fn a_simulation_reports_its_progress_and_ignores_the_thread_count() {
    let store = store_of(&block_graphs(4, 24), 4, Geometry::Paper);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut heard = Vec::new();
            let evaluation = store.evaluate(Trials::Simulated, &mut |done, total| {
                heard.push((done, total));
                ControlFlow::Continue(())
            });
            assert!(heard.is_sorted() && heard.last().is_some_and(|(done, total)| done == total));
            evaluation.unwrap()
        })
    };
    let evaluation = on(1);
    assert_eq!(evaluation, on(3));
    let dropped = &evaluation.curves[0].accuracy;
    assert!(dropped["paper"][3] < 0.5 && dropped["whitened"][3] > 0.9, "{dropped:?}");
    let cancelled = store.evaluate(Trials::Simulated, &mut |_, _| ControlFlow::Break(()));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn one_label_identical_graphs_and_empty_ones_can_be_evaluated() {
    let (graph, empty) = (block_graphs(1, 12).remove(0), Laplacian::empty(12).unwrap());
    for graphs in [vec![graph.clone()], vec![graph.clone(), graph], vec![empty.clone(), empty]] {
        let store = store_of(&graphs, 1, Geometry::Whitened);
        let evaluation = store.evaluate(Trials::Simulated, &mut unwatched).unwrap();
        assert_eq!(evaluation.correct, evaluation.total);
        assert_eq!(evaluation.verdicts["whitened"].strangers_tried, 0);
        assert_eq!(store.evaluate(Trials::LeaveOneOut, &mut unwatched).is_ok(), graphs.len() > 1);
    }
}
