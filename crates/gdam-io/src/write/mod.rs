//! Graphs to files that read back as the same graph.

mod atomic;
mod graphml;
mod numbered;
mod protected;
mod table;

use std::fmt;
use std::io::{BufWriter, Write};

use gdam_core::Laplacian;

pub use self::atomic::write_atomically;
pub use self::protected::{Protected, encode_graphs};
pub use self::table::write_long_table;
use crate::error::refuse;
use crate::{Format, NamedGraph, Note, Result};

/// Writes `graph` with every digit of its weights, buffered, and says what the format lost.
///
/// An edge list holds an isolated node as a row from it to itself of weight 0. Matrix Market and
/// the NumPy formats have no names: their rows follow `graph.nodes`, unless the names are the
/// numbers from 0. Fails if writing does, on a name that the format would garble, or on a dense format above
/// [`MAX_DENSE_NODES`](gdam_core::MAX_DENSE_NODES).
///
/// ```
/// use gdam_io::{Format, GraphBuilder, write_graph};
///
/// let graph = GraphBuilder::default().edges(["a", "b", "c"], [("a", "b", 0.5)])?;
/// let mut file = Vec::new();
/// write_graph(&mut file, &graph, Format::Csv)?;
/// assert_eq!(file, b"source,target,weight\na,b,0.5\nc,c,0\n");
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn write_graph(writer: impl Write, graph: &NamedGraph, format: Format) -> Result<Vec<Note>> {
    check_names(graph)?;
    let (mut writer, mut notes) = (BufWriter::with_capacity(1 << 16, writer), Vec::new());
    let out = &mut writer;
    match format {
        Format::Csv => table::edge_list(out, graph, ',')?,
        Format::Tsv => table::edge_list(out, graph, '\t')?,
        Format::EdgeList => table::bare_edge_list(out, graph, "# source target weight\n")?,
        Format::Ncol => table::bare_edge_list(out, graph, "")?,
        Format::Matrix => table::matrix(out, graph)?,
        Format::GraphMl => graphml::write(out, graph, &mut notes)?,
        Format::MatrixMarket => {
            numbered::matrix_market(out, &*numbered::order(graph, &mut notes)?)?
        }
        Format::Npy => numbered::dense(out, &*numbered::order(graph, &mut notes)?)?,
        Format::Npz => numbered::sparse(out, &*numbered::order(graph, &mut notes)?)?,
    }
    note_losses(graph, format, &mut notes);
    writer.flush()?;
    Ok(notes)
}

fn note_losses(graph: &NamedGraph, format: Format, notes: &mut Vec<Note>) {
    if graph.laplacian.is_directed() && format != Format::GraphMl {
        Note::DirectionUndeclared.add_to(notes);
    }
    if !graph.laplacian.unseen().is_empty() && !matches!(format, Format::Matrix | Format::Npy) {
        Note::UnseenLost.add_to(notes);
    }
}

/// The n × n weights, with NaN in the rows and columns of unseen nodes.
fn adjacency(graph: &Laplacian) -> Result<Vec<f64>> {
    let (n, mut matrix) = (graph.node_count(), graph.to_adjacency()?);
    for node in graph.unseen().iter().map(|&node| node as usize) {
        matrix[node * n..][..n].fill(f64::NAN);
        matrix[node..].iter_mut().step_by(n).for_each(|entry| *entry = f64::NAN);
    }
    Ok(matrix)
}

/// Whether a list of nodes and edges holds `node`. An unseen one would read back as isolated.
fn is_listed(graph: &Laplacian, node: usize) -> bool {
    graph.unseen().binary_search(&(node as u32)).is_err()
}

fn check_names(graph: &NamedGraph) -> Result<()> {
    let (names, nodes) = (graph.nodes.len(), graph.laplacian.node_count());
    if names != nodes {
        refuse!("the graph has {nodes} nodes, but {names} names");
    }
    Ok(())
}

/// The shortest text that reads back as this weight, with an exponent if it is tiny or huge.
struct Exact(f64);

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(weight) = *self;
        if weight == 0.0 || (1e-5..1e16).contains(&weight.abs()) {
            write!(f, "{weight}")
        } else {
            write!(f, "{weight:e}")
        }
    }
}
