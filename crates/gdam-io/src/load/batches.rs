//! Many files side by side, or one large file piece by piece, into batches of bounded size.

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
use crate::{Cause, Entry, Note, ReadOptions, Remedy, Result, limits, message, named_nodes};

/// The memory of the graphs in a batch, and the size of the files that are read side by side.
const BATCH_BYTES: usize = 32 << 20;
const BATCH_FILES: usize = 256;

/// What an entry takes beside its edges.
const ENTRY_BYTES: usize = 256;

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
            let gather = |input| if group.len() > 1 { reader.whole(input) } else { None };
            let gathered: Vec<_> = group.par_iter().map(gather).collect();
            for (input, gathered) in group.iter().zip(gathered) {
                let mut add = |piece| batch.add(done, piece);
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
    let (mut bytes, mut count) = (0, 0);
    for size in inputs.iter().take(BATCH_FILES).map_while(|input| input.source.size()) {
        bytes += size;
        if bytes > BATCH_BYTES as u64 && count >= rayon::current_num_threads() {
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
        let notes = self.read(input, &mut |piece| match only.replace(piece) {
            Some(_) => refuse!("there are several pieces"),
            None => Ok(()),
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
            match input.unasked.as_ref().filter(|_| is_content && was_taken) {
                Some(path) => {
                    let exclude = Remedy::set("exclude", globset::escape(path));
                    error.advising(message![" (if it is no graph, use ", exclude, ")"])
                }
                None => error,
            }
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
    fn add(&mut self, place: usize, Piece { graphs, is_matrix }: Piece) -> Result<()> {
        let input = &self.inputs[place];
        if let Some((_, graph)) = graphs.first() {
            self.uniform.admit(graph, is_matrix, input.source.name())?;
            if !is_matrix {
                self.suspects.observe(input, graph);
            }
        }
        self.origins.try_reserve(graphs.len()).map_err(|_| limits::out_of_memory())?;
        for (part, graph) in graphs {
            let mut entry = Entry::of_part(&input.id, part, graph);
            if let Some(first) = self.origins.insert(entry.id.as_str().into(), place) {
                let (id, first) = (entry.id, self.inputs[first].source.name());
                refuse!(
                    "the ID {id:?} is there twice (also in {first}), but each graph needs its own"
                );
            }
            self.labelling.apply(std::slice::from_mut(&mut entry))?;
            self.bytes += ENTRY_BYTES + 16 * entry.graph.laplacian.edge_count();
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
