//! Writing one commit: its parts with their checksums, and then its manifest.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Arc;

use gdam_core::Bytes;
use gdam_core::Rows;
use xxhash_rust::xxh3::Xxh3;

use super::commit::manifest;
use super::{Snapshot, map};
use crate::contents::Contents;
use crate::part::{BLOCK_BYTES, Extent, Part, STRIDE_BYTES, Sink};
use crate::{Error, Result};

/// Where a store's bytes go.
pub trait Medium {
    /// Nothing that is worth keeping lies at `offset` or after it.
    fn append(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;

    fn view(&self, range: Range<u64>) -> io::Result<Bytes>;
}

impl Medium for File {
    fn append(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(offset))?;
        self.write_all(bytes)
    }

    fn view(&self, range: Range<u64>) -> io::Result<Bytes> {
        map(self, range)
    }
}

impl Medium for Vec<u8> {
    fn append(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.resize(offset as usize, 0);
        self.write_all(bytes)
    }

    fn view(&self, range: Range<u64>) -> io::Result<Bytes> {
        Ok(Bytes::copy_from_slice(&self[range.start as usize..range.end as usize]))
    }
}

pub struct Appender<M> {
    name: Arc<str>,
    medium: M,
    /// Where the commit starts, and where it has got to.
    start: u64,
    end: u64,
    digest: Xxh3,
    /// Of the part that is being written: its offset, the checksums of what has gone to the
    /// medium, and the rest.
    offset: Option<u64>,
    checksums: Vec<u8>,
    pending: Vec<u8>,
}

impl<M: Medium> Appender<M> {
    pub fn new(name: Arc<str>, medium: M, Snapshot { end, digest }: Snapshot) -> Self {
        let (digest, checksums, pending) = (Xxh3::with_seed(digest), Vec::new(), Vec::new());
        Self { name, medium, start: end, end, digest, offset: None, checksums, pending }
    }

    /// Ends the commit. Nothing points to it yet.
    pub fn finish(mut self, contents: &Contents) -> Result<(M, Snapshot)> {
        let mut bytes = manifest(contents)?;
        bytes.extend([bytes.len() as u64, self.start].map(u64::to_le_bytes).as_flattened());
        self.digest.update(&bytes);
        let digest = self.digest.digest();
        bytes.extend(digest.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        self.append(&bytes)?;
        Ok((self.medium, Snapshot { end: self.end, digest }))
    }

    /// Writes `length` of the pending bytes, which are whole blocks or end the part. Gives the
    /// part's offset.
    fn flush(&mut self, length: usize) -> Result<u64> {
        if self.offset.is_none() {
            let padding = self.end.wrapping_neg() as usize % Rows::ALIGNMENT;
            self.append(&[0; Rows::ALIGNMENT][..padding])?;
        }
        let offset = *self.offset.get_or_insert(self.end);
        let mut pending = std::mem::take(&mut self.pending);
        let blocks = pending[..length].chunks(BLOCK_BYTES);
        self.checksums.extend(blocks.flat_map(|block| crc32fast::hash(block).to_le_bytes()));
        self.append(&pending[..length])?;
        pending.drain(..length);
        self.pending = pending;
        Ok(offset)
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.medium.append(self.end, bytes).map_err(Error::at((*self.name).as_ref()))?;
        self.digest.update(bytes);
        self.end += bytes.len() as u64;
        Ok(())
    }
}

impl<M: Medium> Sink for Appender<M> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        for stride in bytes.chunks(STRIDE_BYTES) {
            self.pending.extend_from_slice(stride);
            if self.pending.len() >= STRIDE_BYTES {
                self.flush(STRIDE_BYTES)?;
            }
        }
        Ok(())
    }

    fn seal(&mut self) -> Result<Part> {
        let offset = self.flush(self.pending.len())?;
        let extent = Extent { offset, length: self.end - offset };
        let checksums = std::mem::take(&mut self.checksums);
        self.append(&checksums)?;
        self.offset = None;
        let bytes = self.medium.view(offset..self.end).map_err(Error::at((*self.name).as_ref()))?;
        Part::saved(&self.name, bytes, extent)
    }
}
