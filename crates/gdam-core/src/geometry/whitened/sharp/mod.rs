//! The view that tells similar graphs apart: degree-normalised weights, centred and whitened.
//!
//! With the centred memories as the rows of X, the inner product is xᵀ (I + Xᵀ Λ⁻¹ X)⁻¹ y, where
//! Λ is the [ridge](ridge::Ridge). The fit inverts whichever side of X is cheaper.

mod by_memories;
mod by_pairs;
mod features;
mod labels;
mod ridge;

use rayon::prelude::*;

use self::by_memories::ByMemories;
use self::by_pairs::ByPairs;
use self::features::Features;
use self::labels::Groups;
use super::edges::Roots;
use super::square::inverse_length;
use super::table::Terms;
use crate::Result;

/// A vector's inner products with each memory, and with itself.
type Products = (Vec<f64>, f64);

/// The whitened inner product.
trait Whitening: Send + Sync {
    /// Of two memories.
    fn product(&self, first: usize, second: usize) -> f64;

    /// Of vectors of length 1, not yet centred.
    fn of_queries(&self, queries: &[Terms], groups: &Groups) -> Vec<Products>;

    /// Of a weighted sum of the memories.
    fn of_mixture(&self, shares: &[(usize, f64)]) -> Products;
}

pub(super) struct Sharp {
    features: Features,
    groups: Groups,
    whitening: Box<dyn Whitening>,
    /// 0 for an empty memory, which would otherwise attract whatever is unlike the rest.
    inverse_lengths: Vec<f64>,
    /// For each label, of the mean of its memories' unit vectors.
    inverse_label_lengths: Vec<f64>,
}

impl Sharp {
    pub fn new(pair_count: usize, memories: &[Roots], labels: &[usize]) -> Result<Self> {
        let (features, groups) = (Features::new(memories), Groups::new(labels));
        let vector = |roots: &Roots| features.of(roots);
        let vectors: Vec<Terms> = memories.par_iter().with_min_len(16).map(vector).collect();
        let whitening: Box<dyn Whitening> = if (1..=memories.len() / 2).contains(&pair_count) {
            Box::new(ByPairs::new(pair_count, &vectors, &groups)?)
        } else {
            Box::new(ByMemories::new(pair_count, &vectors, &groups)?)
        };

        let inverse = |(memory, terms): (usize, &Terms)| {
            if terms.is_empty() { 0.0 } else { inverse_length(whitening.product(memory, memory)) }
        };
        let inverse_lengths: Vec<f64> = vectors.iter().enumerate().map(inverse).collect();
        let cosine = |i, j| whitening.product(i, j) * inverse_lengths[i] * inverse_lengths[j];
        let inverse_label_lengths =
            groups.block_means(cosine).into_iter().map(inverse_length).collect();
        Ok(Self { features, groups, whitening, inverse_lengths, inverse_label_lengths })
    }

    /// For each query, its [dissimilarity](Self::dissimilarities) to each memory.
    pub fn of_queries(&self, queries: &[Roots]) -> Vec<Vec<f64>> {
        let vectors: Vec<_> = queries.iter().map(|roots| self.features.of(roots)).collect();
        let finish = |((products, square), roots): (Products, &Roots)| {
            self.dissimilarities(products, if roots.values.is_empty() { 0.0 } else { square })
        };
        self.whitening
            .of_queries(&vectors, &self.groups)
            .into_iter()
            .zip(queries)
            .map(finish)
            .collect()
    }

    /// The same for the mixture Σ wᵢ zᵢ of the memories' whitened unit vectors.
    pub fn of_mixture(&self, shares: &[(usize, f64)]) -> Vec<f64> {
        let of_unit = |&(index, share): &(usize, f64)| (index, share * self.inverse_lengths[index]);
        let shares: Vec<_> = shares.iter().map(of_unit).collect();
        let (products, square) = self.whitening.of_mixture(&shares);
        self.dissimilarities(products, square)
    }

    /// The geometric mean of 1 − cos with a memory and with its label's mean. The mean averages
    /// out the noise of single graphs, and the memory's own factor keeps a copy at 0.
    fn dissimilarities(&self, mut products: Vec<f64>, square: f64) -> Vec<f64> {
        let shrink = inverse_length(square);
        products
            .iter_mut()
            .zip(&self.inverse_lengths)
            .for_each(|(x, length)| *x *= length * shrink);
        let mut labels = self.groups.means(&products);
        labels.iter_mut().zip(&self.inverse_label_lengths).for_each(|(x, length)| *x *= length);
        for (cosine, &group) in products.iter_mut().zip(&self.groups.of) {
            *cosine = ((1.0 - *cosine) * (1.0 - labels[group])).max(0.0).sqrt();
        }
        products
    }
}
