//! Writing graphs and pages to files.

use std::collections::HashSet;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use flate2::{Compression, write::GzEncoder};
use gdam_io::{Format, NamedGraph, Note, write_graph, write_long_table};
use gdam_store::Store;

use crate::inputs::one_of;
use crate::terminal::note;

/// Leaves room for an extension within the 255 bytes that file systems allow.
const MAX_STEM_BYTES: usize = 200;

/// The files that a command reads, which it must not write over.
pub struct Protected<'a>(pub &'a [PathBuf]);

impl Protected<'_> {
    /// Writes a whole file, gzipped if its name ends in `.gz`.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check(path)?;
        let write = || {
            if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("gz")) {
                return fs::write(path, bytes);
            }
            let mut encoder = GzEncoder::new(fs::File::create(path)?, Compression::default());
            encoder.write_all(bytes)?;
            encoder.finish().map(drop)
        };
        write().with_context(|| path.display().to_string())
    }

    /// Fails if `path` is a store, an input or an existing file in an input folder.
    pub fn check(&self, path: &Path) -> Result<()> {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return Ok(());
        };
        let is_input = |input: &PathBuf| {
            same_file::is_same_file(input, &real).unwrap_or(false)
                || (Format::from_path(&real).is_some()
                    && input.canonicalize().is_ok_and(|folder| real.starts_with(folder)))
        };
        let mut start = Vec::new();
        fs::File::open(&real).and_then(|file| file.take(64).read_to_end(&mut start)).ok();
        if !matches!(Store::from_bytes(&start), Err(gdam_store::Error::NotAStore { .. })) {
            bail!(
                "{} is a store, so it will not be overwritten; write to another path",
                path.display()
            );
        }
        if self.0.iter().any(is_input) {
            bail!(
                "{} is an input, so it will not be overwritten; write to another path",
                path.display()
            );
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Writing {
    /// The format to write graphs in [default: by the extension, or csv]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(Format::NAMES.iter().copied()))]
    to: Option<Format>,
}

impl Writing {
    fn format(&self, path: &Path) -> Format {
        self.to.or(Format::from_path(path)).unwrap_or(Format::Csv)
    }

    pub fn loses_names(&self, path: &Path) -> bool {
        matches!(self.format(path), Format::MatrixMarket | Format::Npy | Format::Npz)
    }

    /// Writes one graph to a file, or several to a folder or to one long CSV table. A path without
    /// a known extension is a folder, unless there is one graph and `--to`. `-` is `out`.
    pub fn write(
        &self,
        path: &Path,
        graphs: &[(&str, &NamedGraph)],
        protected: &Protected,
        out: &mut impl Write,
    ) -> Result<()> {
        let (is_stdout, named) = (path.as_os_str() == "-", Format::from_path(path));
        let format = self.format(path);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            bail!("{}: zip files cannot be written; use .gz", path.display());
        }
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let is_file = !is_folder && (named.is_some() || (graphs.len() == 1 && self.to.is_some()));
        if let Some(extension) =
            path.extension().filter(|_| graphs.len() == 1 && !is_file && !is_folder)
        {
            let known = Format::NAMES.join(", ");
            bail!(
                "{}: the extension {extension:?} names no format; --to takes {known}",
                path.display()
            );
        }
        let mut notes = Vec::new();
        if is_stdout || is_file {
            let mut bytes = Vec::new();
            match graphs {
                [(_, graph)] => notes = write_graph(&mut bytes, graph, format)?,
                _ if format == Format::Csv => write_long_table(&mut bytes, graphs.iter().copied())?,
                _ => bail!(
                    "{} graphs do not fit one {format} file; give a folder and --to {format}",
                    graphs.len()
                ),
            }
            if is_stdout { out.write_all(&bytes)? } else { protected.write(path, &bytes)? }
        } else {
            notes = write_folder(path, graphs, format, protected)?;
        }
        notes.iter().for_each(|text| note(format!("{}: {text}", path.display())));
        Ok(())
    }
}

fn write_folder(
    folder: &Path,
    graphs: &[(&str, &NamedGraph)],
    format: Format,
    protected: &Protected,
) -> Result<Vec<Note>> {
    let stems = file_stems(graphs.iter().map(|graph| graph.0));
    let paths: Vec<_> =
        stems.iter().map(|stem| folder.join(format!("{stem}.{}", format.extension()))).collect();
    paths.iter().try_for_each(|path| protected.check(path))?;
    fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let mut notes = Vec::new();
    for (path, (_, graph)) in paths.iter().zip(graphs) {
        let mut bytes = Vec::new();
        write_graph(&mut bytes, graph, format)?
            .into_iter()
            .for_each(|note| note.add_to(&mut notes));
        protected.write(path, &bytes)?;
    }
    Ok(notes)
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
