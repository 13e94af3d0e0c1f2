//! What the five datasets have in common.

use gdam_core::Result;
use gdam_eval::{Protocol, Trial};
use rayon::prelude::*;

/// A dataset that is ready for [`Protocol::sweep`].
pub trait Experiment: Sync {
    /// What each memory is called.
    fn names(&self) -> Vec<String>;

    /// The memories of trial `number`, each with a query that lacks `share` of it.
    ///
    /// The same arguments give the same trial. Fails unless `share` is from 0 to 1.
    fn trial(&self, number: usize, share: f64, seed: u64) -> Result<Trial>;

    /// The paper's five trials. Its `share` is [`Protocol::CORRUPTION`].
    fn trials(&self, share: f64, seed: u64) -> Result<Vec<Trial>> {
        (0..Protocol::TRIALS)
            .into_par_iter()
            .map(|number| self.trial(number, share, seed))
            .collect()
    }
}
