//! The queries of an evaluation, from each source.

use std::borrow::Cow;

use foldhash::HashMap;
use gdam_core::{Laplacian, Memory};
use gdam_eval::{Corruption, choose, random_stream};

use crate::Result;
use crate::error::invalid;

/// The amounts of each corruption.
pub(super) const AMOUNTS: [f64; 5] = [0.2, 0.4, 0.6, 0.8, 0.9];

/// The simulated queries for each amount: fewer as searching gets dearer.
fn queries_per_amount(stored: usize) -> usize {
    (200_000 / stored).clamp(20, 100)
}

/// Each amount of unseen nodes is tried with this many sets of them, as each set needs a fit.
const NODE_SETS: usize = 5;

const SEED: u64 = 0;

/// A query whose right answer is known.
pub(super) struct Probe<'a> {
    pub graph: Cow<'a, Laplacian>,
    /// The nodes of a partial query, ascending.
    pub seen: Option<Vec<usize>>,
    /// Its label, unless no graph that it may find has it.
    pub label: Option<usize>,
    /// The stored graph that it must not find, and that nothing may be fitted to.
    pub left_out: Option<usize>,
    /// Its place among the given queries or, if none were given, among the stored graphs.
    pub origin: usize,
    pub damage: Option<(Corruption, f64)>,
}

impl<'a> Probe<'a> {
    pub fn new(graph: Cow<'a, Laplacian>, label: Option<usize>, origin: usize) -> Self {
        Self { graph, seen: None, label, left_out: None, origin, damage: None }
    }
}

/// Fails if every graph would be a stranger to the rest.
pub(super) fn leave_one_out(memory: &Memory) -> Result<Vec<Probe<'_>>> {
    let mut sizes = HashMap::default();
    memory.labels().iter().for_each(|label| *sizes.entry(label).or_insert(0) += 1);
    if sizes.len() == memory.labels().len() {
        invalid!(
            "no two stored graphs share a label, so each one left out is a stranger; build the \
             store with --label or --labels, or evaluate without --leave-one-out"
        );
    }
    let probe = |(index, graph): (usize, _)| {
        let label = Some(memory.labels()[index]).filter(|label| sizes[label] > 1);
        Probe { left_out: Some(index), ..Probe::new(Cow::Borrowed(graph), label, index) }
    };
    Ok(memory.graphs().iter().enumerate().map(probe).collect())
}

/// Damages a seeded sample of the graphs or, if they are few, each of them equally often.
pub(super) fn simulate(memory: &Memory) -> Result<Vec<Probe<'static>>> {
    let (graphs, wanted) = (memory.graphs(), queries_per_amount(memory.graphs().len()));
    let chosen = choose(wanted, graphs.len(), &mut random_stream(SEED, &[]));
    let sample: Vec<_> = (0..graphs.len()).filter(|&index| chosen[index]).collect();
    let sample = sample.repeat(wanted.div_ceil(sample.len()));
    let mut probes = Vec::new();
    for (kind, corruption) in Corruption::ALL.into_iter().enumerate() {
        for (level, amount) in AMOUNTS.into_iter().enumerate() {
            for (number, &index) in sample.iter().enumerate() {
                let draw = match corruption {
                    Corruption::UnseenNodes => number * NODE_SETS / sample.len(),
                    _ => number,
                };
                let random = &mut random_stream(SEED, &[kind, level, draw]);
                let damaged = corruption.apply(&graphs[index], amount, random)?;
                let label = Some(memory.labels()[index]);
                let probe = Probe::new(Cow::Owned(damaged.graph), label, index);
                probes.push(Probe {
                    seen: damaged.seen,
                    damage: Some((corruption, amount)),
                    ..probe
                });
            }
        }
    }
    Ok(probes)
}

pub(super) fn sampling_note(stored: usize) -> Option<String> {
    let wanted = queries_per_amount(stored);
    (wanted < stored)
        .then(|| format!("the queries come from {wanted} of the {stored} stored graphs"))
}
