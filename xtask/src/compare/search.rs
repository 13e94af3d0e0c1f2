//! Recall from stores of synthetic graphs.

use anyhow::Result;
use gdam_core::{Geometry, Laplacian, RecallOptions, Solver, Temperature};
use gdam_eval::{perturb_weights, random_stream};
use gdam_io::{NamedGraph, numbered_nodes};
use gdam_store::{Alignment, Entry, Query, Recipe, Store, unwatched};
use rand::seq::SliceRandom;

use super::bench::{Bench, time};

pub fn entries(graphs: Vec<Laplacian>, prefix: &str) -> Result<Vec<Entry>> {
    let nodes = numbered_nodes(graphs[0].node_count())?;
    let entry = |(index, laplacian)| {
        Entry::new(format!("{prefix}{index}"), NamedGraph { nodes: nodes.clone(), laplacian })
    };
    Ok(graphs.into_iter().enumerate().map(entry).collect())
}

pub fn store_of(graphs: Vec<Laplacian>, geometry: Geometry) -> Result<Store> {
    let mut store = Store::new(geometry, &Recipe::default());
    store.add(entries(graphs, "")?, false)?;
    Ok(store)
}

/// A store that is open, with queries. The peers get both.
pub struct Workload {
    store: Store,
    pub queries: Vec<Query>,
}

impl Workload {
    pub fn new(
        bench: &Bench,
        graphs: &[Laplacian],
        queries: Vec<Laplacian>,
        geometry: Geometry,
    ) -> Result<Self> {
        bench.share("memories", graphs)?;
        bench.share("queries", &queries)?;
        let store = store_of(graphs.to_vec(), geometry)?;
        store.memory()?.prepare()?;
        Ok(Self { queries: store.align(entries(queries, "q")?, &Alignment::default())?, store })
    }

    /// The time of one of the first `count` queries, sent in batches, and the matches' distances.
    pub fn time(
        &self,
        count: usize,
        batch: usize,
        options: &RecallOptions,
    ) -> Result<(f64, Vec<f64>)> {
        let queries = &self.queries[..count.min(self.queries.len())];
        let recall = |batch| Ok(self.store.recall(batch, options, &mut unwatched)?);
        let (seconds, answers) =
            time(|| queries.chunks(batch).map(recall).collect::<Result<Vec<_>>>())?;
        let matches = answers.iter().flatten().flat_map(|answer| &answer.matches);
        Ok((seconds / queries.len() as f64, matches.map(|found| found.distance).collect()))
    }

    /// The time of NumPy's whole recall of one query, after a check of its distances.
    pub fn numpy(&self, bench: &Bench, relative_beta: f64, ours: &[f64]) -> Result<f64> {
        let geometry = self.store.geometry();
        let beta = (relative_beta / self.store.memory()?.scale()?).to_string();
        let seen: Vec<_> = self.queries.iter().map(|query| &query.seen).collect();
        std::fs::write(bench.path("seen.json"), serde_json::to_vec(&seen)?)?;
        if geometry == Geometry::Whitened {
            return Ok(bench.peer(&["whitened", &beta])?.seconds);
        }
        bench.peer(&["recall", geometry.name(), &beta])?.agreeing_with(ours)
    }
}

fn weighted(bench: &Bench, graphs: &[Laplacian]) -> Result<Vec<Laplacian>> {
    let random = &mut random_stream(bench.seed, &[]);
    graphs.iter().map(|graph| Ok(perturb_weights(graph, 0.5, random)?)).collect()
}

