//! The last bound: a few Lanczos steps from each of the nodes where two graphs differ most.
//!
//! The extreme eigenvector of a difference nearly always sits at one of those nodes. Each start
//! takes one SIMD lane, so four of them cost one pass over the edges a step, as one would.

use super::ROUNDING;
use super::incident::EdgeFinder;
use crate::Laplacian;
use crate::eigen::normalising_power_of_two;
use crate::norm::{BOUND_SAFETY, Limit, Rows, Scaled};
use crate::simd::vectorised;

pub(super) const STARTS: usize = 4;
const STEPS: usize = 6;

/// A value for each start.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lanes([f64; STARTS]);

impl Lanes {
    #[inline(always)]
    fn new(value: impl Fn(usize) -> f64) -> Self {
        Self(std::array::from_fn(value))
    }

    #[inline(always)]
    fn add(&mut self, value: impl Fn(usize) -> f64) {
        *self = Self::new(|lane| self.0[lane] + value(lane));
    }
}

/// Probes the differences between one state and many memories.
pub(super) struct Probe<'a> {
    state: Scaled<'a>,
    rows: &'a Rows,
    finder: EdgeFinder,
    /// The current vector, the one before, and a product.
    vectors: [Vec<Lanes>; 3],
}

impl<'a> Probe<'a> {
    /// `rows` must be those of `state`.
    pub fn new(state: Scaled<'a>, rows: &'a Rows) -> Self {
        Self { state, rows, finder: EdgeFinder::default(), vectors: Default::default() }
    }

    /// Lanczos itself is quicker on dense graphs, and on those whose nodes are mostly isolated.
    pub fn suits(&self, memory: Scaled) -> bool {
        let (n, edges) =
            (self.rows.node_count(), self.state.graph.edge_count() + memory.graph.edge_count());
        (n / 2..=n.saturating_mul(n) / 3).contains(&edges)
    }

    /// Whether the distance is certain to be above `cutoff`.
    pub fn exceeds(&mut self, memory: Scaled, starts: [usize; STARTS], cutoff: f64) -> bool {
        let Self { state, rows, finder, vectors } = self;
        let unit = normalising_power_of_two(state.total_weight().max(memory.total_weight()));
        for vector in vectors.iter_mut() {
            vector.clear();
            vector.resize(rows.node_count(), Lanes::default());
        }
        let [current, previous, product] = vectors;
        for (lane, node) in starts.into_iter().enumerate() {
            current[node].0[lane] = 1.0;
            let in_memory = finder.edges_at(memory, node).map(|(other, weight)| (other, -weight));
            let mut diagonal = 0.0;
            rows.edges_at(node).chain(in_memory).for_each(|(neighbour, weight)| {
                product[neighbour].0[lane] -= weight;
                diagonal += weight;
            });
            product[node].0[lane] = diagonal;
        }

        let mut limits = [Limit::new(cutoff * unit / BOUND_SAFETY + ROUNDING); STARTS];
        vectorised(
            #[inline(always)]
            || {
                let mut beta = Lanes::default();
                for step in 0..STEPS {
                    if step > 0 {
                        normalise(previous, beta);
                        std::mem::swap(current, previous);
                        product.fill(Lanes::default());
                        add_product(state.graph, state.scale, current, product);
                        add_product(memory.graph, -memory.scale, current, product);
                    }
                    let alpha;
                    (alpha, beta) = advance(unit, product, current, beta, previous);
                    if (0..STARTS).any(|k| limits[k].is_passed_by(alpha.0[k], beta.0[k])) {
                        return true;
                    }
                }
                false
            },
        )
    }
}

/// Adds `factor` L x to `y`.
#[inline(always)]
fn add_product(graph: &Laplacian, factor: f64, x: &[Lanes], y: &mut [Lanes]) {
    let y = &mut y[..x.len()];
    // Neighbouring edges add to the same node, so distant parts of the list take turns to overlap.
    let (pairs, weights) = (graph.pairs(), graph.weights());
    let length = pairs.len() / 4;
    let part = |k: usize| pairs[k * length..][..length].iter().zip(&weights[k * length..]);
    for (((a, b), c), d) in part(0).zip(part(1)).zip(part(2)).zip(part(3)) {
        for (&pair, weight) in [a, b, c, d] {
            add_edge(pair, factor * weight, x, y);
        }
    }
    for (&pair, weight) in pairs.iter().zip(weights).skip(4 * length) {
        add_edge(pair, factor * weight, x, y);
    }
}

#[inline(always)]
fn add_edge(pair: [u32; 2], weight: f64, x: &[Lanes], y: &mut [Lanes]) {
    let [u, v] = pair.map(|node| node as usize);
    let flow = Lanes::new(|lane| weight * (x[u].0[lane] - x[v].0[lane]));
    y[u].add(|lane| flow.0[lane]);
    y[v].add(|lane| -flow.0[lane]);
}

/// Turns `previous` into the next Lanczos vector, at length β, and returns α and β.
#[inline(always)]
fn advance(
    unit: f64,
    product: &[Lanes],
    current: &[Lanes],
    beta: Lanes,
    previous: &mut [Lanes],
) -> (Lanes, Lanes) {
    let (mut alpha, mut square) = (Lanes::default(), Lanes::default());
    for ((next, product), current) in previous.iter_mut().zip(product).zip(current) {
        *next = Lanes::new(|lane| unit * product.0[lane] - beta.0[lane] * next.0[lane]);
        alpha.add(|lane| next.0[lane] * current.0[lane]);
    }
    for (next, current) in previous.iter_mut().zip(current) {
        next.add(|lane| -alpha.0[lane] * current.0[lane]);
        square.add(|lane| next.0[lane] * next.0[lane]);
    }
    let length = |square: f64| if square > ROUNDING * ROUNDING { square.sqrt() } else { 0.0 };
    (alpha, Lanes(square.0.map(length)))
}

/// A lane whose Krylov space has ended stays zero.
#[inline(always)]
fn normalise(vector: &mut [Lanes], length: Lanes) {
    let inverse = length.0.map(|length| if length > 0.0 { length.recip() } else { 0.0 });
    vector.iter_mut().for_each(|entry| *entry = Lanes::new(|lane| entry.0[lane] * inverse[lane]));
}
