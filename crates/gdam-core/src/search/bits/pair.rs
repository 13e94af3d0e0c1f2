//! The difference Δ of two unweighted graphs, read straight from their bits.

use pulp::Simd;

use crate::norm::{Lanczos, Operator};
use crate::simd::{mask, ones, vectorised};

/// A state and a memory. The bounds hold up to relative rounding.
#[derive(Clone, Copy)]
pub(in crate::search) struct Pair<'a> {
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

    /// The norm of Δ on the plane of `node` and y, which is the state's weight on the neighbours
    /// that only the state has, and minus the memory's on those that only the memory has.
    pub fn plane_bound(&self, node: usize) -> f64 {
        self.bound_by(
            #[inline(always)]
            |pair| {
                let ([a, b], [diagonal, coupling, _]) = (pair.weights, pair.column(node));
                if coupling < 1e-100 {
                    return 0.0;
                }
                let quotient =
                    (a * pair.flow::<true>(node) - b * pair.flow::<false>(node)) / coupling;
                let half_gap = (diagonal - quotient) / 2.0;
                (quotient + half_gap).abs() + (half_gap * half_gap + coupling).sqrt()
            },
        )
    }

    /// Whether a few Lanczos steps from `node` show the norm to be above `cutoff`.
    pub fn exceeds(&self, lanczos: &mut Lanczos, node: usize, cutoff: f64) -> bool {
        lanczos.exceeds(self, node, cutoff / self.unit + self.slack())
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

    /// The sum of Δy over the gained neighbours of `node`, or over the lost ones.
    #[inline(always)]
    fn flow<const GAINED: bool>(&self, node: usize) -> f64 {
        let classes = self.rows(node).map(|(q, m)| [u64::MAX, q & !m, m & !q]);
        // For each graph: the edges from those neighbours to any, a gained and a lost one.
        let (mut in_state, mut in_memory) = ([0; 3], [0; 3]);
        for (word, [_, gained, lost]) in classes.clone().enumerate() {
            for neighbour in ones(if GAINED { gained } else { lost }).map(|bit| 64 * word + bit) {
                for ((q, m), masks) in self.rows(neighbour).zip(classes.clone()) {
                    for class in 0..3 {
                        in_state[class] += (q & masks[class]).count_ones();
                        in_memory[class] += (m & masks[class]).count_ones();
                    }
                }
            }
        }
        let [a, b] = self.weights;
        let weight =
            |class: usize| a * f64::from(in_state[class]) - b * f64::from(in_memory[class]);
        (if GAINED { a } else { -b }) * weight(0) - a * weight(1) + b * weight(2)
    }
}

#[repr(align(64))]
struct Expansions([[f64; 8]; 256]);

/// The bits of each byte, as zeros and ones.
static EXPANDED: Expansions = {
    let mut table = [[0.0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        table[entry / 8][entry % 8] = ((entry / 8) >> (entry % 8) & 1) as f64;
        entry += 1;
    }
    Expansions(table)
};

impl Operator for Pair<'_> {
    fn order(&self) -> usize {
        self.nodes
    }

    /// Adds up rows, so that it can skip the zeros which fill the first vectors of a probe.
    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, x: &[f64], y: &mut [f64], _: &mut [f64], _: usize) {
        let [a, b] = self.weights;
        y.fill(0.0);
        for (block, entries) in x.chunks(64).enumerate() {
            let non_zero = mask(entries, |entry| entry != 0.0);
            for (word, y) in y.chunks_mut(64).enumerate() {
                let mut sums = [[0.0; 8]; 8];
                for place in ones(non_zero) {
                    let (entry, at) = (entries[place], (64 * block + place) * self.words + word);
                    for (bits, factor) in
                        [(self.state[at], -a * entry), (self.memory[at], b * entry)]
                    {
                        for (sums, byte) in sums.iter_mut().zip(bits.to_le_bytes()) {
                            add_multiple(simd, sums, factor, &EXPANDED.0[usize::from(byte)]);
                        }
                    }
                }
                for (y, sums) in y.as_chunks_mut().0.iter_mut().zip(sums) {
                    add_multiple(simd, y, 1.0, &sums);
                }
            }
            for node in ones(non_zero).map(|place| 64 * block + place) {
                let counts = self.rows(node).map(|(q, m)| (q.count_ones(), m.count_ones()));
                let (in_state, in_memory) =
                    counts.fold((0, 0), |(q, m), row| (q + row.0, m + row.1));
                y[node] += (a * f64::from(in_state) - b * f64::from(in_memory)) * x[node];
            }
        }
    }
}

#[inline(always)]
fn add_multiple<S: Simd>(simd: S, sums: &mut [f64; 8], factor: f64, values: &[f64; 8]) {
    for (sum, &value) in S::as_mut_simd_f64s(sums).0.iter_mut().zip(S::as_simd_f64s(values).0) {
        *sum = simd.mul_add_e_f64s(simd.splat_f64s(factor), value, *sum);
    }
}
