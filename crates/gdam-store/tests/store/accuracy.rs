//! The figures of `docs/geometries.md`, which `--nocapture` prints.

use std::path::{Path, PathBuf};

use gdam_core::{Geometry, Laplacian, Memory, Solver};
use gdam_datasets::{Airlines, Experiment, Proteins, Recordings, Sbm, SbmSettings};
use gdam_eval::{Baseline, BaselineIndex, Corrupted, Corruption, hide_nodes, random_stream};
use gdam_store::{Evaluation, Query, Recipe, Selection, Tally, Trials, Verdict, unwatched};
use rayon::prelude::*;

use crate::samples::{answer, queries_of, store_of, thinned};

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("GDAM_DATA").expect("GDAM_DATA is set")).join(name)
}

/// Memories, and queries of which number k belongs to memory k mod their count.
struct Task {
    name: &'static str,
    memories: Vec<Laplacian>,
    queries: Vec<Laplacian>,
}

impl Task {
    /// The queries of several trials, which must share their memories.
    fn of(name: &'static str, experiment: &impl Experiment, trials: usize, share: f64) -> Self {
        let trial = |number| experiment.trial(number, share, 0).unwrap();
        let queries = (0..trials).flat_map(|number| trial(number).queries).collect();
        Self { name, memories: trial(0).memories, queries }
    }

    /// At least `count` queries, made by damaging these in turn.
    fn damaged(&self, corruption: Corruption, amount: f64, count: usize) -> Vec<Corrupted> {
        let rounds = count.div_ceil(self.queries.len());
        let queries = self.queries.iter().cycle().take(rounds * self.queries.len());
        let damage = |(k, query)| {
            // The queries of one pass over the memories see the same nodes, and share a fit.
            let draw =
                if corruption == Corruption::UnseenNodes { k / self.memories.len() } else { k };
            corruption.apply(query, amount, &mut random_stream(1, &[draw])).unwrap()
        };
        queries.enumerate().map(damage).collect()
    }

    fn evaluate(&self, name: &str, queries: &[Query]) -> Evaluation {
        let store = store_of(&self.memories, self.memories.len(), Geometry::Spectral);
        let evaluation = store.evaluate(Trials::Queries(queries), &mut unwatched).unwrap();
        let rows: Vec<_> = evaluation.summary_rows()[1..].iter().map(|row| row.join(" ")).collect();
        println!("{}, {name}, {} queries: {}", self.name, queries.len(), rows.join("; "));
        evaluation
    }

    /// Evaluates the queries as they are, and checks the verdicts.
    fn check_verdicts(&self, name: &str, least_matched: f64) -> Evaluation {
        let evaluation = self.evaluate(name, &queries_of(&self.queries, self.memories.len()));
        check_verdicts(&evaluation, least_matched);
        evaluation
    }

    /// Checks the verdicts of partial queries that have seen only a handful of nodes.
    fn check_glimpses(&self, count: usize) {
        let nodes = self.memories[0].node_count() as f64;
        for seen in [3, 5, 8, 12, 20] {
            let damaged = self.damaged(Corruption::UnseenNodes, 1.0 - seen as f64 / nodes, count);
            let (graphs, seens): (Vec<_>, Vec<_>) =
                damaged.into_iter().map(|query| (query.graph, query.seen)).unzip();
            let mut queries = queries_of(&graphs, self.memories.len());
            queries.iter_mut().zip(seens).for_each(|(query, seen)| query.seen = seen);
            let evaluation = self.evaluate(&format!("{seen} nodes seen"), &queries);
            check_verdicts(&evaluation, 0.0);
        }
    }

    fn with_edges_dropped(&self, share: f64, count: usize) -> Self {
        let damaged = self.damaged(Corruption::DroppedEdges, share, count);
        let queries = damaged.into_iter().map(|query| query.graph).collect();
        Self { name: self.name, memories: self.memories.clone(), queries }
    }

    /// The accuracies of whitened and of Pearson, in per cent.
    fn beside_pearson(&self, queries: &[Corrupted]) -> (f64, f64) {
        let alike = queries.chunk_by(|a, b| a.seen == b.seen).collect::<Vec<_>>();
        let hits = alike.into_par_iter().map(|queries| {
            let part = |graph: &Laplacian| match &queries[0].seen {
                Some(seen) => graph.induced(seen).unwrap(),
                None => graph.clone(),
            };
            let memories: Vec<_> = self.memories.iter().map(part).collect();
            let queries: Vec<_> = queries.iter().map(|query| part(&query.graph)).collect();
            let ours = hits(whitened(&memories), &queries, memories.len());
            (ours, hits(pearson(&memories), &queries, memories.len()))
        });
        let (ours, theirs) = hits.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        (100.0 * ours as f64 / queries.len() as f64, 100.0 * theirs as f64 / queries.len() as f64)
    }

