//! What goes into a recall, and what comes out.

use serde::{Deserialize, Serialize};

use crate::{Laplacian, Neighbour, Norm, Solver, Temperature};

/// The settings of a recall.
///
/// ```
/// use gdam_core::{RecallOptions, Temperature};
///
/// // The protocol of the paper's experiments.
/// let options =
///     RecallOptions { temperature: Temperature::Relative(10.0), max_steps: 5, ..Default::default() };
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RecallOptions {
    /// The inverse temperature. By default [`Temperature::Auto`].
    pub temperature: Temperature,
    /// The most steps to take, at least 1. By default 500: near the temperature at which two
    /// memories merge, convergence takes hundreds.
    pub max_steps: usize,
    /// The Gibbs weight that a step may neglect, and that may still move in a step at a fixed
    /// point. Between 0 and 1; by default 1e-9.
    pub tolerance: f64,
    /// How many [`matches`](Recall::matches) to report, at least 1. By default 3.
    pub top: usize,
    /// How norms are computed. By default [`Solver::Fast`].
    pub solver: Solver,
}

impl Default for RecallOptions {
    fn default() -> Self {
        Self {
            temperature: Temperature::Auto,
            max_steps: 500,
            tolerance: 1e-9,
            top: 3,
            solver: Solver::Fast,
        }
    }
}

/// How a recall ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// At a fixed point where one graph, with any copies of it, holds at least 99% of the weight.
    Converged,
    /// At a fixed point that blends different graphs.
    Mixture,
    /// Still moving after [`RecallOptions::max_steps`].
    StepLimit,
}

impl Outcome {
    /// `converged`, `mixture` or `step_limit`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Converged => "converged",
            Self::Mixture => "mixture",
            Self::StepLimit => "step_limit",
        }
    }
}

/// One of the memories nearest a query.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Match {
    /// The memory's place among the stored graphs.
    pub index: usize,
    /// Its distance from the query itself.
    pub distance: f64,
    /// Its share of the recalled graph.
    pub weight: f64,
}

/// The result of a recall.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Recall {
    /// The recalled graph, in the units of the memory that holds the most weight.
    pub graph: Laplacian,
    /// The memories nearest the query, nearest first. Never empty.
    pub matches: Vec<Match>,
    /// The memory nearest the query among those of another label than the first match.
    pub rival: Option<Neighbour>,
    pub(crate) is_fallback: bool,
    /// `(index, weight)` of each memory in the recalled graph, by ascending index.
    pub weights: Vec<(usize, f64)>,
    /// The guarantee: ‖L_q − L‖op for the first match, on the nodes that both have seen. Each
    /// eigenvalue of one is within this of the other's. Under a geometry that
    /// [is an operator norm](crate::Geometry::is_operator_norm) it is the distance, at that
    /// geometry's scale; under any other it is in the graphs' own units.
    pub operator_norm: Norm,
    /// The energy −(1/β) log Σ exp(−β dᵢ²) of the final state.
    pub energy: f64,
    /// The absolute β that was used.
    pub inverse_temperature: f64,
    /// How often the operator T was applied. Reaching a memory and confirming it takes two.
    pub steps: usize,
    /// How the iteration ended.
    pub outcome: Outcome,
    /// An upper bound on the weight that the memories outside `weights` would have held.
    pub neglected_weight: f64,
    /// Zero, unless a distance from the query did not converge: see [`Norm`](crate::Norm).
    pub distance_error: f64,
}
