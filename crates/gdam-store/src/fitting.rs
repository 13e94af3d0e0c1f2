//! The fit, the rows and the calibration: making them, and knowing when they are out of date.

use std::sync::{Arc, OnceLock};

use gdam_core::{Calibration, Fit, Index, Progress, Rows};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::contents::Contents;
use crate::nodes::dead_nodes;
use crate::part::{Heap, Part, Sink};
use crate::search::Searchable;
use crate::segment::{Segment, Table};

/// A store is fitted again once its graphs or its nodes have changed by more than one in this many.
const REFIT_SHARE: usize = 8;

/// A store within both limits is fitted again after any change. That is cheap, and each of so few
/// graphs counts.
const SMALL_GRAPHS: usize = 64;
const SMALL_BYTES: usize = 8 << 20;

/// Rows are computed in batches of about this size.
const ROW_BATCH_BYTES: usize = 16 << 20;

/// What a store held at its last compaction.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Basis {
    graphs: u64,
    nodes: u64,
    has_signed: bool,
}

pub struct Fitted {
    pub basis: Basis,
    pub fit: Part,
    pub calibration: Part,
    /// `None` inside if another version wrote either.
    decoded: OnceLock<Option<(Fit, Calibration)>>,
}

impl Fitted {
    pub fn saved(basis: Basis, fit: Part, calibration: Part) -> Self {
        Self { basis, fit, calibration, decoded: OnceLock::new() }
    }

    /// The same, with its parts in `sink`.
    pub fn copy(&self, sink: &mut dyn Sink, progress: &Progress) -> Result<Self> {
        let (fit, calibration) =
            (self.fit.copy(sink, progress)?, self.calibration.copy(sink, progress)?);
        Ok(Self { basis: self.basis, fit, calibration, decoded: self.decoded.clone() })
    }
}

impl Contents {
    /// The fit and its calibration, if there are any and their versions are the current ones.
    pub fn model(&self) -> Result<Option<&(Fit, Calibration)>> {
        let Some(fitted) = &self.fitted else { return Ok(None) };
        let decode = || {
            let bytes = |part: &Part| part.whole(Progress::unwatched());
            let fit = Fit::from_bytes(self.settings.geometry, bytes(&fitted.fit)?);
            Ok(fit.zip(Calibration::from_bytes(&bytes(&fitted.calibration)?)))
        };
        Ok(crate::store::cached(&fitted.decoded, decode)?.as_ref())
    }

    /// How many graphs have been added and removed since the fit. `None` without one.
    pub fn changes(&self) -> Option<usize> {
        let (counts, basis) = (self.counts(), self.fitted.as_ref()?.basis);
        Some(counts.of(Table::Ids).saturating_sub(basis.graphs as usize) + counts.removed)
    }

    /// Whether the graphs are too far from those of the fit, or there is none.
    pub fn has_drifted(&self) -> bool {
        let (Some(fitted), Some(changes)) = (&self.fitted, self.changes()) else { return true };
        let Basis { graphs, nodes, has_signed } = fitted.basis;
        let is_small = self.len() <= SMALL_GRAPHS && self.body_bytes() <= SMALL_BYTES;
        changes > if is_small { 0 } else { graphs as usize / REFIT_SHARE }
            || self.node_count().saturating_sub(nodes as usize) > nodes as usize / REFIT_SHARE
            || (self.signed > 0 && !has_signed)
    }

    /// Whether this is what a store that is built from these graphs holds.
    pub fn is_fresh(&self) -> Result<bool> {
        Ok(self.changes() == Some(0) && self.model()?.is_some())
    }

    /// What a store that is built from these graphs holds, in `sink`.
    pub fn rebuilt(&self, sink: &mut dyn Sink, progress: &Progress) -> Result<Self> {
        self.compacted(sink, progress)?.refitted(sink, progress)
    }

