//! The rules for matrices: triangles, unseen nodes, rounding, asymmetry and the diagonal.

use std::sync::Arc;

use gdam_core::Laplacian;

use super::builder::laplacian;
use super::edges::{Edge, push_edge, sum_edges};
use crate::error::refuse;
use crate::limits;
use crate::{Error, GraphBuilder, NamedGraph, Negative, Note, Remedy, Result, Symmetrize, message};

/// The share of the largest entry by which mirrored entries may differ, as rounding in `f32` or in
/// print makes them.
pub(super) const ROUNDING: f64 = 1e-5;

/// Nodes `u < v`, with the entries (u, v) and (v, u).
pub(super) type Pair = ([u32; 2], [f64; 2]);

/// When an entry stands for its mirror image too.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mirror {
    /// If the graph is undirected, and the whole other triangle is zero or missing.
    IfTriangle,
    /// Wherever the image is zero: the file says that it is symmetric.
    Always,
}

/// `entries` must be sorted by pair.
pub(super) fn sparse_pairs(entries: &[Edge]) -> impl Iterator<Item = Pair> + Clone {
    let ends = |&(u, v, _): &Edge| [u.min(v), u.max(v)];
    entries.chunk_by(move |a, b| ends(a) == ends(b)).map(move |entries| {
        let mut sides = [0.0; 2];
        entries.iter().for_each(|&(u, v, value)| sides[usize::from(u > v)] += value);
        (ends(&entries[0]), sides)
    })
}

impl GraphBuilder {
    /// A graph from a matrix's pairs, in ascending order.
    pub(super) fn matrix(
        &mut self,
        nodes: &[String],
        pairs: impl Iterator<Item = Pair> + Clone,
        mirror: Mirror,
    ) -> Result<Laplacian> {
        if nodes.is_empty() {
            refuse!("the matrix has no rows");
        }
        let directed = self.is_directed(None);
        let may_be_triangle = mirror == Mirror::IfTriangle && !directed;
        let only_side =
            if may_be_triangle { filled_side(nodes.len(), pairs.clone()) } else { None };
        self.note(Note::Mirrored(usize::from(only_side.is_some())));
        // The side that speaks for both, where one does.
        let spokesman = move |[forward, backward]: [f64; 2]| {
            let has_gap = mirror == Mirror::Always && (forward == 0.0 || backward == 0.0);
            only_side.or(has_gap.then_some(usize::from(forward == 0.0)))
        };
        let mirrored = pairs.map(move |(pair, sides)| {
            (pair, spokesman(sides).map_or(sides, |side| [sides[side]; 2]))
        });
        let (largest, is_unseen) = survey(nodes.len(), mirrored.clone());
        let seen = mirrored.filter(|(pair, sides)| {
            *sides != [0.0; 2] && !pair.iter().any(|&node| is_unseen[node as usize])
        });

        let (mut ends, mut weights, mut one_way) = (Vec::new(), Vec::new(), Vec::new());
        let mut combined = 0;
        for (pair, sides) in seen {
            let name = |side: usize| nodes[pair[side] as usize].escape_debug().to_string();
            let mut weigh = |side: usize| {
                let place = || format!("at row {}, column {}", name(side), name(1 - side));
                self.weight(sides[side], place).map_err(|error| error.at_node(pair[side] as usize))
            };
            let first = only_side.unwrap_or(0);
            let a = weigh(first)?;
            let b = if sides[0] == sides[1] && !directed { a } else { weigh(1 - first)? };
            if directed {
                push_edge(&mut one_way, (pair[0], pair[1], a))?;
                push_edge(&mut one_way, (pair[1], pair[0], b))?;
                continue;
            }
            let differ = (a - b).abs() > ROUNDING * largest;
            combined += usize::from(differ);
            let weight = match self.rules.symmetrize {
                None if differ => {
                    let error = self.asymmetric([name(0), name(1)], sides);
                    return Err(error.at_node(pair[0] as usize));
                }
                Some(Symmetrize::Sum) if only_side.is_none() && mirror != Mirror::Always => a + b,
                // Of two signs, the stronger one wins.
                Some(Symmetrize::Max) if a.abs() != b.abs() => {
                    [a, b][usize::from(b.abs() > a.abs())]
                }
                Some(Symmetrize::Max) => a.max(b),
                _ => a.midpoint(b),
            };
            if weight != 0.0 {
                limits::reserve(&mut ends, 1).and(limits::reserve(&mut weights, 1))?;
                ends.push(pair);
                weights.push(weight);
            }
        }
        self.note(Note::Symmetrized(combined, self.rules.symmetrize.unwrap_or_default()));
        if directed {
            (ends, weights, _) = sum_edges(one_way, true)?;
        }
        // Thousands of these graphs may be kept.
        ends.shrink_to_fit();
        weights.shrink_to_fit();
        let graph = laplacian(directed, nodes.len(), ends, weights)?;
        self.with_unseen(nodes, graph, (0..nodes.len()).filter(|&node| is_unseen[node]).collect())
    }

