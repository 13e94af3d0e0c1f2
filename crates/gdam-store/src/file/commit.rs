//! The end of a commit: a manifest that lists the store's parts, and a trailer that finds it.
//!
//! The types here, and those that they hold, are the format. Changing one makes a new version.

use std::sync::Arc;

use gdam_core::Bytes;
use serde::{Deserialize, Serialize};

use super::Snapshot;
use crate::contents::Contents;
use crate::fitting::{Basis, Fitted};
use crate::part::{Extent, Part};
use crate::segment::{Layout, Segment};
use crate::{Error, Result, Settings};

/// The manifest's length, the end of the commit before, the digest, and the checksum.
const TRAILER_BYTES: usize = 28;

/// The digest and the checksum, which the digest cannot cover.
pub const UNHASHED_BYTES: usize = 12;

/// Strings borrow from the file's bytes, so a false length cannot cause an allocation.
#[derive(Serialize, Deserialize)]
struct Manifest<'a> {
    geometry: &'a str,
    directed: bool,
    recipe: Vec<(&'a str, &'a str)>,
    signed: u32,
    /// With the body and the rows.
    segments: Vec<(Layout, Extent, Option<Extent>)>,
    /// With the fit and the calibration.
    fitted: Option<(Basis, Extent, Extent)>,
}

/// The manifest of `contents`, whose parts must all be saved in one file.
pub fn manifest(contents: &Contents) -> Result<Vec<u8>> {
    let extent = |part: &Part| part.extent().ok_or(Error::NoFile);
    let Settings { geometry, directed, recipe } = &*contents.settings;
    let segments = contents.segments.iter().map(|segment| {
        Ok((segment.layout, extent(&segment.body)?, segment.rows.as_ref().map(extent).transpose()?))
    });
    let manifest = Manifest {
        geometry: geometry.name(),
        directed: *directed,
        recipe: recipe.iter().map(|(name, value)| (&**name, &**value)).collect(),
        signed: contents.signed as u32,
        segments: segments.collect::<Result<_>>()?,
        fitted: match &contents.fitted {
            Some(fitted) => {
                Some((fitted.basis, extent(&fitted.fit)?, extent(&fitted.calibration)?))
            }
            None => None,
        },
    };
    bincode::serde::encode_to_vec(&manifest, bincode::config::standard())
        .map_err(|cause| Error::damaged("the store", cause))
}

/// A commit whose manifest and trailer match their checksum.
pub struct Commit<'a> {
    pub snapshot: Snapshot,
    /// Where the commit before it ends.
    pub start: u64,
    manifest: &'a [u8],
}

impl<'a> Commit<'a> {
    /// The commit that ends at `end`, if there is one.
    pub fn ending_at(file: &'a [u8], end: u64) -> Option<Self> {
        let file = file.get(..usize::try_from(end).ok()?)?;
        let (before, trailer) = file.split_last_chunk::<TRAILER_BYTES>()?;
        let (fields, checksum) = trailer.as_chunks();
        let [length, start, digest] = [0, 1, 2].map(|field| u64::from_le_bytes(fields[field]));
        let offset = (before.len() as u64).checked_sub(length)?;
        let is_whole = (Snapshot::START.end..=offset).contains(&start)
            && crc32fast::hash(&file[offset as usize..file.len() - 4]).to_le_bytes() == checksum;
        let manifest = &before[offset as usize..];
        is_whole.then_some(Self { snapshot: Snapshot { end, digest }, start, manifest })
    }

    /// Reads none of the parts.
    pub fn contents(&self, name: &Arc<str>, file: &Bytes) -> Result<Contents> {
        let damaged = |cause: &dyn ToString| Error::damaged(name, cause.to_string());
        let (manifest, _): (Manifest, _) =
            bincode::serde::borrow_decode_from_slice(self.manifest, bincode::config::standard())
                .map_err(|cause| damaged(&cause))?;
        let end = self.snapshot.end;
        let part = |extent: Extent| {
            Part::saved(name, file.slice(extent.offset.min(end) as usize..end as usize), extent)
        };
        let mut contents = Contents::empty(Arc::new(Settings {
            geometry: manifest.geometry.parse().map_err(|cause| damaged(&cause))?,
            directed: manifest.directed,
            recipe: manifest
                .recipe
                .iter()
                .map(|&(name, value)| (name.into(), value.into()))
                .collect(),
        }));
        contents.signed = manifest.signed as usize;
        for (layout, body, rows) in manifest.segments {
            let rows = rows.map(part).transpose()?;
            let segment = Segment::new(layout, part(body)?, rows, contents.counts())?;
            contents.segments.push(segment.into());
        }
        if let Some((basis, fit, calibration)) = manifest.fitted {
            contents.fitted = Some(Fitted::saved(basis, part(fit)?, part(calibration)?).into());
        }
        Ok(contents)
    }
}
