//! Lines of the difference between a state's weights and a row's cells, added up in registers.

use aligned_vec::{AVec, avec};
use bytemuck::pod_read_unaligned;
use pulp::Simd;

use super::degrees::Degrees;
use super::layout::{BLOCK, Cells, Layout, SPAN};
use super::row::{Head, Row};
use crate::norm::Scaled;

/// A row's cells in a state's units.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    cells: &'a [u8],
    step: f32,
    zero: f32,
}

impl<'a> Weights<'a> {
    #[inline(always)]
    pub fn new(row: Row<'a>, head: Head, factor: f32) -> Self {
        Self { cells: row.cells, step: factor * head.step, zero: head.zero }
    }
}

/// A state's weights between the columns, line by line.
pub(super) struct Lines {
    weights: AVec<f32>,
    width: usize,
    cells: Cells,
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

impl Lines {
    pub fn new(layout: &Layout, state: Scaled, degrees: &Degrees) -> Self {
        let (width, factor) = (layout.width(), state.scale / degrees.unit);
        let mut weights = avec![0.0; layout.columns() * width];
        for (u, v, weight) in layout.edges(state.graph).filter(|&(u, v, _)| u.max(v) < width) {
            let weight = (weight * factor) as f32;
            (weights[u * width + v], weights[v * width + u]) = (weight, weight);
        }
        Self { weights, width, cells: layout.cells }
    }

    /// Adds to `image` the product of Δ, without its diagonal, with the sparse vector `moves`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        memory: Weights,
        moves: &[(usize, f32)],
        image: &mut [f32],
    ) {
        let parts = BLOCK / S::F32_LANES;
        for (span, image) in image.as_chunks_mut::<SPAN>().0.iter_mut().enumerate() {
            let image = S::as_mut_simd_f32s(image).0;
            for part in 0..parts {
                // Separate sums for the two graphs halve the chains of additions.
                let (mut own_sums, mut their_sums) =
                    ([simd.splat_f32s(0.0); 4], [simd.splat_f32s(0.0); 4]);
                for &(column, amount) in moves {
                    let first = column * self.width + span * SPAN;
                    let own = S::as_simd_f32s(&self.weights[first..][..SPAN]).0;
                    for block in 0..4 {
                        let own = own[block * parts + part];
                        own_sums[block] =
                            simd.mul_add_e_f32s(simd.splat_f32s(amount), own, own_sums[block]);
                    }
                    let step = simd.splat_f32s(amount * memory.step);
                    match self.cells {
                        Cells::Bits => add_bits(
                            simd,
                            &memory.cells[first / 8..][..8],
                            part,
                            step,
                            &mut their_sums,
                        ),
                        _ => add_bytes(
                            simd,
                            &memory.cells[first..][..SPAN],
                            memory.zero,
                            part,
                            step,
                            &mut their_sums,
                        ),
                    }
                }
                for block in 0..4 {
                    let sum = &mut image[block * parts + part];
                    *sum = simd.add_f32s(*sum, simd.sub_f32s(their_sums[block], own_sums[block]));
                }
            }
        }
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
