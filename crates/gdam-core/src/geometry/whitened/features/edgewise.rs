//! Features for any graph: its weights, evened out, over the degrees of their nodes.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::usual::{Usual, Weights};
use super::{Columns, Features, relative_weights};
use crate::geometry::whitened::numbers::{
    add_scaled, dot, inverse_root, normalise, raise, sum_over, update,
};
use crate::geometry::whitened::sample::{Sample, quantile};
use crate::{Laplacian, Result};

/// Weights are raised to the power that brings their coefficient of variation near this, which
/// tames heavy tails and spreads even weights out.
const CONTRAST: f32 = 0.7;
const POWERS: (f32, f32) = (0.5, 2.0);
/// The sample's median power counts as this many edges of a graph's own.
const PRIOR_EDGES: f32 = 20.0;
/// The share of the mean degree that is added to each, lest a nearly isolated node dominate.
const DEGREE_FLOOR: f32 = 0.5;

#[derive(Serialize, Deserialize)]
pub struct Edgewise {
    shape: Shape,
    /// The sample's mean, in each column.
    centre: Vec<f32>,
    /// What each column is multiplied by: less where the sample varies more.
    scales: Vec<f32>,
    /// The direction of the scaled centre.
    common: Vec<f32>,
    /// This share of a graph is added again, so that one which equals the mean keeps a direction.
    uncentred: f32,
}

/// All that comes before centring.
#[derive(Serialize, Deserialize)]
struct Shape {
    columns: Columns,
    power: Power,
    usual: Usual,
    directed: bool,
    /// The mean degree is taken over this many, so that nodes which come later do not change it.
    ends: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Power {
    median: f32,
    greatest: f32,
}

impl Edgewise {
    /// The features, and those of the sample. Correlations are on one scale already, so they are
    /// neither spread out nor scaled by column.
    pub fn fit(
        sample: &Sample,
        budget: usize,
        correlations: bool,
    ) -> Result<(Self, Vec<Vec<f32>>)> {
        let (columns, graphs) = (Columns::fit(sample, budget)?, sample.view.graphs);
        let greatest = if correlations { 1.0 } else { POWERS.1 };
        let powers = sample.map(|graph| own_power(&relative_weights(graph), greatest))?;
        let power = Power { median: quantile(powers, 0.5), greatest };
        let weights = sample.map(|graph| weights_of(graph, &columns, power))?;
        let mut seen = vec![0.0; columns.listed().len()];
        weights.iter().for_each(|graph| add_scaled(&mut seen, 1.0, &graph.seen));
        let (usual, directed) = (Usual::fit(&weights, &seen), graphs.is_directed());
        let ends = graphs.live_node_count().max(1) * if directed { 2 } else { 1 };
        let shape = Shape { columns, power, usual, directed, ends };

        let progress = sample.view.progress;
        let shaped =
            weights.into_par_iter().map(|graph| progress.check().map(|()| shape.of(graph)));
        let shaped: Vec<_> = shaped.collect::<Result<_>>()?;
        let count = sample.len() as f32;
        seen.resize(shape.columns.width(), count);
        let (centre, variances) = moments(shaped.iter().map(|graph| &graph.0[..]), &seen);
        let varying = variances.iter().filter(|&&variance| variance > 0.0).count();
        let typical = variances.iter().sum::<f32>() / varying as f32;
        let flat = correlations || varying == 0;
        let scale = |variance| if flat { 1.0 } else { inverse_root(1.0 + variance / typical) };
        let scales: Vec<f32> = variances.into_iter().map(scale).collect();
        let mut common = centre.clone();
        update(&mut common, &scales, |mean, scale| mean * scale);
        normalise(&mut common);
        let features = Self { shape, centre, scales, common, uncentred: count.recip() };
        let vectors = shaped.into_par_iter().map(|(values, lost)| features.centred(values, &lost));
        let vectors = vectors.collect();
        Ok((features, vectors))
    }

    pub fn is_consistent(&self) -> bool {
        let Shape { columns, usual, .. } = &self.shape;
        columns.is_consistent()
            && usual.has_length(columns.listed().len())
            && [&self.centre, &self.scales, &self.common].map(Vec::len) == [columns.width(); 3]
    }

    pub fn width(&self) -> usize {
        self.centre.len()
    }

    pub fn of(&self, graph: &Laplacian) -> Features {
        let weights = weights_of(graph, &self.shape.columns, self.shape.power);
        let seen = (!graph.unseen().is_empty()).then(|| {
            let mut seen = weights.seen.clone();
            seen.resize(self.width(), 1.0);
            seen
        });
        let (values, lost) = self.shape.of(weights);
        Features { values: self.centred(values, &lost), seen }
    }

