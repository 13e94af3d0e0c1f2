//! How strangers fare at one degree of damage.

use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::spread::Spreads;
use super::tail::Tail;

/// A rival's distance is noisy, so the usual distance of a stranger has this much of its say.
const HORIZON_SHARE: f64 = 0.25;
/// Small graphs lead by more by chance, so a lead is multiplied by this power of the query's edges.
const SIZE_POWER: f64 = 0.25;
/// A query is near a label if no more than this share of strangers come as near to one.
const SELDOM: f64 = 0.1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Strangers {
    /// Their mean [`Contest::extent`].
    pub extent: f64,
    /// Whether most of them were measured by the geometry's fallback.
    pub is_fallback: bool,
    /// The median distance of their first matches.
    pub horizon: f64,
    /// Their [`score`]s, if they had rivals.
    scores: Option<Tail>,
    /// Their leads over the horizon, which hiding stored graphs can only shorten.
    nearness: Tail,
    /// No tail is taken to be steeper than exp(−steepest · lead). A handful of graphs can agree by
    /// luck, and this keeps such a store from vouching for any but the longest leads.
    steepest: f64,
}

impl Strangers {
    /// From the `contests` of some graphs of some `labels`; `None` if there are none.
    pub fn new(
        contests: &[Contest],
        spreads: &Spreads,
        labels: usize,
        steepest: usize,
    ) -> Option<Self> {
        let mut firsts: Vec<f64> = contests.iter().map(|contest| contest.distance).collect();
        firsts.sort_unstable_by(f64::total_cmp);
        let horizon = *firsts.get(firsts.len() / 2)?;
        let extents: f64 = contests.iter().map(|contest| contest.extent).sum();
        Some(Self {
            extent: extents / contests.len() as f64,
            is_fallback: 2 * contests.iter().filter(|one| one.is_fallback).count() > contests.len(),
            horizon,
            scores: Tail::new(
                contests.iter().filter_map(|one| score(one, horizon, spreads)),
                labels,
            ),
            nearness: Tail::new(contests.iter().map(|one| one.lead_over(horizon)), labels)?,
            steepest: steepest as f64,
        })
    }

    /// How often they look as convincing as `contest`.
    ///
    /// Where rivals are missing, a stranger leads more easily than these did. Then the horizon
    /// stands in for the missing ones, and nearness decides.
    pub fn p_value(&self, contest: &Contest, spreads: &Spreads, has_every_rival: bool) -> f64 {
        let (tail, score, lead) =
            match (&self.scores, score(contest, self.horizon, spreads), contest.lead()) {
                (Some(scores), Some(score), Some(lead)) if has_every_rival => (scores, score, lead),
                (_, _, lead) => {
                    let lead = contest.lead_over(self.horizon).min(lead.unwrap_or(f64::MAX));
                    (&self.nearness, lead, lead)
                }
            };
        tail.chance(score).max((-self.steepest * lead).exp()).min(1.0)
    }

    /// The distance that they seldom come within.
    pub fn reach(&self) -> f64 {
        let lead = self.nearness.reached_by(SELDOM).max(std::f64::consts::LN_2 / self.steepest);
        self.horizon * (-lead).exp()
    }
}

/// The lead over the rival, steadied by that over the horizon, which is nearer for a tight label.
/// That can at most double it, so a tie stays a tie.
fn score(contest: &Contest, horizon: f64, spreads: &Spreads) -> Option<f64> {
    let (lead, nearness) =
        (contest.lead()?, contest.lead_over(horizon * spreads.looseness(contest.label)));
    let steadied = (lead + HORIZON_SHARE * (nearness - lead)).min(2.0 * lead);
    Some(steadied * (contest.edges as f64).powf(SIZE_POWER))
}
