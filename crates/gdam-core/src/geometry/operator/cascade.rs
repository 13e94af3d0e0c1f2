//! A cascade of lower bounds, each dearer and tighter than the last.
//!
//! A memory drops out at the first bound that puts it beyond the cutoff, and is measured only if
//! none does. Taking the most promising memories first brings the cutoff down early.

use std::sync::{Mutex, PoisonError};

use super::column::Columns;
use super::degrees::{Candidate, Degrees, Packing};
use super::layout::Cells;
use super::leaders::{Cutoffs, Leaders};
use super::sieve::{GROUP, Sieve};
use super::{Measure, Neighbour, Searcher};
use crate::norm::{BOUND_SAFETY, Scaled};
use crate::{Laplacian, Norm, Result};

/// The first round takes this many memories, or one in `FIRST_SHARE` if that is more. Each later
/// round takes `GROWTH` times as many.
const FIRST_ROUND: usize = 8;
const FIRST_SHARE: usize = 128;
const GROWTH: usize = 4;

/// The search from one state, shared by the threads that each take some of the memories.
pub(super) struct Cascade<'a> {
    pub searcher: &'a Searcher<'a>,
    pub state: Scaled<'a>,
    /// The memory that the state is, which is not measured.
    pub itself: Option<usize>,
    pub degrees: Degrees,
    pub leaders: Mutex<Leaders>,
}

impl Cascade<'_> {
    /// Returns the distances of all needed memories among those `waiting`, and of some others.
    pub fn run(&self, mut waiting: Vec<Candidate>) -> Result<Vec<(usize, Norm)>> {
        let Searcher { view, layout, scaling, .. } = *self.searcher;
        let cover = self.state.graph.cover()?;
        let cover = Scaled { graph: &cover, ..self.state };
        let measure = Measure::new(view, scaling, self.state.graph, cover);
        let mut last =
            LastStage { cascade: self, cover, measure, columns: None, measured: Vec::new() };
        let (mut sieve, packing) = (None, Packing::new(layout));

        let mut size = FIRST_ROUND.max(waiting.len() / FIRST_SHARE);
        while self.keep_within(&mut waiting) {
            let mut round = take_lowest(&mut waiting, size);
            size = size.saturating_mul(GROWTH);
            if layout.cells != Cells::None
                && round.iter().any(|&c| self.may_be_far(packing.open(c).1))
            {
                sieve.get_or_insert_with(|| Sieve::new(self)).by_columns(&mut round);
                self.keep_within(&mut round);
            }
            round.sort_unstable();
            let mut rest = &mut round[..];
            while !rest.is_empty() {
                let size = if self.cutoffs(None).widest().is_finite() { GROUP } else { 1 };
                let group;
                (group, rest) = rest.split_at_mut(size.min(rest.len()));
                if let Some(sieve) = &mut sieve {
                    sieve.by_descent(group, rest);
                }
                last.measure(group)?;
            }
        }
        Ok(last.measured)
    }

    /// A distance in the state's units, rounded up.
    pub fn in_units(&self, distance: f64) -> f32 {
        ((distance / self.degrees.unit / BOUND_SAFETY) as f32).next_up()
    }

    /// At a high temperature, tighter bounds would only confirm that a memory is needed.
    pub fn may_be_far(&self, bound: f32) -> bool {
        2.0 * f64::from(bound) * self.degrees.unit >= self.searcher.need.reach
    }

    pub fn cutoffs(&self, news: Option<Neighbour>) -> Cutoffs {
        let mut leaders = self.leaders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(neighbour) = news {
            leaders.admit(neighbour, &self.searcher.need);
        }
        leaders.cutoffs
    }

    /// `retain`, without a branch that would be a coin toss. False if no candidate is left.
    fn keep_within(&self, candidates: &mut Vec<Candidate>) -> bool {
        let packing = Packing::new(self.searcher.layout);
        let (limit, mut kept) = (self.in_units(self.cutoffs(None).widest()), 0);
        for place in 0..candidates.len() {
            let candidate = candidates[place];
            candidates[kept] = candidate;
            kept += usize::from(packing.open(candidate).1 <= limit);
        }
        candidates.truncate(kept);
        kept > 0
    }
}

/// The only stage that reads the graphs themselves.
struct LastStage<'a> {
    cascade: &'a Cascade<'a>,
    cover: Scaled<'a>,
    measure: Measure<'a>,
    columns: Option<Columns>,
    measured: Vec<(usize, Norm)>,
}

impl LastStage<'_> {
    fn measure(&mut self, group: &[Candidate]) -> Result<()> {
        let cascade = self.cascade;
        let Searcher { view, layout, need, .. } = cascade.searcher;
        let mut cutoffs = cascade.cutoffs(None);
        for &candidate in group {
            let (index, bound, column) = Packing::new(layout).open(candidate);
            let cutoff = cutoffs.of(index, need);
            if bound > cascade.in_units(cutoff) || Some(index) == cascade.itself {
                continue;
            }
            let memory = view.graph(index)?;
            let needs_bound =
                layout.cells == Cells::None && cutoff.is_finite() && cascade.may_be_far(bound);
            if needs_bound
                && memory.unseen().is_empty()
                && self.column_bound(&memory, column, cutoff)? > cutoff
            {
                continue;
            }
            if let Some(norm) = self.measure.distance_within(&memory, cutoff)? {
                self.measured.push((index, norm));
                cutoffs = cascade.cutoffs(Some(Neighbour { index, distance: norm.value }));
            }
        }
        Ok(())
    }

    fn column_bound(&mut self, memory: &Laplacian, column: usize, cutoff: f64) -> Result<f64> {
        let Searcher { layout, scaling, .. } = self.cascade.searcher;
        let (cover, scale) = (memory.cover()?, scaling.of(memory)?);
        // A fit may know of nodes that these graphs lack.
        let node = layout.node_of(column, memory.node_count()).min(cover.node_count() - 1);
        let columns = self.columns.get_or_insert_with(|| Columns::new(self.cover));
        Ok(BOUND_SAFETY * columns.bound(Scaled { graph: &cover, scale }, node, cutoff))
    }
}

fn take_lowest(candidates: &mut Vec<Candidate>, count: usize) -> Vec<Candidate> {
    let rest = candidates.len().saturating_sub(count);
    if rest > 0 {
        candidates.select_nth_unstable_by(rest, |a, b| b.cmp(a));
    }
    candidates.split_off(rest)
}
