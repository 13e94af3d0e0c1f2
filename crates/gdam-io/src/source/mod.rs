//! Where bytes come from, and how they are unpacked and decoded.

mod dataset;
mod foreign;
mod text;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

pub use self::dataset::Dataset;
pub(crate) use self::foreign::STORE_MAGIC;
use crate::error::{listing, refuse};
use crate::limits::{self, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES};
use crate::{Cause, Kind, Result};

const BUFFER: usize = 1 << 16;

/// One input: plain, gzipped or alone in a zip, as its first bytes say.
///
/// ```
/// let source = gdam_io::Source::bytes("note.txt", "\u{feff}hello");
/// assert_eq!(source.read_text()?, "hello");
/// # Ok::<(), gdam_io::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Source {
    name: String,
    origin: Origin,
}

#[derive(Debug, Clone)]
enum Origin {
    Path(PathBuf),
    Bytes(Vec<u8>),
}

pub(crate) trait Seekable: BufRead + Seek {}
impl<T: BufRead + Seek> Seekable for T {}

pub(crate) type Archive<'a> = ZipArchive<Box<dyn Seekable + 'a>>;

/// A source, opened as far as it can be without knowing its format.
pub(crate) enum Opened<'a> {
    Plain { reader: Box<dyn Seekable + 'a>, size: u64 },
    Zip(Archive<'a>),
}

/// The unpacked bytes of one file.
pub(crate) struct Stream<'a> {
    pub reader: Box<dyn BufRead + 'a>,
    /// The name of the file, or of the member in a zip.
    pub name: String,
    /// A lower bound on the size, if the file system or the archive is to be believed.
    size: u64,
}

impl Source {
    /// A file. It is opened when it is read.
    pub fn path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self { name: path.display().to_string(), origin: Origin::Path(path.to_owned()) }
    }

    /// Bytes in memory, with the name that errors call them by.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), origin: Origin::Bytes(bytes.into()) }
    }

    /// All of standard input, read now. Fails above [`MAX_TEXT_BYTES`].
    pub fn stdin() -> Result<Self> {
        let name = "standard input";
        let bytes = read_all(io::stdin().lock(), 0, MAX_TEXT_BYTES);
        Ok(Self::bytes(name, bytes.map_err(|error| error.in_file(name))?))
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size, unless this is a pipe or the like, which can be read only once.
    pub(crate) fn size(&self) -> Option<u64> {
        match &self.origin {
            Origin::Bytes(bytes) => Some(bytes.len() as u64),
            Origin::Path(path) => {
                path.metadata().ok().filter(|found| found.is_file()).map(|file| file.len())
            }
        }
    }

    pub(crate) fn is_file(&self, other: &Path) -> bool {
        matches!(&self.origin, Origin::Path(path) if self.size().is_some() && same_file::is_same_file(path, other).unwrap_or(false))
    }

    /// What the name says that this holds. For a `.zip` of one file, what that file's name says.
    pub fn kind(&self) -> Option<Kind> {
        match Kind::from_path(&self.name) {
            Some(Kind::Archive) => match self.read(|stream| Ok(Kind::from_path(stream.name))) {
                Ok(inner) => inner,
                // Reading it will give the reason.
                Err(_) => Some(Kind::Archive),
            },
            kind => kind,
        }
    }

    /// The unpacked bytes. Fails above [`MAX_TEXT_BYTES`].
    pub fn read_bytes(&self) -> Result<Vec<u8>> {
        self.read(|stream| stream.bytes())
    }

    /// The unpacked text: UTF-8, or UTF-16 with a byte-order mark. Fails above [`MAX_TEXT_BYTES`].
    pub fn read_text(&self) -> Result<String> {
        self.read(|stream| stream.text())
    }

    /// Runs `parse` on the unpacked bytes, and names this source in any error.
    pub(crate) fn read<T>(&self, parse: impl FnOnce(Stream) -> Result<T>) -> Result<T> {
        self.open(|opened| opened.read(&self.name, parse))
    }

    /// As [`read`](Self::read), for formats that are themselves zips.
    pub(crate) fn open<T>(&self, parse: impl FnOnce(Opened) -> Result<T>) -> Result<T> {
        self.opened().and_then(parse).map_err(|error| error.in_file(&self.name))
    }

    fn opened(&self) -> Result<Opened<'_>> {
        let (mut reader, size): (Box<dyn Seekable>, _) = match &self.origin {
            Origin::Bytes(bytes) => (Box::new(Cursor::new(bytes)), bytes.len() as u64),
            Origin::Path(path) => {
                let file = File::open(path)?;
                let size = file.metadata()?.len();
                (Box::new(BufReader::with_capacity(BUFFER, file)), size)
            }
        };
        Ok(match reader.fill_buf()? {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
                Opened::Zip(ZipArchive::new(reader)?)
            }
            [0x1f, 0x8b, ..] => Opened::Plain { size: measure_gzip(&mut reader, size)?, reader },
            _ => Opened::Plain { reader, size },
        })
    }
}

