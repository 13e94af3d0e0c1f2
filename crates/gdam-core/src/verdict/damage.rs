//! Damaged queries lead differently from whole ones, so strangers are damaged too.

use rand::RngExt;
use rand::seq::{SliceRandom, index};
use rand_chacha::ChaCha8Rng;

use crate::{Laplacian, Result};

/// The shares of a graph that are left. Each is the square of the last, so that a few of them
/// reach from any graph down to an edge or two.
const SHARES: [f64; 5] = [1.0 / 2.0, 1.0 / 4.0, 1.0 / 16.0, 1.0 / 256.0, 1.0 / 65536.0];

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

    /// The shares worth trying on graphs of this size: down to the first that leaves a single edge.
    pub fn shares(self, nodes: usize, edges: usize) -> &'static [f64] {
        let (size, least) = match self {
            Self::Thinned => (edges, 1),
            Self::Partial => (nodes, 2),
        };
        let is_more = |share: &&f64| (size as f64 * **share).round() as usize > least;
        let count = SHARES.iter().take_while(is_more).count() + usize::from(size > least);
        &SHARES[..count.min(SHARES.len())]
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
