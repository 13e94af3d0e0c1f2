//! Graphs from data that is not yet one: protein structures and signals.

use gdam_core::Laplacian;

use crate::content::{self, Content};
use crate::error::refuse;
use crate::graph::{Reading, is_graph_format, laplacian};
use crate::{
    Error, Format, Kind, NamedGraph, Negative, Note, Part, Remedy, Result, Signals, Source,
    read_structure,
};

/// How raw data becomes a graph. This crate reads the data, and leaves the mathematics to these.
#[derive(Debug, Clone, Copy)]
pub struct Builders {
    /// The contacts of Cα atoms at these points and places in their chain; node k is point k.
    pub contacts: fn(&[[f64; 3]], &[usize]) -> gdam_core::Result<Laplacian>,
    /// The correlations of samples × this many channels: all, with their signs, or the absolute
    /// values of each channel's so many strongest.
    pub correlations: fn(&[f64], usize, Option<usize>) -> gdam_core::Result<Laplacian>,
}

/// Reads a file as what its name and the options say that it is.
pub(super) fn read(source: &Source, builders: Builders, reading: &mut Reading) -> Result<()> {
    let (options, kind) = (reading.options, source.kind());
    // Where the name says nothing, as on standard input, the options for proteins do.
    let asks_for_protein = !options.models.is_empty() || options.chain.is_some();
    if kind.map_or(asks_for_protein, |kind| kind == Kind::Structure) {
        reading.check_no_columns("a structure")?;
        return contact_graphs(source, builders, reading);
    }
    // Stores of the first release took every .npz for a graph.
    let is_graph = options.predates_signs() && kind == Some(Kind::Graph(Format::Npz));
    content::open(source, options, |content| match is_graph {
        true => reading.content(content),
        false => graphs_or_signals(content, builders, reading),
    })
}

pub(super) fn graphs_or_signals(
    content: Content,
    builders: Builders,
    reading: &mut Reading,
) -> Result<()> {
    match content {
        Content::Sparse { .. } => reading.content(content),
        Content::Text { ref text, .. } if is_graph_format(text) => reading.content(content),
        _ if reading.options.signals != Some(true) => reading.content(content),
        _ => {
            reading.check_no_columns("read as signals")?;
            let graph = signal_graph(Signals::of(content, reading.options)?, builders, reading)?;
            reading.emit(vec![(None, graph)], true)
        }
    }
}

/// A Cα contact graph for each chosen model.
fn contact_graphs(source: &Source, builders: Builders, reading: &mut Reading) -> Result<()> {
    let (structure, options) = (read_structure(source)?, reading.options);
    let chain = match (&options.chain, structure.longest_chain()) {
        (Some(name), _) => structure.chain(name)?,
        (None, Some(longest)) => longest,
        (None, None) => refuse!("there is no protein chain: no Cα atom is in every model"),
    };
    let (name, length) = (&chain.name, chain.length());
    let residues = options.residues.map_or(length, usize::from);
    if residues > length {
        let asked = format!(" asks for {residues}");
        refuse!("chain {name} has {length} residues, but "; Remedy::Option("residues"), asked);
    }
    let numbers = &structure.models;
    let ranges = || options.models.iter().flat_map(|models| &models.0);
    let mut named = ranges().flat_map(|range| [range.start(), range.end()]);
    if let Some(missing) = named.find(|number| !numbers.contains(number)) {
        let (first, last, asked) =
            (numbers[0], numbers[numbers.len() - 1], format!(" asks for {missing}"));
        refuse!("the file has models {first} to {last}, but "; Remedy::Option("models"), asked);
    }
    let positions = &chain.positions[..chain.positions.partition_point(|&at| at < residues)];
    let nodes: std::sync::Arc<[_]> = positions.iter().map(usize::to_string).collect();
    let mut graphs = Vec::new();
    for (number, points) in numbers.iter().zip(&chain.coordinates) {
        if options.models.is_empty() || ranges().any(|range| range.contains(number)) {
            reading.progress.check()?;
            let contacts = (builders.contacts)(&points[..positions.len()], positions)?;
            let graph = NamedGraph { nodes: nodes.clone(), laplacian: contacts };
            let part = (numbers.len() > 1).then_some(Part::Model(*number));
            graphs.push((part, reading.builder.undirected(graph)?));
        }
    }
    reading.emit(graphs, false)
}

fn signal_graph(signals: Signals, builders: Builders, reading: &mut Reading) -> Result<NamedGraph> {
    let (options, count) = (reading.options, signals.channel_count());
    if options.transpose.is_none() && !options.predates_signs() {
        check_orientation(&signals, builders)?;
    }
    let neighbours = options.neighbours.map(usize::from);
    let mut graph = (builders.correlations)(&signals.values, count, neighbours)?;
    let weigh: Option<fn(f64) -> f64> = match options.negative {
        _ if options.predates_signs() => Some(f64::abs),
        Some(Negative::Abs | Negative::Refuse) => Some(f64::abs),
        Some(Negative::Drop) => Some(|weight| weight.max(0.0)),
        Some(Negative::Keep) | None => None,
    };
    if let Some(weigh) = weigh.filter(|_| graph.is_signed()) {
        let edges = graph.pairs().iter().copied().zip(graph.weights().iter().copied().map(weigh));
        let (pairs, weights) = edges.filter(|edge| edge.1 != 0.0).unzip();
        graph = laplacian(false, count, pairs, weights)?;
    }
    let Signals { channels: nodes, unseen, notes, .. } = signals;
    notes.into_iter().for_each(|note: Note| reading.builder.note(note));
    let graph = reading.builder.undirected(NamedGraph { nodes, laplacian: graph })?;
    let laplacian = reading.builder.with_unseen(&graph.nodes, graph.laplacian, unseen)?;
    Ok(NamedGraph { nodes: graph.nodes, laplacian })
}

/// Fails if the channels are all but copies of one another, as the moments of a recording are: in
/// each of those, the differences between the true channels' means outweigh all else.
fn check_orientation(signals: &Signals, builders: Builders) -> Result<()> {
    const TRIED: usize = 10;
    const ALIKE: f64 = 0.99;
    let count = signals.channel_count();
    if count < TRIED {
        return Ok(());
    }
    let spread = |sample: &[f64]| std::array::from_fn::<_, TRIED, _>(|k| sample[k * count / TRIED]);
    let tried: Vec<_> = signals.values.chunks(count).flat_map(spread).collect();
    let correlations = (builders.correlations)(&tried, TRIED, None)?;
    let alike = correlations.weights().iter().filter(|&&weight| weight > ALIKE).count();
    if 4 * alike < 3 * TRIED * (TRIED - 1) / 2 {
        return Ok(());
    }
    let doubt = format!(
        "nearly all of the {count} columns correlate above {ALIKE}, so they may be moments and the \
         rows the channels"
    );
    Err(Error::ambiguous(
        doubt,
        crate::message![Remedy::On("transpose"), " or ", Remedy::Off("transpose")],
    ))
}
