//! How often a stranger leads by at least so much.

use serde::{Deserialize, Serialize};

/// Where half of the leads are fewer than this, more are fitted.
const FEWEST_FITTED: usize = 10;

/// The leads of some strangers.
///
/// Counting them gives no chance below one in their number. But a lead is a logarithm of a ratio of
/// distances, and among points in k dimensions it exceeds x with the chance exp(−kx). So the upper
/// half of the leads is fitted with such a tail.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tail {
    /// Descending.
    leads: Vec<f32>,
    /// Where the fitted tail starts.
    start: f64,
    /// The sum of the excesses over `start`, and their number.
    excess: f64,
    count: f64,
}

impl Tail {
    pub fn new(leads: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut leads: Vec<f32> = leads.into_iter().map(|lead| lead as f32).collect();
        leads.sort_unstable_by(|a, b| b.total_cmp(a));
        let upper = (leads.len() / 2).max(FEWEST_FITTED.min(leads.len().checked_sub(1)?));
        let start = f64::from(leads[upper]);
        // The few strangers that have a twin in the store say nothing of the others' tail. They are
        // censored here, and counted in `chance`.
        let censored = leads.len() / 50;
        let excesses =
            leads[..upper].iter().map(|lead| f64::from(lead.min(leads[censored])) - start);
        Some(Self { excess: excesses.sum(), count: (upper - censored) as f64, start, leads })
    }

    /// The chance that one more stranger leads by `lead` or more.
    pub fn chance(&self, lead: f64) -> f64 {
        let seen = self.leads.partition_point(|&other| other >= lead as f32) as f64;
        let strangers = self.leads.len() as f64 + 1.0;
        if f64::from(lead as f32) <= self.start {
            return (seen + 1.0) / strangers;
        }
        // An exponential whose rate is itself estimated: the fewer the strangers, the heavier it is.
        let fitted =
            (1.0 + (f64::from(lead as f32) - self.start) / self.excess).powf(-self.count.max(1.0));
        ((self.count + 1.0) * fitted).max(seen) / strangers
    }

    /// The lead that a `share` of the strangers reach.
    pub fn reached_by(&self, share: f64) -> f64 {
        self.leads.get((share * self.leads.len() as f64) as usize).map_or(0.0, |&lead| lead.into())
    }
}
