//! A store's file, as `docs/store-format.md` describes it. Readers take no lock.

mod appender;
mod commit;
mod draft;
mod format_1;
mod header;
mod lock;
mod verify;
mod writer;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gdam_core::Bytes;
use gdam_core::Progress;

use self::commit::Commit;
use self::header::Header;
pub use self::header::Snapshot;
pub(crate) use self::lock::Lock;
pub(crate) use self::writer::Writer;
use crate::part::aligned;
use crate::{Error, Result, Store};

impl Store {
    /// Maps the store at `path`, and reads just its last commit's list of parts.
    ///
    /// The snapshot stays as it is, whatever gdam does to the file. No other program may write
    /// into the file meanwhile. Fails if the file is foreign, cut short or from a newer gdam.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Opened::at(path.as_ref())?.latest()
    }

    /// Opens an earlier [`source`](Self::source). It lasts until the file is compacted or replaced;
    /// after that this is [`Error::SnapshotGone`].
    pub fn open_at(path: impl AsRef<Path>, snapshot: Snapshot) -> Result<Self> {
        let opened = Opened::at(path.as_ref())?;
        if snapshot == opened.header.latest {
            return opened.latest();
        }
        let is_earlier = !opened.header.is_format_1 && snapshot.end < opened.header.latest.end;
        match opened.commit(snapshot).filter(|_| is_earlier) {
            Some(commit) => opened.store(&commit),
            None => Err(Error::SnapshotGone { path: path.as_ref().to_owned() }),
        }
    }

    /// Copies the store at `path` to the heap and checks it, so that it needs the file no more.
    /// It has no [`source`](Self::source), but [`save`](Self::save) knows what it has read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut file = File::open(path).map_err(Error::at(path))?;
        let (name, mut bytes) = (name_of(path), Vec::new());
        let header = Header::read(&name, &file)?;
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(Error::at(path))?;
        let store = Opened { name, path: Some(path), header, bytes: aligned(bytes) }.latest()?;
        Self { source: None, ..store }.checked()
    }

    /// The store in the bytes of a file, checked.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let name: Arc<str> = "the data".into();
        let header = Header::parse(&name, &bytes)?;
        Opened { name, path: None, header, bytes: aligned(bytes) }.latest()?.checked()
    }

    fn checked(self) -> Result<Self> {
        self.contents().parts().try_for_each(|part| part.whole(Progress::unwatched()).map(drop))?;
        Ok(self)
    }
}

/// A file's bytes, of which only the header has been read.
struct Opened<'a> {
    name: Arc<str>,
    path: Option<&'a Path>,
    header: Header,
    bytes: Bytes,
}

impl<'a> Opened<'a> {
    fn at(path: &'a Path) -> Result<Self> {
        Self::mapped(path, &File::open(path).map_err(Error::at(path))?)
    }

    fn mapped(path: &'a Path, file: &File) -> Result<Self> {
        let name = name_of(path);
        // In this order, the file is at least as long as the header says, whatever is appended.
        let header = Header::read(&name, file)?;
        let length = file.metadata().map_err(Error::at(path))?.len();
        let end = if header.is_format_1 { length } else { length.min(header.latest.end) };
        Ok(Self {
            name,
            path: Some(path),
            header,
            bytes: map(file, 0..end).map_err(Error::at(path))?,
        })
    }

    fn latest(&self) -> Result<Store> {
        let latest = self.header.latest;
        if self.header.is_format_1 {
            let store = Store::of(format_1::read(&self.name, &self.bytes, latest)?);
            return self.sourced(Store { is_format_1: true, ..store }, latest);
        }
        let (length, end) = (self.bytes.len() as u64, latest.end);
        let reason = match self.commit(latest) {
            Some(commit) => return self.store(&commit),
            None if length < end => {
                format!("it is truncated: it has {length} bytes, but should have {end}")
            }
            None => "its last commit does not match its checksum".into(),
        };
        Err(Error::damaged(&self.name, reason))
    }

    fn commit(&self, snapshot: Snapshot) -> Option<Commit<'_>> {
        Commit::ending_at(&self.bytes, snapshot.end).filter(|commit| commit.snapshot == snapshot)
    }

    fn store(&self, commit: &Commit) -> Result<Store> {
        self.sourced(Store::of(commit.contents(&self.name, &self.bytes)?), commit.snapshot)
    }

    fn sourced(&self, store: Store, snapshot: Snapshot) -> Result<Store> {
        let Some(path) = self.path else { return Ok(store) };
        Ok(sourced(store, path, lock::resolve(path).map_err(Error::at(path))?, snapshot))
    }
}

/// Makes `store` a snapshot of the file at `path`, which is `resolved` without its links.
fn sourced(store: Store, path: &Path, resolved: PathBuf, snapshot: Snapshot) -> Store {
    let path = std::path::absolute(path).unwrap_or_else(|_| resolved.clone());
    let (source, known_files) = (Some((path.into(), snapshot)), [(resolved, snapshot)].into());
    Store { source, known_files, ..store }
}

fn name_of(path: &Path) -> Arc<str> {
    path.display().to_string().into()
}

#[allow(unsafe_code, reason = "a mapping opens a store of any size in microseconds")]
fn map(file: &File, range: Range<u64>) -> io::Result<Bytes> {
    let length = usize::try_from(range.end - range.start).map_err(io::Error::other)?;
    // SAFETY: the bytes must not change while they can be read. Writers only append, or replace the
    // file by another. The heads are the exception, and are never read through a mapping. A writer
    // cuts off only what it has not committed, and nobody else maps that.
    let mapping = unsafe { memmap2::MmapOptions::new().offset(range.start).len(length).map(file) }?;
    Ok(Bytes::from_owner(mapping))
}
