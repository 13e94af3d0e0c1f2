//! The rules that turn numbers into a graph, whatever they came from.

use std::sync::Arc;

use gdam_core::{Kind, Laplacian};

use super::edges::{Edge, push_edge, sum_edges};
use super::matrix::{Mirror, sparse_pairs};
use super::numbering::Names;
use crate::error::{excerpt, refuse};
use crate::{Error, NamedGraph, Negative, Note, ReadOptions, Remedy, Result, Symmetrize, message};

/// Makes graphs from data in memory, with the rules and messages of the file readers.
///
/// Repeats add up, self-loops and diagonals are dropped, and a matrix with one triangle filled is
/// mirrored. A row and column of NaN is an unseen node. Any other weight that is not finite is an
/// error, and so is asymmetry, unless the options settle it. Notes add up over all the graphs made.
///
/// ```
/// use gdam_io::{GraphBuilder, Note, ReadOptions, numbered_nodes};
///
/// let mut builder = GraphBuilder::new(&ReadOptions::default());
/// let graph = builder.dense(&numbered_nodes(2)?, &[0.0, 1.5, 0.0, 0.0])?;
/// assert_eq!(graph, builder.edges(["0", "1"], [("1", "0", 1.5)])?);
/// assert_eq!(builder.into_notes(), [Note::Mirrored(1)]);
/// # Ok::<(), gdam_io::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct GraphBuilder {
    pub(super) rules: Rules,
    negatives: usize,
    pub(super) self_loops: usize,
    notes: Vec<Note>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Rules {
    pub negative: Option<Negative>,
    pub symmetrize: Option<Symmetrize>,
    /// `None` leaves it to the input.
    pub directed: Option<bool>,
    /// How the two directions of a list of edges combine.
    for_lists: Option<Symmetrize>,
    /// Whether it is a store, and not the user, that has directions folded.
    folds_unasked: bool,
}

impl GraphBuilder {
    /// A builder that follows what `options` say of signs and directions.
    pub fn new(options: &ReadOptions) -> Self {
        // Stores of the first release applied their rule to matrices alone.
        let spares_lists = options.predates_signs() && options.preferred("symmetrize").is_some();
        let rules = Rules {
            negative: options.negative,
            symmetrize: options.symmetrize,
            directed: options.direction(),
            for_lists: options.symmetrize.filter(|_| !spares_lists),
            folds_unasked: options.undirected.is_none() && options.symmetrize.is_none(),
        };
        Self { rules, ..Self::default() }
    }

