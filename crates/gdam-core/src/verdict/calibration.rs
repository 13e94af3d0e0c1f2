//! What a store has learnt about strangers, and the verdicts that follow.

use std::f64::consts::FRAC_1_SQRT_2;

use serde::{Deserialize, Serialize};

use super::contest::{Contenders, Contest};
use super::damage::Damage;
use super::rate::LEAST_P_VALUE;
use super::rehearsal::{FOLDS, Rehearsal, Trials};
use super::spread::Spreads;
use super::strangers::Strangers;
use super::{FalseAccept, Ground, Judgement, Reason, TooSmall};
use crate::{Error, Index, Laplacian, Recall, Result};

const VERSION: u32 = 1;

/// A query is far outside a label's spread at this many times it.
const FAR: f64 = 1.5;

/// How graphs whose label is not stored would fare in a store, measured on the store itself.
///
/// Labels are taken out in folds and their graphs asked for, whole and damaged. A query's *lead* is
/// how many times farther the next label is than its first match, and its p-value is the share of
/// those strangers that lead by as much.
///
/// Make one for each [`Fit`](crate::Fit). It stays usable while graphs are added or hidden, as long
/// as the labels keep their numbers.
///
/// ```
/// use gdam_core::{Calibration, FalseAccept, Geometry, Laplacian, Memory, Verdict};
///
/// let star = |hub, leaves| Laplacian::from_edges(30, (0..leaves).map(|leaf| (hub, leaf, 1.0)));
/// let stars = (0..12).map(|hub| star(hub, 30)).collect::<Result<Vec<_>, _>>()?;
/// let memory = Memory::with_geometry(stars, Geometry::Whitened)?;
/// let index = memory.prepare()?;
/// let calibration = Calibration::new(&index)?;
///
/// let verdict = |query| {
///     let recall = memory.recall(&query)?;
///     calibration.judge(&index, &query, &recall, 0.0, FalseAccept::default()).map(|j| j.verdict)
/// };
/// assert_eq!(verdict(star(3, 25)?)?, Verdict::Match);
/// assert_eq!(verdict(star(20, 30)?)?, Verdict::Unknown);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    version: Current,
    /// The store's labels, and those of them that were held out.
    labels: usize,
    held_out: usize,
    /// `None` if the store has nothing but copies and empty graphs.
    whole: Option<Rung>,
    /// By falling extent.
    thinned: Vec<Rung>,
    partial: Vec<Rung>,
    spreads: Spreads,
}

/// One degree of damage.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Rung {
    strangers: Strangers,
    /// A query within this distance is near its first match.
    reach: f64,
    added_spread: f64,
}

/// What the rungs on either side of a query make of it.
struct Reading {
    p_value: f64,
    reach: f64,
    added_spread: f64,
}

impl Calibration {
    /// Calibrates on a seeded sample of at most 640 graphs and their neighbours, at the cost of up
    /// to five fits of them and about 2,000 queries.
    pub fn new(index: &Index) -> Result<Self> {
        let Rehearsal { labels: held_out, graphs, whole, damaged } = Rehearsal::new(index)?;
        let labels = index.label_count();
        let spreads = Spreads::new(&whole.kin, held_out);
        let distances = if labels > 1 { held_out * graphs } else { 1 };
        let rung = |trials: &Trials| {
            let strangers = Strangers::new(&trials.strangers, &spreads, held_out, distances)?;
            // Where strangers come close, as one day does to another, a query among them is still
            // near: it has more in common with its first match than not.
            let apart = if labels > 1 { index.fit().typical_distance() } else { strangers.horizon };
            let reach = strangers.reach().max(FRAC_1_SQRT_2 * apart);
            let added_spread = spreads.added_by(trials.kin.iter().map(|kin| kin.1));
            Some(Rung { strangers, reach, added_spread })
        };
        let whole = rung(&whole).map(|rung| Rung { added_spread: 0.0, ..rung });
        let [thinned, partial] = Damage::ALL.map(|kind| {
            let of_kind = damaged.iter().filter(|degree| degree.0 == kind);
            let mut rungs: Vec<Rung> = of_kind.filter_map(|degree| rung(&degree.2)).collect();
            rungs.sort_by(|a, b| b.strangers.extent.total_cmp(&a.strangers.extent));
            rungs
        });
        Ok(Self { version: Current, labels, held_out, whole, thinned, partial, spreads })
    }

    /// The calibration as bytes, to be saved.
    pub fn to_bytes(&self) -> Vec<u8> {
        bincode::serde::encode_to_vec(self, bincode::config::standard()).unwrap_or_default()
    }

