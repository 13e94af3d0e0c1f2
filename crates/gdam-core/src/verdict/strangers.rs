//! How strangers fare at one degree of damage.

use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::tail::Tail;

/// A query is near a label if no more than this share of strangers come as near to one.
const SELDOM: f64 = 0.1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Strangers {
    /// Their mean [`Contest::extent`].
    pub extent: f64,
    /// Over their rivals, if they had any.
    leads: Option<Tail>,
    /// The median distance of their first matches.
    horizon: f64,
    /// Their leads over the horizon, which hiding stored graphs can only shorten.
    nearness: Tail,
    /// No tail is taken to be steeper than exp(−steepest · lead). A handful of graphs can agree by
    /// luck, and this keeps such a store from vouching for any but the longest leads.
    steepest: f64,
}

impl Strangers {
    /// `None` if there are no contests. `distances` counts those between the graphs behind them.
    pub fn new(contests: &[Contest], distances: usize) -> Option<Self> {
        let mut firsts: Vec<f64> = contests.iter().map(|contest| contest.distance).collect();
        firsts.sort_unstable_by(f64::total_cmp);
        let horizon = *firsts.get(firsts.len() / 2)?;
        let extents: f64 = contests.iter().map(|contest| contest.extent).sum();
        Some(Self {
            extent: extents / contests.len() as f64,
            leads: Tail::new(contests.iter().filter_map(Contest::lead)),
            horizon,
            nearness: Tail::new(contests.iter().map(|contest| contest.lead_over(horizon)))?,
            steepest: distances as f64,
        })
    }

    /// How often they look as convincing as `contest`.
    ///
    /// Where rivals are missing, a stranger leads more easily than these did. Then the horizon
    /// stands in for the missing ones, and nearness decides.
    pub fn p_value(&self, contest: &Contest, has_every_rival: bool) -> f64 {
        let (tail, lead) = match (&self.leads, contest.lead()) {
            (Some(leads), Some(lead)) if has_every_rival => (leads, lead),
            (_, lead) => {
                (&self.nearness, contest.lead_over(self.horizon).min(lead.unwrap_or(f64::MAX)))
            }
        };
        tail.chance(lead).max((-self.steepest * lead).exp()).min(1.0)
    }

    /// The distance that they seldom come within.
    pub fn reach(&self) -> f64 {
        let lead = self.nearness.reached_by(SELDOM).max(std::f64::consts::LN_2 / self.steepest);
        self.horizon * (-lead).exp()
    }

    pub fn horizon(&self) -> f64 {
        self.horizon
    }
}
