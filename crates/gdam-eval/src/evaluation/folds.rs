//! What is taken out of the store for which queries.

use std::collections::{BTreeMap, BTreeSet};

use gdam_core::{HIDDEN, Index};

use super::Workload;
use super::probes::{Asked, some_of};

/// No calibration goes without more than one in this many graphs or labels, if it can help it.
const FOLDS: usize = 5;

/// Queries that share a calibration, which is made without anything that its rounds take out.
pub(super) type Fold = Vec<Round>;

/// Queries that share a fit, and the graphs that are taken out for them.
#[derive(Clone, Default)]
pub(super) struct Round {
    pub probes: Vec<usize>,
    pub taken_out: Vec<usize>,
}

/// `labels` with all that the `rounds` take out hidden.
pub(super) fn without(labels: &[usize], rounds: &[Round]) -> Vec<usize> {
    let mut labels = labels.to_vec();
    rounds.iter().flat_map(|round| &round.taken_out).for_each(|&at| labels[at] = HIDDEN);
    labels
}

pub(super) fn nothing_out(probes: &[Asked]) -> Vec<Fold> {
    vec![vec![Round { probes: (0..probes.len()).collect(), taken_out: Vec::new() }]]
}

/// Takes out the graph that each probe is: alone, unless that takes too many fits.
pub(super) fn of_graphs(
    probes: &[Asked],
    workload: &Workload,
    notes: &mut Vec<String>,
) -> Vec<Fold> {
    let folds = (FOLDS * probes.len()).div_ceil(workload.graphs).max(2).min(probes.len());
    let rounds = workload.fits().div_ceil(folds).clamp(1, probes.len().div_ceil(folds));
    let mut all = vec![vec![Round::default(); rounds]; folds];
    // Dealing by label keeps a label's graphs in different folds.
    let mut order: Vec<usize> = (0..probes.len()).collect();
    order.sort_by_key(|&probe| probes[probe].label);
    for (turn, probe) in order.into_iter().enumerate() {
        let round = &mut all[turn % folds][turn / folds % rounds];
        round.probes.push(probe);
        round.taken_out.push(probes[probe].origin);
    }
    all.iter_mut().for_each(|fold| fold.retain(|round| !round.probes.is_empty()));
    if let each @ 2.. = probes.len().div_ceil(folds * rounds) {
        notes.push(format!("to save time, up to {each} graphs were left out at once"));
    }
    all
}

/// Takes out the label of each probe, or of a sample of them, unless it is the only one stored.
pub(super) fn of_labels(
    index: &Index,
    probes: &[Asked],
    workload: &Workload,
    notes: &mut Vec<String>,
) -> Vec<Fold> {
    let known: Vec<_> = (0..probes.len()).filter_map(|at| Some((at, probes[at].label?))).collect();
    let (count, wanted) = (known.len(), workload.queries());
    if index.label_count() == 1 {
        return Vec::new();
    } else if wanted < count {
        notes.push(format!("{wanted} of the {count} queries were asked again as strangers"));
    }
    let known = some_of(known, wanted);
    let labels: BTreeSet<usize> = known.iter().map(|probe| probe.1).collect();
    let folds = (FOLDS * labels.len()).div_ceil(index.label_count()).min(labels.len());
    let fold_of: BTreeMap<usize, usize> = labels.into_iter().zip((0..folds).cycle()).collect();
    let mut rounds = vec![Round::default(); folds];
    known.into_iter().for_each(|(probe, label)| rounds[fold_of[&label]].probes.push(probe));
    for (at, label) in index.view().labels.iter().enumerate() {
        fold_of.get(label).into_iter().for_each(|&fold| rounds[fold].taken_out.push(at));
    }
    rounds.into_iter().map(|round| vec![round]).collect()
}
