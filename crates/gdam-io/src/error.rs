//! What is wrong with an input, and where.

use std::{fmt, io};

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A [`Cause`] with its place. It prints as `edges.csv, line 3: missing weight`.
#[derive(Debug)]
pub struct Error(Box<Located>);

#[derive(Debug)]
struct Located {
    file: Option<String>,
    line: Option<u64>,
    slice: Option<usize>,
    cause: Cause,
}

/// Why an input was refused. Messages name the flag of the `gdam` command that settles them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),

    #[error("the zip archive is truncated or damaged ({0})")]
    Archive(String),

    #[error("there is no member {0}")]
    MissingMember(String),

    /// The content breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),

    #[error("{doubt}; settle it with {remedy}")]
    Ambiguous { doubt: String, remedy: String },

    #[error("there is no {kind} {name:?}; {available}")]
    NotFound { kind: &'static str, name: String, available: String },

    #[error("the limit is {limit} {unit}, but this has at least {found}")]
    TooLarge { unit: &'static str, found: u128, limit: u64 },

    #[error("the limit is {limit} bytes once unpacked, but this has more")]
    UnpacksTooLarge { limit: u64 },

    #[error(
        "negative weight {weight} {place}; use --negative drop or --negative abs (which also reads a Laplacian)"
    )]
    Negative { place: String, weight: f64 },

    #[error(
        "{} ({weight}) {place}; weights must be finite numbers",
        if weight.is_nan() { "missing value" } else { "infinite weight" }
    )]
    NotFinite { place: String, weight: f64 },

    #[error(
        "the matrix is not symmetric: ({u},{v})={forward} but ({v},{u})={backward}; \
         use --symmetrize to combine the two directions"
    )]
    Asymmetric { u: String, v: String, forward: f64, backward: f64 },

    #[error(transparent)]
    Graph(#[from] gdam_core::Error),
}

impl Error {
    /// An error about content that breaks a rule, not yet placed.
    pub fn malformed(message: impl Into<String>) -> Self {
        Cause::Malformed(message.into()).into()
    }

    pub(crate) fn ambiguous(doubt: impl Into<String>, remedy: impl Into<String>) -> Self {
        Cause::Ambiguous { doubt: doubt.into(), remedy: remedy.into() }.into()
    }

    pub(crate) fn not_found<S: AsRef<str>>(
        kind: &'static str,
        name: &str,
        available: impl IntoIterator<Item = S>,
    ) -> Self {
        let available = match listing(available) {
            names if names.is_empty() => "the file has none".to_owned(),
            names => format!("the file has {names}"),
        };
        Cause::NotFound { kind, name: name.to_owned(), available }.into()
    }

    /// Names the file, unless the error already does.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the line, counted from 1, unless the error already does.
    #[must_use]
    pub fn at_line(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    /// Names the slice of a stack of matrices.
    pub(crate) fn in_slice(mut self, slice: Option<usize>) -> Self {
        self.0.slice = slice;
        self
    }

    /// Names the line that holds byte `offset` of `text`.
    pub(crate) fn at_offset(self, text: &[u8], offset: usize) -> Self {
        self.at_line(1 + line_ends(&text[..offset.min(text.len())]))
    }

    /// The file at fault; `None` for data in memory.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1, where there is one.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }
}

impl<T: Into<Cause>> From<T> for Error {
    #[cold]
    fn from(cause: T) -> Self {
        Self(Box::new(Located { file: None, line: None, slice: None, cause: cause.into() }))
    }
}

impl From<zip::result::ZipError> for Cause {
    fn from(error: zip::result::ZipError) -> Self {
        use zip::result::ZipError;
        match error {
            ZipError::InvalidArchive(_) | ZipError::Io(_) => Self::Archive(error.to_string()),
            _ => Self::Malformed(format!("{error}; unpack the archive first")),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        if let Some(slice) = self.0.slice {
            write!(f, "slice {slice}: ")?;
        }
        self.cause().fmt(f)
    }
}

impl std::error::Error for Error {}

/// Returns early with [`Error::malformed`].
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::malformed(format!($($message)*))) };
}
pub(crate) use refuse;

/// How many lines end in `text`, by LF, CR LF or CR.
pub(crate) fn line_ends(text: &[u8]) -> u64 {
    let ends = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', text).filter(ends).count() as u64
}

/// A user's text for a message: quoted, without control characters, and cut if long.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The first of `names`, for a message.
pub(crate) fn listing<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter().map(|name| excerpt(name.as_ref()));
    let mut shown: Vec<_> = names.by_ref().take(20).collect();
    shown.extend(names.next().map(|_| "…".to_owned()));
    shown.join(", ")
}
