//! All that a store holds, and look-ups across its segments.

use std::sync::Arc;

use gdam_core::{HIDDEN, Laplacian};

use crate::fitting::Fitted;
use crate::part::OUT_OF_BOUNDS;
use crate::segment::{Counts, Key, Segment, Table};
use crate::{Result, Settings};

/// Cheap to clone, because merging keeps the segments few.
#[derive(Clone)]
pub struct Contents {
    pub settings: Arc<Settings>,
    pub segments: Vec<Arc<Segment>>,
    /// How many of the graphs that are not removed have a negative weight.
    pub signed: usize,
    pub fitted: Option<Arc<Fitted>>,
}

impl Contents {
    pub fn empty(settings: Arc<Settings>) -> Self {
        Self { settings, segments: Vec::new(), signed: 0, fitted: None }
    }

    pub fn counts(&self) -> Counts {
        self.segments.last().map_or_else(Counts::default, |last| last.after)
    }

    /// The number of graphs that are not removed.
    pub fn len(&self) -> usize {
        self.counts().of(Table::Ids) - self.counts().removed
    }

    /// With those that only removed graphs name.
    pub fn node_count(&self) -> usize {
        self.counts().of(Table::Nodes)
    }

    /// The segment that has this number in a table.
    pub fn segment(&self, table: Table, number: usize) -> Result<&Segment> {
        let place = self.segments.partition_point(|segment| segment.after.of(table) <= number);
        let missing =
            gdam_core::Error::NoSuchMemory { index: number, count: self.counts().of(table) };
        Ok(self.segments.get(place).ok_or(missing)?)
    }

    pub fn name(&self, table: Table, number: usize) -> Result<&str> {
        self.segment(table, number)?.name(table, number)
    }

    /// The number of a label or a node.
    pub fn number(&self, table: Table, name: Key) -> Result<Option<usize>> {
        self.segments.iter().find_map(|segment| segment.find(table, name).transpose()).transpose()
    }

    /// The index of the graph that has this ID, and is not removed.
    pub fn find(&self, id: Key) -> Result<Option<usize>> {
        // Of the graphs that have had an ID, all but the latest are removed.
        let mut latest_first = self.segments.iter().rev();
        let latest = latest_first.find_map(|segment| segment.find(Table::Ids, id).transpose());
        match latest.transpose()? {
            Some(index) if !self.is_removed(index)? => Ok(Some(index)),
            _ => Ok(None),
        }
    }

    pub fn is_removed(&self, index: usize) -> Result<bool> {
        for segment in self.segments.iter().filter(|segment| segment.layout.removes()) {
            let number = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes) as usize;
            if segment.removed()?.binary_search_by_key(&index, number).is_ok() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether each graph is removed.
    pub fn removals(&self) -> Result<Vec<bool>> {
        let mut removed = vec![false; self.counts().of(Table::Ids)];
        for segment in &self.segments {
            for &index in segment.removed()? {
                match removed.get_mut(u32::from_le_bytes(index) as usize) {
                    Some(flag @ false) => *flag = true,
                    _ => return Err(segment.body.damaged(OUT_OF_BOUNDS)),
                }
            }
        }
        Ok(removed)
    }

    /// The number of each graph's label, or [`HIDDEN`] if it is removed.
    pub fn labels(&self) -> Result<Vec<usize>> {
        let removed = self.removals()?;
        let mut labels = Vec::with_capacity(removed.len());
        for segment in &self.segments {
            for index in segment.indices() {
                labels.push(if removed[index] { HIDDEN } else { segment.record(index)?.label });
            }
        }
        Ok(labels)
    }

    pub fn label(&self, index: usize) -> Result<usize> {
        Ok(self.segment(Table::Ids, index)?.record(index)?.label)
    }

    /// A graph over all the store's nodes.
    pub fn graph(&self, index: usize) -> Result<Laplacian> {
        let segment = self.segment(Table::Ids, index)?;
        segment.graph(index, self.settings.directed, Some(self.node_count()))
    }

    /// The size of the segments without their rows.
    pub fn body_bytes(&self) -> usize {
        self.segments.iter().map(|segment| segment.body.len()).sum()
    }
}
