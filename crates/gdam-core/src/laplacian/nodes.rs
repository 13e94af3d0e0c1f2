//! A graph over other nodes: renumbered, cut down, or with some unseen.

use std::borrow::Cow;

use super::Laplacian;
use super::build::check_node_count;
use crate::{Error, Result};

const ABSENT: u32 = u32::MAX;

impl Laplacian {
    /// The nodes that were not measured, ascending. Their edges are unknown, not absent.
    pub fn unseen(&self) -> &[u32] {
        &self.unseen
    }

    /// The number of nodes that were measured.
    pub fn seen_count(&self) -> usize {
        self.nodes - self.unseen.len()
    }

    /// The graph with `nodes` unseen too, and so without its edges at them.
    pub fn with_unseen(&self, nodes: impl IntoIterator<Item = usize>) -> Result<Self> {
        let mut places: Vec<u32> = (0..self.nodes as u32).collect();
        for node in nodes.into_iter().chain(self.unseen.iter().map(|&node| node as usize)) {
            let place = places.get_mut(node);
            *place.ok_or(Error::NodeOutOfRange { node, nodes: self.nodes })? = ABSENT;
        }
        let unseen = (0..self.nodes as u32).filter(|&node| places[node as usize] == ABSENT);
        Ok(Self { unseen: unseen.collect(), ..self.moved(self.nodes, &places, true)? })
    }

    /// The graph with every node but those in `seen` unseen.
    ///
    /// Fails if `seen` is empty, repeats a node or names one that the graph lacks.
    pub fn seen_only(&self, seen: &[usize]) -> Result<Self> {
        let places = Subset::new(self.nodes, seen)?.places;
        self.with_unseen((0..self.nodes).filter(|&node| places[node] == ABSENT))
    }

    /// The graph on the nodes that `other` has seen too.
    pub fn seen_by(&self, other: &Self) -> Result<Cow<'_, Self>> {
        if other.unseen.is_empty() || other.unseen == self.unseen {
            return Ok(Cow::Borrowed(self));
        }
        self.with_unseen(other.unseen.iter().map(|&node| node as usize)).map(Cow::Owned)
    }

    /// The subgraph induced on `nodes`, in which `nodes[k]` becomes node `k`.
    ///
    /// Fails if `nodes` is empty, repeats a node or names one that the graph lacks.
    pub fn induced(&self, nodes: &[usize]) -> Result<Self> {
        Subset::new(self.nodes, nodes)?.induce(self)
    }

    /// The graph over `nodes` nodes, in which node u becomes `places[u]`, or is left out with its
    /// edges. The nodes that none becomes are isolated.
    ///
    /// Fails unless there is a place for each node, below `nodes`, and no two are the same.
    pub fn renumbered(&self, nodes: usize, places: &[Option<usize>]) -> Result<Self> {
        check_node_count(nodes)?;
        Error::check_length("the list of places", self.nodes, places.len())?;
        let mut taken: Vec<usize> = places.iter().copied().flatten().collect();
        let ascending = taken.is_sorted();
        taken.sort_unstable();
        if let Some(&node) = taken.last().filter(|&&node| node >= nodes) {
            return Err(Error::NodeOutOfRange { node, nodes });
        }
        if let Some(two) = taken.windows(2).find(|two| two[0] == two[1]) {
            return Err(Error::RepeatedNode { node: two[0] });
        }
        let places: Vec<_> = places.iter().map(|at| at.map_or(ABSENT, |at| at as u32)).collect();
        self.moved(nodes, &places, ascending)
    }

    /// `places` must be distinct, and below `nodes` or [`ABSENT`].
    fn moved(&self, nodes: usize, places: &[u32], ascending: bool) -> Result<Self> {
        let (mut pairs, mut weights) = (self.pairs.clone(), self.weights.to_vec());
        let mut kept = 0;
        // Writes every edge and counts the kept ones: a branch here would be a coin toss.
        for (u, v, weight) in self.edges() {
            let pair = [places[u], places[v]];
            (pairs[kept], weights[kept]) = (pair, weight);
            kept += usize::from(pair[0].max(pair[1]) != ABSENT);
        }
        pairs.truncate(kept);
        weights.truncate(kept);
        let mut graph = if ascending {
            pairs.shrink_to_fit();
            weights.shrink_to_fit();
            Self::from_valid_edges(self.is_directed(), nodes, pairs, weights)?
        } else {
            let edges = pairs.iter().zip(weights).map(|(&[u, v], w)| (u as usize, v as usize, w));
            Self::of_kind(self.kind, nodes, edges)?
        };
        let unseen = self.unseen.iter().map(|&node| places[node as usize]);
        graph.unseen = unseen.filter(|&place| place != ABSENT).collect();
        graph.unseen.sort_unstable();
        Ok(graph)
    }
}

/// Some of a graph's nodes, checked once for many graphs.
pub(crate) struct Subset {
    /// Each node's place in the subset, or [`ABSENT`].
    places: Vec<u32>,
    size: usize,
    ascending: bool,
}

impl Subset {
    pub(crate) fn new(nodes: usize, chosen: &[usize]) -> Result<Self> {
        check_node_count(chosen.len())?;
        let mut places = vec![ABSENT; nodes];
        for (place, &node) in chosen.iter().enumerate() {
            let slot = places.get_mut(node).ok_or(Error::NodeOutOfRange { node, nodes })?;
            if std::mem::replace(slot, place as u32) != ABSENT {
                return Err(Error::RepeatedNode { node });
            }
        }
        Ok(Self { places, size: chosen.len(), ascending: chosen.is_sorted() })
    }

    pub(crate) fn induce(&self, graph: &Laplacian) -> Result<Laplacian> {
        Error::check_size(self.places.len(), graph.nodes)?;
        graph.moved(self.size, &self.places, self.ascending)
    }
}
