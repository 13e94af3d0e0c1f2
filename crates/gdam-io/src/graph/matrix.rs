//! The rules for matrices: triangles, rounding and asymmetry.

use std::sync::Arc;

use gdam_core::Laplacian;

use super::edges::Edge;
use crate::error::refuse;
use crate::{Cause, GraphBuilder, NamedGraph, Note, Result, Symmetrize};

/// The relative difference between mirrored entries that counts as rounding, in `f32` too.
const ROUNDING: f64 = 1e-6;

/// The share of the largest entry below which a difference is what cancellation left of a zero.
const NOISE: f64 = 1e-14;

/// Nodes `u < v`, with the entries (u, v) and (v, u).
pub(super) type Pair = ([u32; 2], [f64; 2]);

/// When an entry stands for its mirror image too.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mirror {
    /// If the whole other triangle is zero, or missing.
    IfTriangle,
    /// Wherever the image is zero: the file says that it is symmetric.
    Always,
}

pub(super) fn dense_pairs(n: usize, matrix: &[f64]) -> impl Iterator<Item = Pair> + Clone {
    (0..n).flat_map(move |u| {
        (u + 1..n).map(move |v| ([u as u32, v as u32], [matrix[u * n + v], matrix[v * n + u]]))
    })
}

/// `entries` must be sorted by pair.
pub(super) fn sparse_pairs(entries: &[Edge]) -> impl Iterator<Item = Pair> + Clone {
    let ends = |&(u, v, _): &Edge| [u.min(v), u.max(v)];
    entries.chunk_by(move |a, b| ends(a) == ends(b)).map(move |entries| {
        let mut sides = [0.0; 2];
        entries.iter().for_each(|&(u, v, value)| sides[usize::from(u > v)] += value);
        (ends(&entries[0]), sides)
    })
}

impl GraphBuilder {
    /// A graph from a matrix's pairs, in ascending order.
    pub(super) fn matrix(
        &mut self,
        nodes: &Arc<[String]>,
        pairs: impl Iterator<Item = Pair> + Clone,
        mirror: Mirror,
    ) -> Result<NamedGraph> {
        if nodes.is_empty() {
            refuse!("the matrix has no rows");
        }
        let only_side = if mirror == Mirror::Always { None } else { filled_side(pairs.clone()) };
        self.note(Note::Mirrored(usize::from(only_side.is_some())));
        let (mut ends, mut weights) = (Vec::new(), Vec::new());
        let (mut largest, mut combined) = (None, 0);
        let mut settle = |(pair, sides): Pair| -> Result<f64> {
            let name = |side: usize| nodes[pair[side] as usize].escape_debug().to_string();
            let mut weigh = |side: usize| {
                self.weight(sides[side], || {
                    format!("at row {}, column {}", name(side), name(1 - side))
                })
            };
            let [forward, backward] = sides;
            if let Some(side) = only_side {
                return weigh(side);
            }
            if forward == backward || (mirror == Mirror::Always && sides.contains(&0.0)) {
                return weigh(usize::from(forward == 0.0));
            }
            let (a, b) = (weigh(0)?, weigh(1)?);
            let noise = NOISE * *largest.get_or_insert_with(|| largest_entry(pairs.clone()));
            let differ = (a - b).abs() > ROUNDING * a.max(b) + noise;
            combined += usize::from(differ);
            match self.symmetrize {
                None if differ => {
                    Err(Cause::Asymmetric { u: name(0), v: name(1), forward, backward }.into())
                }
                Some(Symmetrize::Max) => Ok(a.max(b)),
                _ => Ok(a.midpoint(b)),
            }
        };

        let mut count = 0;
        for (pair, sides) in pairs.clone() {
            let is_plain = (sides[0] == sides[1]) & (sides[0].to_bits() <= f64::MAX.to_bits());
            let weight = if is_plain { sides[0] } else { settle((pair, sides))? };
            if count == ends.len() {
                ends.resize(2 * count + 64, [0; 2]);
                weights.resize(2 * count + 64, 0.0);
            }
            // A zero is written and then overwritten: a branch on it could not be predicted.
            (ends[count], weights[count]) = (pair, weight);
            count += usize::from(weight > 0.0);
        }
        // Exact copies, since thousands of these graphs may be kept.
        let (ends, mut weights) = (ends[..count].to_vec(), weights[..count].to_vec());
        if self.symmetrize == Some(Symmetrize::Sum)
            && only_side.is_none()
            && mirror != Mirror::Always
        {
            weights.iter_mut().for_each(|mean| *mean *= 2.0);
        }
        self.note(Note::Symmetrized(combined, self.symmetrize.unwrap_or_default()));

        let laplacian = Laplacian::from_sorted(nodes.len(), ends, weights)?;
        Ok(NamedGraph { nodes: Arc::clone(nodes), laplacian })
    }
}

/// The side that has entries, if the other is all zero or all missing.
fn filled_side(pairs: impl Iterator<Item = Pair> + Clone) -> Option<usize> {
    let all =
        |side: usize, test: fn(f64) -> bool| pairs.clone().all(|(_, sides)| test(sides[side]));
    let (is_zero, is_missing) = (|side| all(side, |x| x == 0.0), |side| all(side, f64::is_nan));
    (0..2).find(|&side| {
        (is_zero(1 - side) || is_missing(1 - side)) && !is_zero(side) && !is_missing(side)
    })
}

fn largest_entry(pairs: impl Iterator<Item = Pair>) -> f64 {
    pairs
        .flat_map(|(_, sides)| sides)
        .filter(|x| x.is_finite())
        .fold(0.0, |most, x| x.abs().max(most))
}
