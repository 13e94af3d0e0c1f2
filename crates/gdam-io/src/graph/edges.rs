//! Lists of edges between numbered nodes.

use rayon::prelude::*;

use crate::Result;
use crate::limits::{self, MAX_EDGES};

/// Two nodes and a weight, or a row, a column and a value.
pub(super) type Edge = (u32, u32, f64);

#[inline]
pub(super) fn push_edge(edges: &mut Vec<Edge>, edge: Edge) -> Result<()> {
    limits::check("edges", edges.len() as u128 + 1, MAX_EDGES)?;
    limits::reserve(edges, 1)?;
    edges.push(edge);
    Ok(())
}

/// The sorted pairs of `edges` with their weights, and how many edges repeated a pair.
///
/// The result is that of `Laplacian::of_kind`, without its copy of a list that may have many
/// millions of rows, and on all threads.
pub(super) fn sum_edges(
    mut edges: Vec<Edge>,
    directed: bool,
) -> Result<(Vec<[u32; 2]>, Vec<f64>, usize)> {
    edges.retain_mut(|(u, v, weight)| {
        if !directed {
            (*u, *v) = (*u.min(v), *u.max(v));
        }
        *weight != 0.0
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
    let groups = edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let count = groups.clone().count();
    let (mut pairs, mut weights) = (Vec::new(), Vec::new());
    limits::reserve(&mut pairs, count)?;
    limits::reserve(&mut weights, count)?;
    for repeats in groups {
        let sum: f64 = repeats.iter().map(|edge| edge.2).sum();
        if sum != 0.0 {
            pairs.push([repeats[0].0, repeats[0].1]);
            weights.push(sum);
        }
    }
    Ok((pairs, weights, edges.len() - count))
}
