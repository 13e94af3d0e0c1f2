//! Edge lists, long tables and labelled matrices.

use std::io::{BufWriter, Write};

use super::{Exact, check_names};
use crate::table::is_number;
use crate::{NamedGraph, Result, csv_cell};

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
) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, writer);
    writeln!(out, "graph,source,target,weight")?;
    for (id, graph) in graphs {
        check_names(graph)?;
        rows(&mut out, graph, &format!("{},", csv_cell(id.as_ref())), ',')?;
    }
    Ok(out.flush()?)
}

pub(super) fn edge_list(
    out: &mut impl Write,
    graph: &NamedGraph,
    comment: &str,
    separator: char,
) -> Result<()> {
    writeln!(out, "{comment}source{separator}target{separator}weight")?;
    rows(out, graph, "", separator)
}

fn rows(out: &mut impl Write, graph: &NamedGraph, prefix: &str, separator: char) -> Result<()> {
    let cells: Vec<_> =
        graph.nodes.iter().map(|name| format!("{}{separator}", csv_cell(name))).collect();
    let degrees = graph.laplacian.degrees();
    let isolated =
        (0..cells.len()).filter(|&node| degrees[node] == 0.0).map(|node| (node, node, 0.0));
    for (u, v, weight) in graph.laplacian.edges().chain(isolated) {
        writeln!(out, "{prefix}{}{}{}", cells[u], cells[v], Exact(weight))?;
    }
    Ok(())
}

pub(super) fn matrix(out: &mut impl Write, graph: &NamedGraph) -> Result<()> {
    let matrix = graph.laplacian.to_adjacency()?;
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
