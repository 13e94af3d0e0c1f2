//! AVX2, AVX-VNNI and AVX-512 VNNI. In a batch the last is five times as fast as the first, and twice
//! as fast as numkong's 8-bit product.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{Instructions, Kernel, Panel, Piece, tiles};
use crate::simd::avx2_only;

pub(super) fn available() -> impl Iterator<Item = Kernel> {
    let avx2 = is_x86_feature_detected!("avx2");
    let vnni = avx2 && !avx2_only() && is_x86_feature_detected!("avxvnni");
    let wide = !avx2_only()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vnni");
    // SAFETY: each function is handed out only if the processor has its features.
    let kernels = unsafe {
        [
            avx2.then_some(Kernel { lanes: 16, multiply: |p, r, s| with_avx2(p, r, s) }),
            vnni.then_some(Kernel { lanes: 16, multiply: |p, r, s| with_vnni(p, r, s) }),
            wide.then_some(Kernel { lanes: 64, multiply: |p, r, s| with_wide_vnni(p, r, s) }),
        ]
    };
    kernels.into_iter().flatten()
}

#[target_feature(enable = "avx2")]
fn with_avx2(panel: &Panel, rows: Piece, sums: &mut [i64]) {
    tiles::multiply::<_, 4, 2>(Avx2, panel, rows, sums);
}

#[target_feature(enable = "avx2,avxvnni")]
fn with_vnni(panel: &Panel, rows: Piece, sums: &mut [i64]) {
    tiles::multiply::<_, 6, 2>(Vnni, panel, rows, sums);
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn with_wide_vnni(panel: &Panel, rows: Piece, sums: &mut [i64]) {
    tiles::multiply::<_, 6, 4>(WideVnni, panel, rows, sums);
}

#[derive(Clone, Copy)]
struct Avx2;

impl Instructions for Avx2 {
    type Vector = __m256i;
    const BIAS: i64 = 0;

    #[inline(always)]
    fn splat(self, codes: i32) -> __m256i {
        // SAFETY: only `with_avx2` makes a `self`.
        unsafe { _mm256_set1_epi32(codes) }
    }

    #[inline(always)]
    fn add_products(self, sums: __m256i, query: __m256i, row: __m256i) -> __m256i {
        // SAFETY: only `with_avx2` makes a `self`.
        unsafe {
            // Two products with a biased code could saturate 16 bits; with its magnitude they cannot.
            let row = _mm256_xor_si256(row, _mm256_set1_epi8(i8::MIN));
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(row), _mm256_sign_epi8(query, row));
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
    }
}

#[derive(Clone, Copy)]
struct Vnni;

impl Instructions for Vnni {
    type Vector = __m256i;
    const BIAS: i64 = 128;

    #[inline(always)]
    fn splat(self, codes: i32) -> __m256i {
        // SAFETY: only `with_vnni` makes a `self`.
        unsafe { _mm256_set1_epi32(codes) }
    }

    #[inline(always)]
    fn add_products(self, sums: __m256i, query: __m256i, row: __m256i) -> __m256i {
        // SAFETY: only `with_vnni` makes a `self`.
        unsafe { _mm256_dpbusd_avx_epi32(sums, row, query) }
    }
}

#[derive(Clone, Copy)]
struct WideVnni;

impl Instructions for WideVnni {
    type Vector = __m512i;
    const BIAS: i64 = 128;

    #[inline(always)]
    fn splat(self, codes: i32) -> __m512i {
        // SAFETY: only `with_wide_vnni` makes a `self`.
        unsafe { _mm512_set1_epi32(codes) }
    }

    #[inline(always)]
    fn add_products(self, sums: __m512i, query: __m512i, row: __m512i) -> __m512i {
        // SAFETY: only `with_wide_vnni` makes a `self`.
        unsafe { _mm512_dpbusd_epi32(sums, row, query) }
    }
}
