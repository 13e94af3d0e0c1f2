//! Eigenvalues and eigenvectors by faer's dense symmetric eigensolver.

mod values;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::{Mat, Par, diag::Diag};

use crate::laplacian::check_dense;
use crate::{Error, Laplacian, Result};

/// The eigendecomposition of a symmetric matrix.
#[derive(Debug, Clone, PartialEq)]
pub struct Eigen {
    /// The eigenvalues, ascending.
    pub values: Vec<f64>,
    /// A unit eigenvector for each eigenvalue. Its sign is arbitrary.
    pub vectors: Vec<Vec<f64>>,
}

/// Decomposes the symmetric `order` × `order` matrix, in O(order³).
///
/// Fails on a wrong length, a non-finite entry or asymmetry beyond rounding.
pub fn symmetric_eigen(order: usize, matrix: &[f64]) -> Result<Eigen> {
    check_symmetric(order, matrix)?;
    decompose(order, matrix, ComputeEigenvectors::Yes)
}

impl Laplacian {
    /// The eigenvalues of L, ascending, in O(n³). A directed graph has 2n.
    /// Fails above [`MAX_DENSE_NODES`].
    ///
    /// ```
    /// let edge = gdam_core::Laplacian::from_edges(2, [(0, 1, 1.5)])?;
    /// assert!((edge.spectrum()?[1] - 3.0).abs() < 1e-12);
    /// # Ok::<(), gdam_core::Error>(())
    /// ```
    ///
    /// [`MAX_DENSE_NODES`]: crate::MAX_DENSE_NODES
    pub fn spectrum(&self) -> Result<Vec<f64>> {
        Ok(self.without_rounded_zeros(values::eigenvalues(&*self.cover()?)?))
    }

    /// The [`spectrum`](Self::spectrum) with its eigenvectors.
    pub fn eigen(&self) -> Result<Eigen> {
        let eigen = decompose(self.order(), &self.to_matrix()?, ComputeEigenvectors::Yes)?;
        Ok(Eigen { values: self.without_rounded_zeros(eigen.values), ..eigen })
    }

    fn without_rounded_zeros(&self, mut values: Vec<f64>) -> Vec<f64> {
        if !self.is_signed() {
            // L has no negative eigenvalue, so one that rounding made is a zero.
            values.iter_mut().filter(|value| **value <= 0.0).for_each(|value| *value = 0.0);
        }
        values
    }

    /// The number of rows of L.
    pub(crate) fn order(&self) -> usize {
        self.node_count() << usize::from(self.is_directed())
    }
}

pub(crate) fn check_symmetric(order: usize, matrix: &[f64]) -> Result<()> {
    Error::check_length("the matrix", check_dense(order)?.pow(2), matrix.len())?;
    Error::check_finite("an entry of the matrix", matrix)?;
    let rounding = 1e-9 * largest_magnitude(matrix);
    for u in 0..order {
        for v in 0..u {
            let (forward, backward) = (matrix[u * order + v], matrix[v * order + u]);
            if (forward - backward).abs() > rounding {
                return Err(Error::Asymmetric { u, v, forward, backward });
            }
        }
    }
    Ok(())
}

/// The operator norm of a finite symmetric matrix.
pub(crate) fn dense_norm(order: usize, matrix: &[f64]) -> Result<f64> {
    Ok(largest_magnitude(&decompose(order, matrix, ComputeEigenvectors::No)?.values))
}

pub(crate) fn decompose(order: usize, matrix: &[f64], with: ComputeEigenvectors) -> Result<Eigen> {
    if order == 0 {
        return Ok(Eigen { values: Vec::new(), vectors: Vec::new() });
    }
    // faer squares entries before it rescales them.
    let scale = normalising_power_of_two(largest_magnitude(matrix));
    // Entries far below the rounding of the largest change nothing, and can keep it from converging.
    let entry = |value: f64| if value.abs() < 1e-30 { 0.0 } else { value };
    let scaled = Mat::from_fn(order, order, |u, v| entry(scale * matrix[v * order + u]));
    let mut values = Diag::zeros(order);
    let mut vectors = (with == ComputeEigenvectors::Yes).then(|| Mat::zeros(order, order));
    let scratch = evd::self_adjoint_evd_scratch::<f64>(order, with, Par::Seq, Default::default());
    evd::self_adjoint_evd(
        scaled.as_ref(),
        values.as_mut(),
        vectors.as_mut().map(Mat::as_mut),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    )
    .map_err(|_| Error::Eigensolver { order })?;
    let columns = vectors.iter().flat_map(|vectors| vectors.col_iter());
    Ok(Eigen {
        values: values.column_vector().iter().map(|value| value / scale).collect(),
        vectors: columns.map(|column| column.iter().copied().collect()).collect(),
    })
}

pub(crate) fn largest_magnitude(values: &[f64]) -> f64 {
    // The magnitudes of finite floats compare as their bits do, and integers vectorise.
    f64::from_bits(values.iter().map(|value| value.abs().to_bits()).max().unwrap_or(0))
}

/// The power of two that brings `magnitude` near 1. Multiplying by it loses no digit.
pub(crate) fn normalising_power_of_two(magnitude: f64) -> f64 {
    let biased_exponent = (magnitude.to_bits() >> 52).clamp(1, 2045);
    f64::from_bits((2046 - biased_exponent) << 52)
}
