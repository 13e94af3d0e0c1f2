//! A snapshot of named graphs, and what can be looked up in it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gdam_core::{Geometry, Laplacian, Rows};

use crate::contents::Contents;
use crate::nodes::{Shown, dead_nodes};
use crate::search::Searchable;
use crate::segment::{Key, Table};
use crate::{Entry, Error, Result, Settings, Snapshot, node_order};

/// Named graphs over one set of named nodes. It never changes, and clones share it.
///
/// A graph has an *index* and a node has a *number*, by which `gdam-core` knows them. Both are
/// given out in order of arrival, and are not given out again after a removal. A compaction closes
/// the gaps, so they mean something for one snapshot only.
///
/// The bytes of a file are checked when they are first read, so any look-up can report damage.
#[derive(Clone)]
pub struct Store {
    pub(crate) state: Arc<State>,
    /// The file that this is a snapshot of.
    pub(crate) source: Option<(Arc<Path>, Snapshot)>,
    /// What each file held when this store, or one that it was made from, last read or saved it.
    pub(crate) known_files: Arc<[(PathBuf, Snapshot)]>,
    pub(crate) is_format_1: bool,
}

/// The contents, and the tables that follow from them, each made when it is first needed.
pub(crate) struct State {
    contents: Contents,
    dead_nodes: OnceLock<Vec<usize>>,
    shown: OnceLock<Shown>,
    pub searchable: OnceLock<Searchable>,
    pub rows: OnceLock<Rows>,
}

impl State {
    fn new(contents: Contents) -> Arc<Self> {
        let (dead_nodes, shown, searchable, rows) = Default::default();
        Arc::new(Self { contents, dead_nodes, shown, searchable, rows })
    }
}

/// Unlike `get_or_init` this never blocks, which a rayon task that waits on other tasks must not.
pub(crate) fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}

impl Store {
    /// An empty store in memory.
    pub fn new(settings: Settings) -> Self {
        Self::of(Contents::empty(settings.into()))
    }

    /// The geometry, the direction and the recipe.
    pub fn settings(&self) -> &Settings {
        &self.contents().settings
    }

    /// How distances are measured.
    pub fn geometry(&self) -> Geometry {
        self.settings().geometry
    }

    /// Whether the graphs are directed.
    pub fn is_directed(&self) -> bool {
        self.settings().directed
    }

    /// Whether some graph has a negative weight.
    pub fn has_signed(&self) -> bool {
        self.contents().signed > 0
    }

    /// Whether this was read from format 1, and has not been changed since.
    pub fn is_format_1(&self) -> bool {
        self.is_format_1
    }

    /// What [`open_at`](Self::open_at) takes to open this again, unless it has no file or has been
    /// changed in memory.
    pub fn source(&self) -> Option<(&Path, Snapshot)> {
        self.source.as_ref().map(|(path, snapshot)| (&**path, *snapshot))
    }

    /// The number of graphs.
    pub fn len(&self) -> usize {
        self.contents().len()
    }

    /// Whether there are no graphs.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The index of each graph, from the earliest added to the latest.
    pub fn indices(&self) -> Result<Vec<usize>> {
        let removed = self.contents().removals()?;
        Ok((0..removed.len()).filter(|&index| !removed[index]).collect())
    }

