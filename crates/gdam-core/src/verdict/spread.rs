//! How far the graphs of a label lie from each other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// For each label that repeats, the farthest that one of its graphs is from the nearest other.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Spreads {
    by_label: BTreeMap<usize, f64>,
    /// The median of the labels' own.
    typical: f64,
    /// For the labels that were not measured: the widest, if most labels repeat.
    others: Option<f64>,
}

impl Spreads {
    /// From `(label, distance)` of graphs that were held out of `labels` labels.
    pub fn new(kin: impl IntoIterator<Item = (usize, f64)>, labels: usize) -> Self {
        let mut measured = BTreeMap::<usize, (f64, f64)>::new();
        for (label, distance) in kin {
            let (farthest, count) = measured.entry(label).or_default();
            (*farthest, *count) = (farthest.max(distance), *count + 1.0);
        }
        let mut all: Vec<f64> = measured.values().map(|own| own.0).collect();
        all.sort_unstable_by(f64::total_cmp);
        let Some(&typical) = all.get(all.len() / 2) else { return Self::default() };
        // A few graphs may lie close by luck, so the typical label counts as one more.
        let shrunk = |(label, (farthest, count)): (usize, (f64, f64))| {
            (label, farthest.max((count.sqrt() * farthest).hypot(typical) / (count + 1.0).sqrt()))
        };
        let others = all.last().copied().filter(|_| 2 * all.len() > labels);
        Self { by_label: measured.into_iter().map(shrunk).collect(), typical, others }
    }

    pub fn of(&self, label: usize) -> Option<f64> {
        self.by_label.get(&label).copied().or(self.others)
    }

    /// What damage adds to a spread, at right angles, if it leaves graphs at these `distances`.
    pub fn added_by(&self, distances: impl IntoIterator<Item = f64>) -> f64 {
        let farthest = distances.into_iter().fold(self.typical, f64::max);
        (farthest - self.typical).sqrt() * (farthest + self.typical).sqrt()
    }
}
