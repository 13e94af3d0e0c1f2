//! Asking every method every query, without letting it see what the query must not find.
//!
//! An operator norm or a correlation fits nothing, so a graph is taken out by passing over it.
//! The whitened geometry is fitted to the whole store, so it is fitted again without the graph.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use gdam_core::{Geometry, Laplacian, Memory, Neighbour, Solver};
use gdam_eval::{Baseline, BaselineIndex};
use rayon::prelude::*;

use super::probes::Probe;
use crate::verdict::Case;
use crate::{Result, Verdict, Watcher, in_batches};

/// Up to this many graphs, each one left out gets a fit of its own, and fits run side by side.
const SMALL_STORE: usize = 1_000;

/// Up to this many graphs, each label taken out gets a fit of its own.
const SMALL_FOR_STRANGERS: usize = 250;

/// Past those sizes several are taken out at once, so that the O(N³) fits together cost about as
/// much as at that size; but there are at least this many fits.
const FEWEST_FOLDS: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub first: Neighbour,
    pub verdict: Verdict,
    /// The verdict with the query's label taken out, if it was stored and is not the only one.
    pub as_stranger: Option<Verdict>,
}

pub(super) struct Replies {
    /// For each geometry, the reply to each probe.
    pub by_geometry: Vec<Vec<Reply>>,
    /// The graph that correlates best with each probe.
    pub pearson: Vec<usize>,
}

/// A probe with only the nodes that it has seen.
type Asked<'a> = (&'a Probe<'a>, Cow<'a, Laplacian>);

pub(super) fn ask(
    memory: &Memory,
    geometries: &[Geometry],
    probes: &[Probe],
    watcher: Watcher,
) -> Result<Replies> {
    let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    probes.iter().enumerate().for_each(|(i, probe)| alike.entry(&probe.seen).or_default().push(i));
    let mut progress = Progress { watcher, done: 0, total: probes.len() * (geometries.len() + 1) };
    let mut replies =
        Replies { by_geometry: vec![Vec::new(); geometries.len()], pearson: Vec::new() };
    for (seen, numbers) in &alike {
        let graphs = memory.graphs().par_iter().map(|graph| Ok(part(graph, seen)?.into_owned()));
        let mut graphs = graphs.collect::<Result<Vec<_>>>()?;
        let asked = numbers.iter().map(|&i| Ok((&probes[i], part(&probes[i].graph, seen)?)));
        let asked = asked.collect::<Result<Vec<Asked>>>()?;

        let index = BaselineIndex::new(Baseline::Pearson, &graphs)?;
        replies.pearson.extend(
            progress
                .flat_map(&asked, asked.len(), usize::MAX, |one| Ok([correlate(&index, one)?]))?,
        );
        for (&geometry, replies) in geometries.iter().zip(&mut replies.by_geometry) {
            let memory = Memory::with_labels(graphs, memory.labels().to_vec(), geometry)?;
            replies.extend(if geometry.is_operator_norm() {
                // The first search builds the index, which the others then share.
                memory.nearest(&memory.graphs()[0], 1, Solver::Fast)?;
                progress.flat_map(&asked, asked.len(), usize::MAX, |one| {
                    Ok([pass_over(&memory, one)?])
                })?
            } else {
                refit(&memory, &asked, &mut progress)?
            });
            graphs = memory.into_graphs();
        }
    }
    let order: Vec<_> = alike.into_values().flatten().collect();
    Ok(Replies {
        by_geometry: replies.by_geometry.into_iter().map(|all| restore(&order, all)).collect(),
        pearson: restore(&order, replies.pearson),
    })
}

fn part<'a>(graph: &'a Laplacian, seen: &Option<Vec<usize>>) -> Result<Cow<'a, Laplacian>> {
    Ok(match seen {
        Some(seen) => Cow::Owned(graph.induced(seen)?),
        None => Cow::Borrowed(graph),
    })
}

/// Puts `items[k]` at place `order[k]`.
fn restore<T>(order: &[usize], items: Vec<T>) -> Vec<T> {
    order.iter().zip(items).collect::<BTreeMap<_, _>>().into_values().collect()
}

