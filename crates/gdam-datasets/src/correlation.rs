//! Graphs that join signals which move together.

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, Par};
use gdam_core::{Error, Kind, Laplacian, MAX_DENSE_NODES, Result};

use crate::{check_finite, invalid};

/// Correlations that differ by less than this are a tie, and smaller ones are none.
const ROUNDING: f64 = 1e-13;

/// The graph of Pearson correlations between channels, with their signs.
///
/// `samples`, the cost and the failures are as for [`correlation_graph`].
///
/// ```
/// let samples = [[1.0, 9.0], [2.0, 7.0], [3.0, 5.0]];
/// let graph = gdam_datasets::signed_correlation_graph(samples.as_flattened(), 2)?;
/// assert!((graph.weight(0, 1) + 1.0).abs() < 1e-12);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn signed_correlation_graph(samples: &[f64], channels: usize) -> Result<Laplacian> {
    let products = correlations(samples, channels)?;
    let most = channels * (channels - 1) / 2;
    let (mut pairs, mut weights) = (Vec::with_capacity(most), Vec::with_capacity(most));
    for u in 0..channels {
        for (v, &product) in products.col_as_slice(u).iter().enumerate().skip(u + 1) {
            if product.abs() >= ROUNDING {
                pairs.push([u as u32, v as u32]);
                weights.push(product.clamp(-1.0, 1.0));
            }
        }
    }
    Laplacian::from_sorted_of_kind(Kind { signed: true, directed: false }, channels, pairs, weights)
}

/// The graph of absolute Pearson correlations between channels.
///
/// `samples` holds one row of `channels` values after another. With `neighbours`, each channel
/// keeps that many of its strongest edges, and an edge stays if either end keeps it. Edges that tie
/// for the last place all stay, so the channels' order does not matter. A constant channel is an
/// isolated node.
///
/// It costs O(samples · channels²). Fails on a value that is not finite, a last row that is short,
/// fewer than two samples, no neighbours, or more than [`MAX_DENSE_NODES`] channels.
///
/// ```
/// let samples = [[1.0, 9.0, 5.0], [2.0, 7.0, 5.0], [3.0, 5.0, 5.0]];
/// let graph = gdam_datasets::correlation_graph(samples.as_flattened(), 3, None)?;
/// assert!((graph.weight(0, 1) - 1.0).abs() < 1e-12);
/// assert_eq!(graph.degrees()[2], 0.0);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn correlation_graph(
    samples: &[f64],
    channels: usize,
    neighbours: Option<usize>,
) -> Result<Laplacian> {
    if neighbours == Some(0) {
        return Err(invalid("the number of neighbours", 0.0, "at least 1"));
    }
    let products = correlations(samples, channels)?;
    let strength = |u: usize, v: usize| products[(u.max(v), u.min(v))].abs().min(1.0);

    let weakest_kept = |u: usize| {
        let Some(count) = neighbours.filter(|&count| count < channels) else { return 0.0 };
        let mut row: Vec<f64> = (0..channels).map(|v| strength(u, v)).collect();
        *row.select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a)).1
    };
    let floors: Vec<f64> =
        (0..channels).map(|u| (weakest_kept(u) - ROUNDING).max(ROUNDING)).collect();
    let pairs = (0..channels).flat_map(|u| (u + 1..channels).map(move |v| (u, v)));
    let kept = pairs.filter(|&(u, v)| strength(u, v) >= floors[u].min(floors[v]));
    let (pairs, weights) = kept.map(|(u, v)| ([u as u32, v as u32], strength(u, v))).unzip();
    Laplacian::from_sorted(channels, pairs, weights)
}

/// The correlations below the diagonal, and zeros elsewhere.
fn correlations(samples: &[f64], channels: usize) -> Result<Mat<f64>> {
    let unit = standardised(samples, channels)?;
    let mut products = Mat::zeros(channels, channels);
    let (lower, whole) = (BlockStructure::StrictTriangularLower, BlockStructure::Rectangular);
    let (left, right) = (unit.transpose(), unit.as_ref());
    triangular::matmul(
        &mut products,
        lower,
        Accum::Replace,
        left,
        whole,
        right,
        whole,
        1.0,
        Par::Seq,
    );
    Ok(products)
}

/// The number of samples, if they are whole, finite and at least two.
pub(crate) fn count_samples(samples: &[f64], channels: usize) -> Result<usize> {
    if !(1..=MAX_DENSE_NODES).contains(&channels) {
        return Err(Error::NodeCount { nodes: channels, limit: MAX_DENSE_NODES });
    }
    let (rows, found) = (samples.len() / channels, samples.len() % channels);
    if found > 0 {
        return Err(Error::Length { what: "the last sample", expected: channels, found });
    }
    if rows < 2 {
        return Err(invalid("the number of samples", rows as f64, "at least 2"));
    }
    check_finite("a sample", samples)?;
    Ok(rows)
}

/// Each channel as a column with mean 0 and length 1, or all zeros if it is constant.
fn standardised(samples: &[f64], channels: usize) -> Result<Mat<f64>> {
    let rows = count_samples(samples, channels)?;
    let mut unit = Mat::zeros(rows, channels);
    unit.copy_from(faer::MatRef::from_row_major_slice(samples, rows, channels));
    for channel in 0..channels {
        let column = unit.col_as_slice_mut(channel);
        // Measured from the first sample, a constant is exactly zero. Halves cannot overflow.
        let first = column[0] / 2.0;
        column.iter_mut().for_each(|value| *value = *value / 2.0 - first);
        let largest = column.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        if largest > 0.0 {
            column.iter_mut().for_each(|value| *value /= largest);
            let mean = column.iter().sum::<f64>() / rows as f64;
            let length = column.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt();
            column.iter_mut().for_each(|value| *value = (*value - mean) / length);
        }
    }
    Ok(unit)
}
