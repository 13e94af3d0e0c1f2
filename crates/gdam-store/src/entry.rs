//! What goes into a store.

use std::sync::Arc;

use gdam_core::{Geometry, Laplacian};

/// What holds for all the graphs of a store.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings {
    /// How distances are measured.
    pub geometry: Geometry,
    /// Whether the graphs are directed.
    pub directed: bool,
    /// Names and values that the store keeps for its user, who reads queries by them.
    pub recipe: Vec<(String, String)>,
}

/// A graph with its names.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// What tells this graph from all others.
    pub id: String,
    /// What it is a sample of. Without one it takes the label of the graph that it replaces, or
    /// else its ID. A store always gives one back.
    pub label: Option<String>,
    /// The name of each of the graph's nodes, with or without edges.
    pub nodes: Arc<[String]>,
    /// The graph, over `nodes`.
    pub graph: Laplacian,
}
