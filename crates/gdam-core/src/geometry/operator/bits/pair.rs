//! The difference Δ of two unweighted graphs, read straight from their bits.

use crate::geometry::operator::column::plane_norm;
use crate::simd::{ones, vectorised};

/// A state and a memory. The bounds hold up to relative rounding.
#[derive(Clone, Copy)]
pub(in crate::geometry::operator) struct Pair<'a> {
    nodes: usize,
    words: usize,
    state: &'a [u64],
    memory: &'a [u64],
    /// The edge weight of each, in `unit`s.
    weights: [f64; 2],
    unit: f64,
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub fn new(nodes: usize, [state, memory]: [&'a [u64]; 2], weights: [f64; 2]) -> Self {
        let unit = weights[0].max(weights[1]).max(f64::MIN_POSITIVE);
        let weights = weights.map(|weight| weight / unit);
        Self { nodes, words: nodes.div_ceil(64), state, memory, weights, unit }
    }

    /// The length of the column of `node`.
    pub fn column_bound(&self, node: usize) -> f64 {
        self.bound_by(
            #[inline(always)]
            |pair| {
                let [diagonal, coupling, shared] = pair.column(node);
                (diagonal * diagonal + coupling + shared).sqrt()
            },
        )
    }

    /// The most that Δ stretches a vector in the plane of `node` and y, its column at the edges
    /// that only one graph has. If the node's neighbours alone take that above `cutoff`, the other
    /// nodes are left out.
    pub fn plane_bound(&self, node: usize, cutoff: f64) -> f64 {
        self.bound_by(
            #[inline(always)]
            |pair| pair.stretch(node, cutoff / pair.unit),
        )
    }

    /// Unlike the other bounds, these subtract whole degrees.
    fn slack(&self) -> f64 {
        1e-13 * self.nodes as f64
    }

    #[inline(always)]
    fn bound_by(&self, bound: impl FnOnce(Self) -> f64) -> f64 {
        let bound = vectorised(
            #[inline(always)]
            || match self.words {
                // A constant length unrolls the loops over short rows.
                1 => bound(Self { words: 1, ..*self }),
                2 => bound(Self { words: 2, ..*self }),
                _ => bound(*self),
            },
        );
        (bound - self.slack()).max(0.0) * self.unit
    }

    #[inline(always)]
    fn rows(&self, node: usize) -> impl Iterator<Item = (u64, u64)> + Clone {
        let row = |bits: &'a [u64]| bits[node * self.words..][..self.words].iter().copied();
        row(self.state).zip(row(self.memory))
    }

    /// The diagonal entry, and the squares of the others: at edges of one graph, and of both.
    #[inline(always)]
    fn column(&self, node: usize) -> [f64; 3] {
        let mut counts = [0; 3];
        for (q, m) in self.rows(node) {
            for (count, bits) in counts.iter_mut().zip([q & !m, m & !q, q & m]) {
                *count += bits.count_ones();
            }
        }
        let ([a, b], [gained, lost, shared]) = (self.weights, counts.map(f64::from));
        let diagonal = a * gained - b * lost + (a - b) * shared;
        [diagonal, a * a * gained + b * b * lost, (a - b) * (a - b) * shared]
    }

    #[inline(always)]
    fn stretch(&self, node: usize, cutoff: f64) -> f64 {
        let ([a, b], [diagonal, length, shared]) = (self.weights, self.column(node));
        if length < 1e-100 {
            return 0.0;
        }
        // The products of Δy with the column and with itself. `length` is yᵀy, and Δy at the node.
        let (mut cross, mut square) = (diagonal * length, length * length);
        let bound = |cross: f64, square: f64| {
            let column = diagonal * diagonal + length + shared;
            plane_norm([column, square / length], cross * cross / length).sqrt()
        };
        for (word, (q, m)) in self.rows(node).enumerate() {
            let classes = [(q & !m, -a, -a), (m & !q, b, b), (q & m, b - a, 0.0)];
            for (neighbours, entry, y) in classes {
                for neighbour in ones(neighbours).map(|bit| 64 * word + bit) {
                    let image = self.degree(neighbour) * y + self.inflow(node, neighbour);
                    cross += entry * image;
                    square += image * image;
                }
            }
        }
        if bound(cross, square) <= cutoff {
            for (word, (q, m)) in self.rows(node).enumerate() {
                let in_graph = u64::MAX >> (64 * (word + 1)).saturating_sub(self.nodes);
                let itself = u64::from(node / 64 == word) << (node % 64);
                for other in ones(in_graph & !(q | m | itself)).map(|bit| 64 * word + bit) {
                    square += self.inflow(node, other).powi(2);
                }
            }
        }
        bound(cross, square)
    }

    #[inline(always)]
    fn degree(&self, node: usize) -> f64 {
        let counts = self.rows(node).map(|(q, m)| [q.count_ones(), m.count_ones()]);
        let [in_state, in_memory] = counts.fold([0; 2], |[q, m], row| [q + row[0], m + row[1]]);
        self.weights[0] * f64::from(in_state) - self.weights[1] * f64::from(in_memory)
    }

    /// Δy at `other` but for the diagonal term, for the y of `node`.
    #[inline(always)]
    fn inflow(&self, node: usize, other: usize) -> f64 {
        let mut counts = [0; 3];
        for ((q, m), (own_q, own_m)) in self.rows(other).zip(self.rows(node)) {
            let (gained, lost) = (own_q & !own_m, own_m & !own_q);
            for (count, bits) in
                counts.iter_mut().zip([q & gained, q & lost | m & gained, m & lost])
            {
                *count += bits.count_ones();
            }
        }
        let ([a, b], counts) = (self.weights, counts.map(f64::from));
        a * a * counts[0] - a * b * counts[1] + b * b * counts[2]
    }
}