    fn check_against_pearson(&self, count: usize) {
        let mut behind = Vec::new();
        for corruption in Corruption::ALL {
            let mut line = format!("{}, {}: whitened/Pearson", self.name, corruption.name());
            for amount in [0.2, 0.5, 0.8, 0.95] {
                let (ours, theirs) = self.beside_pearson(&self.damaged(corruption, amount, count));
                line += &format!(" {ours:.1}/{theirs:.1} at {amount}");
                behind.extend((ours < theirs - 1.0).then_some((corruption, amount, ours, theirs)));
            }
            println!("{line}");
        }
        assert!(behind.is_empty(), "{}: {behind:?}", self.name);
    }
}

fn whitened(memories: &[Laplacian]) -> impl Fn(&Laplacian) -> usize + use<> {
    let memory = Memory::with_geometry(memories.to_vec(), Geometry::Whitened).unwrap();
    move |query| memory.nearest(query, 1, Solver::Fast).unwrap()[0].index
}

fn pearson(memories: &[Laplacian]) -> impl Fn(&Laplacian) -> usize + use<> {
    let index = BaselineIndex::new(Baseline::Pearson, memories).unwrap();
    move |query| index.nearest(query).unwrap().index
}

fn hits(nearest: impl Fn(&Laplacian) -> usize, queries: &[Laplacian], labels: usize) -> usize {
    queries.iter().enumerate().filter(|(k, query)| nearest(query) % labels == k % labels).count()
}

#[track_caller]
fn check_verdicts(evaluation: &Evaluation, least_matched: f64) {
    for geometry in ["spectral", "whitened"] {
        let (tally, total) = (evaluation.verdicts[geometry], evaluation.total);
        assert!(100 * tally.wrong_matches <= total, "{geometry}: {tally:?}");
        assert!(20 * tally.strangers_accepted <= tally.strangers_tried, "{geometry}: {tally:?}");
        assert!(
            tally.right_matches as f64 >= least_matched * total as f64,
            "{geometry}: {tally:?}"
        );
    }
}

#[test]
fn block_models() {
    let sbm = Sbm::draw(SbmSettings::default(), 0).unwrap();
    Task::of("SBM", &sbm, 1, 0.2).check_verdicts("the paper's queries", 0.9);
    Task::of("SBM", &sbm, 1, 0.0).check_against_pearson(100);
}

#[test]
fn airlines() {
    let flights =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/nycflights13/flights.csv.gz");
    let airlines = Airlines::load(flights).unwrap();
    Task::of("airline", &airlines, 5, 0.2).check_verdicts("the paper's queries", 0.9);
    let thin =
        Task::of("airline", &airlines, 5, 0.95).check_verdicts("95% of flights dropped", 0.0);
    assert_eq!((thin.geometries["spectral"], thin.geometries["whitened"]), (1.0, 1.0));
    let whole = Task::of("airline", &airlines, 1, 0.0);
    whole.check_glimpses(1_000);
    whole.check_against_pearson(2_000);
    for share in [0.5, 0.8] {
        whole
            .with_edges_dropped(share, 500)
            .check_verdicts(&format!("{share} of routes dropped"), 0.0);
    }
}

#[test]
#[ignore = "needs the NMR entries in GDAM_DATA"]
fn proteins() {
    let proteins = Proteins::load(data("pdb")).unwrap();
    Task::of("protein", &proteins, 5, 0.2).check_verdicts("the paper's queries", 0.9);
    let whole = Task::of("protein", &proteins, 5, 0.0);
    whole.check_verdicts("a new model", 0.9);
    for share in [0.6, 0.7, 0.9] {
        let name = format!("{share} of the contacts off the backbone dropped");
        let thin = Task::of("protein", &proteins, 5, share).check_verdicts(&name, 0.0);
        assert!(thin.geometries["whitened"] >= thin.baselines["pearson"] - 0.01);
    }
    whole.check_against_pearson(2_000);
}

#[test]
#[ignore = "needs hapt.zip in GDAM_DATA"]
fn har() {
    let all = Recordings::har(data("hapt.zip")).unwrap();
    Task::of("HAR", &all.far_apart(30).unwrap(), 5, 0.2).check_verdicts("the paper's queries", 0.9);
    let drawn = all.at_random(30, &mut random_stream(0, &[]));
    Task::of("HAR", &drawn, 1, 0.0).check_against_pearson(2_000);
}

fn dsa_segment(segment: usize) -> Vec<Laplacian> {
    let recordings = Recordings::dsa(data("dsa.zip"), segment).unwrap();
    recordings.recordings().iter().map(|recording| recording.graph.clone()).collect()
}

