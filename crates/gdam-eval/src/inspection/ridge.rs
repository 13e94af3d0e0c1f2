//! Ridge regression with an intercept, from the products of its samples.

use faer::{Col, Mat, MatRef, Side};
use gdam_core::{Error, Progress, Result};
use rayon::prelude::*;

use super::statistics::mean;

/// The penalties that are tried are the mean eigenvalue times √10 to these powers.
const POWERS: std::ops::RangeInclusive<i32> = -10..=5;

/// A fitted regression. Its prediction is a weighted sum of the samples' targets.
pub(super) struct Ridge {
    /// The eigenvectors of the centred products, but for the constant one.
    vectors: Mat<f64>,
    /// 1 / (eigenvalue + penalty).
    gains: Col<f64>,
    mean_products: Col<f64>,
    /// The mean squared length of a residual, with each sample left out in turn. NaN for one sample.
    pub(super) error: f64,
    /// The same for the mean of the other samples.
    pub(super) error_of_mean: f64,
}

impl Ridge {
    /// Leaving one sample out in turn, takes the penalty of the least error. Unless that clearly
    /// beats an infinite one, which predicts the mean, it takes the largest within a standard error.
    /// `targets` has a row for each sample.
    pub(super) fn new(
        products: &Mat<f64>,
        targets: &Mat<f64>,
        progress: &Progress,
    ) -> Result<Self> {
        let count = products.nrows();
        let means = Col::from_fn(count, |row| mean(products.col_as_slice(row).iter().copied()));
        let (grand_mean, size) =
            (mean(means.iter().copied()), products.diagonal().column_vector().sum());
        // Centring gives the constant vector the eigenvalue 0. This lifts it above all others, so
        // that it can be told from them and left out.
        let lift = if size > 0.0 { 2.0 * size / count as f64 } else { 1.0 };
        let centred = Mat::from_fn(count, count, |a, b| {
            products[(a, b)] - means[a] - means[b] + grand_mean + lift
        });
        let eigen = centred.self_adjoint_eigen(Side::Lower);
        let eigen = eigen.map_err(|_| Error::Eigensolver { order: count })?;
        let vectors = eigen.U().subcols(0, count - 1);
        let values: Vec<f64> = (0..count - 1).map(|rank| eigen.S()[rank].max(0.0)).collect();
        // Far above the rounding of the products, even where the samples are all alike.
        let typical = mean(values.iter().copied()).max(1e-8 * lift);

        let projected = vectors.transpose() * targets;
        let errors_at = |penalty: f64| {
            progress
                .check()
                .map(|()| (penalty, left_out_errors(vectors, &values, &projected, penalty)))
        };
        let penalties = POWERS.into_par_iter().map(|power| typical * 10f64.sqrt().powi(power));
        let tried = penalties.map(errors_at).collect::<Result<Vec<_>>>()?;
        let plain = errors_at(f64::INFINITY)?;
        let loss = |tried: &(f64, Vec<f64>)| mean(tried.1.iter().copied());
        let best = tried.iter().min_by(|a, b| loss(a).total_cmp(&loss(b)));
        let mut from_largest = [&plain].into_iter().chain(tried.iter().rev());
        let chosen = best.and_then(|best| match standard_gain(&best.1, &plain.1) > 2.0 {
            true => Some(best),
            false => from_largest.find(|other| standard_gain(&best.1, &other.1) <= 1.0),
        });
        let chosen = chosen.unwrap_or(&plain);
        Ok(Self {
            vectors: vectors.to_owned(),
            gains: Col::from_fn(count - 1, |rank| (values[rank] + chosen.0).recip()),
            mean_products: means,
            error: loss(chosen),
            error_of_mean: loss(&plain),
        })
    }

    /// The samples' weights in the prediction for each query. Here and in `products`, a row is a
    /// sample and a column a query.
    pub(super) fn weights(&self, products: &Mat<f64>) -> Mat<f64> {
        let (samples, queries) = products.shape();
        let centred =
            Mat::from_fn(samples, queries, |a, b| products[(a, b)] - self.mean_products[a]);
        let along = self.gains.as_diagonal() * (self.vectors.transpose() * centred);
        &self.vectors * along + Mat::full(samples, queries, 1.0 / samples as f64)
    }
}

/// The squared length of each sample's residual, in a fit without it.
///
/// With R = U diag(λ / (s + λ)) Uᵀ, that residual is row i of RY over Rᵢᵢ.
fn left_out_errors(
    vectors: MatRef<f64>,
    values: &[f64],
    projected: &Mat<f64>,
    penalty: f64,
) -> Vec<f64> {
    let kept = Col::from_fn(values.len(), |rank| (1.0 + values[rank] / penalty).recip());
    let residuals = (kept.as_diagonal() * projected).transpose() * vectors.transpose();
    let mut diagonal = vec![0.0; vectors.nrows()];
    for (vector, kept) in vectors.col_iter().zip(kept.iter()) {
        diagonal
            .iter_mut()
            .zip(vector.iter())
            .for_each(|(sum, entry)| *sum += kept * entry * entry);
    }
    residuals
        .col_iter()
        .zip(diagonal)
        .map(|(row, own)| row.squared_norm_l2() / (own * own))
        .collect()
}

/// By how many standard errors `errors` are below `others`: as they are, or each as a share, which
/// a few wild samples cannot swamp. It is 0 for two samples or fewer.
fn standard_gain(errors: &[f64], others: &[f64]) -> f64 {
    let standard = |gain: fn(f64, f64) -> f64| {
        let gains = errors.iter().zip(others).map(|(&error, &other)| gain(error, other));
        let average = mean(gains.clone());
        let variance = mean(gains.map(|gain| (gain - average).powi(2)));
        average / (variance / (errors.len() - 1) as f64).sqrt()
    };
    let plain = standard(|error, other| other - error);
    let relative = standard(|error, other| (other - error) / (other + error));
    if errors.len() > 2 { plain.max(relative).max(0.0) } else { 0.0 }
}
