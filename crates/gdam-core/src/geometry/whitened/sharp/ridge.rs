//! Λ: how much variation in a direction halves its weight in the sharp view's inner product.
//!
//! It has a row for each memory, and treats a label's mean and the rest differently.

use super::labels::Groups;

/// Memories that vary by less than this are not whitened further.
const VARIANCE_FLOOR: f64 = 1e-6;
/// Neither kind of variation is discounted less than this share of the other.
const IMBALANCE: f64 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Ridge {
    /// For the variation of the labels' means.
    pub between: f64,
    /// For the variation within labels; smaller, as that is known to be noise.
    pub within: f64,
}

impl Ridge {
    /// `product` gives the inner product of two centred memories.
    pub fn new(groups: &Groups, product: impl Fn(usize, usize) -> f64) -> Self {
        let (count, labels) = (groups.of.len() as f64, groups.members.len() as f64);
        let trace: f64 = (0..groups.of.len()).map(|memory| product(memory, memory)).sum();
        let variance = (trace / (count - 1.0).max(1.0)).max(VARIANCE_FLOOR);
        // Without repeats, what varies most among the memories is the best guess at the noise.
        // The more repeats there are, the less that guess counts.
        let between = variance / (labels / count).powi(2).max(IMBALANCE);
        if labels == count {
            return Self { between, within: between };
        }
        let means = groups.block_means(product);
        let explained: f64 = groups.of.iter().map(|&group| means[group]).sum();
        let noise = ((trace - explained) / (count - labels)).max(IMBALANCE * variance);
        Self { between, within: (between.recip() + noise.recip()).recip() }
    }

    /// Λ^(−½).
    pub fn inverse_root(self) -> Self {
        Self { between: self.between.sqrt().recip(), within: self.within.sqrt().recip() }
    }

    /// Multiplies one value for each memory by Λ.
    pub fn apply(self, groups: &Groups, values: &mut [f64]) {
        let means = groups.means(values);
        for (value, &group) in values.iter_mut().zip(&groups.of) {
            *value = self.within * *value + (self.between - self.within) * means[group];
        }
    }
}
