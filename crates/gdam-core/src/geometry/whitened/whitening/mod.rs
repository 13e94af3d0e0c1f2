//! Discounting the directions in which the sample varies most, and those within a label.
//!
//! Both covariances are the identity plus a part in the span of the sample's leading principal
//! directions, the rows of V. So whitening x costs two products: c = Vx, then x + Vᵀa.

mod fit;
mod labelled;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::numbers::{Matrix, dot, inverse_root, normalise, update};

/// Which inner product a search uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Metric {
    /// Labels have no say.
    Blind,
    /// It also discounts what varies within a label.
    Labelled,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Whitening {
    width: usize,
    directions: Vec<Direction>,
    /// The sample's mean squared length.
    variance: f32,
    /// The inverse of the labelled covariance along the directions, by rows. Empty if no label of
    /// the sample repeats.
    labelled: Vec<f32>,
    /// The mean labelled cosine between two graphs of one label, or 1 if that is not known.
    pub likeness: f32,
    pub typical_distance: f64,
    #[serde(skip)]
    matrices: OnceLock<Matrices>,
    /// `labelled` as a matrix.
    #[serde(skip)]
    inverse: OnceLock<Matrix>,
}

#[derive(Serialize, Deserialize)]
struct Direction {
    /// A unit vector, in multiples of `step`.
    values: Vec<i16>,
    step: f32,
    /// The root of the blind covariance along it.
    deviation: f32,
}

struct Matrices {
    basis: Matrix,
    transposed: Matrix,
}

impl Whitening {
    pub fn is_consistent(&self, width: usize) -> bool {
        self.width == width
            && self.directions.iter().all(|direction| direction.values.len() == width)
            && [0, self.directions.len().pow(2)].contains(&self.labelled.len())
            && self.typical_distance.is_normal()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn knows_labels(&self) -> bool {
        !self.labelled.is_empty()
    }

    fn matrices(&self) -> &Matrices {
        self.matrices.get_or_init(|| {
            let count = self.directions.len();
            let mut basis = Matrix::zeros(count, self.width);
            for (row, &Direction { ref values, step, .. }) in basis.rows_mut().zip(&self.directions)
            {
                update(row, values, move |_, value| f32::from(value) * step);
            }

            Matrices { transposed: basis.transposed(0..count), basis }
        })
    }

    /// Each row of `vectors` along the directions.
    pub fn coordinates(&self, vectors: &Matrix) -> Matrix {
        vectors.times(&self.matrices().transposed)
    }

    /// Under [`Metric::Blind`], the whitened unit vectors. Under either metric, the product of a
    /// result with another graph's whitened vector is their cosine, but for a factor that depends
    /// on that other graph alone.
    pub fn whiten(&self, mut vectors: Matrix, coordinates: &Matrix, metric: Metric) -> Matrix {
        let basis = &self.matrices().basis;
        let deviations: Vec<f32> = self.directions.iter().map(|along| along.deviation).collect();
        if metric == Metric::Blind || !self.knows_labels() {
            let mut changes = coordinates.clone();
            changes.rows_mut().for_each(|row| update(row, &deviations, |c, by| c / by - c));
            vectors.add_product(&changes, basis);
            vectors.rows_mut().for_each(normalise);
            return vectors;
        }
        let order = deviations.len();
        let labelled = self
            .inverse
            .get_or_init(|| Matrix::from_fn(order, order, |i, j| self.labelled[i * order + j]));
        let mut changes = coordinates.times(labelled);
        for ((vector, change), own) in
            vectors.rows_mut().zip(changes.rows_mut()).zip(coordinates.rows())
        {
            let outside = (dot(vector, vector) - dot(own, own)).max(0.0);
            let shrink = inverse_root(outside + dot(own, change));
            vector.iter_mut().for_each(|value| *value *= shrink);
            update(change, &deviations, |solved, deviation| solved * deviation);
            update(change, own, move |wanted, own| (wanted - own) * shrink);
        }
        vectors.add_product(&changes, basis);
        vectors
    }
}
