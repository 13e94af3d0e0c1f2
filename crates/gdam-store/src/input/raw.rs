//! Graphs from data that is not yet one: protein structures and signals.

use gdam_datasets::{contact_graph, correlation_graph};
use gdam_io::{NamedGraph, Note, Source, numbered_nodes, read_signals, read_structure};

use super::{Models, Recipe};
use crate::error::invalid;
use crate::{Error, Result};

/// A Cα contact graph for each chosen model, with the model's number if the file has several.
pub(super) fn contact_graphs(
    source: &Source,
    recipe: &Recipe,
    models: Option<&Models>,
) -> Result<Vec<(Option<i64>, NamedGraph)>> {
    let (structure, file) = (read_structure(source)?, source.name());
    let chain = match (&recipe.chain, structure.longest_chain()) {
        (Some(name), _) => structure.chain(name).map_err(|error| error.in_file(file))?,
        (None, Some(longest)) => longest,
        (None, None) => invalid!("{file} has no protein chain: no Cα atom is in every model"),
    };
    let (name, length) = (&chain.name, chain.residues.len());
    let residues = recipe.residues.unwrap_or(length);
    if !(1..=length).contains(&residues) {
        invalid!("{file}: chain {name} has {length} residues, but --residues asks for {residues}");
    }
    let numbers = &structure.models;
    let ranges = models.map(|models| &models.0[..]);
    let mut named = ranges.into_iter().flatten().flat_map(|range| [range.start(), range.end()]);
    if let Some(missing) = named.find(|number| !numbers.contains(number)) {
        let (first, last) = (numbers[0], numbers[numbers.len() - 1]);
        invalid!("{file} has models {first} to {last}, but --models asks for {missing}");
    }
    let nodes = numbered_nodes(residues)?;
    let chosen =
        |number| ranges.is_none_or(|ranges| ranges.iter().any(|range| range.contains(number)));
    let build = |(&number, points): (&i64, &Vec<[f64; 3]>)| {
        let laplacian = contact_graph(&points[..residues]).map_err(in_file(source))?;
        Ok(((numbers.len() > 1).then_some(number), NamedGraph { nodes: nodes.clone(), laplacian }))
    };
    numbers
        .iter()
        .zip(&chain.coordinates)
        .filter(|(number, _)| chosen(*number))
        .map(build)
        .collect()
}

/// The absolute correlations between the channels of a recording.
pub(super) fn signal_graph(source: &Source, recipe: &Recipe) -> Result<(NamedGraph, Vec<Note>)> {
    let signals = read_signals(source, &recipe.read)?;
    let laplacian = correlation_graph(&signals.values, signals.channel_count(), recipe.neighbours);
    Ok((
        NamedGraph { nodes: signals.channels, laplacian: laplacian.map_err(in_file(source))? },
        signals.notes,
    ))
}

fn in_file(source: &Source) -> impl Fn(gdam_core::Error) -> Error {
    move |cause| gdam_io::Error::from(cause).in_file(source.name()).into()
}
