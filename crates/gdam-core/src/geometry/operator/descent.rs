//! Bounds from the cells of a row: ‖Δx‖ / ‖x‖, for vectors x that are built to be stretched.
//!
//! The norm is above c if c − Δ or c + Δ has a negative direction, and such a direction nearly
//! always sits at a node whose degrees differ much. So x starts at such a node, and then moves at
//! the few others where that lowers xᵀ(c ∓ Δ)x most. Each of those reads one line of the row.

use aligned_vec::{AVec, avec};
use bytemuck::pod_read_unaligned;
use pulp::Simd;

use super::degrees::Packing;
use super::layout::{Layout, SPAN};
use super::lines::{Lines, Memory};
use crate::simd::{lane_bits, ones};

/// A walk starts at up to this many nodes, and takes up to this many rounds of moves from each.
const STARTS: usize = 8;
const ROUNDS: usize = 12;

/// A start is given up when its moves promise less than this share of what is needed.
const LEAST_PROMISE: f32 = 0.25;

/// A move is made if it has this share of all the gain, or this share of the best one's.
const SHARE_OF_ALL: f32 = 1.0 / 64.0;
const SHARE_OF_BEST: f32 = 0.4;

/// Keeps a move finite at a gap that nearly reaches the cutoff.
const FLATTEST: f32 = 1.0 / 32.0;

/// The search for one row's x. Several take turns, so that each one's lines arrive meanwhile.
pub(super) struct Walk<'a> {
    /// The best so far, in the state's units.
    pub bound: f32,
    memory: Memory<'a>,
    cutoff: f32,
    /// The key of the gap that x started at.
    start: u32,
    starts: usize,
    rounds: usize,
    /// The total length of the moves of x, by which rounding errors grow.
    travelled: f32,
    /// xᵀ(c ∓ Δ)x, what all moves would take off it, and what the best one would.
    excess: f32,
    promised: f32,
    best_gain: f32,
    /// The columns whose gain is above `least_gain`, and how far x moves at each.
    moves: Vec<(usize, f32)>,
    least_gain: f32,
    /// The diagonal of Δ, x, Δx, the best move at each column alone, and its gain.
    vectors: AVec<f32>,
}

/// What the walks from one state share.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a, S> {
    pub simd: S,
    pub lines: &'a Lines<'a>,
    pub packing: Packing,
}

impl<'a> Walk<'a> {
    pub fn new(layout: &Layout, memory: Memory<'a>) -> Self {
        Self {
            bound: 0.0,
            memory,
            cutoff: 0.0,
            start: 0,
            starts: 0,
            rounds: 0,
            travelled: 0.0,
            excess: 0.0,
            promised: 0.0,
            best_gain: 0.0,
            moves: Vec::new(),
            least_gain: 0.0,
            vectors: avec![0.0; 5 * layout.width()],
        }
    }

