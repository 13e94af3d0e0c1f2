//! Gibbs weights, the energy, and the iteration that every kind of memory shares.

use crate::{Error, Result};

/// How sharply a recall prefers its nearest memories: the inverse temperature β.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Temperature {
    /// β_n = 1000, raised where the nearest memory has so close a neighbour that the two would
    /// merge. A stored graph is therefore always recalled exactly.
    #[default]
    Auto,
    /// The paper's β_n = β · s, where s is the memories' [scale](crate::Memory::scale). It does
    /// not depend on the units of the weights.
    Relative(f64),
    /// β itself.
    Absolute(f64),
}

impl Temperature {
    const DEFAULT_RELATIVE: f64 = 1000.0;

    /// The width that goes with this temperature, given a way to get √s.
    pub(crate) fn width(self, root_scale: impl FnOnce() -> Result<f64>) -> Result<Width> {
        let root = |beta| Error::check_positive("the inverse temperature β", beta).map(f64::sqrt);
        Ok(Width::new(match self {
            Self::Auto => root_scale()? / root(Self::DEFAULT_RELATIVE)?,
            Self::Relative(beta) => root(beta)?.recip() * root_scale()?,
            Self::Absolute(beta) => root(beta)?.recip(),
        }))
    }
}

/// 1/√β, a distance. Unlike β and d², it cannot overflow on very heavy or very light graphs.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Width(f64);

impl Width {
    pub fn new(width: f64) -> Self {
        Self(width.clamp(f64::MIN_POSITIVE, 1e305))
    }

    pub fn inverse_temperature(self) -> f64 {
        self.0.powi(-2)
    }

    /// The distance d at which β d² is `exponent`.
    pub fn distance_at(self, exponent: f64) -> f64 {
        self.0 * exponent.sqrt()
    }

    /// β · `value`.
    pub fn times_beta(self, value: f64) -> f64 {
        value / self.0 / self.0
    }

    /// β (d² − nearest²).
    pub fn exponent(self, distance: f64, nearest: f64) -> f64 {
        if distance == nearest {
            return 0.0;
        }
        ((distance - nearest) / self.0) * ((distance + nearest) / self.0)
    }

    /// −(1/β) log Σ exp(−β d²), from the nearest distance and the sum relative to its term.
    pub fn energy(self, nearest: f64, partition: f64) -> f64 {
        let depth = self.distance_at(partition.ln());
        (nearest - depth) * (nearest + depth)
    }
}

/// Gibbs weights over the memories that hold any. They stand for the state Σ wᵢ Lᵢ.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Weights {
    /// `(memory, weight)`, by ascending memory.
    pub shares: Vec<(usize, f64)>,
    /// Σ exp(−exponent), by which the shares were divided.
    pub partition: f64,
}

impl Weights {
    /// The softmax of minus the exponents, of which the smallest must be 0.
    pub fn softmax(exponents: impl Iterator<Item = (usize, f64)>) -> Self {
        let mut shares: Vec<_> = exponents.map(|(index, x)| (index, (-x).exp())).collect();
        shares.sort_unstable_by_key(|share| share.0);
        let partition: f64 = shares.iter().map(|share| share.1).sum();
        shares.iter_mut().for_each(|share| share.1 /= partition);
        Self { shares, partition }
    }

    pub fn of(&self, index: usize) -> f64 {
        let found = self.shares.binary_search_by_key(&index, |share| share.0);
        found.map_or(0.0, |position| self.shares[position].1)
    }

    /// The memory with the most weight; the first of equals.
    pub fn heaviest(&self) -> usize {
        let heaviest = self.shares.iter().min_by(|a, b| b.1.total_cmp(&a.1));
        heaviest.map_or(0, |share| share.0)
    }

    pub fn to_dense(&self, count: usize) -> Vec<f64> {
        (0..count).map(|index| self.of(index)).collect()
    }

    /// How much weight lies elsewhere in `other`.
    fn moved_to(&self, other: &Self) -> f64 {
        self.shares.iter().map(|&(index, share)| (share - other.of(index)).max(0.0)).sum()
    }
}

/// Where an iteration stopped.
pub(crate) struct Iterated {
    pub weights: Weights,
    pub steps: usize,
    pub at_fixed_point: bool,
}

/// Iterates the paper's operator T: weigh the memories against the state, and let their weighted
/// average be the next state. `first` holds the query's own weights, and counts as step one.
pub(crate) fn iterate(
    first: Weights,
    max_steps: usize,
    tolerance: f64,
    mut weigh_against: impl FnMut(&Weights) -> Result<Weights>,
) -> Result<Iterated> {
    let mut weights = first;
    for steps in 2..=max_steps {
        let next = weigh_against(&weights)?;
        if weights.moved_to(&next) <= tolerance {
            return Ok(Iterated { weights: next, steps, at_fixed_point: true });
        }
        weights = next;
    }
    Ok(Iterated { weights, steps: max_steps, at_fixed_point: false })
}

pub(crate) fn check_steps(steps: usize) -> Result<usize> {
    Error::check_positive("the number of steps", steps as f64).map(|_| steps)
}

/// The Gibbs weights softmax(−β d²) of some distances, at an absolute β.
///
/// ```
/// let weights = gdam_core::gibbs_weights(&[1.0, 1.0, 9.0], 2.0)?;
/// assert!((weights[0] - 0.5).abs() < 1e-12 && weights[2] < 1e-12);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn gibbs_weights(distances: &[f64], beta: f64) -> Result<Vec<f64>> {
    Ok(weigh(distances, absolute(beta)?)?.0.to_dense(distances.len()))
}

/// The energy −(1/β) log Σ exp(−β d²) of some distances, at an absolute β.
pub fn energy(distances: &[f64], beta: f64) -> Result<f64> {
    Ok(weigh(distances, absolute(beta)?)?.1)
}

fn absolute(beta: f64) -> Result<Width> {
    Temperature::Absolute(beta).width(|| Ok(1.0))
}

/// The weights and the energy, with nothing neglected.
pub(crate) fn weigh(distances: &[f64], width: Width) -> Result<(Weights, f64)> {
    Error::check_finite("a distance", distances)?;
    let distances = distances.iter().map(|distance| distance.abs());
    let nearest = distances.clone().reduce(f64::min).ok_or(Error::NoMemories)?;
    let weights = Weights::softmax(distances.map(|d| width.exponent(d, nearest)).enumerate());
    let energy = width.energy(nearest, weights.partition);
    Ok((weights, energy))
}
