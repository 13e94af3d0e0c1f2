//! The least few of many numbers, for little more than one pass over them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::simd::vectorised;

const CHUNK: usize = 64;

/// Yields the finite keys, which must not be negative, with their places, least first.
pub struct Ascending {
    keys: Vec<f32>,
    /// The bits of each chunk's least key, which sort as the keys do, and where the chunk starts.
    chunks: BinaryHeap<Reverse<(u32, usize)>>,
}

impl Ascending {
    pub fn new(keys: Vec<f32>) -> Self {
        let mut chunks = Vec::with_capacity(keys.len().div_ceil(CHUNK));
        vectorised(
            #[inline(always)]
            || {
                for (number, chunk) in keys.chunks(CHUNK).enumerate() {
                    chunks.push(Reverse((least(chunk), number * CHUNK)));
                }
            },
        );
        Self { keys, chunks: chunks.into() }
    }

    /// The next key, or infinity if there is none.
    pub fn peek(&self) -> f32 {
        self.chunks.peek().map_or(f32::INFINITY, |next| f32::from_bits(next.0.0))
    }
}

impl Iterator for Ascending {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let mut next = self.chunks.peek_mut().filter(|next| next.0.0 < f32::INFINITY.to_bits())?;
        let (bits, start) = next.0;
        let chunk = self.keys[start..].chunks_mut(CHUNK).next()?;
        let at = chunk.iter().position(|key| key.to_bits() == bits)?;
        chunk[at] = f32::INFINITY;
        next.0.0 = least(chunk);
        Some(start + at)
    }
}

#[inline(always)]
fn least(keys: &[f32]) -> u32 {
    keys.iter().fold(f32::INFINITY.to_bits(), |least, key| least.min(key.to_bits()))
}
