//! What can go wrong, and with which value.

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Input that the method is not defined for.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("a graph has {nodes} nodes, but must have from 1 to {limit}")]
    NodeCount { nodes: usize, limit: usize },

    #[error("node {node} is out of range: the graph's nodes are 0 to {}", nodes.saturating_sub(1))]
    NodeOutOfRange { node: usize, nodes: usize },

    #[error("node {node} is listed twice, but may be listed once")]
    RepeatedNode { node: usize },

    #[error("edge ({u}, {v}) has weight {weight}, but weights must be finite{}", if *weight < 0.0 && weight.is_finite() { " and not negative" } else { "" })]
    InvalidWeight { u: usize, v: usize, weight: f64 },

    #[error("the weights add up to {total:e}, outside {low:e} to {high:e}; rescale the graph")]
    TotalWeight { total: f64, low: f64, high: f64 },

    #[error("edge {position}, ({u}, {v}), breaks the order: sorted edges ascend, with u < v")]
    UnsortedEdges { position: usize, u: usize, v: usize },

    #[error("the matrix is not symmetric: ({u}, {v}) is {forward} but ({v}, {u}) is {backward}")]
    Asymmetric { u: usize, v: usize, forward: f64, backward: f64 },

    #[error("row {row} adds up to {sum}, but the rows of a Laplacian add up to 0")]
    RowSum { row: usize, sum: f64 },

    #[error("the graph has {found} nodes, but must have {expected} like the others")]
    SizeMismatch { expected: usize, found: usize },

    #[error("{what} has {found} values, but must have {expected}")]
    Length { what: &'static str, expected: usize, found: usize },

    #[error("{what} is {value}, but must be {requirement}")]
    InvalidValue { what: &'static str, value: f64, requirement: &'static str },

    #[error("there are no memories; store at least one graph first")]
    NoMemories,

    #[error("there is no memory {index}: only {count} are stored")]
    NoSuchMemory { index: usize, count: usize },

    #[error("{what} is limited to {limit} {unit}, but this needs {found}")]
    TooLarge { what: &'static str, unit: &'static str, found: usize, limit: usize },

    #[error("the operator norm reached {value} ± {error:e} and did not converge further")]
    NotConverged { value: f64, error: f64 },

    #[error("the dense eigensolver did not converge on a matrix of order {order}")]
    Eigensolver { order: usize },

    #[error("directed and undirected graphs cannot be compared; make them all one or the other")]
    MixedDirections,

    /// What a [`Graphs`](crate::Graphs) that decodes on demand found wrong.
    #[error("{0}")]
    Unreadable(String),

    #[error("the work was cancelled")]
    Cancelled,

    #[error("there is no geometry called {name:?}; choose from {known}")]
    UnknownGeometry { name: String, known: String },
}

impl Error {
    pub(crate) fn check_length(what: &'static str, expected: usize, found: usize) -> Result<()> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }

    pub(crate) fn check_size(expected: usize, found: usize) -> Result<()> {
        if expected == found { Ok(()) } else { Err(Self::SizeMismatch { expected, found }) }
    }

    pub(crate) fn check_finite(what: &'static str, values: &[f64]) -> Result<()> {
        match values.iter().find(|value| !value.is_finite()) {
            Some(&value) => Err(Self::InvalidValue { what, value, requirement: "finite" }),
            None => Ok(()),
        }
    }

    pub(crate) fn check_positive(what: &'static str, value: f64) -> Result<f64> {
        if value > 0.0 && value.is_finite() {
            Ok(value)
        } else {
            Err(Self::InvalidValue { what, value, requirement: "finite and above 0" })
        }
    }
}
