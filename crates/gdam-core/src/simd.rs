//! Small pieces of code that are close to the processor.

use std::sync::LazyLock;

use pulp::{Arch, Simd};

/// Whether `GDAM_AVX2_ONLY=1` is set, which keeps this crate's kernels off AVX-512 and VNNI.
#[cfg(target_arch = "x86_64")]
pub(crate) fn avx2_only() -> bool {
    static SET: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("GDAM_AVX2_ONLY").is_some_and(|value| value == "1"));
    *SET
}

/// The widest vectors that may be used. Take them from here, never from `Arch::new`.
#[inline]
pub(crate) fn arch() -> Arch {
    static WIDEST: LazyLock<Arch> = LazyLock::new(|| {
        #[cfg(target_arch = "x86_64")]
        if avx2_only() {
            return pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3);
        }
        Arch::new()
    });
    *WIDEST
}

/// Runs `work`, compiled for the widest vectors that this processor has.
///
/// Only inlined code gains, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    arch().dispatch(work)
}

/// A bit for each of at most 64 `values` that passes `test`.
#[inline(always)]
pub(crate) fn mask<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> u64 {
    // As bytes the tests vectorise, and one product gathers eight bytes into bits.
    let mut flags = [0_u8; 64];
    flags.iter_mut().zip(values).for_each(|(flag, &value)| *flag = u8::from(test(value)));
    let gather =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 8 | gather(bytes))
}

/// A bit for each lane of `mask`.
#[inline(always)]
pub(crate) fn lane_bits<S: Simd>(mask: S::m32s) -> u64 {
    // A mask has a bit for each lane with AVX-512, and otherwise whole lanes of ones or zeros.
    match bytemuck::bytes_of(&mask) {
        &[low, high] => u16::from_le_bytes([low, high]).into(),
        bytes => {
            let lanes = bytes.chunks(bytes.len() / S::F32_LANES).rev();
            lanes.fold(0, |bits, lane| bits << 1 | u64::from(lane[0] != 0))
        }
    }
}

/// The places of the bits that are set, ascending.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

/// Asks for `values` to be brought into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    values.iter().step_by(64 / size_of::<T>()).chain(values.last()).for_each(prefetch_line);
}

/// Asks for the cache line of `value`. A search of 10,000 memories takes a tenth less time with this.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch_line<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has this instruction, and it changes no memory.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
    }
}
