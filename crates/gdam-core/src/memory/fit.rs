//! What a geometry learns from the stored graphs.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use crate::geometry::Model;
use crate::{Error, Geometry, Result, Rows, View};

/// The version, padded so that the model's own bytes stay aligned.
const HEAD_BYTES: usize = Rows::ALIGNMENT;

/// A geometry, fitted to some graphs. Its size and its cost are bounded, however many they are.
///
/// It also serves graphs that come later, and those may have more nodes. Clones share the model.
#[derive(Clone)]
pub struct Fit {
    geometry: Geometry,
    pub(super) model: Arc<dyn Model>,
}

impl Fit {
    /// Fits `geometry` to the visible graphs, on all cores. Fails if there are none.
    pub fn new(view: View, geometry: Geometry) -> Result<Self> {
        view.visible().next().ok_or(Error::NoMemories)?;
        Ok(Self { geometry, model: (geometry.definition().fit)(view, geometry)?.into() })
    }

    /// The fit as bytes, to be saved.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&head(self.geometry)[..], &self.model.to_bytes()].concat()
    }

    /// A saved fit. `None` if another version of the geometry wrote it, or it is damaged: then
    /// the fit and its rows must be made again.
    pub fn from_bytes(geometry: Geometry, bytes: Bytes) -> Option<Self> {
        let body = bytes.starts_with(&head(geometry)).then(|| bytes.slice(HEAD_BYTES..))?;
        Some(Self { geometry, model: (geometry.definition().restore)(body, geometry)?.into() })
    }

    /// The geometry that was fitted.
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// √s, where the scale s is the median of d² over all pairs of memories or, above 64 memories,
    /// over a seeded sample of 2,016 pairs. If that is 0, the median of the non-zero d², or else 1.
    pub fn typical_distance(&self) -> f64 {
        self.model.typical_distance()
    }

    /// The size of each of the [`Rows`].
    pub fn row_bytes(&self) -> usize {
        self.model.row_bytes()
    }

    /// Writes the rows of the graphs in `range`, on all cores. Fails unless they fill `rows`.
    pub fn write_rows(&self, view: View, range: Range<usize>, rows: &mut [u8]) -> Result<()> {
        Error::check_length("a run of rows", range.len() * self.row_bytes(), rows.len())?;
        if range.end > view.labels.len() {
            return Err(Error::NoSuchMemory { index: range.end - 1, count: view.labels.len() });
        }
        rows.fill(0);
        self.model.write_rows(view, range, rows)
    }
}

fn head(geometry: Geometry) -> [u8; HEAD_BYTES] {
    let mut head = [0; HEAD_BYTES];
    head[..4].copy_from_slice(&geometry.definition().version.to_le_bytes());
    head
}

impl fmt::Debug for Fit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Fit").field("geometry", &self.geometry).finish_non_exhaustive()
    }
}
