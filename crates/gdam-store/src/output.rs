//! Writing graphs and pages to files.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};
use foldhash::{HashSet, HashSetExt};
use gdam_io::{Format, Kind, NamedGraph, Note, write_graph, write_long_table};

use crate::error::invalid;
use crate::{Error, Result, Store};

/// Leaves room for an extension within the 255 bytes that file systems allow.
const MAX_STEM_BYTES: usize = 200;

/// Writes files, but never over a store or over these inputs.
pub struct Protected<'a>(pub &'a [PathBuf]);

impl Protected<'_> {
    /// Writes a whole file, gzipped if its name ends in `.gz`.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check(path)?;
        let write = || {
            if !has_extension(path, "gz") {
                return fs::write(path, bytes);
            }
            let mut encoder = GzEncoder::new(fs::File::create(path)?, Compression::default());
            encoder.write_all(bytes)?;
            encoder.finish().map(drop)
        };
        write().map_err(Error::at(path))
    }

    /// Writes an HTML page, if [`check_page`](Self::check_page) allows it.
    pub fn write_page(&self, path: &Path, page: &str) -> Result<()> {
        self.check_page(path)?;
        self.write(path, page.as_bytes())
    }

    /// As [`check`](Self::check), and fails on the name of a data file: a page's name was forgotten.
    pub fn check_page(&self, path: &Path) -> Result<()> {
        self.check(path)?;
        if Kind::from_path(path).is_some() {
            invalid!("{} is named like a data file, but a report is an HTML page", path.display());
        }
        Ok(())
    }

    /// Fails if `path` is a store, an input, or a graph's file in an input folder.
    pub fn check(&self, path: &Path) -> Result<()> {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return Ok(());
        };
        let is_graph = Format::from_path(&real).is_some();
        let is_input = |input: &PathBuf| {
            same_file::is_same_file(input, &real).unwrap_or(false)
                || (is_graph && input.canonicalize().is_ok_and(|folder| real.starts_with(folder)))
        };
        let mut start = Vec::new();
        fs::File::open(&real).and_then(|file| file.take(64).read_to_end(&mut start)).ok();
        let is_store = !matches!(Store::from_bytes(&start), Err(Error::NotAStore { .. }));
        if is_store || self.0.iter().any(is_input) {
            let what = if is_store { "a store" } else { "an input" };
            invalid!(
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
            invalid!("{}: zip files cannot be written; use .gz", path.display());
        }
        let (named, single) = (Format::from_path(path), graphs.len() == 1);
        let chosen = format.or(named).unwrap_or(Format::Csv);
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return self.write_folder(path, graphs, chosen);
        }
        if named.is_some() || (single && format.is_some()) {
            let (bytes, notes) = encode_graphs(graphs, chosen)?;
            return self.write(path, &bytes).map(|()| notes);
        }
        if let Some(extension) = path.extension().filter(|_| single) {
            let known = Format::NAMES.join(", ");
            invalid!(
                "{}: the extension {extension:?} names no format; --to takes {known}",
                path.display()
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
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let mut merged = Vec::new();
        for (path, &graph) in paths.iter().zip(graphs) {
            let (bytes, notes) = encode_graphs(&[graph], format)?;
            self.write(path, &bytes)?;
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
    let (mut bytes, mut notes) = (Vec::new(), Vec::new());
    match graphs {
        [(_, graph)] => notes = write_graph(&mut bytes, graph, format)?,
        _ if format == Format::Csv => write_long_table(&mut bytes, graphs.iter().copied())?,
        _ => invalid!(
            "{} graphs do not fit one {format} file; give a folder and --to {format}",
            graphs.len()
        ),
    }
    Ok((bytes, notes))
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
