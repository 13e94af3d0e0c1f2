//! Taking turns at writing a store.
//!
//! The lock is on a hidden file beside the store. So it also covers a store that is not there yet,
//! and on Windows, where a lock keeps readers out, it is over no bytes that they read.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use gdam_core::Progress;
use same_file::Handle;

use super::header::Header;
use super::{Opened, Snapshot, name_of};
use crate::{Error, Result, Store};

/// The most symbolic links that are followed in a row.
const MAX_LINKS: usize = 40;

/// The first release locks the store itself, and so may a backup script.
const LOCKS_THE_STORE: bool = cfg!(unix);

/// The lock's file cannot be opened in the moment in which another writer makes or deletes it.
const OPEN_ATTEMPTS: usize = 16;

const LONGEST_PAUSE: Duration = Duration::from_millis(8);

const TURN: &str = "gdam-lock";

/// The hidden files that a writer may make. They are its own while it has the lock.
pub const DRAFTS: [&str; 2] = ["gdam-tmp", "gdam-tmp2"];

/// A writer's turn. Dropping it lets the next one in.
pub struct Lock {
    pub name: Arc<str>,
    given_path: PathBuf,
    /// With links resolved, so that the store is replaced and not a link to it.
    pub path: PathBuf,
    store: Option<Held>,
    _turn: Held,
}

/// A locked file.
struct Held(Handle);

impl Drop for Held {
    fn drop(&mut self) {
        // Closing the file would not do while it is mapped.
        self.0.as_file().unlock().ok();
    }
}

impl Lock {
    /// Waits until the other writers are done, or the work is cancelled.
    pub fn new(given_path: &Path, progress: &Progress) -> Result<Self> {
        let at = Error::at(given_path);
        let path = resolve(given_path).map_err(&at)?;
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(at(io::Error::other("not a regular file")));
        }
        let turn_path = beside(&path, TURN);
        let _turn =
            wait(progress, || hold(open_turn(&turn_path)?, &turn_path, true))?.map_err(&at)?;
        let (name, given_path) = (name_of(given_path), given_path.to_owned());
        let mut lock = Self { name, given_path, path, store: None, _turn };
        let attempt = || hold(open_to_write(&lock.path)?, &lock.path, LOCKS_THE_STORE);
        lock.store = match wait(progress, attempt)? {
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            held => Some(held.map_err(&at)?),
        };
        for draft in DRAFTS {
            fs::remove_file(beside(&lock.path, draft)).ok();
        }
        Ok(lock)
    }

    pub fn has_file(&self) -> bool {
        self.store.is_some()
    }

    pub fn file(&self) -> Result<&File> {
        let missing = || self.error(io::Error::new(ErrorKind::NotFound, "no such file"));
        Ok(self.store.as_ref().ok_or_else(missing)?.0.as_file())
    }

    /// Of the file systems of Windows, only NTFS can replace a file that is open.
    pub fn close_unless_locked(&mut self) {
        self.store.take_if(|_| !LOCKS_THE_STORE);
    }

    pub fn header(&self) -> Result<Header> {
        Header::read(&self.name, self.file()?)
    }

    /// The store as it is now: `known`, if that is still so.
    pub fn read(&self, known: Option<&Store>) -> Result<Store> {
        let header = self.header()?;
        let is_current = |store: &&Store| {
            store.source().is_some_and(|(_, snapshot)| snapshot == header.latest)
                && store.contents().parts().all(|part| part.extent().is_some())
                && self.file().is_ok_and(|file| {
                    file.metadata().is_ok_and(|found| found.len() >= header.latest.end)
                })
        };
        match known.filter(is_current) {
            Some(store) => Ok(store.clone()),
            None => Opened::mapped(&self.given_path, self.file()?)?.latest(),
        }
    }

    /// Makes `store` a snapshot of this file.
    pub fn sourced(&self, store: Store, snapshot: Snapshot) -> Store {
        super::sourced(store, &self.given_path, self.path.clone(), snapshot)
    }

    pub fn error(&self, cause: io::Error) -> Error {
        Error::at(&self.given_path)(cause)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A writer that then gets the lock on the deleted file sees that it is gone.
        fs::remove_file(beside(&self.path, TURN)).ok();
    }
}

/// The path of a hidden file beside the store.
pub fn beside(store: &Path, extension: &str) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.extend([store.file_name().unwrap_or_default(), ".".as_ref(), extension.as_ref()]);
    store.with_file_name(name)
}

/// The absolute path without links, also of a file that is not there.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { break };
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    path.canonicalize()
}

fn open_turn(path: &Path) -> io::Result<File> {
    let attempt = || match File::create_new(path) {
        Ok(file) => {
            // It is empty, and other users must be able to lock it, even after a kill.
            #[cfg(unix)]
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666)).ok();
            Ok(file)
        }
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => open_to_write(path),
        Err(cause) => Err(cause),
    };
    for _ in 1..OPEN_ATTEMPTS {
        match attempt() {
            Ok(file) => return Ok(file),
            Err(_) => std::thread::sleep(LONGEST_PAUSE),
        }
    }
    attempt()
}

fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path)
}

/// `None` if another process has the lock, or `file` is no longer the one at `path`.
fn hold(file: File, path: &Path, locks: bool) -> io::Result<Option<Held>> {
    match if locks { file.try_lock() } else { Ok(()) } {
        Err(TryLockError::WouldBlock) => return Ok(None),
        result => result?,
    }
    let held = Held(Handle::from_file(file)?);
    match Handle::from_path(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        now => Ok((now? == held.0).then_some(held)),
    }
}

/// Polls, because a blocking lock could not be cancelled.
fn wait(
    progress: &Progress,
    attempt: impl Fn() -> io::Result<Option<Held>>,
) -> Result<io::Result<Held>> {
    let mut pause = Duration::from_micros(250);
    loop {
        if let Some(ended) = attempt().transpose() {
            return Ok(ended);
        }
        progress.check()?;
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}
