//! The kinds of figure that only the paper needs.

mod landscape;
mod network;
mod trajectory;

pub use landscape::Landscape;
pub use network::NetworkMap;
pub use trajectory::Trajectory;
