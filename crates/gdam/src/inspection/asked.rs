//! Queries on a memory's nodes that keep their own new ones.

use std::collections::HashSet;
use std::sync::Arc;

use gdam_core::Laplacian;
use gdam_io::{Entry, NamedGraph, Remedy};
use rayon::prelude::*;

use crate::error::refuse;
use crate::{Fitted, Result, Seen};

/// A query in the store's numbers, which go on through its new nodes.
pub(super) struct Asked {
    pub id: String,
    pub graph: Laplacian,
    pub new_nodes: Vec<String>,
    /// How many of the store's nodes it names.
    pub known_nodes: usize,
}

/// The way between names and a store's numbers.
pub(super) struct Numbering<'a> {
    fitted: &'a Fitted,
    /// For each number, its place among the names that users see. Removed graphs' nodes have none.
    pub places: Vec<Option<usize>>,
    pub names: &'a Arc<[String]>,
}

impl<'a> Numbering<'a> {
    pub fn of(fitted: &'a Fitted) -> Result<Self> {
        let names = fitted.store.node_names()?;
        let mut places = vec![None; fitted.store.node_count()];
        for (place, number) in fitted.store.node_numbers(names)?.into_iter().enumerate() {
            number.into_iter().for_each(|number| places[number] = Some(place));
        }
        Ok(Self { fitted, places, names })
    }

    /// The name of a node of the store, or else of one of the `new_nodes`.
    pub fn name(&self, node: usize, new_nodes: &[String]) -> String {
        match self.places.get(node) {
            Some(place) => place.map(|place| self.names[place].clone()).unwrap_or_default(),
            None => new_nodes[node - self.places.len()].clone(),
        }
    }

    pub fn ask(&self, entries: Vec<Entry>, seen: &Seen) -> Result<Vec<Asked>> {
        let listed = match seen {
            Seen::Listed(names) => Some(self.listed(names, &entries)?),
            _ => None,
        };
        let one = |entry| self.align(entry, listed.as_ref(), *seen == Seen::Named);
        entries.into_par_iter().map(one).collect::<Vec<_>>().into_iter().collect()
    }

    /// A name that nothing else knows is a slip, which would hide a measured node.
    fn listed<'n>(&self, names: &'n [String], entries: &[Entry]) -> Result<HashSet<&'n String>> {
        let numbers = self.fitted.store.node_numbers(names)?;
        let unknown = names.iter().zip(numbers).filter(|(_, number)| number.is_none());
        let mut unknown: Vec<&String> = unknown.map(|(name, _)| name).collect();
        if !unknown.is_empty() {
            let named: HashSet<_> = entries.iter().flat_map(|entry| &*entry.graph.nodes).collect();
            unknown.retain(|name| !named.contains(name));
        }
        if let Some(node) = unknown.first() {
            let fact = format!(" lists node {node:?}, which neither the store nor a query has");
            refuse!(Remedy::Option("seen"), fact);
        }
        Ok(names.iter().collect())
    }

    fn align(
        &self,
        entry: Entry,
        listed: Option<&HashSet<&String>>,
        is_partial: bool,
    ) -> Result<Asked> {
        let Entry { id, graph: NamedGraph { nodes, laplacian }, .. } = entry;
        let mut numbers = self.fitted.store.node_numbers(&nodes)?;
        let mut is_named = vec![false; self.places.len()];
        let mut new_nodes = Vec::new();
        for ((own, name), number) in (0..).zip(nodes.iter()).zip(&mut numbers) {
            if let Some(number) = *number {
                is_named[number] = true;
            } else if laplacian.unseen().binary_search(&own).is_err()
                && listed.is_none_or(|listed| listed.contains(name))
            {
                *number = Some(self.places.len() + new_nodes.len());
                new_nodes.push(name.clone());
            }
        }
        let count = self.places.len() + new_nodes.len();
        let mut graph = match numbers.iter().copied().eq((0..count).map(Some)) {
            true => laplacian,
            false => laplacian.renumbered(count, &numbers)?,
        };
        if is_partial || listed.is_some() {
            let is_unseen = |node: usize, place: usize| match listed {
                Some(listed) => !listed.contains(&self.names[place]),
                None => !is_named[node],
            };
            let live = self.places.iter().enumerate().filter_map(|(node, at)| Some((node, (*at)?)));
            graph = graph
                .with_unseen(live.filter(|&(node, at)| is_unseen(node, at)).map(|live| live.0))?;
        }
        let seen = self.names.len().saturating_sub(graph.unseen().len());
        if seen < 2 && !graph.unseen().is_empty() {
            refuse!(format!(
                "query {id:?} has seen {seen} of the store's nodes, but a partial query needs 2"
            ));
        }
        let known_nodes = is_named.into_iter().filter(|&is_named| is_named).count();
        Ok(Asked { id, graph, new_nodes, known_nodes })
    }
}
