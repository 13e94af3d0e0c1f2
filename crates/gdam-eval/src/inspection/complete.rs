//! Estimates of the edges that were not measured.

use std::borrow::Cow;
use std::collections::BTreeMap;

use faer::Mat;
use gdam_core::{Kind, Laplacian, Result, View};
use rayon::prelude::*;

use super::block::{BLOCK, Block, Table};
use super::layout::{Census, Layout, Part, ends, key};
use super::ridge::Ridge;
use super::statistics::{hash, sample, sign};
use super::{by_unseen, pair_count, stored};

/// The most stored graphs that the regression learns from, since it costs their cube.
const SAMPLES: usize = 2_000;

/// Errors are measured on this many signed sums of the unseen pairs, which keep lengths.
const SKETCH: usize = 256;

/// Weights that agree to this share are the same, perhaps after a spell in single precision.
const SAME: f64 = 1e-6;

/// A query with its unseen part filled in.
#[derive(Debug, Clone, PartialEq)]
pub struct Completion {
    /// The query's edges, unchanged, and the estimated ones. No node is unseen.
    pub graph: Laplacian,
    /// The root mean square error on an estimated pair, when the stored graphs are completed in
    /// the same way, each without itself. `None` if there is only one to learn from.
    pub expected_error: Option<f64>,
    /// That error as a share of the stored mean's: near 1 where the seen part tells little.
    pub relative_error: Option<f64>,
    /// The stored graph that equals the query wherever that is measured, and gave the rest.
    pub copy_of: Option<usize>,
}

/// Estimates each query's edges at its unseen nodes, by ridge regression on its seen edges.
///
/// The regression learns from up to 2,000 stored graphs, once for each set of unseen nodes. An
/// estimate is negative only if some of those graphs are signed. A query may have more nodes than
/// the store.
///
/// ```
/// use gdam_core::{Laplacian, View};
///
/// let graph = |x: f64| Laplacian::from_edges(3, [(0, 1, x), (1, 2, 2.0 * x)]);
/// let stored = vec![graph(1.0)?, graph(2.0)?, graph(4.0)?, graph(5.0)?];
/// let query = graph(3.5)?.with_unseen([2])?;
/// let completed = gdam_eval::inspection::complete(View::new(&stored, &[0; 4]), &[&query])?;
/// assert!((completed[0].graph.weight(1, 2) - 7.0).abs() < 1e-3);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn complete(view: View, queries: &[&Laplacian]) -> Result<Vec<Completion>> {
    let stored = stored(view)?;
    let census = Census::new(view, &stored)?;
    let samples = sample(&stored, census.whole().room_for(SAMPLES));
    let samples: Vec<_> = samples.par_iter().map(|&at| view.graph(at)).collect::<Result<_>>()?;
    view.progress.expect(queries.len());
    by_unseen(view, queries, |unseen, queries| {
        let exact = |graph, copy_of| Completion {
            graph,
            expected_error: Some(0.0),
            relative_error: Some(0.0),
            copy_of,
        };
        if unseen.is_empty() {
            view.progress.advance(queries.len())?;
            return Ok(queries.iter().map(|&query| exact(query.clone(), None)).collect());
        }
        let model = Model::new(view, &census, &samples, unseen)?;
        let copies = copies(view, &stored, &model.seen.part, queries)?;
        let some =
            queries.par_chunks(BLOCK).zip(copies.par_chunks(BLOCK)).map(|(queries, copies)| {
                let estimates = queries.iter().zip(model.estimate(queries)?);
                let completed =
                    estimates.zip(copies).map(|((query, estimate), &copy)| match copy {
                        Some(copy) => Ok(exact(
                            joined(query, model.unseen.part.edges(&*view.graph(copy)?))?,
                            Some(copy),
                        )),
                        None => Ok(Completion {
                            graph: joined(query, estimate.into_iter())?,
                            expected_error: model.expected_error,
                            relative_error: model.relative_error,
                            copy_of: None,
                        }),
                    });
                view.progress.advance(queries.len())?;
                completed.collect::<Result<Vec<_>>>()
            });
        Ok(some.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    })
}

type Edges = Vec<([u32; 2], f64)>;

/// The regression of one unseen part on the rest.
struct Model {
    seen: Layout,
    unseen: Layout,
    inputs: Table,
    targets: Table,
    ridge: Ridge,
    least_weight: f64,
    expected_error: Option<f64>,
    relative_error: Option<f64>,
}

