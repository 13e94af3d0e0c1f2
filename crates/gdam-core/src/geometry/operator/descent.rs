//! Bounds from the cells of a row: ‖Δx‖ / ‖x‖, for vectors x that are built to be stretched.
//!
//! The norm is above c if c − Δ or c + Δ has a negative direction, and such a direction nearly
//! always sits at a node whose degrees differ much. So x starts at such a node, and then moves at
//! the few others where that lowers xᵀ(c ∓ Δ)x most. Each of those reads one line of the row.

use aligned_vec::{AVec, avec};
use bytemuck::pod_read_unaligned;
use pulp::Simd;

use super::Scaling;
use super::degrees::{Degrees, Packing, STRONGEST};
use super::layout::{Layout, SPAN};
use super::lines::{Lines, Weights};
use super::row::Row;
use crate::norm::Scaled;
use crate::simd::{mask, ones};

/// A walk starts at up to this many nodes, and takes up to this many rounds of moves from each.
const STARTS: usize = 8;
const ROUNDS: usize = 8;

/// A start is given up when its moves promise less than this share of what is needed.
const LEAST_PROMISE: f32 = 0.25;

/// A move is made if it has this share of all the gain, or this share of the best one's.
const SHARE_OF_ALL: f32 = 1.0 / 40.0;
const SHARE_OF_BEST: f32 = 0.4;

/// Keeps a move finite at a gap that nearly reaches the cutoff.
const FLATTEST: f32 = 1.0 / 32.0;

/// `ROUNDING` holds for this many moves in a round.
const MOST_MOVES: usize = 64;

/// Covers the rounding of a round's products in `f32`, for each unit of strength and of its move.
const ROUNDING: f32 = 2e-5;

/// Bounds the distances between one state and many rows, in the state's units.
pub(super) struct Descent<'a> {
    state: &'a Degrees,
    scaling: Scaling,
    lines: Lines,
    packing: Packing,
    columns: usize,
    line_bytes: usize,
    numbers: AVec<u32>,
    /// The best move at each column, and what it would gain.
    amounts: AVec<f32>,
    gains: AVec<f32>,
}

/// A row in the state's units.
#[derive(Clone, Copy)]
struct Memory<'a> {
    row: Row<'a>,
    weights: Weights<'a>,
    factor: f32,
    error: f32,
}

impl Memory<'_> {
    /// What ‖Δx‖² and ‖x‖² show of the norm, when the moves of x have this total length.
    #[inline(always)]
    fn bound(&self, image: f32, length: f32, travelled: f32) -> f32 {
        let rounding = ROUNDING * (1.0 + self.factor) * travelled;
        let stretch = (image.sqrt() - rounding) / length.sqrt() - self.error;
        if stretch.is_finite() { stretch } else { 0.0 }
    }
}

/// The search for one row's x. Several take turns, so that each one's lines arrive meanwhile.
pub(super) struct Walk<'a> {
    /// The best so far.
    pub bound: f32,
    /// `None` once the walk has ended.
    memory: Option<Memory<'a>>,
    cutoff: f32,
    /// The key of the gap that x started at.
    start: u32,
    starts: usize,
    rounds: usize,
    travelled: f32,
    /// The diagonal of Δ.
    gaps: AVec<f32>,
    x: AVec<f32>,
    /// Δx.
    image: AVec<f32>,
    /// What the next round adds to x.
    moves: Vec<(usize, f32)>,
}

impl Walk<'_> {
    pub fn new(layout: &Layout) -> Self {
        let [gaps, x, image] = std::array::from_fn(|_| avec![0.0; layout.width()]);
        let (memory, moves) = (None, Vec::new());
        Self {
            bound: 0.0,
            memory,
            cutoff: 0.0,
            start: 0,
            starts: 0,
            rounds: 0,
            travelled: 0.0,
            gaps,
            x,
            image,
            moves,
        }
    }
}

