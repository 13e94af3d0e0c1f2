//! The first and cheapest bound: no diagonal entry of a difference exceeds its norm.

use aligned_vec::{AVec, avec};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::bits::BitTable;
use crate::eigen::normalising_power_of_two;
use crate::norm::Scaled;
use crate::simd::vectorised;

/// Rows are padded with zeros to a multiple of the widest SIMD register.
const BLOCK: usize = 16;

/// Leaves a gap most of its digits when its column is packed beside it.
const MAX_COLUMNS: usize = 1 << 18;

/// Covers the rounding of two degrees and their difference to `f32`.
const ROUNDING: f32 = 1.0 / (1 << 21) as f32;

/// The degrees of every memory, in one contiguous table.
pub(super) struct DegreeTable {
    /// The node of each column. Any choice of nodes gives a valid bound.
    nodes: Vec<usize>,
    /// The column of each node; `nodes.len()` for one without.
    columns: Vec<u32>,
    width: usize,
    /// The number of each column.
    numbers: AVec<u32>,
    /// What brings the heaviest memory's degrees to about 1 or less.
    unit: f64,
    degrees: AVec<f32>,
}

/// A state's row, to hold against the table's.
pub(super) struct DegreeRow {
    degrees: AVec<f32>,
    slack: f32,
}

impl DegreeTable {
    /// With the graphs' adjacency `bits`, a degree is a count and takes no pass over the edges.
    pub fn new(graphs: &[Scaled], bits: Option<&BitTable>) -> Self {
        let nodes = tracked_nodes(graphs);
        let mut columns = vec![nodes.len() as u32; graphs[0].graph.node_count()];
        nodes.iter().enumerate().for_each(|(column, &node)| columns[node] = column as u32);
        let heaviest = graphs.iter().map(Scaled::total_weight).fold(0.0, f64::max);
        let width = nodes.len().next_multiple_of(BLOCK);
        let unit = normalising_power_of_two(heaviest);
        let numbers = AVec::from_iter(0, 0..width as u32);
        let mut table = Self { nodes, columns, width, numbers, unit, degrees: AVec::new(0) };

        let mut degrees = avec![0.0; graphs.len() * width];
        let rows = degrees.par_chunks_mut(width).enumerate().with_min_len(256);
        rows.for_each_init(Vec::new, |sums, (memory, row)| match bits {
            Some(bits) => vectorised(
                #[inline(always)]
                || {
                    for (degree, &node) in row.iter_mut().zip(&table.nodes) {
                        *degree = (bits.degree(memory, node) * unit) as f32;
                    }
                },
            ),
            None => table.fill(row, graphs[memory], sums),
        });
        table.degrees = degrees;
        table
    }

    fn fill(&self, row: &mut [f32], graph: Scaled, sums: &mut Vec<f64>) {
        // Neighbouring edges share their first node, so they add to different sums to overlap.
        const WAYS: usize = 4;
        sums.clear();
        sums.resize(WAYS * (self.nodes.len() + 1), 0.0);
        let sums = sums.as_chunks_mut::<WAYS>().0;
        for (position, (u, v, weight)) in graph.graph.edges().enumerate() {
            sums[self.columns[u] as usize][position % WAYS] += weight;
            sums[self.columns[v] as usize][position % WAYS] += weight;
        }
        for (degree, ways) in row.iter_mut().zip(&sums[..self.nodes.len()]) {
            // Only a state far heavier than every memory is clipped, which lowers its bounds.
            *degree = (ways.iter().sum::<f64>() * graph.scale * self.unit).min(1e30) as f32;
        }
    }

    pub fn row_of(&self, state: Scaled) -> DegreeRow {
        let mut degrees = avec![0.0; self.width];
        self.fill(&mut degrees, state, &mut Vec::new());
        let largest = degrees.iter().copied().fold(0.0, f32::max);
        DegreeRow { degrees, slack: ROUNDING * largest + f32::MIN_POSITIVE }
    }

