//! `cargo xtask reproduce`: runs experiments, each of which writes one section of the report.

mod datasets;
mod docs;
mod examples;
mod fairness;
mod landscape;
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
use self::report::{Outcome, Report};
use self::section::Section;
use crate::data::{DataFolder, Download};
use crate::fetch::Servers;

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

/// An experiment. They run and are reported in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Name {
    /// Figure 1: the energy landscape
    Landscape,
    /// Figure 2: stochastic block models
    Sbm,
    /// Figure 3: airline networks
    Airline,
    /// Figure 4: protein conformations (needs pdb/)
    Protein,
    /// Figures 5 to 7: smartphone recordings (needs hapt.zip)
    Har,
    /// Figures 8 to 10: body-worn sensors (needs dsa.zip)
    Dsa,
    /// How much those five results depend on the seed
    Seeds,
    /// Theorems 3.1 to 3.4, measured
    Theory,
    /// Stronger baselines, heavier corruption and fairer memories
    Fairness,
}

impl Name {
    /// What it is called on the command line and in `results.json`.
    fn key(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn title(self) -> &'static str {
        match self {
            Self::Landscape => "Landscape",
            Self::Sbm => "SBM",
            Self::Airline => "Airline",
            Self::Protein => "Protein",
            Self::Har => "HAR",
            Self::Dsa => "DSA",
            Self::Seeds => "Seeds",
            Self::Theory => "Theory",
            Self::Fairness => "Fairness",
        }
    }

    /// The download that it cannot run without.
    fn needs(self) -> Option<Download> {
        Download::from_str(&self.key(), false).ok()
    }

    /// The retrieval experiments whose data any of `experiments` reads, where that is there.
    fn read_by(experiments: &[Self]) -> impl Iterator<Item = Self> {
        let all = experiments.contains(&Self::Seeds) || experiments.contains(&Self::Fairness);
        let five = [Self::Sbm, Self::Airline, Self::Protein, Self::Har, Self::Dsa].into_iter();
        five.filter(move |name| all || experiments.contains(name))
    }

    fn run(self, datasets: &Datasets, seed: u64) -> Result<Section> {
        match self {
            Self::Landscape => landscape::run(seed),
            Self::Seeds => seeds::run(datasets, seed),
            Self::Theory => theory::run(seed),
            Self::Fairness => fairness::run(datasets, seed),
            _ => retrieval::run(self, datasets.get(self)?, seed),
        }
    }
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
    report::create_folder(&options.out)?;
    let datasets = Datasets::load(&names, &options.data, options.seed)?;

    let mut report = Report { seed: options.seed, outcomes: Vec::new() };
    for name in names {
        let outcome = match datasets::missing(name, &options.data) {
            Some(reason) => Outcome::Skipped(reason),
            None => {
                let start = Instant::now();
                let section = name.run(&datasets, options.seed)?;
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
