//! Many files side by side, or one large file piece by piece, into batches of bounded size.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;
use gdam_core::Progress;
use rayon::prelude::*;

use super::labels::Labelling;
use super::side_tables::Suspects;
use super::uniform::Uniform;
use super::walk::Input;
use super::{Builders, Loader, StoreNodes, raw};
use crate::error::refuse;
use crate::graph::{Piece, Reading, Sink};
use crate::{Cause, Entry, NamedGraph, Note, ReadOptions, Result, limits, named_nodes};

/// The memory of the graphs in a batch, and the size of the files that are read side by side.
const BATCH_BYTES: usize = 32 << 20;
const BATCH_FILES: usize = 256;

/// About the memory of a node's name.
const NAME_BYTES: usize = 64;

/// About the memory of an entry with this graph.
fn bytes(graph: &NamedGraph) -> usize {
    256 + 16 * graph.laplacian.edge_count()
}

impl Loader<'_> {
    pub(super) fn read_all(
        &mut self,
        inputs: &[Input],
        take: &mut dyn FnMut(Vec<Entry>) -> Result<()>,
    ) -> Result<()> {
        let reader = Reader {
            options: &self.options,
            builders: self.builders,
            progress: self.progress,
            if_empty: self.uniform.store_nodes.filter(|_| self.allows_empty),
        };
        let mut batch = Batch {
            inputs,
            labelling: &self.labelling,
            uniform: &mut self.uniform,
            suspects: Suspects::among(inputs),
            origins: HashMap::default(),
            entries: Vec::new(),
            bytes: 0,
            take,
        };
        self.progress.expect(inputs.len());
        let mut done = 0;
        while done < inputs.len() {
            let group = side_by_side(&inputs[done..]);
            // Packed files can be far larger than they look.
            let held = AtomicUsize::new(0);
            let gather = |input| {
                let has_room = group.len() > 1 && held.load(Relaxed) < 4 * BATCH_BYTES;
                let (piece, notes) = has_room.then(|| reader.whole(input))??;
                let graphs = || piece.graphs.iter().map(|(_, graph)| graph);
                let names = graphs().take(1).map(|graph| NAME_BYTES * graph.nodes.len());
                held.fetch_add(graphs().map(bytes).chain(names).sum(), Relaxed);
                Some((piece, notes))
            };
            let gathered: Vec<_> = group.par_iter().map(gather).collect();
            for (input, gathered) in group.iter().zip(gathered) {
                // The graphs of a large file count as work of their own.
                let mut left = None;
                let mut add = |piece: Piece| {
                    match left.replace(piece.left) {
                        None => self.progress.expect(piece.left),
                        Some(_) => self.progress.advance(piece.graphs.len())?,
                    }
                    batch.add(done, piece)
                };
                let notes = match gathered {
                    Some((piece, notes)) => add(piece).map(|()| notes),
                    None => reader.read(input, &mut add),
                };
                let name = input.source.name();
                self.notes.add(Some(name), notes.map_err(|error| error.in_file(name))?);
                self.progress.advance(1)?;
                done += 1;
            }
        }
        if batch.origins.is_empty() {
            refuse!("the inputs hold no graph");
        }
        batch.suspects.check()?;
        batch.flush()
    }
}

/// The first inputs, as many as are to be read at once.
fn side_by_side(inputs: &[Input]) -> &[Input] {
    let (mut total, mut count) = (0, 0);
    for size in inputs.iter().take(BATCH_FILES).map_while(|input| input.source.size()) {
        total += size;
        if total > BATCH_BYTES as u64 && count >= rayon::current_num_threads() {
            break;
        }
        count += 1;
    }
    &inputs[..count.max(1)]
}

struct Reader<'a, 's> {
    options: &'a ReadOptions,
    builders: Builders,
    progress: &'a Progress,
    /// The nodes of the graph that a table without rows is.
    if_empty: Option<StoreNodes<'s>>,
}

impl Reader<'_, '_> {
    /// All that a file holds, if that is one piece. Any other file, and a faulty one, is left to be
    /// read in its turn.
    fn whole(&self, input: &Input) -> Option<(Piece, Vec<Note>)> {
        let mut only = None;
        let notes = self.read(input, &mut |piece| {
            if piece.left > 0 {
                refuse!("there are several pieces");
            }
            only = Some(piece);
            Ok(())
        });
        only.zip(notes.ok())
    }

    fn read(&self, input: &Input, sink: Sink) -> Result<Vec<Note>> {
        let mut was_taken = true;
        let mut sink = |piece| sink(piece).inspect_err(|_| was_taken = false);
        let mut reading = Reading::new(self.options, self.progress, &mut sink);
        let mut read = raw::read(&input.source, self.builders, &mut reading);
        if let Some(nodes) = self.if_empty
            && read.as_ref().is_err_and(|error| matches!(error.cause(), Cause::NoRows(_)))
        {
            let graph = reading.builder.network(&named_nodes(nodes())?, [], false)?;
            read = reading.emit(vec![(None, graph)], false);
        }
        let notes = reading.builder.into_notes();
        read.map(|()| notes).map_err(|error| {
            let is_content = matches!(error.cause(), Cause::Malformed(_) | Cause::Ambiguous(_));
            if is_content && was_taken { input.perhaps_no_graph(error) } else { error }
        })
    }
}

struct Batch<'a, 's> {
    inputs: &'a [Input],
    labelling: &'a Labelling,
    uniform: &'a mut Uniform<'s>,
    suspects: Suspects<'a>,
    /// The input that each ID came from.
    origins: HashMap<Box<str>, usize>,
    entries: Vec<Entry>,
    bytes: usize,
    take: &'a mut dyn FnMut(Vec<Entry>) -> Result<()>,
}

impl Batch<'_, '_> {
    fn add(&mut self, place: usize, Piece { graphs, is_matrix, .. }: Piece) -> Result<()> {
        let input = &self.inputs[place];
        if let Some((_, graph)) = graphs.first() {
            self.uniform.admit(graph, is_matrix, input.source.name())?;
            if !is_matrix {
                self.suspects.observe(input, graph);
            }
        }
        self.bytes += graphs.first().map_or(0, |(_, graph)| NAME_BYTES * graph.nodes.len());
        self.origins.try_reserve(graphs.len()).map_err(|_| limits::out_of_memory())?;
        for (part, graph) in graphs {
            let mut entry = Entry::of_part(&input.id, part, graph);
            if let Some(first) = self.origins.insert(entry.id.as_str().into(), place) {
                let (id, first) = (entry.id, self.inputs[first].source.name());
                refuse!(
                    "the ID {id:?} is there twice (also in {first}), but each graph needs its own"
                );
            }
            let labelled = self.labelling.apply(std::slice::from_mut(&mut entry));
            labelled
                .map_err(|error| if is_matrix { error } else { input.perhaps_no_graph(error) })?;
            self.bytes += bytes(&entry.graph);
            self.entries.push(entry);
            if self.bytes >= BATCH_BYTES {
                self.flush()?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.bytes = 0;
        if self.entries.is_empty() {
            Ok(())
        } else {
            (self.take)(std::mem::take(&mut self.entries))
        }
    }
}
