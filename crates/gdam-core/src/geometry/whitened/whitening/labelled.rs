//! Learning what varies within a label.

use super::Whitening;
use super::fit::{LEAST_SHARE, cosines, in_blocks};
use crate::geometry::whitened::labels::Groups;
use crate::geometry::whitened::numbers::{Matrix, add_scaled, dot, update};
use crate::{Progress, Result};

/// The likeness of a label compares each of its graphs with at most this many before it.
const NEIGHBOURS: usize = 16;

impl Whitening {
    /// Learns the labelled metric from `vectors`, of which some must share one of the `groups`.
    /// `distinct` is the store's number of labels over its number of graphs.
    pub fn learn_labels(
        &mut self,
        vectors: &Matrix,
        groups: &Groups,
        distinct: f32,
        progress: &Progress,
    ) -> Result<()> {
        let (count, order) = (vectors.height(), self.directions.len());
        let transposed = &self.matrices().transposed;
        let blocks = in_blocks(count, progress, |rows| vectors.rows_times(rows, transposed))?;
        let coordinates: Vec<_> = blocks.iter().flat_map(Matrix::rows).collect();
        let coordinates = Matrix::from_rows(order, &coordinates);

        let (mut residuals, mut noise, mut repeats) = (Vec::new(), 0.0, 0);
        for members in groups.iter() {
            residuals.extend(residuals_of(&coordinates, members));
            noise += residuals_of(vectors, members).map(|own| dot(&own, &own)).sum::<f32>();
            repeats += members.len() - 1;
        }
        let noise = (noise / repeats as f32).max(LEAST_SHARE * self.variance);
        // Without repeats, what varies most among the graphs is the best guess at the noise.
        // The more repeats there are, the less that guess counts.
        let guess = distinct.powi(2).max(LEAST_SHARE);
        let residuals = Matrix::from_rows(order, &residuals);
        let mut covariance = residuals.transposed(0..residuals.height()).times(&residuals);
        for (k, (row, direction)) in covariance.rows_mut().zip(&self.directions).enumerate() {
            row.iter_mut().for_each(|value| *value /= noise);
            row[k] += 1.0 + guess * (direction.deviation.powi(2) - 1.0);
        }
        let inverse = inverse(&covariance);

        let plain = |i, j| dot(vectors.row(i), vectors.row(j));
        let cosine = cosines(plain, &coordinates, coordinates.times(&inverse));
        let (mut sum, mut pairs) = (0.0, 0.0);
        for members in groups.iter() {
            for (at, &i) in members.iter().enumerate() {
                for &j in members[..at].iter().rev().take(NEIGHBOURS) {
                    (sum, pairs) = (sum + cosine(i, j), pairs + 1.0);
                }
            }
        }
        self.likeness = f32::max(sum / pairs, 0.0);
        self.labelled = inverse.rows().flatten().copied().collect();
        Ok(())
    }
}

/// Some rows, less their mean.
fn residuals_of(matrix: &Matrix, rows: &[usize]) -> impl Iterator<Item = Vec<f32>> {
    let (share, mut mean) = ((rows.len() as f32).recip(), vec![0.0; matrix.width()]);
    rows.iter().for_each(|&row| add_scaled(&mut mean, share, matrix.row(row)));
    rows.iter().map(move |&row| {
        let mut residual = matrix.row(row).to_vec();
        add_scaled(&mut residual, -1.0, &mean);
        residual
    })
}

/// Of a matrix with no eigenvalue below 1, for which Gauss–Jordan elimination needs no pivoting.
fn inverse(matrix: &Matrix) -> Matrix {
    let mut rows: Vec<Vec<f64>> =
        matrix.rows().map(|row| row.iter().map(|&x| x.into()).collect()).collect();
    for k in 0..rows.len() {
        let mut pivot_row = std::mem::take(&mut rows[k]);
        let pivot = std::mem::replace(&mut pivot_row[k], 1.0);
        pivot_row.iter_mut().for_each(|value| *value /= pivot);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[k]);
            update(row, &pivot_row, move |value, other| value - factor * other);
        }
        rows[k] = pivot_row;
    }
    Matrix::from_fn(rows.len(), rows.len(), |i, j| rows[i][j] as f32)
}