    /// A graph from the `(row, column, value)` entries of a sparse matrix, in O(m log m) time.
    pub fn sparse(
        &mut self,
        nodes: &Arc<[String]>,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<NamedGraph> {
        let n = nodes.len();
        let mut listed = Vec::new();
        for (row, column, value) in entries {
            if row.max(column) >= n {
                refuse!("entry ({row}, {column}) lies outside the {n} × {n} matrix");
            }
            push_edge(&mut listed, (row as u32, column as u32, value))?;
        }
        self.entries(nodes, listed, Mirror::IfTriangle)
    }

    /// A graph from named edges, in O(m log m) time. Its nodes are `nodes`, which may be empty,
    /// and then the others that the edges name.
    pub fn edges<S: AsRef<str>>(
        &mut self,
        nodes: impl IntoIterator<Item = S>,
        edges: impl IntoIterator<Item = (S, S, f64)>,
    ) -> Result<NamedGraph> {
        let (mut names, mut listed) = (Names::default(), Vec::new());
        for node in nodes {
            names.id(node.as_ref())?;
        }
        for (u, v, weight) in edges {
            self.add_edge(&mut names, &mut listed, [u.as_ref(), v.as_ref()], weight)?;
        }
        self.graph(names.into_vec().into(), listed, None)
    }

    /// A graph from edges between places in `nodes`, out of a library whose graphs know whether
    /// they are directed. An undirected edge of a directed graph runs both ways.
    pub fn network(
        &mut self,
        nodes: &Arc<[String]>,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
        is_directed: bool,
    ) -> Result<NamedGraph> {
        let mut listed = Vec::new();
        for (u, v, weight) in edges {
            let (Some(source), Some(target)) = (nodes.get(u), nodes.get(v)) else {
                refuse!("edge ({u}, {v}) lies outside the {} nodes", nodes.len());
            };
            let edge = self.edge([u as u32, v as u32], || [source, target], weight)?;
            push_edge(&mut listed, edge)?;
        }
        self.graph(nodes.clone(), listed, Some(is_directed))
    }

    /// What was done to all the graphs made so far.
    pub fn into_notes(mut self) -> Vec<Note> {
        self.note(Note::SelfLoopsDropped(self.self_loops));
        self.note(match self.rules.negative {
            Some(Negative::Abs) => Note::NegativesFlipped(self.negatives),
            _ => Note::NegativesDropped(self.negatives),
        });
        self.notes
    }

    pub(crate) fn note(&mut self, note: Note) {
        note.add_to(&mut self.notes);
    }

    /// A builder of the same rules, for another thread.
    pub(super) fn fresh(&self) -> Self {
        Self { rules: self.rules, ..Self::default() }
    }

    /// Takes over the notes of a builder that has read another part of the same input.
    pub(super) fn absorb(&mut self, other: Self) {
        self.negatives += other.negatives;
        self.self_loops += other.self_loops;
        other.notes.into_iter().for_each(|note| self.note(note));
    }

    /// A graph from sparse entries that are known to be in range.
    pub(super) fn entries(
        &mut self,
        nodes: &Arc<[String]>,
        mut entries: Vec<Edge>,
        mirror: Mirror,
    ) -> Result<NamedGraph> {
        let mut diagonal = vec![0.0; nodes.len()];
        entries.retain(|&(u, v, value)| {
            if u == v {
                diagonal[u as usize] += value;
            }
            u != v && value != 0.0
        });
        entries.sort_unstable_by_key(|&(u, v, value)| (u.min(v), u.max(v), u, value.to_bits()));
        let repeats = entries.windows(2).filter(|two| (two[0].0, two[0].1) == (two[1].0, two[1].1));
        self.note(Note::RepeatsAdded(repeats.count()));
        let laplacian = self.matrix(nodes, sparse_pairs(&entries), mirror)?;
        self.with_diagonal(nodes, laplacian, diagonal.iter().copied())
    }

    /// Lists an edge. One that weighs nothing is listed too, since it names its nodes.
    #[inline]
    pub(super) fn add_edge(
        &mut self,
        names: &mut Names,
        edges: &mut Vec<Edge>,
        [source, target]: [&str; 2],
        weight: f64,
    ) -> Result<()> {
        let ends = [names.id(source)?, names.id(target)?];
        push_edge(edges, self.edge(ends, || [source, target], weight)?)
    }

    /// An edge with the weight that it counts as. `names` are those of its ends.
    #[inline]
    pub(super) fn edge<'n>(
        &mut self,
        [u, v]: [u32; 2],
        names: impl FnOnce() -> [&'n str; 2],
        weight: f64,
    ) -> Result<Edge> {
        if u == v {
            self.self_loops += usize::from(weight != 0.0);
            return Ok((u, v, 0.0));
        }
        let place = || format!("between {}", names().map(excerpt).join(" and "));
        Ok((u, v, self.weight(weight, place)?))
    }

    /// An undirected graph, with each edge both ways if graphs are to be directed.
    pub(crate) fn undirected(&mut self, graph: NamedGraph) -> Result<NamedGraph> {
        if !self.is_directed(None) {
            return Ok(graph);
        }
        self.network(&graph.nodes, graph.laplacian.edges(), false)
    }

    /// Whether a graph is directed whose input is `declared` so.
    pub(super) fn is_directed(&self, declared: Option<bool>) -> bool {
        self.rules.directed.or(declared).unwrap_or(false)
    }

    /// A graph from the edges that [`edge`](Self::edge) gave.
    pub(super) fn graph(
        &mut self,
        nodes: Arc<[String]>,
        mut edges: Vec<Edge>,
        declared: Option<bool>,
    ) -> Result<NamedGraph> {
        let directed = self.is_directed(declared);
        let both_ways = directed && declared == Some(false);
        if both_ways {
            for at in 0..edges.len() {
                let (u, v, weight) = edges[at];
                push_edge(&mut edges, (v, u, weight))?;
            }
        }
        if declared == Some(true) && !directed && self.rules.folds_unasked {
            self.note(Note::Folded(1));
        }
        let combines = matches!(self.rules.for_lists, Some(Symmetrize::Mean | Symmetrize::Max));
        if combines && declared != Some(false) && has_both_directions(&mut edges) {
            return self.entries(&nodes, edges, Mirror::IfTriangle);
        }
        let (pairs, weights, repeats) = sum_edges(edges, directed)?;
        self.note(Note::RepeatsAdded(repeats / (1 + usize::from(both_ways))));
        Ok(NamedGraph { laplacian: laplacian(directed, nodes.len(), pairs, weights)?, nodes })
    }

    /// What `weight` counts as.
    #[inline]
    pub(super) fn weight(&mut self, weight: f64, place: impl FnOnce() -> String) -> Result<f64> {
        if (0.0..=f64::MAX).contains(&weight) {
            return Ok(weight);
        }
        self.check(weight, place)?;
        let counted = match self.rules.negative {
            Some(Negative::Abs) => -weight,
            Some(Negative::Drop) => 0.0,
            _ => return Ok(weight),
        };
        self.negatives += 1;
        Ok(counted)
    }

    /// Fails on a weight that cannot count, for readers that know its line only as they meet it.
    #[inline]
    pub(super) fn check(&self, weight: f64, place: impl FnOnce() -> String) -> Result<()> {
        if weight.is_finite() && (weight >= 0.0 || self.rules.negative != Some(Negative::Refuse)) {
            Ok(())
        } else {
            Err(bad_weight(weight, &place()))
        }
    }
}

#[cold]
fn bad_weight(weight: f64, place: &str) -> Error {
    if !weight.is_finite() {
        let fault = if weight.is_nan() { "missing value" } else { "infinite weight" };
        let message = format!("{fault} ({weight}) {place}; weights must be finite numbers");
        return Error::malformed(message);
    }
    let [drop, abs] = [Negative::Drop, Negative::Abs].map(|how| Remedy::set("negative", how));
    let fault = format!("negative weight {weight} {place}; use ");
    message![fault, drop, " or ", abs, " (which also reads a Laplacian)"].into()
}

/// A list that has no pair twice is one of undirected edges, as a triangle is a symmetric matrix.
fn has_both_directions(edges: &mut [Edge]) -> bool {
    edges.sort_unstable_by_key(|&(u, v, _)| (u.min(v), u.max(v), u));
    edges.windows(2).any(|two| two[0].0 != two[0].1 && (two[0].0, two[0].1) == (two[1].1, two[1].0))
}

/// The graph of sorted pairs, with weights of either sign.
pub(crate) fn laplacian(
    directed: bool,
    nodes: usize,
    pairs: Vec<[u32; 2]>,
    weights: Vec<f64>,
) -> Result<Laplacian> {
    Ok(Laplacian::from_sorted_of_kind(Kind { signed: true, directed }, nodes, pairs, weights)?)
}
