//! What a file holds once its container is opened: text, an array or a table.

mod array;
#[cfg(feature = "mat")]
mod mat;
mod npz;
#[cfg(feature = "parquet")]
mod parquet;
mod variables;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::io::BufRead;

pub(crate) use self::array::{Array, write_header};
use crate::error::refuse;
use crate::source::{Archive, Opened, Stream};
use crate::table::Columnar;
use crate::{ReadOptions, Result, Separator, Source};

pub(crate) enum Content<'a> {
    /// With the name of the file, or of the member of a zip.
    Text {
        text: String,
        name: String,
    },
    /// The cells of a sheet as text, with a tab between them and a line for each row.
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code))]
    Cells(String),
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    Table(&'a dyn Columnar),
    Dense(Array<'a>),
    Sparse {
        nodes: usize,
        entries: Box<dyn Iterator<Item = (usize, usize, f64)>>,
    },
}

impl Content<'_> {
    /// The content as the text of a table, with its separator if that is known.
    pub fn into_table(self) -> Result<(String, Option<Separator>)> {
        match self {
            Self::Text { text, .. } => Ok((text, None)),
            Self::Cells(text) => Ok((text, Some(Separator::Tab))),
            Self::Table(table) => Ok((table.to_text()?, Some(Separator::Tab))),
            Self::Dense(_) | Self::Sparse { .. } => refuse!("this is a matrix, not a table"),
        }
    }
}

/// Runs `read` on the content of `source`, and names that in any error.
pub(crate) fn open<T>(
    source: &Source,
    options: &ReadOptions,
    read: impl FnOnce(Content) -> Result<T>,
) -> Result<T> {
    source.open(|opened| match opened {
        Opened::Zip(archive) if is_format(&archive) => from_zip(archive, options, read),
        opened => opened.read(source.name(), |stream| from_stream(stream, options, read)),
    })
}

/// Whether a zip is a format of its own, and not the wrapping of a file.
fn is_format(archive: &Archive) -> bool {
    npz::is_npz(archive) || archive.index_for_name(WORKBOOK).is_some()
}

const WORKBOOK: &str = "xl/workbook.xml";

fn from_zip<T>(
    mut archive: Archive,
    options: &ReadOptions,
    read: impl FnOnce(Content) -> Result<T>,
) -> Result<T> {
    if npz::is_npz(&archive) {
        return read(npz::open(&mut archive, options)?);
    }
    #[cfg(feature = "xlsx")]
    return read(Content::Cells(xlsx::read(archive, options)?));
    #[cfg(not(feature = "xlsx"))]
    left_out("an Excel workbook", "xlsx")
}

fn from_stream<T>(
    mut stream: Stream,
    options: &ReadOptions,
    read: impl FnOnce(Content) -> Result<T>,
) -> Result<T> {
    if stream.starts_with(array::MAGIC)? {
        read(Content::Dense(Array::open(stream.reader)?))
    } else if stream.starts_with(b"PK\x03\x04")? {
        match stream.into_archive()? {
            archive if is_format(&archive) => from_zip(archive, options, read),
            _ => refuse!("this is a zip that is packed again; unpack it first"),
        }
    } else if stream.starts_with(b"PAR1\x15")? {
        #[cfg(feature = "parquet")]
        return read(Content::Table(&parquet::File::open(stream.bytes()?)?));
        #[cfg(not(feature = "parquet"))]
        left_out("a Parquet file", "parquet")
    } else if is_matlab(stream.reader.fill_buf()?) {
        #[cfg(feature = "mat")]
        return read(mat::open(&stream.bytes()?, options)?);
        #[cfg(not(feature = "mat"))]
        left_out("a MATLAB file", "mat")
    } else {
        let name = stream.name.clone();
        read(Content::Text { text: stream.text()?, name })
    }
}

/// Versions 5 to 7 end their header with a mark. Version 4 starts with five small numbers.
fn is_matlab(start: &[u8]) -> bool {
    let is_version_4 = |read: fn([u8; 4]) -> u32, kinds: u32| {
        let [kind, _, _, complex, name, ..] = start.as_chunks().0[..] else { return false };
        read(kind).wrapping_sub(kinds) <= 52 && read(complex) <= 1 && (2..=64).contains(&read(name))
    };
    matches!(start.get(124..128), Some(b"\0\x01IM" | b"\x01\0MI"))
        || is_version_4(u32::from_le_bytes, 0)
        || is_version_4(u32::from_be_bytes, 1000)
}

#[allow(dead_code, reason = "a build with every format has no use for it")]
fn left_out<T>(what: &str, feature: &str) -> Result<T> {
    refuse!("this is {what}, which needs gdam-io's feature `{feature}`; or save it as CSV or .npy")
}
