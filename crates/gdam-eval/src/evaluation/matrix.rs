//! The distances behind an evaluation, small enough to draw.

use std::collections::{BTreeMap, BTreeSet};

use gdam_core::{HIDDEN, Index, Result, Solver};

use super::Trials;
use super::probes::some_of;

/// The most rows, and the most columns.
const SIDE: usize = 120;
/// Labels are left out before any has fewer graphs than this.
const REPEATS: usize = 4;

/// Distances under a store's geometry, from the given queries or else between the stored graphs.
///
/// Rows and columns go by label, so right answers lie along the diagonal. A stored graph's own
/// label has no say in its row. Above 120 of either, it holds a seeded sample of the labels, and
/// of each label's graphs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct DistanceMatrix {
    /// The place of each row among the queries, or else among the stored graphs.
    pub rows: Vec<usize>,
    /// The stored graph of each column.
    pub columns: Vec<usize>,
    /// In row-major order.
    pub distances: Vec<f64>,
}

impl DistanceMatrix {
    /// It has no rows for strangers, and no columns for labels that no query has.
    pub fn new(index: &Index, trials: Trials) -> Result<Self> {
        let stored = index.view().labels;
        let asked: Vec<usize> = match trials {
            Trials::Queries(probes) => {
                probes.iter().map(|probe| probe.label.unwrap_or(HIDDEN)).collect()
            }
            _ => stored.to_vec(),
        };
        let [asked, of_stored] = [&asked[..], stored].map(by_label);
        let shared: Vec<usize> =
            asked.keys().copied().filter(|label| of_stored.contains_key(label)).collect();
        let widest = |label: &usize| asked[label].len().max(of_stored[label].len()).min(REPEATS);
        let wanted = SIDE * shared.len() / shared.iter().map(widest).sum::<usize>().max(1);
        let shown: BTreeSet<usize> = some_of(shared, wanted).into_iter().collect();
        let [rows, columns] = [&asked, &of_stored].map(|groups| {
            let take =
                |each| shown.iter().flat_map(move |label| some_of(groups[label].clone(), each));
            let size = |each: usize| {
                shown.iter().map(|label| groups[label].len().min(each)).sum::<usize>()
            };
            take((1..=SIDE).rfind(|&each| size(each) <= SIDE).unwrap_or(1)).collect::<Vec<_>>()
        });

        let distances = match trials {
            _ if rows.is_empty() => Vec::new(),
            Trials::Queries(probes) => {
                // Whole labels stay visible, for a geometry may compare with a label's mean.
                let keep = |label: &usize| if shown.contains(label) { *label } else { HIDDEN };
                let labels: Vec<usize> = stored.iter().map(keep).collect();
                let queries: Vec<_> = rows.iter().map(|&row| probes[row].graph).collect();
                let all = index.with_labels(&labels)?.distances(&queries, Solver::Fast)?;
                all.iter().flat_map(|row| columns.iter().map(|&column| row[column])).collect()
            }
            _ => index.pairwise(&columns)?,
        };
        Ok(Self { rows, columns, distances })
    }
}

fn by_label(labels: &[usize]) -> BTreeMap<usize, Vec<usize>> {
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for (at, &label) in labels.iter().enumerate().filter(|label| *label.1 != HIDDEN) {
        groups.entry(label).or_default().push(at);
    }
    groups
}
