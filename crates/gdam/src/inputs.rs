//! Graphs on their way in, and the one path that they all take.

use std::path::PathBuf;
use std::sync::Arc;

use gdam_core::Progress;
use gdam_datasets::{chain_graph, correlation_graph, signed_correlation_graph};
use gdam_io::{Builders, Entry, Loader, NamedGraph, ReadOptions, Recipe, Remedy, Weight};
use gdam_store::Store;

use crate::error::refuse;
use crate::{Job, Result};

const BUILDERS: Builders = Builders {
    contacts: chain_graph,
    correlations: |samples, channels, neighbours| match neighbours {
        Some(_) => correlation_graph(samples, channels, neighbours),
        None => signed_correlation_graph(samples, channels),
    },
};

/// A stack of matrices becomes graphs in pieces of about this many entries.
const PIECE_ENTRIES: usize = 1 << 20;

/// Makes graphs from data in memory, through the [`Loader`] that has the reading options.
pub type Maker<'a, T> = Box<dyn FnOnce(&mut Loader) -> gdam_io::Result<Vec<T>> + Send + 'a>;

/// One part of some [`Inputs`].
pub enum Input<'a> {
    /// Files, folders, or `-` for standard input.
    Paths(Vec<PathBuf>),
    /// Graphs that have IDs and labels.
    Entries(Maker<'a, Entry>),
    /// Graphs that have none. They are numbered, unless [`Inputs::ids`] names them.
    Graphs(Maker<'a, NamedGraph>),
}

/// Graphs to store or to ask with, and how to read them.
#[derive(Default)]
pub struct Inputs<'a> {
    /// The graphs, in order.
    pub parts: Vec<Input<'a>>,
    /// What these leave open is taken from the memory.
    pub options: ReadOptions,
    /// An ID for each graph, in place of its own.
    pub ids: Option<Vec<String>>,
    /// A label for each graph, in place of its own.
    pub labels: Option<Vec<String>>,
    /// The ID of the only graph in the files, from which a pattern then takes its label.
    pub id: Option<String>,
    /// Files among the paths that are no graphs, such as a list of nodes.
    pub skipped: Vec<PathBuf>,
}

/// What graphs are read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Storing,
    Asking,
    /// Asking, where each query's label is known.
    Labelled,
}

impl<'a> Inputs<'a> {
    /// The graphs in these files and folders.
    pub fn paths(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self { parts: vec![Input::Paths(paths)], ..Self::default() }
    }

    /// Graphs that were read or built before.
    pub fn entries(entries: Vec<Entry>) -> Self {
        let conform = |loader: &mut Loader| {
            let one = |entry: Entry| Ok(Entry { graph: loader.graph(entry.graph)?, ..entry });
            entries.into_iter().map(one).collect()
        };
        Self { parts: vec![Input::Entries(Box::new(conform))], ..Self::default() }
    }

    /// Weight matrices of `order` rows, one after another. Their rows are called `nodes`, or else
    /// `0` to `order − 1`. A row and column of NaN is an unseen node.
    pub fn stack<T: Weight>(values: &'a [T], order: usize, nodes: Option<Arc<[String]>>) -> Self {
        let size = order.saturating_mul(order).max(1);
        let slices = (PIECE_ENTRIES / size).max(rayon::current_num_threads());
        let is_several = values.len() > size;
        let piece = |(piece, values): (usize, &'a [T])| {
            let (nodes, first) = (nodes.clone(), is_several.then_some(piece * slices));
            Input::Graphs(Box::new(move |loader| loader.stack(nodes.as_ref(), order, values, first)))
        };
        let parts = values.chunks(size.saturating_mul(slices)).enumerate().map(piece).collect();
        Self { parts, ..Self::default() }
    }

