//! Changing a memory. Each change is one transaction, in memory or on its file.

use std::path::Path;

use gdam_core::Geometry;
use gdam_io::{Entry, Kind, Remedy, mean_by_label, message};
use gdam_store::{Edit, Settings, Store};

use crate::error::refuse;
use crate::inputs::Purpose;
use crate::selection::select;
use crate::{Inputs, Job, Memory, Result, counted};

/// How graphs go into a memory.
#[derive(Debug, Clone, Default)]
pub struct AddOptions {
    /// Replace stored graphs that have the same ID, which is otherwise an error. Their labels
    /// stay, unless others are given.
    pub replace: bool,
    /// Store one averaged graph for each label, with the label as its ID.
    pub mean: bool,
}

impl Memory {
    /// Makes a store of `inputs`, and opens it. A file at `path` is an error, unless `force` is set.
    pub fn build(
        path: impl AsRef<Path>,
        geometry: Geometry,
        force: bool,
        inputs: Inputs,
        options: &AddOptions,
        job: &Job,
    ) -> Result<Self> {
        let path = path.as_ref();
        // A forgotten store makes the first input the store.
        if force && path.exists() && Kind::from_path(path).is_some() && Store::open(path).is_err() {
            refuse!(format!(
                "{} looks like an input, so it will not be overwritten; the store's name comes first",
                path.display()
            ));
        }
        let mut edit = Edit::create(path, empty(geometry), force, job.progress())?;
        add(&mut edit, inputs, options, job)?;
        Ok(Self { store: edit.commit()?, is_open: true })
    }

    /// Adds `inputs` to the store at `path`, which is made if it is missing, and opens it.
    pub fn add_to(
        path: impl AsRef<Path>,
        inputs: Inputs,
        options: &AddOptions,
        job: &Job,
    ) -> Result<Self> {
        let settings = empty(Geometry::default());
        let mut edit = Edit::open_or_create(path.as_ref(), settings, job.progress())?;
        add(&mut edit, inputs, options, job)?;
        Ok(Self { store: edit.commit()?, is_open: true })
    }

    /// Opens the store at `path`, which is made empty, as `like` is, if it is missing.
    pub fn open_or_create(path: impl AsRef<Path>, like: &Self, job: &Job) -> Result<Self> {
        if path.as_ref().exists() {
            return Self::open(path);
        }
        let edit =
            Edit::open_or_create(path.as_ref(), like.store.settings().clone(), job.progress());
        Ok(Self { store: edit?.commit()?, is_open: true })
    }

    /// Stores more graphs. Nodes that are new to the memory are isolated in its other graphs.
    pub fn add(&mut self, inputs: Inputs, options: &AddOptions, job: &Job) -> Result<()> {
        self.change(job, |edit| add(edit, inputs, options, job))
    }

    /// Takes out the graphs that these IDs or globs name, and with them the nodes that no other
    /// graph names. Returns how many they were. A pattern that names none is an error.
    ///
    /// With `keep_last`, that many of the newest stay, and no patterns at all stand for every graph.
    pub fn remove(
        &mut self,
        patterns: &[impl AsRef<str>],
        keep_last: Option<usize>,
        job: &Job,
    ) -> Result<usize> {
        self.change(job, |edit| {
            let before = edit.before().clone();
            let mut chosen = match (patterns, keep_last) {
                ([], Some(_)) => before.indices()?,
                _ => select(&before, patterns, true)?,
            };
            chosen.sort_unstable();
            chosen.truncate(chosen.len().saturating_sub(keep_last.unwrap_or(0)));
            let ids =
                chosen.iter().map(|&index| before.id(index)).collect::<Result<Vec<_>, _>>()?;
            edit.remove(&ids)?;
            Ok(ids.len())
        })
    }

    /// Measures distances another way from now on.
    pub fn set_geometry(&mut self, geometry: Geometry, job: &Job) -> Result<()> {
        self.change(job, |edit| {
            edit.set_geometry(geometry);
            Ok(())
        })
    }

    /// Gives back the space of removed graphs, and fits and calibrates afresh. That also happens
    /// by itself, once a fixed share of the memory has changed.
    pub fn compact(&mut self, job: &Job) -> Result<()> {
        self.change(job, |edit| {
            edit.compact();
            Ok(())
        })
    }

    fn change<T>(&mut self, job: &Job, change: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        let mut edit = match self.is_open {
            true => Edit::resume(&self.store, job.progress())?,
            false => self.store.edit(job.progress()),
        };
        let result = change(&mut edit)?;
        self.store = edit.commit()?;
        Ok(result)
    }
}

fn empty(geometry: Geometry) -> Settings {
    Settings { geometry, directed: false, recipe: Vec::new() }
}

fn add(edit: &mut Edit, inputs: Inputs, options: &AddOptions, job: &Job) -> Result<()> {
    let before = edit.before().clone();
    let (mut held, mut is_first, mut unlabelled) = (Vec::new(), before.is_empty(), 0);
    let mut store = |entries: Vec<Entry>| -> Result<()> {
        if let Some(first) = entries.first().filter(|_| is_first) {
            edit.set_directed(first.graph.laplacian.is_directed())?;
            is_first = false;
        }
        let entries: Vec<_> = entries.into_iter().map(to_stored).collect();
        for entry in entries.iter().filter(|entry| entry.label.is_none() && !options.mean) {
            unlabelled += usize::from(!options.replace || before.find(&entry.id)?.is_none());
        }
        Ok(edit.add(entries, options.replace)?)
    };
    let recipe = inputs.stream(Some(&before), Purpose::Storing, job, &mut |mut entries| {
        if options.mean {
            held.append(&mut entries)
        } else {
            store(entries)?
        }
        Ok(())
    })?;
    if options.mean {
        store(mean_by_label(held)?)?;
    }
    if before.is_empty() {
        edit.set_recipe(recipe.to_stored());
    } else if unlabelled > 0 && newest_has_a_label(&before)? {
        let graphs = counted(unlabelled, "new graph");
        let fact = format!("{graphs} took the ID as label; ");
        job.note(message![fact, Remedy::Option("labels"), " gives others"]);
    }
    Ok(())
}

fn newest_has_a_label(store: &Store) -> Result<bool> {
    let newest = store.latest()?;
    newest.map_or(Ok(false), |index| Ok(store.id(index)? != store.label(index)?))
}

fn to_stored(Entry { id, label, graph }: Entry) -> gdam_store::Entry {
    let label = (label != id).then_some(label);
    gdam_store::Entry { id, label, nodes: graph.nodes, graph: graph.laplacian }
}
