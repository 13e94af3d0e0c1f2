//! Aligning graphs by the names of their nodes.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use gdam_core::Laplacian;
use gdam_io::NamedGraph;

use crate::Result;

/// Node names in an order that depends on the names alone, so the order in a file changes nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Nodes {
    names: Arc<[String]>,
    places: HashMap<String, usize>,
}

impl Nodes {
    /// The names as they are; a repeated one makes [`Self::are_distinct`] false.
    pub fn new(names: Arc<[String]>) -> Self {
        Self { places: names.iter().cloned().zip(0..).collect(), names }
    }

    pub fn union<'a>(lists: impl IntoIterator<Item = &'a Arc<[String]>>) -> Self {
        let mut lists: Vec<_> = lists.into_iter().collect();
        lists.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let distinct: HashSet<&String> = lists.into_iter().flat_map(|list| list.iter()).collect();
        let mut names: Vec<_> =
            distinct.into_iter().map(|name| (natural_key(name), name)).collect();
        names.sort_unstable();
        Self::new(names.into_iter().map(|(_, name)| name.clone()).collect())
    }

    pub fn names(&self) -> &Arc<[String]> {
        &self.names
    }

    pub fn are_distinct(&self) -> bool {
        self.places.len() == self.names.len()
    }

    /// The place here of each of `names`, if it has one.
    pub fn places_of(&self, names: &[String]) -> Vec<Option<usize>> {
        if names == &*self.names {
            return (0..names.len()).map(Some).collect();
        }
        names.iter().map(|name| self.places.get(name).copied()).collect()
    }

    /// The graph over these nodes. Edges at a node without a place are left out.
    pub fn renumber(&self, graph: Laplacian, places: &[Option<usize>]) -> Result<Laplacian> {
        let count = self.names.len();
        if places.iter().copied().eq((0..count).map(Some)) {
            return Ok(graph);
        }
        let edges =
            graph.edges().filter_map(|(u, v, weight)| Some((places[u]?, places[v]?, weight)));
        Ok(Laplacian::from_edges(count, edges)?)
    }

    pub fn align(&self, graph: NamedGraph) -> Result<Laplacian> {
        self.renumber(graph.laplacian, &self.places_of(&graph.nodes))
    }

    pub fn name(&self, laplacian: Laplacian) -> NamedGraph {
        NamedGraph { nodes: self.names.clone(), laplacian }
    }
}

/// Puts 2 before 10 and n2 before n10, so that numbered nodes keep their numbers.
fn natural_key(name: &str) -> (&str, usize) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, name.len())
}

/// The graphs over the union of their nodes, in the order that a store would give those.
pub fn align(graphs: Vec<NamedGraph>) -> Result<Vec<NamedGraph>> {
    let nodes = Nodes::union(graphs.iter().map(|graph| &graph.nodes));
    graphs.into_iter().map(|graph| Ok(nodes.name(nodes.align(graph)?))).collect()
}
