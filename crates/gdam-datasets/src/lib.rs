//! Graph builders that take plain numbers, and the five datasets of the Graph-DAM paper.
//!
//! | From | Builder | Dataset |
//! |---|---|---|
//! | Block probabilities | [`BlockModel`] | [`Sbm`] |
//! | Events between nodes | [`count_graph`] | [`Airlines`] |
//! | Coordinates | [`contact_graph`], [`Contacts`] | [`Proteins`] |
//! | Samples × channels, in stages | [`Stages`] | [`Recordings::har`] |
//! | Samples × channels | [`correlation_graph`] | [`Recordings::dsa`] |
//!
//! Each dataset is an [`Experiment`]: it yields trials for the sweep of `gdam-eval`.
//!
//! ```
//! use gdam_datasets::{Experiment, Sbm, SbmSettings};
//! use gdam_eval::{Method, Protocol};
//!
//! let sbm = Sbm::draw(SbmSettings { memories: 5, ..Default::default() }, 1)?;
//! let protocol = Protocol { betas: vec![1000.0], ..Default::default() };
//! let sweep = protocol.sweep(&sbm.trials(0.2, 1)?, || {})?;
//! assert_eq!(sweep.curve(Method::GraphDam).unwrap().plateau().mean, 1.0);
//! # Ok::<(), gdam_core::Error>(())
//! ```

mod airlines;
mod contacts;
mod correlation;
mod events;
mod experiment;
mod features;
mod proteins;
mod recordings;
mod sbm;
mod stages;
mod synthetic;
mod uci;

pub use airlines::Airlines;
pub use contacts::{Contacts, contact_graph};
pub use correlation::correlation_graph;
pub use events::count_graph;
pub use experiment::{Experiment, LeftOut};
pub use features::Standard;
pub use proteins::{Protein, Proteins};
pub use recordings::{Recording, Recordings, farthest_first};
pub use sbm::{Sbm, SbmSettings, sbm_experiment};
pub use stages::Stages;
pub use synthetic::{BlockModel, uniform_graph};

fn invalid(what: &'static str, value: f64, requirement: &'static str) -> gdam_core::Error {
    gdam_core::Error::InvalidValue { what, value, requirement }
}

fn check_finite(what: &'static str, values: &[f64]) -> gdam_core::Result<()> {
    let found = values.iter().find(|value| !value.is_finite());
    found.map_or(Ok(()), |&value| Err(invalid(what, value, "finite")))
}

/// The results in order, or the first error in order, whichever thread met it.
fn in_order<T: Send, E: Send>(
    results: impl rayon::iter::ParallelIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    results.collect::<Vec<_>>().into_iter().collect()
}
