//! NEON, with and without its dot product, which stable Rust offers only as assembly.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use super::{Instructions, Kernel, Panel, Piece, tiles};

pub(super) fn available() -> impl Iterator<Item = Kernel> {
    let neon = is_aarch64_feature_detected!("neon");
    let dot = neon && is_aarch64_feature_detected!("dotprod");
    // SAFETY: each function is handed out only if the processor has its features.
    let kernels = unsafe {
        [
            neon.then_some(Kernel { lanes: 16, multiply: |p, r, s| with_neon(p, r, s) }),
            dot.then_some(Kernel { lanes: 16, multiply: |p, r, s| with_dot(p, r, s) }),
        ]
    };
    kernels.into_iter().flatten()
}

#[target_feature(enable = "neon")]
fn with_neon(panel: &Panel, rows: Piece, sums: &mut [i64]) {
    tiles::multiply::<_, 4, 4>(Neon::<false>, panel, rows, sums);
}

#[target_feature(enable = "neon,dotprod")]
fn with_dot(panel: &Panel, rows: Piece, sums: &mut [i64]) {
    tiles::multiply::<_, 4, 4>(Neon::<true>, panel, rows, sums);
}

#[derive(Clone, Copy)]
struct Neon<const DOT: bool>;

impl<const DOT: bool> Instructions for Neon<DOT> {
    type Vector = int32x4_t;
    const BIAS: i64 = 0;

    #[inline(always)]
    fn splat(self, codes: i32) -> int32x4_t {
        // SAFETY: only the two functions above make a `self`.
        unsafe { vdupq_n_s32(codes) }
    }

    #[inline(always)]
    fn add_products(self, sums: int32x4_t, query: int32x4_t, row: int32x4_t) -> int32x4_t {
        // SAFETY: only the two functions above make a `self`, and only `with_dot` one with `DOT`.
        unsafe {
            let query = vreinterpretq_s8_s32(query);
            let row = veorq_s8(vreinterpretq_s8_s32(row), vdupq_n_s8(i8::MIN));
            if DOT {
                return add_dot(sums, query, row);
            }
            let low = vmull_s8(vget_low_s8(query), vget_low_s8(row));
            vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(query, row)))
        }
    }
}

#[inline]
#[target_feature(enable = "neon,dotprod")]
fn add_dot(mut sums: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction is enabled here, and touches only these registers.
    unsafe {
        asm!(
            "sdot {sums:v}.4s, {a:v}.16b, {b:v}.16b",
            sums = inout(vreg) sums, a = in(vreg) a, b = in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}
