//! How well does a graph memory recall? [`evaluate`] measures accuracy and verdicts on any graphs.
//! Beside it are corruptions, baselines, spectral errors and the paper's accuracy sweep:
//!
//! ```
//! use gdam_core::Laplacian;
//! use gdam_eval::{Method, Protocol, Trial, drop_edges, random_stream};
//!
//! let star = |hub| Laplacian::from_edges(12, (0..12).map(|node| (hub, node, 1.0)));
//! let memories = vec![star(0)?, star(1)?, star(2)?];
//! let mut random = random_stream(7, &[]);
//! let queries = memories.iter().map(|graph| drop_edges(graph, 0.2, &mut random));
//! let trial = Trial { queries: queries.collect::<Result<_, _>>()?, memories, raw: None };
//!
//! let sweep = Protocol::default().sweep(&[trial], || {})?;
//! assert_eq!(sweep.curve(Method::GraphDam).unwrap().plateau().mean, 1.0);
//! # Ok::<(), gdam_core::Error>(())
//! ```

mod baseline;
mod corruption;
mod evaluation;
pub mod inspection;
mod matcher;
mod random;
mod share;
mod spectral;
mod sweep;
mod tangent;
mod theory;

pub use baseline::{Baseline, BaselineIndex};
pub use corruption::{
    Corruption, Rounding, add_edges, drop_edges, drop_edges_where, hide_nodes, perturb_weights,
};
pub use evaluation::*;
pub use matcher::Matcher;
pub use random::{Random, choose, random_stream};
pub use share::Share;
pub use spectral::{
    Fiedler, diffusion_error, eigengap, eigenvalue_error, fiedler_vector, sin_theta_error,
};
pub use sweep::{Curve, Estimate, Features, Method, Protocol, Sweep, Trial};
pub use theory::{Basin, normalised_distance};

fn check_size(expected: usize, found: usize) -> gdam_core::Result<()> {
    if expected == found { Ok(()) } else { Err(gdam_core::Error::SizeMismatch { expected, found }) }
}

/// The pairs that can have an edge.
fn pair_count(nodes: usize, directed: bool) -> usize {
    nodes * nodes.saturating_sub(1) / if directed { 1 } else { 2 }
}

fn seen_nodes(graph: &gdam_core::Laplacian) -> Vec<usize> {
    let is_seen = |&node: &usize| graph.unseen().binary_search(&(node as u32)).is_err();
    (0..graph.node_count()).filter(is_seen).collect()
}
