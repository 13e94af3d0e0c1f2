//! From the paths that a user gives to the files behind them.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use walkdir::WalkDir;

use super::side_tables::has_bids_name;
use crate::error::refuse;
use crate::message::counted;
use crate::{Error, Kind, Message, ReadOptions, Remedy, Result, Source, message, stem};

/// A file, and the ID of its graph.
pub(super) struct Input {
    pub id: String,
    pub source: Source,
    /// Its path within its folder, if only its extension picked it from there.
    pub unasked: Option<String>,
}

impl Input {
    /// Adds to an error how to leave this file out, if it only came with its folder.
    pub fn perhaps_no_graph(&self, error: Error) -> Error {
        let Some(path) = &self.unasked else { return error };
        let exclude = Remedy::set("exclude", globset::escape(path));
        error.advising(message![" (if it is no graph, use ", exclude, ")"])
    }
}

/// `-` is standard input, and a folder stands for the files in it, in order of name.
pub(super) fn list(
    paths: &[&Path],
    options: &ReadOptions,
    excepted: &[PathBuf],
    notes: &mut Vec<Message>,
) -> Result<Vec<Input>> {
    let globs = [glob_set("include", &options.include)?, glob_set("exclude", &options.exclude)?];
    let mut inputs = Vec::new();
    for path in paths {
        if path.as_os_str() == "-" {
            inputs.push(Input { id: "stdin".into(), source: Source::stdin()?, unasked: None });
        } else if path.is_dir() {
            inputs.append(&mut list_folder(path, &globs, notes)?);
        } else {
            inputs.push(Input { id: stem(path), source: Source::path(path), unasked: None });
        }
    }
    inputs.retain(|input| !excepted.iter().any(|path| input.source.is_file(path)));
    Ok(inputs)
}

fn glob_set(option: &'static str, globs: &[String]) -> Result<GlobSet> {
    let globs = globs.iter().map(|glob| Glob::new(glob)).collect::<Result<Vec<_>, _>>();
    let set = globs.and_then(GlobSet::new);
    set.map_err(|cause| message![Remedy::Option(option), format!(": {cause}")].into())
}

fn list_folder(
    folder: &Path,
    [include, exclude]: &[GlobSet; 2],
    notes: &mut Vec<Message>,
) -> Result<Vec<Input>> {
    let within = |entry: &walkdir::DirEntry| {
        entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned()
    };
    let is_wanted = |entry: &walkdir::DirEntry| {
        // Office keeps a lock file beside an open workbook.
        let is_hidden =
            matches!(entry.file_name().as_encoded_bytes(), [b'.', ..] | [b'~', b'$', ..]);
        let is_excluded = || exclude.is_match(within(entry)) || exclude.is_match(entry.file_name());
        entry.depth() == 0 || !(is_hidden || (!exclude.is_empty() && is_excluded()))
    };
    let (mut inputs, mut others, mut tables) = (Vec::new(), Vec::new(), Vec::new());
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|cause| Error::malformed(cause.to_string()))?;
        let path = within(&entry);
        // A file that a glob asks for is read whatever it is called.
        let is_unasked = include.is_empty();
        if !entry.file_type().is_file() || !(is_unasked || include.is_match(&path)) {
            continue;
        } else if is_unasked && Kind::from_path(&path).is_none() {
            others.push(path);
        } else if is_unasked && has_bids_name(&path) {
            tables.push(path);
        } else {
            let folders = path.parent().into_iter().flatten();
            let id: String = folders.map(|name| format!("{}/", name.display())).collect();
            let unasked = is_unasked.then(|| path.display().to_string());
            inputs.push(Input {
                id: id + &stem(&path),
                source: Source::path(entry.path()),
                unasked,
            });
        }
    }
    let name = folder.display();
    if inputs.is_empty() && include.is_empty() {
        let others = Remedy::set("include", "GLOB");
        refuse!("{name} has no file with the extension of a graph; "; others, " reads others");
    } else if inputs.is_empty() {
        refuse!("no file in {name} matches "; Remedy::Option("include"));
    }
    if let Some(first) = others.first().map(|path| path.display()) {
        let count = counted(others.len(), "file");
        notes.push(format!("{name}: skipped {count} of other kinds, such as {first}").into());
    }
    if let Some(first) = tables.first().map(|path| folder.join(path)) {
        let more = if tables.len() > 1 {
            format!(" with {} like it", tables.len() - 1)
        } else {
            String::new()
        };
        notes.push(
            format!("{}: skipped{more}, as its rows are about the other files", first.display())
                .into(),
        );
    }
    Ok(inputs)
}
