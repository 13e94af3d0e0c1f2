//! What the five datasets have in common.

use gdam_core::Result;
use gdam_eval::{Protocol, Trial};
use rayon::prelude::*;

/// Something in a dataset's files that the experiment does not use.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LeftOut {
    /// The carrier, airport, file or interval.
    pub name: String,
    /// Why it is left out.
    pub reason: String,
}

/// A dataset that is ready for [`Protocol::sweep`].
///
/// ```
/// use gdam_datasets::{Experiment, Sbm, SbmSettings};
/// use gdam_eval::{Method, Protocol};
///
/// let sbm = Sbm::draw(SbmSettings { memories: 5, ..Default::default() }, 1)?;
/// let protocol = Protocol { betas: vec![1000.0], ..Default::default() };
/// let sweep = protocol.sweep(&sbm.trials(0.2, 1)?, || {})?;
/// assert_eq!(sweep.curve(Method::GraphDam).unwrap().plateau().mean, 1.0);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub trait Experiment: Sync {
    /// What each memory is called.
    fn names(&self) -> Vec<String>;

    /// What was read but is not used, with the reasons.
    fn left_out(&self) -> &[LeftOut] {
        &[]
    }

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
