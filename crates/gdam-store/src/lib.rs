//! A named, saved graph memory: all that the `gdam` command and the Python module share.
//!
//! Files become [`Entry`]s by a [`Recipe`]. A [`Store`] aligns them by node name, recalls with a
//! [`Verdict`], and saves to one file.
//!
//! ```
//! use gdam_core::{Geometry, Laplacian, RecallOptions};
//! use gdam_io::{NamedGraph, named_nodes};
//! use gdam_store::{Alignment, Entry, Recipe, Store, unwatched};
//!
//! let star = |id: &str, hub_first: [&str; 4], weight: f64| -> gdam_store::Result<Entry> {
//!     let laplacian = Laplacian::from_edges(4, (1..4).map(|leaf| (0, leaf, weight)))?;
//!     Ok(Entry::new(id, NamedGraph { nodes: named_nodes(hub_first)?, laplacian }))
//! };
//! let mut store = Store::new(Geometry::Spectral, &Recipe::default());
//! let east = star("east", ["JFK", "LAX", "ORD", "SEA"], 30.0)?;
//! let west = star("west", ["LAX", "JFK", "ORD", "SEA"], 20.0)?;
//! store.add(vec![east, west], false)?;
//!
//! let today = star("today", ["LAX", "SEA", "ORD", "JFK"], 1.0)?;
//! let queries = store.align(vec![today], &Alignment::default())?;
//! let answers = store.recall(&queries, &RecallOptions::default(), &mut unwatched)?;
//! assert_eq!(answers[0].matches[0].id, "west");
//! # Ok::<(), gdam_store::Error>(())
//! ```

mod answer;
mod comparison;
mod entry;
mod error;
mod evaluation;
mod file;
mod input;
mod nodes;
mod output;
mod progress;
mod query;
mod report;
mod store;
mod verdict;

pub use answer::{Answer, Candidate};
pub use comparison::{Comparison, MAX_SPECTRUM_NODES, compare};
pub use entry::{Entry, label_by_pattern, label_by_table, mean_by_label};
pub use error::{Error, Result};
pub use evaluation::{
    CorruptionCurve, Evaluation, QueryOutcome, QuerySource, Tally, Trials, evaluation_report,
};
pub use input::{Loaded, Models, Recipe, Selection, load};
pub use nodes::align;
pub use output::{Protected, encode_graphs};
pub use progress::{Watcher, in_batches, unwatched};
pub use query::{Alignment, Query, Seen};
pub use report::recall_report;
pub use store::Store;
pub use verdict::{Judgement, Verdict};

/// `1 graph`, `2 graphs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
