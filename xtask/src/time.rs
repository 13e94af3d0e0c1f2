//! `cargo xtask time`: the work that `compare` times from Rust. It prints the best time in seconds.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, Subcommand};
use gdam::{Alignment, AnswerOptions, Inputs, Job, Memory};
use gdam_datasets::sbm_experiment;

#[derive(Args)]
pub struct Options {
    /// The seconds for which to repeat the work
    budget: f64,
    #[command(subcommand)]
    work: Work,
}

#[derive(Subcommand)]
enum Work {
    /// A batch of queries that have been read
    Recall { store: PathBuf, queries: PathBuf },
    /// The paper's whole SBM experiment
    Sbm { seed: u64 },
}

pub fn run(options: &Options) -> Result<()> {
    let budget = Duration::try_from_secs_f64(options.budget)?;
    let best = match &options.work {
        Work::Recall { store, queries } => {
            let job = Job::default();
            let fitted = Memory::open(store)?.fit(&job)?;
            let queries = fitted.queries(Inputs::paths([queries]), &Alignment::default(), &job)?;
            best_time(budget, || Ok(queries.recall(&AnswerOptions::default(), &job)?))
        }
        Work::Sbm { seed } => best_time(budget, || Ok(sbm_experiment(*seed)?)),
    };
    println!("{}", best?.as_secs_f64());
    Ok(())
}

fn best_time<T>(budget: Duration, work: impl Fn() -> Result<T>) -> Result<Duration> {
    let (begun, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let started = Instant::now();
        std::hint::black_box(work()?);
        best = best.min(started.elapsed());
        if begun.elapsed() > budget {
            return Ok(best);
        }
    }
}
