//! Stored graphs, wherever they are kept.

use std::borrow::{Borrow, Cow};

use foldhash::HashSet;

use crate::{Error, Laplacian, Progress, Result};

/// The label that hides a graph from a [`View`]: one that is removed, held out or not asked for.
pub const HIDDEN: usize = usize::MAX;

/// Numbered graphs over the same nodes: a list in memory, or a file that decodes them on demand.
pub trait Graphs: Sync {
    /// The number of nodes of every graph.
    fn node_count(&self) -> usize;

    /// Those less the ones that only hidden graphs name, which no query has either.
    fn live_node_count(&self) -> usize {
        self.node_count()
    }

    /// Whether every graph is directed.
    fn is_directed(&self) -> bool;

    /// One graph. Fails if there is no such graph, or it cannot be read.
    fn graph(&self, index: usize) -> Result<Cow<'_, Laplacian>>;
}

impl<T: Borrow<Laplacian> + Sync> Graphs for Vec<T> {
    fn node_count(&self) -> usize {
        self.first().map_or(0, |graph| graph.borrow().node_count())
    }

    fn is_directed(&self) -> bool {
        self.first().is_some_and(|graph| graph.borrow().is_directed())
    }

    fn graph(&self, index: usize) -> Result<Cow<'_, Laplacian>> {
        let count = self.len();
        let graph = self.get(index).ok_or(Error::NoSuchMemory { index, count })?.borrow();
        graph.check_like(self.node_count(), self.is_directed())?;
        Ok(Cow::Borrowed(graph))
    }
}

/// Borrowed graphs with a label each. Graphs that share a label are samples of the same thing.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// The graphs, hidden ones included.
    pub graphs: &'a dyn Graphs,
    /// A label for each graph, or [`HIDDEN`].
    pub labels: &'a [usize],
    /// Where work on these graphs is counted, and cancelled.
    pub progress: &'a Progress,
}

impl<'a> View<'a> {
    /// A view whose work nobody watches.
    pub fn new(graphs: &'a dyn Graphs, labels: &'a [usize]) -> Self {
        Self { graphs, labels, progress: Progress::unwatched() }
    }

    /// The number of nodes of every graph.
    pub fn node_count(&self) -> usize {
        self.graphs.node_count()
    }

    /// The indices of the graphs that are not hidden, ascending.
    pub fn visible(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let labels = self.labels;
        (0..labels.len()).filter(move |&index| labels[index] != HIDDEN)
    }

    /// The number of different labels among the visible graphs.
    pub fn label_count(&self) -> usize {
        let labels = self.labels;
        // Labels are nearly always below the number of graphs, and then need no hashing.
        let (mut small, mut large) = (vec![false; labels.len()], HashSet::default());
        for &label in labels {
            match small.get_mut(label) {
                Some(seen) => *seen = true,
                None if label == HIDDEN => {}
                None => drop(large.insert(label)),
            }
        }
        small.iter().filter(|&&seen| seen).count() + large.len()
    }

    /// One graph. It fails once the work is cancelled, so any loop over graphs can be stopped.
    pub fn graph(&self, index: usize) -> Result<Cow<'a, Laplacian>> {
        self.progress.check()?;
        self.graphs.graph(index)
    }
}
