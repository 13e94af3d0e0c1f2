//! Which pairs of nodes are common in a store, and so get a place in a dense table.

use gdam_core::{Laplacian, Result, View};

use super::statistics::sample;

/// The graphs that a census reads: one for each bit of a word.
const CENSUS: usize = u64::BITS as usize;

/// A pair is common if one graph in this many has it. So a table is at most this many times as
/// large as its graphs.
const COMMON: usize = 10;

/// The values that one table should hold (512 MB).
const TABLE_VALUES: usize = 1 << 26;

/// A pair of nodes as one number that sorts as the pair does.
pub(super) fn key([u, v]: [u32; 2]) -> u64 {
    (u64::from(u) << 32) | u64::from(v)
}

pub(super) fn ends(key: u64) -> [u32; 2] {
    [(key >> 32) as u32, key as u32]
}

#[derive(Clone, Copy)]
struct Tally {
    pair: [u32; 2],
    graphs: usize,
    sum: f64,
}

/// How often each pair is an edge in a sample of the stored graphs, and how heavy.
pub(super) struct Census {
    tallies: Vec<Tally>,
    /// For each node, a bit for each graph of the sample that has not seen it.
    unseen: Vec<u64>,
    graphs: usize,
}

impl Census {
    /// `stored` must not be empty.
    pub(super) fn new(view: View, stored: &[usize]) -> Result<Self> {
        let graphs = sample(stored, CENSUS).into_iter().map(|index| view.graph(index));
        let graphs = graphs.collect::<Result<Vec<_>>>()?;
        let graphs: Vec<&Laplacian> = graphs.iter().map(|graph| &**graph).collect();
        let mut unseen = vec![0; view.node_count()];
        for (bit, graph) in graphs.iter().enumerate() {
            graph.unseen().iter().for_each(|&node| unseen[node as usize] |= 1 << bit);
        }
        Ok(Self { tallies: tally(&graphs), unseen, graphs: graphs.len() })
    }

    /// For each node, −ln of the chance that it has no edge, were edges independent.
    pub(super) fn isolation_surprise(&self) -> Vec<f64> {
        let mut surprise = vec![0.0; self.unseen.len()];
        for tally in &self.tallies {
            let absent = 1.0 - tally.graphs as f64 / (self.witnesses(tally.pair) + 1) as f64;
            tally.pair.iter().for_each(|&node| surprise[node as usize] -= absent.ln());
        }
        surprise
    }

    /// The layout of every pair.
    pub(super) fn whole(&self) -> Layout {
        self.layout(Part::seen(&[]))
    }

    pub(super) fn layout(&self, part: Part) -> Layout {
        // Squares of weights in this unit neither overflow nor vanish, and scaling rounds nothing.
        let heaviest = self.tallies.iter().fold(0.0, |most: f64, tally| most.max(tally.sum.abs()));
        let unit = if heaviest.is_normal() { heaviest.log2().floor().exp2() } else { 1.0 };
        let common = self.tallies.iter().filter(|tally| {
            tally.graphs > 1 && tally.graphs * COMMON >= self.graphs && part.holds(tally.pair)
        });
        let mean = |tally: &Tally| tally.sum / unit / self.witnesses(tally.pair) as f64;
        let (pairs, means) = common.map(|tally| (tally.pair, mean(tally))).unzip();
        Layout { pairs, means, part, unit }
    }

    fn witnesses(&self, [u, v]: [u32; 2]) -> usize {
        self.graphs - (self.unseen[u as usize] | self.unseen[v as usize]).count_ones() as usize
    }
}

fn tally(graphs: &[&Laplacian]) -> Vec<Tally> {
    if graphs.iter().all(|graph| graph.pairs() == graphs[0].pairs()) {
        let mut sums = vec![0.0; graphs[0].edge_count()];
        for graph in graphs {
            sums.iter_mut().zip(graph.weights()).for_each(|(sum, weight)| *sum += weight);
        }
        let pairs = graphs[0].pairs().iter().zip(sums);
        return pairs.map(|(&pair, sum)| Tally { pair, graphs: graphs.len(), sum }).collect();
    }
    let (left, right) = graphs.split_at(graphs.len() / 2);
    let (mut both, right) = rayon::join(|| tally(left), || tally(right));
    both.extend(right);
    // The stable sort merges two sorted runs in linear time.
    both.sort_by_key(|tally| key(tally.pair));
    both.dedup_by(|later, kept| {
        let same = later.pair == kept.pair;
        if same {
            kept.graphs += later.graphs;
            kept.sum += later.sum;
        }
        same
    });
    both
}

/// The pairs between seen nodes, or all the others.
pub(super) struct Part {
    is_unseen: Vec<bool>,
    is_rest: bool,
}

impl Part {
    /// The pairs with no end among the `unseen` nodes.
    pub(super) fn seen(unseen: &[u32]) -> Self {
        let mut is_unseen = vec![false; unseen.iter().max().map_or(0, |&last| last as usize + 1)];
        unseen.iter().for_each(|&node| is_unseen[node as usize] = true);
        Self { is_unseen, is_rest: false }
    }

    /// The pairs with an end among the `unseen` nodes.
    pub(super) fn unseen(unseen: &[u32]) -> Self {
        Self { is_rest: true, ..Self::seen(unseen) }
    }

    #[inline]
    pub(super) fn holds(&self, [u, v]: [u32; 2]) -> bool {
        let is_unseen = |node: u32| self.is_unseen.get(node as usize) == Some(&true);
        (is_unseen(u) | is_unseen(v)) == self.is_rest
    }

    /// The edges of `graph` in this part, in order.
    pub(super) fn edges<'a>(
        &'a self,
        graph: &'a Laplacian,
    ) -> impl Iterator<Item = ([u32; 2], f64)> + 'a {
        let edges = graph.pairs().iter().copied().zip(graph.weights().iter().copied());
        edges.filter(|(pair, _)| self.holds(*pair))
    }
}

/// How one [`Part`] of a graph becomes a vector.
pub(super) struct Layout {
    /// The common pairs, ascending.
    pub(super) pairs: Vec<[u32; 2]>,
    /// Their mean weights, which stand in where a graph has not seen them.
    pub(super) means: Vec<f64>,
    pub(super) part: Part,
    /// The weight that a value of 1 stands for.
    pub(super) unit: f64,
}

impl Layout {
    /// How many graphs to hold in one table: `wanted`, or fewer if they are very large.
    pub(super) fn room_for(&self, wanted: usize) -> usize {
        wanted.min((TABLE_VALUES / self.pairs.len().max(1)).max(wanted / 10))
    }
}
