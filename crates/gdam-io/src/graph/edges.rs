//! What every list of edges needs: numbers for names, and which field is the weight.

use foldhash::HashMap;
use gdam_core::Laplacian;
use rayon::prelude::*;

use crate::limits::{self, MAX_EDGES, MAX_NODES};
use crate::names::composed;
use crate::table::same_name;
use crate::{Note, ReadOptions, Result};

/// Two nodes and a weight, or a row, a column and a value.
pub(super) type Edge = (u32, u32, f64);

/// Names that mean a weight, where they are the only number that an edge has.
const WEIGHT_NAMES: [&str; 12] = [
    "weights",
    "w",
    "wt",
    "value",
    "count",
    "counts",
    "n",
    "freq",
    "frequency",
    "strength",
    "similarity",
    "correlation",
];

#[inline]
pub(super) fn push_edge(edges: &mut Vec<Edge>, edge: Edge) -> Result<()> {
    limits::check("edges", edges.len() as u128 + 1, MAX_EDGES)?;
    edges.push(edge);
    Ok(())
}

/// The graph of `edges`, and how many of them repeated a pair.
///
/// The result is that of `Laplacian::from_edges`, without its copy of a list that may have many
/// millions of rows, and on all threads.
pub(super) fn sum_edges(nodes: usize, mut edges: Vec<Edge>) -> Result<(Laplacian, usize)> {
    edges.retain_mut(|(u, v, weight)| {
        (*u, *v) = (*u.min(v), *u.max(v));
        *weight > 0.0
    });
    // Repeats are summed from the smallest up, so that the order of the rows changes nothing.
    let key = |&(u, v, weight): &Edge| {
        u128::from(u) << 96 | u128::from(v) << 64 | u128::from(weight.to_bits())
    };
    if edges.len() < 1 << 16 {
        edges.sort_unstable_by_key(key);
    } else {
        edges.par_sort_unstable_by_key(key);
    }
    let pairs = edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let count = pairs.clone().count();
    let (mut ends, mut weights) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for repeats in pairs {
        ends.push([repeats[0].0, repeats[0].1]);
        weights.push(repeats.iter().map(|edge| edge.2).sum());
    }
    Ok((Laplacian::from_sorted(nodes, ends, weights)?, edges.len() - count))
}

/// Whether `name` is a weight's, as `count`, `edge_weight` and `Weight (kg)` are.
pub(super) fn suggests_weight(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    words.any(|word| same_name(word, "weight"))
        || WEIGHT_NAMES.iter().any(|known| same_name(name, known))
}

/// Whether the user has asked for each edge to count 1.
pub(super) fn is_unweighted(options: &ReadOptions) -> bool {
    options.weight_is("none") || options.weight_is("optional")
}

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
    fn get(&self, name: &str) -> Option<u32> {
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