    /// Marks nodes, at which `graph` has no edges, as unseen.
    pub(crate) fn with_unseen(
        &mut self,
        nodes: &[String],
        graph: Laplacian,
        unseen: Vec<usize>,
    ) -> Result<Laplacian> {
        let Some(&first) = unseen.first() else { return Ok(graph) };
        self.note(Note::Unseen(unseen.len(), nodes[first].clone()));
        Ok(graph.with_unseen(unseen)?)
    }

    /// The finished graph of a matrix that had this diagonal.
    pub(super) fn with_diagonal(
        &mut self,
        nodes: &Arc<[String]>,
        laplacian: Laplacian,
        diagonal: impl Iterator<Item = f64> + Clone,
    ) -> Result<NamedGraph> {
        let filled = diagonal.clone().filter(|value| value.abs() > 0.0).count();
        if filled > 0 && self.rules.negative.is_none() && is_laplacian(&laplacian, diagonal) {
            let [abs, keep] =
                [Negative::Abs, Negative::Keep].map(|how| Remedy::set("negative", how));
            refuse!(
                "this is a Laplacian, not a matrix of weights; ";
                abs, " reads its graph, and ", keep, " takes it as it is"
            );
        }
        // A diagonal that is full belongs to the measure, as a correlation's does.
        if filled + laplacian.unseen().len() < nodes.len() {
            self.self_loops += filled;
        }
        Ok(NamedGraph { nodes: Arc::clone(nodes), laplacian })
    }

    #[cold]
    fn asymmetric(&self, [u, v]: [String; 2], [forward, backward]: [f64; 2]) -> Error {
        let keep = match self.rules.directed {
            None => message![", or ", Remedy::On("directed"), " to keep them"],
            Some(_) => message![],
        };
        let fault =
            format!("the matrix is not symmetric: ({u},{v})={forward} but ({v},{u})={backward}");
        let combine = Remedy::On("symmetrize");
        message![fault, "; use ", combine, " to combine the two directions", keep].into()
    }
}

/// The side that has entries, if the other is all zero or all missing.
fn filled_side(nodes: usize, pairs: impl Iterator<Item = Pair> + Clone) -> Option<usize> {
    let all =
        |side: usize, test: fn(f64) -> bool| pairs.clone().all(|(_, sides)| test(sides[side]));
    let is_zero = |side| all(side, |x| x == 0.0);
    // The pairs that a sparse matrix leaves out are zeros.
    let is_missing =
        |side| all(side, f64::is_nan) && pairs.clone().count() == nodes * (nodes - 1) / 2;
    (0..2).find(|&side| {
        (is_zero(1 - side) || is_missing(1 - side)) && !is_zero(side) && !is_missing(side)
    })
}

/// The largest finite magnitude, and for each node whether its row and column are all missing.
fn survey(nodes: usize, pairs: impl Iterator<Item = Pair>) -> (f64, Vec<bool>) {
    let (mut largest, mut missing) = (0.0_f64, vec![0_u32; nodes]);
    for (pair, sides) in pairs {
        if sides.iter().all(|side| side.is_nan()) {
            pair.iter().for_each(|&node| missing[node as usize] += 1);
        }
        let finite = sides.into_iter().filter(|side| side.is_finite());
        largest = finite.fold(largest, |most, side| most.max(side.abs()));
    }
    let mut is_unseen: Vec<_> = missing.iter().map(|&count| count as usize + 1 == nodes).collect();
    // With nothing seen, the first missing value is the fault.
    if !is_unseen.contains(&false) {
        is_unseen.fill(false);
    }
    (largest, is_unseen)
}

/// Whether all weights are negative under a diagonal that is their sum, or is normalised to 1.
fn is_laplacian(graph: &Laplacian, diagonal: impl Iterator<Item = f64>) -> bool {
    /// So few variables can all be anticorrelated.
    const FEW: usize = 4;
    if graph.edge_count() == 0 || graph.weights().iter().any(|&weight| weight > 0.0) {
        return false;
    }
    let mut sums = vec![[0.0; 2]; graph.node_count()];
    for (u, v, weight) in graph.edges() {
        sums[u][0] -= weight;
        sums[v][usize::from(graph.is_directed())] -= weight;
    }
    let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-2 * b;
    diagonal.zip(&sums).all(|(entry, &[out, into])| {
        let is_normalised = sums.len() > FEW && entry > 0.0 && entry <= 1.0 + ROUNDING;
        is_near(entry, out) || is_near(entry, into) || is_normalised
    })
}
