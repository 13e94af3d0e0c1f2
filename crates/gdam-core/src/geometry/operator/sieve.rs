//! Raising the bounds of many candidates by their cells, while the next ones' lines are fetched.

use pulp::{Simd, WithSimd};

use super::cascade::Cascade;
use super::degrees::{Candidate, Packing};
use super::descent::{Ground, Walk};
use super::lines::Lines;
use crate::simd::{arch, ones};

/// This many walks take turns.
pub(super) const GROUP: usize = 8;

/// How many candidates ahead of its use a column is asked for.
const LOOK_AHEAD: usize = 8;

/// Packing a bound lowers it by less than this factor.
const PACKING_LOSS: f32 = 1.0002;

pub(super) struct Sieve<'a> {
    cascade: &'a Cascade<'a>,
    packing: Packing,
    lines: Lines<'a>,
    walks: Vec<Walk<'a>>,
}

impl<'a> Sieve<'a> {
    pub fn new(cascade: &'a Cascade<'a>) -> Self {
        let (layout, scaling) = (cascade.searcher.layout, cascade.searcher.scaling);
        let lines = Lines::new(layout, scaling, cascade.state, &cascade.degrees);
        Self { cascade, packing: Packing::new(layout), lines, walks: Vec::new() }
    }

    /// Raises each bound to the length of its column.
    pub fn by_columns(&mut self, candidates: &mut [Candidate]) {
        arch().dispatch(ByColumns(self, candidates));
    }

    /// Raises the bounds of a `group` past their cutoffs where that can be done, and sorts it.
    pub fn by_descent(&mut self, group: &mut [Candidate], next: &[Candidate]) {
        next.iter().take(GROUP).for_each(|&candidate| self.prefetch(candidate, true));
        arch().dispatch(ByDescent(self, group));
        group.sort_unstable();
    }

    #[inline(always)]
    fn prefetch(&self, candidate: Candidate, with_degrees: bool) {
        let (index, _, column) = self.packing.open(candidate);
        let row = self.cascade.searcher.row(index);
        if with_degrees {
            row.prefetch()
        } else {
            row.prefetch_head()
        }
        self.lines.prefetch(row, column);
    }
}

struct ByColumns<'s, 'a>(&'s mut Sieve<'a>, &'s mut [Candidate]);

impl WithSimd for ByColumns<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(sieve, candidates) = self;
        for place in 0..candidates.len() {
            if let Some(&later) = candidates.get(place + LOOK_AHEAD) {
                sieve.prefetch(later, false);
            }
            let (index, gap, column) = sieve.packing.open(candidates[place]);
            if let Some(memory) = sieve.lines.memory(sieve.cascade.searcher.row(index)) {
                let bound = sieve.lines.column_bound(simd, memory, column, gap);
                candidates[place] = sieve.packing.candidate(index, bound.max(gap), column);
            }
        }
    }
}

struct ByDescent<'s, 'a>(&'s mut Sieve<'a>, &'s mut [Candidate]);

impl WithSimd for ByDescent<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(Sieve { cascade, packing, lines, walks }, group) = self;
        let (searcher, cutoffs, mut active) = (cascade.searcher, cascade.cutoffs(None), 0);
        let ground = Ground { simd, lines, packing: *packing };
        for (place, &candidate) in group.iter().enumerate() {
            let (index, bound, _) = packing.open(candidate);
            let limit = cascade.in_units(cutoffs.of(index, &searcher.need));
            if bound <= limit
                && limit.is_finite()
                && cascade.may_be_far(bound)
                && let Some(memory) = lines.memory(searcher.row(index))
            {
                walks
                    .resize_with(walks.len().max(place + 1), || Walk::new(searcher.layout, memory));
                walks[place].begin(ground, memory, PACKING_LOSS * limit);
                active |= 1 << place;
            }
        }
        while active != 0 {
            for place in ones(active) {
                walks[place].advance(ground);
            }
            for place in ones(active) {
                if !walks[place].plan(ground) {
                    let (index, bound, column) = packing.open(group[place]);
                    group[place] = packing.candidate(index, bound.max(walks[place].bound), column);
                    active ^= 1 << place;
                }
            }
        }
    }
}
