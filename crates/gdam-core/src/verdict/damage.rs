//! Damaged queries lead differently from whole ones, so strangers are damaged too.

use rand::RngExt;
use rand::seq::{SliceRandom, index};
use rand_chacha::ChaCha8Rng;

use crate::{Laplacian, Result};

/// A geometry may treat every partial query in another way, so even a slight loss of nodes is tried.
const SLIGHT: f64 = 0.97;

/// The two ways in which a query can show less than a stored graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Damage {
    /// It has fewer edges.
    Thinned,
    /// It has unseen nodes.
    Partial,
}

impl Damage {
    pub const ALL: [Self; 2] = [Self::Thinned, Self::Partial];

    /// The shares worth trying on graphs of this size, down to two or three edges.
    ///
    /// Leads change fastest as the first edges go, and again among the last few. So the share is
    /// squared at first, and later a root is taken of what is left: at most 13 steps in all.
    pub fn shares(self, nodes: usize, edges: usize) -> impl Iterator<Item = f64> {
        let (whole, root, least) = match self {
            Self::Thinned => (edges as f64, 1.0 / 2.0, 4.0),
            Self::Partial => (nodes as f64, 2.0 / 3.0, 2.5),
        };
        let next =
            move |&size: &f64| (size >= least).then(|| (size * size / whole).max(size.powf(root)));
        let slight =
            (self == Self::Partial && whole > 4.0).then_some((SLIGHT * whole).min(whole - 1.0));
        let sizes = std::iter::successors((whole > 2.0).then_some(whole / 2.0), next);
        slight.into_iter().chain(sizes).map(move |size| size / whole)
    }

    /// A random `share` of `graph`, which must have an edge and keeps one.
    pub fn apply(
        self,
        graph: &Laplacian,
        share: f64,
        random: &mut ChaCha8Rng,
    ) -> Result<Laplacian> {
        let part = |count: usize| (count as f64 * share).round() as usize;
        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        match self {
            Self::Thinned => {
                let mut kept = index::sample(random, edges, part(edges).max(1)).into_vec();
                kept.sort_unstable();
                let (pairs, weights) =
                    kept.into_iter().map(|at| (graph.pairs()[at], graph.weights()[at])).unzip();
                Laplacian::from_sorted_of_kind(graph.kind(), nodes, pairs, weights)
            }
            Self::Partial => {
                let ends = graph.pairs()[random.random_range(0..edges)].map(|end| end as usize);
                let others = index::sample(random, nodes, part(nodes)).into_iter();
                let seen = ends.into_iter().chain(others.filter(|node| !ends.contains(node)));
                graph.seen_only(&seen.take(part(nodes).max(2)).collect::<Vec<_>>())
            }
        }
    }
}

/// The graph with its nodes in a random order: unrelated to it, but of the same make.
pub(super) fn scrambled(graph: &Laplacian, random: &mut ChaCha8Rng) -> Result<Laplacian> {
    let mut places: Vec<_> = (0..graph.node_count()).map(Some).collect();
    places.shuffle(random);
    graph.renumbered(places.len(), &places)
}
