//! Best-first search over lower bounds.
//!
//! Every memory starts with its cheapest bound. The one with the lowest bound is given a dearer,
//! tighter one, and so on up to its exact distance, until every bound left is beyond what the
//! [`Need`] covers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

use super::column::Columns;
use super::degrees::{DegreeRow, DegreeTable};
use super::{Need, Neighbour};
use crate::norm::{Anchor, Scaled};
use crate::{Norm, Result};

/// Takes the rounding out of a computed bound, with room to spare.
pub(super) const SAFETY: f64 = 1.0 - 1e-7;

/// Lanczos steps from the widest column. They usually reach 99% of the norm.
pub(super) const PROBE_STEPS: usize = 4;

/// The bound that a memory has been given so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Degree,
    Column,
    Probe,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// Floats that are not negative sort as their bits do.
    bound_bits: u64,
    index: u32,
    stage: Stage,
}

/// One search, shared by the threads that each take some of the memories.
pub(super) struct Search<'a, M> {
    pub table: &'a DegreeTable,
    pub memory: M,
    pub state: Scaled<'a>,
    pub degrees: DegreeRow,
    pub need: Need<'a>,
    pub leaders: Mutex<Leaders>,
}

impl<'a, M: Fn(usize) -> Scaled<'a>> Search<'a, M> {
    /// Returns the distances of all needed `memories`, and of some others.
    pub fn run(&self, memories: impl Iterator<Item = usize>) -> Result<Vec<(usize, Norm)>> {
        let mut cutoffs = self.cutoffs(None);
        let mut queue = Vec::with_capacity(memories.size_hint().0);
        let widest = cutoffs.widest();
        self.table.scan(&self.degrees, memories, |index, bound| {
            if bound <= widest {
                let (bound_bits, index) = (bound.to_bits(), index as u32);
                queue.push(Reverse(Candidate { bound_bits, index, stage: Stage::Degree }));
            }
        });
        let mut queue = BinaryHeap::from(queue);

        let mut anchor = Anchor::new(self.state);
        let mut columns = None;
        let mut measured = Vec::new();
        while let Some(Reverse(Candidate { bound_bits, index, stage })) = queue.pop() {
            let (bound, index) = (f64::from_bits(bound_bits), index as usize);
            if stage != Stage::Degree {
                cutoffs = self.cutoffs(None);
            }
            if bound > cutoffs.widest() {
                break;
            }
            let cutoff = cutoffs.of(index, &self.need);
            if bound > cutoff {
                continue;
            }
            let memory = (self.memory)(index);
            // At a high temperature, tighter bounds would only confirm that the memory is needed.
            let surely_needed = 2.0 * bound < self.need.reach;
            let (tighter, stage) = match stage {
                Stage::Degree if !surely_needed => {
                    let columns = columns.get_or_insert_with(|| Columns::new(self.state));
                    (
                        columns.bound(memory, self.table.widest_gap(&self.degrees, index)),
                        Stage::Column,
                    )
                }
                Stage::Column => {
                    let node = self.table.widest_gap(&self.degrees, index);
                    (anchor.lower_bound(memory, node, PROBE_STEPS), Stage::Probe)
                }
                Stage::Degree | Stage::Probe => {
                    if let Some(norm) = anchor.distance_within(memory, cutoff)? {
                        measured.push((index, norm));
                        cutoffs = self.cutoffs(Some(Neighbour { index, distance: norm.value }));
                    }
                    continue;
                }
            };
            let bound = bound.max(SAFETY * tighter);
            if bound <= cutoff {
                queue.push(Reverse(Candidate {
                    bound_bits: bound.to_bits(),
                    index: index as u32,
                    stage,
                }));
            }
        }
        Ok(measured)
    }

    fn cutoffs(&self, news: Option<Neighbour>) -> Cutoffs {
        let mut leaders = self.leaders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(neighbour) = news {
            leaders.admit(neighbour, &self.need);
        }
        leaders.cutoffs
    }
}

/// The distances beyond which a memory is not needed. They only shrink.
#[derive(Clone, Copy)]
struct Cutoffs {
    /// For any memory.
    radius: f64,
    /// For one that is not of the nearest memory's label.
    rival: f64,
    nearest: Option<Neighbour>,
}

impl Cutoffs {
    fn widest(&self) -> f64 {
        self.radius.max(self.rival)
    }

    fn of(&self, index: usize, need: &Need) -> f64 {
        match (need.rival, self.nearest) {
            (Some(labels), Some(nearest)) if labels[index] == labels[nearest.index] => self.radius,
            _ => self.widest(),
        }
    }
}

/// The nearest memories measured so far.
pub(super) struct Leaders {
    /// The bits of the `top` smallest distances.
    top: BinaryHeap<u64>,
    cutoffs: Cutoffs,
}

impl Leaders {
    /// `known` is a memory whose distance needs no measuring.
    pub fn new(need: &Need, known: Option<Neighbour>) -> Self {
        let rival = if need.rival.is_some() { f64::INFINITY } else { 0.0 };
        let cutoffs = Cutoffs { radius: f64::INFINITY, rival, nearest: None };
        let mut leaders = Self { top: BinaryHeap::new(), cutoffs };
        known.into_iter().for_each(|neighbour| leaders.admit(neighbour, need));
        leaders
    }

    fn admit(&mut self, new: Neighbour, need: &Need) {
        let old = self.cutoffs.nearest.unwrap_or(new);
        let (nearest, other) = if new.distance < old.distance { (new, old) } else { (old, new) };
        self.cutoffs.nearest = Some(nearest);
        if need.rival.is_some_and(|labels| labels[nearest.index] != labels[other.index]) {
            self.cutoffs.rival = self.cutoffs.rival.min(other.distance);
        }
        self.top.push(new.distance.to_bits());
        if self.top.len() > need.top {
            self.top.pop();
        }
        if let Some(&last) = self.top.peek().filter(|_| self.top.len() == need.top) {
            self.cutoffs.radius = need.radius(nearest.distance, f64::from_bits(last));
        }
    }
}
