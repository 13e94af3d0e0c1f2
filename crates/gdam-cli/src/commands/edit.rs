//! The commands that write a store: `build`, `add`, `remove` and `set`.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use gdam_core::Geometry;
use gdam_store::{Entry, Error, Loaded, Recipe, Store, counted, mean_by_label};

use crate::inputs::{Labelling, Reading, geometry};
use crate::terminal::{note, with_progress};

#[derive(Args)]
pub struct Memories {
    /// Files, folders, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Store one averaged graph for each label
    #[arg(long)]
    mean: bool,
    #[command(flatten)]
    labelling: Labelling,
    #[command(flatten)]
    reading: Reading,
}

impl Memories {
    /// The graphs, and how they were read.
    fn load(&self, store: Option<&Store>) -> Result<(Vec<Entry>, Recipe)> {
        let Loaded { mut entries, recipe, .. } =
            self.reading.load(&self.inputs, self.labelling.labels.as_slice(), store)?;
        self.labelling.apply(&mut entries, store)?;
        let recipe = Recipe { label_pattern: self.labelling.label.clone(), ..recipe };
        Ok((if self.mean { mean_by_label(entries)? } else { entries }, recipe))
    }
}

#[derive(Args)]
pub struct Build {
    /// The store file to make
    store: PathBuf,
    /// How to measure distance; `gdam eval` tells which suits your data
    #[arg(long, default_value = "spectral", value_parser = geometry())]
    geometry: Geometry,
    /// Overwrite the store if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    memories: Memories,
}

impl Build {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let Self { store: path, geometry, force, memories } = self;
        // Saving checks again; this spares the wait.
        if !force && path.exists() {
            bail!(Error::Exists { path });
        }
        // A forgotten STORE makes the first input the store.
        if path.exists() && gdam_io::Kind::from_path(&path).is_some() && Store::load(&path).is_err()
        {
            bail!(
                "{} looks like an input, so it will not be overwritten; the store's name comes first",
                path.display()
            );
        }
        let (entries, recipe) = memories.load(None)?;
        let mut store = Store::new(geometry, &recipe);
        with_progress("building", |_| {
            store.add(entries, false)?;
            if force { store.save(&path) } else { store.save_new(&path) }
        })?;
        Ok(writeln!(out, "{}", describe(&path, &store))?)
    }
}

#[derive(Args)]
pub struct Add {
    /// The store file
    store: PathBuf,
    /// Replace stored graphs that have the same ID
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    memories: Memories,
}

impl Add {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        update(&self.store, out, |store| {
            let (entries, _) = self.memories.load(Some(store))?;
            let is_labelled = store.ids().zip(store.labels()).any(|(id, label)| id != label);
            let lacks_label =
                |entry: &&Entry| entry.label == entry.id && !store.contains(&entry.id);
            let unlabelled = entries.iter().filter(lacks_label).count();
            if is_labelled && unlabelled > 0 && !self.memories.mean {
                let graphs = counted(unlabelled, "new graph");
                note(format!("{graphs} took the ID as label; --labels FILE gives others"));
            }
            Ok(store.add(entries, self.replace)?)
        })
    }
}

#[derive(Args)]
pub struct Remove {
    /// The store file
    store: PathBuf,
    /// The graphs to take out, as `gdam list` shows them
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
}

impl Remove {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        update(&self.store, out, |store| Ok(store.remove(&self.ids)?))
    }
}

#[derive(Args)]
pub struct Set {
    /// The store file
    store: PathBuf,
    /// How to measure distance from now on
    #[arg(long, value_parser = geometry())]
    geometry: Geometry,
}

impl Set {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        update(&self.store, out, |store| {
            Ok(with_progress("fitting", |_| store.set_geometry(self.geometry))?)
        })
    }
}

fn update(
    path: &Path,
    out: &mut impl Write,
    change: impl FnOnce(&mut Store) -> Result<()>,
) -> Result<()> {
    let summary = Store::update(path, |store| {
        change(store)?;
        if let Ok(memory) = store.memory() {
            with_progress("building", |_| memory.typical_distance())?;
        }
        anyhow::Ok(describe(path, store))
    })?;
    Ok(writeln!(out, "{summary}")?)
}

/// `air.gdam: 16 graphs over 103 nodes, spectral geometry`.
pub fn describe(path: &Path, store: &Store) -> String {
    let labels = store.labels().collect::<HashSet<_>>().len();
    let labels = if labels < store.len() {
        format!(" with {}", counted(labels, "label"))
    } else {
        String::new()
    };
    let (graphs, nodes) = (counted(store.len(), "graph"), counted(store.nodes().len(), "node"));
    format!("{}: {graphs}{labels} over {nodes}, {} geometry", path.display(), store.geometry())
}
