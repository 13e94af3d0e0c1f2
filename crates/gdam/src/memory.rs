//! Named graphs, in memory or in a file.

use std::path::{Path, PathBuf};

use gdam_core::{Geometry, Progress};
use gdam_io::{Entry, NamedGraph, ReadOptions, Recipe, Remedy, SETTINGS, Setting};
use gdam_store::{Settings, Snapshot, Store};

use crate::error::refuse;
use crate::inputs::{self, Purpose};
use crate::selection::select;
use crate::{Fitted, Inputs, Job, Result, counted};

/// Named graphs over one set of named nodes. A call that fails changes nothing.
///
/// A clone is a snapshot, and costs nothing. Changes to a memory that was [opened](Self::open) are
/// committed to its file, and those of other writers are kept.
#[derive(Clone)]
pub struct Memory {
    pub(crate) store: Store,
    pub(crate) is_open: bool,
}

impl Memory {
    /// An empty memory. It remembers how its first graphs are read, and reads the rest likewise.
    pub fn new(geometry: Geometry) -> Self {
        Self::detached(Store::new(Settings { geometry, directed: false, recipe: Vec::new() }))
    }

    /// An empty memory that will read its graphs with these options, named as the command's flags.
    ///
    /// Fails on one that describes a single file or selects from it, which no memory remembers.
    pub fn with_options<'s>(
        geometry: Geometry,
        options: impl IntoIterator<Item = (&'s str, &'s str)>,
    ) -> Result<Self> {
        let (mut checked, mut recipe) = (ReadOptions::default(), Vec::new());
        for (name, value) in options {
            checked.set(name, value)?;
            let name = name.replace('_', "-");
            // Folding is forgotten only because an undirected store implies it.
            let is_forgotten =
                |known: &&Setting| !known.is_remembered && known.name != "undirected";
            if let Some(setting) = SETTINGS.iter().filter(is_forgotten).find(|s| s.name == name) {
                let fact =
                    " is about some files and not about the memory, so give it where they are read";
                refuse!(Remedy::Option(setting.name), fact);
            }
            recipe.push((name, value.to_owned()));
        }
        let directed = checked.directed == Some(true);
        Ok(Self::detached(Store::new(Settings { geometry, directed, recipe })))
    }

    /// Maps a store. Whatever is read from it later is checked then.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { store: Store::open(path.as_ref())?, is_open: true })
    }

    /// Opens a store as it was at `snapshot`. Fails if it has been compacted since.
    pub fn open_at(path: impl AsRef<Path>, snapshot: Snapshot) -> Result<Self> {
        Ok(Self { store: Store::open_at(path.as_ref(), snapshot)?, is_open: true })
    }

    /// Checks every byte of a store, and opens it.
    pub fn verify(path: impl AsRef<Path>, job: &Job) -> Result<Self> {
        Ok(Self { store: Store::verify(path.as_ref(), job.progress())?, is_open: true })
    }

    /// Copies a store into memory. Changes stay there until they are [saved](Self::save).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::detached(Store::load(path.as_ref())?))
    }

    /// Writes a store, replacing any file at `path` in one step.
    ///
    /// If this memory came from that file, and others have changed it since, that is an error
    /// unless `overwrite` is set.
    pub fn save(&mut self, path: impl AsRef<Path>, overwrite: bool, job: &Job) -> Result<()> {
        let saved = self.store.save(path.as_ref(), overwrite, job.progress())?;
        let is_elsewhere = |own: (&Path, _)| saved.source().is_none_or(|new| new.0 != own.0);
        if !self.file().is_some_and(is_elsewhere) {
            self.store = saved;
        }
        Ok(())
    }

    /// The bytes of a store that holds this memory.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.store.to_bytes()?)
    }

    /// What each file held when this memory last read or saved it.
    pub fn known_files(&self) -> &[(PathBuf, Snapshot)] {
        self.store.known_files()
    }

    /// Undoes [`to_bytes`](Self::to_bytes). With the original's
    /// [`known_files`](Self::known_files), the copy's [`save`](Self::save) is as careful as its own.
    pub fn from_bytes(bytes: Vec<u8>, known_files: Vec<(PathBuf, Snapshot)>) -> Result<Self> {
        Ok(Self::detached(Store::from_bytes(bytes)?.knowing(known_files)))
    }

    fn detached(store: Store) -> Self {
        Self { store, is_open: false }
    }

    /// The file that changes are committed to, and the state of it that this memory sees.
    pub fn file(&self) -> Option<(&Path, Snapshot)> {
        self.store.source().filter(|_| self.is_open)
    }

    /// Fits the geometry and calibrates the verdicts, unless the memory has them from its file or
    /// from an earlier call. Fails if it is empty.
    pub fn fit(&mut self, job: &Job) -> Result<Fitted> {
        if self.is_empty() {
            return Err(gdam_core::Error::NoMemories.into());
        }
        self.store = self.store.prepared(job.progress())?;
        Ok(Fitted { store: self.store.clone() })
    }

    /// Reads graphs as this memory would, without storing them.
    pub fn read(&self, inputs: Inputs, job: &Job) -> Result<Vec<Entry>> {
        inputs.collect(Some(&self.store), Purpose::Reading, job)
    }

    /// How distances are measured.
    pub fn geometry(&self) -> Geometry {
        self.store.geometry()
    }

    /// Whether the graphs are directed.
    pub fn is_directed(&self) -> bool {
        self.store.is_directed()
    }

    /// Whether some graph has a negative weight.
    pub fn is_signed(&self) -> bool {
        self.store.has_signed()
    }

    /// How the memory reads queries and added graphs.
    pub fn recipe(&self) -> Recipe {
        inputs::recipe_in(&self.store)
    }

    /// The names of the nodes, in the order of every matrix that comes out.
    pub fn nodes(&self) -> Result<&[String]> {
        Ok(self.store.node_names()?)
    }

    /// The number of graphs.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    /// Whether there are no graphs.
    pub fn is_empty(&self) -> bool {
        self.store.is_empty()
    }

    /// Whether a graph has this ID.
    pub fn contains(&self, id: &str) -> Result<bool> {
        Ok(self.store.find(id)?.is_some())
    }

    /// The ID of each graph, oldest first.
    pub fn ids(&self) -> Result<Vec<&str>> {
        self.store.indices()?.into_iter().map(|index| Ok(self.store.id(index)?)).collect()
    }

    /// The label of each graph.
    pub fn labels(&self) -> Result<Vec<&str>> {
        self.store.indices()?.into_iter().map(|index| Ok(self.store.label(index)?)).collect()
    }

    /// The graph with this ID, over all the memory's nodes.
    pub fn get(&self, id: &str) -> Result<Entry> {
        Ok(from_stored(self.store.get(id)?))
    }

    /// The graphs that these IDs or globs name, or all if there are none, each over the nodes
    /// that it came with. They are read one at a time.
    pub fn entries(
        &self,
        patterns: &[impl AsRef<str>],
    ) -> Result<impl ExactSizeIterator<Item = Result<Entry>>> {
        let chosen = match patterns {
            [] => self.store.indices()?,
            _ => select(&self.store, patterns, true)?,
        };
        Ok(chosen.into_iter().map(|index| Ok(from_stored(self.store.entry(index)?))))
    }

    /// `16 graphs over 103 nodes, whitened geometry`.
    pub fn describe(&self) -> Result<String> {
        let signed = if self.is_signed() { "signed " } else { "" };
        let directed = if self.is_directed() { "directed " } else { "" };
        let mut graphs = counted(self.len(), &format!("{signed}{directed}graph"));
        let view = self.store.view(Progress::unwatched())?;
        let labels = view.label_count();
        if labels < self.len() {
            graphs += &format!(" with {}", counted(labels, "label"));
        }
        let nodes = counted(view.graphs.live_node_count(), "node");
        Ok(format!("{graphs} over {nodes}, {} geometry", self.geometry()))
    }
}

fn from_stored(gdam_store::Entry { id, label, nodes, graph }: gdam_store::Entry) -> Entry {
    let label = label.unwrap_or_else(|| id.clone());
    Entry { id, label, graph: NamedGraph { nodes, laplacian: graph } }
}
