//! What one graph has gained and lost against another.

use gdam_core::{Error, Laplacian, Result};
use serde::Serialize;

use super::layout::{Part, key};
use super::statistics::greatest;

/// The length of each list.
const LISTED: usize = 10;

/// Weights that agree to this share differ by rounding alone.
const ROUNDING: f64 = 1e-12;

/// The edges and nodes that changed most: at most ten in each list, the largest change first.
///
/// A node is a number here, and a name once it has been [`named`](Self::named).
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Changes<Node = usize> {
    /// Edges whose weight rose.
    pub edges_gained: Vec<EdgeChange<Node>>,
    /// Edges whose weight fell.
    pub edges_lost: Vec<EdgeChange<Node>>,
    /// Nodes whose weight rose.
    pub nodes_gained: Vec<NodeChange<Node>>,
    /// Nodes whose weight fell.
    pub nodes_lost: Vec<NodeChange<Node>>,
    /// Whether each edge leads from its source to its target.
    #[serde(skip)]
    pub is_directed: bool,
}

/// An edge's weight in both graphs, 0 where it is absent.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct EdgeChange<Node = usize> {
    /// One end: the sender, if edges are directed.
    pub source: Node,
    /// The other end.
    pub target: Node,
    /// The weight in the first graph.
    pub before: f64,
    /// The weight in the second.
    pub after: f64,
}

/// A node's weight in both graphs: the sum of its edges' weights, with their signs, in and out.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct NodeChange<Node = usize> {
    /// The node.
    pub node: Node,
    /// The weight in the first graph.
    pub before: f64,
    /// The weight in the second.
    pub after: f64,
}

/// The changes from `before` to `after`, on the nodes that both have seen. It takes linear time.
///
/// Nodes past the last of one graph are isolated in it. Fails if only one is directed.
///
/// ```
/// use gdam_core::Laplacian;
///
/// let before = Laplacian::from_edges(3, [(0, 1, 30.0), (1, 2, 5.0)])?;
/// let after = Laplacian::from_edges(3, [(0, 1, 12.0), (1, 2, 6.0)])?;
/// let lost = &gdam_eval::inspection::changes(&before, &after)?.nodes_lost[0];
/// assert_eq!((lost.node, lost.before, lost.after), (0, 30.0, 12.0));
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn changes(before: &Laplacian, after: &Laplacian) -> Result<Changes> {
    if before.is_directed() != after.is_directed() {
        return Err(Error::MixedDirections);
    }
    let seen = Part::seen(&[before.unseen(), after.unseen()].concat());
    let count = before.node_count().max(after.node_count());
    let mut nodes: Vec<_> =
        (0..count).map(|node| NodeChange { node, before: 0.0, after: 0.0 }).collect();
    for edge in side_by_side(&seen, before, after) {
        for node in [edge.source, edge.target] {
            nodes[node].before += edge.before;
            nodes[node].after += edge.after;
        }
    }
    let edges = |sign: f64| {
        let moved = side_by_side(&seen, before, after).filter(|e| moves(sign, e.before, e.after));
        greatest(LISTED, moved, |edge| sign * (edge.after - edge.before))
    };
    let nodes = |sign: f64| {
        let moved = nodes.iter().filter(|node| moves(sign, node.before, node.after)).cloned();
        greatest(LISTED, moved, |node| sign * (node.after - node.before))
    };
    Ok(Changes {
        edges_gained: edges(1.0),
        edges_lost: edges(-1.0),
        nodes_gained: nodes(1.0),
        nodes_lost: nodes(-1.0),
        is_directed: before.is_directed(),
    })
}

fn moves(sign: f64, before: f64, after: f64) -> bool {
    sign * (after - before) > ROUNDING * before.abs()
}

/// Each pair of `part` that is an edge of either graph.
fn side_by_side<'a>(
    part: &'a Part,
    before: &'a Laplacian,
    after: &'a Laplacian,
) -> impl Iterator<Item = EdgeChange> + 'a {
    let (mut old, mut new) = (part.edges(before).peekable(), part.edges(after).peekable());
    std::iter::from_fn(move || {
        let pair = match (old.peek(), new.peek()) {
            (Some(a), Some(b)) if key(b.0) < key(a.0) => b.0,
            (a, b) => a.or(b)?.0,
        };
        Some(EdgeChange {
            source: pair[0] as usize,
            target: pair[1] as usize,
            before: old.next_if(|edge| edge.0 == pair).map_or(0.0, |edge| edge.1),
            after: new.next_if(|edge| edge.0 == pair).map_or(0.0, |edge| edge.1),
        })
    })
}

impl Changes {
    /// The same, with `name(node)` for each node.
    pub fn named<Node>(self, name: impl Fn(usize) -> Node) -> Changes<Node> {
        let edge = |EdgeChange { source, target, before, after }| EdgeChange {
            source: name(source),
            target: name(target),
            before,
            after,
        };
        let node =
            |NodeChange { node, before, after }| NodeChange { node: name(node), before, after };
        Changes {
            edges_gained: self.edges_gained.into_iter().map(edge).collect(),
            edges_lost: self.edges_lost.into_iter().map(edge).collect(),
            nodes_gained: self.nodes_gained.into_iter().map(node).collect(),
            nodes_lost: self.nodes_lost.into_iter().map(node).collect(),
            is_directed: self.is_directed,
        }
    }
}
