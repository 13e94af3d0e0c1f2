//! Learning a [`Whitening`] from the inner products of the sample.

use std::sync::OnceLock;

use faer::linalg::evd::ComputeEigenvectors;
use rayon::prelude::*;

use super::{Direction, Whitening};
use crate::eigen::decompose;
use crate::geometry::scale::typical_distance;

use crate::geometry::whitened::numbers::{Matrix, add_scaled, dot, inverse_root, update};
use crate::{Progress, Result};

/// There are at most this many directions, with at most this many values in all.
const DIRECTIONS: usize = 256;
const MOST_VALUES: usize = 1 << 23;
/// Vectors had a length of 1 before centring. A sample that varies less is not whitened further.
const LEAST_VARIANCE: f32 = 1e-6;
/// No kind of variation counts for less than this share of the whole.
pub const LEAST_SHARE: f32 = 0.01;
/// The rows of a product that one task computes.
const BLOCK: usize = 32;

impl Whitening {
    /// The blind metric for centred `vectors`, at least one. `for_labels` keeps the directions
    /// that it leaves alone too, since graphs may vary along them within a label.
    pub fn fit(vectors: &Matrix, for_labels: bool, progress: &Progress) -> Result<Self> {
        let (count, width) = (vectors.height(), vectors.width());
        let gram = gram(vectors, progress)?;
        let variance = (gram.trace() / (count - 1).max(1) as f32).max(LEAST_VARIANCE);
        let entries: Vec<f64> = gram.rows().flatten().map(|&entry| entry.into()).collect();
        let eigen = decompose(count, &entries, ComputeEigenvectors::Yes)?;
        let scatter = |k: usize| eigen.values[count - 1 - k] as f32;
        let axis = |k: usize, graph: usize| eigen.vectors[count - 1 - k][graph] as f32;
        // Every sampled graph adds a direction of its own. Discounting those would favour the
        // graphs outside the sample, so only what exceeds the median direction counts.
        let spread = |k: usize| (scatter(k) - scatter(count / 2)).max(0.0) / variance;
        let matters =
            |&k: &usize| scatter(k) > LEAST_SHARE * variance && (for_labels || spread(k) > 0.0);
        let order = (0..count.min(DIRECTIONS).min(MOST_VALUES / width)).take_while(matters).count();

        let mixing = Matrix::from_fn(order, count, |k, i| axis(k, i) / scatter(k).sqrt());
        let basis = in_blocks(order, progress, |rows| mixing.rows_times(rows, vectors))?;
        let directions = basis.iter().flat_map(Matrix::rows).zip((0..order).map(spread));

        let coordinates = Matrix::from_fn(count, order, |i, k| axis(k, i) * scatter(k).sqrt());
        let solved =
            Matrix::from_fn(count, order, |i, k| coordinates.row(i)[k] / (1.0 + spread(k)));
        let cosine = cosines(|i, j| gram.row(i)[j], &coordinates, solved);
        let distance =
            |&(i, j): &(usize, usize)| f64::from(2.0 - 2.0 * cosine(i, j)).max(0.0).sqrt();
        Ok(Self {
            width,
            directions: directions.map(Direction::new).collect(),
            variance,
            labelled: Vec::new(),
            likeness: 1.0,
            typical_distance: typical_distance(count, |pairs| {
                Ok(pairs.iter().map(distance).collect())
            })?,
            matrices: OnceLock::new(),
            inverse: OnceLock::new(),
        })
    }
}

impl Direction {
    fn new((unit, spread): (&[f32], f32)) -> Self {
        let step = unit.iter().fold(0.0, |top: f32, x| top.max(x.abs())) / f32::from(i16::MAX);
        let mut values = vec![0; unit.len()];
        update(&mut values, unit, move |_, value| (value / step).round_ties_even() as i16);
        Self { values, step, deviation: (1.0 + spread).sqrt() }
    }
}

/// The whitened cosine of two graphs, from their `plain` product, their `coordinates` along the
/// directions, and those `solved` by the covariance.
pub fn cosines(
    plain: impl Fn(usize, usize) -> f32,
    coordinates: &Matrix,
    mut solved: Matrix,
) -> impl Fn(usize, usize) -> f32 {
    add_scaled(solved.padded_mut(), -1.0, coordinates.padded());
    let product = move |i, j| plain(i, j) + dot(solved.row(i), coordinates.row(j));
    let shrink: Vec<f32> = (0..coordinates.height()).map(|i| inverse_root(product(i, i))).collect();
    move |i, j| product(i, j) * shrink[i] * shrink[j]
}

pub fn in_blocks(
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
