//! Committing to a file: by appending to it or, when a compaction is due, by replacing it.

use std::fs::File;
use std::path::Path;

use gdam_core::Progress;

use super::Snapshot;
use super::appender::Appender;
use super::draft::Draft;
use super::header::Header;
use super::lock::{DRAFTS, Lock, resolve};
use crate::contents::Contents;
use crate::part::Sink;
use crate::{Error, Result, Store};

/// A file is also compacted once it has this many bytes more than twice those of its first commit.
const SLACK_BYTES: u64 = 1 << 20;

pub struct Writer {
    // It must be tidied away before the lock goes.
    output: Output,
    lock: Lock,
}

enum Output {
    /// The end of the store's own file.
    Tail(Appender<File>, Header, Trim),
    /// Another file, because the store is new or cannot be appended to.
    Draft { draft: Draft, is_new: bool },
}

/// Cuts off what lies beyond the last commit, from this writer or a killed one.
struct Trim {
    file: File,
    end: u64,
}

impl Drop for Trim {
    fn drop(&mut self) {
        // Windows cannot shorten a mapped file. The next commit writes over the rest.
        if cfg!(unix) && self.file.metadata().is_ok_and(|found| found.len() > self.end) {
            self.file.set_len(self.end).ok();
        }
    }
}

impl Writer {
    /// `before` is what the locked file holds, or else an empty store.
    pub fn new(lock: Lock, before: &Store) -> Result<Self> {
        let is_appendable =
            before.source().is_some() && !before.is_format_1() && !is_shared(lock.file()?);
        let output = if is_appendable {
            let (header, file) = (lock.header()?, lock.file()?);
            let copy = || file.try_clone().map_err(|cause| lock.error(cause));
            let trim = Trim { file: copy()?, end: header.latest.end };
            Output::Tail(Appender::new(lock.name.clone(), copy()?, header.latest), header, trim)
        } else {
            let is_new = before.contents().segments.is_empty();
            Output::Draft { draft: Draft::new(&lock, DRAFTS[0])?, is_new }
        };
        Ok(Self { output, lock })
    }

    pub fn sink(&mut self) -> &mut dyn Sink {
        match &mut self.output {
            Output::Tail(appender, ..) | Output::Draft { draft: Draft { appender, .. }, .. } => {
                appender
            }
        }
    }

    /// Commits `contents`, whose last segment may be one that went to the [`sink`](Self::sink).
    pub fn commit(
        self,
        mut contents: Contents,
        compacts: bool,
        progress: &Progress,
    ) -> Result<Store> {
        let Self { mut lock, output } = self;
        let fit = match &output {
            Output::Tail(_, header, _) if !(compacts || is_due(&contents, header)) => {
                contents.model()?.map(|(fit, _)| fit.clone())
            }
            _ => None,
        };
        let snapshot = match (output, fit) {
            (Output::Tail(mut appender, header, mut trim), Some(fit)) => {
                contents.merge(&mut appender, progress)?;
                contents.add_rows(&fit, &mut appender, progress)?;
                let (file, snapshot) = appender.finish(&contents)?;
                file.sync_data().map_err(|cause| lock.error(cause))?;
                trim.end = snapshot.end;
                header.advance(&file, snapshot).map_err(|cause| lock.error(cause))?;
                snapshot
            }
            (Output::Draft { mut draft, is_new: true }, _) if contents.is_compact()? => {
                contents = contents.refitted(&mut draft.appender, progress)?;
                draft.publish(&contents, &mut lock)?
            }
            (uncommitted, _) => {
                let mut draft = Draft::new(&lock, DRAFTS[1])?;
                contents = contents.rebuilt(&mut draft.appender, progress)?;
                drop(uncommitted);
                draft.publish(&contents, &mut lock)?
            }
        };
        Ok(lock.sourced(Store::of(contents), snapshot))
    }
}

fn is_due(contents: &Contents, header: &Header) -> bool {
    // The calibration is the last part of the first commit.
    let first = contents.fitted.as_ref().and_then(|fitted| fitted.calibration.extent());
    let first_end = first.map_or(0, |extent| extent.offset + extent.length);
    contents.has_drifted() || !header.is_intact || header.latest.end > 2 * first_end + SLACK_BYTES
}

/// Whether the file has another hard link, such as a backup's, which appending would change too.
fn is_shared(_file: &File) -> bool {
    #[cfg(unix)]
    return _file.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) > 1);
    #[cfg(not(unix))]
    false
}

impl Store {
    /// Writes the store to `path` as a fresh build of its graphs, replacing any file in one step.
    ///
    /// If this store has read or saved that file, and it has changed since, that is
    /// [`Error::Changed`] unless `overwrite` is set. The result remembers this save: keep it.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        overwrite: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let mut lock = Lock::new(path.as_ref(), progress)?;
        let (known, mut others): (Vec<_>, Vec<_>) =
            self.known_files.iter().cloned().partition(|(path, _)| *path == lock.path);
        let has_changed = |&(_, snapshot): &(_, Snapshot)| {
            lock.has_file() && !lock.header().is_ok_and(|header| header.latest == snapshot)
        };
        if !overwrite && known.iter().any(has_changed) {
            return Err(Error::Changed { path: path.as_ref().to_owned() });
        }
        // A store in memory keeps the new fit. A file may be too large for that.
        let kept = match self.source().is_none() && !self.contents().is_fresh()? {
            true => self.holding(self.contents().rebuilt_in_memory(progress)?),
            false => self.clone(),
        };
        let mut draft = Draft::new(&lock, DRAFTS[0])?;
        let written = match kept.contents().is_fresh()? {
            true => kept.contents().copy(&mut draft.appender, progress)?,
            false => kept.contents().rebuilt(&mut draft.appender, progress)?,
        };
        let snapshot = draft.publish(&written, &mut lock)?;
        let is_own_file =
            self.source().is_some_and(|(own, _)| resolve(own).is_ok_and(|own| own == lock.path));
        let saved = if is_own_file { lock.sourced(Self::of(written), snapshot) } else { kept };
        others.push((lock.path.clone(), snapshot));
        Ok(Self { known_files: others.into(), ..saved })
    }

    /// The store as it is, in the bytes of a file, for [`from_bytes`](Self::from_bytes).
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut appender = Appender::new("the data".into(), Vec::new(), Snapshot::START);
        let copy = self.contents().copy(&mut appender, Progress::unwatched())?;
        let (mut bytes, snapshot) = appender.finish(&copy)?;
        let header = snapshot.header();
        bytes[..header.len()].copy_from_slice(&header);
        Ok(bytes)
    }
}
