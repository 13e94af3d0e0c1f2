//! What a scan reads of each graph.

use std::ops::Range;

use aligned_vec::AVec;
use bytes::Bytes;

use crate::{Error, Fit, Result, View};

/// A row of bytes for each graph of a [`View`], in runs that are owned or mapped from a file.
///
/// A row depends on its graph and the [`Fit`] alone, so more graphs are one more run.
#[derive(Debug, Clone)]
pub struct Rows {
    width: usize,
    runs: Vec<(Range<usize>, Bytes)>,
}

impl Rows {
    /// Scans are fastest on runs that start at a multiple of this.
    pub const ALIGNMENT: usize = 64;

    /// No rows yet, of the width that `fit` gives them.
    pub fn empty(fit: &Fit) -> Self {
        Self { width: fit.row_bytes(), runs: Vec::new() }
    }

    /// The rows of all the graphs of `view`.
    pub fn new(view: View, fit: &Fit) -> Result<Self> {
        let mut rows = Self::empty(fit);
        rows.extend(view, fit)?;
        Ok(rows)
    }

    /// Computes the rows of the graphs of `view` that have none yet.
    pub fn extend(&mut self, view: View, fit: &Fit) -> Result<()> {
        let range = self.len()..view.labels.len().max(self.len());
        let mut bytes = AVec::<u8>::new(Self::ALIGNMENT);
        bytes.resize(range.len() * self.width, 0);
        fit.write_rows(view, range.clone(), &mut bytes)?;
        self.push(range.len(), Bytes::from_owner(bytes))
    }

    /// Appends `count` rows that [`Fit::write_rows`] wrote. Fails if `bytes` has another length.
    pub fn push(&mut self, count: usize, bytes: Bytes) -> Result<()> {
        Error::check_length("a run of rows", count.saturating_mul(self.width), bytes.len())?;
        if count > 0 {
            self.runs.push((self.len()..self.len() + count, bytes));
        }
        Ok(())
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.0.end)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The bytes in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The graphs of each run, and their rows.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = (Range<usize>, &[u8])> + Clone {
        self.runs.iter().map(|(range, bytes)| (range.clone(), &bytes[..]))
    }

    /// The row of one graph, which must be below [`len`](Self::len).
    #[inline]
    pub fn row(&self, index: usize) -> &[u8] {
        let (range, bytes) = &self.runs[self.runs.partition_point(|run| run.0.end <= index)];
        &bytes[(index - range.start) * self.width..][..self.width]
    }
}
