//! Graphs that count events between nodes.

use gdam_core::{Laplacian, Result};

/// A graph whose weights count the `events` between two nodes, in either direction.
///
/// Events from a node to itself are left out. It costs O(events · log events), and fails on a node
/// that is not below `nodes`.
///
/// ```
/// let flights = gdam_datasets::count_graph(3, [(0, 1), (1, 0), (0, 2)])?;
/// assert_eq!(flights.degrees(), [3.0, 2.0, 1.0]);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn count_graph(
    nodes: usize,
    events: impl IntoIterator<Item = (usize, usize)>,
) -> Result<Laplacian> {
    Laplacian::from_edges(nodes, events.into_iter().map(|(u, v)| (u, v, 1.0)))
}
