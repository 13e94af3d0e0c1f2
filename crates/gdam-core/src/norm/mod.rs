//! The operator norm: the largest absolute eigenvalue of a symmetric matrix.

mod anchor;
mod difference;
mod ends;
mod lanczos;
mod limit;
mod packed;
mod sparse;
#[cfg(test)]
mod tests;
mod tridiagonal;

use faer::linalg::evd::ComputeEigenvectors;
use rayon::prelude::*;

pub(crate) use self::anchor::Anchor;
use self::difference::Difference;
pub(crate) use self::difference::Scaled;
use self::lanczos::Lanczos;
use self::limit::Limit;
use self::packed::Packed;
use self::sparse::Sparse;
use crate::eigen::{check_symmetric, decompose, dense_norm};
use crate::{Error, Laplacian, Progress, Result};

/// Above this many nodes the dense solver takes seconds, so it runs only when it is asked for.
const DENSE_BY_DEFAULT: usize = 2_000;

/// Takes the rounding out of a computed lower bound, with room to spare.
pub(crate) const BOUND_SAFETY: f64 = 1.0 - 1e-7;

/// How operator norms are computed. The two agree to 1e-9, relative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Solver {
    /// Lanczos iteration, and lower bounds that skip the memories which cannot matter.
    #[default]
    Fast,
    /// faer's dense symmetric eigensolver on every memory, at O(n³) each: the reference.
    Dense,
}

/// An operator norm, with the accuracy that was reached.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Norm {
    /// The norm or, if `error` is not zero, a lower bound on it.
    pub value: f64,
    /// Zero for a converged norm. Otherwise the residual at which the iteration was stopped, which
    /// takes thousands of nodes and a spectrum as crowded at its end as that of a long path.
    pub error: f64,
}

impl Norm {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    /// The value, or [`Error::NotConverged`].
    pub fn converged(self) -> Result<f64> {
        let Self { value, error } = self;
        if error == 0.0 { Ok(value) } else { Err(Error::NotConverged { value, error }) }
    }
}

/// Where two graphs differ most: the unit signal f that maximises |fᵀ(L_a − L_b)f|.
#[derive(Debug, Clone, PartialEq)]
pub struct Departure {
    /// fᵀ(L_a − L_b)f. Its magnitude is the distance; it is positive where a is the heavier.
    pub eigenvalue: f64,
    /// f, one value for each node, with its largest entry positive. All zero for equal graphs.
    /// Directed graphs have one for each node as a sender, and then as a receiver.
    pub signal: Vec<f64>,
}

impl Laplacian {
    /// ‖L − L_other‖op: the most that the two Dirichlet energies differ on any unit signal.
    ///
    /// This is the reference. It uses the dense solver up to 2,000 nodes and iterates above that.
    /// Fails on graphs of different sizes or directedness, or where the iteration did not converge.
    ///
    /// ```
    /// use gdam_core::{Laplacian, Solver};
    ///
    /// let a = Laplacian::from_edges(3, [(0, 1, 1.0), (1, 2, 1.0)])?;
    /// let b = Laplacian::from_edges(3, [(0, 1, 1.0)])?;
    /// assert!((a.distance(&b)? - 2.0).abs() < 1e-12);
    /// assert!((a.distance_with(&b, Solver::Fast)? - 2.0).abs() < 1e-12);
    /// # Ok::<(), gdam_core::Error>(())
    /// ```
    pub fn distance(&self, other: &Self) -> Result<f64> {
        let dense = self.order() <= DENSE_BY_DEFAULT;
        self.distance_with(other, if dense { Solver::Dense } else { Solver::Fast })
    }

    /// The [`distance`](Self::distance) by a solver of your choice.
    pub fn distance_with(&self, other: &Self, solver: Solver) -> Result<f64> {
        self.norm_of_difference(other, solver)?.converged()
    }

    /// Like [`distance_with`](Self::distance_with), but an unconverged value is a result too.
    pub fn norm_of_difference(&self, other: &Self, solver: Solver) -> Result<Norm> {
        self.watched_norm_of_difference(other, solver, Progress::unwatched())
    }

