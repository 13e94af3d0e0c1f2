//! Samples, medians and other small tools.

use crate::{choose, random_stream};

/// At most `most` of `items`, in order, and the same ones every time.
pub(super) fn sample(items: &[usize], most: usize) -> Vec<usize> {
    let chosen = choose(most, items.len(), &mut random_stream(0, &[]));
    items.iter().zip(chosen).filter_map(|(&item, chosen)| chosen.then_some(item)).collect()
}

/// NaN for no values.
pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), x| (sum + x, n + 1.0));
    sum / count
}

/// NaN for no values.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        middle
    } else {
        middle.midpoint(below.iter().fold(f64::MIN, |a, &b| a.max(b)))
    }
}

/// A centre and a standard deviation that a minority of wild values cannot move.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spread {
    pub(super) centre: f64,
    pub(super) deviation: f64,
}

impl Spread {
    /// From the median and the median absolute deviation, which is raised to `least`.
    pub(super) fn of(values: impl Iterator<Item = f64> + Clone, least: f64) -> Self {
        let centre = median(values.clone());
        let deviation = 1.4826 * median(values.map(|value| (value - centre).abs()));
        Self { centre, deviation: deviation.max(least) }
    }

    /// By how many deviations `value` is above the centre.
    pub(super) fn z(&self, value: f64) -> f64 {
        (value - self.centre) / self.deviation
    }
}

/// The `count` items of the greatest `size`, greatest first. Of equals, the earlier wins.
pub(super) fn greatest<T>(
    count: usize,
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> f64,
) -> Vec<T> {
    let mut kept: Vec<T> = Vec::with_capacity(count + 1);
    for item in items {
        let own = size(&item);
        if kept.len() < count || kept.last().is_some_and(|last| own > size(last)) {
            kept.insert(kept.partition_point(|other| size(other) >= own), item);
            kept.truncate(count);
        }
    }
    kept
}

/// Fixed random bits for a number.
pub(super) fn hash(key: u64) -> u64 {
    use std::hash::BuildHasher;
    foldhash::quality::FixedState::default().hash_one(key)
}

/// A fixed random sign for a number.
pub(super) fn sign(key: u64) -> f64 {
    if hash(key) >> 63 == 0 { 1.0 } else { -1.0 }
}