impl<'a> Descent<'a> {
    pub fn new(layout: &Layout, scaling: Scaling, graph: Scaled, state: &'a Degrees) -> Self {
        Self {
            state,
            scaling,
            lines: Lines::new(layout, graph, state),
            packing: Packing::new(layout),
            columns: layout.columns(),
            line_bytes: layout.line_bytes(),
            numbers: AVec::from_iter(0, 0..layout.width() as u32),
            amounts: avec![0.0; layout.width()],
            gains: avec![0.0; layout.width()],
        }
    }

    /// `None` for a row that gives no bound.
    #[inline(always)]
    fn memory<'r>(&self, row: Row<'r>) -> Option<Memory<'r>> {
        let head = row.head();
        let factor = self.state.factor(self.scaling.strength(head));
        let (weights, error) = (Weights::new(row, head, factor), factor * head.error);
        (factor < STRONGEST && head.is_whole == 1).then_some(Memory { row, weights, factor, error })
    }

    /// The length of `column`, whose diagonal entry is at least `gap`.
    #[inline(always)]
    pub fn column_bound<S: Simd>(&mut self, simd: S, row: Row, column: usize, gap: f32) -> f32 {
        let Some(memory) = self.memory(row) else { return 0.0 };
        let line = &mut self.gains;
        clear(simd, line);
        self.lines.add(simd, memory.weights, &[(column.min(self.columns - 1), 1.0)], line);
        memory.bound(gap * gap + dot(simd, line, line), 1.0, 1.0)
    }

    /// Starts a walk that tries to pass `cutoff`.
    #[inline(always)]
    pub fn begin<'r, S: Simd>(&self, simd: S, walk: &mut Walk<'r>, row: Row<'r>, cutoff: f32) {
        (walk.memory, walk.cutoff, walk.bound) = (self.memory(row), cutoff, 0.0);
        let Some(memory) = walk.memory else { return };
        let theirs = row.degrees.chunks_exact(size_of::<S::f32s>());
        let both = S::as_simd_f32s(&self.state.values).0.iter().zip(theirs);
        for (gap, (&own, theirs)) in S::as_mut_simd_f32s(&mut walk.gaps).0.iter_mut().zip(both) {
            *gap = simd.mul_add_e_f32s(
                simd.splat_f32s(-memory.factor),
                pod_read_unaligned(theirs),
                own,
            );
        }
        (walk.start, walk.starts) = (u32::MAX, 0);
        self.restart(simd, walk);
    }

    /// Takes one round of moves, and says whether the walk goes on.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, walk: &mut Walk) -> bool {
        let Some(memory) = walk.memory else { return false };
        let mut square = 0.0;
        for &(column, amount) in &walk.moves {
            walk.x[column] += amount;
            walk.image[column] += amount * walk.gaps[column];
            square += amount * amount;
        }
        walk.travelled += f32::sqrt(square);
        self.lines.add(simd, memory.weights, &walk.moves, &mut walk.image);
        let length = dot(simd, &walk.x, &walk.x);
        let bound = memory.bound(dot(simd, &walk.image, &walk.image), length, walk.travelled);
        walk.bound = walk.bound.max(bound);
        walk.rounds += 1;
        if bound > walk.cutoff {
            walk.memory = None;
            return false;
        }
        if walk.rounds > ROUNDS
            || !self.choose_moves(simd, walk, walk.cutoff + memory.error, length)
        {
            if walk.starts == STARTS {
                walk.memory = None;
                return false;
            }
            self.restart(simd, walk);
        }
        walk.moves
            .iter()
            .for_each(|&(column, _)| memory.row.prefetch_line(column, self.line_bytes));
        true
    }

    /// Puts x at the next widest gap.
    #[inline(always)]
    fn restart<S: Simd>(&self, simd: S, walk: &mut Walk) {
        let mut widest = simd.splat_u32s(0);
        for (&gaps, &columns) in
            S::as_simd_f32s(&walk.gaps).0.iter().zip(S::as_simd_u32s(&self.numbers).0)
        {
            let keys = self.packing.keys(simd, gaps, columns);
            let is_new = simd.less_than_u32s(keys, simd.splat_u32s(walk.start));
            widest = simd.select_u32s(is_new, simd.max_u32s(widest, keys), widest);
        }
        walk.start = Packing::largest(simd, widest);
        (walk.starts, walk.rounds, walk.travelled) = (walk.starts + 1, 0, 0.0);
        clear(simd, &mut walk.x);
        clear(simd, &mut walk.image);
        walk.moves.clear();
        walk.moves.push((self.column_of(walk.start), 1.0));
    }

    #[inline(always)]
    fn column_of(&self, key: u32) -> usize {
        self.packing.unpack(key).1.min(self.columns - 1)
    }

    /// False if the moves of all columns together promise too little of xᵀ(c ∓ Δ)x.
    #[inline(always)]
    fn choose_moves<S: Simd>(
        &mut self,
        simd: S,
        walk: &mut Walk,
        target: f32,
        length: f32,
    ) -> bool {
        let start = self.column_of(walk.start);
        let side = walk.gaps[start].signum();
        let excess = target * length - side * dot(simd, &walk.x, &walk.image);
        let [promised, best] = self.weigh_moves(simd, walk, start, side, target);
        if promised <= LEAST_PROMISE * excess {
            return false;
        }
        // Where far more is promised than needed, a few moves will do.
        let plenty = (promised / excess).max(1.0).powi(3);
        let least = (SHARE_OF_ALL * promised * plenty).min(SHARE_OF_BEST * best);
        walk.moves.clear();
        for (span, gains) in self.gains.as_chunks::<SPAN>().0.iter().enumerate() {
            let columns = ones(mask(gains, |gain| gain > least)).map(|lane| SPAN * span + lane);
            let columns = columns.take_while(|&column| column < self.columns);
            walk.moves.extend(columns.map(|column| (column, self.amounts[column])));
        }
        walk.moves.truncate(MOST_MOVES);
        true
    }

    /// Finds the best move of each column alone, and returns the sum and the largest of their gains.
    #[inline(always)]
    fn weigh_moves<S: Simd>(
        &mut self,
        simd: S,
        walk: &Walk,
        start: usize,
        side: f32,
        target: f32,
    ) -> [f32; 2] {
        let (zero, flattest) = (simd.splat_f32s(0.0), simd.splat_f32s(FLATTEST * target));
        let (side, target) = (simd.splat_f32s(side), simd.splat_f32s(target));
        let [gaps, x, image] = [&walk.gaps, &walk.x, &walk.image].map(|v| S::as_simd_f32s(v).0);
        let amounts = S::as_mut_simd_f32s(&mut self.amounts).0;
        let gains = S::as_mut_simd_f32s(&mut self.gains).0;
        let (mut total, mut best) = (zero, zero);
        for (at, &columns) in S::as_simd_u32s(&self.numbers).0.iter().enumerate() {
            let slope = simd.negate_mul_add_e_f32s(target, x[at], simd.mul_f32s(side, image[at]));
            let slope = simd.select_f32s(
                simd.equal_u32s(columns, simd.splat_u32s(start as u32)),
                zero,
                slope,
            );
            let curvature =
                simd.max_f32s(simd.negate_mul_add_e_f32s(side, gaps[at], target), flattest);
            amounts[at] = simd.div_f32s(slope, curvature);
            gains[at] = simd.mul_f32s(amounts[at], slope);
            (total, best) = (simd.add_f32s(total, gains[at]), simd.max_f32s(best, gains[at]));
        }
        [simd.reduce_sum_f32s(total), simd.reduce_max_f32s(best)]
    }
}

#[inline(always)]
fn clear<S: Simd>(simd: S, values: &mut [f32]) {
    S::as_mut_simd_f32s(values).0.fill(simd.splat_f32s(0.0));
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = simd.splat_f32s(0.0);
    for (&a, &b) in S::as_simd_f32s(a).0.iter().zip(S::as_simd_f32s(b).0) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}
