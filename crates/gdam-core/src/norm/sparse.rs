//! A large, sparse difference as a list of edges, in the order that the cache likes.
//!
//! Edges are grouped into bands by their second node, and stay sorted by their first. A product
//! then runs along the first ends, and jumps about only within a band.

use pulp::Simd;
use rayon::prelude::*;

use super::difference::Difference;
use super::lanczos::Operator;

/// The values at this many nodes stay in the first-level cache.
const WIDEST_BAND: usize = 2048;

/// With fewer edges, a product is over before a second thread has woken.
const PARALLEL_EDGES: usize = 100_000;

/// Each part adds into a vector of its own. Their number is fixed, so threads change no result.
const PARTS: usize = 4;

pub(super) struct Sparse {
    order: usize,
    edges: Vec<([u32; 2], f64)>,
}

impl Sparse {
    pub fn new(Difference { order, edges, .. }: &Difference) -> Self {
        // A node has about one edge into a band, so that additions seldom wait for each other.
        let band = (order.saturating_mul(*order) / (2 * edges.len()).max(1)).clamp(1, WIDEST_BAND);
        let band_of = |&([_, v], _): &([u32; 2], f64)| v as usize >> band.ilog2();
        let mut starts = vec![0; (order >> band.ilog2()) + 2];
        edges.iter().for_each(|edge| starts[band_of(edge) + 1] += 1);
        (1..starts.len()).for_each(|band| starts[band] += starts[band - 1]);
        let mut banded = vec![([0; 2], 0.0); edges.len()];
        for edge in edges {
            let next = &mut starts[band_of(edge)];
            banded[*next] = *edge;
            *next += 1;
        }
        Self { order: *order, edges: banded }
    }
}

impl Operator for Sparse {
    fn order(&self) -> usize {
        self.order
    }

    fn scratch_vectors(&self) -> usize {
        if self.edges.len() < PARALLEL_EDGES { 0 } else { PARTS - 1 }
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, _: S, x: &[f64], y: &mut [f64], scratch: &mut [f64], _: usize) {
        if scratch.is_empty() {
            return multiply(&self.edges, x, y);
        }
        let outputs = rayon::iter::once(&mut *y).chain(scratch.par_chunks_mut(x.len()));
        let parts = self.edges.par_chunks(self.edges.len().div_ceil(PARTS));
        parts.zip(outputs).for_each(|(edges, y)| multiply(edges, x, y));
        for part in scratch.chunks(x.len()) {
            y.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
    }
}

fn multiply(edges: &[([u32; 2], f64)], x: &[f64], y: &mut [f64]) {
    let y = &mut y[..x.len()];
    y.fill(0.0);
    for &(pair, weight) in edges {
        let [u, v] = pair.map(|node| node as usize);
        let flow = weight * (x[u] - x[v]);
        y[u] += flow;
        y[v] -= flow;
    }
}
