//! How well labels can be told apart, and by which edges. Nothing here is fitted.

use faer::Mat;
use gdam_core::View;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::Labelled;
use crate::inspection::block::Table;
use crate::inspection::layout::Layout;
use crate::inspection::pair_count;
use crate::inspection::statistics::{greatest, mean};
use crate::random_stream;

/// The length of each list.
const LISTED: usize = 10;

/// Among this many labels, a pair that singles out one has an ICC near 1 and yet tells little.
const MANY_LABELS: usize = 10;

/// How much more alike the graphs of one label are than those of two, in their raw weights.
///
/// A node is a number here, and a name once it has been [`named`](Self::named).
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Identifiability<Node = usize> {
    /// The graphs that were measured: all but the duplicates, or a sample of about 2,000.
    pub graphs: usize,
    /// Their labels.
    pub labels: usize,
    /// 100 × (the mean Pearson correlation within labels − that between labels).
    pub i_diff: f64,
    /// The chance that a graph is nearer to another of its label than to one of another label, by
    /// Euclidean distance. It is 0.5 where labels mean nothing.
    pub discriminability: f64,
    /// The ten pairs of the highest ICC, among those that are an edge in a tenth of the graphs.
    /// With ten labels or more, those that owe most of their variance to one are left out.
    pub edges: Vec<TellingEdge<Node>>,
    /// The ten nodes whose such pairs have the highest mean ICC.
    pub nodes: Vec<TellingNode<Node>>,
    /// The highest ICC of any pair once the labels are shuffled: what picking the best of so many
    /// gives by luck.
    pub chance_icc: Option<f64>,
}

/// A pair of nodes whose weight tells labels apart.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TellingEdge<Node = usize> {
    /// One end: the sender, if edges are directed.
    pub source: Node,
    /// The other end.
    pub target: Node,
    /// The intraclass correlation ICC(1): the share of its variance that lies between labels.
    pub icc: f64,
}

/// A node whose edges tell labels apart.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TellingNode<Node = usize> {
    /// The node.
    pub node: Node,
    /// The mean ICC of its edges.
    pub icc: f64,
}

impl Identifiability {
    pub(super) fn new(
        view: View,
        layout: &Layout,
        batch: &Labelled,
        table: &Table,
        products: &Mat<f64>,
    ) -> Self {
        let sums = table.sums();
        let pairs = pair_count(view.graphs.live_node_count(), view.graphs.is_directed());
        let covariance =
            |a: usize, b: usize| products[(b, a)] - sums[a].values * sums[b].values / pairs;
        let deviations: Vec<f64> = (0..sums.len()).map(|a| covariance(a, a).sqrt()).collect();
        let pearson = |a: usize, b: usize| {
            Some(covariance(a, b) / deviations[a] / deviations[b])
                .filter(|r| r.is_finite())
                .unwrap_or(0.0)
        };
        let others = |a: usize, alike: bool| {
            (0..sums.len())
                .filter(move |&b| b != a && (batch.labels[a] == batch.labels[b]) == alike)
        };
        let correlation = |alike| {
            mean((0..sums.len()).flat_map(|a| others(a, alike).map(move |b| pearson(a, b))))
        };
        let wins = (0..sums.len()).into_par_iter().map(|a| {
            let distance = |b: usize| sums[a].euclidean(&sums[b], products[(b, a)]);
            shares_beyond(others(a, true).map(distance), others(a, false).map(distance).collect())
        });

        let mut shuffled = batch.labels.clone();
        shuffled.shuffle(&mut random_stream(1, &[]));
        let icc = |labels| intraclass_correlations(table, labels, &batch.sizes);
        let (true_icc, chance) = rayon::join(|| icc(&batch.labels), || icc(&shuffled));
        let edges = layout.pairs.iter().zip(true_icc).filter(|(_, icc)| icc.is_finite());
        let edges =
            edges.map(|(&[u, v], icc)| TellingEdge { source: u as usize, target: v as usize, icc });
        let edges: Vec<_> = edges.collect();
        Self {
            graphs: sums.len(),
            labels: batch.sizes.len(),
            i_diff: 100.0 * (correlation(true) - correlation(false)),
            discriminability: mean(wins.flatten().collect::<Vec<_>>()),
            nodes: telling_nodes(view.node_count(), &edges),
            edges: greatest(LISTED, edges, |edge| edge.icc),
            chance_icc: chance.into_iter().filter(|icc| icc.is_finite()).reduce(f64::max),
        }
    }

