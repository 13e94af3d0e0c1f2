//! Bringing a query onto a store's nodes.

use gdam_core::Laplacian;
use rayon::prelude::*;

use crate::error::invalid;
use crate::{Entry, Error, Result, Store};

/// Which of the store's nodes a query has looked at.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Seen {
    /// All: a node that the query does not name is isolated.
    #[default]
    All,
    /// `--partial`: those that the query names. The others are unknown.
    Named,
    /// `--nodes`: these. The query's edges at other nodes are ignored.
    Listed(Vec<String>),
}

/// How to treat a query whose nodes are not the store's.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Alignment {
    /// `--drop-unknown`: leave out nodes that the store lacks, instead of failing.
    pub drop_unknown: bool,
    /// What the query's silence about a node means.
    pub seen: Seen,
}

/// A graph over a store's nodes, ready to be recalled. [`Store::align`] makes it.
#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    /// The query's own ID.
    pub id: String,
    /// What it is known to be, for an evaluation.
    pub label: String,
    /// Its edges.
    pub graph: Laplacian,
    /// The nodes that it has seen, ascending, unless that is all of them.
    pub seen: Option<Vec<usize>>,
    /// How many nodes were left out because the store lacks them.
    pub dropped_nodes: usize,
    /// The share of the query's weight that went with them.
    pub dropped_share: f64,
}

impl Store {
    /// Aligns queries with the store by node name. Fails if the store is empty.
    pub fn align(&self, entries: Vec<Entry>, alignment: &Alignment) -> Result<Vec<Query>> {
        self.memory()?;
        let align = |entry| self.align_one(entry, alignment);
        let queries: Vec<_> = entries.into_par_iter().with_min_len(64).map(align).collect();
        queries.into_iter().collect()
    }

    fn align_one(&self, Entry { id, label, graph }: Entry, alignment: &Alignment) -> Result<Query> {
        let places_of = |names: &[String]| {
            let places = self.nodes.places_of(names);
            let mut unknown = names.iter().zip(&places).filter(|(_, place)| place.is_none());
            match unknown.next() {
                Some((node, _)) if !alignment.drop_unknown => Err(Error::UnknownNode {
                    query: id.clone(),
                    node: node.clone(),
                    others: unknown.count(),
                    known: self.first_nodes(),
                }),
                Some((node, _)) if places.iter().all(Option::is_none) => {
                    let known = self.first_nodes();
                    invalid!(
                        "query {id:?} shares no node with the store: it has {node:?}, and the store's start {known}"
                    )
                }
                _ => Ok(places),
            }
        };
        let places = places_of(&graph.nodes)?;
        let seen = match &alignment.seen {
            Seen::All => None,
            Seen::Named => Some(places.clone()),
            Seen::Listed(names) => Some(places_of(names)?),
        };
        let seen = seen.map(|places| {
            let mut seen: Vec<usize> = places.into_iter().flatten().collect();
            seen.sort_unstable();
            seen.dedup();
            seen
        });
        let seen = seen.filter(|seen| seen.len() < self.nodes().len());
        if let Some(seen) = seen.as_ref().filter(|seen| seen.len() < 2) {
            invalid!(
                "query {id:?} has seen {} of the store's nodes, but a partial query needs 2",
                seen.len()
            );
        }

        let dropped_nodes = places.iter().filter(|place| place.is_none()).count();
        let weight = graph.laplacian.total_weight();
        let graph = self.nodes.renumber(graph.laplacian, &places)?;
        let dropped = dropped_nodes > 0 && weight > 0.0;
        let dropped_share =
            if dropped { (1.0 - graph.total_weight() / weight).max(0.0) } else { 0.0 };
        Ok(Query { id, label, graph, seen, dropped_nodes, dropped_share })
    }

    fn first_nodes(&self) -> String {
        let first: Vec<_> = self.nodes().iter().take(3).map(|name| format!("{name:?}")).collect();
        first.join(", ")
    }
}
