//! A graph as a vector, less what the stored graphs have in common.

mod columns;
mod edgewise;
mod tangent;
mod usual;

pub(super) use self::columns::Columns;
pub(super) use self::edgewise::Edgewise;
pub(super) use self::tangent::Tangent;
use crate::Laplacian;

pub(super) struct Features {
    pub values: Vec<f32>,
    /// For a graph with unseen nodes: 1 for each value that was measured, and 0 for the rest.
    pub seen: Option<Vec<f32>>,
}

/// The weights over their mean magnitude, so that units neither matter nor overflow.
fn relative_weights(graph: &Laplacian) -> Vec<f32> {
    let (total, count) = (graph.total_weight(), graph.edge_count() as f64);
    let mut weights = vec![0.0; graph.edge_count()];
    super::numbers::update(&mut weights, graph.weights(), move |_, w| (w / total * count) as f32);
    weights
}
