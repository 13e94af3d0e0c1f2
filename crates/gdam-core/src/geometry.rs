//! The ways to measure how far a query is from a memory.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Laplacian, MAX_WHITENED_MEMORIES, Result};

/// How a [`Memory`](crate::Memory) measures distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Geometry {
    /// ‖L_q − L_i‖op, the paper's rule. For data whose total weight is part of its identity.
    Paper,
    /// The operator norm after scaling each Laplacian to trace n. For queries that are thinner
    /// than the memories, or in other units.
    Spectral,
    /// A correlation of edge weights that discounts what the memories have in common, and what
    /// varies within a label. For telling apart graphs that share most of their structure, such
    /// as people's connectomes, and for badly damaged queries. It ignores units.
    ///
    /// The distance is √(2 − 2c): 0 for a copy, and about √2 for an unrelated graph. c blends the
    /// cosines of two views, after each of the query's weights is cut down to the most that any
    /// memory has on that pair of nodes:
    ///
    /// - The *robust* view takes the square roots of the weights, and removes their average and
    ///   the direction of the memories' mean.
    /// - The *sharp* view raises the weights to a power from ½ to 2 that evens out their spread,
    ///   divides by √(d_u d_v) (only in part, in graphs of under 100 edges), centres, and whitens
    ///   by the shrunken covariance of the memories and within labels. It compares the query with
    ///   each memory and with its label's mean.
    ///
    /// The sharp view has nine tenths of the say for a query with as many edges as its likeliest
    /// memory, and less as their numbers part. Where the query has fewer, a third view shrinks the
    /// distances of the memories that fit well on the edges that it has *kept*.
    ///
    /// The distance depends on all the memories, is no
    /// metric, and bounds no eigenvalue. [`Solver`](crate::Solver) has no effect on it.
    ///
    /// For N memories of m edges, the fit costs O(N²m + N³) and a query O(Nm + N²). N is at most
    /// [`MAX_WHITENED_MEMORIES`].
    Whitened,
}

impl Geometry {
    /// Every geometry.
    pub const ALL: [Self; 3] = [Self::Paper, Self::Spectral, Self::Whitened];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Spectral => "spectral",
            Self::Whitened => "whitened",
        }
    }

    /// Whether a distance is an operator norm. Then it obeys the triangle inequality, and bounds
    /// the error of every eigenvalue of the [scaled](Self::scale_of) Laplacians.
    pub fn is_operator_norm(self) -> bool {
        self != Self::Whitened
    }

    /// Fails if a memory cannot hold `count` graphs under this geometry.
    pub fn check_count(self, count: usize) -> Result<()> {
        if self == Self::Whitened && count > MAX_WHITENED_MEMORIES {
            let (what, limit) = ("the whitened geometry, unlike spectral,", MAX_WHITENED_MEMORIES);
            return Err(Error::TooLarge { what, unit: "graphs", found: count, limit });
        }
        Ok(())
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