fn correlate(index: &BaselineIndex, (probe, query): &Asked) -> Result<usize> {
    let distances = index.distances(query)?;
    let stored = (0..distances.len()).filter(|&graph| Some(graph) != probe.left_out);
    Ok(stored.min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or_default())
}

/// The reply of a geometry that fits nothing.
fn pass_over(memory: &Memory, asked: &Asked) -> Result<Reply> {
    let (probe, mut search) = (asked.0, Search::new(memory, asked));
    let own = search.among(&|graph| Some(graph) != probe.left_out)?;
    let (first, verdict) = own.ok_or(gdam_core::Error::NoMemories)?;
    let stranger = probe.label.map(|label| search.among(&|graph| memory.labels()[graph] != label));
    Ok(Reply { first, verdict, as_stranger: stranger.transpose()?.flatten().map(|found| found.1) })
}

/// A query's nearest memories, of which more are found as they are needed.
struct Search<'a> {
    memory: &'a Memory,
    asked: &'a Asked<'a>,
    nearest: Vec<Neighbour>,
}

impl<'a> Search<'a> {
    fn new(memory: &'a Memory, asked: &'a Asked<'a>) -> Self {
        Self { memory, asked, nearest: Vec::new() }
    }

    /// The first match and its verdict, had only the graphs that are `is_stored` been stored.
    fn among(&mut self, is_stored: &dyn Fn(usize) -> bool) -> Result<Option<(Neighbour, Verdict)>> {
        let (memory, (probe, query)) = (self.memory, self.asked);
        let labels = memory.labels();
        // Each round asks for four times as many, until it has them all.
        loop {
            let mut found = self.nearest.iter().copied().filter(|found| is_stored(found.index));
            let first = found.next();
            let rival =
                first.and_then(|first| found.find(|n| labels[n.index] != labels[first.index]));
            if rival.is_some() || self.nearest.len() == labels.len() {
                let Some(first) = first else { return Ok(None) };
                let is_partial = probe.seen.is_some();
                let case = Case { memory, is_stored, query, is_partial, first, rival };
                return Ok(Some((first, case.decide()?.0)));
            }
            self.nearest = memory.nearest(query, 4 * self.nearest.len().max(1), Solver::Fast)?;
        }
    }
}

/// Graphs that one fit goes without, and the queries that it answers.
#[derive(Default)]
struct Fold {
    hidden: BTreeSet<usize>,
    queries: Vec<usize>,
}

/// The replies of a geometry that is fitted to the store.
fn refit(memory: &Memory, asked: &[Asked], progress: &mut Progress) -> Result<Vec<Reply>> {
    let probes: Vec<_> = asked.iter().map(|one| one.0).collect();
    let mut answer = |folds: Vec<Fold>, weight| {
        let is_small = memory.graphs().len() <= SMALL_STORE;
        let at_once = if is_small { rayon::current_num_threads() } else { 1 };
        let found =
            progress.flat_map(&folds, weight, at_once, |f| answer_fold(memory, asked, f))?;
        let queries = folds.into_iter().flat_map(|fold| fold.queries);
        Ok::<BTreeMap<_, _>, crate::Error>(queries.zip(found).collect())
    };
    let (own, strangers) = (own_folds(memory, &probes), stranger_folds(memory, &probes));
    let weight = asked.len() * own.len() / (own.len() + strangers.len());
    let (own, strangers) = (answer(own, weight)?, answer(strangers, asked.len() - weight)?);
    let reply = |(query, (first, verdict))| Reply {
        first,
        verdict,
        as_stranger: strangers.get(&query).map(|found| found.1),
    };
    Ok(own.into_iter().map(reply).collect())
}

fn answer_fold(memory: &Memory, asked: &[Asked], fold: &Fold) -> Result<Vec<(Neighbour, Verdict)>> {
    let kept: Vec<_> = (0..memory.graphs().len()).filter(|i| !fold.hidden.contains(i)).collect();
    let graphs = kept.iter().map(|&index| memory.graphs()[index].clone());
    let labels = kept.iter().map(|&index| memory.labels()[index]).collect();
    let rest = Memory::with_labels(graphs, labels, memory.geometry())?;
    let answer = |&query: &usize| {
        let found = Search::new(&rest, &asked[query]).among(&|_| true)?;
        let (first, verdict) = found.ok_or(gdam_core::Error::NoMemories)?;
        Ok((Neighbour { index: kept[first.index], ..first }, verdict))
    };
    // The first search fits the geometry, which the others then share.
    let first = answer(&fold.queries[0]);
    [first].into_par_iter().chain(fold.queries[1..].par_iter().map(answer)).collect()
}

