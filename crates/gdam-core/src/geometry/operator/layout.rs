//! Which part of a Laplacian a row holds. Any choice gives valid bounds, since no principal
//! submatrix has a larger norm than the whole.

use std::cmp::Reverse;

use crate::{Laplacian, MAX_NODES, Result, View};

/// Columns are padded to whole blocks, or where there are cells to whole spans.
pub(super) const BLOCK: usize = 16;
pub(super) const SPAN: usize = 4 * BLOCK;

/// Before a row's degrees.
pub(super) const HEAD_BYTES: usize = 64;

/// The layout suits this many of the graphs, evenly spaced.
const SAMPLE: usize = 256;

/// A row has room for this many nodes, or as many as a graph has edges. The most leaves a bound
/// some digits when its column is packed beside it.
const TRACKED: [usize; 2] = [512, 1 << 17];

/// Weights are kept for up to this many columns, if they take at most this many bytes an edge.
const MATRIX_COLUMNS: usize = 1024;
const MATRIX_BYTES_PER_EDGE: usize = 24;

/// How a row holds the weights between its columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cells {
    None,
    /// For graphs with one weight on all their edges.
    Bits,
    Bytes,
}

#[derive(Debug, PartialEq)]
pub(super) struct Layout {
    pub cells: Cells,
    /// Then each node has two columns: all the senders, and then the receivers.
    directed: bool,
    nodes: Vec<u32>,
    /// The place in `nodes` of each node, or `u32::MAX`.
    places: Vec<u32>,
}

impl Layout {
    pub fn new(view: View, with_cells: bool) -> Result<Self> {
        let (count, directed) = (view.visible().count(), view.graphs.is_directed());
        let mut uses =
            vec![0_usize; if view.node_count() > TRACKED[0] { view.node_count() } else { 0 }];
        let (mut sampled, mut edges, mut unweighted) = (0, 0, true);
        if with_cells || !uses.is_empty() {
            for index in view.visible().step_by(count.div_ceil(SAMPLE)) {
                let graph = view.graph(index)?;
                (sampled, edges) = (sampled + 1, edges + graph.edge_count());
                unweighted &= graph.weights().windows(2).all(|two| two[0] == two[1]);
                if !uses.is_empty() {
                    graph.pairs().as_flattened().iter().for_each(|&node| uses[node as usize] += 1);
                }
            }
        }
        let edges = edges / sampled.max(1);
        let mut nodes: Vec<u32> = (0..view.node_count() as u32).collect();
        let affordable = edges.clamp(TRACKED[0], TRACKED[1]);
        if nodes.len() > affordable {
            nodes.select_nth_unstable_by_key(affordable, |&u| (Reverse(uses[u as usize]), u));
            nodes.truncate(affordable);
        }
        let mut layout =
            Self::of(if unweighted { Cells::Bits } else { Cells::Bytes }, directed, nodes);
        let is_dear = layout.columns() * layout.line_bytes() > MATRIX_BYTES_PER_EDGE * edges;
        if !with_cells || is_dear || layout.columns() > MATRIX_COLUMNS {
            layout.cells = Cells::None;
        }
        Ok(layout)
    }

    fn of(cells: Cells, directed: bool, nodes: Vec<u32>) -> Self {
        let mut places = vec![u32::MAX; nodes.iter().max().map_or(0, |&last| last as usize + 1)];
        (0..).zip(&nodes).for_each(|(place, &node)| places[node as usize] = place);
        Self { cells, directed, nodes, places }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let nodes = self.nodes.iter().flat_map(|node| node.to_le_bytes());
        [self.cells as u8, self.directed.into()].into_iter().chain(nodes).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[cells, directed], nodes) = bytes.split_first_chunk()?;
        let cells = *[Cells::None, Cells::Bits, Cells::Bytes].get(usize::from(cells))?;
        let (nodes, []) = nodes.as_chunks() else { return None };
        let nodes: Vec<u32> = nodes.iter().copied().map(u32::from_le_bytes).collect();
        let most = if cells == Cells::None { TRACKED[1] } else { MATRIX_COLUMNS };
        let fits =
            (1..=most).contains(&nodes.len()) && nodes.iter().all(|&u| (u as usize) < MAX_NODES);
        fits.then(|| Self::of(cells, directed != 0, nodes))
    }

    pub fn columns(&self) -> usize {
        self.nodes.len() << usize::from(self.directed)
    }

    /// The columns with their padding.
    pub fn width(&self) -> usize {
        self.columns().next_multiple_of(if self.cells == Cells::None { BLOCK } else { SPAN })
    }

    /// Of the weights at one column.
    pub fn line_bytes(&self) -> usize {
        match self.cells {
            Cells::None => 0,
            Cells::Bits => self.width() / 8,
            Cells::Bytes => self.width(),
        }
    }

    pub fn row_bytes(&self) -> usize {
        (HEAD_BYTES + 4 * self.width() + self.columns() * self.line_bytes()).next_multiple_of(64)
    }

    /// The node that `column` stands for, in the cover of a graph of `nodes` nodes.
    pub fn node_of(&self, column: usize, nodes: usize) -> usize {
        let column = column.min(self.columns() - 1);
        self.nodes[column % self.nodes.len()] as usize + column / self.nodes.len() * nodes
    }

    /// The edges of `graph` between columns. A node without one gets [`width`](Self::width).
    #[inline(always)]
    pub fn edges(&self, graph: &Laplacian) -> impl Iterator<Item = (usize, usize, f64)> {
        let (width, receivers) = (self.width(), self.columns() - self.nodes.len());
        let column = move |node: usize, first: usize| {
            self.places
                .get(node)
                .map_or(width, |&place| (place as usize).saturating_add(first).min(width))
        };
        graph.edges().map(move |(u, v, weight)| (column(u, 0), column(v, receivers), weight))
    }

    /// Each column's degree, and the largest sum of the weights' magnitudes at a column.
    pub fn degrees(&self, graph: &Laplacian) -> (Vec<f64>, f64) {
        let sum = |signed: bool| -> Vec<f64> {
            // Neighbouring edges share their first node, so they add to different sums to overlap.
            const WAYS: usize = 4;
            let mut sums = vec![[0.0; WAYS]; self.width() + 1];
            for (position, (u, v, weight)) in self.edges(graph).enumerate() {
                let weight = if signed { weight } else { weight.abs() };
                sums[u][position % WAYS] += weight;
                sums[v][position % WAYS] += weight;
            }
            sums[..self.width()].iter().map(|ways| ways.iter().sum()).collect()
        };
        let largest = |sums: &[f64]| sums.iter().copied().fold(0.0, f64::max);
        let degrees = sum(true);
        let strength = if graph.is_signed() { largest(&sum(false)) } else { largest(&degrees) };
        (degrees, strength)
    }
}
