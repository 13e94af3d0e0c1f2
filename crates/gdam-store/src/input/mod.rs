//! Reading files and folders into entries, the same way for every command.

mod raw;
mod recipe;
mod walk;

use std::path::PathBuf;

use foldhash::{HashMap, HashMapExt, HashSet};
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
}

/// Reads files, folders or `-` (standard input), on all cores.
///
/// An ID is a file's name without extensions or, within a folder, its path from there. Several
/// graphs in a file are `NAME/K`, or the values of the `by` column. Fails on the first file that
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
        let read: Vec<_> = batch.par_iter().map(|input| read(input, recipe, selection)).collect();
        read.into_iter().collect()
    })?;

    for place in catalogues(&inputs, &files) {
        let name = inputs[place].source.name();
        notes.push(format!(
            "{name}: skipped, as it lists the other files and shares no node with them"
        ));
        files[place] = File::default();
    }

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
    Ok(Loaded { entries: files.into_iter().flat_map(|file| file.0).collect(), notes })
}

type File = (Vec<Entry>, Vec<Note>);

/// The tables that came with a folder and describe its graphs, such as `participants.tsv`.
fn catalogues(inputs: &[Input], files: &[File]) -> Vec<usize> {
    let nodes = |place: usize| files[place].0.iter().take(1).flat_map(|e| e.graph.nodes.iter());
    let found = || (0..inputs.len()).filter(|&place| inputs[place].came_unasked);
    let mut files_with: HashMap<&str, usize> = HashMap::new();
    found().flat_map(nodes).for_each(|node| *files_with.entry(node).or_default() += 1);
    if files_with.values().all(|&count| count == 1) {
        return Vec::new();
    }
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
    };
    let id_words: HashSet<_> = inputs.iter().flat_map(|input| words(&input.id)).collect();
    let names_a_file = |node: &&String| words(node).iter().all(|word| id_words.contains(word));
    let is_catalogue = |&place: &usize| {
        files[place].0.len() == 1
            && nodes(place).all(|node| files_with[node.as_str()] == 1)
            && nodes(place).filter(names_a_file).nth(1).is_some()
    };
    found().filter(is_catalogue).collect()
}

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
