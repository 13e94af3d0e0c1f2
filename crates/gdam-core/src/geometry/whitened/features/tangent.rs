//! Features for correlation matrices: their logarithm, seen from the mean of the stored ones.

use std::sync::OnceLock;

use faer::linalg::evd::ComputeEigenvectors;
use serde::{Deserialize, Serialize};

use super::{Features, relative_weights};
use crate::eigen::decompose;
use crate::geometry::whitened::numbers::{
    Function, Matrix, add_scaled, apply, dot, inverse_root, least_eigenvalue, normalise, update,
};
use crate::geometry::whitened::sample::{Sample, quantile};
use crate::{Laplacian, Result};

/// A logarithm costs n³, a tenth of a second at this size.
const NODES: std::ops::RangeInclusive<usize> = 4..=1_024;
/// Thinner matrices are told apart better edge by edge.
const LEAST_DENSITY: f32 = 0.4;
/// The least share of the graphs that must have a negative weight.
const LEAST_SIGNED: f32 = 0.1;
/// The least eigenvalue, as a share of the shift. The larger ones serve if the estimate of the
/// shift fell so far short that the matrix is not positive definite.
const FLOORS: [f32; 3] = [0.1, 0.5, 4.0];
/// A node counts half if its values' squared length is this many times the mean one.
const STRAY: f32 = 2.0;
/// The reference is the mean of at most this many graphs.
const REFERENCE_GRAPHS: usize = 64;
/// A graph is damaged if it is this many times thinner, or rougher, than nearly all the sample.
const MARGINS: Condition = Condition { density: 0.95, roughness: 1.1 };
const NEARLY_ALL: f32 = 0.95;
/// Longer recordings are rougher too, but not this many times rougher than that limit.
const SURELY_NOISY: f32 = 1.5;

#[derive(Serialize, Deserialize)]
pub struct Tangent {
    nodes: usize,
    /// The log-Euclidean mean, by rows.
    reference: Vec<f32>,
    /// The sample's mean, for each pair of nodes.
    centre: Vec<f32>,
    limits: Condition,
    /// The inverse root of the whole reference.
    #[serde(skip)]
    root: OnceLock<Option<Matrix>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Condition {
    /// The share of the pairs of measured nodes that have an edge.
    density: f32,
    /// The shift, over the root mean square of the weights. Noise on the edges raises it.
    roughness: f32,
}

/// The weights among the nodes that have any, over the shift that lifts their eigenvalues to 0.
struct Correlations {
    nodes: Vec<usize>,
    matrix: Matrix,
    condition: Condition,
}

impl Tangent {
    /// Whether these are correlation matrices: signed, undirected, dense and not too large.
    pub fn suits(glance: &Sample) -> Result<bool> {
        if glance.view.graphs.is_directed() || !NODES.contains(&glance.view.node_count()) {
            return Ok(false);
        }
        let dead = glance.view.node_count() - glance.view.graphs.live_node_count();
        let density = |graph: &Laplacian| {
            graph.edge_count() as f32 / pairs(graph.seen_count().saturating_sub(dead)).max(1) as f32
        };
        let signed = glance.map(|graph| f32::from(graph.is_signed()))?;
        Ok(quantile(signed, 1.0 - LEAST_SIGNED) > 0.0
            && quantile(glance.map(density)?, 0.5) >= LEAST_DENSITY)
    }

    /// The features, and those of the sample.
    pub fn fit(sample: &Sample) -> Result<(Self, Vec<Vec<f32>>)> {
        let nodes = sample.view.node_count();
        let reference = reference(&Sample::draw(sample.view, REFERENCE_GRAPHS))?;
        let centre = vec![0.0; pairs(nodes)];
        let mut tangent = Self { nodes, reference, centre, limits: MARGINS, root: OnceLock::new() };
        let measure = |graph: &Laplacian| {
            let graph = Correlations::new(graph, nodes);
            (tangent.logarithm(&graph), graph.condition)
        };
        let (mut features, conditions): (Vec<_>, Vec<_>) = sample.map(measure)?.into_iter().unzip();
        let limit = |of: fn(&Condition) -> f32, share| {
            of(&MARGINS) * quantile(conditions.iter().map(of).collect(), share)
        };
        tangent.limits.density = limit(|condition| condition.density, 1.0 - NEARLY_ALL);
        tangent.limits.roughness = limit(|condition| condition.roughness, NEARLY_ALL);
        // As if there were one more graph at 0, so that a lone graph keeps a direction.
        let share = (sample.len() as f32 + 1.0).recip();
        features.iter().for_each(|graph| add_scaled(&mut tangent.centre, share, &graph.values));
        features.iter_mut().for_each(|graph| tangent.finish(graph));
        Ok((tangent, features.into_iter().map(|graph| graph.values).collect()))
    }

    pub fn is_consistent(&self) -> bool {
        NODES.contains(&self.nodes)
            && self.reference.len() == self.nodes * self.nodes
            && self.centre.len() == pairs(self.nodes)
    }

    pub fn width(&self) -> usize {
        self.centre.len()
    }

    pub fn of(&self, graph: &Laplacian) -> Features {
        self.features(&Correlations::new(graph, self.nodes))
    }

    /// The same, and whether the graph may have noise on its edges. `None` if it surely has, or
    /// lacks some edges: a logarithm spreads the fault of one edge over all.
    pub fn of_query(&self, graph: &Laplacian) -> Option<(Features, bool)> {
        let covered = graph.pairs().iter().filter(|pair| (pair[1] as usize) < self.nodes).count();
        let correlations = Correlations::new(graph, self.nodes);
        let Condition { density, roughness } = correlations.condition;
        let is_usable = 2 * covered > graph.edge_count()
            && correlations.nodes.len() >= *NODES.start()
            && density >= self.limits.density
            && roughness <= SURELY_NOISY * self.limits.roughness;
        is_usable.then(|| (self.features(&correlations), roughness > self.limits.roughness))
    }