    /// The same on the heap, which takes no copy if the graphs are compact already.
    pub fn rebuilt_in_memory(&self, progress: &Progress) -> Result<Self> {
        match self.is_compact()? {
            true => self.clone().refitted(&mut Heap::default(), progress),
            false => self.rebuilt(&mut Heap::default(), progress),
        }
    }

    /// Fits, computes every row, and calibrates.
    pub fn refitted(mut self, sink: &mut dyn Sink, progress: &Progress) -> Result<Self> {
        if self.len() == 0 {
            return Ok(self);
        }
        let searchable = Searchable::new(&self, dead_nodes(&self)?.len())?;
        let view = searchable.view(progress);
        let fit = Fit::new(view, self.settings.geometry)?;
        self.forget_fit();
        self.add_rows(&fit, sink, progress)?;
        let rows = self.rows(&fit, progress)?;
        let calibration = Calibration::new(&Index::new(view, &fit, &rows)?)?;
        let basis = Basis {
            graphs: self.counts().of(Table::Ids) as u64,
            nodes: self.node_count() as u64,
            has_signed: self.signed > 0,
        };
        let saved_fit = sink.part(&fit.to_bytes())?;
        let (saved_calibration, decoded) =
            (sink.part(&calibration.to_bytes())?, Some((fit, calibration)).into());
        let fitted = Fitted { basis, fit: saved_fit, calibration: saved_calibration, decoded };
        self.fitted = Some(fitted.into());
        Ok(self)
    }

    pub fn forget_fit(&mut self) {
        self.fitted = None;
        self.segments.iter_mut().for_each(|segment| Arc::make_mut(segment).rows = None);
    }

    pub fn has_rows(&self) -> bool {
        self.segments.iter().all(|segment| segment.rows.is_some() || segment.indices().is_empty())
    }

    /// Computes the missing rows under `fit`, at a cost that does not grow with the other graphs.
    pub fn add_rows(&mut self, fit: &Fit, sink: &mut dyn Sink, progress: &Progress) -> Result<()> {
        let batch = (ROW_BATCH_BYTES / fit.row_bytes().max(1)).max(rayon::current_num_threads());
        let mut bytes = Vec::new();
        for place in 0..self.segments.len() {
            let indices = self.segments[place].indices();
            if self.segments[place].rows.is_some() || indices.is_empty() {
                continue;
            }
            for start in indices.clone().step_by(batch) {
                let window = Searchable::window(self, start..indices.end.min(start + batch))?;
                let view = window.view(progress);
                bytes.resize(view.labels.len() * fit.row_bytes(), 0);
                fit.write_rows(view, 0..view.labels.len(), &mut bytes)?;
                sink.write(&bytes)?;
            }
            Arc::make_mut(&mut self.segments[place]).rows = Some(sink.seal()?);
        }
        Ok(())
    }

    /// All the rows, checked.
    pub fn rows(&self, fit: &Fit, progress: &Progress) -> Result<Rows> {
        let mut rows = Rows::empty(fit);
        for segment in &self.segments {
            if let Some(part) = &segment.rows {
                let pushed = rows.push(segment.indices().len(), part.whole(progress)?);
                pushed.map_err(|cause| part.damaged(cause))?;
            }
        }
        Ok(rows)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        let segments = self.segments.iter();
        let of_segments =
            segments.flat_map(|segment| [&segment.body].into_iter().chain(&segment.rows));
        of_segments.chain(self.fitted.iter().flat_map(|fitted| [&fitted.fit, &fitted.calibration]))
    }

    /// The same contents, with all their parts in `sink`.
    pub fn copy(&self, sink: &mut dyn Sink, progress: &Progress) -> Result<Self> {
        let mut copy = self.clone();
        for segment in &mut copy.segments {
            let Segment { body, rows, .. } = Arc::make_mut(segment);
            for part in [body].into_iter().chain(rows) {
                *part = part.copy(sink, progress)?;
            }
        }
        if let Some(fitted) = &mut copy.fitted {
            *fitted = fitted.copy(sink, progress)?.into();
        }
        Ok(copy)
    }
}
