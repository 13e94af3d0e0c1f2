//! A graph with its ID and its label.

use foldhash::HashMap;
use gdam_core::Laplacian;
use rayon::prelude::*;

use crate::{NamedGraph, Part, Result, align};

/// A graph on its way into a store, or to being a query.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// What tells this graph from all others.
    pub id: String,
    /// What it is a sample of. Graphs that share a label are the same thing.
    pub label: String,
    /// The graph, over its own nodes.
    pub graph: NamedGraph,
}

impl Entry {
    /// An entry whose label is its ID.
    pub fn new(id: impl Into<String>, graph: NamedGraph) -> Self {
        let id = id.into();
        Self { label: id.clone(), id, graph }
    }

    /// The entry for a part of the file called `id`, or for all of it.
    pub(crate) fn of_part(id: &str, part: Option<Part>, graph: NamedGraph) -> Self {
        match part {
            None => Self::new(id, graph),
            Some(Part::Value(value)) => Self::new(value, graph),
            Some(part) => Self::new(format!("{id}/{part}"), graph),
        }
    }
}

/// One averaged graph for each label, with the label as its ID, in order of first appearance.
pub fn mean_by_label(entries: Vec<Entry>) -> Result<Vec<Entry>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::default());
    for Entry { label, graph, .. } in entries {
        let place = *places.entry(label.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((label, Vec::new()));
        }
        groups[place].1.push(graph);
    }
    let average = |(label, graphs)| {
        let graphs = align(graphs)?;
        let laplacian = Laplacian::mean(graphs.iter().map(|graph| &graph.laplacian))?;
        Ok(Entry::new(label, NamedGraph { nodes: graphs[0].nodes.clone(), laplacian }))
    };
    groups.into_par_iter().map(average).collect()
}
