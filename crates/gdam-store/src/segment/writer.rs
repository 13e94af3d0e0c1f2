//! Writing a segment. Graphs go straight to the sink; only their names wait on the heap.

use gdam_core::Laplacian;

use super::strings::{Key, StringsWriter};
use super::{Counts, Layout, Segment, Table};
use crate::Result;
use crate::part::Sink;

/// The nodes that a graph names, in the order of the store's numbers.
pub struct NodeList {
    bytes: Vec<u8>,
    /// The place in that order of each of the graph's own nodes, unless they are in it already.
    places: Option<Vec<Option<usize>>>,
}

impl NodeList {
    /// From the store's number for each of the graph's nodes. Fails with a node whose number
    /// another has too.
    pub fn new(numbers: &[usize]) -> Result<Self, usize> {
        let mut order: Vec<usize> = (0..numbers.len()).collect();
        order.sort_unstable_by_key(|&node| numbers[node]);
        if let Some(two) = order.windows(2).find(|two| numbers[two[0]] == numbers[two[1]]) {
            return Err(two[0]);
        }
        let places = (!numbers.is_sorted()).then(|| {
            let mut places = vec![None; order.len()];
            order.iter().enumerate().for_each(|(place, &node)| places[node] = Some(place));
            places
        });
        let bytes = order.iter().flat_map(|&node| (numbers[node] as u32).to_le_bytes()).collect();
        Ok(Self { bytes, places })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn keeps_order(&self) -> bool {
        self.places.is_none()
    }

    /// The bytes of a graph that is over its own nodes.
    pub fn encode(&self, graph: &Laplacian) -> gdam_core::Result<Vec<u8>> {
        Ok(match &self.places {
            None => super::encode(graph),
            Some(places) => super::encode(&graph.renumbered(places.len(), places)?),
        })
    }
}

pub struct SegmentWriter {
    before: Counts,
    graph_bytes: u64,
    records: Vec<u8>,
    tables: [StringsWriter; 4],
}

impl SegmentWriter {
    pub fn after(before: Counts) -> Self {
        Self { before, graph_bytes: 0, records: Vec::new(), tables: Default::default() }
    }

    pub fn has_graphs(&self) -> bool {
        !self.records.is_empty()
    }

    /// The store's number for a name that has been written here.
    pub fn find(&self, table: Table, name: Key) -> Option<usize> {
        Some(self.before.of(table) + self.tables[table as usize].find(name)?)
    }

    /// The store's number for a label or a node that no earlier segment has.
    pub fn number(&mut self, table: Table, name: Key) -> usize {
        self.before.of(table) + self.tables[table as usize].find_or_push(name)
    }

    pub fn push(
        &mut self,
        sink: &mut dyn Sink,
        id: &str,
        label: usize,
        node_list: &[u8],
        graph: &[u8],
    ) -> Result<()> {
        sink.write(graph)?;
        self.graph_bytes += graph.len() as u64;
        self.tables[Table::Ids as usize].push(id.as_bytes());
        let node_list = self.tables[Table::NodeLists as usize].find_or_push(Key::new(node_list));
        let fields =
            u128::from(self.graph_bytes) | (label as u128) << 64 | (node_list as u128) << 96;
        self.records.extend(fields.to_le_bytes());
        Ok(())
    }

    pub fn finish(self, sink: &mut dyn Sink, mut removed: Vec<u32>, level: u8) -> Result<Segment> {
        sink.write(&self.records)?;
        removed.sort_unstable();
        removed.iter().try_for_each(|index| sink.write(&index.to_le_bytes()))?;
        let [ids, labels, nodes, node_lists] = self.tables.map(|table| table.write(sink));
        let layout = Layout {
            level,
            graph_bytes: self.graph_bytes,
            removed: removed.len() as u32,
            tables: [ids?, labels?, nodes?, node_lists?],
        };
        Segment::new(layout, sink.seal()?, None, self.before)
    }
}
