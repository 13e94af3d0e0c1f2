//! The scale s that makes a temperature relative: the median of d² over pairs of memories.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Result;

/// Up to this many memories every pair counts. Above it, as many pairs are drawn at random.
const EXACT_UP_TO: usize = 64;

/// √s. If s is 0, the root of the median of the non-zero d², and failing that 1.
///
/// `between` measures pairs of the `count` memories, in any order.
pub(super) fn typical_distance(
    count: usize,
    between: impl FnOnce(&[(usize, usize)]) -> Result<Vec<f64>>,
) -> Result<f64> {
    let mut distances = between(&pairs(count))?;
    distances.sort_unstable_by(f64::total_cmp);
    let non_zero = &distances[distances.partition_point(|&distance| distance == 0.0)..];
    let medians = [&distances[..], non_zero].into_iter().filter_map(root_median_square);
    Ok(medians.into_iter().find(|&median| median > 0.0).unwrap_or(1.0))
}

fn pairs(count: usize) -> Vec<(usize, usize)> {
    if count <= EXACT_UP_TO {
        return (0..count).flat_map(|i| (0..i).map(move |j| (i, j))).collect();
    }
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let draw = |_| {
        let first = rng.random_range(0..count);
        (first, (first + rng.random_range(1..count)) % count)
    };
    (0..EXACT_UP_TO * (EXACT_UP_TO - 1) / 2).map(draw).collect()
}

/// Without squaring, which could overflow.
fn root_median_square(sorted: &[f64]) -> Option<f64> {
    let upper = sorted.get(sorted.len() / 2)?;
    Some(sorted[(sorted.len() - 1) / 2].hypot(*upper) / std::f64::consts::SQRT_2)
}
