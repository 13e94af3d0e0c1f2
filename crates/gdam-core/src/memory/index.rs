//! Fitted graphs, ready for queries.

use crate::geometry::{Found, Need, Stored};
use crate::{Error, Fit, Geometry, Laplacian, Progress, Result, Rows, Solver, View};

/// Graphs, a [`Fit`] and their [`Rows`], all borrowed: the thing that answers queries.
///
/// A query may have [unseen](Laplacian::unseen) nodes. Its first step is then taken on the nodes
/// that it has seen; the later steps, and the recalled graph, are over all nodes.
///
/// ```
/// use gdam_core::{Fit, Geometry, HIDDEN, Index, Laplacian, Rows, Solver, View};
///
/// let edge = |weight| Laplacian::from_edges(2, [(0, 1, weight)]);
/// let graphs = vec![edge(1.0)?, edge(2.0)?, edge(4.0)?];
/// let view = View::new(&graphs, &[0, 1, 2]);
/// let fit = Fit::new(view, Geometry::Paper)?;
/// let rows = Rows::new(view, &fit)?;
/// let index = Index::new(view, &fit, &rows)?;
/// assert_eq!(index.nearest(&edge(2.1)?, 1, Solver::Fast)?[0].index, 1);
///
/// let without_it = index.with_labels(&[0, HIDDEN, 2])?;
/// assert_eq!(without_it.nearest(&edge(2.1)?, 1, Solver::Fast)?[0].index, 0);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Index<'a> {
    pub(super) stored: Stored<'a>,
    pub(super) fit: &'a Fit,
    count: usize,
    label_count: usize,
}

impl<'a> Index<'a> {
    /// Fails if no graph is visible, or `rows` are not those of `view` under `fit`.
    pub fn new(view: View<'a>, fit: &'a Fit, rows: &'a Rows) -> Result<Self> {
        Error::check_length("the list of rows", view.labels.len(), rows.len())?;
        Error::check_length("a row", fit.row_bytes(), rows.width())?;
        view.visible().next().ok_or(Error::NoMemories)?;
        let (count, label_count) = (view.visible().count(), view.label_count());
        Ok(Self { stored: Stored { view, rows }, fit, count, label_count })
    }

    /// The same graphs under the same fit, with other labels: a way to hide some.
    pub fn with_labels(self, labels: &'a [usize]) -> Result<Self> {
        Self::new(View { labels, ..self.view() }, self.fit, self.stored.rows)
    }

    /// The same, with its work counted in, and cancelled by, `progress`.
    pub fn watched_by(mut self, progress: &'a Progress) -> Self {
        self.stored.view.progress = progress;
        self
    }

    /// The graphs and their labels.
    pub fn view(&self) -> View<'a> {
        self.stored.view
    }

    /// What the geometry has learnt.
    pub fn fit(&self) -> &'a Fit {
        self.fit
    }

    /// The graphs' rows.
    pub fn rows(&self) -> &'a Rows {
        self.stored.rows
    }

    /// How distances are measured.
    pub fn geometry(&self) -> Geometry {
        self.fit.geometry()
    }

    /// The number of visible graphs, at least 1.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of different labels among them.
    pub fn label_count(&self) -> usize {
        self.label_count
    }

    /// The labels, unless there is only one and so no rival to look for.
    pub(crate) fn rival_labels(&self) -> Option<&'a [usize]> {
        (self.label_count > 1).then_some(self.view().labels)
    }

    pub(super) fn check(&self, query: &Laplacian) -> Result<()> {
        query.check_like(self.view().node_count(), self.view().graphs.is_directed())?;
        self.geometry().scale_of(query).map(drop)
    }

    pub(crate) fn around(
        &self,
        queries: &[&Laplacian],
        need: Need,
        solver: Solver,
    ) -> Result<Vec<Found>> {
        queries.iter().try_for_each(|query| self.check(query))?;
        let found = self.fit.model.around(self.stored, queries, need, solver)?;
        if found.len() < queries.len() || found.iter().any(|found| found.neighbours.is_empty()) {
            return Err(Error::Unreadable("the rows do not belong to the graphs".into()));
        }
        Ok(found)
    }

    pub(super) fn search(&self, query: &Laplacian, need: Need, solver: Solver) -> Result<Found> {
        Ok(self.around(&[query], need, solver)?.swap_remove(0))
    }

    /// Σ wᵢ Lᵢ with each Lᵢ at the geometry's scale, divided by `unit`.
    pub(super) fn mixture(&self, shares: &[(usize, f64)], unit: f64) -> Result<Laplacian> {
        self.stored.mixture(self.geometry(), shares, unit)
    }

    pub(super) fn resolution(&self, index: usize) -> Result<f64> {
        self.fit.model.resolution(&*self.view().graph(index)?)
    }
}
