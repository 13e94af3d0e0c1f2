//! Graphs from the arrays, tables and objects of a program.

use std::sync::Arc;

use super::Loader;
use crate::error::refuse;
use crate::graph::{Piece, Reading};
use crate::{Entry, GraphBuilder, NamedGraph, Real, Result, Table, numbered_nodes};

impl Loader<'_> {
    /// A graph for each `n` × `n` matrix in `values`, in row-major order, on all cores.
    ///
    /// Without `nodes`, rows are numbered. Errors count the matrices from `first`, if it is given.
    pub fn stack<T: Real>(
        &mut self,
        nodes: Option<&Arc<[String]>>,
        n: usize,
        values: &[T],
        first: Option<usize>,
    ) -> Result<Vec<NamedGraph>> {
        let (names, progress) = (rows(nodes, n)?, self.progress);
        let graphs = self.build(|builder| builder.stack(&names, values, first, progress))?;
        graphs.first().map_or(Ok(()), |graph| self.admit(graph, nodes.is_none()))?;
        Ok(graphs)
    }

    /// A graph from the `(row, column, value)` entries of a sparse `n` × `n` matrix.
    pub fn sparse(
        &mut self,
        nodes: Option<&Arc<[String]>>,
        n: usize,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<NamedGraph> {
        let names = rows(nodes, n)?;
        let graph = self.build(|builder| builder.sparse(&names, entries))?;
        self.admit(&graph, nodes.is_none()).map(|()| graph)
    }

    /// Which of the `(name, is it a number)` of a network's edge attributes is the weight, by the
    /// rule for GraphML. With `None`, each edge counts 1.
    pub fn weight_attribute(&mut self, attributes: &[(&str, bool)]) -> Result<Option<usize>> {
        let mut builder = GraphBuilder::default();
        let place = builder.weight_attribute(attributes, &self.options)?;
        self.notes.add(None, builder.into_notes());
        Ok(place)
    }

    /// As [`GraphBuilder::network`].
    pub fn network(
        &mut self,
        nodes: &Arc<[String]>,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
        is_directed: bool,
    ) -> Result<NamedGraph> {
        let graph = self.build(|builder| builder.network(nodes, edges, is_directed))?;
        self.admit(&graph, false).map(|()| graph)
    }

    /// The labelled entries of a table of edges, as of a file called `id` that has those columns.
    pub fn table(&mut self, id: &str, table: &Table) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        let mut keep = |piece: Piece| {
            let parts = piece.graphs.into_iter();
            entries.extend(parts.map(|(part, graph)| Entry::of_part(id, part, graph)));
            Ok(())
        };
        let mut reading = Reading::new(&self.options, self.progress, &mut keep);
        reading.columnar(table)?;
        self.notes.add(None, reading.builder.into_notes());
        entries.first().map_or(Ok(()), |entry| self.admit(&entry.graph, false))?;
        self.label(&mut entries).map(|()| entries)
    }

    fn build<T>(&mut self, make: impl FnOnce(&mut GraphBuilder) -> Result<T>) -> Result<T> {
        let mut builder = GraphBuilder::new(&self.options);
        let made = make(&mut builder)?;
        self.notes.add(None, builder.into_notes());
        Ok(made)
    }

    fn admit(&mut self, graph: &NamedGraph, is_unlabelled: bool) -> Result<()> {
        self.uniform.admit(graph, is_unlabelled, "an earlier one")
    }
}

fn rows(nodes: Option<&Arc<[String]>>, n: usize) -> Result<Arc<[String]>> {
    match nodes {
        None => numbered_nodes(n),
        Some(names) if names.len() == n => Ok(names.clone()),
        Some(names) => refuse!("nodes has {} names, but the matrix has {n} rows", names.len()),
    }
}
