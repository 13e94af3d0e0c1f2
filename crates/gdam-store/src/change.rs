//! The graphs that an edit adds and removes, on their way to being a segment.

use std::sync::Arc;

use foldhash::HashSet;
use gdam_core::Progress;
use rayon::prelude::*;

use crate::contents::Contents;
use crate::part::Sink;
use crate::segment::{Key, NodeList, SegmentWriter, Table};
use crate::{Entry, Error, Result, node_order};

/// Below this many edges, a batch is not worth sharing out among the cores.
const EDGES_PER_TASK: usize = 1 << 16;

pub struct Change {
    /// The segments from before the edit, with the settings and the count of signed graphs of now.
    pub contents: Contents,
    writer: SegmentWriter,
    removed: HashSet<u32>,
}

impl Change {
    pub fn new(contents: Contents) -> Self {
        let writer = SegmentWriter::after(contents.counts());
        Self { contents, writer, removed: HashSet::default() }
    }

    pub fn adds(&self) -> bool {
        self.writer.has_graphs()
    }

    pub fn is_empty(&self) -> bool {
        !self.adds() && self.removed.is_empty()
    }

    pub fn add(
        &mut self,
        entries: &[Entry],
        replace: bool,
        sink: &mut dyn Sink,
        progress: &Progress,
    ) -> Result<()> {
        let mut lists: Vec<Arc<NodeList>> = Vec::with_capacity(entries.len());
        for (place, entry) in entries.iter().enumerate() {
            progress.check()?;
            self.check(entry)?;
            lists.push(match lists.last() {
                Some(last) if entries[place - 1].nodes == entry.nodes => last.clone(),
                _ => self.node_list(entry)?.into(),
            });
        }
        let edges: usize = entries.iter().map(|entry| entry.graph.edge_count() + 1).sum();
        let encoded = entries
            .par_iter()
            .zip(&lists)
            .with_min_len(EDGES_PER_TASK.saturating_mul(entries.len()) / edges.max(1))
            .map(|(entry, list)| progress.check().and_then(|()| list.encode(&entry.graph)))
            .collect::<Result<Vec<_>, _>>()?;
        for ((entry, list), bytes) in entries.iter().zip(lists).zip(encoded) {
            progress.check()?;
            let label = self.make_room(entry, replace)?;
            self.writer.push(sink, &entry.id, label, list.bytes(), &bytes)?;
            self.contents.signed += usize::from(entry.graph.is_signed());
        }
        Ok(())
    }

    pub fn remove(&mut self, id: &str) -> Result<()> {
        let found = self.contents.find(Key::new(id))?;
        self.remove_index(found.ok_or_else(|| Error::UnknownId { id: id.to_owned() })?)
    }

    /// The contents after the change.
    pub fn finish(self, sink: &mut dyn Sink) -> Result<Contents> {
        let is_empty = self.is_empty();
        let Self { mut contents, writer, removed } = self;
        if !is_empty {
            contents.segments.push(writer.finish(sink, Vec::from_iter(removed), 0)?.into());
        }
        Ok(contents)
    }

    fn check(&self, Entry { id, nodes, graph, .. }: &Entry) -> Result<()> {
        let refused = |cause| Error::Graph { id: id.clone(), cause };
        if graph.is_directed() != self.contents.settings.directed {
            return Err(Error::Direction { id: id.clone(), directed: graph.is_directed() });
        }
        if nodes.len() != graph.node_count() {
            let (what, expected, found) = ("the list of names", graph.node_count(), nodes.len());
            return Err(refused(gdam_core::Error::Length { what, expected, found }));
        }
        self.contents.settings.geometry.scale_of(graph).map(drop).map_err(refused)
    }

    /// New nodes are numbered in the order shown, so that most stores are compact as they are built.
    fn node_list(&mut self, Entry { id, nodes, .. }: &Entry) -> Result<NodeList> {
        let (mut numbers, mut new) = (vec![0; nodes.len()], Vec::new());
        for (node, name) in nodes.iter().enumerate() {
            let name = Key::new(name);
            match self.writer.find(Table::Nodes, name) {
                Some(number) => numbers[node] = number,
                None => match self.contents.number(Table::Nodes, name)? {
                    Some(number) => numbers[node] = number,
                    None => new.push(node),
                },
            }
        }
        new.sort_by(|&a, &b| node_order(&nodes[a], &nodes[b]));
        for node in new {
            numbers[node] = self.writer.number(Table::Nodes, Key::new(&nodes[node]));
        }
        NodeList::new(&numbers)
            .map_err(|node| Error::RepeatedNode { id: id.clone(), node: nodes[node].clone() })
    }

    /// Removes the graph that `entry` replaces, if any, and gives the number of its label.
    fn make_room(&mut self, Entry { id, label, .. }: &Entry, replace: bool) -> Result<usize> {
        let key = Key::new(id);
        if self.writer.find(Table::Ids, key).is_some() {
            return Err(Error::RepeatedId { id: id.clone() });
        }
        let stored = self.contents.find(key)?;
        if let Some(index) = stored.filter(|&index| !self.removed.contains(&(index as u32))) {
            if !replace {
                return Err(Error::AlreadyStored { id: id.clone() });
            }
            self.remove_index(index)?;
            if label.is_none() {
                return self.contents.label(index);
            }
        }
        let label = label.as_ref().map_or(key, Key::new);
        let known = self.contents.number(Table::Labels, label)?;
        Ok(known.unwrap_or_else(|| self.writer.number(Table::Labels, label)))
    }

    fn remove_index(&mut self, index: usize) -> Result<()> {
        let is_signed = self.contents.segment(Table::Ids, index)?.is_signed(index)?;
        if self.removed.insert(index as u32) && is_signed {
            self.contents.signed = self.contents.signed.saturating_sub(1);
        }
        Ok(())
    }
}
