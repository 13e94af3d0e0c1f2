//! Graphs with named nodes, from a file of any format.

mod arrays;
mod builder;
mod dense;
mod edges;
mod graphml;
mod matrix;
mod matrix_market;
mod numbering;
mod rows;
mod text;
mod weights;

use std::fmt;
use std::sync::Arc;

use gdam_core::{Laplacian, Progress};

pub use self::builder::GraphBuilder;
pub(crate) use self::builder::laplacian;
pub use self::dense::Real;
use crate::content::{self, Content};
use crate::error::refuse;
use crate::{Format, Note, ReadOptions, Remedy, Result, Source, message, numbered_nodes};

/// A graph whose node `i` is called `nodes[i]`.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedGraph {
    /// One name for each node, isolated and unseen ones too, and no name twice.
    pub nodes: Arc<[String]>,
    /// The edges, and which nodes are unseen.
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
    /// A slice of a stack of matrices, from 0.
    Slice(usize),
    /// A model of a structure, by its number.
    Model(i64),
    /// The values of the columns that split a table, joined by `/`.
    Value(String),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slice(index) => index.fmt(f),
            Self::Model(number) => number.fmt(f),
            Self::Value(value) => value.fmt(f),
        }
    }
}

/// All that one file holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Graphs {
    /// At least one graph. Slices are in order; values ascend, as numbers or dates if they all are.
    pub graphs: Parts,
    /// What was done to the data.
    pub notes: Vec<Note>,
}

pub(crate) type Parts = Vec<(Option<Part>, NamedGraph)>;

/// Reads the graphs of one file, whose format is told by its content.
///
/// Takes O(m log m) time for m edges. Fails on anything malformed, ambiguous or past a limit,
/// naming the file, the line and, where there is one, the option that settles it. For folders,
/// labels, structures and signals there is [`Loader`](crate::Loader).
///
/// ```
/// use gdam_io::{ReadOptions, Source, read_graphs};
///
/// let table = "carrier,month,source,target\nUA,1,EWR,SFO\nUA,2,SFO,EWR\nUA,9,EWR,LAX\n";
/// let mut options = ReadOptions::default();
/// options.set("by", "carrier")?;
/// options.set("where", "month<=6")?;
/// let read = read_graphs(&Source::bytes("flights.csv", table), &options)?;
/// assert_eq!(read.graphs[0].1.edges().collect::<Vec<_>>(), [("EWR", "SFO", 2.0)]);
/// assert_eq!(read.notes[0].to_string(), "added up 1 repeated pair");
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn read_graphs(source: &Source, options: &ReadOptions) -> Result<Graphs> {
    let read =
        |reading: &mut Reading| content::open(source, options, |content| reading.content(content));
    let (graphs, notes) = Reading::collect(options, Progress::unwatched(), read)?;
    Ok(Graphs { graphs, notes })
}

/// Some of a file's graphs, in order.
pub(crate) struct Piece {
    pub graphs: Parts,
    /// Whether the nodes are the rows of a matrix, which has all of them whatever its edges.
    pub is_matrix: bool,
    /// How many graphs the later pieces have.
    pub left: usize,
}

pub(crate) type Sink<'a> = &'a mut dyn FnMut(Piece) -> Result<()>;

/// The settings and the notes of one file, and where its graphs go.
pub(crate) struct Reading<'a> {
    pub options: &'a ReadOptions,
    pub progress: &'a Progress,
    pub builder: GraphBuilder,
    sink: Sink<'a>,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a ReadOptions, progress: &'a Progress, sink: Sink<'a>) -> Self {
        Self { options, progress, builder: GraphBuilder::new(options), sink }
    }

    /// All the graphs that `read` hands on, and the notes on them.
    pub fn collect(
        options: &ReadOptions,
        progress: &Progress,
        read: impl FnOnce(&mut Reading) -> Result<()>,
    ) -> Result<(Parts, Vec<Note>)> {
        let mut graphs = Vec::new();
        let mut keep = |mut piece: Piece| {
            crate::limits::reserve(&mut graphs, piece.graphs.len())?;
            graphs.append(&mut piece.graphs);
            Ok(())
        };
        let mut reading = Reading::new(options, progress, &mut keep);
        read(&mut reading)?;
        let notes = reading.builder.into_notes();
        Ok((graphs, notes))
    }

    pub fn emit(&mut self, graphs: Parts, is_matrix: bool) -> Result<()> {
        self.emit_piece(Piece { graphs, is_matrix, left: 0 })
    }

    fn emit_piece(&mut self, piece: Piece) -> Result<()> {
        (self.sink)(piece)
    }

    pub fn content(&mut self, content: Content) -> Result<()> {
        match content {
            Content::Text { text, name } => self.text(&text, &name),
            Content::Cells(text) => text::read_cells(&text, self),
            Content::Table(table) => self.columnar(table),
            Content::Dense(array) => {
                self.check_no_columns("an array")?;
                arrays::read(array, self)
            }
            Content::Sparse { nodes, entries } => self.matrix("a sparse matrix", |builder| {
                builder.sparse(&numbered_nodes(nodes)?, entries)
            }),
        }
    }

    fn text(&mut self, text: &str, name: &str) -> Result<()> {
        if text.trim_start().is_empty() {
            refuse!("the file is empty")
        } else if matrix_market::has_banner(text) {
            self.matrix("a Matrix Market file", |builder| matrix_market::read(text, builder))
        } else if graphml::is_xml(text) {
            self.check_no_columns("GraphML")?;
            let graph = graphml::read(text, self.options, &mut self.builder)?;
            self.emit(vec![(None, graph)], false)
        } else {
            match Format::from_path(name) {
                Some(Format::MatrixMarket) => {
                    refuse!("the first line must start with %%MatrixMarket")
                }
                Some(Format::GraphMl) => {
                    refuse!("this is not GraphML: it does not start with an XML tag")
                }
                Some(Format::Npy | Format::Npz) => refuse!("this is text, not a NumPy file"),
                _ => text::read(text, name, self),
            }
        }
    }

    /// Reads a format that holds one matrix.
    fn matrix(
        &mut self,
        what: &str,
        read: impl FnOnce(&mut GraphBuilder) -> Result<NamedGraph>,
    ) -> Result<()> {
        self.check_no_columns(what)?;
        let graph = read(&mut self.builder)?;
        self.emit(vec![(None, graph)], true)
    }

    pub fn check_no_columns(&self, what: &str) -> Result<()> {
        let ReadOptions { filters, by, every, .. } = self.options;
        let (option, verb) = match (&filters[..], by, every) {
            ([_, ..], ..) => ("where", "selects"),
            (_, Some(_), _) => ("by", "splits"),
            (.., Some(_)) => ("every", "splits"),
            _ => return Ok(()),
        };
        let fault = format!(" {verb} the rows of an edge list, but this is {what}");
        Err(message![Remedy::Option(option), fault].into())
    }
}

/// Whether text is in a format that holds nothing but graphs.
pub(crate) fn is_graph_format(text: &str) -> bool {
    matrix_market::has_banner(text) || graphml::is_xml(text)
}
