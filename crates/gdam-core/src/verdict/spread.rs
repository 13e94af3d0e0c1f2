//! How far the graphs of a label lie from each other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A label's *spread* is the farthest that one of its graphs is from the nearest other.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Spreads {
    /// The spread and the [looseness](Self::looseness) of each label that repeats.
    by_label: BTreeMap<usize, (f64, f64)>,
    /// The median spread.
    typical: f64,
    /// For the labels that were not measured: the widest, if most labels repeat.
    others: Option<f64>,
}

impl Spreads {
    /// From `(label, distance)` of graphs that were held out, where there are so many `labels`.
    pub fn new(kin: &[(usize, f64)], labels: usize) -> Self {
        let mut distances = BTreeMap::<usize, Vec<f64>>::new();
        for &(label, distance) in kin.iter().filter(|kin| kin.1 > 0.0) {
            distances.entry(label).or_default().push(distance);
        }
        let farthest = |own: &Vec<f64>| own.iter().copied().fold(0.0, f64::max);
        let mut spreads: Vec<f64> = distances.values().map(farthest).collect();
        spreads.sort_unstable_by(f64::total_cmp);
        let Some(&typical) = spreads.get(spreads.len() / 2) else { return Self::default() };

        // Near copies would outweigh all else on a scale of logarithms.
        let log = |distance: &f64| distance.max(typical / 100.0).ln();
        let usual = kin.iter().map(|kin| log(&kin.1)).sum::<f64>() / kin.len() as f64;
        // A few graphs may lie close by luck, so each label is drawn towards the typical one.
        let measure = |(&label, own): (&usize, &Vec<f64>)| {
            let (count, spread) = (own.len() as f64, farthest(own));
            let drawn = (count.sqrt() * spread).hypot(typical) / (count + 1.0).sqrt();
            let excess: f64 = own.iter().map(|distance| log(distance) - usual).sum();
            (label, (spread.max(drawn), (excess / (count + 2.0)).exp()))
        };
        let others = spreads.last().copied().filter(|_| 2 * spreads.len() > labels);
        Self { by_label: distances.iter().map(measure).collect(), typical, others }
    }

    pub fn of(&self, label: usize) -> Option<f64> {
        self.by_label.get(&label).map(|own| own.0).or(self.others)
    }

    /// How far apart the label's graphs are, as a multiple of what is usual in the store.
    pub fn looseness(&self, label: usize) -> f64 {
        self.by_label.get(&label).map_or(1.0, |own| own.1)
    }

    /// What damage adds to a spread, at right angles, if it leaves graphs at these `distances`.
    pub fn added_by(&self, distances: impl IntoIterator<Item = f64>) -> f64 {
        let farthest = distances.into_iter().fold(self.typical, f64::max);
        (farthest - self.typical).sqrt() * (farthest + self.typical).sqrt()
    }
}
