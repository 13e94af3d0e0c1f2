//! Whitening through matrices that have a row for each pair of nodes, where those are few.
//!
//! With I + Xᵀ Λ⁻¹ X = C Cᵀ, the whitened form of a centred vector x is C⁻¹ x.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Col, Mat, Par, Side};

use super::labels::Groups;
use super::ridge::Ridge;
use super::{Products, Whitening};
use crate::geometry::whitened::square::{dot, weighted_sum};
use crate::geometry::whitened::table::{Table, Terms};
use crate::{Error, Result};

pub(super) struct ByPairs {
    /// The memories' sum over N + 1.
    centre: Col<f64>,
    /// C.
    factor: Mat<f64>,
    /// A whitened memory in each column.
    whitened: Mat<f64>,
    /// The same, for products with a batch.
    table: Table,
}

impl ByPairs {
    pub fn new(pair_count: usize, memories: &[Terms], groups: &Groups) -> Result<Self> {
        let mut centre = Col::zeros(pair_count);
        let share = 1.0 / (memories.len() + 1) as f64;
        memories.iter().flatten().for_each(|&(pair, value)| centre[pair as usize] += share * value);
        let mut whitened = centred(&centre, memories);

        let ridge = Ridge::new(groups, |i, j| column_product(&whitened, i, j)).inverse_root();
        let mut rows = whitened.transpose().to_owned();
        (0..pair_count).for_each(|pair| ridge.apply(groups, rows.col_as_slice_mut(pair)));
        let mut covariance = Mat::identity(pair_count, pair_count);
        let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        matmul(
            &mut covariance,
            lower,
            Accum::Add,
            rows.transpose(),
            full,
            &rows,
            full,
            1.0,
            Par::Seq,
        );
        let factor =
            covariance.llt(Side::Lower).map_err(|_| Error::Eigensolver { order: pair_count })?;
        let factor = factor.L().to_owned();

        factor.solve_lower_triangular_in_place(&mut whitened);
        rows.copy_from(whitened.transpose());
        let table =
            Table::from_rows(memories.len(), (0..pair_count).map(|pair| rows.col_as_slice(pair)));
        Ok(Self { centre, factor, whitened, table })
    }

    fn products(&self, vectors: &[Vec<f64>]) -> Vec<Products> {
        let squares = vectors.iter().map(|vector| dot(vector, vector));
        self.table.combine_dense(vectors).into_iter().zip(squares).collect()
    }
}

impl Whitening for ByPairs {
    fn product(&self, first: usize, second: usize) -> f64 {
        column_product(&self.whitened, first, second)
    }

    fn of_queries(&self, queries: &[Terms], _: &Groups) -> Vec<Products> {
        // One at a time, so that the size of a batch changes no bit.
        let whiten = |query: &[Terms]| {
            let mut vector = centred(&self.centre, query);
            self.factor.solve_lower_triangular_in_place(&mut vector);
            vector.col_as_slice(0).to_vec()
        };
        let mut products = self.products(&queries.chunks(1).map(whiten).collect::<Vec<_>>());
        for ((_, square), terms) in products.iter_mut().zip(queries) {
            // The rest of the query's length is on pairs that no memory has, and stays as it is.
            *square += 1.0 - terms.iter().map(|(_, value)| value * value).sum::<f64>();
        }
        products
    }

    fn of_mixture(&self, shares: &[(usize, f64)]) -> Products {
        let mixture = weighted_sum(shares, |memory| self.whitened.col_as_slice(memory));
        self.products(&[mixture]).swap_remove(0)
    }
}

/// Each vector less the centre, as a column.
fn centred(centre: &Col<f64>, vectors: &[Terms]) -> Mat<f64> {
    let mut columns = Mat::from_fn(centre.nrows(), vectors.len(), |pair, _| -centre[pair]);
    for (column, terms) in vectors.iter().enumerate() {
        terms.iter().for_each(|&(pair, value)| columns[(pair as usize, column)] += value);
    }
    columns
}

fn column_product(matrix: &Mat<f64>, first: usize, second: usize) -> f64 {
    matrix.col(first).transpose() * matrix.col(second)
}
