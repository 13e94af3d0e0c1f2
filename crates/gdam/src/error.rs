//! What can go wrong, with a remedy that each front words in its own way.

use std::fmt;

use gdam_io::{Cause, Message, Remedy, message};
use gdam_store::Error as StoreError;

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused input or a failed operation.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The method is not defined for the input, or the work was cancelled.
    Method(gdam_core::Error),
    /// A file of graphs could not be read or written, or a request could not be met.
    Input(gdam_io::Error),
    /// A store could not be opened or changed.
    Store(StoreError),
}

impl Error {
    /// The facts and the remedy. `Display` words them as Python's keywords are written.
    pub fn message(&self) -> Message {
        let with = |error: &StoreError, option, effect: &str| {
            message![format!("{error}; "), Remedy::On(option), effect.to_owned()]
        };
        match self {
            Self::Method(error) => message![error.to_string()],
            Self::Input(error) => error.message(),
            Self::Store(error @ StoreError::AlreadyStored { .. }) => {
                with(error, "replace", " overwrites it")
            }
            Self::Store(error @ StoreError::Exists { .. }) => {
                with(error, "force", " overwrites it")
            }
            Self::Store(error @ StoreError::Changed { .. }) => {
                with(error, "overwrite", " discards those changes, and Memory.open keeps them")
            }
            Self::Store(error) => message![error.to_string()],
        }
    }

    /// The system's own error, if it refused.
    pub fn io_error(&self) -> Option<&std::io::Error> {
        match self {
            Self::Store(StoreError::File { cause, .. }) => Some(cause),
            Self::Input(error) => match error.cause() {
                Cause::Io(cause) => Some(cause),
                _ => None,
            },
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message().worded(Remedy::as_keyword))
    }
}

impl std::error::Error for Error {}

impl From<gdam_core::Error> for Error {
    fn from(error: gdam_core::Error) -> Self {
        Self::Method(error)
    }
}

impl From<gdam_io::Error> for Error {
    fn from(error: gdam_io::Error) -> Self {
        Self::Input(error)
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Input(message.into())
    }
}

/// Returns early with an error of these parts: texts and [`Remedy`]s.
macro_rules! refuse {
    ($($part:expr),+ $(,)?) => { return Err($crate::Error::from(gdam_io::message![$($part),+])) };
}
pub(crate) use refuse;