    fn features(&self, graph: &Correlations) -> Features {
        let mut features = self.logarithm(graph);
        self.finish(&mut features);
        features
    }

    /// log(R C R) off the diagonal, where R is the inverse root of the reference on C's nodes.
    fn logarithm(&self, graph: &Correlations) -> Features {
        let (nodes, is_whole) = (&graph.nodes, graph.nodes.len() == self.nodes);
        let entry = |i: usize, j: usize| self.reference[nodes[i] * self.nodes + nodes[j]];
        let root =
            || apply(Function::InverseRoot, &Matrix::from_fn(nodes.len(), nodes.len(), entry));
        let logarithm = match is_whole {
            true => {
                self.root.get_or_init(root).as_ref().and_then(|root| graph.logarithm(Some(root)))
            }
            false => root().and_then(|root| graph.logarithm(Some(&root))),
        };
        let mut values = vec![0.0; self.width()];
        let mut seen = (!is_whole).then(|| values.clone());
        for (i, row) in logarithm.iter().flat_map(Matrix::rows).enumerate() {
            let start = pairs(nodes[i]);
            nodes[..i].iter().zip(row).for_each(|(node, &value)| values[start + node] = value);
            if let Some(seen) = &mut seen {
                nodes[..i].iter().for_each(|node| seen[start + node] = 1.0);
            }
        }
        normalise(&mut values);
        Features { values, seen }
    }

    /// Centres the values, and discounts the nodes that stray most, as a bad sensor's does.
    fn finish(&self, features: &mut Features) {
        add_scaled(&mut features.values, -1.0, &self.centre);
        if let Some(seen) = &features.seen {
            update(&mut features.values, seen, |value, seen| value * seen);
        }
        let mut factors = vec![0.0; self.nodes];
        for node in 1..self.nodes {
            let row = &features.values[pairs(node)..][..node];
            update(&mut factors, row, |sum, value| sum + value * value);
            factors[node] = dot(row, row);
        }
        let active = factors.iter().filter(|&&square| square > 0.0).count();
        let mean = (factors.iter().sum::<f32>() / active as f32).max(1e-30);

        factors.iter_mut().for_each(|own| *own = inverse_root(1.0 + (*own / mean / STRAY).powi(3)));
        for (node, &own) in factors.iter().enumerate() {
            let row = &mut features.values[pairs(node)..][..node];
            update(row, &factors, move |value, other| value * own * other);
        }
    }
}

impl Correlations {
    /// Of the graph's first `order` nodes.
    fn new(graph: &Laplacian, order: usize) -> Self {
        let (mut matrix, mut edges) = (Matrix::zeros(order, order), 0);
        for (&[u, v], weight) in graph.pairs().iter().zip(relative_weights(graph)) {
            if (v as usize) < order {
                matrix.row_mut(v as usize)[u as usize] = weight;
                edges += 1;
            }
        }
        matrix.mirror_lower_triangle();
        let has_edges = |&node: &usize| matrix.row(node).iter().any(|&weight| weight != 0.0);
        let nodes: Vec<usize> = (0..order).filter(has_edges).collect();
        if nodes.len() < order {
            matrix =
                Matrix::from_fn(nodes.len(), nodes.len(), |i, j| matrix.row(nodes[i])[nodes[j]]);
        }
        let shift = (-least_eigenvalue(&matrix)).max(1e-15);
        matrix.padded_mut().iter_mut().for_each(|weight| *weight /= shift);
        let condition = Condition {
            density: edges as f32 / pairs(nodes.len()).max(1) as f32,
            roughness: nodes.len() as f32 / dot(matrix.padded(), matrix.padded()).sqrt().max(1.0),
        };
        Self { nodes, matrix, condition }
    }

    /// The logarithm of the shifted matrix, with `root` on both sides of it.
    fn logarithm(&self, root: Option<&Matrix>) -> Option<Matrix> {
        FLOORS.into_iter().find_map(|floor| {
            let mut matrix = self.matrix.clone();
            matrix.add_to_diagonal(1.0 + floor);
            if let Some(root) = root {
                matrix.set_symmetric_product(&root.times(&matrix), root);
            }
            apply(Function::Logarithm, &matrix)
        })
    }
}

/// The exponential of the graphs' mean logarithm, by rows, as if one more graph had no edges.
fn reference(graphs: &Sample) -> Result<Vec<f32>> {
    let order = graphs.view.node_count();
    let (mut sums, mut counts) = (vec![0.0; order * order], vec![1.0; order * order]);
    let logarithm = |graph: &Laplacian| {
        let graph = Correlations::new(graph, order);
        (graph.logarithm(None), graph.nodes)
    };
    graphs.fold(logarithm, |(logarithm, nodes)| {
        for (row, u) in logarithm.iter().flat_map(Matrix::rows).zip(&nodes) {
            for (&value, v) in row.iter().zip(&nodes) {
                sums[u * order + v] += f64::from(value);
                counts[u * order + v] += 1.0;
            }
        }
    })?;
    update(&mut sums, &counts, |sum, count| sum / count);
    let eigen = decompose(order, &sums, ComputeEigenvectors::Yes)?;
    let entry =
        |k: usize, node: usize| ((eigen.values[k] / 2.0).exp() * eigen.vectors[k][node]) as f32;
    let half = Matrix::from_fn(order, order, entry);
    Ok(half.transposed(0..order).times(&half).rows().flatten().copied().collect())
}

fn pairs(nodes: usize) -> usize {
    nodes * nodes.saturating_sub(1) / 2
}
