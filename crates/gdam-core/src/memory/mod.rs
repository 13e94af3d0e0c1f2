//! The associative memory: what it holds, and what can be asked of it.

mod dynamics;
mod fit;
mod index;
mod partial;
mod query;
mod recall;
mod rows;
mod settled;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::OnceLock;

pub use self::fit::Fit;
pub use self::index::Index;
pub use self::partial::Partial;
pub use self::recall::{Match, Outcome, Recall, RecallOptions};
pub use self::rows::Rows;
use crate::{Error, Geometry, HIDDEN, Laplacian, Neighbour, Result, Solver, Temperature, View};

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
/// A memory owns its graphs, and changes are cheap. [`prepare`](Self::prepare) fits the geometry
/// and gives the [`Index`] that answers; each query here is short for those two steps.
#[derive(Clone)]
pub struct Memory {
    /// Never empty, and all of one size.
    graphs: Vec<Laplacian>,
    labels: Vec<usize>,
    /// Above every label in use.
    next_label: usize,
    geometry: Geometry,
    /// Kept from one change to the next.
    fitted: OnceLock<(Fit, Rows)>,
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
        labels.iter().try_for_each(|&label| check_label(label))?;
        let memory = Self { graphs, labels, next_label, geometry, fitted: OnceLock::new() };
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
        check_label(label)?;
        self.graphs.push(graph);
        self.labels.push(label);
        self.next_label = self.next_label.max(label.saturating_add(1));
        self.fitted.take();
        Ok(self.graphs.len() - 1)
    }

    /// Takes a graph out; later ones move down by one. Fails on the last one left.
    pub fn remove(&mut self, index: usize) -> Result<Laplacian> {
        self.check_index(index)?;
        if self.graphs.len() == 1 {
            return Err(Error::NoMemories);
        }
        self.labels.remove(index);
        self.fitted.take();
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

    /// Fits the geometry on all cores, unless that has been done since the last change.
    pub fn prepare(&self) -> Result<Index<'_>> {
        let view = View::new(&self.graphs, &self.labels);
        // `get_or_init` alone would block, which a rayon task that waits on others must not.
        let (fit, rows) = match self.fitted.get() {
            Some(fitted) => fitted,
            None => {
                let fit = Fit::new(view, self.geometry)?;
                let rows = Rows::new(view, &fit)?;
                self.fitted.get_or_init(|| (fit, rows))
            }
        };
        Index::new(view, fit, rows)
    }

    /// The scale s: the square of the [`typical_distance`](Self::typical_distance).
    pub fn scale(&self) -> Result<f64> {
        Ok(self.typical_distance()?.powi(2))
    }

    /// [`Fit::typical_distance`], which stays finite where the scale would overflow.
    pub fn typical_distance(&self) -> Result<f64> {
        Ok(self.prepare()?.fit().typical_distance())
    }

    /// Iterates from `query` to a fixed point, with the default [`RecallOptions`].
    pub fn recall(&self, query: &Laplacian) -> Result<Recall> {
        self.recall_with(query, &RecallOptions::default())
    }

    /// As [`Index::recall`].
    pub fn recall_with(&self, query: &Laplacian, options: &RecallOptions) -> Result<Recall> {
        self.prepare()?.recall(query, options)
    }

    /// As [`Index::recall_many`].
    pub fn recall_many(
        &self,
        queries: &[Laplacian],
        options: &RecallOptions,
    ) -> Result<Vec<Recall>> {
        self.prepare()?.recall_many(queries, options)
    }

    /// As [`Index::nearest`].
    pub fn nearest(
        &self,
        query: &Laplacian,
        count: usize,
        solver: Solver,
    ) -> Result<Vec<Neighbour>> {
        self.prepare()?.nearest(query, count, solver)
    }

    /// As [`Index::distances`], for one query.
    pub fn distances(&self, query: &Laplacian, solver: Solver) -> Result<Vec<f64>> {
        Ok(self.prepare()?.distances(&[query], solver)?.swap_remove(0))
    }

    /// As [`Index::gibbs_weights`].
    pub fn gibbs_weights(&self, query: &Laplacian, options: &RecallOptions) -> Result<Vec<f64>> {
        self.prepare()?.gibbs_weights(query, options)
    }

    /// As [`Index::step`].
    pub fn step(&self, query: &Laplacian, options: &RecallOptions) -> Result<Laplacian> {
        self.prepare()?.step(query, options)
    }

    /// As [`Index::energy`].
    pub fn energy(&self, query: &Laplacian, options: &RecallOptions) -> Result<f64> {
        self.prepare()?.energy(query, options)
    }

    /// As [`Index::signal_energy`].
    pub fn signal_energy(
        &self,
        query: &Laplacian,
        signal: &[f64],
        temperature: Temperature,
    ) -> Result<f64> {
        self.prepare()?.signal_energy(query, signal, temperature)
    }

    /// As [`Index::sweep`].
    pub fn sweep(
        &self,
        query: &Laplacian,
        temperatures: &[Temperature],
        options: &RecallOptions,
    ) -> Result<Vec<usize>> {
        self.prepare()?.sweep(query, temperatures, options)
    }

    fn check(&self, graph: &Laplacian) -> Result<()> {
        graph.check_like(self.node_count(), self.graphs[0].is_directed())?;
        self.geometry.scale_of(graph).map(drop)
    }

    fn check_index(&self, index: usize) -> Result<()> {
        let count = self.graphs.len();
        if index < count { Ok(()) } else { Err(Error::NoSuchMemory { index, count }) }
    }
}

fn check_label(label: usize) -> Result<()> {
    let (what, requirement) = ("a label", "below usize::MAX, which hides a graph");
    match label {
        HIDDEN => Err(Error::InvalidValue { what, value: label as f64, requirement }),
        _ => Ok(()),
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
