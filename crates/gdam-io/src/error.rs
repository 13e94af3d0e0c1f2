//! What is wrong with an input, and where.

use std::{fmt, io};

pub(crate) use crate::message::{excerpt, listing};
use crate::{Message, message};

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A [`Cause`] with its place. It prints as `edges.csv, line 3: missing weight`.
#[derive(Debug)]
pub struct Error(Box<Located>);

#[derive(Debug)]
struct Located {
    file: Option<String>,
    line: Option<u64>,
    /// The slice of a stack, or the row of a table that has no lines.
    part: Option<(&'static str, usize)>,
    /// The row of a matrix, for a reader that knows which line that is.
    node: Option<usize>,
    cause: Cause,
    advice: Message,
}

/// Why an input was refused.
#[derive(Debug)]
#[non_exhaustive]
pub enum Cause {
    /// A file could not be read or written.
    Io(io::Error),
    /// A [`Dataset`](crate::Dataset) has no member of this name.
    MissingMember(String),
    /// The content breaks the rules of its format, or the options cannot be met.
    Malformed(Message),
    /// The content can be read in several ways, which the message names.
    Ambiguous(Message),
    /// A table has no rows, or none that passes the filters.
    NoRows(Message),
    /// The input is past a limit, or does not fit the memory.
    TooLarge(String),
    /// The numbers make no graph, or the work was cancelled.
    Graph(gdam_core::Error),
}

impl Error {
    /// An error about content that breaks a rule, not yet placed.
    pub fn malformed(message: impl Into<Message>) -> Self {
        Cause::Malformed(message.into()).into()
    }

    pub(crate) fn ambiguous(doubt: impl Into<Message>, remedy: impl Into<Message>) -> Self {
        Cause::Ambiguous(message![doubt, "; settle it with ", remedy]).into()
    }

    pub(crate) fn not_found<S: AsRef<str>>(
        kind: impl Into<Message>,
        name: &str,
        available: impl IntoIterator<Item = S>,
    ) -> Self {
        let names = listing(available);
        let names = if names.is_empty() { "none" } else { &names };
        message!["there is no ", kind, format!(" {name:?}; the file has {names}")].into()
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

    /// Names a place that is no line, such as `slice 3`.
    pub(crate) fn at(mut self, noun: &'static str, number: Option<usize>) -> Self {
        self.0.part = number.map(|number| (noun, number));
        self
    }

    pub(crate) fn at_node(mut self, node: usize) -> Self {
        self.0.node = Some(node);
        self
    }

    pub(crate) fn node(&self) -> Option<usize> {
        self.0.node
    }

    /// Adds a way out that the code at fault could not know.
    pub(crate) fn advising(mut self, advice: Message) -> Self {
        self.0.advice = std::mem::take(&mut self.0.advice).then(advice);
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

    /// The place and the cause, for a front to word.
    pub fn message(&self) -> Message {
        let place = match (self.file(), self.line()) {
            (Some(file), Some(line)) => format!("{file}, line {line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        let part = self.0.part.map(|(noun, number)| format!("{noun} {number}: "));
        let cause = match self.cause() {
            Cause::Malformed(message) | Cause::Ambiguous(message) | Cause::NoRows(message) => {
                message.clone()
            }
            Cause::MissingMember(name) => format!("there is no member {name}").into(),
            Cause::TooLarge(text) => text.as_str().into(),
            Cause::Io(error) => error.to_string().into(),
            Cause::Graph(error) => error.to_string().into(),
        };
        message![place, part.unwrap_or_default(), cause, self.0.advice.clone()]
    }
}

impl From<Cause> for Error {
    #[cold]
    fn from(cause: Cause) -> Self {
        let advice = Message::default();
        Self(Box::new(Located { file: None, line: None, part: None, node: None, cause, advice }))
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::malformed(message)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::OutOfMemory => crate::limits::out_of_memory(),
            _ => Cause::Io(error).into(),
        }
    }
}

impl From<gdam_core::Error> for Error {
    fn from(error: gdam_core::Error) -> Self {
        Cause::Graph(error).into()
    }
}

impl From<zip::result::ZipError> for Error {
    fn from(error: zip::result::ZipError) -> Self {
        use zip::result::ZipError::{InvalidArchive, Io};
        Self::malformed(match error {
            InvalidArchive(_) | Io(_) => {
                format!("the zip archive is truncated or damaged ({error})")
            }
            _ => format!("{error}; unpack the archive first"),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}

impl std::error::Error for Error {}

/// Returns early with [`Error::malformed`]. What follows a `;` is added as by `message!`.
macro_rules! refuse {
    ($text:literal $(, $argument:expr)*; $($part:expr),+ $(,)?) => {
        return Err($crate::message![format!($text $(, $argument)*), $($part),+].into())
    };
    ($($message:tt)*) => { return Err($crate::Error::malformed(format!($($message)*))) };
}
pub(crate) use refuse;

/// How many lines end in `text`, by LF, CR LF or CR.
pub(crate) fn line_ends(text: &[u8]) -> u64 {
    let ends = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', text).filter(ends).count() as u64
}