    /// The index of the graph that was added last. Unlike [`indices`](Self::indices), this does
    /// not look at the earlier ones.
    pub fn latest(&self) -> Result<Option<usize>> {
        for index in (0..self.contents().counts().of(Table::Ids)).rev() {
            if !self.contents().is_removed(index)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The index of the graph with this ID.
    pub fn find(&self, id: &str) -> Result<Option<usize>> {
        self.contents().find(Key::new(id))
    }

    /// The ID of a graph.
    pub fn id(&self, index: usize) -> Result<&str> {
        self.contents().name(Table::Ids, index)
    }

    /// The label of a graph.
    pub fn label(&self, index: usize) -> Result<&str> {
        self.contents().name(Table::Labels, self.contents().label(index)?)
    }

    /// A graph over the store's node numbers.
    pub fn graph(&self, index: usize) -> Result<Laplacian> {
        self.contents().graph(index)
    }

    /// A graph over just the nodes that it named, in [`node_order`].
    pub fn entry(&self, index: usize) -> Result<Entry> {
        let segment = self.contents().segment(Table::Ids, index)?;
        let numbers = segment.node_numbers(segment.record(index)?.node_list)?;
        let names = numbers.into_iter().map(|node| self.contents().name(Table::Nodes, node));
        let names = names.collect::<Result<Vec<_>>>()?;
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by(|&a, &b| node_order(names[a], names[b]));
        let mut graph = segment.graph(index, self.is_directed(), None)?;
        if !order.is_sorted() {
            graph = graph.induced(&order)?;
        }
        self.named(index, order.iter().map(|&node| names[node].to_owned()).collect(), graph)
    }

    /// The graph with this ID, over all the [`node_names`](Self::node_names).
    pub fn get(&self, id: &str) -> Result<Entry> {
        let index = self.find(id)?.ok_or_else(|| Error::UnknownId { id: id.to_owned() })?;
        self.named(index, self.node_names()?.clone(), self.in_user_order(&self.graph(index)?)?)
    }

    /// How many node numbers are given out. Some may belong to nodes that only removed graphs name.
    pub fn node_count(&self) -> usize {
        self.contents().node_count()
    }

    /// The nodes that the graphs name, in [`node_order`].
    pub fn node_names(&self) -> Result<&Arc<[String]>> {
        Ok(&self.shown()?.names)
    }

    /// The number of each of these nodes, if some graph names it.
    pub fn node_numbers(&self, names: &[String]) -> Result<Vec<Option<usize>>> {
        let dead = self.dead_nodes()?;
        let number = |name| {
            let number = self.contents().number(Table::Nodes, Key::new(name))?;
            Ok(number.filter(|number| dead.binary_search(number).is_err()))
        };
        names.iter().map(number).collect()
    }

    /// A graph over the store's node numbers, as one over its [`node_names`](Self::node_names).
    pub fn in_user_order(&self, graph: &Laplacian) -> Result<Laplacian> {
        let Shown { names, places } = self.shown()?;
        Ok(graph.renumbered(names.len(), places)?)
    }

    /// What each file held when this store last read or saved it. [`save`](Self::save) checks
    /// that, and [`to_bytes`](Self::to_bytes) leaves it out.
    pub fn known_files(&self) -> &[(PathBuf, Snapshot)] {
        &self.known_files
    }

    /// The store with the [`known_files`](Self::known_files) of the one that it is a copy of.
    #[must_use]
    pub fn knowing(self, files: Vec<(PathBuf, Snapshot)>) -> Self {
        Self { known_files: files.into(), ..self }
    }

    pub(crate) fn of(contents: Contents) -> Self {
        let state = State::new(contents);
        Self { state, source: None, known_files: Arc::default(), is_format_1: false }
    }

    /// The same graphs, held in another way.
    pub(crate) fn holding(&self, contents: Contents) -> Self {
        Self { state: State::new(contents), ..self.clone() }
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.state.contents
    }

    pub(crate) fn dead_nodes(&self) -> Result<&Vec<usize>> {
        cached(&self.state.dead_nodes, || dead_nodes(self.contents()))
    }

    fn shown(&self) -> Result<&Shown> {
        cached(&self.state.shown, || Shown::new(self.contents(), self.dead_nodes()?))
    }

    fn named(&self, index: usize, nodes: Arc<[String]>, graph: Laplacian) -> Result<Entry> {
        let (id, label) = (self.id(index)?.to_owned(), self.label(index)?.to_owned());
        Ok(Entry { id, label: Some(label), nodes, graph })
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Store")
            .field("graphs", &self.len())
            .field("settings", self.settings())
            .field("source", &self.source)
            .finish_non_exhaustive()
    }
}
