//! Splits text into rows of cells, without copying.
//!
//! This is CSV with what edge lists add to it: runs of blanks as a separator, padding around
//! quotes, comments, and NetworkX's attribute dictionaries. A quote left open is an error. The
//! `csv` crate does none of that, and does not say whether a cell was quoted.

use std::borrow::Cow;

use crate::error::line_ends;
use crate::limits::{self, MAX_COLUMNS};
use crate::{Error, Result, Separator};

/// A row that is neither empty nor a comment.
#[derive(Debug, Clone, Default)]
pub(crate) struct Row<'a> {
    /// The cells, up to the last that is not empty.
    pub cells: Vec<Cow<'a, str>>,
    /// The number of cells, with empty ones at the end.
    pub width: usize,
    pub line: u64,
    /// The text from the start of this row on.
    pub rest: &'a str,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// Whether the row starts as `#this` does, which may be a comment or a name.
    #[inline]
    pub fn is_marked(&self) -> bool {
        matches!(self.rest.as_bytes().first(), Some(b'#' | b'%'))
    }

    /// Whether the row starts as `# this` does.
    #[inline]
    pub fn is_comment(&self) -> bool {
        matches!(self.rest.as_bytes(), [b'#' | b'%', b' ', ..])
    }

    /// Whether the row is two nodes and a dictionary, as NetworkX writes an edge.
    pub fn has_dictionary(&self) -> bool {
        self.cells.len() == 3 && matches!(self.cell(2).as_bytes(), [b'{', b'\'' | b'}', ..])
    }

    /// The row's first line, as written.
    pub fn text(&self) -> &'a str {
        &self.rest[..line_length(self.rest)]
    }

    /// An error unless the row has `width` cells, not counting further empty ones.
    #[inline]
    pub fn check_width(&self, width: usize) -> Result<()> {
        if self.cells.len() <= width && width <= self.width {
            Ok(())
        } else {
            Err(self.ragged(width))
        }
    }

    #[cold]
    fn ragged(&self, width: usize) -> Error {
        let (found, hint) = match self.cells.len() {
            found if found > width => (found, "; a cell that holds the separator needs quotes"),
            _ => (self.width, ""),
        };
        let cells = if found == 1 { "cell" } else { "cells" };
        Error::malformed(format!(
            "this row has {found} {cells}, but the table has {width} columns{hint}"
        ))
        .at_line(self.line)
    }
}

/// A position in a table.
#[derive(Debug, Clone)]
pub(crate) struct Rows<'a> {
    pub rest: &'a str,
    pub line: u64,
    pub separator: Separator,
}

impl<'a> Rows<'a> {
    /// Reads the next row into `row`; false at the end of the text.
    pub fn read(&mut self, row: &mut Row<'a>) -> Result<bool> {
        self.read_with(row, false)
    }

