//! Reading files and folders into entries, the same way for every command.

mod catalogue;
mod raw;
mod recipe;
mod walk;

use std::path::PathBuf;

use foldhash::{HashMap, HashMapExt};
use gdam_io::{Format, Kind, Note, Part, read_graphs};
use rayon::prelude::*;

pub use self::recipe::{Models, Recipe, Selection};
use self::walk::Input;
use crate::error::invalid;
use crate::{Entry, Error, Result, Watcher, counted, in_batches};

/// The graphs in some files.
#[derive(Debug, Clone)]
pub struct Loaded {
    /// In the order of the files. Each label is the ID; see [`label_by_pattern`](crate::label_by_pattern).
    pub entries: Vec<Entry>,
    /// What was skipped, dropped or added up on the way, a line each.
    pub notes: Vec<String>,
    /// The recipe as a store of these graphs should remember it.
    pub recipe: Recipe,
}

/// Reads files, folders or `-` (standard input), on all cores.
///
/// An ID is a file's name without extensions or, within a folder, its path from there. Several
/// graphs in a file are `NAME/K`, or the values of the `by` column. Fails if a file
/// cannot be read, if an ID is there twice, or if there is no graph at all.
pub fn load(
    paths: &[PathBuf],
    recipe: &Recipe,
    selection: &Selection,
    watcher: Watcher,
) -> Result<Loaded> {
    if recipe.neighbours.is_some() && recipe.signals.is_none() {
        invalid!("--neighbours applies to correlations, so it needs --signals");
    }
    let mut notes = Vec::new();
    let inputs = walk::list(paths, selection, &mut notes)?;
    let mut files = in_batches(&inputs, watcher, |batch| {
        Ok(batch.par_iter().map(|input| read(input, recipe, selection)).collect())
    })?;
    for place in catalogue::find(&inputs, &files) {
        let name = inputs[place].source.name();
        notes.push(format!("{name}: skipped, as its rows are about the other files"));
        files[place] = Ok(File::default());
    }
    let files = files.into_iter().collect::<Result<Vec<_>>>()?;

    let mut origins = HashMap::new();
    let (mut merged, mut noted) = (Vec::new(), Vec::new());
    for (Input { source, .. }, (entries, file_notes)) in inputs.iter().zip(&files) {
        for Entry { id, .. } in entries {
            if let Some(first) = origins.insert(id, source.name()) {
                let places = format!(" (in {first} and {})", source.name());
                return Err(Error::RepeatedId { id: id.clone(), places });
            }
        }
        noted.extend(file_notes.first().map(|_| source.name()));
        file_notes.iter().for_each(|note| note.clone().add_to(&mut merged));
    }
    if origins.is_empty() {
        invalid!("the inputs hold no graph");
    }
    let place = if let [only] = noted[..] { only.to_owned() } else { counted(noted.len(), "file") };
    notes.extend(merged.iter().map(|note| format!("{place}: {note}")));
    let mut recipe = recipe.clone();
    if !merged.contains(&Note::WeightIgnored) {
        recipe.read.make_weights_optional();
    }
    Ok(Loaded { entries: files.into_iter().flat_map(|file| file.0).collect(), notes, recipe })
}

type File = (Vec<Entry>, Vec<Note>);

fn read(input: &Input, recipe: &Recipe, selection: &Selection) -> Result<File> {
    let Input { id, source, .. } = input;
    let kind = source.kind();
    let is_graph_format =
        matches!(kind, Some(Kind::Graph(Format::GraphMl | Format::MatrixMarket | Format::Npz)));
    // Where the name says nothing, as on standard input, the options for proteins do.
    let is_structure = kind.map_or(selection.models.is_some() || recipe.chain.is_some(), |kind| {
        kind == Kind::Structure
    });
    let is_signals = recipe.signals == Some(true) && !is_graph_format;
    if (is_structure || is_signals) && !selection.filters.is_empty() {
        invalid!("{}: --where selects rows of an edge table, which this is not", source.name());
    }
    if (is_structure || is_signals) && recipe.read.by.is_some() && !recipe.read.remembered.by {
        invalid!("{}: --by splits an edge table, which this is not", source.name());
    }
    if is_structure {
        let graphs = raw::contact_graphs(source, recipe, selection.models.as_ref())?;
        let entry = |(model, graph): (Option<i64>, _)| {
            Entry::new(model.map_or_else(|| id.clone(), |model| format!("{id}/{model}")), graph)
        };
        return Ok((graphs.into_iter().map(entry).collect(), Vec::new()));
    }
    if is_signals {
        let (graph, notes) = raw::signal_graph(source, recipe)?;
        return Ok((vec![Entry::new(id, graph)], notes));
    }
    let read = read_graphs(source, &recipe.read, &selection.filters)?;
    let entry = |(part, graph)| match part {
        None => Entry::new(id, graph),
        Some(Part::Slice(index)) => Entry::new(format!("{id}/{index}"), graph),
        Some(Part::Value(value)) => Entry::new(value, graph),
    };
    Ok((read.graphs.into_iter().map(entry).collect(), read.notes))
}
