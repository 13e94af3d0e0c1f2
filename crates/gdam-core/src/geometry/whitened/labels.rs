//! The graphs that share a label.

use std::ops::Range;

use crate::HIDDEN;

/// The labels that more than one visible graph has, numbered from 0.
pub(super) struct Groups {
    /// Each graph's group, or `ALONE`. Empty if there are no groups.
    of: Vec<usize>,
    by_label: Vec<usize>,
    ranges: Vec<Range<usize>>,
}

const ALONE: usize = usize::MAX;

impl Groups {
    pub fn none() -> Self {
        Self { of: Vec::new(), by_label: Vec::new(), ranges: Vec::new() }
    }

    pub fn new(labels: &[usize]) -> Self {
        let mut by_label: Vec<_> = (0..labels.len()).filter(|&at| labels[at] != HIDDEN).collect();
        by_label.sort_by_key(|&at| labels[at]);
        let (mut groups, mut start) = (Self::none(), 0);
        for members in by_label.chunk_by(|&a, &b| labels[a] == labels[b]) {
            if members.len() > 1 {
                groups.of.resize(labels.len(), ALONE);
                members.iter().for_each(|&member| groups.of[member] = groups.ranges.len());
                groups.ranges.push(start..start + members.len());
            }
            start += members.len();
        }
        Self { by_label, ..groups }
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn of(&self, graph: usize) -> Option<usize> {
        self.of.get(graph).copied().filter(|&group| group != ALONE)
    }

    /// Ascending.
    pub fn members(&self, group: usize) -> &[usize] {
        &self.by_label[self.ranges[group].clone()]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[usize]> + Clone {
        self.ranges.iter().map(|range| &self.by_label[range.clone()])
    }
}
