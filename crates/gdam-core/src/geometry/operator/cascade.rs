//! A cascade of lower bounds, each dearer and tighter than the last.
//!
//! A memory drops out at the first bound that puts it beyond the cutoff, and is measured only if
//! none does. Taking the most promising memories first brings the cutoff down early.

use std::sync::{Mutex, PoisonError};

use super::bits::BitTable;
use super::column::Columns;
use super::degrees::{DegreeRow, DegreeTable};
use super::incident::prefetch_edges;
use super::leaders::{Cutoffs, Leaders};
use super::probe::{Probe, STARTS};
use super::{Need, Neighbour};
use crate::norm::{Anchor, BOUND_SAFETY, Rows, Scaled};
use crate::{Norm, Result};

/// The first round takes this many memories, or one in `FIRST_SHARE` if that is more. Each later
/// round takes `GROWTH` times as many.
const FIRST_ROUND: usize = 8;
const FIRST_SHARE: usize = 128;
const GROWTH: usize = 4;

/// How many memories ahead of its use data is asked for.
const LOOK_AHEAD: usize = 6;

#[derive(Clone, Copy)]
struct Candidate {
    bound: f64,
    index: u32,
    /// Where the memory's degree differs most from the state's.
    node: u32,
}

impl Candidate {
    /// Floats that are not negative sort as their bits do.
    fn key(&self) -> u64 {
        self.bound.to_bits()
    }
}

/// One search, shared by the threads that each take some of the memories.
pub(super) struct Search<'a, M> {
    pub memory: M,
    pub state: Scaled<'a>,
    /// The memories' degrees and the state's.
    pub degrees: (&'a DegreeTable, DegreeRow),
    /// Their adjacency bits, if all are unweighted.
    pub bits: Option<(&'a BitTable, BitTable)>,
    pub need: Need<'a>,
    pub leaders: Mutex<Leaders>,
}

impl<'a, M: Fn(usize) -> Scaled<'a>> Search<'a, M> {
    /// Returns the distances of all needed `memories`, and of some others.
    pub fn run(&self, memories: impl Iterator<Item = usize>) -> Result<Vec<(usize, Norm)>> {
        let mut waiting = Vec::with_capacity(memories.size_hint().1.unwrap_or(0));
        let widest = self.cutoffs(None).widest();
        self.degrees.0.scan(&self.degrees.1, memories, |index, bound, node| {
            if bound <= widest {
                waiting.push(Candidate { bound, index: index as u32, node: node as u32 });
            }
        });
        if waiting.is_empty() {
            return Ok(Vec::new());
        }

        let rows = Rows::new(self.state.graph.node_count(), self.state.edges());
        let mut columns = Columns::new(&rows, self.state.total_weight());
        let (mut probe, mut anchor) = (Probe::new(self.state, &rows), Anchor::new(self.state));
        let mut measured = Vec::new();
        let mut size = FIRST_ROUND.max(waiting.len() / FIRST_SHARE);
        while !waiting.is_empty() {
            let mut round = take_lowest(&mut waiting, size);
            size = size.saturating_mul(GROWTH);
            self.tighten(&mut round, &mut columns);
            round.sort_unstable_by_key(Candidate::key);
            for candidate in round {
                let index = candidate.index as usize;
                let cutoff = self.cutoffs(None).of(index, &self.need);
                if candidate.bound > cutoff || self.is_beyond(&candidate, cutoff, &mut probe) {
                    continue;
                }
                if let Some(norm) = anchor.distance_within((self.memory)(index), cutoff)? {
                    measured.push((index, norm));
                    self.cutoffs(Some(Neighbour { index, distance: norm.value }));
                }
            }
            keep_within(&mut waiting, self.cutoffs(None).widest());
        }
        Ok(measured)
    }

    /// At a high temperature, tighter bounds would only confirm that a memory is needed.
    fn may_be_far(&self, candidate: &Candidate) -> bool {
        2.0 * candidate.bound >= self.need.reach
    }

    /// Gives a round the bounds from each memory's node, and drops those then beyond the cutoff.
    fn tighten(&self, round: &mut Vec<Candidate>, columns: &mut Columns) {
        if let Some((memories, state)) = &self.bits {
            let column = |index, node, _| memories.pair(state, index).column_bound(node);
            self.raise(round, |index, node| memories.prefetch_row(index, node), column);
            let plane = |index, node, cutoff| memories.pair(state, index).plane_bound(node, cutoff);
            self.raise(round, |index, _| memories.prefetch(index), plane);
        } else {
            let bound = |index, node, cutoff| columns.bound((self.memory)(index), node, cutoff);
            let prefetch = |index, _| prefetch_edges((self.memory)(index).graph);
            self.raise(round, prefetch, bound);
        }
    }

    /// The last bounds, which look at more nodes.
    fn is_beyond(&self, candidate: &Candidate, cutoff: f64, probe: &mut Probe) -> bool {
        if cutoff == f64::INFINITY || !self.may_be_far(candidate) {
            return false;
        }
        let index = candidate.index as usize;
        let memory = (self.memory)(index);
        let starts: [usize; STARTS] = self.degrees.0.widest_gaps(&self.degrees.1, index);
        if let Some((memories, state)) = &self.bits {
            let pair = memories.pair(state, index);
            if starts[1..3]
                .iter()
                .any(|&node| BOUND_SAFETY * pair.plane_bound(node, cutoff) > cutoff)
            {
                return true;
            }
        }
        probe.suits(memory) && probe.exceeds(memory, starts, cutoff)
    }

    /// Applies one bound. Both functions take a memory and its node, and `bound` its cutoff too.
    fn raise(
        &self,
        round: &mut Vec<Candidate>,
        prefetch: impl Fn(usize, usize),
        mut bound: impl FnMut(usize, usize, f64) -> f64,
    ) {
        let cutoffs = self.cutoffs(None);
        for position in 0..round.len() {
            if let Some(later) = round.get(position + LOOK_AHEAD) {
                prefetch(later.index as usize, later.node as usize);
            }
            let candidate = &mut round[position];
            let (index, node) = (candidate.index as usize, candidate.node as usize);
            let cutoff = cutoffs.of(index, &self.need);
            if candidate.bound <= cutoff && self.may_be_far(candidate) {
                candidate.bound = candidate.bound.max(BOUND_SAFETY * bound(index, node, cutoff));
            }
        }
        keep_within(round, cutoffs.widest());
    }

    fn cutoffs(&self, news: Option<Neighbour>) -> Cutoffs {
        let mut leaders = self.leaders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(neighbour) = news {
            leaders.admit(neighbour, &self.need);
        }
        leaders.cutoffs
    }
}

fn take_lowest(candidates: &mut Vec<Candidate>, count: usize) -> Vec<Candidate> {
    let rest = candidates.len().saturating_sub(count);
    if rest > 0 {
        candidates.select_nth_unstable_by_key(rest, |candidate| !candidate.key());
    }
    candidates.split_off(rest)
}

/// `retain`, without a branch that would be a coin toss.
fn keep_within(candidates: &mut Vec<Candidate>, cutoff: f64) {
    let mut kept = 0;
    for position in 0..candidates.len() {
        let candidate = candidates[position];
        candidates[kept] = candidate;
        kept += usize::from(candidate.bound <= cutoff);
    }
    candidates.truncate(kept);
}
