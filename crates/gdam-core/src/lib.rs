//! An associative memory for weighted graphs, by the operator norm of Laplacian differences.

mod error;
mod laplacian;

pub use error::{Error, Result};
pub use laplacian::{Laplacian, MAX_DENSE_NODES, MAX_NODES};
