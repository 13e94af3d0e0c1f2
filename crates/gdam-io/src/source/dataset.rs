//! Named files in a zip or in the folder that it unpacks to.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::{Source, Stream, member_names};
use crate::{Cause, Error, Result};

/// A dataset that is either a zip or an unpacked folder. Threads can read members at once.
///
/// ```no_run
/// use gdam_io::{Dataset, ReadOptions, read_signals};
///
/// let dataset = Dataset::open("dsa.zip")?;
/// let recording = read_signals(&dataset.member("data/a01/p1/s31.txt")?, &ReadOptions::default())?;
/// # Ok::<(), gdam_io::Error>(())
/// ```
#[derive(Debug)]
pub struct Dataset {
    path: PathBuf,
    archive: Option<ZipArchive<SharedFile>>,
}

impl Dataset {
    /// Opens a folder, or a zip's table of contents. Fails on a missing path or a truncated zip.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let unzip = || -> Result<_> {
            let file = Arc::new(Mutex::new(File::open(&path)?));
            Ok(ZipArchive::new(SharedFile { file, position: 0 })?)
        };
        let archive = (!path.is_dir()).then(unzip).transpose();
        Ok(Self { archive: archive.map_err(|error| error.in_file(path.display()))?, path })
    }

    /// The file at `name`, a path with `/` from the dataset's root. In a zip, that root may
    /// itself lie in one folder.
    ///
    /// Fails if there is no such member, or it is damaged.
    pub fn member(&self, name: &str) -> Result<Source> {
        let path = self.path.join(name);
        let missing =
            || Error::from(Cause::MissingMember(name.into())).in_file(self.path.display());
        let Some(archive) = &self.archive else {
            return if path.is_file() { Ok(Source::path(path)) } else { Err(missing()) };
        };
        let unpack = || {
            let stored = stored_name(archive, name)?.ok_or_else(missing)?;
            let mut archive = archive.clone();
            Stream::member(&mut archive, &stored)?.bytes()
        };
        let bytes = unpack().map_err(|error| error.in_file(path.display()))?;
        Ok(Source::bytes(path.display().to_string(), bytes))
    }
}

fn stored_name(archive: &ZipArchive<SharedFile>, name: &str) -> Result<Option<String>> {
    if archive.index_for_name(name).is_some() {
        return Ok(Some(name.to_owned()));
    }
    let mut names = member_names(archive)?;
    names.retain(|stored| stored.split_once('/').is_some_and(|(_, rest)| rest == name));
    Ok(names.pop().filter(|_| names.is_empty()))
}

/// A file whose clones each have a position of their own.
#[derive(Debug, Clone)]
struct SharedFile {
    file: Arc<Mutex<File>>,
    position: u64,
}

impl SharedFile {
    fn with<T>(&mut self, action: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let result = action(&mut file)?;
        self.position = file.stream_position()?;
        Ok(result)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with(|file| file.read(buffer))
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with(|file| file.seek(to))
    }
}
