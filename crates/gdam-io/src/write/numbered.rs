//! The formats whose nodes are numbers: Matrix Market, `.npy` and `.npz`.

use std::borrow::Cow;
use std::io::{Cursor, Write};

use gdam_core::Laplacian;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Exact, adjacency};
use crate::content::write_header;
use crate::{NamedGraph, Note, Result};

/// The graph with node `"7"` as row 7, if the names are the numbers from 0; else as it is.
pub(super) fn order<'g>(
    graph: &'g NamedGraph,
    notes: &mut Vec<Note>,
) -> Result<Cow<'g, Laplacian>> {
    let n = graph.nodes.len();
    let number = |name: &String| {
        name.parse().ok().filter(|&row: &usize| row < n && row.to_string() == *name)
    };
    match graph.nodes.iter().map(number).collect::<Option<Vec<_>>>() {
        Some(rows) if !rows.is_sorted() => {
            let rows: Vec<_> = rows.into_iter().map(Some).collect();
            return Ok(Cow::Owned(graph.laplacian.renumbered(n, &rows)?));
        }
        Some(_) => {}
        None => notes.push(Note::NamesLost),
    }
    Ok(Cow::Borrowed(&graph.laplacian))
}

pub(super) fn matrix_market(out: &mut impl Write, graph: &Laplacian) -> Result<()> {
    let n = graph.node_count();
    let symmetry = if graph.is_directed() { "general" } else { "symmetric" };
    writeln!(out, "%%MatrixMarket matrix coordinate real {symmetry}")?;
    writeln!(out, "{n} {n} {}", graph.edge_count())?;
    for (u, v, weight) in graph.edges() {
        // A symmetric file holds the lower triangle.
        let (row, column) = if graph.is_directed() { (u, v) } else { (v, u) };
        writeln!(out, "{} {} {}", row + 1, column + 1, Exact(weight))?;
    }
    Ok(())
}

pub(super) fn dense(out: &mut impl Write, graph: &Laplacian) -> Result<()> {
    let matrix = adjacency(graph)?;
    write_header(out, "<f8", &[graph.node_count(); 2])?;
    Ok(matrix.iter().try_for_each(|weight| out.write_all(&weight.to_le_bytes()))?)
}

/// Both triangles in compressed rows, as `scipy.sparse.load_npz` reads them.
pub(super) fn sparse(out: &mut impl Write, graph: &Laplacian) -> Result<()> {
    let n = graph.node_count();
    let images =
        graph.edges().filter(|_| !graph.is_directed()).map(|(u, v, weight)| (v, u, weight));
    let mut entries: Vec<_> = graph.edges().chain(images).collect();
    entries.sort_unstable_by_key(|&(row, column, _)| (row, column));
    let integer = |value: usize| (value as i64).to_le_bytes();
    let starts = (0..=n).map(|row| entries.partition_point(|entry| entry.0 < row));

    // A zip is patched as it is written, which a pipe does not allow.
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut member = |name: &str, dtype: &str, shape: &[usize], bytes: Vec<u8>| -> Result<()> {
        let options = SimpleFileOptions::default()
            .compression_level(Some(1))
            .large_file(bytes.len() >> 31 > 0);
        archive.start_file(name, options)?;
        write_header(&mut archive, dtype, shape)?;
        Ok(archive.write_all(&bytes)?)
    };
    let count = [entries.len()];
    member("format.npy", "|S3", &[], b"csr".to_vec())?;
    member("shape.npy", "<i8", &[2], [integer(n); 2].concat())?;
    member("indptr.npy", "<i8", &[n + 1], starts.flat_map(integer).collect())?;
    member(
        "indices.npy",
        "<i8",
        &count,
        entries.iter().flat_map(|entry| integer(entry.1)).collect(),
    )?;
    member(
        "data.npy",
        "<f8",
        &count,
        entries.iter().flat_map(|entry| entry.2.to_le_bytes()).collect(),
    )?;
    Ok(out.write_all(archive.finish()?.get_ref())?)
}
