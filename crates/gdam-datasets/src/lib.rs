//! Graph builders that take plain numbers, and the five datasets of the Graph-DAM paper.
//!
//! | From | Builder | Dataset, with the feature `paper` |
//! |---|---|---|
//! | Block probabilities | [`BlockModel`] | `Sbm` |
//! | Events between nodes | [`count_graph`] | `Airlines` |
//! | Coordinates | [`chain_graph`], [`contact_graph`], [`Contacts`] | `Proteins` |
//! | Samples × channels, in stages | [`Stages`] | `Recordings::har` |
//! | Samples × channels | [`signed_correlation_graph`], [`correlation_graph`] | `Recordings::dsa` |
//!
//! Each dataset is an `Experiment`: it yields trials for the sweep of `gdam-eval`.

mod contacts;
mod correlation;
mod events;
#[cfg(feature = "paper")]
mod paper;
mod stages;
mod synthetic;

pub use contacts::{Contacts, chain_graph, contact_graph};
pub use correlation::{correlation_graph, signed_correlation_graph};
pub use events::count_graph;
#[cfg(feature = "paper")]
pub use paper::*;
pub use stages::Stages;
pub use synthetic::{BlockModel, uniform_graph};

fn invalid(what: &'static str, value: f64, requirement: &'static str) -> gdam_core::Error {
    gdam_core::Error::InvalidValue { what, value, requirement }
}

fn check_finite(what: &'static str, values: &[f64]) -> gdam_core::Result<()> {
    let found = values.iter().find(|value| !value.is_finite());
    found.map_or(Ok(()), |&value| Err(invalid(what, value, "finite")))
}