impl Model {
    fn new(view: View, census: &Census, samples: &[Cow<Laplacian>], nodes: &[u32]) -> Result<Self> {
        let mut samples: Vec<&Laplacian> = samples.iter().map(|graph| &**graph).collect();
        // A graph that lacks these nodes too has nothing to teach, unless most do.
        let teaches = |graph: &&Laplacian| {
            graph.unseen().iter().all(|node| nodes.binary_search(node).is_err())
        };
        if 4 * samples.iter().copied().filter(teaches).count() >= samples.len() {
            samples.retain(teaches);
        }
        let (seen, unseen) = (census.layout(Part::seen(nodes)), census.layout(Part::unseen(nodes)));
        let (inputs, targets) = (Table::new(&seen, &samples)?, Table::new(&unseen, &samples)?);
        let products = inputs.square(Block::products, view.progress)?;
        let ridge = Ridge::new(&products, &sketch(&targets, samples.len()), view.progress)?;

        let (all, directed) = (view.graphs.live_node_count(), view.graphs.is_directed());
        let pairs =
            pair_count(all, directed) - pair_count(all.saturating_sub(nodes.len()), directed);
        let finite = |value: f64| value.is_finite().then_some(value);
        let is_signed = samples.iter().any(|graph| graph.is_signed());
        Ok(Self {
            least_weight: if is_signed { f64::MIN } else { 0.0 },
            expected_error: finite((ridge.error / pairs).sqrt() * unseen.unit),
            relative_error: finite((ridge.error / ridge.error_of_mean).sqrt()),
            seen,
            unseen,
            inputs,
            targets,
            ridge,
        })
    }

    /// The unseen edges of up to a block of queries.
    fn estimate(&self, queries: &[&Laplacian]) -> Result<Vec<Edges>> {
        let block = Block::new(&self.seen, queries.iter().copied().map(Ok))?;
        let tiles: Vec<Mat<f64>> =
            self.inputs.0.iter().map(|inputs| inputs.products(&block)).collect();
        let samples: usize = tiles.iter().map(Mat::nrows).sum();
        let products =
            Mat::from_fn(samples, queries.len(), |a, b| tiles[a / BLOCK][(a % BLOCK, b)]);
        let weights = self.ridge.weights(&products);
        let mut common = Mat::<f64>::zeros(self.unseen.pairs.len(), queries.len());
        for (number, targets) in self.targets.0.iter().enumerate() {
            common += &targets.common * weights.subrows(number * BLOCK, targets.sums.len());
        }
        let edges = |query: usize| {
            let mut rare = BTreeMap::new();
            for edge in self.targets.rare() {
                *rare.entry(edge.key).or_insert(0.0) += weights[(edge.graph, query)] * edge.value;
            }
            let common = self.unseen.pairs.iter().copied().zip(common.col(query).iter().copied());
            let values = common.chain(rare.into_iter().map(|(key, value)| (ends(key), value)));
            values
                .map(|(pair, value)| (pair, (value * self.unseen.unit).max(self.least_weight)))
                .collect()
        };
        Ok((0..queries.len()).map(edges).collect())
    }
}

/// A row for each graph, about as far from the others as the graph is, and exactly if it is short.
fn sketch(table: &Table, graphs: usize) -> Mat<f64> {
    let signs: Vec<f64> = (0..table.common(0).len() as u64).map(sign).collect();
    let mut sketch = Mat::<f64>::zeros(SKETCH, graphs);
    for graph in 0..graphs {
        let sums = sketch.col_as_slice_mut(graph);
        for (place, (value, sign)) in table.common(graph).iter().zip(&signs).enumerate() {
            sums[place % SKETCH] += sign * value;
        }
    }
    for edge in table.rare() {
        sketch[(hash(edge.key) as usize % SKETCH, edge.graph)] += sign(edge.key) * edge.value;
    }
    sketch.transpose().to_owned()
}

/// For each query, the whole stored graph that it is a part of, unless that could be several.
fn copies(
    view: View,
    stored: &[usize],
    seen: &Part,
    queries: &[&Laplacian],
) -> Result<Vec<Option<usize>>> {
    let holders = stored.par_iter().map(|&index| {
        let graph = view.graph(index)?;
        let is_whole = graph.unseen().is_empty();
        let is_held = |&query: &usize| is_whole && is_same_on(seen, queries[query], &graph);
        Ok((0..queries.len()).filter(is_held).map(|query| (query, index)).collect::<Vec<_>>())
    });
    let (mut copies, mut is_open) = (vec![None; queries.len()], vec![false; queries.len()]);
    for (query, index) in holders.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        let first = *copies[query].get_or_insert(index);
        is_open[query] = is_open[query] || view.graph(first)? != view.graph(index)?;
    }
    Ok(copies.into_iter().zip(is_open).map(|(copy, is_open)| copy.filter(|_| !is_open)).collect())
}

fn is_same_on(seen: &Part, query: &Laplacian, graph: &Laplacian) -> bool {
    let mut theirs = seen.edges(graph);
    let is_next = |(pair, weight): ([u32; 2], f64)| {
        theirs
            .next()
            .is_some_and(|edge| edge.0 == pair && (edge.1 - weight).abs() <= SAME * weight.abs())
    };
    query.edge_count() > 0 && seen.edges(query).all(is_next) && theirs.next().is_none()
}

fn joined(query: &Laplacian, more: impl Iterator<Item = ([u32; 2], f64)>) -> Result<Laplacian> {
    let measured = query.pairs().iter().copied().zip(query.weights().iter().copied());
    let mut edges: Edges = measured.chain(more.filter(|edge| edge.1 != 0.0)).collect();
    edges.sort_by_key(|edge| key(edge.0));
    let (pairs, weights) = edges.into_iter().unzip();
    let kind = Kind { signed: true, directed: query.is_directed() };
    Laplacian::from_sorted_of_kind(kind, query.node_count(), pairs, weights)
}