fn fold_count(memory: &Memory, small: usize) -> usize {
    let shrink = small as f64 / memory.graphs().len() as f64;
    ((small as f64 * shrink.powi(3)) as usize).max(FEWEST_FOLDS)
}

/// One fold for all the queries or, if they are stored graphs, one for each.
fn own_folds(memory: &Memory, probes: &[&Probe]) -> Vec<Fold> {
    let count = probes.iter().filter(|probe| probe.left_out.is_some()).count();
    let count = count.clamp(1, fold_count(memory, SMALL_STORE));
    let mut folds: Vec<_> = (0..count).map(|_| Fold::default()).collect();
    // Dealing by label keeps a label's graphs in different folds.
    let mut queries: Vec<_> = (0..probes.len()).collect();
    queries.sort_by_key(|&query| probes[query].label);
    for (turn, query) in queries.into_iter().enumerate() {
        folds[turn % count].queries.push(query);
        folds[turn % count].hidden.extend(probes[query].left_out);
    }
    folds
}

/// A fold for each label that a query has, unless it is the only one stored.
fn stranger_folds(memory: &Memory, probes: &[&Probe]) -> Vec<Fold> {
    let asked: BTreeSet<_> = probes.iter().filter_map(|probe| probe.label).collect();
    let count = asked.len().min(fold_count(memory, SMALL_FOR_STRANGERS));
    let fold_of: BTreeMap<_, _> = asked.into_iter().zip((0..count).cycle()).collect();
    let mut folds: Vec<_> = (0..count).map(|_| Fold::default()).collect();
    for (graph, label) in memory.labels().iter().enumerate() {
        fold_of.get(label).into_iter().for_each(|&fold| _ = folds[fold].hidden.insert(graph));
    }
    for (query, probe) in probes.iter().enumerate() {
        probe.label.into_iter().for_each(|label| folds[fold_of[&label]].queries.push(query));
    }
    folds.retain(|fold| fold.hidden.len() < memory.graphs().len());
    folds
}

/// Says where the store is so large that whitened takes several graphs or labels out at once.
pub(super) fn folding_notes(memory: &Memory, probes: &[Probe]) -> Vec<String> {
    let graphs = probes.iter().filter_map(|probe| probe.left_out).count();
    let labels = probes.iter().filter_map(|probe| probe.label).collect::<BTreeSet<_>>().len();
    let note = |(count, small, what): (usize, _, _)| {
        let each = count.div_ceil(fold_count(memory, small));
        (each > 1).then(|| format!("to save time, whitened took out up to {each} {what}"))
    };
    let kinds = [
        (graphs, SMALL_STORE, "graphs at once"),
        (labels, SMALL_FOR_STRANGERS, "labels at once to make strangers"),
    ];
    kinds.into_iter().filter_map(note).collect()
}

/// One count over all the stages.
struct Progress<'a> {
    watcher: Watcher<'a>,
    done: usize,
    total: usize,
}

impl Progress<'_> {
    /// Joins the results for `items`, of which at most `at_once` are under way, as a stage that is
    /// worth `weight` of the total.
    fn flat_map<I: Sync, R: IntoIterator + Send>(
        &mut self,
        items: &[I],
        weight: usize,
        at_once: usize,
        work: impl Fn(&I) -> Result<R> + Sync,
    ) -> Result<Vec<R::Item>> {
        let (before, total) = (self.done, self.total);
        self.done += weight;
        let mut watcher =
            |done: usize, of: usize| (self.watcher)(before + weight * done / of.max(1), total);
        in_batches(items, &mut watcher, |batch| {
            // Kept apart, the small results would stop glibc from reusing the space of each fit.
            let mut joined = Vec::with_capacity(batch.len());
            for group in batch.chunks(at_once) {
                let results = group.par_iter().map(&work).collect::<Result<Vec<_>>>()?;
                joined.extend(results.into_iter().flatten());
            }
            Ok(joined)
        })
    }
}
