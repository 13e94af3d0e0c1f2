//! Graphs with named nodes, from a file of any format.

mod builder;
mod edges;
mod graphml;
mod matrix;
mod matrix_market;
mod numpy;
mod text;

use std::fmt;
use std::sync::Arc;

use gdam_core::Laplacian;

pub use self::builder::GraphBuilder;
use crate::array::{self, Array};
use crate::error::refuse;
use crate::source::{Opened, Stream};
use crate::{Filter, Format, Note, ReadOptions, Result, Source};

/// A graph whose node `i` is called `nodes[i]`.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedGraph {
    /// One name for each node, isolated ones too, and no name twice.
    pub nodes: Arc<[String]>,
    /// The edges.
    pub laplacian: Laplacian,
}

impl NamedGraph {
    /// Each edge once, with the names of its ends.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (&str, &str, f64)> {
        self.laplacian.edges().map(|(u, v, weight)| (&*self.nodes[u], &*self.nodes[v], weight))
    }
}

/// Which of a file's several graphs one is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    /// A slice of an (N, n, n) array, from 0.
    Slice(usize),
    /// A value of the `by` column.
    Value(String),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slice(index) => index.fmt(f),
            Self::Value(value) => value.fmt(f),
        }
    }
}

/// All that one file holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Graphs {
    /// At least one graph. Slices are in order; values ascend, as numbers if they all are numbers.
    pub graphs: Parts,
    /// What was done to the data.
    pub notes: Vec<Note>,
}

type Parts = Vec<(Option<Part>, NamedGraph)>;

/// Reads an edge list, a text matrix, Matrix Market, GraphML, `.npy` or SciPy `.npz`, told apart
/// by content. Only rows that pass all of `filters` count.
///
/// Takes O(m log m) time for m edges. Fails on anything malformed, ambiguous or past a limit,
/// naming the file, the line and, where there is one, the flag that settles it.
///
/// ```
/// use gdam_io::{ReadOptions, Source, read_graphs};
///
/// let table = "carrier,month,source,target\nUA,1,EWR,SFO\nUA,2,SFO,EWR\nUA,9,EWR,LAX\n";
/// let options = ReadOptions { by: Some("carrier".into()), ..ReadOptions::default() };
/// let read = read_graphs(&Source::bytes("flights.csv", table), &options, &["month<=6".parse()?])?;
/// assert_eq!(read.graphs[0].1.edges().collect::<Vec<_>>(), [("EWR", "SFO", 2.0)]);
/// assert_eq!(read.notes[0].to_string(), "added up 1 repeated pair");
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn read_graphs(source: &Source, options: &ReadOptions, filters: &[Filter]) -> Result<Graphs> {
    let mut reading = Reading { options, filters, builder: GraphBuilder::new(options) };
    let graphs = source.open(|opened| match opened {
        Opened::Zip(mut archive) if numpy::is_sparse(&archive) => {
            reading.whole("a sparse matrix", |builder| numpy::read_sparse(&mut archive, builder))
        }
        opened => opened.read(source.name(), |stream| reading.stream(stream)),
    })?;
    Ok(Graphs { graphs, notes: reading.builder.into_notes() })
}

/// The settings and the notes of one call of [`read_graphs`].
struct Reading<'a> {
    options: &'a ReadOptions,
    filters: &'a [Filter],
    builder: GraphBuilder,
}

impl Reading<'_> {
    fn stream(&mut self, mut stream: Stream) -> Result<Parts> {
        if stream.starts_with(array::MAGIC)? {
            self.check_no_columns("a NumPy array")?;
            return numpy::read_dense(Array::open(stream.reader)?, &mut self.builder);
        }
        let name = stream.name.clone();
        let text = stream.text()?;
        let options = self.options;
        if text.trim_start().is_empty() {
            refuse!("the file is empty")
        } else if matrix_market::has_banner(&text) {
            self.whole("a Matrix Market file", |builder| matrix_market::read(&text, builder))
        } else if graphml::is_xml(&text) {
            self.whole("GraphML", |builder| graphml::read(&text, options, builder))
        } else {
            match Format::from_path(&name) {
                Some(Format::MatrixMarket) => {
                    refuse!("the first line must start with %%MatrixMarket")
                }
                Some(Format::GraphMl) => {
                    refuse!("this is not GraphML: it does not start with an XML tag")
                }
                Some(Format::Npy | Format::Npz) => {
                    refuse!("this is text, not a NumPy file")
                }
                _ => text::read(&text, &name, self),
            }
        }
    }

    /// Reads a format that holds one graph and has no columns.
    fn whole(
        &mut self,
        what: &str,
        read: impl FnOnce(&mut GraphBuilder) -> Result<NamedGraph>,
    ) -> Result<Parts> {
        self.check_no_columns(what)?;
        Ok(vec![(None, read(&mut self.builder)?)])
    }

    fn check_no_columns(&self, what: &str) -> Result<()> {
        if !self.filters.is_empty() {
            refuse!("--where selects the rows of an edge list, but this is {what}");
        }
        if self.options.by.is_some() && !self.options.remembered.by {
            refuse!("--by splits the rows of an edge list, but this is {what}");
        }
        Ok(())
    }
}