    /// Puts the mean in place of what was `lost`, scales the columns and takes the mean out.
    fn centred(&self, mut own: Vec<f32>, lost: &[f32]) -> Vec<f32> {
        let mut values = vec![0.0; own.len()];
        update(&mut values, lost, |_, lost| lost);
        update(&mut values, &self.centre, |lost, mean| lost * mean);
        add_scaled(&mut values, 1.0, &own);
        update(&mut values, &self.scales, |value, scale| value * scale);
        update(&mut own, &self.scales, |value, scale| value * scale);
        let shrink = inverse_root(dot(&values, &values));
        let along = dot(&values, &self.common);
        add_scaled(&mut values, -along, &self.common);
        let uncentred = self.uncentred;
        update(&mut values, &own, move |value, own| (value + uncentred * own) * shrink);
        values
    }
}

impl Shape {
    /// Each trimmed weight over √(d_u d_v), and what was [lost](Usual::lost). The degrees, and the
    /// length of 1, are those that the graph would have had without the loss.
    fn of(&self, mut graph: Weights) -> (Vec<f32>, Vec<f32>) {
        let mut values = vec![0.0; self.columns.width()];
        if graph.others.is_empty() && graph.listed.iter().all(|&weight| weight == 0.0) {
            values[self.columns.of_emptiness()] = 1.0;
            // All that it shows is the want of the usual edges.
            let mut wanting = self.usual.mean.clone();
            update(&mut wanting, &graph.seen, |mean, seen| -mean * seen);
            values[..wanting.len()].copy_from_slice(&wanting);
            return (values, Vec::new());
        }
        self.usual.trim(&mut graph);
        let lost = self.usual.lost(&graph);
        let mut expected = lost.clone();
        update(&mut expected, &self.usual.mean, |lost, mean| lost * mean);
        update(&mut expected, &graph.listed, |lost, weight| lost + weight.abs());
        let (factors, offset) = self.degree_factors(&expected, &graph.others);
        let factor = |[u, v]: [u32; 2]| factors[u as usize] * factors[offset + v as usize];
        let listed = &mut values[..lost.len()];
        update(listed, self.columns.listed(), |_, pair| factor(pair));
        expected.copy_from_slice(&lost);
        update(&mut expected, &self.usual.square, |lost, square| lost * square);
        let lost_square = sum_over(&expected, listed, |square, factor| square * factor * factor);
        update(listed, &graph.listed, |factor, weight| factor * weight);
        for &(pair, weight) in &graph.others {
            let (column, sign) = self.columns.hashed(pair);
            values[column] += sign * weight * factor(pair);
        }
        let shrink = inverse_root(dot(&values, &values) + lost_square);
        values.iter_mut().for_each(|value| *value *= shrink);
        (values, lost)
    }

    /// 1/√degree for each node, and where those of the edges' second nodes start: a directed
    /// graph has a degree out and a degree in.
    fn degree_factors(&self, listed: &[f32], others: &[([u32; 2], f32)]) -> (Vec<f32>, usize) {
        let reach = others.iter().map(|&([u, v], _)| u.max(v) as usize + 1);
        let nodes = reach.fold(self.columns.nodes(), usize::max);
        let offset = if self.directed { nodes } else { 0 };
        let (mut degrees, mut total) = (vec![0.0; offset + nodes], 0.0);
        let mut weights = listed.iter();
        for pairs in self.columns.listed().chunk_by(|a, b| a[0] == b[0]) {
            let mut sum = 0.0;
            for (&[_, v], weight) in pairs.iter().zip(&mut weights) {
                degrees[offset + v as usize] += weight;
                sum += weight;
            }
            degrees[pairs[0][0] as usize] += sum;
            total += f64::from(sum);
        }
        for &([u, v], weight) in others {
            degrees[u as usize] += weight.abs();
            degrees[offset + v as usize] += weight.abs();
            total += f64::from(weight.abs());
        }

        let per_mean = (self.ends as f64 / (2.0 * total)) as f32;
        degrees
            .iter_mut()
            .for_each(|degree| *degree = inverse_root(*degree * per_mean + DEGREE_FLOOR));
        (degrees, offset)
    }
}

/// For weights whose mean magnitude is 1.
fn own_power(weights: &[f32], greatest: f32) -> f32 {
    let variance =
        sum_over(weights, weights, |x, _| (x.abs() - 1.0).powi(2)) / weights.len() as f32;
    (CONTRAST / variance.sqrt()).min(greatest).max(POWERS.0)
}

/// The raised weights, as a vector of length 1.
fn weights_of(graph: &Laplacian, columns: &Columns, power: Power) -> Weights {
    let mut raised = relative_weights(graph);
    let prior = PRIOR_EDGES / (PRIOR_EDGES + raised.len() as f32);
    let power = prior * power.median + (1.0 - prior) * own_power(&raised, power.greatest);
    raise(&mut raised, power);
    normalise(&mut raised);
    let (mut listed, mut others) = (vec![0.0; columns.listed().len()], Vec::new());
    let find = columns.finder();
    for (&pair, weight) in graph.pairs().iter().zip(raised) {
        match find(pair) {
            Some(column) => listed[column] = weight,
            None => others.push((pair, weight)),
        }
    }
    let mut seen = vec![1.0; listed.len()];
    if !graph.unseen().is_empty() {
        let mut nodes = vec![1.0; columns.nodes()];
        let listed_unseen =
            graph.unseen().iter().filter(|&&node| (node as usize) < columns.nodes());
        listed_unseen.for_each(|&node| nodes[node as usize] = 0.0);
        update(&mut seen, columns.listed(), |_, [u, v]| nodes[u as usize] * nodes[v as usize]);
    }
    Weights { listed, others, seen }
}

/// The mean and the variance of each column, over the `counts` vectors that have seen it.
fn moments<'a>(vectors: impl Iterator<Item = &'a [f32]>, counts: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let mut sums = vec![[0.0_f64; 2]; counts.len()];
    for vector in vectors {
        update(&mut sums, vector, |[sum, square], x| {
            [sum + f64::from(x), square + f64::from(x).powi(2)]
        });
    }
    let of_column = |([sum, square], count): ([f64; 2], &f32)| {
        let [mean, square] = [sum, square].map(|sum| sum / f64::from(count.max(1.0)));
        // Less than this is rounding.
        let variance = Some(square - mean * mean).filter(|&variance| variance > 1e-10 * square);
        (mean as f32, variance.unwrap_or(0.0) as f32)
    };
    sums.into_iter().zip(counts).map(of_column).unzip()
}
