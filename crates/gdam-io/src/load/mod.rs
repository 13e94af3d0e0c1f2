//! From paths, or data in memory, to labelled entries: the one way in for every front.

mod batches;
mod labels;
mod memory;
mod raw;
mod side_tables;
mod uniform;
mod walk;

use std::path::{Path, PathBuf};

use gdam_core::Progress;

use self::labels::Labelling;
pub use self::raw::Builders;
use self::uniform::Uniform;
use crate::error::refuse;
use crate::message::counted;
use crate::{Entry, Error, Message, Note, ReadOptions, Recipe, Remedy, Result, message};

/// Gives a store's nodes. Few inputs need them, and a store may take time to list them.
pub type StoreNodes<'a> = &'a (dyn Fn() -> &'a [String] + Sync);

/// Reads the graphs of one request, and keeps the notes on them.
///
/// It sees to it that they can be compared: all or none are directed, and matrices without labels
/// have one size.
///
/// ```no_run
/// # fn with(builders: gdam_io::Builders) -> gdam_io::Result<()> {
/// let mut options = gdam_io::ReadOptions::default();
/// options.set("label", "sub-[0-9]+")?;
/// let progress = gdam_core::Progress::default();
/// let mut loader = gdam_io::Loader::new(&options, builders, &progress)?;
/// for entry in loader.files(&["scans"])? {
///     println!("{} is a scan of {}", entry.id, entry.label);
/// }
/// # Ok(()) }
/// ```
pub struct Loader<'a> {
    options: ReadOptions,
    builders: Builders,
    progress: &'a Progress,
    labelling: Labelling,
    uniform: Uniform<'a>,
    excepted: Vec<PathBuf>,
    allows_empty: bool,
    notes: Notes,
}

impl<'a> Loader<'a> {
    /// A loader for a new store, or for no store.
    ///
    /// Fails on options that make no sense together, or a table of labels that cannot be read.
    pub fn new(options: &ReadOptions, builders: Builders, progress: &'a Progress) -> Result<Self> {
        if options.neighbours.is_some() && options.signals.is_none() {
            let (neighbours, signals) = (Remedy::Option("neighbours"), Remedy::On("signals"));
            return Err(
                message![neighbours, " applies to correlations, so it needs ", signals].into()
            );
        }
        if options.transpose == Some(true) && options.signals.is_none() {
            let (transpose, signals) = (Remedy::On("transpose"), Remedy::On("signals"));
            return Err(message![transpose, " applies to signals, so it needs ", signals].into());
        }
        Ok(Self {
            labelling: Labelling::new(options)?,
            uniform: Uniform::new(options),
            excepted: options.labels.iter().map(PathBuf::from).collect(),
            allows_empty: false,
            notes: Notes::default(),
            options: options.clone(),
            builders,
            progress,
        })
    }

    /// A loader of queries or further graphs for the store that has this `recipe` and these `nodes`.
    pub fn for_store(
        options: &ReadOptions,
        recipe: &Recipe,
        nodes: StoreNodes<'a>,
        builders: Builders,
        progress: &'a Progress,
    ) -> Result<Self> {
        let mut loader = Self::new(&options.or(recipe)?, builders, progress)?;
        loader.uniform.store_nodes = Some(nodes);
        Ok(loader)
    }

    /// Leaves each label as the ID: a query need not be named as the stored graphs are.
    #[must_use]
    pub fn unlabelled(self) -> Self {
        Self { labelling: Labelling::None, ..self }
    }

    /// Reads a table without rows, or with none that passes, as the store's nodes without edges.
    #[must_use]
    pub fn allowing_empty(self) -> Self {
        Self { allows_empty: true, ..self }
    }

    /// Passes over this file, such as a list of nodes, wherever it is among the inputs.
    #[must_use]
    pub fn except(mut self, path: impl AsRef<Path>) -> Self {
        self.excepted.push(path.as_ref().to_owned());
        self
    }

    /// All the entries that [`stream`](Self::stream) gives.
    pub fn files(&mut self, paths: &[impl AsRef<Path>]) -> Result<Vec<Entry>> {
        let mut all = Vec::new();
        self.stream(paths, |batch| {
            crate::limits::reserve(&mut all, batch.len()).map(|()| all.extend(batch))
        })?;
        Ok(all)
    }

    /// Reads files, folders or `-` (standard input) on all cores, and hands their entries to `take`
    /// in order, some tens of megabytes at a time.
    ///
    /// An ID is a file's name without extensions or, within a folder, its path from there. Several
    /// graphs in a file are `NAME/K`, or the values that split a table. Fails if `take` does, if a
    /// file cannot be read, if an ID is there twice, or if there is no graph at all. Earlier batches
    /// may have been taken by then.
    pub fn stream<E: From<Error>>(
        &mut self,
        paths: &[impl AsRef<Path>],
        mut take: impl FnMut(Vec<Entry>) -> Result<(), E>,
    ) -> Result<(), E> {
        let paths: Vec<_> = paths.iter().map(AsRef::as_ref).collect();
        let inputs = walk::list(&paths, &self.options, &self.excepted, &mut self.notes.skipped)?;
        let mut failure = None;
        let read = self.read_all(&inputs, &mut |batch| {
            failure = take(batch).err();
            if failure.is_some() {
                refuse!("the entries were not taken");
            }
            Ok(())
        });
        failure.map_or_else(|| Ok(read?), Err)
    }

    /// Labels entries that did not come from this loader: by the table of labels, else by the
    /// pattern given, else by the one remembered. With none of those, they keep their labels.
    pub fn label(&self, entries: &mut [Entry]) -> Result<()> {
        self.labelling.apply(entries)
    }

    /// Whether the options, or the store's recipe, give labels.
    pub fn gives_labels(&self) -> bool {
        !matches!(self.labelling, Labelling::None)
    }

    /// What was skipped, dropped or added up so far, a line each.
    pub fn notes(&self) -> Vec<Message> {
        let Notes { skipped, merged, files, first_file } = &self.notes;
        let place = match files {
            0 => String::new(),
            1 => format!("{first_file}: "),
            _ => format!("{}: ", counted(*files, "file")),
        };
        let placed = merged.iter().map(|note| message![&*place, note.message()]);
        skipped.iter().cloned().chain(placed).collect()
    }

    /// What a new store of the graphs read so far should remember.
    pub fn recipe(&self) -> Recipe {
        let mut options = self.options.clone();
        options.directed = self.uniform.is_directed().or(options.directed);
        // So the store's own output, whose weights count rows, reads back as it was written.
        if options.weight_is("none") && !self.notes.merged.contains(&Note::WeightIgnored) {
            options.weight = Some("optional".into());
        }
        Recipe::of(&options)
    }
}

#[derive(Default)]
struct Notes {
    skipped: Vec<Message>,
    merged: Vec<Note>,
    /// How many files have notes, and the first of them.
    files: usize,
    first_file: String,
}

impl Notes {
    fn add(&mut self, file: Option<&str>, notes: Vec<Note>) {
        if let Some(file) = file.filter(|_| !notes.is_empty()) {
            self.files += 1;
            if self.files == 1 {
                self.first_file = file.to_owned();
            }
        }
        notes.into_iter().for_each(|note| note.add_to(&mut self.merged));
    }
}
