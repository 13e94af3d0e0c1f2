//! What graphs must share to be compared.

use super::StoreNodes;
use crate::error::refuse;
use crate::{NamedGraph, ReadOptions, Remedy, Result};

/// Each fact comes with the name of the input that set it.
pub(super) struct Uniform<'a> {
    pub store_nodes: Option<StoreNodes<'a>>,
    directed: Option<(bool, String)>,
    /// The size of matrices without labels, whose rows nothing else would align.
    rows: Option<(usize, String)>,
    allows_any_size: bool,
}

impl Uniform<'_> {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            store_nodes: None,
            directed: None,
            rows: None,
            allows_any_size: options.any_size == Some(true),
        }
    }

    pub fn is_directed(&self) -> Option<bool> {
        self.directed.as_ref().map(|directed| directed.0)
    }

    pub fn admit(&mut self, graph: &NamedGraph, is_matrix: bool, name: &str) -> Result<()> {
        let directed = graph.laplacian.is_directed();
        let (expected, first) = self.directed.get_or_insert_with(|| (directed, name.into()));
        if directed != *expected {
            let [this, that] = if directed { ["", " not"] } else { [" not", ""] };
            refuse!(
                "this graph is{this} directed, but {first} is{that}; settle it with ";
                Remedy::On("directed"), " or ", Remedy::On("undirected")
            );
        }
        let rows = graph.nodes.len();
        let is_as_expected = self.rows.as_ref().is_some_and(|expected| expected.0 == rows);
        if is_matrix && !is_as_expected && !self.allows_any_size && are_positions(&graph.nodes) {
            let (expected, first) = self.rows.get_or_insert_with(|| {
                match self.store_nodes.map_or(&[][..], |nodes| nodes()) {
                    stored @ [_, ..] if are_positions(stored) => (stored.len(), "the store".into()),
                    _ => (rows, name.into()),
                }
            });
            if rows != *expected {
                refuse!(
                    "this has {rows} nodes and {first} has {expected}, and without names they cannot \
                     be matched; name them, or use ";
                    Remedy::On("any-size"), " if the nodes that are lacking are the last"
                );
            }
        }
        Ok(())
    }
}

/// Whether distinct names are the numbers from 0, in any order.
fn are_positions(names: &[String]) -> bool {
    names.iter().all(|name| name.parse().is_ok_and(|number: usize| number < names.len()))
}
