//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Systems give up at about this many links in a row too.
const MAX_LINKS: usize = 40;

/// Lets `write` fill a new file, which takes the place of `path` only once it is complete.
///
/// A file that is replaced keeps its permissions and, where the system allows, its owner, and a
/// link to it stays a link. A pipe or a device, such as `/dev/stdout`, is written directly.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("note.txt");
/// gdam_io::write_atomically(&path, |out| Ok(out.write_all(b"whole")?))?;
/// assert_eq!(std::fs::read(path)?, b"whole");
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn write_atomically<T>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let path = path.as_ref();
    let fill = |file: &File| -> Result<T> {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        let written = write(&mut out)?;
        out.flush()?;
        Ok(written)
    };
    let written = match replaceable(path) {
        Ok(Some(target)) => replace(&target, fill),
        Ok(None) => File::options()
            .append(true)
            .open(path)
            .map_err(Error::from)
            .and_then(|file| fill(&file)),
        Err(error) => Err(error.into()),
    };
    written.map_err(|error| error.in_file(path.display()))
}

/// Where the links from `path` end, if that is a regular file or nothing yet.
fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path).canonicalize()?;
        // These stand for a file that is already open, which a new one would not be.
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return Ok(None);
        }
        match path.symlink_metadata() {
            Ok(found) if found.is_symlink() => path = folder.join(path.read_link()?),
            Ok(found) => return Ok(found.is_file().then_some(path)),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Some(path)),
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("there are too many links in a row"))
}

fn replace<T>(path: &Path, fill: impl FnOnce(&File) -> Result<T>) -> Result<T> {
    // Opening it for writing respects a file that is read-only.
    let old = match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        opened => Some(opened?.metadata()?),
    };
    // Unlike a usual temporary file, this one gets the permissions of any new file.
    let mut builder = tempfile::Builder::new();
    let temporary =
        builder.prefix(".gdam-").make_in(folder_of(path), |path| File::create_new(path))?;
    let (file, mut temporary) = temporary.into_parts();
    if let Some(old) = &old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only the superuser may give a file away, but anyone may choose among their groups.
            let give = |owner| fchown(&file, owner, Some(old.gid()));
            give(Some(old.uid())).or_else(|_| give(None)).ok();
        }
        file.set_permissions(old.permissions())?;
    }
    let written = fill(&file)?;
    // Without this a power cut could cost the old file. A folder of new ones is spared the wait.
    if old.is_some() {
        file.sync_all()?;
    }
    drop(file);
    fs::rename(&temporary, path)?;
    temporary.disable_cleanup(true);
    Ok(written)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}
