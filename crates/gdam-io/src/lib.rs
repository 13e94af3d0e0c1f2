//! Readers and writers for graphs, tables, protein structures and signals.
//!
//! Formats are told apart by content, and any input may be gzipped or alone in a zip. A file gives
//! the graph that it holds or an [`Error`] that names the file, the line and the cause; what was
//! done to it on the way is a [`Note`].
//!
//! ```
//! use gdam_io::{Format, ReadOptions, Source, read_graphs, write_graph};
//!
//! let source = Source::bytes("calls.csv", "Source;Target;Weight\r\ncart;billing;1,5\r\n");
//! let read = read_graphs(&source, &ReadOptions::default())?;
//! let (_, graph) = &read.graphs[0];
//! assert_eq!(graph.laplacian.degrees(), [1.5, 1.5]);
//!
//! let mut matrix = Vec::new();
//! write_graph(&mut matrix, graph, Format::Matrix)?;
//! assert_eq!(matrix, b",cart,billing\ncart,0,1.5\nbilling,1.5,0\n");
//! # Ok::<(), gdam_io::Error>(())
//! ```
//!
//! | To get | Call |
//! |---|---|
//! | Labelled graphs from files and folders, by [`ReadOptions`] | [`Loader`] |
//! | Graphs from one file | [`read_graphs`] |
//! | Graphs from matrices or edges in memory | [`GraphBuilder`] |
//! | A file from graphs | [`write_graph`], [`write_long_table`], [`Protected`] |
//! | Cα coordinates | [`read_structure`] |
//! | Samples × channels | [`read_signals`] |
//! | Other tables | [`read_columns`], [`read_labels`], [`read_node_names`] |
//! | The members of a zip or folder | [`Dataset`] |

mod content;
mod entry;
mod error;
mod filter;
mod format;
mod graph;
mod limits;
mod lists;
mod load;
mod message;
mod names;
mod note;
mod options;
mod signals;
mod source;
mod structure;
mod table;
mod time;
mod write;

pub use entry::{Entry, mean_by_label};
pub use error::{Cause, Error, Result};
pub use filter::Filter;
pub use format::{Format, Kind, stem};
pub use graph::{GraphBuilder, Graphs, NamedGraph, Part, Real, read_graphs};
pub use limits::{
    MAX_COLUMNS, MAX_EDGES, MAX_GRAPHS, MAX_MATRIX_NODES, MAX_NODES, MAX_TEXT_BYTES,
    MAX_UNPACKED_BYTES,
};
pub use lists::{read_labels, read_node_names};
pub use load::{Builders, Loader, StoreNodes};
pub use message::{Message, Remedy};
pub use names::{align, named_nodes, natural_key, numbered_nodes};
pub use note::Note;
pub use options::{
    Decimal, LABELLING, Layout, Models, Negative, Period, ReadOptions, Recipe, SETTINGS, Separator,
    Setting, Symmetrize, Takes, Triangle,
};
pub use signals::{Signals, read_signals};
pub use source::{Dataset, Source};
pub use structure::{Chain, Residue, Structure, read_structure};
pub use table::{Column, Record, Table, csv_cell, read_columns};
pub use write::{Protected, encode_graphs, write_atomically, write_graph, write_long_table};
