//! The experiments by name.

use clap::ValueEnum;

use crate::data::Download;

/// An experiment. They run and are reported in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Name {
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
    pub fn key(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn title(self) -> &'static str {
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
    pub fn needs(self) -> Option<Download> {
        Download::from_str(&self.key(), false).ok()
    }

    /// The retrieval experiments whose data any of `experiments` reads, where that is there.
    pub fn read_by(experiments: &[Self]) -> impl Iterator<Item = Self> {
        let all = experiments.contains(&Self::Seeds) || experiments.contains(&Self::Fairness);
        let five = [Self::Sbm, Self::Airline, Self::Protein, Self::Har, Self::Dsa].into_iter();
        five.filter(move |name| all || experiments.contains(name))
    }
}
