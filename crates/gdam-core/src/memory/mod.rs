//! The associative memory: what it holds, and what can be asked of it.

mod dynamics;
mod partial;
mod query;
mod recall;
mod scale;
mod settled;
mod space;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use self::partial::Partial;
pub use self::recall::{Match, Outcome, Recall, RecallOptions};
use self::space::{Fitted, Space};
use crate::search::Need;
use crate::{Error, Geometry, Laplacian, Result, Solver};

/// Graph-DAM: graphs over one set of nodes, from which a noisy query recalls the nearest.
///
/// A recall scores each memory Lᵢ by its distance dᵢ from the state, takes the Gibbs weights
/// w = softmax(−β d²), moves the state to Σ wᵢ Lᵢ, and repeats until the state stays put.
///
/// Each memory has an integer label, and memories that share one are samples of the same thing.
/// By default every label differs.
///
/// The paper's rule, [`Geometry::Paper`], suits a query that has most of its memory's weight.
/// Once half the edges are missing it prefers whichever memory is lightest: use
/// [`Geometry::Spectral`] for such queries.
///
/// Changes are cheap. What depends on all memories is recomputed at the next query, or by
/// [`prepare`](Self::prepare).
#[derive(Clone)]
pub struct Memory {
    /// Never empty, and all of one size.
    graphs: Vec<Laplacian>,
    labels: Vec<usize>,
    /// Above every label in use.
    next_label: usize,
    geometry: Geometry,
    derived: Derived,
}

/// What follows from the graphs, computed on first use.
#[derive(Clone, Default)]
struct Derived {
    fitted: OnceLock<Arc<Fitted>>,
    typical_distance: OnceLock<f64>,
    separations: OnceLock<Vec<OnceLock<Option<f64>>>>,
}

/// Unlike `get_or_init` this never blocks, which a rayon task that waits on other tasks must not.
fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}

impl Memory {
    /// Stores `graphs` under the paper's rule. Fails if there are none or their sizes differ.
    pub fn new(graphs: impl IntoIterator<Item = Laplacian>) -> Result<Self> {
        Self::with_geometry(graphs, Geometry::Paper)
    }

    /// Stores `graphs` under a geometry of your choice.
    pub fn with_geometry(
        graphs: impl IntoIterator<Item = Laplacian>,
        geometry: Geometry,
    ) -> Result<Self> {
        let graphs: Vec<_> = graphs.into_iter().collect();
        let labels = (0..graphs.len()).collect();
        Self::with_labels(graphs, labels, geometry)
    }

    /// Stores `graphs` with one label each.
    pub fn with_labels(
        graphs: impl IntoIterator<Item = Laplacian>,
        labels: Vec<usize>,
        geometry: Geometry,
    ) -> Result<Self> {
        let graphs: Vec<_> = graphs.into_iter().collect();
        Error::check_length("the list of labels", graphs.len(), labels.len())?;
        let next_label = labels.iter().max().ok_or(Error::NoMemories)?.saturating_add(1);
        geometry.check_count(graphs.len())?;
        let memory = Self { graphs, labels, next_label, geometry, derived: Derived::default() };
        memory.graphs.iter().try_for_each(|graph| memory.check(graph))?;
        Ok(memory)
    }

    /// Stores one more graph, under a new label, and returns its index.
    pub fn add(&mut self, graph: Laplacian) -> Result<usize> {
        self.add_labelled(graph, self.next_label)
    }

    /// Stores one more graph under `label`, and returns its index.
    pub fn add_labelled(&mut self, graph: Laplacian, label: usize) -> Result<usize> {
        self.check(&graph)?;
        self.geometry.check_count(self.graphs.len() + 1)?;
        self.graphs.push(graph);
        self.labels.push(label);
        self.next_label = self.next_label.max(label.saturating_add(1));
        self.derived = Derived::default();
        Ok(self.graphs.len() - 1)
    }

    /// Takes a graph out; later ones move down by one. Fails on the last one left.
    pub fn remove(&mut self, index: usize) -> Result<Laplacian> {
        self.check_index(index)?;
        if self.graphs.len() == 1 {
            return Err(Error::NoMemories);
        }
        self.labels.remove(index);
        self.derived = Derived::default();
        Ok(self.graphs.remove(index))
    }

    /// The stored graphs, in their own units.
    pub fn graphs(&self) -> &[Laplacian] {
        &self.graphs
    }

    /// Gives the stored graphs back.
    pub fn into_graphs(self) -> Vec<Laplacian> {
        self.graphs
    }

    /// The label of each stored graph.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// How distances are measured.
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// The number of nodes that every memory and query has.
    pub fn node_count(&self) -> usize {
        self.graphs[0].node_count()
    }

    /// Does now, on all cores, what the first query would otherwise have to.
    pub fn prepare(&self) -> Result<()> {
        self.space()?;
        self.typical_distance().map(drop)
    }

    /// The scale s: the median of d² over all pairs of memories or, above 64 memories, over a
    /// seeded sample of 2,016 pairs. If that is 0, the median of the non-zero d², or else 1.
    pub fn scale(&self) -> Result<f64> {
        Ok(self.typical_distance()?.powi(2))
    }

    /// √s, which stays finite where the [`scale`](Self::scale) would overflow.
    pub fn typical_distance(&self) -> Result<f64> {
        cached(&self.derived.typical_distance, || scale::typical_distance(self.space()?)).copied()
    }

    /// Takes `distance` for the [`typical_distance`](Self::typical_distance) until the next
    /// change, so that a saved memory need not compute it again.
    pub fn restore_typical_distance(&mut self, distance: f64) -> Result<()> {
        self.derived.typical_distance =
            Error::check_positive("the typical distance", distance)?.into();
        Ok(())
    }

    /// How far a memory is from the nearest one of another label, if there is one.
    ///
    /// The first call for each memory costs a search.
    pub fn separation(&self, index: usize) -> Result<Option<f64>> {
        self.check_index(index)?;
        let cells =
            self.derived.separations.get_or_init(|| vec![OnceLock::new(); self.graphs.len()]);
        let search = || {
            let need = Need { rival: self.rival_labels(), ..Need::within(0.0) };
            let found = self.space()?.around_mixture(&[(index, 1.0)], need, Solver::Fast)?;
            // A copy under another label may come first, with this memory as its rival.
            Ok(found.rival.map(|rival| rival.distance))
        };
        cached(&cells[index], search).copied()
    }

    fn space(&self) -> Result<Space<'_>> {
        let fit = || Fitted::new(&self.graphs, &self.labels, self.geometry).map(Arc::new);
        let fitted = cached(&self.derived.fitted, fit)?;
        Ok(Space { graphs: &self.graphs, geometry: self.geometry, fitted })
    }

    /// The labels, unless there is only one and so no rival to look for.
    fn rival_labels(&self) -> Option<&[usize]> {
        self.labels.iter().any(|&label| label != self.labels[0]).then_some(&self.labels)
    }

    fn check(&self, graph: &Laplacian) -> Result<()> {
        Error::check_size(self.node_count(), graph.node_count())?;
        self.geometry.scale_of(graph).map(drop)
    }

    fn check_index(&self, index: usize) -> Result<()> {
        let count = self.graphs.len();
        if index < count { Ok(()) } else { Err(Error::NoSuchMemory { index, count }) }
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Memory")
            .field("graphs", &self.graphs.len())
            .field("nodes", &self.node_count())
            .field("geometry", &self.geometry)
            .finish()
    }
}
