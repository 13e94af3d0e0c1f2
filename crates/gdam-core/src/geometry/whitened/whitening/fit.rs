//! Learning a [`Whitening`] from the inner products of the sample.

use std::sync::OnceLock;

use faer::linalg::evd::ComputeEigenvectors;
use rayon::prelude::*;

use super::{Direction, Whitening};
use crate::eigen::decompose;
use crate::geometry::scale::typical_distance;
use crate::geometry::whitened::labels::Groups;
use crate::geometry::whitened::numbers::{Matrix, add_scaled, dot, inverse_root, update};
use crate::{Progress, Result};

/// The directions hold at most this many values in all.
const MOST_VALUES: usize = 1 << 23;
/// Vectors had a length of 1 before centring. A sample that varies less is not whitened further.
const LEAST_VARIANCE: f32 = 1e-6;
/// No kind of variation counts for less than this share of the whole.
const LEAST_SHARE: f32 = 0.01;
/// The rows of a product that one task computes.
const BLOCK: usize = 32;

impl Whitening {
    /// For centred `vectors`, at least one, with at most `most` directions.
    pub fn fit(
        vectors: Vec<Vec<f32>>,
        labels: &[usize],
        most: usize,
        progress: &Progress,
    ) -> Result<Self> {
        let (count, width) = (vectors.len(), vectors[0].len());
        let matrix = Matrix::from_rows(width, &vectors);
        drop(vectors);
        let gram = gram(&matrix, progress)?;
        let variance = (gram.trace() / (count - 1).max(1) as f32).max(LEAST_VARIANCE);
        let (scatters, axes) =
            leading(&gram, most.min(MOST_VALUES / width), LEAST_SHARE * variance)?;
        let coordinate = |graph: usize, k: usize| axes.row(k)[graph] * scatters[k].sqrt();
        let coordinates = Matrix::from_fn(count, scatters.len(), coordinate);
        let spreads: Vec<f32> = scatters.iter().map(|scatter| scatter / variance).collect();

        let mixing =
            Matrix::from_fn(axes.height(), count, |k, i| axes.row(k)[i] / scatters[k].sqrt());
        let basis = in_blocks(mixing.height(), progress, |rows| mixing.rows_times(rows, &matrix))?;
        let directions = basis.iter().flat_map(Matrix::rows).zip(&spreads).map(Direction::new);

        let sample = Products { gram, coordinates };
        let blind =
            sample.with(|own| own.iter().zip(&spreads).map(|(c, s)| c / (1.0 + s)).collect());
        let distance =
            |&(i, j): &(usize, usize)| f64::from(2.0 - 2.0 * blind(i, j)).max(0.0).sqrt();
        let groups = Groups::new(labels);
        let (labelled, likeness) = match groups.is_empty() {
            true => (Vec::new(), 1.0),
            false => sample.labelled(&groups, &spreads, variance)?,
        };
        Ok(Self {
            width,
            directions: directions.collect(),
            labelled,
            likeness,
            typical_distance: typical_distance(count, |pairs| {
                Ok(pairs.iter().map(distance).collect())
            })?,
            matrices: OnceLock::new(),
        })
    }
}

impl Direction {
    fn new((unit, spread): (&[f32], &f32)) -> Self {
        let step = unit.iter().fold(0.0, |top: f32, x| top.max(x.abs())) / f32::from(i16::MAX);
        let mut values = vec![0; unit.len()];
        update(&mut values, unit, move |_, value| (value / step).round_ties_even() as i16);
        Self { values, step, deviation: (1.0 + spread).sqrt() }
    }
}

/// The sample, known by its plain inner products and its coordinates along the directions.
struct Products {
    gram: Matrix,
    coordinates: Matrix,
}

impl Products {
    /// The cosine of two graphs, under the covariance whose inverse `solve` multiplies by.
    fn with(&self, solve: impl Fn(&[f32]) -> Vec<f32>) -> impl Fn(usize, usize) -> f32 {
        let mut discounts = self.coordinates.clone();
        discounts.rows_mut().for_each(|row| add_scaled(row, -1.0, &solve(row)));
        move |i, j| {
            let product =
                |i, j| self.gram.row(i)[j] - dot(discounts.row(i), self.coordinates.row(j));
            product(i, j) * inverse_root(product(i, i)) * inverse_root(product(j, j))
        }
    }

