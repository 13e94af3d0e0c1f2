//! The start of a file: what it is, and where its last commit ends.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::str::FromStr;
use std::time::Duration;

use crate::{Error, Result};

const MAGIC: [u8; 8] = *b"\x89GDAM\r\n\x1a";
const VERSION: u32 = 2;

pub const HEADER_BYTES: usize = 1024;

/// The head is there twice, in different sectors, so that a torn write leaves one whole.
const HEAD_OFFSETS: [usize; 2] = [12, 512];
const HEAD_BYTES: usize = 20;

/// A head that is being written looks damaged for a moment, so a reader looks this many times.
const READ_ATTEMPTS: u32 = 4;

/// Tells one state of a store's file from any other. As text, it can be sent to another process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Snapshot {
    /// Where its commit ends.
    pub(super) end: u64,
    /// A hash of all commits up to there.
    pub(super) digest: u64,
}

impl Snapshot {
    /// What the first commit follows.
    pub(super) const START: Self = Self { end: HEADER_BYTES as u64, digest: 0 };

    fn head(self) -> Vec<u8> {
        let fields = [self.end.to_le_bytes(), self.digest.to_le_bytes()].concat();
        [&fields[..], &crc32fast::hash(&fields).to_le_bytes()].concat()
    }

    fn from_head(bytes: &[u8]) -> Option<Self> {
        let fields = u128::from_le_bytes(*bytes.first_chunk()?);
        let snapshot = Self { end: fields as u64, digest: (fields >> 64) as u64 };
        (snapshot.head() == bytes).then_some(snapshot)
    }

    /// The header of a file whose last commit this is.
    pub(super) fn header(self) -> Vec<u8> {
        let mut header = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        for offset in HEAD_OFFSETS {
            header.resize(offset, 0);
            header.extend(self.head());
        }
        header.resize(HEADER_BYTES, 0);
        header
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{:016x}", self.end, self.digest)
    }
}

impl FromStr for Snapshot {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.split_once('-').and_then(|(end, digest)| {
            Some(Self { end: end.parse().ok()?, digest: u64::from_str_radix(digest, 16).ok()? })
        });
        parsed.ok_or_else(|| Error::NotASnapshot { text: text.to_owned() })
    }
}

pub struct Header {
    pub is_format_1: bool,
    /// In format 1, the length and the checksum of the catalogue.
    pub latest: Snapshot,
    /// False if there is damage that the other head makes up for.
    pub is_intact: bool,
    /// Which head gave `latest`.
    best_head: usize,
}

impl Header {
    pub fn read(name: &str, mut file: &File) -> Result<Self> {
        let mut attempt = || {
            let mut bytes = Vec::with_capacity(HEADER_BYTES);
            let read =
                file.rewind().and_then(|()| file.take(HEADER_BYTES as u64).read_to_end(&mut bytes));
            read.map_err(Error::at(name.as_ref()))?;
            Self::parse(name, &bytes)
        };
        for failures in 1..READ_ATTEMPTS {
            match attempt() {
                Ok(Self { is_intact: false, .. }) | Err(Error::Damaged { .. }) => {
                    std::thread::sleep(Duration::from_millis(failures.into()));
                }
                result => return result,
            }
        }
        attempt()
    }

    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let truncated = || Error::damaged(name, "it is truncated in its first bytes");
        let rest =
            bytes.strip_prefix(&MAGIC).ok_or_else(|| Error::NotAStore { name: name.into() })?;
        let fields = u128::from_le_bytes(*rest.first_chunk().ok_or_else(truncated)?);
        match fields as u32 {
            0 => return Err(Error::damaged(name, "its format version is 0")),
            1 => {
                let (end, checksum) = ((fields >> 64) as u64, (fields >> 32) as u32);
                let latest = Snapshot { end, digest: checksum.into() };
                return Ok(Self { is_format_1: true, latest, is_intact: true, best_head: 0 });
            }
            VERSION => {}
            found => return Err(Error::NewerStore { name: name.into(), found, newest: VERSION }),
        }
        let bytes = bytes.get(..HEADER_BYTES).ok_or_else(truncated)?;
        let heads = HEAD_OFFSETS.map(|offset| Snapshot::from_head(&bytes[offset..][..HEAD_BYTES]));
        let whole = heads.iter().enumerate().filter_map(|(place, head)| Some((place, (*head)?)));
        let (best_head, latest) = whole
            .max_by_key(|(_, head)| head.end)
            .ok_or_else(|| Error::damaged(name, "its header does not match its checksum"))?;
        let padding = [
            HEAD_OFFSETS[0] + HEAD_BYTES..HEAD_OFFSETS[1],
            HEAD_OFFSETS[1] + HEAD_BYTES..HEADER_BYTES,
        ];
        let is_blank = padding.into_iter().all(|range| bytes[range].iter().all(|&byte| byte == 0));
        Ok(Self {
            is_format_1: false,
            latest,
            is_intact: is_blank && !heads.contains(&None),
            best_head,
        })
    }

    /// Makes `next` the last commit, once that is on the disk. The head that is relied on now is
    /// not touched until the other is on the disk too.
    pub fn advance(&self, mut file: &File, next: Snapshot) -> io::Result<()> {
        let mut write = |head: usize| {
            file.seek(SeekFrom::Start(HEAD_OFFSETS[head] as u64))?;
            file.write_all(&next.head()).map(|()| file)
        };
        write(1 - self.best_head)?.sync_data()?;
        // The commit stands whether or not the spare copy can be written.
        write(self.best_head).ok();
        Ok(())
    }
}
