//! Runs of bytes that never change, on the heap or in a file, and where new ones are written.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use gdam_core::Bytes;
use gdam_core::{Progress, Rows};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A saved part has a checksum for each block of this size, so a reader checks little more than it
/// reads.
pub const BLOCK_BYTES: usize = 4096;

/// How much is copied or checked between two looks at a [`Progress`].
pub const STRIDE_BYTES: usize = 1 << 20;

/// Where a part lies in its file. Its checksums follow it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Extent {
    pub offset: u64,
    pub length: u64,
}

/// Bytes that, if they come from a file, are checked when they are first read.
#[derive(Clone)]
pub struct Part {
    bytes: Bytes,
    saved: Option<Arc<Saved>>,
}

struct Saved {
    name: Arc<str>,
    offset: u64,
    checksums: Bytes,
    /// A bit for each block that has matched its checksum.
    checked: Box<[AtomicU64]>,
}

impl Part {
    /// The part at `extent` of the file `name`, whose `bytes` start at the same offset.
    pub fn saved(name: &Arc<str>, bytes: Bytes, Extent { offset, length }: Extent) -> Result<Self> {
        let blocks = length.div_ceil(BLOCK_BYTES as u64);
        let end = length.saturating_add(4 * blocks);
        if end > bytes.len() as u64 {
            return Err(Error::damaged(name, "a part of it lies beyond its end"));
        }
        let checksums = bytes.slice(length as usize..end as usize);
        let checked = (0..blocks.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        let saved = Saved { name: name.clone(), offset, checksums, checked };
        Ok(Self { bytes: bytes.slice(..length as usize), saved: Some(saved.into()) })
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Where the part lies, if in a file.
    pub fn extent(&self) -> Option<Extent> {
        Some(Extent { offset: self.saved.as_ref()?.offset, length: self.len() as u64 })
    }

    #[inline]
    pub fn get(&self, range: Range<usize>) -> Result<&[u8]> {
        let bytes = self.bytes.get(range.clone()).ok_or_else(|| self.damaged(OUT_OF_BOUNDS))?;
        if let Some(saved) = &self.saved {
            for block in range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES) {
                if saved.checked[block / 64].load(Relaxed) >> (block % 64) & 1 == 0 {
                    self.check(saved, block)?;
                }
            }
        }
        Ok(bytes)
    }

    /// Item `index` of the array of `N`-byte items at `start`.
    #[inline]
    pub fn item<const N: usize>(&self, start: usize, index: usize) -> Result<[u8; N]> {
        let bytes = self.get(start + index * N..start + (index + 1) * N)?;
        Ok(bytes.as_chunks().0[0])
    }

    /// All the bytes, checked on all cores.
    pub fn whole(&self, progress: &Progress) -> Result<Bytes> {
        if self.saved.is_some() {
            (0..self.len().div_ceil(STRIDE_BYTES)).into_par_iter().try_for_each(|stride| {
                progress.check()?;
                let start = stride * STRIDE_BYTES;
                self.get(start..self.len().min(start + STRIDE_BYTES)).map(drop)
            })?;
        }
        Ok(self.bytes.clone())
    }

    pub fn copy(&self, sink: &mut dyn Sink, progress: &Progress) -> Result<Self> {
        for stride in self.whole(progress)?.chunks(STRIDE_BYTES) {
            progress.check()?;
            sink.write(stride)?;
        }
        sink.seal()
    }

    #[cold]
    pub fn damaged(&self, reason: impl ToString) -> Error {
        Error::damaged(self.saved.as_ref().map_or("the store", |saved| &saved.name), reason)
    }

    fn check(&self, saved: &Saved, block: usize) -> Result<()> {
        let range = block * BLOCK_BYTES..self.len().min((block + 1) * BLOCK_BYTES);
        let checksum = crc32fast::hash(&self.bytes[range.clone()]);
        if checksum.to_le_bytes() != saved.checksums.as_chunks().0[block] {
            let (count, offset) = (range.len(), saved.offset + range.start as u64);
            return Err(self.damaged(format!(
                "the {count} bytes at offset {offset} do not match their checksum"
            )));
        }
        saved.checked[block / 64].fetch_or(1 << (block % 64), Relaxed);
        Ok(())
    }
}

pub const OUT_OF_BOUNDS: &str = "one of its tables points out of bounds";

/// Makes parts, one after another.
pub trait Sink {
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// What has been written since the last call.
    fn seal(&mut self) -> Result<Part>;

    fn part(&mut self, bytes: &[u8]) -> Result<Part> {
        self.write(bytes)?;
        self.seal()
    }
}

/// Makes parts on the heap.
#[derive(Default)]
pub struct Heap(Vec<u8>);

impl Sink for Heap {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn seal(&mut self) -> Result<Part> {
        Ok(Part { bytes: aligned(std::mem::take(&mut self.0)), saved: None })
    }
}

/// The bytes, moved to where scans are fastest.
pub fn aligned(mut bytes: Vec<u8>) -> Bytes {
    let length = bytes.len();
    bytes.reserve_exact(Rows::ALIGNMENT);
    bytes.resize(length + Rows::ALIGNMENT, 0);
    bytes.shrink_to_fit();
    let shift = bytes.as_ptr().addr().wrapping_neg() % Rows::ALIGNMENT;
    bytes.copy_within(..length, shift);
    Bytes::from(bytes).slice(shift..shift + length)
}
