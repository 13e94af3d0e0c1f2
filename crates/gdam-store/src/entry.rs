//! A graph with its ID and its label.

use foldhash::{HashMap, HashMapExt};
use gdam_core::Laplacian;
use gdam_io::NamedGraph;
use rayon::prelude::*;
use regex::Regex;

use crate::error::invalid;
use crate::{Error, Result, align};

/// A graph on its way into a store, or to being a query.
#[derive(Debug, Clone)]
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
}

/// Labels each entry by what `pattern` captures from its ID: the first group, or else the match.
pub fn label_by_pattern(entries: &mut [Entry], pattern: &str) -> Result<()> {
    let regex = Regex::new(pattern).map_err(|cause| Error::Invalid(format!("--label: {cause}")))?;
    for Entry { id, label, .. } in entries {
        let groups = regex.captures(id);
        let captured =
            groups.and_then(|groups| groups.iter().skip(1).flatten().next().or(groups.get(0)));
        match captured.filter(|captured| !captured.is_empty()) {
            Some(captured) => *label = captured.as_str().to_owned(),
            None => invalid!(
                "the pattern '{pattern}' finds no label in the ID {id:?}; give another with --label, or use --labels FILE"
            ),
        }
    }
    Ok(())
}

/// Labels each entry by looking its ID up in the `(id, label)` rows of the table called `name`.
pub fn label_by_table(entries: &mut [Entry], rows: &[(String, String)], name: &str) -> Result<()> {
    let table: HashMap<_, _> = rows.iter().map(|(id, label)| (id, label)).collect();
    for Entry { id, label, .. } in entries {
        let Some(&found) = table.get(id) else { invalid!("{name} has no label for the ID {id:?}") };
        label.clone_from(found);
    }
    Ok(())
}

/// One averaged graph for each label, with the label as its ID, in order of first appearance.
pub fn mean_by_label(entries: Vec<Entry>) -> Result<Vec<Entry>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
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
