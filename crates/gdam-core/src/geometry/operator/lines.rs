//! Lines of the difference between a state's weights and a row's cells, added up in registers.

use aligned_vec::{AVec, avec};
use bytemuck::pod_read_unaligned;
use pulp::Simd;

use super::Scaling;
use super::degrees::{Degrees, Packing, STRONGEST};
use super::layout::{BLOCK, Cells, Layout, SPAN};
use super::row::Row;
use crate::norm::Scaled;

/// Covers the rounding of a sum of `SPAN` lines in `f32`, for each unit of strength and of length.
const ROUNDING: f32 = 2e-5;

/// A row in a state's units.
#[derive(Clone, Copy)]
pub(super) struct Memory<'a> {
    pub row: Row<'a>,
    /// Its strength.
    pub factor: f32,
    pub error: f32,
    step: f32,
    zero: f32,
}

impl Memory<'_> {
    /// What ‖Δx‖² and ‖x‖² show of the norm, where the parts of x add up to a length of `travelled`.
    #[inline(always)]
    pub fn bound(&self, square: f32, length: f32, travelled: f32) -> f32 {
        let rounding = ROUNDING * (1.0 + self.factor) * travelled;
        let stretch = (square.sqrt() - rounding) / length.sqrt() - self.error;
        if stretch.is_finite() { stretch } else { 0.0 }
    }
}

/// A state's weights between the columns, line by line.
pub(super) struct Lines<'a> {
    pub state: &'a Degrees,
    pub columns: usize,
    /// Of each column, and of the padding.
    pub numbers: AVec<u32>,
    weights: AVec<f32>,
    scaling: Scaling,
    cells: Cells,
    line_bytes: usize,
}

#[repr(align(64))]
struct LaneBits([u32; 32]);

static LANE_BITS: LaneBits = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    LaneBits(bits)
};

impl<'a> Lines<'a> {
    pub fn new(layout: &Layout, scaling: Scaling, graph: Scaled, state: &'a Degrees) -> Self {
        let (columns, width, factor) = (layout.columns(), layout.width(), graph.scale / state.unit);
        let mut weights = avec![0.0; columns * width];
        for (u, v, weight) in layout.edges(graph.graph).filter(|&(u, v, _)| u.max(v) < width) {
            let weight = (weight * factor) as f32;
            (weights[u * width + v], weights[v * width + u]) = (weight, weight);
        }
        let (numbers, line_bytes) = (AVec::from_iter(0, 0..width as u32), layout.line_bytes());
        Self { state, columns, numbers, weights, scaling, cells: layout.cells, line_bytes }
    }

