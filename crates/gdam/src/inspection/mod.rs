//! The questions that follow "which graph is it?", with names.

mod asked;
mod audit;
mod check;
mod comparison;
mod complete;

pub use audit::{Audit, Finding, FindingKind};
pub use check::Check;
pub use comparison::{Comparison, MAX_SPECTRUM_NODES, compare};
pub use complete::Completion;
use gdam_eval::inspection as numbered;

/// The edges and nodes that changed most, by name.
pub type Changes = numbered::Changes<String>;
/// An edge's weight in two graphs.
pub type EdgeChange = numbered::EdgeChange<String>;
/// A node's weight in two graphs.
pub type NodeChange = numbered::NodeChange<String>;
/// How well a memory's labels can be told apart.
pub type Identifiability = numbered::Identifiability<String>;

/// An edge for people to read: `JFK – LAX`, or `JFK → LAX` if it is directed.
pub fn edge_name(source: &str, target: &str, is_directed: bool) -> String {
    format!("{source} {} {target}", if is_directed { '→' } else { '–' })
}

/// The first few of some names for people to read: `a, b, c, d, e and 2 more`.
pub fn some_names(names: &[String]) -> String {
    const SHOWN: usize = 5;
    match names.split_at_checked(SHOWN) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
