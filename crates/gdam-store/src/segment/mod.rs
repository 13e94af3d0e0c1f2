//! One change to a store, or several merged: new graphs, labels and nodes, and removals.
//!
//! Graphs, labels and nodes are numbered on from those of the segments before.

mod graph;
mod strings;
mod writer;

use std::ops::Range;

use gdam_core::{Laplacian, MAX_NODES};
use serde::{Deserialize, Serialize};

use self::graph::encode;
pub use self::strings::Key;
use self::strings::{Shape, Strings};
pub use self::writer::{NodeList, SegmentWriter};
use crate::Result;
use crate::part::{OUT_OF_BOUNDS, Part};

/// Graphs and labels have numbers of 32 bits.
const MAX_GRAPHS: usize = u32::MAX as usize - 1;

const RECORD_BYTES: usize = 16;

/// A segment's tables of strings, in the order in which they are written.
#[derive(Clone, Copy)]
pub enum Table {
    Ids,
    Labels,
    Nodes,
    /// Each distinct list of the nodes that a graph names: ascending numbers of four bytes.
    NodeLists,
}

/// How many strings each [`Table`] has in some segments together, and how many graphs they remove.
#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    strings: [usize; 4],
    pub removed: usize,
}

impl Counts {
    pub fn of(self, table: Table) -> usize {
        self.strings[table as usize]
    }
}

/// The sizes of what a segment's body holds.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Layout {
    /// How many times its contents have been merged.
    pub level: u8,
    graph_bytes: u64,
    removed: u32,
    tables: [Shape; 4],
}

impl Layout {
    pub fn removes(&self) -> bool {
        self.removed > 0
    }
}

/// What a segment knows of a graph, besides its ID.
pub struct Record {
    /// Where its bytes end.
    end: u64,
    pub label: usize,
    /// Its place in the segment's [`Table::NodeLists`].
    pub node_list: usize,
}

#[derive(Clone)]
pub struct Segment {
    pub layout: Layout,
    /// The graphs, their records, the removed indices and the tables.
    pub body: Part,
    /// The graphs' rows under the store's fit, once they have been computed.
    pub rows: Option<Part>,
    /// The counts of the segments before this one.
    pub before: Counts,
    /// The counts with this one.
    pub after: Counts,
    table_starts: [usize; 4],
}

impl Segment {
    pub fn new(layout: Layout, body: Part, rows: Option<Part>, before: Counts) -> Result<Self> {
        let graphs = u64::from(layout.tables[Table::Ids as usize].count);
        let arrays = RECORD_BYTES as u64 * graphs + 4 * u64::from(layout.removed);
        let mut end = layout.graph_bytes.saturating_add(arrays);
        let table_starts = layout.tables.map(|shape| {
            let start = end;
            end = end.saturating_add(shape.bytes());
            start as usize
        });
        let after = Counts {
            strings: std::array::from_fn(|table| {
                before.strings[table].saturating_add(layout.tables[table].count as usize)
            }),
            removed: before.removed.saturating_add(layout.removed as usize),
        };
        if end != body.len() as u64 || after.removed > after.of(Table::Ids) {
            return Err(body.damaged("a segment does not have the size that it claims"));
        }
        for (table, unit, limit) in
            [(Table::Ids, "graphs", MAX_GRAPHS), (Table::Nodes, "nodes", MAX_NODES)]
        {
            let (what, found) = ("a store", after.of(table));
            if found > limit {
                return Err(gdam_core::Error::TooLarge { what, unit, found, limit }.into());
            }
        }
        Ok(Self { layout, body, rows, before, after, table_starts })
    }

    /// The store's numbers for the strings of a table here.
    pub fn numbers(&self, table: Table) -> Range<usize> {
        self.before.of(table)..self.after.of(table)
    }

    /// The store's indices of the graphs here.
    pub fn indices(&self) -> Range<usize> {
        self.numbers(Table::Ids)
    }