impl Opened<'_> {
    pub fn read<T>(self, name: &str, parse: impl FnOnce(Stream) -> Result<T>) -> Result<T> {
        match self {
            Self::Plain { reader, size } => parse(Stream::new(reader, name, size)?),
            Self::Zip(mut archive) => {
                let name = only_member(&archive)?;
                parse(Stream::member(&mut archive, &name)?)
            }
        }
    }
}

impl<'a> Stream<'a> {
    fn new(mut reader: Box<dyn BufRead + 'a>, name: &str, size: u64) -> Result<Self> {
        match reader.fill_buf()? {
            [0x1f, 0x8b, ..] => {
                reader = Box::new(BufReader::with_capacity(
                    BUFFER,
                    Unpacking(MultiGzDecoder::new(reader)),
                ));
            }
            [0xfd, b'7', b'z', ..]
            | [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [b'B', b'Z', b'h', _, b'1', b'A', ..] => {
                refuse!("this is packed with xz, zstd or bzip2; unpack it, or use gzip or zip")
            }
            _ => {}
        }
        Ok(Self { reader, name: name.to_owned(), size })
    }

    pub fn member<R: Read + Seek>(archive: &'a mut ZipArchive<R>, name: &str) -> Result<Self> {
        let by_decoded_name =
            || archive.file_names().position(|found| found.is_ok_and(|found| found == name));
        let index = archive.index_for_name(name).or_else(by_decoded_name);
        let index = index.ok_or_else(|| Cause::MissingMember(name.to_owned()))?;
        let member = archive.by_index(index)?;
        let size = member.size();
        limits::check("bytes once unpacked", size.into(), MAX_UNPACKED_BYTES)?;
        Self::new(Box::new(BufReader::with_capacity(BUFFER, Unpacking(member))), name, size)
    }

    pub fn starts_with(&mut self, magic: &[u8]) -> Result<bool> {
        Ok(self.reader.fill_buf()?.starts_with(magic))
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        read_all(self.reader, self.size, MAX_TEXT_BYTES)
    }

    pub fn into_archive(self) -> Result<Archive<'static>> {
        Ok(ZipArchive::new(Box::new(Cursor::new(self.bytes()?)) as Box<dyn Seekable>)?)
    }
}

/// Says in a decompressor's errors what they mean for the user.
pub(crate) struct Unpacking<R>(pub R);

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => io::Error::other(format!("the packed data is truncated or damaged ({error})")),
        })
    }
}

/// A gzip file does not declare its size. One that is large and packed unusually tightly is
/// measured first, so that it is refused without filling the memory; any other gives 0.
fn measure_gzip(reader: &mut impl Seekable, packed: u64) -> Result<u64> {
    const SAMPLE: u64 = 1 << 18;
    // Deflate shrinks nothing more than 1032 times.
    if packed < MAX_TEXT_BYTES / 1032 {
        return Ok(0);
    }
    let mut unpack = |input: u64, output: u64| -> Result<u64> {
        let mut unpacked = MultiGzDecoder::new(reader.by_ref().take(input)).take(output);
        // The sample ends in an error, and real damage is reported by the read that follows.
        io::copy(&mut unpacked, &mut io::sink()).ok();
        let size = output - unpacked.limit();
        reader.rewind()?;
        Ok(size)
    };
    let is_tight = unpack(SAMPLE, 20 * SAMPLE)? == 20 * SAMPLE;
    if is_tight { unpack(packed, MAX_TEXT_BYTES + 1) } else { Ok(0) }
}

fn read_all(reader: impl Read, declared: u64, limit: u64) -> Result<Vec<u8>> {
    // An archive can declare any size, so only a modest one is reserved unseen.
    let expected = limits::check("bytes once unpacked", declared.into(), limit)?;
    let mut bytes = Vec::with_capacity(expected.min(1 << 28) + 1);
    if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(Cause::TooLarge(format!(
            "the limit is {limit} bytes once unpacked, but this has more"
        ))
        .into());
    }
    Ok(bytes)
}

/// The files of an archive, without folders and the hidden files that macOS adds.
pub(crate) fn member_names<R: Read + Seek>(archive: &ZipArchive<R>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for name in archive.file_names() {
        let name = name?;
        let file = name.rsplit('/').next().unwrap_or_default();
        if !(file.is_empty() || file.starts_with('.') || name.starts_with("__MACOSX/")) {
            names.push(name.into_owned());
        }
    }
    Ok(names)
}

fn only_member(archive: &Archive) -> Result<String> {
    match member_names(archive)?.as_slice() {
        [name] => Ok(name.clone()),
        [] => refuse!("the zip archive is empty"),
        names if names.iter().any(|name| name == "[Content_Types].xml" || name == "mimetype") => {
            refuse!(
                "this is an office document of a kind that is not read; save the table as CSV or .xlsx"
            )
        }
        names => refuse!(
            "the zip archive holds {} files ({}), but must hold one; unpack it and name the folder",
            names.len(),
            listing(names)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_data_stops_at_the_limit() {
        let error = read_all(io::repeat(b'a'), 0, 1000).unwrap_err();
        assert!(error.to_string().contains("the limit is 1000 bytes"));
        assert_eq!(read_all(&[7; 1000][..], 0, 1000).unwrap().len(), 1000);
    }
}
