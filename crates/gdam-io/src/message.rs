//! Text for a user, in which each front spells the options its own way.

use std::fmt;

/// An option that would settle an error or change what a note reports.
///
/// Names are written as in [`SETTINGS`](crate::SETTINGS), with hyphens. Any other name will do too.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remedy {
    /// The option, with a value of the user's choice.
    Option(&'static str),
    /// The option with this value.
    Value(&'static str, String),
    /// A switch, turned on.
    On(&'static str),
    /// A switch, turned off.
    Off(&'static str),
}

impl Remedy {
    /// The option `name` with `value`.
    pub fn set(name: &'static str, value: impl ToString) -> Self {
        Self::Value(name, value.to_string())
    }

    /// As on a command line: `--negative abs`, `--no-header`.
    pub fn as_flag(&self) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.,/:".contains(c);
        match self {
            Self::Option(name) | Self::On(name) => format!("--{name}"),
            Self::Off(name) => format!("--no-{name}"),
            Self::Value(name, value) if value.chars().all(is_plain) => format!("--{name} {value}"),
            Self::Value(name, value) => format!("--{name} '{}'", printable(value, '\'')),
        }
    }

    /// As a keyword argument: `negative="abs"`, `header=False`.
    pub fn as_keyword(&self) -> String {
        let (name, value) = match self {
            Self::Option(name) => (name, String::new()),
            Self::On(name) => (name, "True".into()),
            Self::Off(name) => (name, "False".into()),
            Self::Value(name, value) if value.parse::<u32>().is_ok() => (name, value.clone()),
            Self::Value(name, value) => (name, format!("\"{}\"", printable(value, '"'))),
        };
        format!("{}={value}", name.replace('-', "_"))
    }
}

/// `text` as it may stand between two of `quote` in a terminal.
fn printable(text: &str, quote: char) -> String {
    let escape = |c: char| match c {
        '"' | '\'' if c != quote => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}

/// Text with [`Remedy`]s in it. [`message!`](crate::message) makes one.
///
/// ```
/// use gdam_io::{Remedy, message};
///
/// let message = message!["a weight is negative; use ", Remedy::set("negative", "abs")];
/// assert_eq!(message.worded(Remedy::as_flag), "a weight is negative; use --negative abs");
/// assert_eq!(message.to_string(), "a weight is negative; use negative=\"abs\"");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Message {
    text: String,
    /// Each with the place in `text` before which it stands.
    remedies: Vec<(usize, Remedy)>,
}

impl Message {
    /// This message, and then `next`.
    #[must_use]
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        let (next, start) = (next.into(), self.text.len());
        self.remedies.extend(next.remedies.into_iter().map(|(at, remedy)| (start + at, remedy)));
        self.text += &next.text;
        self
    }

    /// The `parts`, with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item: Into<Self>>, separator: &str) -> Self {
        let parts = parts.into_iter().map(Into::into);
        parts.reduce(|all, part| all.then(separator).then(part)).unwrap_or_default()
    }

    /// The options that the message names, in order.
    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.remedies.iter().map(|(_, remedy)| remedy)
    }

    /// The text, with each remedy as `spell` writes it.
    pub fn worded(&self, spell: impl Fn(&Remedy) -> String) -> String {
        let (mut worded, mut done) = (String::new(), 0);
        for (at, remedy) in &self.remedies {
            worded.extend([&self.text[done..*at], &spell(remedy)]);
            done = *at;
        }
        worded + &self.text[done..]
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, remedies: Vec::new() }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Remedy> for Message {
    fn from(remedy: Remedy) -> Self {
        Self { text: String::new(), remedies: vec![(0, remedy)] }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Remedy::as_keyword))
    }
}

/// Joins texts, [`Remedy`]s and other messages into a [`Message`].
#[macro_export]
macro_rules! message {
    ($($part:expr),* $(,)?) => { $crate::Message::default()$(.then($part))* };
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

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
