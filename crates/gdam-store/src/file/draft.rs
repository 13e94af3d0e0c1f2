//! A new file that takes a store's place in one step.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::Snapshot;
use super::appender::{Appender, Medium};
use super::lock::{Lock, beside};
use crate::Result;
use crate::contents::Contents;

/// A hidden file beside the store, which is deleted unless it is published.
pub struct Draft {
    pub appender: Appender<File>,
    path: Temporary,
}

struct Temporary(PathBuf);

impl Drop for Temporary {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
    }
}

impl Draft {
    pub fn new(lock: &Lock, extension: &str) -> Result<Self> {
        let path = Temporary(beside(&lock.path, extension));
        let file = create_like(&path.0, lock.file().ok()).map_err(|cause| lock.error(cause))?;
        Ok(Self { appender: Appender::new(lock.name.clone(), file, Snapshot::START), path })
    }

    /// Commits `contents`, whose parts are in this file, and renames it over the store.
    pub fn publish(self, contents: &Contents, lock: &mut Lock) -> Result<Snapshot> {
        let (mut file, snapshot) = self.appender.finish(contents)?;
        lock.close_unless_locked();
        let mut publish = || {
            file.append(0, &snapshot.header())?;
            file.sync_all()?;
            // Unlike most ways to persist a temporary file, this replaces an open one on Windows.
            fs::rename(&self.path.0, &lock.path)
        };
        publish().map_err(|cause| lock.error(cause))?;
        // Makes the rename itself durable. Not every system lets a folder be synced.
        lock.path.parent().and_then(|folder| File::open(folder).ok()?.sync_all().ok());
        Ok(snapshot)
    }
}

/// A new file with the permissions, the owner and the group of `old`, if there is one.
fn create_like(path: &Path, old: Option<&File>) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    match old {
        #[cfg(unix)]
        Some(old) => {
            use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

            let (file, old) = (options.mode(0o600).open(path)?, old.metadata()?);
            // Only root may give a file away, but any member of its group can keep that.
            fchown(&file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&file, None, Some(old.gid())))
                .ok();
            // Another group gets no more than everybody has.
            let keeps_group = file.metadata()?.gid() == old.gid();
            let allowed = if keeps_group { !0 } else { !0o070 | (old.mode() & 0o007) << 3 };
            file.set_permissions(PermissionsExt::from_mode(old.mode() & allowed))?;
            Ok(file)
        }
        _ => options.open(path),
    }
}
