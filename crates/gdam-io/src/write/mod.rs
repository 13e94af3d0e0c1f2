//! Graphs to files that read back as the same graph.

mod graphml;
mod numbered;
mod table;

use std::fmt;
use std::io::{BufWriter, Write};

pub use self::table::write_long_table;
use crate::error::refuse;
use crate::{Format, NamedGraph, Note, Result};

/// Writes `graph` with every digit of its weights, buffered, and says what the format lost.
///
/// An edge list holds an isolated node as a row from it to itself of weight 0. Matrix Market and
/// the NumPy formats have no names: their rows follow `graph.nodes`, unless the names are the
/// numbers from 0. Fails if writing does, or on a dense format above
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
        Format::Csv => table::edge_list(out, graph, "", ',')?,
        Format::Tsv => table::edge_list(out, graph, "", '\t')?,
        Format::EdgeList => table::edge_list(out, graph, "# ", ' ')?,
        Format::Matrix => table::matrix(out, graph)?,
        Format::GraphMl => graphml::write(out, graph, &mut notes)?,
        Format::MatrixMarket => {
            numbered::matrix_market(out, &*numbered::order(graph, &mut notes)?)?
        }
        Format::Npy => numbered::dense(out, &*numbered::order(graph, &mut notes)?)?,
        Format::Npz => numbered::sparse(out, &*numbered::order(graph, &mut notes)?)?,
    }
    writer.flush()?;
    Ok(notes)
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
        if weight == 0.0 || (1e-5..1e16).contains(&weight) {
            write!(f, "{weight}")
        } else {
            write!(f, "{weight:e}")
        }
    }
}
