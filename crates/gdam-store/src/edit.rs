//! Changing a store, in memory or in its file.

use std::path::Path;
use std::sync::Arc;

use gdam_core::{Geometry, Progress};

use crate::change::Change;
use crate::contents::Contents;
use crate::file::{Lock, Writer};
use crate::part::{Heap, Sink};
use crate::segment::Table;
use crate::{Entry, Error, Result, Settings, Store};

/// Changes that take effect together at [`commit`](Self::commit), or not at all.
///
/// An edit of a file waits for its turn, and other writers wait until it is committed or dropped.
/// After a step has failed, all later ones fail too.
#[must_use = "nothing changes until it is committed"]
pub struct Edit<'a> {
    before: Store,
    change: Change,
    target: Target,
    progress: &'a Progress,
    compacts: bool,
    has_failed: bool,
}

enum Target {
    Memory(Heap),
    File(Box<Writer>),
}

impl Target {
    fn sink(&mut self) -> &mut dyn Sink {
        match self {
            Self::Memory(heap) => heap,
            Self::File(writer) => writer.sink(),
        }
    }
}

impl Store {
    /// Begins an edit in memory, which leaves any file alone. It fits nothing: that waits for
    /// [`prepared`](Self::prepared).
    pub fn edit<'a>(&self, progress: &'a Progress) -> Edit<'a> {
        Edit::new(self.clone(), Target::Memory(Heap::default()), progress)
    }
}

impl<'a> Edit<'a> {
    /// Begins an edit of the store at `path`.
    pub fn open(path: impl AsRef<Path>, progress: &'a Progress) -> Result<Self> {
        let lock = Lock::new(path.as_ref(), progress)?;
        Self::of_file(lock.read(None)?, lock, progress)
    }

    /// The same, but a missing store is created with `settings`.
    pub fn open_or_create(
        path: impl AsRef<Path>,
        settings: Settings,
        progress: &'a Progress,
    ) -> Result<Self> {
        let lock = Lock::new(path.as_ref(), progress)?;
        let before = if lock.has_file() { lock.read(None)? } else { Store::new(settings) };
        Self::of_file(before, lock, progress)
    }

    /// Begins a new store. A file at `path` is an error, unless `overwrite` is set.
    pub fn create(
        path: impl AsRef<Path>,
        settings: Settings,
        overwrite: bool,
        progress: &'a Progress,
    ) -> Result<Self> {
        let lock = Lock::new(path.as_ref(), progress)?;
        if lock.has_file() && !overwrite {
            return Err(Error::Exists { path: path.as_ref().to_owned() });
        }
        Self::of_file(Store::new(settings), lock, progress)
    }

    /// As [`open`](Self::open) for the file that `store` is a snapshot of. If that has not changed
    /// since, nothing is read again.
    pub fn resume(store: &Store, progress: &'a Progress) -> Result<Self> {
        let lock = Lock::new(store.source().ok_or(Error::NoFile)?.0, progress)?;
        Self::of_file(lock.read(Some(store))?, lock, progress)
    }

    /// The store as it was when the edit began.
    pub fn before(&self) -> &Store {
        &self.before
    }

    /// Stores a batch of graphs. Nodes that are new to the store are isolated in its other graphs.
    ///
    /// An ID that is already stored is an error, unless `replace` is set: then its graph goes, and
    /// the new one joins the end. An ID that this edit has already added is always an error.
    pub fn add(&mut self, entries: Vec<Entry>, replace: bool) -> Result<()> {
        self.step(|edit| edit.change.add(&entries, replace, edit.target.sink(), edit.progress))
    }

    /// Takes graphs of [`before`](Self::before) out, and with them the nodes that no other names.
    pub fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        self.step(|edit| ids.iter().try_for_each(|id| edit.change.remove(id.as_ref())))
    }

    /// Measures distances another way from now on.
    pub fn set_geometry(&mut self, geometry: Geometry) {
        self.settings().geometry = geometry;
    }

    /// Remembers another recipe.
    pub fn set_recipe(&mut self, recipe: Vec<(String, String)>) {
        self.settings().recipe = recipe;
    }

    /// Says whether the graphs to come are directed. Fails if there are some of the other kind.
    pub fn set_directed(&mut self, directed: bool) -> Result<()> {
        self.step(|edit| {
            let has_graphs = edit.change.adds() || !edit.before.is_empty();
            if has_graphs && directed != edit.change.contents.settings.directed {
                return Err(gdam_core::Error::MixedDirections.into());
            }
            edit.settings().directed = directed;
            Ok(())
        })
    }

    /// Makes the commit reclaim the room of removed graphs and fit again, even if that is not due.
    pub fn compact(&mut self) {
        self.compacts = true;
    }

    /// Makes the changes, and gives the new snapshot. A file is on the disk when this returns.
    pub fn commit(mut self) -> Result<Store> {
        self.step(|edit| Ok(edit.progress.check()?))?;
        let Self { before, change, mut target, progress, compacts, .. } = self;
        let is_idle = change.is_empty() && *change.contents.settings == *before.settings();
        let exists = before.source().is_some() || matches!(target, Target::Memory(_));
        if is_idle && exists && !compacts {
            return Ok(before);
        }
        let mut contents = change.finish(target.sink())?;
        if contents.settings.geometry != before.geometry() {
            check_weights(&contents, progress)?;
            contents.forget_fit();
        }
        match target {
            Target::File(writer) => {
                // A compaction should not have to replace a file that it has mapped itself.
                drop(before);
                writer.commit(contents, compacts, progress)
            }
            Target::Memory(mut heap) => {
                if compacts || contents.counts().removed > contents.len() {
                    contents = contents.compacted(&mut heap, progress)?;
                }
                contents.merge(&mut heap, progress)?;
                Ok(Store { known_files: before.known_files, ..Store::of(contents) })
            }
        }
    }

    fn new(before: Store, target: Target, progress: &'a Progress) -> Self {
        let change = Change::new(before.contents().clone());
        Self { before, change, target, progress, compacts: false, has_failed: false }
    }

    fn of_file(before: Store, lock: Lock, progress: &'a Progress) -> Result<Self> {
        let writer = Writer::new(lock, &before)?;
        Ok(Self::new(before, Target::File(writer.into()), progress))
    }

    fn settings(&mut self) -> &mut Settings {
        Arc::make_mut(&mut self.change.contents.settings)
    }

    fn step(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let result = if self.has_failed { Err(Error::FailedEdit) } else { step(self) };
        self.has_failed = result.is_err();
        result
    }
}

/// Fails now on a graph that a new geometry cannot take, and not at some later fit.
fn check_weights(contents: &Contents, progress: &Progress) -> Result<()> {
    for (index, _) in contents.removals()?.into_iter().enumerate().filter(|(_, removed)| !removed) {
        progress.check()?;
        if let Err(cause) = contents.settings.geometry.scale_of(&contents.graph(index)?) {
            let id = contents.name(Table::Ids, index)?.to_owned();
            return Err(Error::Graph { id, cause });
        }
    }
    Ok(())
}
