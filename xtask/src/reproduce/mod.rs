//! `cargo xtask reproduce`: runs experiments, each of which writes one section of the report.

mod datasets;
mod docs;
mod drawings;
mod examples;
mod fairness;
mod landscape;
mod name;
mod report;
mod retrieval;
mod section;
mod seeds;
mod theory;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use self::datasets::Datasets;
use self::name::Name;
use self::report::{Outcome, Report};
use self::section::Section;
use crate::data::DataFolder;
use crate::fetch::Servers;
use crate::repository::create_folder;

#[derive(Debug, Args)]
pub struct Options {
    /// The experiments to run [default: all that have their data]
    #[arg(value_name = "NAME")]
    names: Vec<Name>,
    /// Where to write the report, the figures and results.json
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    data: DataFolder,
    /// First download the data that is missing, from RCSB and UCI
    #[arg(long)]
    download: bool,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also check or rewrite the tables in docs/reproduction.md, which needs all the data
    #[arg(long, value_name = "ACTION", conflicts_with_all = ["names", "seed"])]
    docs: Option<docs::Action>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut names = Name::value_variants().to_vec();
    names.retain(|name| options.names.is_empty() || options.names.contains(name));
    if options.download {
        let downloads: Vec<_> = Name::read_by(&names).filter_map(Name::needs).collect();
        Servers::official().fetch_missing(&downloads, &options.data)?;
    }
    // Whatever can fail on the user's files does so before the long work starts.
    for name in if options.docs.is_some() { &names } else { &options.names } {
        if let Some(reason) = datasets::missing(*name, &options.data) {
            bail!("{} cannot run: {reason}", name.key());
        }
    }
    create_folder(&options.out)?;
    let datasets = Datasets::load(&names, &options.data, options.seed)?;

    let mut report = Report { seed: options.seed, outcomes: Vec::new() };
    for name in names {
        let outcome = match datasets::missing(name, &options.data) {
            Some(reason) => Outcome::Skipped(reason),
            None => {
                let start = Instant::now();
                let section = experiment(name, &datasets, options.seed)?;
                Outcome::Ran {
                    section,
                    seconds: start.elapsed().as_secs_f64() + datasets.seconds(name),
                }
            }
        };
        eprintln!("{:10} {outcome}", name.key());
        report.outcomes.push((name, outcome));
    }
    report.write(&options.out)?;
    report.print(&options.out);
    options.docs.map_or(Ok(()), |action| docs::apply(action, &report))
}

fn experiment(name: Name, datasets: &Datasets, seed: u64) -> Result<Section> {
    match name {
        Name::Landscape => landscape::run(seed),
        Name::Seeds => seeds::run(datasets, seed),
        Name::Theory => theory::run(seed),
        Name::Fairness => fairness::run(datasets, seed),
        _ => retrieval::run(name, datasets.get(name)?, seed),
    }
}
