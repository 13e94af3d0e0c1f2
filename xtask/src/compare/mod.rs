//! `cargo xtask compare`: times gdam beside its peers, on the same inputs in the same run.

mod bench;
mod norms;
mod process;
mod reading;
mod real;
mod search;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use self::bench::Bench;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Group {
    /// One operator norm, from 45 to 100,000 nodes
    Norm,
    /// The whole SBM experiment
    Sbm,
    /// Recall among 10,000 memories, from Rust and from Python
    Search,
    /// Queries that defeat the bounds
    Hard,
    /// Stores of real graphs, in every geometry; needs --data
    Real,
    /// Reading files
    Read,
    /// The gdam command on 10,000 and 100,000 memories; needs 5 GB of memory
    Process,
}

#[derive(Args)]
pub struct Options {
    /// What to compare [default: everything]
    #[arg(value_name = "GROUP")]
    groups: Vec<Group>,
    /// The folder that holds dsa.zip, pdb/ and kki2009/
    #[arg(long, value_name = "DIR", env = "GDAM_DATA")]
    data: Option<PathBuf>,
    /// A Python that has benches/requirements.txt and gdam [default: one set up in target/peers]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
    /// The seed of the synthetic graphs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let mut bench = Bench::new(options.python.clone(), options.seed)?;
    let wanted = |group: &&Group| options.groups.is_empty() || options.groups.contains(group);
    for group in Group::value_variants().iter().filter(wanted) {
        match group {
            Group::Norm => norms::single_norms(&mut bench),
            Group::Sbm => norms::whole_experiment(&mut bench),
            Group::Search => search::large_store(&mut bench),
            Group::Hard => search::hard_queries(&mut bench),
            Group::Real => real::stores(&mut bench, options.data.as_deref()),
            Group::Read => reading::files(&mut bench, options.data.as_deref()),
            Group::Process => process::whole_commands(&mut bench),
        }?;
    }
    println!("{}", bench.table());
    Ok(())
}
