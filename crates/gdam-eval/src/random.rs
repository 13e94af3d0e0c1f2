//! Random numbers that are the same on every machine and at any thread count.

use rand::{RngExt, SeedableRng};

/// The portable generator behind every random choice.
pub type Random = rand_chacha::ChaCha8Rng;

/// An independent generator for each `path` under a `seed`, such as `[trial, query]`.
///
/// Work that takes a stream of its own can run in any order.
///
/// ```
/// use gdam_eval::random_stream;
///
/// assert_eq!(random_stream(1, &[2, 3]), random_stream(1, &[2, 3]));
/// assert_ne!(random_stream(1, &[2, 3]), random_stream(1, &[3, 2]));
/// ```
pub fn random_stream(seed: u64, path: &[usize]) -> Random {
    path.iter().fold(Random::seed_from_u64(seed), |mut parent, &branch| {
        parent.set_stream(branch as u64);
        Random::from_seed(parent.random())
    })
}

/// Marks `count` of `total` places, each such set being equally likely; all, if there are fewer.
pub fn choose(count: usize, total: usize, random: &mut Random) -> Vec<bool> {
    let mut chosen = vec![false; total];
    for place in rand::seq::index::sample(random, total, count.min(total)) {
        chosen[place] = true;
    }
    chosen
}
