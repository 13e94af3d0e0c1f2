//! Readers and writers for graphs, tables, protein structures and signals.
#![allow(dead_code, unused_imports, reason = "the graph readers use the rest")]

mod array;
mod error;
mod format;
mod limits;
mod names;
mod note;
mod options;
mod signals;
mod source;
mod structure;
mod table;

pub use error::{Cause, Error, Result};
pub use format::{Format, Kind, stem};
pub use limits::{
    MAX_EDGES, MAX_GRAPHS, MAX_MATRIX_NODES, MAX_NODES, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES,
};
pub use names::{named_nodes, numbered_nodes};
pub use note::Note;
pub use options::{Decimal, Layout, Negative, ReadOptions, Separator, Symmetrize};
pub use signals::{Signals, read_signals};
pub use source::{Dataset, Source};
pub use structure::{Chain, Residue, Structure, read_structure};
pub use table::{Record, csv_cell, read_columns};
