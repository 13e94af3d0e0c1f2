//! Edge lists, long tables and labelled matrices.

use std::io::{BufWriter, Write};

use super::{Exact, adjacency, check_names, is_listed, note_losses};
use crate::error::{excerpt, refuse};
use crate::table::is_number;
use crate::{Format, NamedGraph, Note, Result, csv_cell};

/// Writes graphs as one CSV table, `graph,source,target,weight`, which reads back as those graphs.
///
/// ```
/// let graph = gdam_io::GraphBuilder::default().edges([], [("a", "b", 2.0)])?;
/// let mut file = Vec::new();
/// gdam_io::write_long_table(&mut file, [("g1", &graph)])?;
/// assert_eq!(file, b"graph,source,target,weight\ng1,a,b,2\n");
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn write_long_table<'a>(
    writer: impl Write,
    graphs: impl IntoIterator<Item = (impl AsRef<str>, &'a NamedGraph)>,
) -> Result<Vec<Note>> {
    let (mut out, mut notes) = (BufWriter::with_capacity(1 << 16, writer), Vec::new());
    writeln!(out, "graph,source,target,weight")?;
    for (id, graph) in graphs {
        check_names(graph)?;
        rows(&mut out, graph, &format!("{},", csv_cell(id.as_ref())), ',')?;
        note_losses(graph, Format::Csv, &mut notes);
    }
    out.flush()?;
    Ok(notes)
}

pub(super) fn edge_list(out: &mut impl Write, graph: &NamedGraph, separator: char) -> Result<()> {
    writeln!(out, "source{separator}target{separator}weight")?;
    rows(out, graph, "", separator)
}

/// Blanks part the cells, and the programs that read these formats know no quotes.
pub(super) fn bare_edge_list(out: &mut impl Write, graph: &NamedGraph, header: &str) -> Result<()> {
    let is_garbled = |name: &&String| name.contains('#') || csv_cell(name) != **name;
    if let Some(name) = graph.nodes.iter().find(is_garbled) {
        refuse!(
            "a list with blanks between its cells cannot hold the name {}; write CSV, TSV or GraphML",
            excerpt(name)
        );
    }
    out.write_all(header.as_bytes())?;
    rows(out, graph, "", ' ')
}

fn rows(out: &mut impl Write, graph: &NamedGraph, prefix: &str, separator: char) -> Result<()> {
    let cells: Vec<_> =
        graph.nodes.iter().map(|name| format!("{}{separator}", csv_cell(name))).collect();
    let mut has_edge = vec![false; cells.len()];
    graph.laplacian.pairs().iter().flatten().for_each(|&node| has_edge[node as usize] = true);
    let isolated =
        (0..cells.len()).filter(|&node| !has_edge[node] && is_listed(&graph.laplacian, node));
    let isolated = isolated.map(|node| (node, node, 0.0));
    for (u, v, weight) in graph.laplacian.edges().chain(isolated) {
        writeln!(out, "{prefix}{}{}{}", cells[u], cells[v], Exact(weight))?;
    }
    Ok(())
}

pub(super) fn matrix(out: &mut impl Write, graph: &NamedGraph) -> Result<()> {
    let matrix = adjacency(&graph.laplacian)?;
    // Quotes show that a first row of numbers holds labels.
    if graph.nodes.iter().all(|name| is_number(name)) {
        write!(out, "\"\"")?;
    }
    graph.nodes.iter().try_for_each(|name| write!(out, ",{}", csv_cell(name)))?;
    for (name, row) in graph.nodes.iter().zip(matrix.chunks(graph.nodes.len())) {
        write!(out, "\n{}", csv_cell(name))?;
        row.iter().try_for_each(|&weight| write!(out, ",{}", Exact(weight)))?;
    }
    Ok(writeln!(out)?)
}
