//! An evaluation's folds and figures, against really taking graphs out of a memory.

use gdam_core::{
    Calibration, Error, FalseAccept, Geometry, Judgement, Kind, Laplacian, Memory, Progress, View,
};
use gdam_eval::{
    Baseline, DistanceMatrix, Matcher, Measured, Probe, Share, Trials, drop_edges, evaluate,
    random_stream,
};
use rand::RngExt;

use crate::assert_close;

const LABELS: usize = 5;

fn random_graph(kind: Kind, nodes: usize, seed: usize) -> Laplacian {
    let mut random = random_stream(1, &[seed]);
    let pairs = (0..nodes).flat_map(|u| (0..nodes).map(move |v| (u, v)));
    let low = if kind.signed { -1.0 } else { 0.5 };
    let mut weight = || f64::from(random.random_bool(0.3)) * random.random_range(low..1.0);
    let pairs = pairs.filter(|(u, v)| kind.directed || u < v);
    Laplacian::of_kind(kind, nodes, pairs.map(|(u, v)| (u, v, weight()))).unwrap()
}

/// Graph k has the label k mod 5, and some are so thin that they are mistaken.
fn noisy_graphs(kind: Kind, count: usize) -> Vec<Laplacian> {
    let sample = |k: usize| {
        let share = [0.02, 0.1, 0.97, 0.05, 0.1, 0.05][k % 6];
        drop_edges(&random_graph(kind, 20, k % LABELS), share, &mut random_stream(2, &[k])).unwrap()
    };
    (0..count).map(sample).collect()
}

/// The graphs that are `kept`, with their own labels.
fn memory_of(graphs: &[Laplacian], geometry: Geometry, kept: impl Fn(usize) -> bool) -> Memory {
    let kept = (0..graphs.len()).filter(|&k| kept(k));
    let (graphs, labels): (Vec<_>, _) = kept.map(|k| (graphs[k].clone(), k % LABELS)).unzip();
    Memory::with_labels(graphs, labels, geometry).unwrap()
}

fn measure(memory: &Memory, trials: Trials) -> Measured {
    let index = memory.prepare().unwrap();
    evaluate(&index, &Calibration::new(&index).unwrap(), trials, FalseAccept::default()).unwrap()
}

fn judge(memory: &Memory, query: &Laplacian) -> Judgement {
    let (index, recall) = (memory.prepare().unwrap(), memory.recall(query).unwrap());
    let calibration = Calibration::new(&index).unwrap();
    calibration.judge(&index, query, &recall, 0.0, FalseAccept::default()).unwrap()
}

fn probes(graphs: &[Laplacian]) -> Vec<Probe<'_>> {
    let probe = |(k, graph)| Probe { graph, label: Some(k % LABELS), dropped: 0.0 };
    graphs.iter().enumerate().map(probe).collect()
}

#[test]
fn leaving_one_out_is_removing_it() {
    let mut graphs = noisy_graphs(Kind::default(), 15);
    graphs[14] = random_graph(Kind::default(), 20, 99);
    for geometry in Geometry::ALL {
        let measured = measure(&memory_of(&graphs, geometry, |_| true), Trials::LeaveOneOut);
        for (k, reply) in measured.replies.iter().enumerate() {
            let real = memory_of(&graphs, geometry, |other| other != k).recall(&graphs[k]).unwrap();
            assert_close(reply.first.distance, real.matches[0].distance, 1e-5);
        }
        let (scores, tally) = (&measured.scores, &measured.scores.verdicts[geometry.name()]);
        assert!((8..15).contains(&tally.correct), "{geometry} is not put to the test");
        // Under the paper's rule the thin graphs lead to each other, and nothing can be vouched for.
        assert!(geometry == Geometry::Paper || tally.right_matches >= 5, "{geometry}: {tally:?}");
        assert_eq!(scores.geometries[geometry.name()], tally.correct as f64 / 15.0);
    }
}