pub fn large_store(bench: &mut Bench) -> Result<()> {
    let defaults = RecallOptions::default();
    let graphs = bench.sbm(10_000, 120)?;
    let workload =
        Workload::new(bench, &graphs, bench.thinned(&graphs, 1000, 0.2)?, Geometry::Spectral)?;
    let (one, distances) = workload.time(100, 1, &defaults)?;
    let work = "One query, 10,000 memories";
    let scan = bench.peer(&["scan"])?.agreeing_with(&distances)?;
    bench.faster(work, one, ("NumPy eigvalsh scan", scan), Some(1000.0));
    let faiss_one = ("FAISS IndexFlatL2", bench.peer(&["faiss", "1"])?.seconds);
    bench.faster(work, one, faiss_one, Some(10.0));

    let (each, _) = workload.time(1000, 1000, &defaults)?;
    let work = "Each of 1,000 such queries";
    let faiss_each = ("FAISS IndexFlatL2", bench.peer(&["faiss", "1000"])?.seconds);
    bench.faster(work, each, faiss_each, Some(4.0));
    let tuned = bench.peer(&["faiss-tuned", "1000"])?.seconds;
    bench.faster(work, each, ("FAISS, told which BLAS kernel to use", tuned), Some(4.0));
    bench.faster(
        work,
        each,
        ("one f32 NumPy matrix product", bench.peer(&["product"])?.seconds),
        Some(1.0),
    );
    workload.store.save(bench.path("store.gdam"))?;
    let python = bench.peer(&["python"])?.agreeing_with(&distances)?;
    bench.within("The same from Python, as one array", python, ("gdam from Rust", each), Some(1.2));

    let graphs = weighted(bench, &graphs)?;
    let workload =
        Workload::new(bench, &graphs, bench.thinned(&graphs, 200, 0.2)?, Geometry::Spectral)?;
    bench.faster(
        "One query, with random edge weights",
        workload.time(100, 1, &defaults)?.0,
        faiss_one,
        None,
    );
    bench.faster(
        "Each of a batch, with random edge weights",
        workload.time(200, 200, &defaults)?.0,
        faiss_each,
        None,
    );
    Ok(())
}

pub fn hard_queries(bench: &mut Bench) -> Result<()> {
    const MEMORIES: usize = 500;
    const QUERIES: usize = 4;
    let mut graphs = bench.sbm(MEMORIES + QUERIES, 120)?;
    let strangers = graphs.split_off(MEMORIES);
    let mut regular = regular_graphs(bench, MEMORIES + QUERIES)?;
    let regular_strangers = regular.split_off(MEMORIES);
    let cases = [
        ("regular graphs, regular strangers", &regular, regular_strangers, None),
        ("strangers", &graphs, strangers, None),
        ("80% of the edges dropped", &graphs, bench.thinned(&graphs, QUERIES, 0.8)?, None),
        ("β_n = 1", &graphs, bench.thinned(&graphs, QUERIES, 0.2)?, Some(1.0)),
    ];
    for (name, graphs, queries, beta) in cases {
        let workload = Workload::new(bench, graphs, queries, Geometry::Spectral)?;
        let temperature = beta.map_or(Temperature::Auto, Temperature::Relative);
        let options = RecallOptions { temperature, ..RecallOptions::default() };
        let (ours, distances) = workload.time(QUERIES, 1, &options)?;
        let (exact, _) =
            workload.time(1, 1, &RecallOptions { solver: Solver::Dense, ..options })?;
        let work = format!("One query, {MEMORIES} memories: {name}");
        bench.faster(&work, ours, ("--exact", exact), Some(1.0));
        bench.faster(
            &work,
            ours,
            ("NumPy", workload.numpy(bench, beta.unwrap_or(1000.0), &distances)?),
            Some(1.0),
        );
    }
    Ok(())
}

/// Unions of eight random cycles through 120 nodes, in which every degree is 16.
fn regular_graphs(bench: &Bench, count: usize) -> Result<Vec<Laplacian>> {
    let random = &mut random_stream(bench.seed, &[count]);
    let mut cycle = || {
        let mut order: Vec<usize> = (0..120).collect();
        order.shuffle(random);
        (0..120).map(move |k| (order[k], order[(k + 1) % 120], 1.0))
    };
    (0..count).map(|_| Ok(Laplacian::from_edges(120, (0..8).flat_map(|_| cycle()))?)).collect()
}
