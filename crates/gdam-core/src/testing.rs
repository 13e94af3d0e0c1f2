//! Seeded graphs for the tests.

use proptest::test_runner::{Config, RngSeed};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Laplacian;

pub type Edges = Vec<(usize, usize, f64)>;

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn graph(nodes: usize, edges: impl IntoIterator<Item = (usize, usize, f64)>) -> Laplacian {
    Laplacian::from_edges(nodes, edges).unwrap()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, relative: f64) {
    let close = (found - expected).abs() <= relative * expected.abs();
    assert!(close, "{found:e} is not within {relative:e} of {expected:e}");
}

pub struct Draw(pub ChaCha8Rng);

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn order(&mut self, nodes: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..nodes).collect();
        order.shuffle(&mut self.0);
        order
    }

    /// Each pair with probability `density`, and a weight of 10^x for |x| ≤ `decades`.
    pub fn edges(&mut self, nodes: usize, density: f64, decades: f64) -> Edges {
        let pairs = (0..nodes).flat_map(|u| (0..u).map(move |v| (u, v)));
        let edge = |(u, v)| {
            let weight = 10_f64.powf(self.0.random_range(-decades..=decades));
            self.0.random_bool(density).then_some((u, v, weight))
        };
        pairs.filter_map(edge).collect()
    }

    /// A union of random cycles, so that every degree is the same.
    pub fn regular(&mut self, nodes: usize, cycles: usize) -> Edges {
        let cycle =
            |order: Vec<usize>| (0..nodes).map(move |k| (order[k], order[(k + 1) % nodes], 1.0));
        (0..cycles).map(|_| self.order(nodes)).flat_map(cycle).collect()
    }

    pub fn thinned(&mut self, original: &Laplacian, dropped: f64) -> Laplacian {
        graph(original.node_count(), original.edges().filter(|_| !self.0.random_bool(dropped)))
    }

    /// Any of the kinds of graph that exercise different paths.
    pub fn any(&mut self, nodes: usize) -> Laplacian {
        let edges = match self.0.random_range(0..8) {
            0 => self.regular(nodes, 2),
            1 => self.edges(nodes, 0.01, 0.0),
            2 => self.edges(nodes, 0.9, 0.3),
            3 => self.edges(nodes, 0.2, 4.0),
            4 => self.edges(nodes / 3, 0.3, 0.5),
            _ => self.edges(nodes, 0.2, 0.0),
        };
        graph(nodes, edges)
    }

    /// Unrelated graphs, near-duplicates and copies, at a common magnitude, and then a query.
    pub fn memories_and_query(
        &mut self,
        nodes: usize,
        count: usize,
    ) -> (Vec<Laplacian>, Laplacian) {
        let mut graphs = vec![self.any(nodes)];
        while graphs.len() <= count {
            let earlier = graphs[self.0.random_range(0..graphs.len())].clone();
            graphs.push(match self.0.random_range(0..8) {
                0 => earlier,
                1 => self.thinned(&earlier, 0.02),
                2 | 3 => self.thinned(&earlier, 0.3),
                _ => self.any(nodes),
            });
        }
        let magnitude = [1.0, 1.0, 1e-180, 1e200][self.0.random_range(0..4)];
        let mut graphs: Vec<_> = graphs.iter().map(|g| g.scaled(magnitude).unwrap()).collect();
        let query = graphs.pop().unwrap();
        (graphs, query)
    }
}
