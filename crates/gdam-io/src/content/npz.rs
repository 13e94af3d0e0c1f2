//! NumPy's zip of arrays, and SciPy's sparse matrices in one.

use super::variables::choose_array;
use super::{Array, Content};
use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_EDGES};
use crate::source::{Archive, Stream, member_names};
use crate::{Error, ReadOptions, Result};

pub(super) fn is_npz(archive: &Archive) -> bool {
    member_names(archive)
        .is_ok_and(|names| !names.is_empty() && names.iter().all(|name| name.ends_with(".npy")))
}

pub(super) fn open<'a>(archive: &'a mut Archive, options: &ReadOptions) -> Result<Content<'a>> {
    if ["format.npy", "data.npy"].iter().all(|name| archive.index_for_name(name).is_some()) {
        return read_sparse(archive);
    }
    let names = member_names(archive)?;
    let mut arrays = Vec::new();
    for name in &names {
        // An array of texts or objects has no shape that would do.
        let array = Array::open(Stream::member(archive, name)?.reader).ok();
        let shape = array.filter(Array::is_real).map(|array| array.shape).unwrap_or_default();
        arrays.push((name.trim_end_matches(".npy").to_owned(), shape));
    }
    let name = &names[choose_array(arrays, options)?];
    Ok(Content::Dense(Array::open(Stream::member(archive, name)?.reader)?))
}

fn read_sparse(archive: &mut Archive) -> Result<Content<'static>> {
    let format = Array::open(Stream::member(archive, "format.npy")?.reader)?.read_word()?;
    if !["csr", "csc", "coo"].contains(&format.as_str()) {
        refuse!("the sparse format is {}; save the matrix with .tocsr()", excerpt(&format));
    }
    let n = match indices(archive, "shape.npy")?[..] {
        [rows, columns] if rows == columns => rows,
        ref shape => refuse!("the matrix has shape {shape:?}, but must be square"),
    };
    let is_boolean =
        Array::open(Stream::member(archive, "data.npy")?.reader)?.dtype.ends_with("b1");
    let data = values(archive, "data.npy")?;
    let (major, minor) = if format != "coo" {
        (expand(&indices(archive, "indptr.npy")?, n, data.len())?, indices(archive, "indices.npy")?)
    } else if archive.index_for_name("coords.npy").is_some() {
        let mut rows = indices(archive, "coords.npy")?;
        let columns = rows.split_off(rows.len() / 2);
        (rows, columns)
    } else {
        (indices(archive, "row.npy")?, indices(archive, "col.npy")?)
    };
    if major.len() != data.len() || minor.len() != data.len() {
        refuse!("there are {} values, but {} and {} indices", data.len(), major.len(), minor.len());
    }
    let (rows, columns) = if format == "csc" { (minor, major) } else { (major, minor) };
    if is_boolean {
        // True and true is true.
        let mut pairs: Vec<_> = rows
            .into_iter()
            .zip(columns)
            .zip(data)
            .filter(|entry| entry.1 != 0.0)
            .map(|entry| entry.0)
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        return Ok(Content::Sparse {
            nodes: n,
            entries: Box::new(pairs.into_iter().map(|(u, v)| (u, v, 1.0))),
        });
    }
    Ok(sparse(n, rows, columns, data))
}

pub(super) fn sparse(
    nodes: usize,
    rows: Vec<usize>,
    columns: Vec<usize>,
    values: Vec<f64>,
) -> Content<'static> {
    let entries = rows.into_iter().zip(columns).zip(values).map(|((u, v), value)| (u, v, value));
    Content::Sparse { nodes, entries: Box::new(entries) }
}

/// The row of each entry, from where each row starts.
pub(super) fn expand(starts: &[usize], rows: usize, entries: usize) -> Result<Vec<usize>> {
    if starts.first() != Some(&0)
        || starts.len() - 1 != rows
        || starts[rows] != entries
        || !starts.is_sorted()
    {
        refuse!("indptr must rise from 0 to the {entries} entries, over {rows} rows");
    }
    let mut majors = limits::filled(0, entries)?;
    (0..rows).for_each(|row| majors[starts[row]..starts[row + 1]].fill(row));
    Ok(majors)
}

fn values(archive: &mut Archive, name: &str) -> Result<Vec<f64>> {
    let array = Array::open(Stream::member(archive, name)?.reader)?;
    limits::check("entries", array.len()? as u128, MAX_EDGES)?;
    array.read_to_end()
}

fn indices(archive: &mut Archive, name: &str) -> Result<Vec<usize>> {
    indices_of(name, values(archive, name)?)
}

pub(super) fn indices_of(what: &str, values: Vec<f64>) -> Result<Vec<usize>> {
    let index = |value: f64| match value as usize {
        index if index as f64 == value => Ok(index),
        _ => Err(Error::malformed(format!("{what} holds {value}, which is not an index"))),
    };
    values.into_iter().map(index).collect()
}
