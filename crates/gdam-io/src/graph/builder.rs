//! The rules that turn numbers into a graph, whatever they came from.

use std::sync::Arc;

use super::edges::{Edge, Names, push_edge, sum_edges};
use super::matrix::{Mirror, dense_pairs, sparse_pairs};
use crate::error::{excerpt, refuse};
use crate::{Cause, NamedGraph, Negative, Note, ReadOptions, Result, Symmetrize};

/// Makes graphs from data in memory, with the rules and messages of the file readers.
///
/// Repeats add up, self-loops and diagonals are dropped, and a matrix with one triangle filled is
/// mirrored. A weight that is not finite is an error; so are a negative weight and any other
/// asymmetry, unless the options settle them. Notes add up over all the graphs made.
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
    negative: Option<Negative>,
    pub(super) symmetrize: Option<Symmetrize>,
    negatives: usize,
    pub(super) self_loops: usize,
    notes: Vec<Note>,
}

impl GraphBuilder {
    /// A builder that follows `options.negative` and `options.symmetrize`.
    pub fn new(options: &ReadOptions) -> Self {
        Self { negative: options.negative, symmetrize: options.symmetrize, ..Self::default() }
    }

    /// A graph from its n × n weight matrix in row-major order, in O(n²) time.
    ///
    /// `nodes` comes from [`numbered_nodes`](crate::numbered_nodes) or
    /// [`named_nodes`](crate::named_nodes), and is shared with the graph.
    pub fn dense(&mut self, nodes: &Arc<[String]>, matrix: &[f64]) -> Result<NamedGraph> {
        let n = nodes.len();
        if Some(matrix.len()) != n.checked_mul(n) {
            refuse!("the matrix has {} values, but {n} nodes need {n} × {n}", matrix.len());
        }
        self.self_loops += matrix.iter().step_by(n + 1).filter(|value| value.abs() > 0.0).count();
        self.matrix(nodes, dense_pairs(n, matrix), Mirror::IfTriangle)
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
        self.graph(names.into_vec().into(), listed)
    }

    /// What was done to all the graphs made so far.
    pub fn into_notes(mut self) -> Vec<Note> {
        self.note(Note::SelfLoopsDropped(self.self_loops));
        self.note(match self.negative {
            Some(Negative::Abs) => Note::NegativesFlipped(self.negatives),
            _ => Note::NegativesDropped(self.negatives),
        });
        self.notes
    }

    pub(super) fn note(&mut self, note: Note) {
        note.add_to(&mut self.notes);
    }

    /// A graph from sparse entries that are known to be in range.
    pub(super) fn entries(
        &mut self,
        nodes: &Arc<[String]>,
        mut entries: Vec<Edge>,
        mirror: Mirror,
    ) -> Result<NamedGraph> {
        self.self_loops += entries.iter().filter(|&&(u, v, value)| u == v && value != 0.0).count();
        entries.retain(|&(u, v, value)| u != v && value != 0.0);
        entries.sort_unstable_by_key(|&(u, v, value)| (u.min(v), u.max(v), u, value.to_bits()));
        let repeats = entries.windows(2).filter(|two| (two[0].0, two[0].1) == (two[1].0, two[1].1));
        self.note(Note::RepeatsAdded(repeats.count()));
        self.matrix(nodes, sparse_pairs(&entries), mirror)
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
        let (u, v) = (names.id(source)?, names.id(target)?);
        let weight = if u == v {
            self.self_loops += usize::from(weight != 0.0);
            0.0
        } else {
            self.weight(weight, || format!("between {} and {}", excerpt(source), excerpt(target)))?
        };
        push_edge(edges, (u, v, weight))
    }

    /// A graph from the edges that [`add_edge`](Self::add_edge) listed.
    pub(super) fn graph(&mut self, nodes: Arc<[String]>, edges: Vec<Edge>) -> Result<NamedGraph> {
        let (laplacian, repeats) = sum_edges(nodes.len(), edges)?;
        self.note(Note::RepeatsAdded(repeats));
        Ok(NamedGraph { nodes, laplacian })
    }

    /// Takes over the counts of a builder that has listed other edges of the same file.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.negatives += other.negatives;
        self.self_loops += other.self_loops;
    }

    /// What `weight` counts as.
    #[inline]
    pub(super) fn weight(&mut self, weight: f64, place: impl FnOnce() -> String) -> Result<f64> {
        if (0.0..=f64::MAX).contains(&weight) {
            return Ok(weight);
        }
        self.check(weight, place)?;
        self.negatives += 1;
        Ok(if self.negative == Some(Negative::Abs) { -weight } else { 0.0 })
    }

    /// Fails on a weight that cannot count, for readers that know its line only as they meet it.
    #[inline]
    pub(super) fn check(&self, weight: f64, place: impl FnOnce() -> String) -> Result<()> {
        if !weight.is_finite() {
            Err(Cause::NotFinite { place: place(), weight }.into())
        } else if weight < 0.0 && self.negative.is_none() {
            Err(Cause::Negative { place: place(), weight }.into())
        } else {
            Ok(())
        }
    }
}
