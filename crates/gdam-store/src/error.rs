//! What can go wrong.

use std::path::{Path, PathBuf};

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused change or a failed operation.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Method(#[from] gdam_core::Error),

    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },

    #[error("graph {id:?}: {cause}")]
    Graph { id: String, cause: gdam_core::Error },

    #[error("the ID {id:?} is there twice, but each graph needs its own")]
    RepeatedId { id: String },

    #[error("{id:?} is already stored")]
    AlreadyStored { id: String },

    #[error("no stored graph has the ID {id:?}")]
    UnknownId { id: String },

    #[error("graph {id:?} names the node {node:?} twice, but each node needs its own name")]
    RepeatedNode { id: String, node: String },

    #[error("graph {id:?} is {}directed, but the store is not", if *directed { "" } else { "un" })]
    Direction { id: String, directed: bool },

    #[error("{} already exists", path.display())]
    Exists { path: PathBuf },

    #[error("{} has changed since it was read, and saving would undo that change", path.display())]
    Changed { path: PathBuf },

    #[error(
        "{} has been compacted or replaced since this snapshot of it was taken; open it again",
        path.display()
    )]
    SnapshotGone { path: PathBuf },

    #[error("{text:?} does not name a snapshot")]
    NotASnapshot { text: String },

    #[error("the store is not a snapshot of a file")]
    NoFile,

    #[error("{name} is not a gdam store")]
    NotAStore { name: String },

    #[error(
        "{name} has format version {found}, but this gdam reads up to {newest}; it is from a newer gdam, or damaged"
    )]
    NewerStore { name: String, found: u32, newest: u32 },

    #[error("{name} is damaged: {reason}")]
    Damaged { name: String, reason: String },

    #[error("the store must be prepared before it is searched")]
    Unprepared,

    #[error("an edit cannot go on after one of its steps has failed")]
    FailedEdit,
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub(crate) fn at(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    pub(crate) fn damaged(name: &str, reason: impl ToString) -> Self {
        Self::Damaged { name: name.to_owned(), reason: reason.to_string() }
    }
}
