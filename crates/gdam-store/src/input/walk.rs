//! From the paths that a user gives to the files behind them.

use std::path::{Path, PathBuf};

use gdam_io::{Kind, Source, stem};
use globset::{Glob, GlobSet};
use walkdir::WalkDir;

use super::Selection;
use crate::error::invalid;
use crate::{Error, Result};

/// A file, and the ID of its graph.
pub(super) struct Input {
    pub id: String,
    pub source: Source,
    /// Whether only its extension picked it from a folder.
    pub came_unasked: bool,
}

/// `-` is standard input, and a folder stands for the files in it, in order of name.
pub(super) fn list(
    paths: &[PathBuf],
    selection: &Selection,
    notes: &mut Vec<String>,
) -> Result<Vec<Input>> {
    let globs = selection.include.iter().map(|glob| Glob::new(glob)).collect::<Result<Vec<_>, _>>();
    let globs = globs
        .and_then(GlobSet::new)
        .map_err(|cause| Error::Invalid(format!("--include: {cause}")))?;
    let mut inputs = Vec::new();
    for path in paths {
        if path.as_os_str() == "-" {
            inputs.push(Input {
                id: "stdin".into(),
                source: Source::stdin()?,
                came_unasked: false,
            });
        } else if path.is_dir() {
            inputs.append(&mut list_folder(path, &globs, notes)?);
        } else {
            inputs.push(Input { id: stem(path), source: Source::path(path), came_unasked: false });
        }
    }
    let is_excepted = |input: &Input| {
        let is_same = |path| same_file::is_same_file(path, input.source.name()).unwrap_or(false);
        selection.except.iter().any(is_same)
    };
    inputs.retain(|input| !is_excepted(input));
    Ok(inputs)
}

fn list_folder(folder: &Path, globs: &GlobSet, notes: &mut Vec<String>) -> Result<Vec<Input>> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let (mut inputs, mut skipped) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(visible) {
        let entry = entry.map_err(|cause| Error::Invalid(cause.to_string()))?;
        let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        if !entry.file_type().is_file() || !(globs.is_empty() || globs.is_match(relative)) {
            continue;
        }
        // A file that a glob asks for is read whatever it is called.
        if globs.is_empty() && Kind::from_path(relative).is_none() {
            skipped.push(relative.to_owned());
            continue;
        }
        let folders = relative.parent().into_iter().flatten();
        let id = folders.map(|name| format!("{}/", name.display())).collect::<String>()
            + &stem(relative);
        inputs.push(Input {
            id,
            source: Source::path(entry.path()),
            came_unasked: globs.is_empty(),
        });
    }
    let folder = folder.display();
    if inputs.is_empty() && globs.is_empty() {
        invalid!("{folder} has no file with the extension of a graph; --include GLOB reads others");
    } else if inputs.is_empty() {
        invalid!("no file in {folder} matches --include");
    }
    if let Some(first) = skipped.first() {
        let count = crate::counted(skipped.len(), "file");
        notes
            .push(format!("{folder}: skipped {count} of other kinds, such as {}", first.display()));
    }
    Ok(inputs)
}
