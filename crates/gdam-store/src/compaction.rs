//! Rewriting segments: merging the latest so that they stay few, and compacting all into one.

use std::borrow::Cow;
use std::sync::Arc;

use gdam_core::{HIDDEN, Progress};

use crate::Result;
use crate::contents::Contents;
use crate::nodes::{Shown, dead_nodes};
use crate::part::Sink;
use crate::segment::{Counts, Key, NodeList, Segment, SegmentWriter, Table};

/// This many segments of one level become one of the next. After c commits there are fewer than
/// 8 log₈ c segments, and each change has been copied at most log₈ c times.
const MERGED_AT_ONCE: usize = 8;

impl Contents {
    /// Merges the segments that the last one completes. No number changes. The first segment,
    /// which is most of the store, stays where it is.
    pub fn merge(&mut self, sink: &mut dyn Sink, progress: &Progress) -> Result<()> {
        let (mut first, mut level) = (self.segments.len().saturating_sub(1), 0);
        while first >= MERGED_AT_ONCE && level < u8::MAX {
            let peers = &self.segments[first + 1 - MERGED_AT_ONCE..first];
            if peers.iter().any(|peer| peer.layout.level != level) {
                break;
            }
            (first, level) = (first - peers.len(), level + 1);
        }
        if level > 0 {
            let merged = merged(&self.segments.split_off(first), level, sink, progress)?;
            self.segments.push(merged.into());
        }
        Ok(())
    }

    /// Whether [`compacted`](Self::compacted) would give the same segments.
    pub fn is_compact(&self) -> Result<bool> {
        Ok(self.segments.len() <= 1
            && self.counts().removed == 0
            && Shown::new(self, &[])?.keeps_numbers())
    }

    /// What a store that is built from these graphs holds before it is fitted: one segment, with
    /// nothing removed and the nodes numbered in the order shown.
    pub fn compacted(&self, sink: &mut dyn Sink, progress: &Progress) -> Result<Self> {
        let mut compact = Self::empty(self.settings.clone());
        if self.len() == 0 {
            return Ok(compact);
        }
        let (shown, labels) = (Shown::new(self, &dead_nodes(self)?)?, self.labels()?);
        let mut writer = SegmentWriter::after(Counts::default());
        for name in shown.names.iter() {
            writer.number(Table::Nodes, Key::new(name));
        }
        progress.expect(self.len());
        for segment in &self.segments {
            let mut last: Option<(usize, NodeList)> = None;
            for index in segment.indices().filter(|&index| labels[index] != HIDDEN) {
                let place = segment.record(index)?.node_list;
                let list = match last.take() {
                    Some((known, list)) if known == place => list,
                    _ => renumbered_list(segment, place, &shown)?,
                };
                let graph = match list.keeps_order() {
                    true => Cow::Borrowed(segment.graph_bytes(index)?),
                    false => {
                        list.encode(&segment.graph(index, self.settings.directed, None)?)?.into()
                    }
                };
                let label = Key::new(self.name(Table::Labels, labels[index])?);
                let label = writer.number(Table::Labels, label);
                writer.push(sink, segment.name(Table::Ids, index)?, label, list.bytes(), &graph)?;
                compact.signed += usize::from(segment.is_signed(index)?);
                last = Some((place, list));
                progress.advance(1)?;
            }
        }
        compact.segments.push(writer.finish(sink, Vec::new(), 0)?.into());
        Ok(compact)
    }
}

fn renumbered_list(segment: &Segment, place: usize, shown: &Shown) -> Result<NodeList> {
    let numbers = segment.node_numbers(place)?.into_iter().map(|node| shown.places[node]);
    let list = numbers.collect::<Option<Vec<_>>>().and_then(|list| NodeList::new(&list).ok());
    list.ok_or_else(|| segment.body.damaged("a graph names a node that the store lacks"))
}

fn merged(
    segments: &[Arc<Segment>],
    level: u8,
    sink: &mut dyn Sink,
    progress: &Progress,
) -> Result<Segment> {
    let (mut writer, mut removed) = (SegmentWriter::after(segments[0].before), Vec::new());
    for segment in segments {
        for table in [Table::Labels, Table::Nodes] {
            for number in segment.numbers(table) {
                if writer.number(table, Key::new(segment.name(table, number)?)) != number {
                    return Err(segment.body.damaged("it has a name twice"));
                }
            }
        }
        for index in segment.indices() {
            progress.check()?;
            let (id, record) = (segment.name(Table::Ids, index)?, segment.record(index)?);
            let list = segment.node_list(record.node_list)?.as_flattened();
            writer.push(sink, id, record.label, list, segment.graph_bytes(index)?)?;
        }
        removed.extend(segment.removed()?.iter().copied().map(u32::from_le_bytes));
    }
    writer.finish(sink, removed, level)
}
