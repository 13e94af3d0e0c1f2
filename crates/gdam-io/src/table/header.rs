//! Whether a table's first row names its columns.
//!
//! Every reader asks the same way: of the two readings, as names and as data, the only one that
//! fits is taken. If both fit the table is refused. If neither does, reading it as data finds the
//! fault.

use std::borrow::Cow;

use super::{Row, Sheet, counts_up, is_number, is_text, rough_value, same_name};
use crate::error::excerpt;
use crate::{Error, Message, Remedy, Result, Separator, named_nodes};

/// Headings of the two ends that need no option, the first pair before the others.
pub(crate) const END_NAMES: [[&str; 2]; 9] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["source", "destination"],
    ["node1", "node2"],
    ["node_1", "node_2"],
    ["node_a", "node_b"],
    ["source_id", "target_id"],
    ["FromNodeId", "ToNodeId"],
];

/// With fewer rows below it, that a row is unlike them means little.
const ENOUGH_ROWS: usize = 5;

/// The only one of `readings` that fits, each given with the option that asks for it.
pub(crate) fn only_fitting<T, const N: usize>(
    readings: [(T, bool, Remedy); N],
    doubt: impl FnOnce() -> String,
) -> Result<Option<T>> {
    let mut fitting: Vec<_> = readings.into_iter().filter(|reading| reading.1).collect();
    if fitting.len() < 2 {
        return Ok(fitting.pop().map(|reading| reading.0));
    }
    Err(Error::ambiguous(doubt(), Message::join(fitting.into_iter().map(|r| r.2), " or ")))
}

/// Whether `row` is a header, given which of its two readings fit. `as_data` is what else it is.
pub(crate) fn is_header(row: &Row, [names, data]: [bool; 2], as_data: &str) -> Result<bool> {
    let readings = [(true, names, Remedy::On("header")), (false, data, Remedy::Off("header"))];
    let doubt = || format!("{} may be a header or {as_data}", excerpt(row.text()));
    Ok(only_fitting(readings, doubt).map_err(|error| error.at_line(row.line))?.unwrap_or(false))
}

/// A row that may be a header, with the rows below it.
pub(crate) struct FirstRow<'s, 'a> {
    sheet: &'s Sheet<'a>,
    index: usize,
    row: &'s Row<'a>,
    below: &'s [Row<'a>],
}

impl<'s, 'a> FirstRow<'s, 'a> {
    pub fn new(sheet: &'s Sheet<'a>, index: usize) -> Self {
        Self { sheet, index, row: &sheet.head[index], below: &sheet.head[index + 1..] }
    }

    /// Whether it fits as names and as data, above rows of edges.
    pub fn above_edges(&self) -> [bool; 2] {
        let (row, below) = (self.row, self.below);
        let ends_below = |test: fn(&str) -> bool| {
            !below.is_empty() && below.iter().all(|next| test(next.cell(0)) && test(next.cell(1)))
        };
        if self.has_corner() {
            [true, false]
        } else if self.is_words() {
            let heads_numbers = self.sheet.heads_numbers(self.index);
            let may_name = !below.is_empty() && !row.has_dictionary() && self.sheet.width > 1;
            // A wide table without a header has no columns to tell apart.
            [may_name && !self.ends_recur(!heads_numbers), !heads_numbers && self.sheet.width <= 3]
        } else if self.counts_up() && row.cell(0) == "0" && !below.is_empty() {
            [ends_below(is_text) || self.may_be_from_pandas(), !ends_below(is_text)]
        } else {
            // The heading of the weights may be a year, or pandas' 0.
            let ends = [row.cell(0), row.cell(1)];
            let is_customary = |pair: &[&str; 2]| (0..2).all(|end| same_name(pair[end], ends[end]));
            let looks_so = matches!(row.cell(2).parse(), Ok(0 | 1900..=2100))
                || END_NAMES.iter().any(is_customary)
                || ends_below(is_number);
            let may_name = ends[0] != ends[1] && ends.into_iter().all(is_text) && !below.is_empty();
            [may_name && looks_so && !self.ends_recur(true), true]
        }
    }

    /// Whether it fits as names and as data, above rows of numbers.
    pub fn above_numbers(&self) -> [bool; 2] {
        let is_whole = |row: &Row| row.cells.iter().all(|cell| cell.parse::<i64>().is_ok());
        let counts_above_fractions = self.counts_up() && !self.below.iter().all(is_whole);
        if self.has_corner() || self.is_words() || counts_above_fractions {
            [true, false]
        } else {
            [(self.counts_up() && self.row.cells.len() > 2) || self.stands_out(is_whole), true]
        }
    }

    /// Whether it has a word and no number.
    pub fn is_words(&self) -> bool {
        let cells = || self.row.cells.iter();
        !cells().any(|cell| is_number(cell)) && cells().any(|cell| is_text(cell))
    }

    /// Whether it is the numbers that pandas heads unnamed columns with.
    pub fn counts_up(&self) -> bool {
        self.row.cells.len() > 1 && counts_up(self.row.cells.iter())
    }

    /// Whether it has names after the empty cell above an index.
    pub fn has_corner(&self) -> bool {
        self.row.cell(0).is_empty() && (self.is_words() || counts_up(self.row.cells[1..].iter()))
    }

    /// Whether one of its first two cells is a node further down: in the head, or anywhere.
    fn ends_recur(&self, anywhere: bool) -> bool {
        let ends = [self.row.cell(0), self.row.cell(1)];
        let recurs = |next: &Row| {
            next.cells != self.row.cells && (0..2).any(|end| ends.contains(&next.cell(end)))
        };
        self.below.iter().any(recurs)
            || (anywhere
                && self.sheet.rows_from(self.index + 1).preview().any(|next| recurs(&next)))
    }

    /// Whether pandas could have put `0,1` or `0,1,2` above these numbered nodes. Many true lists
    /// start `0,1` or `0 1 2`, so those must also be an unlikely edge.
    fn may_be_from_pandas(&self) -> bool {
        let (row, below) = (self.row, self.below);
        let points = below.iter().filter(|next| next.cell(2).contains(['.', 'e'])).count();
        // Its columns have a point in every number or in none.
        if points > 0 && points < below.len() {
            return false;
        }
        let is_repeated =
            below.iter().any(|next| (0..2).all(|end| next.cell(end) == row.cell(end)));
        let is_long = below.len() >= ENOUGH_ROWS;
        match (row.cells.len() > 2, self.sheet.separator() == Separator::Space) {
            (true, false) => true,
            (true, true) => is_repeated || (is_long && points > 0),
            (false, false) => is_repeated || (is_long && !self.ends_recur(true)),
            (false, true) => false,
        }
    }

    /// Whether its numbers are unlike those below, as serial numbers and wavelengths are.
    fn stands_out(&self, is_whole: impl Fn(&Row) -> bool) -> bool {
        let (row, below) = (self.row, self.below);
        let is_far_out = |(column, cell): (usize, &Cow<str>)| {
            let values = || below.iter().filter_map(|row| rough_value(row.cell(column)));
            let (low, high) =
                (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
            rough_value(cell).is_some_and(|x| x < low - (high - low) || x > high + (high - low))
        };
        let is_unlike = || match is_whole(row) {
            true if !below.iter().any(&is_whole) => true,
            false if !row.cells.iter().map(|cell| rough_value(cell)).is_sorted() => false,
            _ => row.cells.iter().enumerate().all(is_far_out),
        };
        below.len() >= ENOUGH_ROWS
            && row.cells.len() > 1
            && is_unlike()
            && named_nodes(&row.cells).is_ok()
    }
}
