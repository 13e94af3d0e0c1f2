//! Each kind of verdict, under each geometry.

use gdam_core::{Geometry, Laplacian};
use gdam_eval::{diffusion_error, eigenvalue_error, perturb_weights, random_stream};
use gdam_store::{Store, Verdict};

use crate::samples::{answer, block_graphs, store_of, thinned};

#[track_caller]
fn expect(store: &Store, query: &Laplacian, verdict: Verdict) {
    let judgement = answer(store, query, None).judgement;
    assert_eq!(judgement.verdict, verdict, "under {}: {}", store.geometry(), judgement.reason);
}

#[test]
fn damaged_copies_match_and_strangers_are_unknown_in_stores_of_any_size() {
    let graphs = block_graphs(9, 120);
    for (geometry, size) in Geometry::ALL.into_iter().flat_map(|g| [1, 2, 3, 8].map(|n| (g, n))) {
        let store = store_of(&graphs[..size], size, geometry);
        expect(&store, &graphs[0], Verdict::Match);
        expect(&store, &thinned(&graphs[0], 0.15, 0), Verdict::Match);
        expect(&store, &graphs[8], Verdict::Unknown);
        expect(&store, &Laplacian::empty(120).unwrap(), Verdict::Unknown);
    }
}

#[test]
fn a_blend_of_two_labels_is_ambiguous() {
    let graphs = block_graphs(6, 60);
    for geometry in Geometry::ALL {
        let blend = Laplacian::mean(&graphs[..2]).unwrap();
        expect(&store_of(&graphs, 6, geometry), &blend, Verdict::Ambiguous);
    }
}

#[test]
fn copies_are_rivals_only_under_another_label() {
    let graphs = block_graphs(2, 120);
    let stored = [0, 1, 0, 1].map(|k| graphs[k].clone());
    for geometry in Geometry::ALL {
        for query in [graphs[0].clone(), thinned(&graphs[0], 0.1, 0)] {
            expect(&store_of(&stored, 2, geometry), &query, Verdict::Match);
            expect(&store_of(&stored, 4, geometry), &query, Verdict::Ambiguous);
        }
    }
}

#[test]
fn an_exact_copy_matches_among_near_duplicates() {
    let graph = block_graphs(1, 60).remove(0);
    let nudge = Laplacian::from_edges(60, [(0, 1, 1e-9)]).unwrap();
    let stored = [Laplacian::weighted_sum(&[(1.0, &graph), (1.0, &nudge)]).unwrap(), graph];
    for geometry in Geometry::ALL {
        stored.iter().for_each(|g| expect(&store_of(&stored, 2, geometry), g, Verdict::Match));
    }
}

#[test]
fn only_the_papers_rule_minds_total_weight() {
    let graphs = block_graphs(3, 60);
    let both = [graphs[0].clone(), graphs[0].scaled(3.0).unwrap()];
    let (light, nearly) = (graphs[0].scaled(0.1).unwrap(), thinned(&graphs[0], 0.05, 0));
    for geometry in Geometry::ALL {
        let minds = geometry == Geometry::Paper;
        let verdict = if minds { Verdict::Unknown } else { Verdict::Match };
        expect(&store_of(&graphs, 3, geometry), &light, verdict);
        let verdict = if minds { Verdict::Match } else { Verdict::Ambiguous };
        expect(&store_of(&both, 2, geometry), &nearly, verdict);
    }
}

#[test]
fn a_partial_query_is_judged_on_what_it_has_seen() {
    let graphs = block_graphs(9, 120);
    let half = || Some((0..120).step_by(2).collect());
    for geometry in Geometry::ALL {
        let store = store_of(&graphs[..8], 8, geometry);
        let verdict = |query, seen| answer(&store, query, seen).judgement.verdict;
        let damaged = thinned(&graphs[2], 0.1, 0);
        assert_eq!(verdict(&damaged, half()), Verdict::Match, "{geometry}");
        assert_eq!(verdict(&graphs[8], half()), Verdict::Unknown, "{geometry}");
        assert_ne!(verdict(&graphs[2], Some(vec![0, 119])), Verdict::Match, "{geometry}");
    }
}

#[test]
fn a_lone_label_does_not_vouch_for_others_of_its_kind() {
    let kind = block_graphs(1, 60).remove(0);
    let [one, other] =
        [0, 1].map(|k| perturb_weights(&kind, 0.5, &mut random_stream(0, &[k])).unwrap());
    for geometry in Geometry::ALL {
        let store = store_of(std::slice::from_ref(&one), 1, geometry);
        expect(&store, &thinned(&one, 0.1, 0), Verdict::Match);
        expect(&store, &other, Verdict::Ambiguous);
    }
}

#[test]
fn the_guarantee_holds_as_printed() {
    let graphs = block_graphs(3, 60);
    let query = thinned(&graphs[1], 0.2, 0);
    for geometry in Geometry::ALL {
        let guarantee = answer(&store_of(&graphs, 3, geometry), &query, None).judgement.guarantee;
        assert_eq!(guarantee.is_some(), geometry.is_operator_norm());
        let Some(guarantee) = guarantee else { continue };
        let bound: f64 = guarantee.rsplit(' ').nth(1).unwrap().parse().unwrap();
        let [a, b] = [&query, &graphs[1]].map(|g| g.scaled(geometry.scale_of(g).unwrap()).unwrap());
        assert!((1.0..1.11).contains(&(bound / a.distance(&b).unwrap())));
        assert!(eigenvalue_error(&a, &b).unwrap() <= bound);
        assert!(diffusion_error(&a, &b, 0.1).unwrap() <= 0.1 * bound);
    }
}