    /// The same, with `name(node)` for each node.
    pub fn named<Node>(self, name: impl Fn(usize) -> Node) -> Identifiability<Node> {
        let Self { graphs, labels, i_diff, discriminability, edges, nodes, chance_icc } = self;
        let edge = |TellingEdge { source, target, icc }| TellingEdge {
            source: name(source),
            target: name(target),
            icc,
        };
        let node = |TellingNode { node, icc }| TellingNode { node: name(node), icc };
        let (edges, nodes) =
            (edges.into_iter().map(edge).collect(), nodes.into_iter().map(node).collect());
        Identifiability { graphs, labels, i_diff, discriminability, edges, nodes, chance_icc }
    }
}

/// For each distance `within`, the share of those `between` that are larger. A tie counts half.
fn shares_beyond(within: impl Iterator<Item = f64>, mut between: Vec<f64>) -> Vec<f64> {
    between.sort_unstable_by(f64::total_cmp);
    let share = |own: f64| {
        let nearer = between.partition_point(|&d| d < own) + between.partition_point(|&d| d <= own);
        1.0 - nearer as f64 / (2 * between.len()) as f64
    };
    within.map(share).collect()
}

/// ICC(1) of each common pair, by one-way analysis of variance. NaN where a weight never varies, or
/// owes most of its variance to one of many labels.
fn intraclass_correlations(table: &Table, labels: &[usize], sizes: &[usize]) -> Vec<f64> {
    let (count, groups) = (labels.len() as f64, sizes.len() as f64);
    // Summed from one of the graphs, the mean of a constant weight is exact.
    let (first, mut means) = (table.common(0), table.common(0).to_vec());
    for graph in 1..labels.len() {
        let values = table.common(graph).iter().zip(first);
        means.iter_mut().zip(values).for_each(|(mean, (a, b))| *mean += (a - b) / count);
    }
    let zeros = || vec![0.0; means.len()];
    let (mut squares, mut between, mut largest) = (zeros(), zeros(), zeros());
    let mut graphs: Vec<usize> = (0..labels.len()).collect();
    graphs.sort_by_key(|&graph| labels[graph]);
    for members in graphs.chunk_by(|&a, &b| labels[a] == labels[b]) {
        let mut sums = zeros();
        for &graph in members {
            let values = table.common(graph).iter().zip(&means).map(|(value, mean)| value - mean);
            for ((sum, square), value) in sums.iter_mut().zip(&mut squares).zip(values) {
                *sum += value;
                *square += value * value;
            }
        }
        for ((between, largest), sum) in between.iter_mut().zip(&mut largest).zip(sums) {
            let own = sum * sum / members.len() as f64;
            *between += own;
            *largest = own.max(*largest);
        }
    }
    let squared_sizes: f64 = sizes.iter().map(|&size| (size * size) as f64).sum();
    let size = (count - squared_sizes / count) / (groups - 1.0);
    let icc = |pair: usize| {
        if sizes.len() >= MANY_LABELS && 2.0 * largest[pair] > between[pair] {
            return f64::NAN;
        }
        let within = (squares[pair] - between[pair]).max(0.0) / (count - groups);
        let between = between[pair] / (groups - 1.0);
        (between - within) / (between + (size - 1.0) * within)
    };
    (0..means.len()).map(icc).collect()
}

fn telling_nodes(count: usize, edges: &[TellingEdge]) -> Vec<TellingNode> {
    let mut sums = vec![(0.0, 0.0); count];
    for edge in edges {
        for node in [edge.source, edge.target] {
            sums[node] = (sums[node].0 + edge.icc, sums[node].1 + 1.0);
        }
    }
    let joined = sums.into_iter().enumerate().filter(|(_, (_, edges))| *edges > 0.0);
    greatest(
        LISTED,
        joined.map(|(node, (sum, edges))| TellingNode { node, icc: sum / edges }),
        |node| node.icc,
    )
}
