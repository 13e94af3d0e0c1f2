//! What can go wrong. Messages name the flag of the `gdam` command that settles them.

use std::path::{Path, PathBuf};

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused input or a failed operation.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Method(#[from] gdam_core::Error),

    #[error(transparent)]
    Format(#[from] gdam_io::Error),

    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },

    /// A request that cannot be met, such as a pattern that does not compile.
    #[error("{0}")]
    Invalid(String),

    #[error("the ID {id:?} is there twice{places}, but each graph needs its own")]
    RepeatedId { id: String, places: String },

    #[error("{id:?} is already stored; --replace overwrites it")]
    AlreadyStored { id: String },

    #[error("no stored graph has the ID {id:?}")]
    UnknownId { id: String },

    #[error(
        "query {query:?} has node {node:?}{}, which the store lacks (its nodes start {known}); \
         --drop-unknown leaves such nodes out",
        if *others > 0 { format!(" and {others} more") } else { String::new() }
    )]
    UnknownNode { query: String, node: String, others: usize, known: String },

    #[error("{} already exists; --force overwrites it", path.display())]
    Exists { path: PathBuf },

    #[error("{name} is not a gdam store")]
    NotAStore { name: String },

    #[error(
        "{name} has format version {found}, but this gdam reads up to {newest}; it is from a newer gdam, or damaged"
    )]
    NewerStore { name: String, found: u32, newest: u32 },

    #[error("{name} is damaged: {reason}")]
    DamagedStore { name: String, reason: String },

    #[error("the work was cancelled")]
    Cancelled,
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub(crate) fn at(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

/// Returns early with [`Error::Invalid`].
macro_rules! invalid {
    ($($message:tt)*) => { return Err($crate::Error::Invalid(format!($($message)*))) };
}
pub(crate) use invalid;
