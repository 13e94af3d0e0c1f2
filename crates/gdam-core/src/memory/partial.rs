//! Queries that have all seen the same few nodes.

use super::{Index, Memory, Recall, RecallOptions};
use crate::laplacian::Subset;
use crate::{Laplacian, Neighbour, Result, Solver};

/// A [`Memory`] as seen through some of its nodes. The others are unknown, not isolated.
///
/// It is short for giving each query's [`seen_only`](Laplacian::seen_only) to the memory. At the
/// default temperature, the first step goes straight to the memory that is nearest on those nodes.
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
    index: Index<'a>,
    seen: Vec<usize>,
}

impl Memory {
    /// For queries that have seen only the nodes in `seen`.
    ///
    /// Fails if `seen` is empty, repeats a node or names one that the memories lack.
    pub fn partial(&self, seen: &[usize]) -> Result<Partial<'_>> {
        Subset::new(self.node_count(), seen)?;
        Ok(Partial { index: self.prepare()?, seen: seen.to_vec() })
    }
}

/// Queries have all the memory's nodes; their edges at unseen nodes are ignored.
impl Partial<'_> {
    /// As [`Memory::nearest`].
    pub fn nearest(
        &self,
        query: &Laplacian,
        count: usize,
        solver: Solver,
    ) -> Result<Vec<Neighbour>> {
        self.index.nearest(&query.seen_only(&self.seen)?, count, solver)
    }

    /// As [`Memory::recall`].
    pub fn recall(&self, query: &Laplacian) -> Result<Recall> {
        self.recall_with(query, &RecallOptions::default())
    }

    /// As [`Memory::recall_with`].
    pub fn recall_with(&self, query: &Laplacian, options: &RecallOptions) -> Result<Recall> {
        self.index.recall(&query.seen_only(&self.seen)?, options)
    }

    /// As [`Memory::recall_many`].
    pub fn recall_many(
        &self,
        queries: &[Laplacian],
        options: &RecallOptions,
    ) -> Result<Vec<Recall>> {
        let parts = queries.iter().map(|query| query.seen_only(&self.seen));
        self.index.recall_many(&parts.collect::<Result<Vec<_>>>()?, options)
    }
}
