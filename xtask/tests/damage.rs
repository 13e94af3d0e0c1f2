//! Accuracy on damaged copies of real graphs. `--nocapture` prints the table of `docs/geometries.md`.

use std::path::PathBuf;

use gdam::{Inputs, Job};
use gdam_core::{Geometry, Laplacian, Memory, Solver};
use gdam_datasets::{Airlines, Experiment, Proteins, Recordings, Sbm, SbmSettings};
use gdam_eval::Corruption::{self, DroppedEdges, UnseenNodes};
use gdam_eval::{Baseline, BaselineIndex, random_stream};
use rayon::prelude::*;

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GDAM_DATA").expect("GDAM_DATA is set")).join(name)
}

/// Query k belongs to stored graph k, modulo their number.
struct Task {
    stored: Vec<Laplacian>,
    queries: Vec<Laplacian>,
}

impl Task {
    fn of(experiment: &impl Experiment, trials: usize, share: f64) -> Self {
        let trial = |number| experiment.trial(number, share, 0).unwrap();
        let queries = (0..trials).flat_map(|number| trial(number).queries).collect();
        Self { stored: trial(0).memories, queries }
    }

    /// At least `count` queries, made by damaging these in turn.
    fn damaged(&self, corruption: Corruption, amount: f64, count: usize) -> Self {
        let queries = self.queries.iter().cycle().take(count.next_multiple_of(self.queries.len()));
        let damage = |(k, query)| {
            corruption
                .apply(query, amount, &mut random_stream(1, &[corruption as usize, k]))
                .unwrap()
        };
        Self { stored: self.stored.clone(), queries: queries.enumerate().map(damage).collect() }
    }

    fn per_cent(&self, nearest: impl Iterator<Item = usize>) -> f64 {
        let right = nearest.enumerate().filter(|&(k, index)| index == k % self.stored.len());
        100.0 * right.count() as f64 / self.queries.len() as f64
    }

    fn under(&self, geometry: Geometry) -> f64 {
        let memory = Memory::with_geometry(self.stored.clone(), geometry).unwrap();
        let found = memory.prepare().unwrap().nearest_many(&self.queries, 1, Solver::Fast).unwrap();
        self.per_cent(found.iter().map(|nearest| nearest[0].index))
    }

    /// On the nodes that each query has seen.
    fn pearson(&self) -> f64 {
        let whole = BaselineIndex::new(Baseline::Pearson, &self.stored).unwrap();
        let nearest = |query: &Laplacian| {
            if query.unseen().is_empty() {
                return whole.nearest(query).unwrap().index;
            }
            let is_seen = |&node: &usize| !query.unseen().contains(&(node as u32));
            let seen: Vec<_> = (0..query.node_count()).filter(is_seen).collect();
            let parts: Vec<_> =
                self.stored.iter().map(|graph| graph.induced(&seen).unwrap()).collect();
            let index = BaselineIndex::new(Baseline::Pearson, &parts).unwrap();
            index.nearest(&query.induced(&seen).unwrap()).unwrap().index
        };
        self.per_cent(self.queries.par_iter().map(nearest).collect::<Vec<_>>().into_iter())
    }

    fn row(&self, name: &str, least: f64) {
        let [paper, spectral, whitened] = Geometry::ALL.map(|geometry| self.under(geometry));
        let (count, pearson) = (self.queries.len(), self.pearson());
        println!(
            "| {name} | {count} | {paper:.0}% | {spectral:.0}% | {whitened:.0}% | {pearson:.0}% |"
        );
        assert!(whitened >= least, "{name}: {whitened}");
    }

    /// Under no corruption is `whitened` more than a point and a half behind Pearson.
    fn check_against_pearson(&self, name: &str) {
        let mut behind = Vec::new();
        for corruption in Corruption::ALL {
            for amount in [0.2, 0.5, 0.8, 0.95] {
                let task = self.damaged(corruption, amount, 600);
                let (ours, theirs) = (task.under(Geometry::Whitened), task.pearson());
                println!("{name}, {} {amount}: {ours:.1}, Pearson {theirs:.1}", corruption.name());
                behind.extend((ours < theirs - 1.5).then_some((corruption, amount, ours, theirs)));
            }
        }
        assert!(behind.is_empty(), "{name}: {behind:?}");
    }
}

#[test]
#[ignore = "takes some seconds"]
fn block_models_and_airlines() {
    let flights = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/nycflights13/flights.csv.gz");
    let airlines = Airlines::load(flights).unwrap();
    let whole = Task::of(&airlines, 1, 0.0);
    Task::of(&airlines, 5, 0.95).row("Airlines, 95% of the flights dropped", 99.0);
    whole.damaged(DroppedEdges, 0.5, 500).row("Airlines, half of the routes dropped", 98.0);
    whole.check_against_pearson("Airlines");
    Task::of(&Sbm::draw(SbmSettings::default(), 0).unwrap(), 1, 0.0).check_against_pearson("SBM");
}

#[test]
#[ignore = "needs the NMR entries and hapt.zip in GDAM_DATA"]
fn proteins_and_har() {
    Task::of(&Proteins::load(data("pdb")).unwrap(), 5, 0.0).check_against_pearson("Proteins");
    let drawn =
        Recordings::har(data("hapt.zip")).unwrap().at_random(30, &mut random_stream(0, &[]));
    Task::of(&drawn, 1, 0.0).check_against_pearson("HAR");
}

#[test]
#[ignore = "needs dsa.zip in GDAM_DATA"]
fn dsa() {
    let segment = |number| Task::of(&Recordings::dsa(data("dsa.zip"), number).unwrap(), 1, 0.0);
    let whole = segment(31);
    whole.damaged(DroppedEdges, 0.5, 1_520).row("DSA, half of the edges dropped", 99.0);
    let partial = whole.damaged(UnseenNodes, 0.5, 1_520).damaged(DroppedEdges, 0.2, 1_520);
    partial.row("DSA, half of the nodes unseen and 20% of the edges dropped", 99.0);
    whole.check_against_pearson("DSA");
    let queries =
        [1, 11, 21, 41, 51].into_iter().flat_map(|number| segment(number).stored).collect();
    Task { queries, ..whole }.row("DSA, another recording", 78.0);
}

#[test]
#[ignore = "needs the KKI connectomes in GDAM_DATA"]
fn connectomes() {
    let scans = Inputs::paths([data("kki2009")]).read(&Job::default()).unwrap();
    let graphs = gdam_io::align(scans.into_iter().map(|scan| scan.graph).collect()).unwrap();
    // The files sort by person, then by scan.
    let scan = |first| graphs.iter().skip(first).step_by(2).map(|g| g.laplacian.clone()).collect();
    let task = Task { stored: scan(0), queries: scan(1) };
    task.row("KKI, a second scan", 99.0);
    task.damaged(DroppedEdges, 0.5, 420).row("KKI, half of its edges dropped", 99.0);
    task.damaged(UnseenNodes, 58.0 / 70.0, 840).row("KKI, 12 of its 70 nodes seen", 92.0);
    task.check_against_pearson("KKI");
}
