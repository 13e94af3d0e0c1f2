//! Named graphs in one file.
//!
//! A [`Store`] is an immutable snapshot of some graphs, with their IDs, labels, node names and
//! fit. An [`Edit`] makes the next one, in memory or in a file. Opening a file maps it, and a
//! change is appended to it.
//!
//! ```
//! use gdam_core::{Geometry, Laplacian, Progress, Solver};
//! use gdam_store::{Edit, Entry, Settings, Store};
//!
//! let star = Laplacian::from_edges(3, [(0, 1, 1.0), (0, 2, 1.0)])?;
//! let around = |id: &str, hub_first: [&str; 3]| Entry {
//!     id: id.into(),
//!     label: None,
//!     nodes: hub_first.map(String::from).into(),
//!     graph: star.clone(),
//! };
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("air.gdam");
//! let progress = Progress::unwatched();
//! let settings = Settings { geometry: Geometry::Spectral, ..Settings::default() };
//! let mut edit = Edit::open_or_create(&path, settings, progress)?;
//! edit.add(vec![around("east", ["JFK", "LAX", "ORD"])], false)?;
//! edit.add(vec![around("west", ["LAX", "JFK", "ORD"])], false)?;
//! edit.commit()?;
//!
//! let store = Store::open(&path)?.prepared(progress)?;
//! let today = around("today", ["LAX", "ORD", "JFK"]);
//! let query = today.graph.renumbered(store.node_count(), &store.node_numbers(&today.nodes)?)?;
//! let nearest = store.index(progress)?.nearest(&query, 1, Solver::Fast)?;
//! assert_eq!(store.id(nearest[0].index)?, "west");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod compaction;
mod contents;
mod edit;
mod entry;
mod error;
mod file;
mod fitting;
mod nodes;
mod part;
mod search;
mod segment;
mod store;

pub use edit::Edit;
pub use entry::{Entry, Settings};
pub use error::{Error, Result};
pub use file::Snapshot;
pub use nodes::node_order;
pub use store::Store;