    /// [`norm_of_difference`](Self::norm_of_difference), which fails once `progress` is cancelled.
    /// The dense solver cannot be stopped.
    pub fn watched_norm_of_difference(
        &self,
        other: &Self,
        solver: Solver,
        progress: &Progress,
    ) -> Result<Norm> {
        other.check_like(self.node_count(), self.is_directed())?;
        let (own, other) = (&*self.cover()?, &*other.cover()?);
        Anchor::new(own.into()).watched_by(progress).distance(other.into(), solver)
    }

    /// The distance to each of `others`, on one core. It is cheaper than a call for each.
    pub fn distances_to(&self, others: &[Self], solver: Solver) -> Result<Vec<f64>> {
        let own = &*self.cover()?;
        let mut anchor = Anchor::new(own.into());
        let distance = |other: &Self| {
            other.check_like(self.node_count(), self.is_directed())?;
            anchor.distance((&*other.cover()?).into(), solver)?.converged()
        };
        others.iter().map(distance).collect()
    }

    /// The extreme eigenpair of L − L_other, by the dense solver.
    pub fn departure(&self, other: &Self) -> Result<Departure> {
        other.check_like(self.node_count(), self.is_directed())?;
        let (own, other) = (&*self.cover()?, &*other.cover()?);
        let difference = Difference::new(own.into(), other.into());
        let mut signal = vec![0.0; own.node_count()];
        if difference.edges.is_empty() {
            return Ok(Departure { eigenvalue: 0.0, signal });
        }
        let order = difference.order;
        let eigen = decompose(order, &difference.to_matrix()?, ComputeEigenvectors::Yes)?;
        let end = if -eigen.values[0] > eigen.values[order - 1] { 0 } else { order - 1 };
        let vector = &eigen.vectors[end];
        let peak =
            vector.iter().fold(0.0, |peak: f64, &x| if x.abs() > peak.abs() { x } else { peak });
        for (place, value) in vector.iter().enumerate() {
            signal[difference.node_at(place)] = value * peak.signum();
        }
        Ok(Departure { eigenvalue: eigen.values[end], signal })
    }
}

/// The largest absolute eigenvalue of any symmetric `order` × `order` matrix.
///
/// Fails on a wrong length, a non-finite entry or asymmetry beyond rounding.
pub fn operator_norm(order: usize, matrix: &[f64], solver: Solver) -> Result<f64> {
    check_symmetric(order, matrix)?;
    if solver == Solver::Fast {
        let packed = Packed::from_matrix(order, matrix);
        let norm = Lanczos::default().norm(&packed, f64::INFINITY, Progress::unwatched())?;
        if let Some(Ok(value)) = norm.map(Norm::converged) {
            return Ok(value);
        }
    }
    dense_norm(order, matrix)
}

/// At least the norm of the symmetric matrix with `entries` above its diagonal, and zeros on it.
pub(crate) fn hollow_norm(order: usize, entries: &[(usize, usize, f64)]) -> f64 {
    let packed = Packed::new(order, entries.iter().copied());
    let norm = Lanczos::default().norm(&packed, f64::INFINITY, Progress::unwatched());
    norm.ok().flatten().map_or(f64::INFINITY, |norm| (norm.value + norm.error) / BOUND_SAFETY)
}

/// The symmetric table of distances between all of `graphs`, computed on all cores.
pub fn pairwise_distances(graphs: &[Laplacian], solver: Solver) -> Result<Vec<Vec<f64>>> {
    let row = |(index, graph): (usize, &Laplacian)| graph.distances_to(&graphs[..index], solver);
    let lower: Vec<Vec<f64>> =
        graphs.par_iter().enumerate().with_max_len(1).map(row).collect::<Result<_>>()?;
    let entry = |i: usize, j: usize| if i == j { 0.0 } else { lower[i.max(j)][i.min(j)] };
    Ok((0..graphs.len()).map(|i| (0..graphs.len()).map(|j| entry(i, j)).collect()).collect())
}