    /// Sets reading options by the names of the command's flags, such as `("by", "carrier")`.
    pub fn with<'s>(mut self, options: impl IntoIterator<Item = (&'s str, &'s str)>) -> Result<Self> {
        options.into_iter().try_for_each(|(name, value)| self.options.set(name, value))?;
        Ok(self)
    }

    /// Reads the graphs for no memory in particular.
    pub fn read(self, job: &Job) -> Result<Vec<Entry>> {
        self.collect(None, Purpose::Labelled, job)
    }

    pub(crate) fn collect(
        self,
        store: Option<&Store>,
        purpose: Purpose,
        job: &Job,
    ) -> Result<Vec<Entry>> {
        let mut all = Vec::new();
        self.stream(store, purpose, job, &mut |mut entries| {
            all.append(&mut entries);
            Ok(())
        })?;
        Ok(all)
    }

    /// Hands the graphs on in batches, and returns what a store of them should remember.
    pub(crate) fn stream(
        self,
        store: Option<&Store>,
        purpose: Purpose,
        job: &Job,
        then: &mut dyn FnMut(Vec<Entry>) -> Result<()>,
    ) -> Result<Recipe> {
        let mut loader = self.loader(store, purpose, job.progress())?;
        let mut names = Names { ids: self.ids, labels: self.labels, count: 0 };
        let mut number = store.map_or(0, Store::len);
        for part in self.parts {
            job.progress().check()?;
            match part {
                Input::Paths(paths) => loader.stream(&paths, |batch| then(names.given(batch)))?,
                Input::Entries(make) => then(names.given(make(&mut loader)?))?,
                Input::Graphs(make) => {
                    let mut entries = Vec::new();
                    for (place, graph) in (names.count..).zip(make(&mut loader)?) {
                        let id = match (store, purpose) {
                            _ if names.ids.is_some() => String::new(),
                            (Some(store), Purpose::Storing) => free_number(store, &mut number)?,
                            _ => format!("query {place}"),
                        };
                        entries.push(Entry::new(id, graph));
                    }
                    then(names.given(entries))?;
                }
            }
        }
        names.check_lengths()?;
        loader.notes().into_iter().for_each(|note| job.note(note));
        Ok(loader.recipe())
    }

    fn loader<'p>(
        &self,
        store: Option<&Store>,
        purpose: Purpose,
        progress: &'p Progress,
    ) -> Result<Loader<'p>> {
        let mut loader = match store {
            Some(store) if !store.is_empty() => {
                let (recipe, nodes) = (recipe_in(store), store.node_names()?);
                Loader::for_store(&self.options, &recipe, nodes, BUILDERS, progress)?
            }
            // An empty memory's options are as good as given: the first graphs must fit them.
            Some(store) => Loader::new(&self.options.or_given(&recipe_in(store))?, BUILDERS, progress)?,
            None => Loader::new(&self.options, BUILDERS, progress)?,
        };
        if purpose == Purpose::Asking || self.labels.is_some() {
            loader = loader.unlabelled();
        }
        if let Some(id) = &self.id {
            loader = loader.with_id(id);
        }
        Ok(self.skipped.iter().fold(loader, Loader::except))
    }
}

pub(crate) fn recipe_in(store: &Store) -> Recipe {
    Recipe::from_stored(store.settings().recipe.iter().map(|(name, value)| (name, value)))
}

/// What a store that is built with `options` remembers.
pub(crate) fn recipe_of(options: &ReadOptions) -> Result<Recipe> {
    Ok(Loader::new(options, BUILDERS, Progress::unwatched())?.recipe())
}

/// The lowest number from `next` on that is no graph's ID.
fn free_number(store: &Store, next: &mut usize) -> Result<String> {
    while store.find(&next.to_string())?.is_some() {
        *next += 1;
    }
    *next += 1;
    Ok((*next - 1).to_string())
}

/// The IDs and labels that the caller gave, and how many graphs have come.
struct Names {
    ids: Option<Vec<String>>,
    labels: Option<Vec<String>>,
    count: usize,
}

impl Names {
    /// A given label comes first, then the graph's own, then its ID. Graphs beyond the end of a
    /// list are only counted, for [`check_lengths`](Self::check_lengths).
    fn given(&mut self, mut entries: Vec<Entry>) -> Vec<Entry> {
        let first = self.count;
        self.count += entries.len();
        let listed = [&self.ids, &self.labels].into_iter().flatten().map(Vec::len).min();
        entries.truncate(listed.unwrap_or(usize::MAX).saturating_sub(first));
        for (place, entry) in (first..).zip(&mut entries) {
            if let Some(ids) = &self.ids {
                if entry.label == entry.id {
                    entry.label.clone_from(&ids[place]);
                }
                entry.id.clone_from(&ids[place]);
            }
            if let Some(labels) = &self.labels {
                entry.label.clone_from(&labels[place]);
            }
        }
        entries
    }

    fn check_lengths(&self) -> Result<()> {
        for (name, list) in [("ids", &self.ids), ("labels", &self.labels)] {
            if let Some(list) = list.as_ref().filter(|list| list.len() != self.count) {
                let fact = format!(" has {} values for {} graphs", list.len(), self.count);
                refuse!(Remedy::Option(name), fact);
            }
        }
        Ok(())
    }
}
