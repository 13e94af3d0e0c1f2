//! Reproduces the paper and compares gdam with its peers.

mod compare;
mod data;
mod fetch;
mod progress;
mod repository;
mod reproduce;
mod time;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run the paper's experiments, and write its figures, report.html and results.json
    Reproduce(reproduce::Options),
    /// Download the datasets that are missing, from RCSB and UCI
    Fetch(fetch::Options),
    /// Measure accuracy and speed beside NumPy, nilearn, FAISS and other peers
    Compare(compare::Options),
    #[command(hide = true)]
    Time(time::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Reproduce(options) => reproduce::run(&options),
        Task::Fetch(options) => fetch::run(&options),
        Task::Compare(options) => compare::run(&options),
        Task::Time(options) => time::run(&options),
    }
}
