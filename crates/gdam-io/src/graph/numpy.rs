//! Dense NumPy arrays and stacks of them, and SciPy's sparse matrices.

use super::{GraphBuilder, NamedGraph, Part, Parts};
use crate::array::Array;
use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_EDGES, MAX_GRAPHS, MAX_MATRIX_NODES};
use crate::source::{Archive, Stream};
use crate::{Error, Result, numbered_nodes};

/// How many slices are gathered in one pass over a stack in Fortran order: a few cache lines.
const GATHERED: usize = 32;

pub(super) fn read_dense(mut array: Array, builder: &mut GraphBuilder) -> Result<Parts> {
    array.len()?;
    let (count, n) = match array.shape[..] {
        [n, columns] if n == columns => (None, n),
        [count, n, columns] if n == columns && count > 0 => (Some(count), n),
        ref shape => {
            let hint = match *shape {
                [_, _] => "; for samples × channels use --signals",
                [a, b, _] if a == b => "; put the graphs first with numpy.moveaxis(array, -1, 0)",
                _ => "",
            };
            refuse!("the array has shape {shape:?}, but must be (n, n) or (N, n, n){hint}")
        }
    };
    limits::check("rows", n as u128, MAX_MATRIX_NODES)?;
    let slices = limits::check("graphs", count.unwrap_or(1) as u128, MAX_GRAPHS)?;
    let nodes = numbered_nodes(n)?;
    let mut graphs = Vec::new();
    let mut add = |matrix: &[f64]| -> Result<()> {
        let slice = count.map(|_| graphs.len());
        let graph = builder.dense(&nodes, matrix).map_err(|error| error.in_slice(slice))?;
        graphs.push((slice.map(Part::Slice), graph));
        Ok(())
    };
    if array.fortran_order {
        // Each slice is spread over the whole file.
        let values = array.read_to_end()?;
        let mut matrices = vec![vec![0.0; n * n]; GATHERED.min(slices)];
        for first in (0..slices).step_by(GATHERED) {
            let matrices = &mut matrices[..GATHERED.min(slices - first)];
            for (entry, across) in values.chunks_exact(slices).enumerate() {
                let at = entry % n * n + entry / n;
                matrices
                    .iter_mut()
                    .zip(&across[first..])
                    .for_each(|(matrix, &value)| matrix[at] = value);
            }
            matrices.iter().try_for_each(|matrix| add(matrix))?;
        }
    } else {
        let mut matrix = Vec::new();
        for _ in 0..slices {
            matrix.clear();
            array.read(n * n, &mut matrix)?;
            add(&matrix)?;
        }
        array.finish()?;
    }
    Ok(graphs)
}

pub(super) fn is_sparse(archive: &Archive) -> bool {
    ["format.npy", "data.npy"].iter().all(|name| archive.index_for_name(name).is_some())
}

pub(super) fn read_sparse(archive: &mut Archive, builder: &mut GraphBuilder) -> Result<NamedGraph> {
    let format = Array::open(Stream::member(archive, "format.npy")?.reader)?.read_word()?;
    if !["csr", "csc", "coo"].contains(&format.as_str()) {
        refuse!("the sparse format is {}; save the matrix with .tocsr()", excerpt(&format));
    }
    let n = match indices(archive, "shape.npy")?[..] {
        [rows, columns] if rows == columns => rows,
        ref shape => refuse!("the matrix has shape {shape:?}, but must be square"),
    };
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
    let entries = rows.into_iter().zip(columns).zip(data).map(|((u, v), value)| (u, v, value));
    builder.sparse(&numbered_nodes(n)?, entries)
}

/// The row of each entry, from where each row starts.
fn expand(starts: &[usize], rows: usize, entries: usize) -> Result<Vec<usize>> {
    if starts.first() != Some(&0)
        || starts.len() - 1 != rows
        || starts[rows] != entries
        || !starts.is_sorted()
    {
        refuse!("indptr must rise from 0 to the {entries} entries, over {rows} rows");
    }
    Ok((0..rows).flat_map(|row| std::iter::repeat_n(row, starts[row + 1] - starts[row])).collect())
}

fn values(archive: &mut Archive, name: &str) -> Result<Vec<f64>> {
    let array = Array::open(Stream::member(archive, name)?.reader)?;
    limits::check("entries", array.len()? as u128, MAX_EDGES)?;
    array.read_to_end()
}

fn indices(archive: &mut Archive, name: &str) -> Result<Vec<usize>> {
    let index = |value: f64| match value as usize {
        index if index as f64 == value => Ok(index),
        _ => Err(Error::malformed(format!("{name} holds {value}, which is not an index"))),
    };
    values(archive, name)?.into_iter().map(index).collect()
}