    /// The string that has one of the segment's [`numbers`](Self::numbers).
    pub fn name(&self, table: Table, number: usize) -> Result<&str> {
        self.strings(table).name(number - self.before.of(table))
    }

    /// The highest number that a string has here.
    pub fn find(&self, table: Table, key: Key) -> Result<Option<usize>> {
        Ok(self.strings(table).find(key)?.map(|place| self.before.of(table) + place))
    }

    /// The indices of the graphs that the segment removes, ascending.
    pub fn removed(&self) -> Result<&[[u8; 4]]> {
        let end = self.table_starts[0];
        Ok(self.body.get(end - 4 * self.layout.removed as usize..end)?.as_chunks().0)
    }

    /// The record of one of the segment's [`indices`](Self::indices).
    #[inline]
    pub fn record(&self, index: usize) -> Result<Record> {
        let (start, place) = (self.layout.graph_bytes as usize, index - self.indices().start);
        let fields = u128::from_le_bytes(self.body.item::<RECORD_BYTES>(start, place)?);
        let (end, label, node_list) = (fields as u64, (fields >> 64) as u32, (fields >> 96) as u32);
        let record = Record { end, label: label as usize, node_list: node_list as usize };
        if end > self.layout.graph_bytes
            || record.label >= self.after.of(Table::Labels)
            || record.node_list >= self.numbers(Table::NodeLists).len()
        {
            return Err(self.body.damaged(OUT_OF_BOUNDS));
        }
        Ok(record)
    }

    /// The nodes of a [`Record::node_list`].
    pub fn node_list(&self, place: usize) -> Result<&[[u8; 4]]> {
        let (nodes, rest) = self.strings(Table::NodeLists).get(place)?.as_chunks();
        if !rest.is_empty() || nodes.len() > self.after.of(Table::Nodes) {
            return Err(self.body.damaged(OUT_OF_BOUNDS));
        }
        Ok(nodes)
    }

    /// The same as numbers, checked to ascend and to be nodes of the store.
    pub fn node_numbers(&self, place: usize) -> Result<Vec<usize>> {
        let list = self.node_list(place)?.iter();
        let numbers: Vec<_> = list.map(|&node| u32::from_le_bytes(node) as usize).collect();
        if !numbers.is_sorted_by(|a, b| a < b)
            || numbers.last() >= Some(&self.after.of(Table::Nodes))
        {
            return Err(self.body.damaged("a list of nodes is out of order"));
        }
        Ok(numbers)
    }

    pub fn graph_bytes(&self, index: usize) -> Result<&[u8]> {
        self.body.get(self.graph_start(index)?..self.record(index)?.end as usize)
    }

    pub fn is_signed(&self, index: usize) -> Result<bool> {
        let [first_byte] = self.body.item(self.graph_start(index)?, 0)?;
        Ok(graph::is_signed(first_byte))
    }

    /// A graph over all `nodes` of the store or, without that, over the nodes of its list.
    pub fn graph(&self, index: usize, directed: bool, nodes: Option<usize>) -> Result<Laplacian> {
        let list = self.node_list(self.record(index)?.node_list)?;
        let (bytes, named) = (self.graph_bytes(index)?, list.len() as u32);
        let decoded = match nodes.filter(|&nodes| nodes != list.len()) {
            None => graph::decode(bytes, directed, named, list.len(), |node| node),
            Some(nodes) => graph::decode(bytes, directed, named, nodes, |node| {
                u32::from_le_bytes(list[node as usize])
            }),
        };
        decoded.or_else(|cause| {
            Err(self.body.damaged(format!("graph {:?}: {cause}", self.name(Table::Ids, index)?)))
        })
    }

    fn graph_start(&self, index: usize) -> Result<usize> {
        let is_first = index == self.indices().start;
        Ok(if is_first { 0 } else { self.record(index - 1)?.end as usize })
    }

    fn strings(&self, table: Table) -> Strings<'_> {
        let (start, shape) =
            (self.table_starts[table as usize], self.layout.tables[table as usize]);
        Strings { part: &self.body, start, shape }
    }
}
