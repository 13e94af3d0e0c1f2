use gdam_core::{Fit, Geometry, Index, Kind, Laplacian, Rows, View};
use gdam_eval::inspection::{Audit, Fault, audit};
use gdam_eval::random_stream;
use rand::seq::SliceRandom;

use crate::{KINDS, PLAIN, Study, huge, refs, vector};

fn audited(graphs: &[Laplacian], labels: &[usize], geometry: Geometry) -> Audit {
    let graphs = refs(graphs);
    let view = View::new(&graphs, labels);
    let fit = Fit::new(view, geometry).unwrap();
    audit(&Index::new(view, &fit, &Rows::new(view, &fit).unwrap()).unwrap()).unwrap()
}

fn faults(audit: Audit) -> Vec<(usize, Fault)> {
    audit.findings.into_iter().map(|finding| (finding.index, finding.fault)).collect()
}

/// `scans` of each subject in a row, and their labels.
fn study(kind: Kind, nodes: usize, subjects: usize, scans: usize) -> (Vec<Laplacian>, Vec<usize>) {
    let study = Study { kind, nodes, seed: 1 };
    (0..subjects * scans).map(|at| (study.scan(at / scans, at % scans), at / scans)).unzip()
}

#[test]
fn planted_faults_come_first_under_any_geometry() {
    let cases = KINDS.map(|kind| (kind, Geometry::Whitened));
    for (kind, geometry) in cases.into_iter().chain([(PLAIN, Geometry::Paper)]) {
        let (mut graphs, labels) = study(kind, 30, 20, 3);
        assert!(audited(&graphs, &labels, geometry).findings.len() <= 3);

        graphs.swap(4, 13);
        graphs[20] = graphs[50].scaled(3.0).unwrap();
        let dead = graphs[31].with_unseen([7]).unwrap();
        graphs[31] = Laplacian::of_kind(kind, 30, dead.edges()).unwrap();
        graphs[34] = graphs[34].with_unseen([2, 3]).unwrap();
        graphs[40] = Study { kind, nodes: 30, seed: 9 }.scan(0, 0);
        let found = faults(audited(&graphs, &labels, geometry));
        let sure = [
            (20, Fault::Duplicate { original: 50, distance: 0.0 }),
            (34, Fault::MissingNodes { nodes: vec![2, 3] }),
            (31, Fault::MissingNodes { nodes: vec![7] }),
        ];
        assert_eq!(found[..3], sure);
        let suggestions = found[3..5].iter().map(|(index, fault)| match fault {
            Fault::Mislabelled { resembles: Some(other) } => (*index, labels[*other]),
            _ => panic!("{kind:?}: {found:?}"),
        });
        let mut suggestions: Vec<_> = suggestions.collect();
        suggestions.sort_unstable();
        assert_eq!(suggestions, [(4, 4), (13, 1)]);
        assert!(matches!(found[5], (40, Fault::Outlier { .. })), "{kind:?}: {found:?}");
    }
}

#[test]
fn with_two_scans_each_a_swap_names_all_four() {
    let (mut graphs, labels) = study(PLAIN, 30, 15, 2);
    graphs.swap(3, 21);
    let found = faults(audited(&graphs, &labels, Geometry::Whitened));
    assert!(found[..2].iter().all(|(index, _)| *index >= 20));
    let mut pairs: Vec<_> = found[..4].to_vec();
    pairs.sort_by_key(|(index, _)| *index);
    let expected = [(2, 21), (3, 20), (20, 3), (21, 2)];
    assert_eq!(pairs, expected.map(|(a, b)| (a, Fault::Mislabelled { resembles: Some(b) })));
}

#[test]
fn shuffled_labels_are_not_identifiable() {
    let (graphs, mut labels) = study(PLAIN, 20, 40, 3);
    let true_labels = audited(&graphs, &labels, Geometry::Whitened).identifiability.unwrap();
    assert!(
        true_labels.discriminability > 0.99
            && true_labels.edges[9].icc > true_labels.chance_icc.unwrap()
    );
    labels.shuffle(&mut random_stream(5, &[]));
    let Audit { findings, identifiability } = audited(&graphs, &labels, Geometry::Whitened);
    let shuffled = identifiability.unwrap();
    assert!(
        (shuffled.discriminability - 0.5).abs() < 0.1
            && shuffled.i_diff.abs() < 0.15 * true_labels.i_diff
    );
    assert!(findings.len() <= 6, "{findings:?}");
}

