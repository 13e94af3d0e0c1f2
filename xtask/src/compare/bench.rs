//! Timing, calling the peers, and the table of results.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gdam_core::Laplacian;
use gdam_datasets::{Sbm, SbmSettings};
use gdam_eval::{drop_edges, random_stream};
use gdam_plot::Table;
use serde::Deserialize;
use tempfile::TempDir;

use crate::in_repository;

/// Both sides repeat their work until this many seconds are spent, and report their best time.
const BUDGET: f64 = 1.5;

/// What a peer measured.
#[derive(Deserialize)]
pub struct Timing {
    pub seconds: f64,
    /// Its results, to check ours against.
    #[serde(default)]
    pub values: Vec<f64>,
}

impl Timing {
    /// Fails unless the peer computed what we did, for as many values as it gives.
    pub fn agreeing_with(self, ours: &[f64]) -> Result<f64> {
        ensure!(!self.values.is_empty(), "the peer returned no values");
        for (theirs, ours) in self.values.iter().zip(ours) {
            ensure!(
                (theirs - ours).abs() <= 1e-9 * ours.abs() + 1e-12,
                "the peer got {theirs}, and gdam {ours}"
            );
        }
        Ok(self.seconds)
    }
}

/// The best time of `work`, and its result.
pub fn time<T>(mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let (begun, mut best) = (Instant::now(), f64::INFINITY);
    loop {
        let started = Instant::now();
        let result = std::hint::black_box(work()?);
        best = best.min(started.elapsed().as_secs_f64());
        if begun.elapsed().as_secs_f64() > BUDGET {
            return Ok((best, result));
        }
    }
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(std::io::stderr()).status();
    ensure!(
        status.with_context(|| format!("cannot run {command:?}"))?.success(),
        "{command:?} failed"
    );
    Ok(())
}

pub struct Bench {
    python: PathBuf,
    folder: TempDir,
    pub seed: u64,
    rows: Vec<[String; 7]>,
}

impl Bench {
    pub fn new(python: Option<PathBuf>, seed: u64) -> Result<Self> {
        let mut python = python.map_or_else(install_peers, Ok)?;
        // The peers run in another folder. A bare name is for the shell's search path.
        if python.components().count() > 1 {
            python = std::path::absolute(python)?;
        }
        Ok(Self { python, folder: TempDir::new()?, seed, rows: Vec::new() })
    }

    /// A path in the folder that the peers run in.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// One graph from each of `count` block models like the paper's.
    pub fn sbm(&self, count: usize, nodes: usize) -> Result<Vec<Laplacian>> {
        let settings = SbmSettings { memories: count, nodes, separation: 0.0 };
        Ok(Sbm::draw(settings, self.seed)?.graphs(0, self.seed)?)
    }

    /// `count` of the graphs, evenly spaced, each without `share` of its edges.
    pub fn thinned(
        &self,
        graphs: &[Laplacian],
        count: usize,
        share: f64,
    ) -> Result<Vec<Laplacian>> {
        let random = &mut random_stream(self.seed, &[count]);
        (0..count)
            .map(|k| Ok(drop_edges(&graphs[k * graphs.len() / count], share, random)?))
            .collect()
    }

    /// Hands graphs to the peers, as `benches/peers/inputs.py` reads them.
    pub fn share(&self, name: &str, graphs: &[Laplacian]) -> Result<()> {
        let mut file = BufWriter::new(File::create(self.path(name))?);
        for graph in graphs {
            let sizes = [graph.node_count(), graph.edge_count()];
            sizes.iter().try_for_each(|&size| file.write_all(&(size as u32).to_le_bytes()))?;
            graph
                .pairs()
                .as_flattened()
                .iter()
                .try_for_each(|node| file.write_all(&node.to_le_bytes()))?;
            graph.weights().iter().try_for_each(|weight| file.write_all(&weight.to_le_bytes()))?;
        }
        Ok(file.flush()?)
    }

    /// Runs one case of `benches/peers`.
    pub fn peer(&self, arguments: &[&str]) -> Result<Timing> {
        let mut command = Command::new(&self.python);
        command
            .arg("-B")
            .arg(in_repository("benches/peers"))
            .args(arguments)
            .current_dir(self.folder.path());
        // Settings meant for other programs must not slow the peers down.
        for name in
            ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"]
        {
            command.env_remove(name);
        }
        let output = command
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot run {command:?}"))?;
        ensure!(output.status.success(), "the peer {arguments:?} failed");
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Records that gdam should be `target` times as fast as the peer, if there is a target.
    pub fn faster(
        &mut self,
        work: &str,
        ours: f64,
        (peer, theirs): (&str, f64),
        target: Option<f64>,
    ) {
        let ratio = theirs / ours;
        let goal = target.map(|target| (format!("≥ {target}×"), ratio >= target));
        self.record([work, &duration(ours), peer, &duration(theirs), &times(ratio)], goal);
    }

    /// Records that gdam should take at most `limit` times as long as something else.
    pub fn within(
        &mut self,
        work: &str,
        ours: f64,
        (other, theirs): (&str, f64),
        limit: Option<f64>,
    ) {
        let ratio = ours / theirs;
        let goal = limit.map(|limit| (format!("≤ {limit}×"), ratio <= limit));
        self.record(
            [work, &duration(ours), other, &duration(theirs), &format!("{} as long", times(ratio))],
            goal,
        );
    }

    pub fn record(
        &mut self,
        [work, ours, peer, theirs, ratio]: [&str; 5],
        goal: Option<(String, bool)>,
    ) {
        let (target, result) = goal.map_or((String::new(), ""), |(target, met)| {
            (target, if met { "met" } else { "MISSED" })
        });
        eprintln!("{work}: {ours}; {peer} {theirs}; {ratio} {result}");
        self.rows.push([work, ours, peer, theirs, ratio, &target, result].map(String::from));
    }

    pub fn table(&self) -> String {
        Table::new(["Work", "gdam", "Against", "Time", "Ratio", "Target", ""])
            .rows(&self.rows)
            .to_markdown()
    }
}

fn install_peers() -> Result<PathBuf> {
    let environment = in_repository("target/peers");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    eprintln!("Installing the peers and gdam's Python package in {}", environment.display());
    run(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    let packages = ["benches/requirements.txt", "crates/gdam-py"].map(in_repository);
    run(Command::new(&python)
        .args(["-m", "pip", "install", "--quiet", "--requirement"])
        .args(packages))?;
    Ok(python)
}

fn duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

fn times(ratio: f64) -> String {
    format!("{ratio:.*}×", usize::from(ratio < 20.0) + usize::from(ratio < 2.0))
}