#[test]
fn queries_and_strangers_get_the_verdicts_of_a_real_store() {
    let graphs = noisy_graphs(Kind::default(), 20);
    let (stored, mut queries) = (&graphs[..10], graphs[10..].to_vec());
    for (k, query) in queries.iter_mut().enumerate().filter(|(k, _)| k % 3 > 0) {
        *query = query.with_unseen(0..k).unwrap();
    }
    for geometry in Geometry::ALL {
        let memory = memory_of(stored, geometry, |_| true);
        let measured = measure(&memory, Trials::Queries(&probes(&queries)));
        let mut strangers = Vec::new();
        for (k, (query, reply)) in queries.iter().zip(&measured.replies).enumerate() {
            assert_eq!(reply.judgement.verdict, judge(&memory, query).verdict);
            let rest = memory_of(stored, geometry, |other| other % LABELS != k % LABELS);
            strangers.push(judge(&rest, query).p_value);
        }
        strangers.sort_by(f64::total_cmp);
        let mut found: Vec<f64> =
            measured.strangers.iter().map(|reply| reply.judgement.p_value).collect();
        found.sort_by(f64::total_cmp);
        assert_eq!(strangers.len(), measured.strangers.len());
        strangers.iter().zip(&found).for_each(|(a, b)| assert_close(*a, *b, 1e-3));
        assert!(
            geometry == Geometry::Paper
                || measured.scores.verdicts[geometry.name()].right_matches > 0
        );
    }
}

#[test]
fn the_roc_and_the_rates_follow_from_the_p_values() {
    let graphs = noisy_graphs(Kind::default(), 60);
    let mut queries = probes(&graphs[10..]);
    queries[0].label = Some(99);
    let memory = memory_of(&graphs[..10], Geometry::Spectral, |_| true);
    let Measured { scores, replies, strangers, .. } = measure(&memory, Trials::Queries(&queries));
    assert_eq!((scores.total, scores.strangers, strangers.len()), (50, 1, 50));
    let strangers: Vec<f64> = strangers.iter().map(|reply| reply.judgement.p_value).collect();
    let at = |rate: f64| {
        let right =
            replies[1..].iter().map(|reply| reply.is_correct && reply.judgement.p_value <= rate);
        (
            Share::of(strangers.iter().map(|&p_value| p_value <= rate)).value(),
            Share::of(right).value(),
        )
    };
    let tally = &scores.verdicts["spectral"];
    assert!(tally.roc.len() > 2 && tally.roc.last().unwrap().strangers_accepted == 1.0);
    for point in &tally.roc {
        assert_eq!((point.strangers_accepted, point.right_matches), at(point.rate));
    }
    let promised: Vec<f64> = tally.rates.iter().map(|rate| rate.promised).collect();
    assert_eq!(promised, [0.01, 0.02, 0.05, 0.2]);
    tally
        .rates
        .iter()
        .for_each(|rate| assert_eq!((rate.seen, rate.right_matches), at(rate.promised)));
    let worse =
        strangers.iter().map(|&rate| at(rate)).map(|(accepted, right)| accepted.max(1.0 - right));
    assert_close(tally.equal_error_rate.unwrap(), worse.fold(1.0, f64::min), 0.03);
}

#[test]
fn a_simulation_takes_every_kind_of_graph_and_ignores_the_thread_count() {
    for (signed, directed) in [(false, false), (true, false), (true, true)] {
        let graphs: Vec<_> =
            (0..4).map(|k| random_graph(Kind { signed, directed }, 16, k)).collect();
        let memory = memory_of(&graphs, Geometry::Paper, |_| true);
        let scores = measure(&memory, Trials::Simulated).scores;
        assert_eq!(scores.baselines.contains_key("tangent"), signed && !directed);
        assert!(scores.curves.iter().all(|curve| curve.accuracy["whitened"][0] > 0.95));
        let dropped = &scores.curves[0].accuracy;
        assert!(dropped["paper"][3] + 0.2 < dropped["whitened"][3], "{dropped:?}");
        if !signed {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
            assert_eq!(scores, pool.install(|| measure(&memory, Trials::Simulated).scores));
        }
    }
}

