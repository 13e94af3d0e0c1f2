//! A store's graphs as `gdam-core` reads them.

use std::borrow::Cow;
use std::ops::Range;

use gdam_core::{Calibration, Fit, Graphs, Index, Laplacian, Progress, View};

use crate::contents::Contents;
use crate::part::Heap;
use crate::store::cached;
use crate::{Error, Result, Store};

/// Graphs with their labels. Each is decoded and checked when it is asked for.
pub struct Searchable {
    contents: Contents,
    /// The store's index of graph 0 here.
    first: usize,
    labels: Vec<usize>,
    dead_nodes: usize,
}

impl Searchable {
    pub fn new(contents: &Contents, dead_nodes: usize) -> Result<Self> {
        Ok(Self { contents: contents.clone(), first: 0, labels: contents.labels()?, dead_nodes })
    }

    /// Just some graphs, removed or not, at a cost that does not grow with the others.
    pub fn window(contents: &Contents, indices: Range<usize>) -> Result<Self> {
        let labels = indices.clone().map(|index| contents.label(index)).collect::<Result<_>>()?;
        Ok(Self { contents: contents.clone(), first: indices.start, labels, dead_nodes: 0 })
    }

    pub fn view<'a>(&'a self, progress: &'a Progress) -> View<'a> {
        View { graphs: self, labels: &self.labels, progress }
    }
}

impl Graphs for Searchable {
    fn node_count(&self) -> usize {
        self.contents.node_count()
    }

    fn live_node_count(&self) -> usize {
        self.node_count() - self.dead_nodes
    }

    fn is_directed(&self) -> bool {
        self.contents.settings.directed
    }

    fn graph(&self, index: usize) -> gdam_core::Result<Cow<'_, Laplacian>> {
        match self.contents.graph(self.first.saturating_add(index)) {
            Ok(graph) => Ok(Cow::Owned(graph)),
            Err(Error::Method(error)) => Err(error),
            Err(error) => Err(gdam_core::Error::Unreadable(error.to_string())),
        }
    }
}

impl Store {
    /// Whether [`prepared`](Self::prepared) has nothing to do.
    pub fn is_prepared(&self) -> bool {
        let contents = self.contents();
        self.is_empty()
            || (matches!(contents.model(), Ok(Some(_))) && contents.has_rows() && !self.is_due())
    }

    /// The store, ready to be searched.
    ///
    /// A file holds its fit, so this has work to do only after a change in memory, or for a file
    /// from another version of gdam. Then it may renumber graphs and nodes, so bring queries onto
    /// the nodes of the result.
    pub fn prepared(&self, progress: &Progress) -> Result<Self> {
        if self.is_prepared() {
            return Ok(self.clone());
        }
        let (mut contents, heap) = (self.contents().clone(), &mut Heap::default());
        match self.contents().model()? {
            _ if self.is_due() => contents = contents.rebuilt_in_memory(progress)?,
            Some((fit, _)) => contents.add_rows(fit, heap, progress)?,
            None => contents = contents.refitted(heap, progress)?,
        }
        Ok(self.holding(contents))
    }

    /// The number of each graph's label, or [`HIDDEN`](gdam_core::HIDDEN) for a removed graph.
    pub fn labels(&self) -> Result<&[usize]> {
        Ok(&self.searchable()?.labels)
    }

    /// The graphs and their [`labels`](Self::labels). It needs no fit.
    pub fn view<'a>(&'a self, progress: &'a Progress) -> Result<View<'a>> {
        Ok(self.searchable()?.view(progress))
    }

    /// What answers queries. Fails unless the store is [`prepared`](Self::prepared) and has graphs.
    pub fn index<'a>(&'a self, progress: &'a Progress) -> Result<Index<'a>> {
        self.index_among(self.labels()?, progress)
    }

    /// The same for a copy of the [`labels`](Self::labels) in which more graphs are hidden.
    pub fn index_among<'a>(
        &'a self,
        labels: &'a [usize],
        progress: &'a Progress,
    ) -> Result<Index<'a>> {
        let fit = self.fit()?;
        let rows = cached(&self.state.rows, || self.contents().rows(fit, progress))?;
        Ok(Index::new(View { labels, ..self.view(progress)? }, fit, rows)?)
    }

    /// What the geometry has learnt. Fails as [`index`](Self::index) does.
    pub fn fit(&self) -> Result<&Fit> {
        Ok(&self.model()?.0)
    }

    /// What verdicts are judged by. Fails as [`index`](Self::index) does.
    pub fn calibration(&self) -> Result<&Calibration> {
        Ok(&self.model()?.1)
    }

    fn model(&self) -> Result<&(Fit, Calibration)> {
        if self.is_empty() {
            return Err(gdam_core::Error::NoMemories.into());
        }
        self.contents().model()?.filter(|_| self.is_prepared()).ok_or(Error::Unprepared)
    }

    /// The writers of a file decide when it is compacted, so all its readers answer alike.
    fn is_due(&self) -> bool {
        self.source.is_none() && self.contents().has_drifted()
    }

    fn searchable(&self) -> Result<&Searchable> {
        cached(&self.state.searchable, || {
            Searchable::new(self.contents(), self.dead_nodes()?.len())
        })
    }
}
