//! Writing graphs and pages to files.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};
use foldhash::{HashSet, HashSetExt};

use crate::error::refuse;
use crate::source::STORE_MAGIC;
use crate::{
    Error, Format, Kind, NamedGraph, Note, Remedy, Result, write_atomically, write_graph,
    write_long_table,
};

/// Leaves room for an extension within the 255 bytes that file systems allow.
const MAX_STEM_BYTES: usize = 200;

/// Writes files, but never over a store or over these inputs.
pub struct Protected<'a>(pub &'a [PathBuf]);

impl Protected<'_> {
    /// Writes a whole file, gzipped if its name ends in `.gz`.
    fn write<T>(&self, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        self.check(path)?;
        write_atomically(path, |out| {
            if !has_extension(path, "gz") {
                return write(out);
            }
            let mut encoder = GzEncoder::new(out, Compression::default());
            let written = write(&mut encoder)?;
            encoder.finish()?;
            Ok(written)
        })
    }

    /// Writes an HTML page, if [`check_page`](Self::check_page) allows it.
    pub fn write_page(&self, path: &Path, page: &str) -> Result<()> {
        self.check_page(path)?;
        self.write(path, |out| Ok(out.write_all(page.as_bytes())?))
    }

    /// As [`check`](Self::check), and fails on the name of a data file: a page's name was forgotten.
    pub fn check_page(&self, path: &Path) -> Result<()> {
        self.check(path)?;
        if Kind::from_path(path).is_some() {
            refuse!("{} is named like a data file, but a report is an HTML page", path.display());
        }
        Ok(())
    }

    /// Fails if `path` is a store, an input, or a graph's file in an input folder.
    pub fn check(&self, path: &Path) -> Result<()> {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return Ok(());
        };
        let is_graph = matches!(Kind::from_path(&real), Some(Kind::Graph(_) | Kind::ReadOnly));
        let is_input = |input: &PathBuf| {
            same_file::is_same_file(input, &real).unwrap_or(false)
                || (is_graph && input.canonicalize().is_ok_and(|folder| real.starts_with(folder)))
        };
        let mut start = Vec::new();
        fs::File::open(&real).and_then(|file| file.take(64).read_to_end(&mut start)).ok();
        let is_store = start.starts_with(STORE_MAGIC);
        if is_store || self.0.iter().any(is_input) {
            let what = if is_store { "a store" } else { "an input" };
            refuse!(
                "{} is {what}, so it will not be overwritten; write to another path",
                path.display()
            );
        }
        Ok(())
    }

    /// Writes `(ID, graph)`s to a file, as by [`encode_graphs`], or to a file each in a folder.
    ///
    /// The extension gives the format unless `format` does. A path without one is a folder, unless
    /// there is one graph and a `format`. Returns what the format could not hold.
    pub fn write_graphs(
        &self,
        path: &Path,
        graphs: &[(&str, &NamedGraph)],
        format: Option<Format>,
    ) -> Result<Vec<Note>> {
        if has_extension(path, "zip") {
            refuse!("{}: zip files cannot be written; use .gz", path.display());
        }
        if matches!(Kind::from_path(path), Some(Kind::ReadOnly | Kind::Structure)) && !path.is_dir()
        {
            refuse!("{}: this format is read but not written; use .csv or .npy", path.display());
        }
        let (named, single) = (Format::from_path(path), graphs.len() == 1);
        let chosen = format.or(named).unwrap_or(Format::Csv);
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return self.write_folder(path, graphs, chosen);
        }
        if named.is_some() || (single && format.is_some()) {
            return self.write(path, |out| write_all(out, graphs, chosen));
        }
        if let Some(extension) = path.extension().filter(|_| single) {
            let known = Format::NAMES.join(", ");
            refuse!(
                "{}: the extension {extension:?} names no format; ", path.display();
                Remedy::Option("to"), format!(" takes {known}")
            );
        }
        self.write_folder(path, graphs, chosen)
    }

    fn write_folder(
        &self,
        folder: &Path,
        graphs: &[(&str, &NamedGraph)],
        format: Format,
    ) -> Result<Vec<Note>> {
        let stems = file_stems(graphs.iter().map(|graph| graph.0));
        let path = |stem| folder.join(format!("{stem}.{}", format.extension()));
        let paths: Vec<_> = stems.iter().map(path).collect();
        paths.iter().try_for_each(|path| self.check(path))?;
        fs::create_dir_all(folder).map_err(|cause| Error::from(cause).in_file(folder.display()))?;
        let mut merged = Vec::new();
        for (path, &graph) in paths.iter().zip(graphs) {
            let notes = self.write(path, |out| write_all(out, &[graph], format))?;
            notes.into_iter().for_each(|note| note.add_to(&mut merged));
        }
        Ok(merged)
    }
}

/// One graph in any format, or several as a long CSV table, with what the format could not hold.
pub fn encode_graphs(
    graphs: &[(&str, &NamedGraph)],
    format: Format,
) -> Result<(Vec<u8>, Vec<Note>)> {
    let mut bytes = Vec::new();
    write_all(&mut bytes, graphs, format).map(|notes| (bytes, notes))
}

fn write_all(
    out: &mut dyn Write,
    graphs: &[(&str, &NamedGraph)],
    format: Format,
) -> Result<Vec<Note>> {
    match graphs {
        [(_, graph)] => write_graph(out, graph, format),
        _ if format == Format::Csv => write_long_table(out, graphs.iter().copied()),
        _ => refuse!(
            "{} graphs do not fit one {format} file; give a folder and ", graphs.len();
            Remedy::set("to", format)
        ),
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// A plain file name for each ID: no folders, nothing hidden, and no two alike in any letter case.
fn file_stems<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |(place, id): (usize, &str)| {
        let id = &id[..id.floor_char_boundary(MAX_STEM_BYTES)];
        let keep = |(at, c): (usize, char)| c.is_alphanumeric() || (at > 0 && "-.".contains(c));
        let mut stem: String =
            id.char_indices().map(|at| if keep(at) { at.1 } else { '_' }).collect();
        // No stem has a "~" of its own, so the graph's place makes it unique.
        if stem.is_empty() || !taken.insert(stem.to_lowercase()) {
            stem += &format!("~{}", place + 1);
        }
        stem
    };
    ids.enumerate().map(stem).collect()
}
