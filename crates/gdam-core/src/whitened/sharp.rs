//! The view that tells similar graphs apart: degree-normalised weights, centred and whitened.
//!
//! With the centred memories as the rows of X, the inner product is xᵀ (I + Xᵀ Λ⁻¹ X)⁻¹ y, where
//! Λ is the [`Ridge`]. By Woodbury's identity all of it follows from B = (X Xᵀ + Λ)⁻¹, which has
//! a row for each memory and none for the edges: with t = X x, the products of x with the
//! memories are Λ B t, and its squared length is xᵀx − tᵀ B t.

use faer::linalg::solvers::DenseSolveCore;
use faer::{MatRef, Side};
use rayon::prelude::*;

use super::edges::Roots;
use super::features::Features;
use super::labels::Groups;
use super::square::{Square, dot, inverse_length};
use super::table::{Table, Terms};
use crate::{Error, Result};

/// Memories that vary by less than this are not whitened further.
const VARIANCE_FLOOR: f64 = 1e-6;
/// Neither kind of variation is discounted less than this share of the other.
const IMBALANCE: f64 = 0.01;

/// Λ: how much variation in a direction halves its weight in the inner product.
#[derive(Clone, Copy)]
struct Ridge {
    /// For the variation of the labels' means.
    between: f64,
    /// For the variation within labels; smaller, as that is known to be noise.
    within: f64,
}

impl Ridge {
    fn new(gram: &Square, groups: &Groups) -> Self {
        let (count, labels) = (gram.order as f64, groups.members.len() as f64);
        let trace: f64 = gram.diagonal().sum();
        let variance = (trace / (count - 1.0).max(1.0)).max(VARIANCE_FLOOR);
        // Without repeats, what varies most among the memories is the best guess at the noise.
        // The more repeats there are, the less that guess counts.
        let between = variance / (labels / count).powi(2).max(IMBALANCE);
        if labels == count {
            return Self { between, within: between };
        }
        let means = groups.block_means(|i, j| gram.row(i)[j]);
        let explained: f64 = groups.of.iter().map(|&group| means[group]).sum();
        let noise = ((trace - explained) / (count - labels)).max(IMBALANCE * variance);
        Self { between, within: (between.recip() + noise.recip()).recip() }
    }

    /// Multiplies one value for each memory by Λ.
    fn apply(self, groups: &Groups, values: &mut [f64]) {
        let means = groups.means(values);
        for (value, &group) in values.iter_mut().zip(&groups.of) {
            *value = self.within * *value + (self.between - self.within) * means[group];
        }
    }

    /// Adds Λ to a matrix.
    fn add_to(self, groups: &Groups, matrix: &mut Square) {
        for (memory, row) in matrix.rows_mut().enumerate() {
            let members = &groups.members[groups.of[memory]];
            let shared = (self.between - self.within) / members.len() as f64;
            members.iter().for_each(|&member| row[member] += shared);
            row[memory] += self.within;
        }
    }

    /// Λ − Λ B Λ: the whitened inner products of the memories.
    fn whitened_gram(self, groups: &Groups, mut inverse: Square) -> Square {
        let order = inverse.order;
        inverse.rows_mut().for_each(|row| self.apply(groups, row));
        for members in &groups.members {
            let share = 1.0 / members.len() as f64;
            let (mean, _) = inverse.mix(&members.iter().map(|&i| (i, share)).collect::<Vec<_>>());
            for &member in members {
                for (value, mean) in inverse.values[member * order..].iter_mut().zip(&mean) {
                    *value = -self.within * *value - (self.between - self.within) * mean;
                }
            }
        }
        self.add_to(groups, &mut inverse);
        inverse
    }
}

pub(super) struct Sharp {
    features: Features,
    table: Table,
    groups: Groups,
    ridge: Ridge,
    /// B.
    inverse: Table,
    whitened_gram: Square,
    centre: Centre,
    /// 0 for an empty memory, which would otherwise attract whatever is unlike the rest.
    inverse_lengths: Vec<f64>,
    /// For each label, of the mean of its memories' unit vectors.
    inverse_label_lengths: Vec<f64>,
}

