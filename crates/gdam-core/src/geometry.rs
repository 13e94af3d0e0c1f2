//! The ways to measure how far a query is from a memory.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Laplacian, Result};

/// How a [`Memory`](crate::Memory) measures distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Geometry {
    /// ‖L_q − L_i‖op, the paper's rule. For data whose total weight is part of its identity.
    Paper,
    /// The operator norm after scaling each Laplacian to trace n. For queries that are thinner
    /// than the memories, or in other units.
    Spectral,
}

impl Geometry {
    /// Every geometry.
    pub const ALL: [Self; 2] = [Self::Paper, Self::Spectral];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Spectral => "spectral",
        }
    }

    /// What the geometry multiplies the weights of `graph` by before it compares or averages.
    ///
    /// Fails if the graph is so light that the factor would overflow.
    pub fn scale_of(self, graph: &Laplacian) -> Result<f64> {
        const LIGHTEST: f64 = 1e-290;
        match graph.total_weight() {
            total if self == Self::Paper || total == 0.0 => Ok(1.0),
            total if total < LIGHTEST => {
                Err(Error::TotalWeight { total, low: LIGHTEST, high: 1e300 })
            }
            _ => Ok(graph.node_count() as f64 / graph.trace()),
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
