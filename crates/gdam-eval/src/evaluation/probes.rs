//! The queries of an evaluation, from each source.

use std::borrow::Cow;

use foldhash::HashMap;
use gdam_core::{Laplacian, Result, View};
use rayon::prelude::*;
use serde::Serialize;

use super::Workload;
use crate::{Corruption, choose, random_stream};

/// The amounts of each corruption in a simulation.
pub const AMOUNTS: [f64; 5] = [0.2, 0.4, 0.6, 0.8, 0.9];

/// The most simulated queries for each amount, and the fewest that a large store brings this to.
const FOR_EACH_AMOUNT: (usize, usize) = (100, 20);

/// Each amount of unseen nodes is tried with this many sets of them: a baseline prepares for each.
const NODE_SETS: usize = 5;

/// A query whose right answer is known.
#[derive(Debug, Clone, Copy)]
pub struct Probe<'a> {
    /// The query.
    pub graph: &'a Laplacian,
    /// Its label, or `None` if that is not stored.
    pub label: Option<usize>,
    /// The share of its weight that was dropped with nodes that the store lacks.
    pub dropped: f64,
}

/// What to [`evaluate`](crate::evaluate) a store on.
#[derive(Debug, Clone, Copy)]
pub enum Trials<'a> {
    /// Graphs whose labels are known.
    Queries(&'a [Probe<'a>]),
    /// Each stored graph against the rest.
    LeaveOneOut,
    /// Stored graphs under rising amounts of each [`Corruption`], from a fixed seed.
    Simulated,
}

/// Where an evaluation's queries came from: the kind of its [`Trials`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "as in `Trials`")]
pub enum QuerySource {
    Queries,
    LeaveOneOut,
    Simulated,
}

/// A probe from any source.
pub(super) struct Asked<'a> {
    pub graph: Cow<'a, Laplacian>,
    /// Its label, unless no graph that it may find has it.
    pub label: Option<usize>,
    pub dropped: f64,
    /// Its place among the given queries or, if none were given, among the stored graphs.
    pub origin: usize,
    pub damage: Option<(Corruption, f64)>,
}

impl<'a> Trials<'a> {
    pub(super) fn source(self) -> QuerySource {
        match self {
            Self::Queries(_) => QuerySource::Queries,
            Self::LeaveOneOut => QuerySource::LeaveOneOut,
            Self::Simulated => QuerySource::Simulated,
        }
    }

    pub(super) fn probes(
        self,
        view: View<'a>,
        workload: &Workload,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Asked<'a>>> {
        let mut sizes = HashMap::<usize, usize>::default();
        view.visible().for_each(|at| *sizes.entry(view.labels[at]).or_default() += 1);
        let mut sample = |wanted: usize| {
            let stored = workload.graphs;
            if wanted < stored {
                notes.push(format!("the queries come from {wanted} of the {stored} stored graphs"));
            }
            some_of(view.visible().collect(), wanted)
        };
        match self {
            Self::Queries(probes) => {
                let ask = |(origin, &Probe { graph, label, dropped }): (usize, &Probe<'a>)| {
                    let label = label.filter(|label| sizes.contains_key(label));
                    Asked { graph: Cow::Borrowed(graph), label, dropped, origin, damage: None }
                };
                Ok(probes.iter().enumerate().map(ask).collect())
            }
            Self::LeaveOneOut => {
                let ask = |origin: usize| {
                    let label = Some(view.labels[origin]).filter(|label| sizes[label] > 1);
                    Ok(Asked {
                        graph: view.graph(origin)?,
                        label,
                        dropped: 0.0,
                        origin,
                        damage: None,
                    })
                };
                sample(workload.queries()).into_iter().map(ask).collect()
            }
            Self::Simulated => {
                let each = workload.queries() / (Corruption::ALL.len() * AMOUNTS.len());
                let each = each.clamp(FOR_EACH_AMOUNT.1, FOR_EACH_AMOUNT.0);
                let sample = sample(each);
                simulate(view, &sample.repeat(each.div_ceil(sample.len())))
            }
        }
    }
}

/// A seeded choice of `wanted` of the `items`, in their order.
pub(super) fn some_of<T>(items: Vec<T>, wanted: usize) -> Vec<T> {
    let chosen = choose(wanted, items.len(), &mut random_stream(0, &[]));
    items.into_iter().zip(chosen).filter(|item| item.1).map(|item| item.0).collect()
}

fn simulate<'a>(view: View<'a>, sample: &[usize]) -> Result<Vec<Asked<'a>>> {
    let mut probes = Vec::new();
    for (kind, corruption) in Corruption::ALL.into_iter().enumerate() {
        for (level, amount) in AMOUNTS.into_iter().enumerate() {
            let ask = |(number, &origin): (usize, &usize)| {
                let draw = match corruption {
                    Corruption::UnseenNodes => number * NODE_SETS / sample.len(),
                    _ => number,
                };
                let random = &mut random_stream(0, &[kind, level, draw]);
                let graph = Cow::Owned(corruption.apply(&*view.graph(origin)?, amount, random)?);
                let (label, damage) = (Some(view.labels[origin]), Some((corruption, amount)));
                Ok(Asked { graph, label, dropped: 0.0, origin, damage })
            };
            probes.extend(sample.par_iter().enumerate().map(ask).collect::<Result<Vec<_>>>()?);
        }
    }
    Ok(probes)
}
