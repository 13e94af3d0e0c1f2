//! Writing graphs.

use std::path::{Path, PathBuf};

use gdam_io::{Entry, Format, NamedGraph, Note, Protected, align, encode_graphs, message};

use crate::{Job, Memory, Result};

/// Where graphs are written, whole or not at all.
#[derive(Debug, Clone, Copy)]
pub struct Output<'a> {
    /// A file, or a folder for a file each.
    pub path: &'a Path,
    /// By default that of the path's extension, or else CSV.
    pub format: Option<Format>,
    /// Files and folders that must not be overwritten. A store never is.
    pub inputs: &'a [PathBuf],
}

impl Output<'_> {
    /// Writes the graphs, and notes what the format could not hold.
    pub fn write(&self, entries: Vec<Entry>, job: &Job) -> Result<()> {
        let protected = Protected(self.inputs);
        protected.check(self.path)?;
        self.with(entries, job, |graphs| {
            Ok(((), protected.write_graphs(self.path, graphs, self.format)?))
        })
    }

    /// The bytes of one file that holds the graphs.
    pub fn encode(&self, entries: Vec<Entry>, job: &Job) -> Result<Vec<u8>> {
        self.with(entries, job, |graphs| encode_graphs(graphs, self.format.unwrap_or(Format::Csv)))
    }

    fn with<T>(
        &self,
        entries: Vec<Entry>,
        job: &Job,
        write: impl FnOnce(&[(&str, &NamedGraph)]) -> gdam_io::Result<(T, Vec<Note>)>,
    ) -> Result<T> {
        let (ids, mut graphs): (Vec<_>, Vec<_>) =
            entries.into_iter().map(|entry| (entry.id, entry.graph)).unzip();
        // Without names, only a common order of nodes keeps the graphs comparable.
        if self.loses_names() {
            graphs = align(graphs)?;
        }
        let (written, notes) =
            write(&ids.iter().map(String::as_str).zip(&graphs).collect::<Vec<_>>())?;
        for note in notes {
            job.note(message![format!("{}: ", self.path.display()), note.message()]);
        }
        Ok(written)
    }

    fn loses_names(&self) -> bool {
        let format = self.format.or(Format::from_path(self.path));
        matches!(format, Some(Format::MatrixMarket | Format::Npy | Format::Npz))
    }
}

impl Memory {
    /// The [`entries`](Self::entries) to write to `output`. If that holds no names, their rows are
    /// all the memory's nodes, whichever graphs are chosen.
    pub fn entries_for(&self, output: &Output, patterns: &[impl AsRef<str>]) -> Result<Vec<Entry>> {
        let widen =
            |entry: Entry| if output.loses_names() { self.get(&entry.id) } else { Ok(entry) };
        self.entries(patterns)?.map(|entry| widen(entry?)).collect()
    }
}
