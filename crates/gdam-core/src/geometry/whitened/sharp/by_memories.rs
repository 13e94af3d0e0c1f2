//! Whitening through matrices that have a row for each memory and none for the edges.
//!
//! By Woodbury's identity, all follows from B = (X Xᵀ + Λ)⁻¹: with t = X x, the products of x with
//! the memories are Λ B t, and its squared length is xᵀx − tᵀ B t.

use faer::linalg::solvers::DenseSolveCore;
use faer::{MatRef, Side};

use super::labels::Groups;
use super::ridge::Ridge;
use super::{Products, Whitening};
use crate::geometry::whitened::square::{Square, dot, mix};
use crate::geometry::whitened::table::{Table, Terms};
use crate::{Error, Result};

pub(super) struct ByMemories {
    table: Table,
    centre: Centre,
    ridge: Ridge,
    /// B.
    inverse: Table,
    whitened_gram: Square,
}

impl ByMemories {
    pub fn new(pair_count: usize, memories: &[Terms], groups: &Groups) -> Result<Self> {
        let table = Table::from_sparse(pair_count, memories);
        let mut gram = Square::gram(&table, memories);
        let centre = Centre::new(&gram);
        gram.rows_mut().for_each(|row| _ = centre.subtract(row));

        let ridge = Ridge::new(groups, |i, j| gram.row(i)[j]);
        add_ridge(ridge, groups, &mut gram);
        let inverted = invert(gram)?;
        let inverse = Table::from_rows(inverted.order, inverted.rows());
        let whitened_gram = whitened_gram(ridge, groups, inverted);
        Ok(Self { table, centre, ridge, inverse, whitened_gram })
    }
}

impl Whitening for ByMemories {
    fn product(&self, first: usize, second: usize) -> f64 {
        self.whitened_gram.row(first)[second]
    }

    fn of_queries(&self, queries: &[Terms], groups: &Groups) -> Vec<Products> {
        let mut plain = self.table.combine(queries);
        let squares: Vec<_> = plain.iter_mut().map(|row| self.centre.subtract(row)).collect();
        let finish = |(query, mut solved): (usize, Vec<f64>)| {
            let square = squares[query] - dot(&plain[query], &solved);
            self.ridge.apply(groups, &mut solved);
            (solved, square)
        };
        self.inverse.combine_dense(&plain).into_iter().enumerate().map(finish).collect()
    }

    fn of_mixture(&self, shares: &[(usize, f64)]) -> Products {
        mix(shares, |memory| self.whitened_gram.row(memory))
    }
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

fn add_ridge(ridge: Ridge, groups: &Groups, matrix: &mut Square) {
    for (memory, row) in matrix.rows_mut().enumerate() {
        let members = &groups.members[groups.of[memory]];
        let shared = (ridge.between - ridge.within) / members.len() as f64;
        members.iter().for_each(|&member| row[member] += shared);
        row[memory] += ridge.within;
    }
}

/// Λ − Λ B Λ: the whitened inner products of the memories.
fn whitened_gram(ridge: Ridge, groups: &Groups, mut inverse: Square) -> Square {
    let order = inverse.order;
    inverse.rows_mut().for_each(|row| ridge.apply(groups, row));
    for members in &groups.members {
        let shares: Vec<_> = members.iter().map(|&i| (i, 1.0 / members.len() as f64)).collect();
        let (mean, _) = mix(&shares, |member| inverse.row(member));
        for &member in members {
            for (value, mean) in inverse.values[member * order..].iter_mut().zip(&mean) {
                *value = -ridge.within * *value - (ridge.between - ridge.within) * mean;
            }
        }
    }
    add_ridge(ridge, groups, &mut inverse);
    inverse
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
