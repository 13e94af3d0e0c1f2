//! The five datasets of the paper.

mod airlines;
mod experiment;
mod features;
mod proteins;
mod recordings;
mod sbm;
mod uci;

pub use airlines::Airlines;
pub use experiment::{Experiment, LeftOut};
pub use features::Standard;
pub use proteins::{Protein, Proteins};
pub use recordings::{Recording, Recordings, farthest_first};
pub use sbm::{Sbm, SbmSettings, sbm_experiment};

/// The results in order, or the first error in order, whichever thread met it.
fn in_order<T: Send, E: Send>(
    results: impl rayon::iter::ParallelIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    results.collect::<Vec<_>>().into_iter().collect()
}