    /// The inverse of the labelled covariance by rows, and the likeness within labels under it.
    fn labelled(&self, groups: &Groups, spreads: &[f32], variance: f32) -> Result<(Vec<f32>, f32)> {
        let (count, order) = (self.gram.height(), spreads.len());
        let (mut residuals, mut noise, mut repeats) = (Matrix::zeros(count, order), 0.0, 0);
        for members in groups.iter() {
            let (share, mut mean) = ((members.len() as f32).recip(), vec![0.0; order]);
            members.iter().for_each(|&i| add_scaled(&mut mean, share, self.coordinates.row(i)));
            for &i in members {
                residuals.row_mut(i).copy_from_slice(self.coordinates.row(i));
                add_scaled(residuals.row_mut(i), -1.0, &mean);
                let products = self.gram.row(i);
                noise += products[i] - share * members.iter().map(|&j| products[j]).sum::<f32>();
            }
            repeats += members.len() - 1;
        }
        let noise = (noise / repeats as f32).max(LEAST_SHARE * variance);
        // Without repeats, what varies most among the graphs is the best guess at the noise.
        // The more repeats there are, the less that guess counts.
        let guess = (1.0 - repeats as f32 / count as f32).powi(2).max(LEAST_SHARE);
        let mut covariance = residuals.transposed(0..count).times(&residuals);
        for (k, row) in covariance.rows_mut().enumerate() {
            row.iter_mut().for_each(|value| *value /= noise);
            row[k] += 1.0 + guess * spreads[k];
        }
        let inverse = inverse(&covariance);
        let cosine = self.with(|own| inverse.rows().map(|row| dot(row, own)).collect());
        let pairs = groups.iter().flat_map(|members| {
            (1..members.len()).flat_map(move |i| {
                (i.saturating_sub(BLOCK)..i).map(move |j| (members[i], members[j]))
            })
        });
        let likeness = pairs.clone().map(|(i, j)| cosine(i, j)).sum::<f32>() / pairs.count() as f32;
        Ok((inverse.rows().flatten().copied().collect(), likeness.max(0.0)))
    }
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

fn in_blocks(
    count: usize,
    progress: &Progress,
    block: impl Fn(std::ops::Range<usize>) -> Matrix + Sync,
) -> Result<Vec<Matrix>> {
    let starts = (0..count).into_par_iter().step_by(BLOCK).with_max_len(1);
    starts.map(|start| progress.check().map(|()| block(start..count.min(start + BLOCK)))).collect()
}

fn gram(vectors: &Matrix, progress: &Progress) -> Result<Matrix> {
    let count = vectors.height();
    let strips = in_blocks(count, progress, |rows| {
        vectors.rows_times(rows.start..count, &vectors.transposed(rows))
    })?;
    let mut gram = Matrix::zeros(count, count);
    for (strip, start) in strips.iter().zip((0..).step_by(BLOCK)) {
        for (row, products) in gram.rows_mut().skip(start).zip(strip.rows()) {
            row[start..][..strip.width()].copy_from_slice(products);
        }
    }
    gram.mirror_lower_triangle();
    Ok(gram)
}

/// At most `most` of the largest eigenvalues above `least`, and their eigenvectors as rows.
fn leading(gram: &Matrix, most: usize, least: f32) -> Result<(Vec<f32>, Matrix)> {
    let order = gram.height();
    let entries: Vec<f64> = gram.rows().flatten().map(|&entry| entry.into()).collect();
    let eigen = decompose(order, &entries, ComputeEigenvectors::Yes)?;
    let values = eigen.values.iter().rev().map(|&value| value as f32);
    let values: Vec<f32> = values.take_while(|&value| value > least).take(most).collect();
    let axes = Matrix::from_fn(values.len(), order, |k, i| eigen.vectors[order - 1 - k][i] as f32);
    Ok((values, axes))
}
