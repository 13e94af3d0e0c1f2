//! A memory at one moment, ready to answer.

use gdam_core::{Index, Laplacian};
use gdam_io::{Entry, NamedGraph};
use gdam_store::Store;

use crate::inputs::Purpose;
use crate::{Inputs, Job, Result};

/// A [`Memory`](crate::Memory) with its fit and its calibration. Later changes to the memory do not
/// reach it, and a clone costs nothing.
#[derive(Clone)]
pub struct Fitted {
    /// Prepared, and not empty.
    pub(crate) store: Store,
}

impl Fitted {
    /// The scale s: the median squared distance between stored graphs.
    pub fn scale(&self) -> Result<f64> {
        Ok(self.store.fit()?.typical_distance().powi(2))
    }

    /// The ID of each graph, in the order of every list of distances or weights.
    pub fn ids(&self) -> Result<Vec<&str>> {
        self.store.indices()?.into_iter().map(|index| Ok(self.store.id(index)?)).collect()
    }

    /// The square table of distances between the stored graphs, in row-major order. Their labels
    /// have no say in it, so it can be used to test them.
    pub fn distances(&self, job: &Job) -> Result<Vec<f64>> {
        Ok(self.index(job)?.pairwise(&self.store.indices()?)?)
    }

    pub(crate) fn index<'a>(&'a self, job: &'a Job) -> Result<Index<'a>> {
        Ok(self.store.index(job.progress())?)
    }

    /// Reads queries as the stored graphs were read. Each keeps its own nodes.
    pub(crate) fn entries(&self, inputs: Inputs, job: &Job) -> Result<Vec<Entry>> {
        inputs.collect(Some(&self.store), Purpose::Asking, job)
    }

    /// A graph in the store's own numbers, over its nodes in the order that users see.
    pub(crate) fn named(&self, graph: &Laplacian) -> Result<NamedGraph> {
        let nodes = self.store.node_names()?.clone();
        Ok(NamedGraph { nodes, laplacian: self.store.in_user_order(graph)? })
    }
}
