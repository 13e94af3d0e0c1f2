//! Reproduces the paper and compares speed with peers.

mod compare;
mod data;
mod fetch;
mod progress;
mod reproduce;

use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run the paper's experiments, and write its figures, report.html and results.json
    Reproduce(reproduce::Options),
    /// Download the datasets that are missing, from RCSB and UCI
    Fetch(fetch::Options),
    /// Time gdam beside NumPy, FAISS and other peers, and print the ratios
    Compare(compare::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Reproduce(options) => reproduce::run(&options),
        Task::Fetch(options) => fetch::run(&options),
        Task::Compare(options) => compare::run(&options),
    }
}

/// A path in the repository, wherever the command was run from.
fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