    /// `None` for a row that gives no bound.
    #[inline(always)]
    pub fn memory<'r>(&self, row: Row<'r>) -> Option<Memory<'r>> {
        let head = row.head();
        let factor = self.state.factor(self.scaling.strength(head));
        let (error, step) = (factor * head.error, factor * head.step);
        let memory = Memory { row, factor, error, step, zero: head.zero };
        (factor < STRONGEST && head.is_whole == 1).then_some(memory)
    }

    /// The column of a gap's key. Padding counts as the last one.
    #[inline(always)]
    pub fn column(&self, packing: Packing, key: u32) -> usize {
        packing.unpack(key).1.min(self.columns - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, row: Row, column: usize) {
        row.prefetch_line(column, self.line_bytes);
    }

    /// The length of `column`, whose diagonal entry is at least `gap`.
    #[inline(always)]
    pub fn column_bound<S: Simd>(&self, simd: S, memory: Memory, column: usize, gap: f32) -> f32 {
        let (moves, mut square) = ([(column.min(self.columns - 1), 1.0)], simd.splat_f32s(0.0));
        for span in 0..self.numbers.len() / SPAN {
            for part in 0..BLOCK / S::F32_LANES {
                for sum in self.sums(simd, memory, &moves, span, part) {
                    square = simd.mul_add_e_f32s(sum, sum, square);
                }
            }
        }
        memory.bound(gap * gap + simd.reduce_sum_f32s(square), 1.0, 1.0)
    }

    /// Adds to `image` the product of Δ, without its diagonal, with the sparse vector `moves`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        memory: Memory,
        moves: &[(usize, f32)],
        image: &mut [S::f32s],
    ) {
        let parts = BLOCK / S::F32_LANES;
        for (span, image) in image.chunks_exact_mut(4 * parts).enumerate() {
            for part in 0..parts {
                for (block, sum) in
                    self.sums(simd, memory, moves, span, part).into_iter().enumerate()
                {
                    image[block * parts + part] = simd.add_f32s(image[block * parts + part], sum);
                }
            }
        }
    }

    /// That product in one vector of each of a span's four blocks.
    #[inline(always)]
    fn sums<S: Simd>(
        &self,
        simd: S,
        memory: Memory,
        moves: &[(usize, f32)],
        span: usize,
        part: usize,
    ) -> [S::f32s; 4] {
        // Separate sums for the two graphs halve the chains of additions.
        let [mut own, mut theirs] = [[simd.splat_f32s(0.0); 4]; 2];
        let (cells, spans) = (memory.row.cells, self.numbers.len() / SPAN);
        for &(column, amount) in moves {
            let at = column * spans + span;
            let weights = S::as_simd_f32s(&self.weights.as_chunks::<SPAN>().0[at]).0;
            for (block, sum) in own.iter_mut().enumerate() {
                let weights = weights[block * BLOCK / S::F32_LANES + part];
                *sum = simd.mul_add_e_f32s(simd.splat_f32s(amount), weights, *sum);
            }
            let step = simd.splat_f32s(amount * memory.step);
            match self.cells {
                Cells::Bits => {
                    add_bits(simd, &cells.as_chunks::<8>().0[at], part, step, &mut theirs)
                }
                _ => add_bytes(
                    simd,
                    &cells.as_chunks::<SPAN>().0[at],
                    memory.zero,
                    part,
                    step,
                    &mut theirs,
                ),
            }
        }
        for (theirs, own) in theirs.iter_mut().zip(own) {
            *theirs = simd.sub_f32s(*theirs, own);
        }
        theirs
    }
}

#[inline(always)]
fn add_bits<S: Simd>(simd: S, cells: &[u8], part: usize, step: S::f32s, sums: &mut [S::f32s; 4]) {
    let lane_bits = S::as_simd_u32s(&LANE_BITS.0).0;
    for (block, sum) in sums.iter_mut().enumerate() {
        let bits = simd.splat_u32s(u32::from_le_bytes(cells.as_chunks().0[block / 2]));
        let bit = lane_bits[block % 2 * lane_bits.len() / 2 + part];
        let is_absent = simd.equal_u32s(simd.and_u32s(bits, bit), simd.splat_u32s(0));
        *sum = simd.select_f32s(is_absent, *sum, simd.add_f32s(*sum, step));
    }
}

/// Each lane of four bytes has a cell of each block: see [`byte_of`].
#[inline(always)]
fn add_bytes<S: Simd>(
    simd: S,
    cells: &[u8],
    zero: f32,
    part: usize,
    step: S::f32s,
    sums: &mut [S::f32s; 4],
) {
    // A byte in the low bits of this float adds its value.
    const CARRIER: f32 = (1 << 23) as f32;
    let bytes = size_of::<S::u32s>();
    let words: S::u32s = pod_read_unaligned(&cells[part * bytes..][..bytes]);
    for (block, sum) in sums.iter_mut().enumerate() {
        let cells = simd.wrapping_dyn_shr_u32s(words, simd.splat_u32s(8 * block as u32));
        let cells = simd.and_u32s(cells, simd.splat_u32s(0xff));
        let carried = simd.or_u32s(cells, simd.splat_u32s(CARRIER.to_bits()));
        let values =
            simd.sub_f32s(simd.transmute_f32s_u32s(carried), simd.splat_f32s(CARRIER + zero));
        *sum = simd.mul_add_e_f32s(step, values, *sum);
    }
}

/// Where in a line of bytes the cell of `column` is.
pub(super) fn byte_of(column: usize) -> usize {
    column / SPAN * SPAN + column % BLOCK * 4 + column % SPAN / BLOCK
}