#[test]
fn an_evaluation_can_be_cancelled() {
    let memory = memory_of(&noisy_graphs(Kind::default(), 5), Geometry::default(), |_| true);
    let (index, progress) = (memory.prepare().unwrap(), Progress::default());
    let calibration = Calibration::new(&index).unwrap();
    progress.cancel();
    let result = evaluate(
        &index.watched_by(&progress),
        &calibration,
        Trials::Simulated,
        FalseAccept::default(),
    );
    assert_eq!(result, Err(Error::Cancelled));
}

#[test]
fn one_label_identical_graphs_and_empty_ones_can_be_evaluated() {
    let (graph, empty) = (random_graph(Kind::default(), 8, 0), Laplacian::empty(8).unwrap());
    for graphs in [vec![graph.clone()], vec![graph.clone(), graph], vec![empty.clone(), empty]] {
        let labels = vec![0; graphs.len()];
        let memory = Memory::with_labels(graphs, labels, Geometry::Whitened).unwrap();
        let scores = measure(&memory, Trials::Simulated).scores;
        let tally = &scores.verdicts["whitened"];
        assert_eq!((scores.correct, tally.strangers_tried), (scores.total, 0));
        assert_eq!(tally.equal_error_rate, None);
    }
}

#[test]
fn the_tangent_space_sees_past_a_strong_shared_signal() {
    // Each person has a weak pattern of their own; each scan adds one strong signal at any strength.
    let scan = |person: usize, session: usize| {
        let loadings = |path: &[usize], count: usize, size: f64| -> Vec<f64> {
            let mut random = random_stream(3, path);
            (0..count).map(|_| size * random.random_range(-1.0..1.0)).collect()
        };
        let strengths = loadings(&[0, person, session], 2, 1.0);
        let shared = |k: usize| loadings(&[1, k], 16, 2.0 + 1.5 * strengths[k]);
        let factors = [shared(0), shared(1), loadings(&[2, person], 16, 0.6)];
        let product = |u: usize, v: usize| factors.iter().map(|f| f[u] * f[v]).sum::<f64>();
        let correlation =
            |u, v| product(u, v) / ((product(u, u) + 0.2) * (product(v, v) + 0.2)).sqrt();
        let edges = (0..16)
            .flat_map(|u| (0..u).map(move |v| (u, v)))
            .map(|(u, v)| (u, v, correlation(u, v)));
        Laplacian::of_kind(Kind { signed: true, directed: false }, 16, edges).unwrap()
    };
    let [stored, queries] =
        [0, 1].map(|session| (0..30).map(|k| scan(k, session)).collect::<Vec<_>>());
    let labels: Vec<usize> = (0..30).collect();
    let [pearson, tangent] =
        [Baseline::Pearson.into(), Matcher::Tangent].map(|matcher: Matcher| {
            let firsts = matcher.first_matches(View::new(&stored, &labels), &queries).unwrap();
            Share::of(firsts.iter().zip(&labels).map(|(first, label)| first == label)).value()
        });
    assert!(tangent > pearson + 0.3, "{tangent} against {pearson}");
}

#[test]
fn the_matrix_goes_by_label_and_is_bounded() {
    let graphs = noisy_graphs(Kind::default(), 210);
    let memory = memory_of(&graphs[..200], Geometry::Spectral, |_| true);
    let (index, queries) = (memory.prepare().unwrap(), probes(&graphs[200..]));
    let matrix = DistanceMatrix::new(&index, Trials::Queries(&queries)).unwrap();
    assert_eq!((&matrix.rows[..4], matrix.columns.len()), (&[0, 5, 1, 6][..], 120));
    assert!(matrix.columns.is_sorted_by_key(|column| column % LABELS));
    let real = memory.distances(&graphs[205], Default::default()).unwrap();
    assert_close(matrix.distances[120 + 7], real[matrix.columns[7]], 1e-9);
    let square = DistanceMatrix::new(&index, Trials::LeaveOneOut).unwrap();
    assert_eq!((square.distances.len(), square.rows), (120 * 120, square.columns));
}
