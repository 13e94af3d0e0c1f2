//! Graphs on their way in, and the one path that they all take.

use std::path::PathBuf;
use std::sync::Arc;

use gdam_core::Progress;
use gdam_datasets::{chain_graph, correlation_graph, signed_correlation_graph};
use gdam_io::{
    Builders, Entry, Loader, MAX_GRAPHS, NamedGraph, ReadOptions, Real, Recipe, Remedy, StoreNodes,
};
use gdam_store::Store;

use crate::error::refuse;
use crate::naming::Names;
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
    /// Graphs with IDs and labels. Those with an empty ID are numbered.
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
    /// For each graph, the nodes that it has seen. It then names those, and its others are unseen.
    pub seen: Option<Vec<Vec<String>>>,
    /// The ID of the only graph in the files, from which a pattern then takes its label.
    pub id: Option<String>,
    /// Files among the paths that are no graphs, such as a list of nodes.
    pub skipped: Vec<PathBuf>,
}

/// What graphs are read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// For the caller to look at. A graph without an ID gets none.
    Reading,
    Storing,
    Asking,
    /// Asking, where each query's label is known.
    Labelled,
    /// Asking, where a table without rows is a graph without edges.
    Checking,
}

impl<'a> Inputs<'a> {
    /// The graphs in these files and folders.
    pub fn paths(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self { parts: vec![Input::Paths(paths)], ..Self::default() }
    }

    /// Graphs that were read or built before.
    pub fn entries(entries: Vec<Entry>) -> Self {
        let make = |loader: &mut Loader| {
            let one = |entry: Entry| Ok(Entry { graph: loader.graph(entry.graph)?, ..entry });
            entries.into_iter().map(one).collect()
        };
        Self { parts: vec![Input::Entries(Box::new(make))], ..Self::default() }
    }

    /// Weight matrices of `order` rows, one after another. Their rows are called `nodes`, or else
    /// `0` to `order − 1`. A row and column of NaN is an unseen node.
    pub fn stack<T: Real>(
        values: &'a [T],
        order: usize,
        nodes: Option<Arc<[String]>>,
    ) -> Result<Self> {
        let size = order.saturating_mul(order).max(1);
        let slices = (PIECE_ENTRIES / size).max(rayon::current_num_threads());
        let is_several = values.len() > size;
        let piece = |(piece, values): (usize, &'a [T])| {
            let (nodes, first) = (nodes.clone(), is_several.then_some(piece * slices));
            Input::Graphs(Box::new(move |loader| {
                loader.stack(nodes.as_ref(), order, values, first)
            }))
        };
        if (values.len() / size) as u64 > MAX_GRAPHS {
            refuse!(format!(
                "the stack has {} graphs, but the limit is {MAX_GRAPHS}",
                values.len() / size
            ));
        }
        let parts = values.chunks(size.saturating_mul(slices)).enumerate().map(piece).collect();
        Ok(Self { parts, ..Self::default() })
    }

    /// Sets reading options by the names of the command's flags, such as `("by", "carrier")`.
    pub fn with<'s>(
        mut self,
        options: impl IntoIterator<Item = (&'s str, &'s str)>,
    ) -> Result<Self> {
        options.into_iter().try_for_each(|(name, value)| self.options.set(name, value))?;
        Ok(self)
    }

    /// Reads the graphs for no memory in particular.
    pub fn read(self, job: &Job) -> Result<Vec<Entry>> {
        self.collect(None, Purpose::Reading, job)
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
        // A store whose names are damaged says so when the graphs are aligned with it.
        let nodes =
            || store.and_then(|store| store.node_names().ok()).map_or(&[][..], |names| names);
        let new_loader = || self.loader(store, &nodes, purpose, job.progress());
        let (mut loader, labeller) =
            (new_loader()?, self.id.as_ref().map(|_| new_loader()).transpose()?);
        if labeller.is_some() {
            loader = loader.unlabelled();
        }
        let is_asked_to_label = self.options.label.is_some() || self.options.labels.is_some();
        let next_number = store.map_or(0, Store::len);
        let Self { parts, ids, labels, seen, id, .. } = self;
        let mut names = Names { ids, labels, seen, store, purpose, next_number, count: 0 };
        for part in parts {
            job.progress().check()?;
            let made = match part {
                Input::Paths(paths) => {
                    loader.stream(&paths, |mut batch| {
                        if let Some((id, labeller)) = id.as_ref().zip(labeller.as_ref()) {
                            if names.count + batch.len() > 1 {
                                refuse!(
                                    Remedy::Option("id"),
                                    " names one graph, but there are more"
                                );
                            }
                            batch = batch
                                .into_iter()
                                .map(|entry| Entry::new(id, entry.graph))
                                .collect();
                            labeller.label(&mut batch)?;
                        }
                        then(names.given(batch)?)
                    })?;
                    continue;
                }
                Input::Entries(make) => make(&mut loader)?,
                Input::Graphs(make) => {
                    make(&mut loader)?.into_iter().map(|graph| Entry::new("", graph)).collect()
                }
            };
            let mut entries = names.given(made)?;
            if is_asked_to_label {
                loader.label(&mut entries)?;
            } else if names.ids.is_some() && loader.gives_labels() {
                // A remembered pattern was for the names of files, which a caller's IDs may not fit.
                for entry in entries.iter_mut().filter(|entry| entry.label == entry.id) {
                    loader.label(std::slice::from_mut(entry)).ok();
                }
            }
            then(entries)?;
        }
        names.check_lengths()?;
        loader.notes().into_iter().for_each(|note| job.note(note));
        Ok(loader.recipe())
    }

    fn loader<'p>(
        &self,
        store: Option<&Store>,
        nodes: StoreNodes<'p>,
        purpose: Purpose,
        progress: &'p Progress,
    ) -> Result<Loader<'p>> {
        let mut loader = match store {
            Some(store) if !store.is_empty() => {
                Loader::for_store(&self.options, &recipe_in(store), nodes, BUILDERS, progress)?
            }
            // An empty memory's options are as good as given: the first graphs must fit them.
            Some(store) => {
                Loader::new(&self.options.or_given(&recipe_in(store))?, BUILDERS, progress)?
            }
            None => Loader::new(&self.options, BUILDERS, progress)?,
        };
        if matches!(purpose, Purpose::Asking | Purpose::Checking) || self.labels.is_some() {
            loader = loader.unlabelled();
        }
        if purpose == Purpose::Checking {
            loader = loader.allowing_empty();
        }
        Ok(self.skipped.iter().fold(loader, Loader::except))
    }
}

pub(crate) fn recipe_in(store: &Store) -> Recipe {
    Recipe::from_stored(store.settings().recipe.iter().map(|(name, value)| (name, value)))
}
