//! `check`, `changes`, `audit` and `complete` on generated graphs, against plain references.

mod audit;
mod check;
mod complete;

use gdam_core::{Kind, Laplacian};
use gdam_eval::{Random, random_stream};
use rand::RngExt;
use rand_distr::StandardNormal;

const PLAIN: Kind = Kind { signed: false, directed: false };
const KINDS: [Kind; 3] =
    [PLAIN, Kind { signed: true, directed: false }, Kind { signed: false, directed: true }];

fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

fn pairs(kind: Kind, nodes: usize) -> Vec<(usize, usize)> {
    let all = (0..nodes).flat_map(|u| (0..nodes).map(move |v| (u, v)));
    all.filter(|(u, v)| u < v || (kind.directed && u > v)).collect()
}

/// The weight of every pair.
fn vector(graph: &Laplacian) -> Vec<f64> {
    pairs(graph.kind(), graph.node_count()).into_iter().map(|(u, v)| graph.weight(u, v)).collect()
}

/// Scans of subjects. A weight adds up what all share, three traits, the subject's own, and noise.
/// Without signs it is cut off at zero, so that pairs range from always to seldom joined.
struct Study {
    kind: Kind,
    nodes: usize,
    seed: u64,
}

impl Study {
    fn scan(&self, subject: usize, scan: usize) -> Laplacian {
        let stream = |path: &[usize]| random_stream(self.seed, path);
        let (mut all, mut own, mut noise) =
            (stream(&[0]), stream(&[1, subject]), stream(&[2, subject, scan]));
        let traits = [(); 3].map(|()| normal(&mut own));
        let edges = pairs(self.kind, self.nodes).into_iter().map(|(u, v)| {
            let shared: f64 = traits.iter().map(|level| 0.25 * level * normal(&mut all)).sum();
            let weight =
                0.5 + normal(&mut all) + shared + 0.3 * normal(&mut own) + 0.1 * normal(&mut noise);
            (u, v, if self.kind.signed { weight } else { weight.max(0.0) })
        });
        Laplacian::of_kind(self.kind, self.nodes, edges).unwrap()
    }

    /// The first scan of each of `subjects`.
    fn people(&self, subjects: std::ops::Range<usize>) -> Vec<Laplacian> {
        subjects.map(|subject| self.scan(subject, 0)).collect()
    }
}

/// A ring of 100,000 nodes with a few chords of its own: a dense matrix would take 80 GB.
fn huge(seed: u64) -> Laplacian {
    let (nodes, mut random) = (100_000, random_stream(seed, &[]));
    let level = 1.0 + random.random::<f64>();
    let chords: Vec<_> = (0..500)
        .map(|_| (random.random_range(0..nodes), random.random_range(0..nodes), 1.0))
        .collect();
    Laplacian::from_edges(nodes, (0..nodes).map(|u| (u, (u + 1) % nodes, level)).chain(chords))
        .unwrap()
}

fn refs(graphs: &[Laplacian]) -> Vec<&Laplacian> {
    graphs.iter().collect()
}