    /// Starts afresh, to pass `cutoff`.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, ground: Ground<S>, memory: Memory<'a>, cutoff: f32) {
        let (simd, [gaps, ..]) = (ground.simd, parts::<S>(&mut self.vectors));
        let theirs = memory.row.degrees.chunks_exact(size_of::<S::f32s>());
        let both = S::as_simd_f32s(&ground.lines.state.values).0.iter().zip(theirs);
        for (gap, (&own, theirs)) in gaps.iter_mut().zip(both) {
            *gap = simd.mul_add_e_f32s(
                simd.splat_f32s(-memory.factor),
                pod_read_unaligned(theirs),
                own,
            );
        }
        (self.memory, self.cutoff, self.bound) = (memory, cutoff, 0.0);
        (self.start, self.starts) = (u32::MAX, 0);
        self.restart(ground);
    }

    /// Makes one round of moves, and weighs the next. No branch here waits for a result.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, Ground { simd, lines, packing }: Ground<S>) {
        let (start, target) = (lines.column(packing, self.start), self.cutoff + self.memory.error);
        let side = self.vectors[start].signum();
        let [gaps, x, image, amounts, gains] = parts::<S>(&mut self.vectors);
        lines.add(simd, self.memory, &self.moves, image);

        let [zero, sides, targets, flattest, least] =
            [0.0, side, target, FLATTEST * target, self.least_gain]
                .map(|value| simd.splat_f32s(value));
        let [mut moved, mut length, mut square, mut excess, mut promised, mut best] = [zero; 6];
        for (at, &columns) in S::as_simd_u32s(&lines.numbers).0[..gaps.len()].iter().enumerate() {
            let step =
                simd.select_f32s(simd.greater_than_f32s(gains[at], least), amounts[at], zero);
            x[at] = simd.add_f32s(x[at], step);
            image[at] = simd.mul_add_e_f32s(step, gaps[at], image[at]);
            moved = simd.mul_add_e_f32s(step, step, moved);
            length = simd.mul_add_e_f32s(x[at], x[at], length);
            square = simd.mul_add_e_f32s(image[at], image[at], square);

            let slope = simd.negate_mul_add_e_f32s(targets, x[at], simd.mul_f32s(sides, image[at]));
            excess = simd.negate_mul_add_e_f32s(slope, x[at], excess);
            let is_start = simd.equal_u32s(columns, simd.splat_u32s(start as u32));
            let curvature = simd.negate_mul_add_e_f32s(sides, gaps[at], targets);
            amounts[at] = simd.div_f32s(slope, simd.max_f32s(curvature, flattest));
            gains[at] = simd.select_f32s(is_start, zero, simd.mul_f32s(amounts[at], slope));
            (promised, best) = (simd.add_f32s(promised, gains[at]), simd.max_f32s(best, gains[at]));
        }
        self.travelled +=
            simd.reduce_sum_f32s(moved).sqrt() * self.moves.len().div_ceil(SPAN) as f32;
        let (square, length) = (simd.reduce_sum_f32s(square), simd.reduce_sum_f32s(length));
        self.bound = self.bound.max(self.memory.bound(square, length, self.travelled));
        (self.excess, self.promised) =
            (simd.reduce_sum_f32s(excess), simd.reduce_sum_f32s(promised));
        (self.best_gain, self.rounds) = (simd.reduce_max_f32s(best), self.rounds + 1);
    }

    /// Chooses the next moves and asks for their lines. False if the walk has ended.
    #[inline(always)]
    pub fn plan<S: Simd>(&mut self, ground: Ground<S>) -> bool {
        let is_promising = self.rounds <= ROUNDS && self.promised > LEAST_PROMISE * self.excess;
        if self.bound > self.cutoff || (!is_promising && self.starts == STARTS) {
            return false;
        }
        if is_promising {
            self.choose_moves(ground)
        } else {
            self.restart(ground)
        }
        true
    }

    #[inline(always)]
    fn choose_moves<S: Simd>(&mut self, Ground { simd, lines, .. }: Ground<S>) {
        // Where far more is promised than needed, a few moves will do.
        let plenty = (self.promised / self.excess).max(1.0).powi(3);
        self.least_gain =
            (SHARE_OF_ALL * self.promised * plenty).min(SHARE_OF_BEST * self.best_gain);
        let (amounts, gains) =
            self.vectors[3 * lines.numbers.len()..].split_at(lines.numbers.len());
        self.moves.clear();
        for (span, gains) in gains.as_chunks::<SPAN>().0.iter().enumerate() {
            let chosen = S::as_simd_f32s(gains).0.iter().rev().fold(0, |bits, &gains| {
                let is_chosen = simd.greater_than_f32s(gains, simd.splat_f32s(self.least_gain));
                bits << S::F32_LANES | lane_bits::<S>(is_chosen)
            });
            // Only a damaged row gains anything in its padding.
            for column in ones(chosen).map(|lane| (SPAN * span + lane).min(lines.columns - 1)) {
                lines.prefetch(self.memory.row, column);
                self.moves.push((column, amounts[column]));
            }
        }
    }

    /// Makes the first move one to the next widest gap.
    #[inline(always)]
    fn restart<S: Simd>(&mut self, Ground { simd, lines, packing }: Ground<S>) {
        let [gaps, x, image, amounts, gains] = parts::<S>(&mut self.vectors);
        let (numbers, mut widest) = (S::as_simd_u32s(&lines.numbers).0, simd.splat_u32s(0));
        for (&gaps, &columns) in gaps.iter().zip(numbers) {
            let keys = packing.keys(simd, gaps, columns);
            let is_new = simd.less_than_u32s(keys, simd.splat_u32s(self.start));
            widest = simd.select_u32s(is_new, simd.max_u32s(widest, keys), widest);
        }
        self.start = Packing::largest(simd, widest);
        let (start, zero) = (lines.column(packing, self.start), simd.splat_f32s(0.0));
        for (at, &columns) in numbers[..gaps.len()].iter().enumerate() {
            let is_start = simd.equal_u32s(columns, simd.splat_u32s(start as u32));
            let first = simd.select_f32s(is_start, simd.splat_f32s(1.0), zero);
            (x[at], image[at], amounts[at], gains[at]) = (zero, zero, first, first);
        }
        (self.starts, self.rounds, self.travelled, self.least_gain) =
            (self.starts + 1, 0, 0.0, 0.0);
        lines.prefetch(self.memory.row, start);
        self.moves.clear();
        self.moves.push((start, 1.0));
    }
}

#[inline(always)]
fn parts<S: Simd>(vectors: &mut [f32]) -> [&mut [S::f32s]; 5] {
    let mut rest = S::as_mut_simd_f32s(vectors).0;
    let length = rest.len() / 5;
    std::array::from_fn(|_| {
        let part;
        (part, rest) = std::mem::take(&mut rest).split_at_mut(length);
        part
    })
}
