//! The questions that follow "which graph is it?", answered in the graphs' own units.
//!
//! | Question | Call |
//! |---|---|
//! | How unusual is this graph? | [`check`] |
//! | What changed? | [`changes`] |
//! | Which stored graphs are wrong? | [`audit`] |
//! | What does the unseen part hold? | [`complete`] |
//!
//! Each takes signed and directed graphs, and graphs with unseen nodes. Sparse graphs stay sparse.

mod audit;
mod block;
mod changes;
mod check;
mod complete;
mod layout;
mod ridge;
mod statistics;

use std::collections::BTreeMap;

pub use audit::{Audit, Fault, Finding, Identifiability, TellingEdge, TellingNode, audit};
pub use changes::{Changes, EdgeChange, NodeChange, changes};
pub use check::{Check, check};
pub use complete::{Completion, complete};
use gdam_core::{Error, Laplacian, Result, View};
use rayon::prelude::*;

/// Answers together the queries that have the same unseen nodes, and returns all in order.
fn by_unseen<T: Send>(
    view: View,
    queries: &[&Laplacian],
    answer: impl Fn(&[u32], &[&Laplacian]) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let mut groups: BTreeMap<&[u32], Vec<usize>> = BTreeMap::new();
    for (place, query) in queries.iter().enumerate() {
        if query.is_directed() != view.graphs.is_directed() {
            return Err(Error::MixedDirections);
        }
        if query.node_count() < view.node_count() {
            let (expected, found) = (view.node_count(), query.node_count());
            return Err(Error::SizeMismatch { expected, found });
        }
        groups.entry(query.unseen()).or_default().push(place);
    }
    let groups: Vec<_> = groups.into_iter().collect();
    let mut answers = Vec::with_capacity(queries.len());
    // A thread that waits takes on another group, with its tables; this bounds how many are alive.
    for some in groups.chunks(2 * rayon::current_num_threads()) {
        let answered = some.par_iter().map(|(unseen, places)| {
            let group: Vec<_> = places.iter().map(|&place| queries[place]).collect();
            Ok(places.iter().copied().zip(answer(unseen, &group)?))
        });
        answers.extend(answered.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    }
    answers.sort_by_key(|(place, _)| *place);
    Ok(answers.into_iter().map(|(_, answer)| answer).collect())
}

/// The visible graphs, of which there must be one.
fn stored(view: View) -> Result<Vec<usize>> {
    let stored: Vec<usize> = view.visible().collect();
    if stored.is_empty() { Err(Error::NoMemories) } else { Ok(stored) }
}

/// The pairs that `nodes` nodes form.
fn pair_count(nodes: usize, directed: bool) -> f64 {
    nodes as f64 * (nodes as f64 - 1.0) / if directed { 1.0 } else { 2.0 }
}
