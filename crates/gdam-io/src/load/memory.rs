//! Graphs from the arrays, tables and objects of a program.

use std::sync::Arc;

use super::{Loader, raw};
use crate::content::{Array, Content};
use crate::error::refuse;
use crate::graph::{Parts, Reading};
use crate::table::END_NAMES;
use crate::{
    Cause, Entry, GraphBuilder, NamedGraph, Negative, Real, Result, Table, named_nodes,
    numbered_nodes,
};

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

    /// A graph that was read before, with the direction and the signs that the options call for.
    pub fn graph(&mut self, graph: NamedGraph) -> Result<NamedGraph> {
        let NamedGraph { nodes, laplacian } = &graph;
        let keeps_signs = matches!(self.options.negative, None | Some(Negative::Keep));
        let directed = laplacian.is_directed();
        if self.options.direction().is_none_or(|wanted| wanted == directed)
            && (keeps_signs || !laplacian.is_signed())
        {
            return self.admit(&graph, false).map(|()| graph);
        }
        let made = self.network(nodes, laplacian.edges(), directed)?;
        let unseen = laplacian.unseen().iter().map(|&node| node as usize);
        Ok(NamedGraph { laplacian: made.laplacian.with_unseen(unseen)?, ..made })
    }

    /// The graphs of an array in row-major order, as of an `.npy` file: matrices, triangles or
    /// signals. A square is never signals.
    pub fn array<T: Real>(
        &mut self,
        nodes: Option<&Arc<[String]>>,
        shape: &[usize],
        values: &[T],
    ) -> Result<Vec<NamedGraph>> {
        let (content, builders) = (Content::Dense(Array::of_values(shape, values)), self.builders);
        let parts = self.parts(|reading| match shape {
            [rows, columns] if rows != columns => {
                raw::graphs_or_signals(content, builders, reading)
            }
            _ => reading.content(content),
        })?;
        let mut graphs: Vec<_> = parts.into_iter().map(|(_, graph)| graph).collect();
        let names = rows(nodes, graphs[0].nodes.len())?;
        graphs.iter_mut().for_each(|graph| graph.nodes = names.clone());
        self.admit(&graphs[0], nodes.is_none()).map(|()| graphs)
    }

    /// The labelled entries of a table, as of a file called `id` that has those columns. An entry
    /// that gets an empty ID so is left for the caller to name and label.
    pub fn table(&mut self, id: &str, table: &Table) -> Result<Vec<Entry>> {
        let (content, builders) = (Content::Table(table), self.builders);
        let has_ends =
            END_NAMES[0].iter().all(|end| table.columns.iter().any(|column| column.0 == *end));
        let parts = self.parts(|reading| match has_ends {
            true => reading.content(content),
            false => raw::graphs_or_signals(content, builders, reading),
        });
        let parts = match (parts, self.uniform.store_nodes.filter(|_| self.allows_empty)) {
            (Err(error), Some(nodes)) if matches!(error.cause(), Cause::NoRows(_)) => {
                vec![(
                    None,
                    self.build(|builder| builder.network(&named_nodes(nodes())?, [], false))?,
                )]
            }
            (parts, _) => parts?,
        };
        let mut entries: Vec<_> =
            parts.into_iter().map(|(part, graph)| Entry::of_part(id, part, graph)).collect();
        self.admit(&entries[0].graph, false)?;
        if !entries[0].id.is_empty() {
            self.label(&mut entries)?;
        }
        Ok(entries)
    }

    /// At least one graph.
    fn parts(&mut self, read: impl FnOnce(&mut Reading) -> Result<()>) -> Result<Parts> {
        let (parts, notes) = Reading::collect(&self.options, self.progress, read)?;
        self.notes.add(None, notes);
        Ok(parts)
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
