//! The sections together, as a page, files and terminal output.

use std::fmt;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use gdam_plot::{Page, Table};
use serde_json::{Map, Value, json};

use super::name::Name;
use super::retrieval::TOLERANCE;
use super::section::{Claim, Section};
use crate::repository::write;

pub enum Outcome {
    Ran { section: Section, seconds: f64 },
    Skipped(String),
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ran { seconds, .. } => write!(formatter, "ran in {seconds:.1} s"),
            Self::Skipped(reason) => write!(formatter, "skipped: {reason}"),
        }
    }
}

pub struct Report {
    pub seed: u64,
    pub outcomes: Vec<(Name, Outcome)>,
}

impl Report {
    pub fn sections(&self) -> impl Iterator<Item = (Name, &Section)> {
        self.outcomes.iter().filter_map(|(name, outcome)| match outcome {
            Outcome::Ran { section, .. } => Some((*name, section)),
            Outcome::Skipped(_) => None,
        })
    }

    /// The paper beside our results.
    pub fn summary(&self) -> Table {
        Claim::table(self.sections().flat_map(|(_, section)| &section.claims))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        for (name, figure) in self.sections().flat_map(|(_, section)| &section.figures) {
            write(&folder.join(format!("{name}.svg")), &figure.to_svg())?;
        }
        write(&folder.join("results.json"), &format!("{:#}\n", self.results()))?;
        write(&folder.join("report.html"), &self.page().to_html())
    }

    pub fn print(&self, folder: &Path) {
        let (table, page) = (self.summary().to_markdown(), folder.join("report.html"));
        // The files are written, so a closed pipe loses nothing.
        let _ = writeln!(std::io::stdout(), "\n{table}\nThe figures are in {}", page.display());
    }

    fn results(&self) -> Value {
        let entry = |outcome: &Outcome| match outcome {
            Outcome::Skipped(reason) => json!({"status": "skipped", "reason": reason}),
            Outcome::Ran { section, seconds } => {
                let mut entry = Value::Object(section.results.clone());
                entry["status"] = "ran".into();
                entry["seconds"] = ((seconds * 1000.0).round() / 1000.0).into();
                entry["claims"] = json!(section.claims);
                entry
            }
        };
        let experiments = self.outcomes.iter().map(|(name, outcome)| (name.key(), entry(outcome)));
        json!({"seed": self.seed, "experiments": experiments.collect::<Map<_, _>>()})
    }

    fn page(&self) -> Page {
        let mut page = Page::new("Graph-DAM, reproduced");
        page.paragraph(format!(
            "The experiments of “Graph Memory: Spectral Associative Memory via Dirichlet Energy”, \
             run again by gdam {} with seed {}. Figures 1 to 10 are numbered as in the paper; those \
             that it lacks are lettered. Each is also an SVG file beside this page, and \
             results.json holds the numbers.",
            env!("CARGO_PKG_VERSION"),
            self.seed
        ));
        page.heading("Summary").paragraph(format!(
            "Accuracies are at βₙ = 1000, which is β relative to the memories’ scale, as the mean ± standard \
             error of five trials. An accuracy agrees if it is within {TOLERANCE} of the paper’s; failing \
             that, it is “within error” if two standard errors cover the gap. Where the paper has only words, “high” is at least 0.9, and “lower” is below \
             Graph-DAM by more than two standard errors of the difference."
        ));
        page.table(self.summary());
        for (name, outcome) in &self.outcomes {
            if let Outcome::Skipped(_) = outcome {
                page.paragraph(format!("{} was {outcome}.", name.title()));
            }
        }
        for (_, section) in self.sections() {
            page.append(&section.page);
        }
        page
    }
}