    /// A saved calibration. `None` if another version wrote it, or it is damaged.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Some(bincode::serde::decode_from_slice(bytes, bincode::config::standard()).ok()?.0)
    }

    /// Says so if the store has too few labels to confirm `rate`.
    pub fn too_small_for(&self, rate: FalseAccept) -> Option<TooSmall> {
        let needed = rate.strangers_needed();
        (self.held_out < needed).then_some(TooSmall { rate, labels: self.held_out, needed })
    }

    /// Judges the `recall` that `index` made of `query`, with no further search.
    ///
    /// `dropped` is the share of the query's weight that was thrown away before the recall, with
    /// nodes that the store lacks. Fails unless it is from 0 to 1.
    pub fn judge(
        &self,
        index: &Index,
        query: &Laplacian,
        recall: &Recall,
        dropped: f64,
        rate: FalseAccept,
    ) -> Result<Judgement> {
        self.judge_contenders(index, query, recall.into(), dropped, rate)
    }

    /// As [`judge`](Self::judge), from the query's [`contenders`](Index::contenders).
    pub fn judge_contenders(
        &self,
        index: &Index,
        query: &Laplacian,
        contenders: Contenders,
        dropped: f64,
        rate: FalseAccept,
    ) -> Result<Judgement> {
        if !(0.0..=1.0).contains(&dropped) {
            let (what, requirement) = ("the dropped share of a query", "from 0 to 1");
            return Err(Error::InvalidValue { what, value: dropped, requirement });
        }
        let contest = Contest::new(index, query, contenders)?;
        let Contest { distance, rival, .. } = contest;
        let reading = self.read(&contest, FOLDS * index.label_count() >= (FOLDS - 1) * self.labels);
        let spread = self.spreads.of(contest.label).map(|own| own.hypot(reading.added_spread));

        let is_copy = contest.is_copy && contest.lead().is_none_or(|lead| lead > 0.0);
        let ruled_out = match spread {
            _ if contest.is_copy => None,
            _ if query.edge_count() == 0 => Some(Ground::NoEdges),
            Some(spread) if distance > FAR * spread => {
                Some(Ground::OutsideSpread { distance, spread })
            }
            _ => None,
        };
        let p_of_kept = match ruled_out {
            Some(_) => 1.0,
            None if is_copy => LEAST_P_VALUE,
            None => reading.p_value,
        };
        // The evidence, −log p, counts only for the share of the query that gave it.
        let p_value = p_of_kept.powf(1.0 - dropped);

        let ground = ruled_out.unwrap_or(match p_value <= rate.get() {
            true if is_copy => Ground::Copy,
            true => Ground::Leads { distance, rival },
            false if dropped > 0.5 => Ground::MostlyDropped,
            false if distance <= reading.reach => Ground::ShortLead { distance, rival },
            false => Ground::Far { distance, reach: reading.reach },
        });
        let too_small = self.too_small_for(rate).filter(|_| !is_copy && ruled_out.is_none());
        Ok(Judgement {
            verdict: ground.verdict(),
            p_value,
            reason: Reason { ground, dropped, too_small },
        })
    }

    fn read(&self, contest: &Contest, has_every_rival: bool) -> Reading {
        let ladder = if contest.damage == Damage::Partial { &self.partial } else { &self.thinned };
        let is_alike = |rung: &&Rung| rung.strangers.is_fallback == contest.is_fallback;
        let any_alike = self.whole.iter().chain(ladder).any(|rung| is_alike(&rung));
        let whole = self.whole.iter().map(|rung| match contest.damage {
            Damage::Thinned => (rung, rung.strangers.extent),
            Damage::Partial => (rung, 0.0),
        });
        let rungs = whole.chain(ladder.iter().map(|rung| (rung, rung.strangers.extent)));
        let mut rungs = rungs.filter(|(rung, _)| is_alike(rung) || !any_alike);
        let Some(top) = rungs.next() else {
            return Reading { p_value: 1.0, reach: f64::MAX, added_spread: 0.0 };
        };
        let (mut upper, mut lower) = (top, top);
        for rung in rungs.filter(|rung| rung.1 < top.1) {
            if lower.1 > contest.extent {
                (upper, lower) = (lower, rung);
            }
        }
        let gap = upper.1 - lower.1;
        let down = if gap > 0.0 { ((upper.1 - contest.extent) / gap).min(1.0) } else { 0.0 };
        let (upper, lower) = (upper.0, lower.0);

        // Evidence grows as a power of a query's size, so it is its logarithm that is interpolated.
        let between = |a: f64, b: f64, down: f64| a.powf(1.0 - down) * b.powf(down);
        let evidence = |rung: &Rung| {
            -rung
                .strangers
                .p_value(contest, &self.spreads, has_every_rival)
                .max(f64::MIN_POSITIVE)
                .ln()
        };
        // The noise of a loss grows as its square root, so a stricter lower rung counts sooner.
        let [above, below] = [upper, lower].map(evidence);
        let evidence = between(above, below, if below < above { down.sqrt() } else { down });
        Reading {
            p_value: (-evidence).exp().max(LEAST_P_VALUE),
            reach: between(upper.reach, lower.reach, down),
            added_spread: (upper.added_spread * (1.0 - down).sqrt())
                .hypot(lower.added_spread * down.sqrt()),
        }
    }
}

/// A number that deserialises only if it is [`VERSION`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Current;

impl From<Current> for u32 {
    fn from(_: Current) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Current {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let refusal = || format!("the calibration is of version {version}, not {VERSION}");
        (version == VERSION).then_some(Self).ok_or_else(refusal)
    }
}