    #[inline]
    fn read_with(&mut self, row: &mut Row<'a>, comments: bool) -> Result<bool> {
        while !self.rest.is_empty() {
            row.cells.clear();
            (row.rest, row.line) = (self.rest, self.line);
            let end = if is_comment(self.rest) {
                let mut line = Self { rest: row.text(), ..*self };
                if comments && row.is_comment() && line.split(&mut row.cells).is_err() {
                    row.cells.clear();
                }
                line.rest.len()
            } else {
                self.split(&mut row.cells).map_err(|error| error.at_line(row.line))?
            };
            let ending = if self.rest.as_bytes()[end..].starts_with(b"\r\n") { 2 } else { 1 };
            self.rest = self.rest.get(end + ending..).unwrap_or_default();
            self.line += 1;
            row.width = row.cells.len();
            while row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if !row.cells.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Calls `visit` on each remaining row, and places its errors at that row.
    #[inline]
    pub fn for_each(mut self, mut visit: impl FnMut(&Row<'a>) -> Result<()>) -> Result<()> {
        let mut row = Row::default();
        while self.read(&mut row)? {
            visit(&row).map_err(|error| error.at_line(row.line))?;
        }
        Ok(())
    }

    /// As [`for_each`](Self::for_each), also on the comments that could be rows.
    #[inline]
    pub fn for_each_with_comments(
        mut self,
        mut visit: impl FnMut(&Row<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut row = Row::default();
        while self.read_with(&mut row, true)? {
            visit(&row).map_err(|error| error.at_line(row.line))?;
        }
        Ok(())
    }

    /// Cuts the text at line ends into about `count` pieces, whose line numbers mean nothing.
    /// A cut inside quotes shows as an error in the piece before it.
    pub fn pieces(&self, count: usize) -> Vec<Self> {
        let (mut rest, mut pieces) = (self.rest, Vec::new());
        for left in (1..=count).rev() {
            let aim = rest.len() / left;
            let cut = memchr::memchr(b'\n', &rest.as_bytes()[aim..])
                .map_or(rest.len(), |at| aim + at + 1);
            pieces.push(Self { rest: &rest[..cut], ..*self });
            rest = &rest[cut..];
        }
        pieces
    }

    /// The remaining rows, as far as they are well formed. Each is allocated afresh.
    pub fn preview(mut self) -> impl Iterator<Item = Row<'a>> {
        std::iter::from_fn(move || {
            let mut row = Row::default();
            self.read(&mut row).ok()?.then_some(row)
        })
    }

    /// Pushes the cells of one row, and returns where it ends.
    #[inline]
    fn split(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<usize> {
        let (text, bytes) = (self.rest, self.rest.as_bytes());
        let separator = self.separator.byte();
        let blanks = self.separator == Separator::Space;
        let also = if blanks { b'\t' } else { separator };
        let is_padding = |byte: u8| byte == b' ' || (byte == b'\t' && separator != b'\t');
        let ends_cell = |byte: u8| byte == separator || byte == also || is_line_end(byte);
        let past_padding = |mut at: usize| {
            while bytes.get(at).is_some_and(|&byte| is_padding(byte)) {
                at += 1;
            }
            at
        };
        let mut at = 0;
        loop {
            at = past_padding(at);
            let mut special = None;
            match bytes[at..] {
                [] | [b'\n' | b'\r', ..] if blanks => return Ok(at),
                [b'#', b' ', ..] if blanks => return Ok(at + line_length(&text[at..])),
                [b'{', b'\'' | b'}', ..] if cells.len() == 2 => {
                    let end = at + line_length(&text[at..]);
                    special = Some((text[at..end].trim_end().into(), end));
                }
                [b'"', ..] => {
                    let (cell, length) = quoted(&text[at..])?;
                    let end = if blanks { at + length } else { past_padding(at + length) };
                    // In `"Big" Joe` the quotes are part of the name.
                    if bytes.get(end).is_none_or(|&byte| ends_cell(byte)) {
                        self.line += line_ends(cell.as_bytes());
                        special = Some((cell, end));
                    }
                }
                _ => {}
            }
            if let Some((cell, end)) = special {
                cells.push(cell);
                at = end;
            } else {
                let end = at + find_any(&bytes[at..], [separator, also, b'\n', b'\r']);
                cells.push(unpadded(&text[at..end]).into());
                at = end;
            }
            if bytes.get(at).is_none_or(|&byte| is_line_end(byte)) {
                return Ok(at);
            }
            limits::check("columns", cells.len() as u128 + 1, MAX_COLUMNS)?;
            at += 1;
        }
    }
}

/// The position of the first of `needles`, or the length. Cells are too short for `memchr` to pay.
#[inline(always)]
fn find_any(bytes: &[u8], needles: [u8; 4]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        // Subtracting 1 sets the top bit of the first byte that the XOR has made zero.
        let zeros = needles.map(|needle| u64::from_le_bytes(*word) ^ (ONES * u64::from(needle)));
        let found = zeros.iter().fold(0, |all, x| all | (x.wrapping_sub(ONES) & !x)) & (ONES << 7);
        if found != 0 {
            return 8 * index + found.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + tail.iter().position(|byte| needles.contains(byte)).unwrap_or(tail.len())
}

#[inline(always)]
fn unpadded(cell: &str) -> &str {
    match cell.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell
            .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{feff}')),
    }
}

/// The content of the quoted cell that starts `text`, and its length with the quotes.
fn quoted(text: &str) -> Result<(Cow<'_, str>, usize)> {
    let mut at = 1;
    while let Some(found) = memchr::memchr(b'"', &text.as_bytes()[at..]) {
        let end = at + found;
        if text.as_bytes().get(end + 1) != Some(&b'"') {
            let cell = &text[1..end];
            return Ok((
                if at == 1 { cell.into() } else { cell.replace("\"\"", "\"").into() },
                end + 1,
            ));
        }
        at = end + 2;
    }
    Err(Error::malformed("a quote opens here and never closes"))
}

#[inline(always)]
fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

pub(super) fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

/// Whether the line is surely a comment, or a Markdown code fence.
#[inline]
fn is_comment(text: &str) -> bool {
    matches!(
        text.trim_start_matches(' ').as_bytes(),
        [b'#' | b'%']
            | [b'#' | b'%', b' ' | b'\t' | b'\n' | b'\r' | b'#' | b'%' | b'!', ..]
            | [b'/', b'/', b' ', ..]
            | [b'`', b'`', b'`', ..]
    )
}
