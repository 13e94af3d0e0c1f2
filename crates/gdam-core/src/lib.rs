//! An associative memory for weighted graphs: Graph-DAM.
//!
//! Store many graphs over one set of nodes. Given a noisy or partial graph, get the stored one
//! back:
//!
//! ```
//! use gdam_core::{Laplacian, Memory};
//!
//! let path = Laplacian::from_edges(5, (0..4).map(|u| (u, u + 1, 1.0)))?;
//! let star = Laplacian::from_edges(5, (1..5).map(|v| (0, v, 1.0)))?;
//! let ring = Laplacian::from_edges(5, (0..5).map(|u| (u, (u + 2) % 5, 1.0)))?;
//! let memory = Memory::new([path, star.clone(), ring])?;
//!
//! let damaged_star = Laplacian::from_edges(5, [(0, 1, 1.0), (0, 2, 0.8), (0, 4, 1.1)])?;
//! let recall = memory.recall(&damaged_star)?;
//! assert_eq!(recall.matches[0].index, 1);
//! assert_eq!(recall.graph, star);
//! # Ok::<(), gdam_core::Error>(())
//! ```
//!
//! | The paper | Here |
//! |---|---|
//! | L = D − W, and decoding W | [`Laplacian`], [`Laplacian::to_adjacency`] |
//! | Dirichlet energy fᵀLf | [`Laplacian::dirichlet_energy`] |
//! | dᵢ = ‖L_q − Lᵢ‖op | [`Laplacian::distance`], [`Memory::distances`] |
//! | The energies E and E_f | [`Memory::energy`], [`Memory::signal_energy`] |
//! | Gibbs weights softmax(−β d²) | [`Memory::gibbs_weights`] |
//! | The operator T, Algorithm 1 | [`Memory::step`] |
//! | Retrieval to a fixed point | [`Memory::recall`] |
//! | β and β_n | [`Temperature`] |
//! | Eu-DAM and Raw Eu-DAM | [`EuDam`] |
//!
//! By default, lower bounds skip the memories that cannot matter and Lanczos iteration measures
//! the rest. [`Solver::Dense`] runs faer's dense eigensolver on every memory instead, with the
//! same results. Work is spread over rayon's current thread pool, whose size changes no result.

mod eigen;
mod error;
mod euclidean;
mod geometry;
mod gibbs;
mod laplacian;
mod memory;
mod norm;
mod progress;
mod scan;
mod simd;
#[cfg(test)]
mod testing;
mod verdict;
mod view;

pub use bytes::Bytes;
pub use eigen::{Eigen, symmetric_eigen};
pub use error::{Error, Result};
pub use euclidean::{EuDam, EuRecall};
pub use geometry::{Geometry, Neighbour};
pub use gibbs::{Temperature, energy, gibbs_weights};
pub use laplacian::{Kind, Laplacian, MAX_DENSE_NODES, MAX_NODES};
pub use memory::{Fit, Index, Match, Memory, Outcome, Partial, Recall, RecallOptions, Rows};
pub use norm::{Departure, Norm, Solver, operator_norm, pairwise_distances};
pub use progress::Progress;
pub use verdict::*;
pub use view::{Graphs, HIDDEN, View};