/// The memories' sum over N + 1, which unlike their mean leaves a lone memory a direction.
struct Centre {
    /// Its product with each memory's features.
    products: Vec<f64>,
    square: f64,
}

impl Centre {
    fn new(gram: &Square) -> Self {
        let products: Vec<f64> = gram.rows().map(Self::product).collect();
        Self { square: Self::product(&products), products }
    }

    /// Its product with a vector that has these products with the memories.
    fn product(products: &[f64]) -> f64 {
        products.iter().sum::<f64>() / (products.len() + 1) as f64
    }

    /// Centres both sides of a unit vector's products with the memories. Returns its new square.
    fn subtract(&self, products: &mut [f64]) -> f64 {
        let own = Self::product(products);
        for (product, other) in products.iter_mut().zip(&self.products) {
            *product += self.square - own - other;
        }
        1.0 - 2.0 * own + self.square
    }
}

impl Sharp {
    pub fn new(pair_count: usize, memories: &[Roots], labels: &[usize]) -> Result<Self> {
        let features = Features::new(memories);
        let vector = |roots: &Roots| features.of(roots);
        let vectors: Vec<Terms> = memories.par_iter().with_min_len(16).map(vector).collect();
        let vectors: Vec<_> = vectors.iter().collect();
        let table = Table::from_sparse(pair_count, &vectors);
        let mut gram = Square::gram(&table, &vectors);
        let centre = Centre::new(&gram);
        gram.rows_mut().for_each(|row| _ = centre.subtract(row));

        let groups = Groups::new(labels);
        let ridge = Ridge::new(&gram, &groups);
        ridge.add_to(&groups, &mut gram);
        let inverted = invert(gram)?;
        let inverse = Table::from_square(inverted.order, inverted.rows());
        let whitened_gram = ridge.whitened_gram(&groups, inverted);

        let inverse_lengths: Vec<f64> = (whitened_gram.diagonal().zip(&vectors))
            .map(|(square, terms)| if terms.is_empty() { 0.0 } else { inverse_length(square) })
            .collect();
        let cosine = |i, j| whitened_gram.row(i)[j] * inverse_lengths[i] * inverse_lengths[j];
        let inverse_label_lengths =
            groups.block_means(cosine).into_iter().map(inverse_length).collect();
        Ok(Self {
            features,
            table,
            groups,
            ridge,
            inverse,
            whitened_gram,
            centre,
            inverse_lengths,
            inverse_label_lengths,
        })
    }

    /// For each query, its [dissimilarity](Self::dissimilarities) to each memory.
    pub fn of_queries(&self, queries: &[Roots]) -> Vec<Vec<f64>> {
        let vectors: Vec<_> = queries.iter().map(|roots| self.features.of(roots)).collect();
        let mut products = self.table.combine(&vectors);
        let squares: Vec<_> = products.iter_mut().map(|row| self.centre.subtract(row)).collect();
        let finish = |(query, mut solved): (usize, Vec<f64>)| {
            let square = squares[query] - dot(&products[query], &solved);
            self.ridge.apply(&self.groups, &mut solved);
            self.dissimilarities(
                solved,
                if queries[query].values.is_empty() { 0.0 } else { square },
            )
        };
        self.inverse.combine_dense(&products).into_iter().enumerate().map(finish).collect()
    }

    /// The same for the mixture Σ wᵢ zᵢ of the memories' whitened unit vectors.
    pub fn of_mixture(&self, shares: &[(usize, f64)]) -> Vec<f64> {
        let of_unit = |&(index, share): &(usize, f64)| (index, share * self.inverse_lengths[index]);
        let shares: Vec<_> = shares.iter().map(of_unit).collect();
        let (products, square) = self.whitened_gram.mix(&shares);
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

/// By Cholesky's method. The ridge keeps the matrix positive definite by far more than rounding.
fn invert(mut matrix: Square) -> Result<Square> {
    let order = matrix.order;
    let view = MatRef::from_column_major_slice(&matrix.values, order, order);
    let inverse = view.llt(Side::Lower).map_err(|_| Error::Eigensolver { order })?.inverse();
    for (index, row) in matrix.rows_mut().enumerate() {
        row.copy_from_slice(inverse.col_as_slice(index));
    }
    Ok(matrix)
}
