//! The ways to measure how far a query is from a memory. Each has a folder of its own.

mod model;
mod need;
mod operator;
mod scale;
mod whitened;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) use self::model::{Definition, Model, Stored};
pub use self::need::Neighbour;
pub(crate) use self::need::{Found, Need};
use crate::{Error, Laplacian, Result};

/// How a [`Memory`](crate::Memory) measures distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Geometry {
    /// ‖L_q − L_i‖op, the paper's rule. For data whose total weight is part of its identity.
    Paper,
    /// The operator norm after scaling each Laplacian to a mean degree of 1. For queries that are
    /// thinner than the memories, or in other units.
    Spectral,
    /// A correlation that discounts what the memories have in common, and what varies within a
    /// label. It gives the most right answers, and ignores units.
    ///
    /// The distance is 0 for a copy, and about √2 for an unrelated graph. It depends on all the
    /// memories, and [`Solver`](crate::Solver) has no effect on it.
    #[default]
    Whitened,
}

impl Geometry {
    /// Every geometry.
    pub const ALL: [Self; 3] = [Self::Paper, Self::Spectral, Self::Whitened];

    /// The one place that knows which geometry is which.
    pub(crate) fn definition(self) -> &'static Definition {
        match self {
            Self::Paper => &operator::PAPER,
            Self::Spectral => &operator::SPECTRAL,
            Self::Whitened => &whitened::WHITENED,
        }
    }

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// Whether a distance is an operator norm. Then it obeys the triangle inequality, and bounds
    /// the error of every eigenvalue of the [scaled](Self::scale_of) Laplacians.
    pub fn is_operator_norm(self) -> bool {
        self.definition().is_operator_norm
    }

    /// Whether a graph is at distance 0 from its multiples.
    pub fn ignores_units(self) -> bool {
        self.definition().ignores_units
    }

    /// Whether distances depend on the graphs of the [`Fit`](crate::Fit). If not, hiding a graph
    /// is as good as fitting without it.
    pub fn learns(self) -> bool {
        self.definition().learns
    }

    /// What the geometry multiplies the weights of `graph` by before it compares or averages.
    ///
    /// Fails if the graph is so light that the factor would overflow.
    pub fn scale_of(self, graph: &Laplacian) -> Result<f64> {
        const LIGHTEST: f64 = 1e-290;
        match graph.total_weight() {
            total if !self.ignores_units() || total == 0.0 => Ok(1.0),
            total if total < LIGHTEST => {
                Err(Error::TotalWeight { total, low: LIGHTEST, high: 1e300 })
            }
            total => {
                let copies = if graph.is_directed() { 2 } else { 1 };
                Ok((copies * graph.seen_count()) as f64 / (2.0 * total))
            }
        }
    }
}

impl fmt::Display for Geometry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Geometry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownGeometry {
            name: name.to_owned(),
            known: Self::ALL.map(Self::name).join(", "),
        })
    }
}
