//! Numbers for the names that a list of edges has.

use foldhash::HashMap;

use crate::limits::{self, MAX_NODES};
use crate::names::composed;
use crate::{Note, Result};

/// Numbers names in the order in which they come.
#[derive(Default)]
pub(super) struct Names {
    names: Vec<String>,
    /// Names below 16 bytes are their own keys, which saves following a pointer for each row.
    short: HashMap<(u64, u64), u32>,
    long: HashMap<Box<str>, u32>,
}

impl Names {
    #[inline(always)]
    pub fn id(&mut self, name: &str) -> Result<u32> {
        match self.get(name) {
            Some(id) => Ok(id),
            None => self.add(name),
        }
    }

    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<u32> {
        match short_key(name.as_bytes()) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(name).copied(),
        }
    }

    #[cold]
    fn add(&mut self, written: &str) -> Result<u32> {
        let name = composed(written);
        let id = if name == written {
            limits::check("names", self.names.len() as u128 + 1, MAX_NODES)?;
            self.names.push(name.into_owned());
            self.names.len() as u32 - 1
        } else {
            self.id(&name)?
        };
        match short_key(written.as_bytes()) {
            Some(key) => self.short.insert(key, id),
            None => self.long.insert(written.into(), id),
        };
        Ok(id)
    }

    /// Adds the names of `other`, and returns the number that each of them has here.
    pub fn absorb(&mut self, other: Self) -> Result<Vec<u32>> {
        other.names.iter().map(|name| self.id(name)).collect()
    }

    pub fn into_vec(self) -> Vec<String> {
        self.names
    }
}

/// All of up to 15 bytes and their number, by reads that may overlap.
#[inline(always)]
fn short_key(bytes: &[u8]) -> Option<(u64, u64)> {
    let length = bytes.len();
    let (low, high) = match length {
        0 => (0, 0),
        1..4 => (u64::from(bytes[0]) << 8 | u64::from(bytes[length / 2]), bytes[length - 1].into()),
        4..8 => (
            u32::from_le_bytes(*bytes.first_chunk()?).into(),
            u32::from_le_bytes(*bytes.last_chunk()?).into(),
        ),
        8..16 => (
            u64::from_le_bytes(*bytes.first_chunk()?),
            u64::from_le_bytes(*bytes.last_chunk()?) >> 8,
        ),
        _ => return None,
    };
    Some((low, high | (length as u64) << 56))
}

/// The first two names that a slip of the hand may have made of one.
pub(super) fn similar_names(names: &[String]) -> Option<Note> {
    let plain = |name: &str| {
        unicode_normalization::UnicodeNormalization::nfkc(name.trim().trim_end_matches('.'))
            .collect::<String>()
            .to_lowercase()
    };
    let mut seen = HashMap::default();
    // Typing is not how a larger graph gets its names.
    names.iter().take(10_000).find_map(|name| {
        let other = seen.insert(plain(name), name)?;
        Some(Note::SimilarNames(other.clone(), name.clone()))
    })
}
