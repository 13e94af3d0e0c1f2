//! The view that survives damage: the correlation of root weights, less the memories' mean.
//!
//! It is linear in the roots, so dropping edges at random shrinks every score alike.

use std::sync::OnceLock;

use super::edges::Roots;
use super::square::{inverse_length, mix, weighted};
use super::table::{Table, Terms};

pub(super) struct Robust {
    /// The memories' roots.
    pub table: Table,
    /// The plain inner products of the memories' roots, a row at a time as recalls need them.
    gram: Vec<OnceLock<Vec<f64>>>,
    /// The sum of each memory's roots.
    sums: Vec<f64>,
    /// 1/(pairs + 1): the extra pair leaves a complete, unweighted graph some length.
    per_pair: f64,
    /// Turns a vector's summed products with the memories into the part that lies along their
    /// mean and is removed. 1/(N + 1) of that part stays, so that a lone memory keeps a direction.
    to_common: f64,
    common: Vec<f64>,
    inverse_lengths: Vec<f64>,
}

/// A vector of length 1 or 0, known by its plain inner products with the memories' roots.
pub(super) struct Overlaps {
    pub products: Vec<f64>,
    pub square: f64,
    sum: f64,
}

impl Robust {
    pub fn new(pair_count: usize, memories: &[Roots]) -> Self {
        let vectors: Vec<Terms> = memories.iter().map(|roots| roots.terms(&roots.values)).collect();
        let table = Table::from_sparse(pair_count, &vectors);
        let sums: Vec<f64> = memories.iter().map(|roots| roots.values.iter().sum()).collect();
        let nodes = memories[0].graph.node_count() as f64;
        let per_pair = (nodes * (nodes - 1.0) / 2.0 + 1.0).recip();

        let all_sums: f64 = sums.iter().sum();
        let mut total: Terms = (0..pair_count as u32).map(|pair| (pair, 0.0)).collect();
        vectors.iter().flatten().for_each(|&(pair, root)| total[pair as usize].1 += root);
        let mut common = table.combine(&[total]).swap_remove(0);
        common.iter_mut().zip(&sums).for_each(|(part, sum)| *part -= per_pair * sum * all_sums);
        let removed = 1.0 - (memories.len() as f64 + 1.0).powi(-2);
        let to_common = removed.sqrt() * inverse_length(common.iter().sum());
        common.iter_mut().for_each(|part| *part *= to_common);
        let inverse = |(&sum, part): (&f64, &f64)| {
            inverse_length(f64::from(sum > 0.0) - per_pair * sum * sum - part * part)
        };
        let inverse_lengths = sums.iter().zip(&common).map(inverse).collect();
        let gram = vec![OnceLock::new(); memories.len()];
        Self { table, gram, sums, per_pair, to_common, common, inverse_lengths }
    }

    pub fn overlaps(&self, queries: &[Roots]) -> Vec<Overlaps> {
        let vectors: Vec<_> = queries.iter().map(|roots| roots.terms(&roots.values)).collect();
        let overlaps = |(products, roots): (_, &Roots)| {
            let sum: f64 = roots.values.iter().sum();
            Overlaps { products, square: f64::from(sum > 0.0), sum }
        };
        self.table.combine(&vectors).into_iter().zip(queries).map(overlaps).collect()
    }

    /// `roots_of` must give a memory's roots.
    pub fn overlaps_of_mixture<'a>(
        &self,
        shares: &[(usize, f64)],
        roots_of: impl Fn(usize) -> Roots<'a>,
    ) -> Overlaps {
        let row = |memory| self.overlaps(&[roots_of(memory)]).swap_remove(0).products;
        let (mut products, square) =
            mix(shares, |memory| self.gram[memory].get_or_init(|| row(memory)));
        let shrink = inverse_length(square);
        products.iter_mut().for_each(|product| *product *= shrink);
        let sum = weighted(&self.sums, shares) * shrink;
        Overlaps { products, square: f64::from(shrink > 0.0), sum }
    }

    /// The memories whose roots may lie within `radius` of the vector.
    pub fn within(&self, radius: f64, vector: &Overlaps) -> Vec<usize> {
        let near = |&index: &usize| {
            let square = f64::from(self.sums[index] > 0.0);
            square + vector.square - 2.0 * vector.products[index] <= 2.0 * radius * radius
        };
        (0..self.sums.len()).filter(near).collect()
    }

    pub fn cosines(&self, vector: &Overlaps) -> Vec<f64> {
        let offset = self.per_pair * vector.sum;
        let centred = vector.products.iter().zip(&self.sums).map(|(dot, sum)| dot - offset * sum);
        let own_common = self.to_common * centred.clone().sum::<f64>();
        let shrink = inverse_length(vector.square - offset * vector.sum - own_common * own_common);
        (centred.zip(&self.common).zip(&self.inverse_lengths))
            .map(|((dot, common), inverse)| (dot - own_common * common) * inverse * shrink)
            .collect()
    }

    /// The root of the vector's effective number of edges, (Σ√w)² / Σw, over that of a memory.
    pub fn relative_size(&self, vector: &Overlaps, memory: usize) -> f64 {
        let (own, other) = (vector.sum, self.sums[memory]);
        // The sum of no roots is −0.
        if own == other { 1.0 } else { (own / other).abs() }
    }
}