#[test]
#[ignore = "needs dsa.zip in GDAM_DATA"]
fn dsa_with_damaged_copies() {
    let all = Recordings::dsa(data("dsa.zip"), 31).unwrap();
    Task::of("DSA", &all.far_apart(30).unwrap(), 5, 0.2).check_verdicts("the paper's queries", 0.9);
    let whole = Task::of("DSA, all 152", &all, 1, 0.0);
    let half = whole.with_edges_dropped(0.5, 1_520).check_verdicts("half the edges dropped", 0.0);
    assert!(half.geometries["spectral"] >= 0.94);

    whole.with_edges_dropped(0.9, 1_520).check_verdicts("nine tenths of the edges dropped", 0.0);

    let mut glimpses = queries_of(&[&whole.queries[..]; 10].concat(), 152);
    for (k, query) in glimpses.iter_mut().enumerate() {
        let glimpse = hide_nodes(&query.graph, 0.5, &mut random_stream(2, &[k / 38])).unwrap();
        (query.graph, query.seen) = (thinned(&glimpse.graph, 0.2, k), glimpse.seen);
    }
    let partial = whole.evaluate("half the nodes unseen and 20% of edges dropped", &glimpses);
    assert!(partial.geometries["spectral"] >= 0.94);
    check_verdicts(&partial, 0.0);
    whole.check_against_pearson(3_000);
}

#[test]
#[ignore = "needs dsa.zip in GDAM_DATA"]
fn dsa_with_other_recordings() {
    let queries = [1, 11, 21, 41, 51].map(dsa_segment).concat();
    let task = Task { name: "DSA, another recording", memories: dsa_segment(31), queries };
    task.check_verdicts("as it is", 0.0);
    task.check_glimpses(760);
    task.with_edges_dropped(0.8, 760).check_verdicts("0.8 of the edges dropped", 0.0);
    task.check_against_pearson(15_000);
}

#[test]
#[ignore = "needs dsa.zip in GDAM_DATA"]
fn dsa_with_five_recordings_a_label() {
    let segments = [1, 11, 21, 31, 41, 51].map(dsa_segment);
    let (mut theirs, mut evaluations) = (0, Vec::new());
    for held_out in 0..6 {
        let mut stored = segments.to_vec();
        let queries = stored.remove(held_out);
        let mean = |label: usize| Laplacian::mean(stored.iter().map(|all| &all[label])).unwrap();
        theirs += 152 - hits(pearson(&(0..152).map(mean).collect::<Vec<_>>()), &queries, 152);
        let store = store_of(&stored.concat(), 152, Geometry::Whitened);
        let queries = queries_of(&queries, 152);
        evaluations.push(store.evaluate(Trials::Queries(&queries), &mut unwatched).unwrap());
    }
    let sum = |geometry: Geometry, count: fn(&Tally) -> usize| -> usize {
        evaluations.iter().map(|evaluation| count(&evaluation.verdicts[geometry.name()])).sum()
    };
    for geometry in Geometry::ALL {
        let (correct, right) = (sum(geometry, |t| t.correct), sum(geometry, |t| t.right_matches));
        let wrong = sum(geometry, |tally| tally.wrong_matches);
        let accepted = sum(geometry, |tally| tally.strangers_accepted);
        println!("DSA, five a label, 912 queries: {geometry} {correct} {right} {wrong} {accepted}");
        assert!(100 * wrong <= 912 && 20 * accepted <= 912);
    }
    let ours = 912 - sum(Geometry::Whitened, |tally| tally.correct);
    println!("DSA, five a label: {ours} errors, and Pearson against the means {theirs}");
    assert!(10 * ours <= 6 * theirs);
}

#[test]
#[ignore = "needs the KKI connectomes in GDAM_DATA"]
fn connectomes() {
    let scans = |number| {
        let selection =
            Selection { include: vec![format!("*_{number}_*")], ..Selection::default() };
        let loaded =
            gdam_store::load(&[data("kki2009")], &Recipe::default(), &selection, &mut unwatched);
        let graphs = loaded.unwrap().entries.into_iter().map(|entry| entry.graph).collect();
        gdam_store::align(graphs).unwrap().into_iter().map(|graph| graph.laplacian).collect()
    };
    let task = Task { name: "KKI, scan 2", memories: scans(1), queries: scans(2) };
    task.check_verdicts("as it is", 0.9);
    task.check_glimpses(840);
    let alone = |(owner, scan): (usize, &Laplacian)| {
        let store = store_of(std::slice::from_ref(scan), 1, Geometry::Spectral);
        let strangers = task.queries.iter().enumerate().filter(|query| query.0 != owner);
        strangers
            .filter(|query| answer(&store, query.1, None).judgement.verdict == Verdict::Match)
            .count()
    };
    assert_eq!(task.memories.iter().enumerate().map(alone).sum::<usize>(), 0);
    let half = task.with_edges_dropped(0.5, 420).check_verdicts("half the edges dropped", 0.0);
    assert!(1.0 - half.geometries["whitened"] <= 0.5 * (1.0 - half.baselines["pearson"]));
    task.with_edges_dropped(0.9, 420).check_verdicts("nine tenths of the edges dropped", 0.0);
    task.check_against_pearson(2_000);
}
