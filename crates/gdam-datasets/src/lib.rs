//! Graph builders that take plain numbers, and the five datasets of the Graph-DAM paper.

mod contacts;
mod correlation;
mod events;
mod experiment;
mod sbm;
mod synthetic;

pub use contacts::{Contacts, contact_graph};
pub use correlation::correlation_graph;
pub use events::count_graph;
pub use experiment::Experiment;
pub use sbm::{Sbm, SbmSettings, sbm_experiment};
pub use synthetic::{BlockModel, uniform_graph};

fn invalid(what: &'static str, value: f64, requirement: &'static str) -> gdam_core::Error {
    gdam_core::Error::InvalidValue { what, value, requirement }
}

fn check_finite(what: &'static str, values: &[f64]) -> gdam_core::Result<()> {
    let found = values.iter().find(|value| !value.is_finite());
    found.map_or(Ok(()), |&value| Err(invalid(what, value, "finite")))
}
