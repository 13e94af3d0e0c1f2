//! Saving a store so that it cannot be lost.
//!
//! A writer fills a temporary file, syncs it and renames it over the store, so the store is always
//! whole: the old one or the new. Writers take turns by locking the store; readers need no lock.

mod format;

use std::fs::{self, File};
use std::io::{BufWriter, Cursor, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use self::format::Reader;
use crate::error::invalid;
use crate::{Error, Result, Store};

/// A writer locks again each time another has replaced the store while it waited.
const MAX_LOCK_ATTEMPTS: usize = 10_000;

const TEMPORARY_SUFFIX: &str = ".gdam-tmp";
const TEMPORARY_RANDOM_CHARACTERS: usize = 6;

impl Store {
    /// Opens a store and checks all of it. Fails if it is damaged, foreign or from a newer gdam.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read(path, &File::open(path).map_err(Error::at(path))?)
    }

    /// Saves to a new file. Fails with [`Error::Exists`] if there is one.
    pub fn save_new(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref(), None)
    }

    /// Saves, replacing any file at `path` in one step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if !path.exists() {
            match self.save_new(path) {
                // Another writer came first.
                Err(_) if path.exists() => {}
                result => return result,
            }
        }
        let locked = Locked::new(path)?;
        self.write(&locked.path, Some(&locked))
    }

    /// Opens a store, changes it and saves it, while other writers wait. If `change` fails, the
    /// file stays as it was.
    pub fn update<T, E: From<Error>>(
        path: impl AsRef<Path>,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let locked = Locked::new(path.as_ref())?;
        let mut store = read(path.as_ref(), locked.handle.as_file())?;
        let result = change(&mut store)?;
        store.write(&locked.path, Some(&locked))?;
        Ok(result)
    }

    /// The bytes that [`save`](Self::save) would write.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        format::write(&format::encode_head(self)?, self, &mut bytes)
            .map_err(Error::at("memory".as_ref()))?;
        Ok(bytes)
    }

    /// The store in `bytes`, checked as by [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Reader::new("the data", Cursor::new(bytes)).read(bytes.len() as u64)
    }

    fn write(&self, path: &Path, replacing: Option<&Locked>) -> Result<()> {
        let head = format::encode_head(self)?;
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let prefix = format!(".{}.", path.file_name().unwrap_or_default().display());
        let write = || {
            if replacing.is_some() {
                remove_leftovers(folder, &prefix);
            }
            let mut builder = tempfile::Builder::new();
            builder
                .prefix(&prefix)
                .suffix(TEMPORARY_SUFFIX)
                .rand_bytes(TEMPORARY_RANDOM_CHARACTERS);
            // Unlike a usual temporary file, this one gets the permissions of any new file.
            let temporary = builder.make_in(folder, |path| File::create_new(path))?;
            if let Some(locked) = replacing {
                temporary
                    .as_file()
                    .set_permissions(locked.handle.as_file().metadata()?.permissions())?;
            }
            format::write(&head, self, BufWriter::with_capacity(1 << 20, temporary.as_file()))?;
            temporary.as_file().sync_all()?;
            match replacing {
                Some(_) => temporary.persist(path)?,
                None => temporary.persist_noclobber(path)?,
            };
            // Makes the rename itself durable. Not every system lets a folder be synced.
            File::open(folder).and_then(|folder| folder.sync_all()).ok();
            std::io::Result::Ok(())
        };
        write().map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => Error::Exists { path: path.to_owned() },
            _ => Error::at(path)(cause),
        })
    }
}

fn read(path: &Path, file: &File) -> Result<Store> {
    let length = file.metadata().map_err(Error::at(path))?.len();
    Reader::new(&path.display().to_string(), file).read(length)
}

/// Deletes what killed writers left. Under the lock, no live writer has such a file.
fn remove_leftovers(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name
            .to_str()
            .and_then(|name| name.strip_prefix(prefix)?.strip_suffix(TEMPORARY_SUFFIX));
        if random.is_some_and(|random| random.len() == TEMPORARY_RANDOM_CHARACTERS) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// The writers' lock on the file that is at `path` now. Dropping it lets the next writer in.
struct Locked {
    /// With links resolved, so that saving replaces the store and not a link to it.
    path: PathBuf,
    handle: Handle,
}

impl Locked {
    fn new(path: &Path) -> Result<Self> {
        let attempt = || {
            let path = path.canonicalize()?;
            let file = File::options().read(true).write(true).open(&path)?;
            if !file.metadata()?.is_file() {
                return Err(std::io::Error::other("not a regular file"));
            }
            file.lock()?;
            let handle = Handle::from_file(file)?;
            Ok((handle == Handle::from_path(&path)?).then_some(Self { path, handle }))
        };
        for _ in 0..MAX_LOCK_ATTEMPTS {
            if let Some(locked) = attempt().map_err(Error::at(path))? {
                return Ok(locked);
            }
        }
        invalid!("{}: other writers came first {MAX_LOCK_ATTEMPTS} times", path.display())
    }
}