    /// Calls `each` with every one of `memories`, a lower bound on its distance from `state`, and
    /// the node that gave the bound.
    pub fn scan(
        &self,
        state: &DegreeRow,
        memories: impl Iterator<Item = usize>,
        each: impl FnMut(usize, f64, usize),
    ) {
        Arch::new().dispatch(Scan { table: self, state, memories, each });
    }

    /// The nodes whose degrees differ most between the state and a memory.
    pub fn widest_gaps<const COUNT: usize>(
        &self,
        state: &DegreeRow,
        memory: usize,
    ) -> [usize; COUNT] {
        let (mask, mut last) = (self.column_mask(), u32::MAX);
        let (own, row, numbers) = (&state.degrees[..], self.row(memory), &self.numbers[..]);
        let mut nodes = [0; COUNT];
        vectorised(
            #[inline(always)]
            || {
                for node in &mut nodes {
                    // Keys from the last one up wrap round to the bottom.
                    let mut widest = 0;
                    for ((a, b), column) in own.iter().zip(row).zip(numbers) {
                        widest = widest
                            .max(((a - b).abs().to_bits() & !mask | column).wrapping_sub(last));
                    }
                    last = last.wrapping_add(widest);
                    *node = self.node_of(last);
                }
            },
        );
        nodes
    }

    /// With its column in these low bits of each gap, one maximum finds a gap and its place.
    #[inline(always)]
    fn column_mask(&self) -> u32 {
        self.width.next_power_of_two() as u32 - 1
    }

    #[inline(always)]
    fn node_of(&self, key: u32) -> usize {
        self.nodes[((key & self.column_mask()) as usize).min(self.nodes.len() - 1)]
    }

    #[inline(always)]
    fn row(&self, memory: usize) -> &[f32] {
        &self.degrees[memory * self.width..][..self.width]
    }
}

/// Every node, unless the table would outgrow the graphs: then those with the most edges.
fn tracked_nodes(graphs: &[Scaled]) -> Vec<usize> {
    let edges: usize = graphs.iter().map(|scaled| scaled.graph.edge_count()).sum();
    let affordable = (edges / graphs.len()).clamp(512, MAX_COLUMNS);
    let mut nodes: Vec<usize> = (0..graphs[0].graph.node_count()).collect();
    if nodes.len() > affordable {
        let mut counts = vec![0_usize; nodes.len()];
        let ends = graphs.iter().flat_map(|scaled| scaled.graph.pairs().as_flattened());
        ends.for_each(|&node| counts[node as usize] += 1);
        nodes.select_nth_unstable_by_key(affordable, |&node| std::cmp::Reverse(counts[node]));
        nodes.truncate(affordable);
    }
    nodes
}

struct Scan<'a, I, F> {
    table: &'a DegreeTable,
    state: &'a DegreeRow,
    memories: I,
    each: F,
}

impl<I: Iterator<Item = usize>, F: FnMut(usize, f64, usize)> WithSimd for Scan<'_, I, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let own = S::as_simd_f32s(&self.state.degrees).0;
        // A difference of Laplacians ignores the constant part of a node's indicator vector.
        let n = self.table.columns.len() as f64;
        let to_distance = n / (n - 1.0).max(1.0) / self.table.unit;
        let numbers = S::as_simd_u32s(&self.table.numbers).0;
        let digits = (u32::MAX >> 1) & !self.table.column_mask();
        for memory in self.memories {
            let mut widest = simd.splat_u32s(0);
            let row = S::as_simd_f32s(self.table.row(memory)).0;
            for ((&a, &b), &column) in own.iter().zip(row).zip(numbers) {
                let gaps = simd.transmute_u32s_f32s(simd.sub_f32s(a, b));
                let keys = simd.or_u32s(simd.and_u32s(gaps, simd.splat_u32s(digits)), column);
                widest = simd.max_u32s(widest, keys);
            }
            let key = simd.reduce_max_f32s(simd.transmute_f32s_u32s(widest)).to_bits();
            let gap = f32::from_bits(key & digits) * (1.0 - ROUNDING) - self.state.slack;
            (self.each)(memory, f64::from(gap.max(0.0)) * to_distance, self.table.node_of(key));
        }
    }
}