#[test]
fn identifiability_matches_the_plain_formulas() {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let centred = |x: &[f64]| x.iter().map(|value| value - mean(x)).collect::<Vec<_>>();
    for kind in KINDS {
        // Labels that mix two subjects, so that they are not perfectly discriminable.
        let (graphs, _) = study(kind, 9, 18, 2);
        let labels: Vec<usize> = (0..36).map(|at| at / 3).collect();
        let found = audited(&graphs, &labels, Geometry::Whitened).identifiability.unwrap();
        let x: Vec<_> = graphs.iter().map(vector).collect();
        let others =
            |a: usize, alike| (0..36).filter(move |&b| a != b && (a / 3 == b / 3) == alike);
        let pearson = |a: usize, b: usize| {
            let (a, b) = (centred(&x[a]), centred(&x[b]));
            dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
        };
        let correlation = |alike| {
            let all = (0..36).flat_map(|a| others(a, alike).map(move |b| (a, b)));
            mean(&all.map(|(a, b)| pearson(a, b)).collect::<Vec<_>>())
        };
        assert!((found.i_diff - 100.0 * (correlation(true) - correlation(false))).abs() < 1e-9);

        let far = |a: usize, b: usize| dot(&x[b], &x[b]) - 2.0 * dot(&x[a], &x[b]);
        let triples = (0..36).flat_map(|a| {
            others(a, true).flat_map(move |b| others(a, false).map(move |c| (a, b, c)))
        });
        let wins: Vec<_> = triples.map(|(a, b, c)| f64::from(far(a, b) < far(a, c))).collect();
        assert!((found.discriminability - mean(&wins)).abs() < 1e-12);

        let best = &found.edges[0];
        let weights: Vec<_> =
            graphs.iter().map(|graph| graph.weight(best.source, best.target)).collect();
        let means = centred(&weights.chunks(3).map(mean).collect::<Vec<_>>());
        let residuals: Vec<_> = weights.chunks(3).flat_map(centred).collect();
        let (between, within) =
            (3.0 * dot(&means, &means) / 11.0, dot(&residuals, &residuals) / 24.0);
        assert!((best.icc - (between - within) / (between + 2.0 * within)).abs() < 1e-9);
    }
}

#[test]
fn faults_are_found_across_batches() {
    let (mut graphs, labels) = study(PLAIN, 14, 700, 3);
    graphs[2000] = graphs[5].clone();
    graphs.swap(100, 1900);
    let found = faults(audited(&graphs, &labels, Geometry::Whitened));
    assert_eq!(found[0], (2000, Fault::Duplicate { original: 5, distance: 0.0 }));
    assert!([100, 1900].iter().all(|swapped| found.iter().any(|(index, _)| index == swapped)));
    assert!(found.len() < 42, "{found:?}");
}

#[test]
fn tiny_and_huge_stores_are_audited() {
    let (graphs, labels) = study(PLAIN, 12, 2, 2);
    for count in 1..=4 {
        let found = audited(&graphs[..count], &labels[..count], Geometry::Paper);
        assert_eq!((found.findings.len(), found.identifiability.is_some()), (0, count > 2));
    }
    let graphs = [0, 1, 2, 3, 1].map(huge);
    let found = faults(audited(&graphs, &[0, 1, 2, 3, 4], Geometry::Paper));
    assert_eq!(found, [(4, Fault::Duplicate { original: 1, distance: 0.0 })]);
}

#[test]
fn an_edge_that_marks_one_subject_does_not_tell_the_rest_apart() {
    let (mut graphs, labels) = study(KINDS[1], 12, 20, 2);
    for graph in &mut graphs[..2] {
        *graph = Laplacian::of_kind(KINDS[1], 12, graph.edges().chain([(3, 4, 500.0)])).unwrap();
    }
    let edges = audited(&graphs, &labels, Geometry::Whitened).identifiability.unwrap().edges;
    assert!(edges.len() == 10 && edges.iter().all(|edge| (edge.source, edge.target) != (3, 4)));
}
