//! Loops over one or two vectors, compiled for the widest instructions.

use crate::simd::vectorised;

const LANES: usize = 64;

/// Σ `term(aᵢ, bᵢ)` for two slices of one length.
#[inline(always)]
pub fn sum_over<A: Copy, B: Copy>(a: &[A], b: &[B], term: impl Fn(A, B) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    vectorised(
        #[inline(always)]
        || {
            let mut sums = [0.0; LANES];
            for (a, b) in a.iter().zip(b) {
                for lane in 0..LANES {
                    sums[lane] += term(a[lane], b[lane]);
                }
            }
            for ((sum, &a), &b) in sums.iter_mut().zip(a_rest).zip(b_rest) {
                *sum += term(a, b);
            }
            let quarters = |at| (sums[at] + sums[at + 16]) + (sums[at + 32] + sums[at + 48]);
            std::array::from_fn::<f32, 16, _>(quarters).iter().sum()
        },
    )
}

/// Sets each value to `new(value, other)`.
#[inline(always)]
pub fn update<A: Copy, B: Copy>(values: &mut [A], others: &[B], new: impl Fn(A, B) -> A) {
    vectorised(
        #[inline(always)]
        || {
            for (value, &other) in values.iter_mut().zip(others) {
                *value = new(*value, other);
            }
        },
    );
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| a * b)
}

pub fn add_scaled(values: &mut [f32], factor: f32, others: &[f32]) {
    update(values, others, move |value, other| value + factor * other);
}

/// 1/√`square`, or 0 for a vector of no length, whose cosine with anything is then 0.
#[inline(always)]
pub fn inverse_root(square: f32) -> f32 {
    if square > 1e-30 { square.sqrt().recip() } else { 0.0 }
}

/// Scales `values` to a length of 1, unless they have none.
pub fn normalise(values: &mut [f32]) {
    let factor = inverse_root(dot(values, values));
    update(values, &vec![(); values.len()], move |value, ()| value * factor);
}

/// Raises each magnitude to `power`, to within a part in 10⁵, and keeps its sign. No result is
/// below 2⁻⁴⁰, so that products of three stay clear of underflow.
pub fn raise(values: &mut [f32], power: f32) {
    update(
        values,
        &vec![(); values.len()],
        #[inline(always)]
        move |value, ()| exp2((power * log2(value.abs())).max(-40.0)).copysign(value),
    );
}

// The library's functions are calls, which do not vectorise.
#[inline(always)]
fn log2(value: f32) -> f32 {
    let bits = value.to_bits() as i32;
    let exponent = bits.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let near_one = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
    // ln x = 2 atanh((x − 1)/(x + 1)).
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let square = ratio * ratio;
    let atanh = ratio * (1.0 + square * (1.0 / 3.0 + square * (0.2 + square * (1.0 / 7.0))));
    exponent as f32 + 2.0 * std::f32::consts::LOG2_E * atanh
}

#[inline(always)]
fn exp2(value: f32) -> f32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = value + ROUNDER;
    let x = (value - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let tail = 1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0 + x * (1.0 / 720.0)));
    let fraction = 1.0 + x * (1.0 + x * (0.5 + x * tail));
    f32::from_bits(fraction.to_bits().wrapping_add(rounded.to_bits() << 23))
}
