//! Queries that have seen only some of the nodes.

use rayon::prelude::*;

use super::dynamics::Dynamics;
use super::{Memory, Recall, RecallOptions};
use crate::laplacian::Subset;
use crate::{Laplacian, Neighbour, Result, Solver};

/// A [`Memory`] as seen through some of its nodes. The others are unknown, not isolated.
///
/// The first step compares the query with each memory's subgraph on the seen nodes. The later
/// steps, and the result, are over all nodes, so a recall completes the graph. At the default
/// temperature, the first step goes straight to the memory whose subgraph is nearest.
///
/// ```
/// use gdam_core::{Laplacian, Memory};
///
/// let path = Laplacian::from_edges(4, [(0, 1, 1.0), (1, 2, 1.0), (2, 3, 9.0)])?;
/// let light = Laplacian::from_edges(4, [(0, 2, 1.0)])?;
/// let memory = Memory::new([path.clone(), light])?;
///
/// let glimpse = Laplacian::from_edges(4, [(0, 1, 1.0), (1, 2, 1.0)])?;
/// assert_eq!(memory.partial(&[0, 1, 2])?.recall(&glimpse)?.graph, path);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub struct Partial<'a> {
    whole: &'a Memory,
    seen: Subset,
    subgraphs: Memory,
}

impl Memory {
    /// Prepares for queries that have seen only the nodes in `seen`, at O(stored edges).
    ///
    /// Fails if `seen` is empty, repeats a node or names one that the memories lack.
    pub fn partial(&self, seen: &[usize]) -> Result<Partial<'_>> {
        let mut seen = seen.to_vec();
        seen.sort_unstable();
        let seen = Subset::new(self.node_count(), &seen)?;
        let subgraphs = self.graphs.par_iter().with_min_len(256).map(|graph| seen.induce(graph));
        let subgraphs = subgraphs.collect::<Result<Vec<_>>>()?;
        let subgraphs = Self::with_labels(subgraphs, self.labels.clone(), self.geometry)?;
        subgraphs.space()?;
        Ok(Partial { whole: self, seen, subgraphs })
    }
}

/// Queries have all the memory's nodes; their edges at unseen nodes are ignored.
impl Partial<'_> {
    /// The memories' subgraphs on the seen nodes, which are numbered in ascending order.
    pub fn subgraphs(&self) -> &Memory {
        &self.subgraphs
    }

    /// The part of `query` that is compared with the [`subgraphs`](Self::subgraphs).
    pub fn seen_part(&self, query: &Laplacian) -> Result<Laplacian> {
        self.seen.induce(query)
    }

    /// As [`Memory::nearest`].
    pub fn nearest(
        &self,
        query: &Laplacian,
        count: usize,
        solver: Solver,
    ) -> Result<Vec<Neighbour>> {
        self.subgraphs.nearest(&self.seen_part(query)?, count, solver)
    }

    /// As [`Memory::recall`].
    pub fn recall(&self, query: &Laplacian) -> Result<Recall> {
        self.recall_with(query, &RecallOptions::default())
    }

    /// As [`Memory::recall_with`].
    pub fn recall_with(&self, query: &Laplacian, options: &RecallOptions) -> Result<Recall> {
        Ok(self.recall_many(std::slice::from_ref(query), options)?.swap_remove(0))
    }

    /// As [`Memory::recall_many`].
    pub fn recall_many(
        &self,
        queries: &[Laplacian],
        options: &RecallOptions,
    ) -> Result<Vec<Recall>> {
        let parts =
            queries.iter().map(|query| self.seen_part(query)).collect::<Result<Vec<_>>>()?;
        let dynamics = Dynamics::new(self.whole, options)?.for_subgraphs();
        let need = dynamics.need_for_recall();
        self.subgraphs.space()?.around_queries(&parts, need, options.solver, |found| {
            dynamics.clone().cooled_for(&found)?.recall(&found)
        })
    }
}
