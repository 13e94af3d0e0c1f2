//! The first and cheapest bound: no diagonal entry of a difference exceeds its norm.

use aligned_vec::AVec;
use bytemuck::pod_read_unaligned;
use pulp::{Simd, WithSimd};

use super::Searcher;
use super::layout::Layout;
use super::row::Row;
use crate::HIDDEN;
use crate::norm::Scaled;
use crate::simd::arch;

/// Covers the rounding of two degrees and their difference to `f32`.
const ROUNDING: f32 = 1.0 / (1 << 21) as f32;

/// A memory that is stronger than this many units counts as that strong, which lowers its bound.
pub(super) const STRONGEST: f32 = 1e12;

/// How many rows ahead of its use a row is asked for.
const LOOK_AHEAD: usize = 6;

/// A lower bound on a memory's distance, in the state's units, and the column that gave it.
/// Candidates sort by their bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(u64);

/// Packs a column into the low digits of a float that is not negative, so that one maximum finds
/// both a gap and its place.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    mask: u32,
}

impl Packing {
    pub fn new(layout: &Layout) -> Self {
        Self { mask: layout.width().next_power_of_two() as u32 - 1 }
    }

    #[inline(always)]
    pub fn keys<S: Simd>(self, simd: S, values: S::f32s, columns: S::u32s) -> S::u32s {
        let digits = simd.splat_u32s(u32::MAX >> 1 & !self.mask);
        simd.or_u32s(simd.and_u32s(simd.transmute_u32s_f32s(values), digits), columns)
    }

    #[inline(always)]
    pub fn largest<S: Simd>(simd: S, keys: S::u32s) -> u32 {
        simd.reduce_max_f32s(simd.transmute_f32s_u32s(keys)).to_bits()
    }

    #[inline(always)]
    pub fn unpack(self, key: u32) -> (f32, usize) {
        (f32::from_bits(key & !self.mask), (key & self.mask) as usize)
    }

    #[inline(always)]
    pub fn candidate(self, index: usize, bound: f32, column: usize) -> Candidate {
        let key = bound.max(0.0).abs().to_bits() & !self.mask | column as u32;
        Candidate(u64::from(key) << 32 | index as u64)
    }

    /// The memory, its bound and its column.
    #[inline(always)]
    pub fn open(self, candidate: Candidate) -> (usize, f32, usize) {
        let (bound, column) = self.unpack((candidate.0 >> 32) as u32);
        (candidate.0 as u32 as usize, bound, column)
    }
}

/// A state's degrees, to hold against those of the rows.
pub(super) struct Degrees {
    /// The distance that counts as 1. It is at least the state's strength.
    pub unit: f64,
    per_unit: f64,
    pub values: AVec<f32>,
}

impl Degrees {
    /// `typical` is a distance, and serves as the unit of a state without edges.
    pub fn new(layout: &Layout, state: Scaled, typical: f64) -> Self {
        let (degrees, strength) = layout.degrees(state.graph);
        let unit = if strength > 0.0 { strength * state.scale } else { typical }.max(1e-300);
        let values = degrees.iter().map(|degree| (degree * state.scale / unit) as f32);
        Self { unit, per_unit: unit.recip(), values: AVec::from_iter(64, values) }
    }

    /// A memory's scaled strength, in units.
    #[inline(always)]
    pub fn factor(&self, strength: f64) -> f32 {
        ((strength * self.per_unit) as f32).min(STRONGEST)
    }
}

/// For each of `states`, a candidate for each visible memory in `range`, and whether all of
/// those are whole.
pub(super) fn scan(
    searcher: &Searcher,
    states: &[&Degrees],
    range: std::ops::Range<usize>,
) -> (Vec<Vec<Candidate>>, bool) {
    arch().dispatch(Scan { searcher, states, range })
}

struct Scan<'a> {
    searcher: &'a Searcher<'a>,
    states: &'a [&'a Degrees],
    range: std::ops::Range<usize>,
}

impl WithSimd for Scan<'_> {
    type Output = (Vec<Vec<Candidate>>, bool);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { searcher, states, range } = self;
        let (packing, mut all_whole) = (Packing::new(searcher.layout), true);
        let mut found: Vec<_> = states.iter().map(|_| Vec::with_capacity(range.len())).collect();
        let columns = AVec::<u32>::from_iter(64, 0..searcher.layout.width() as u32);
        let columns = S::as_simd_u32s(&columns).0;
        for index in range.clone().filter(|&index| searcher.view.labels[index] != HIDDEN) {
            searcher.row((index + LOOK_AHEAD).min(range.end - 1)).prefetch();
            let row = searcher.row(index);
            let head = row.head();
            let strength = searcher.scaling.strength(head);
            all_whole &= head.is_whole == 1;
            for (state, found) in states.iter().zip(&mut found) {
                let factor = state.factor(strength);
                let (gap, column) =
                    packing.unpack(widest(simd, packing, state, factor, row, columns));
                let bound = if head.is_whole == 1 { gap - ROUNDING * (1.0 + factor) } else { 0.0 };
                found.push(packing.candidate(index, bound, column));
            }
        }
        (found, all_whole)
    }
}

/// The key of the widest gap.
#[inline(always)]
fn widest<S: Simd>(
    simd: S,
    packing: Packing,
    state: &Degrees,
    factor: f32,
    row: Row,
    columns: &[S::u32s],
) -> u32 {
    let factor = simd.splat_f32s(-factor);
    let theirs = row.degrees.chunks_exact(size_of::<S::f32s>());
    let mut widest = simd.splat_u32s(0);
    for ((&own, theirs), &column) in
        S::as_simd_f32s(&state.values).0.iter().zip(theirs).zip(columns)
    {
        let gaps = simd.mul_add_e_f32s(factor, pod_read_unaligned(theirs), own);
        widest = simd.max_u32s(widest, packing.keys(simd, gaps, column));
    }
    Packing::largest(simd, widest)
}
