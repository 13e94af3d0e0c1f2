//! The IDs, labels and seen nodes that a caller gives beside its graphs.

use foldhash::HashSet;
use gdam_io::{Entry, NamedGraph, named_nodes};
use gdam_store::Store;

use crate::Result;
use crate::error::refuse;
use crate::inputs::Purpose;

/// Lists with a value for each graph, which are applied as the graphs come.
pub(crate) struct Names<'a> {
    pub ids: Option<Vec<String>>,
    pub labels: Option<Vec<String>>,
    pub seen: Option<Vec<Vec<String>>>,
    pub store: Option<&'a Store>,
    pub purpose: Purpose,
    /// A graph that is stored without an ID takes the first free number from this on.
    pub next_number: usize,
    /// How many graphs have come.
    pub count: usize,
}

impl Names<'_> {
    /// A given label comes first, then the graph's own, then its ID. Graphs beyond the end of a
    /// list are only counted, for [`check_lengths`](Self::check_lengths).
    pub fn given(&mut self, mut entries: Vec<Entry>) -> Result<Vec<Entry>> {
        let first = self.count;
        self.count += entries.len();
        let listed = self.lengths().map(|(_, length)| length).min();
        entries.truncate(listed.unwrap_or(usize::MAX).saturating_sub(first));
        for (place, entry) in (first..).zip(&mut entries) {
            let has_label = entry.label != entry.id;
            if let Some(ids) = &self.ids {
                entry.id.clone_from(&ids[place]);
            } else if entry.id.is_empty() {
                entry.id = self.spare_id(place)?;
            }
            match &self.labels {
                Some(labels) => entry.label.clone_from(&labels[place]),
                None if has_label => {}
                None => entry.label.clone_from(&entry.id),
            }
            if let Some(seen) = &self.seen {
                entry.graph = seen_only(&entry.graph, &seen[place])?;
            }
        }
        Ok(entries)
    }

    pub fn check_lengths(&self) -> Result<()> {
        if let Some((name, length)) = self.lengths().find(|&(_, length)| length != self.count) {
            refuse!(format!("{name} has {length} values for {} graphs", self.count));
        }
        Ok(())
    }

    fn lengths(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let [ids, labels] = [&self.ids, &self.labels].map(|list| list.as_ref().map(Vec::len));
        let lengths =
            [("ids", ids), ("labels", labels), ("seen", self.seen.as_ref().map(Vec::len))];
        lengths.into_iter().filter_map(|(name, length)| Some((name, length?)))
    }

    fn spare_id(&mut self, place: usize) -> Result<String> {
        let store = match (self.purpose, self.store) {
            (Purpose::Storing, Some(store)) => store,
            (Purpose::Reading, _) => return Ok(String::new()),
            _ => return Ok(format!("query {place}")),
        };
        // Each turn passes one of the store's graphs.
        while store.find(&self.next_number.to_string())?.is_some() {
            self.next_number += 1;
        }
        self.next_number += 1;
        Ok((self.next_number - 1).to_string())
    }
}

/// The graph with all of `seen` among its nodes, and the others unseen.
fn seen_only(graph: &NamedGraph, seen: &[String]) -> Result<NamedGraph> {
    let mut unnamed: HashSet<&String> = seen.iter().collect();
    let unseen: Vec<_> =
        (0..graph.nodes.len()).filter(|&at| !unnamed.remove(&graph.nodes[at])).collect();
    let laplacian = graph.laplacian.with_unseen(unseen)?;
    if unnamed.is_empty() {
        return Ok(NamedGraph { nodes: graph.nodes.clone(), laplacian });
    }
    let nodes =
        named_nodes(graph.nodes.iter().chain(seen.iter().filter(|name| unnamed.remove(name))))?;
    let places: Vec<_> = (0..graph.nodes.len()).map(Some).collect();
    Ok(NamedGraph { laplacian: laplacian.renumbered(nodes.len(), &places)?, nodes })
}
