//! Numbers as people write them, with either decimal mark and grouped thousands.

use std::ops::Range;

use super::Rows;
use crate::error::excerpt;
use crate::{Decimal, Error, Message, Remedy, Result, Separator, message};

/// Reads the numbers in some columns of a table, which share one decimal mark.
#[derive(Clone)]
pub(crate) struct Numbers<'a> {
    mark: Option<Decimal>,
    /// Searched for a cell that shows the mark, once the mark matters.
    body: Rows<'a>,
    columns: Range<usize>,
}

impl<'a> Numbers<'a> {
    pub fn new(mark: Option<Decimal>, body: &Rows<'a>, columns: Range<usize>) -> Self {
        Self { mark, body: body.clone(), columns }
    }

    /// For cells that come from no text table.
    pub fn without_text(mark: Option<Decimal>) -> Self {
        Self::new(mark, &Rows { rest: "", line: 1, separator: Separator::Tab }, 0..0)
    }

    /// The number in `cell`, NaN if it is missing, or `None` if it is other text.
    #[inline]
    pub fn parse(&mut self, cell: &str) -> Result<Option<f64>> {
        if self.mark.is_none() && cell.bytes().any(|byte| byte == b'.' || byte == b',') {
            if !is_number(cell) {
                return Ok(None);
            }
            self.mark = Some(self.infer_mark(cell)?);
        }
        let number = parse(cell, self.mark.unwrap_or(Decimal::Point));
        Ok(number.or_else(|| is_missing(cell).then_some(f64::NAN)))
    }

    /// As [`parse`](Self::parse), where other text is an error about `what`.
    #[inline]
    pub fn require(&mut self, cell: &str, what: impl FnOnce() -> Message) -> Result<f64> {
        self.parse(cell)?.ok_or_else(|| self.not_a_number(cell, what()))
    }

    #[cold]
    fn not_a_number(&self, cell: &str, what: Message) -> Error {
        let fault = match self.mark.filter(|_| is_number(cell)) {
            Some(mark) => {
                let fact = format!("but the table's numbers have a decimal {mark} (see ");
                message![fact, Remedy::Option("decimal"), ")"]
            }
            None => message!["which is not a number"],
        };
        message![what, format!(" is {}, ", excerpt(cell)), fault].into()
    }

    #[cold]
    fn infer_mark(&self, doubtful: &str) -> Result<Decimal> {
        let mut whole_numbers = false;
        for row in self.body.clone().preview() {
            for cell in row.cells.iter().take(self.columns.end).skip(self.columns.start) {
                match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
                    (Some(_), None) => return Ok(Decimal::Point),
                    (None, Some(_)) => return Ok(Decimal::Comma),
                    (Some(a), Some(b)) => whole_numbers |= a == b && a != 0.0,
                    (None, None) => {}
                }
            }
        }
        // Where semicolons part the cells, 1.234 beside 567 is often a count in the thousands.
        let may_group = self.body.separator == Separator::Semicolon && whole_numbers;
        if doubtful.contains(',') || may_group {
            let doubt =
                format!("the mark in {} may be decimal or group thousands", excerpt(doubtful));
            let marks = [Decimal::Point, Decimal::Comma].map(|mark| Remedy::set("decimal", mark));
            return Err(Error::ambiguous(doubt, Message::join(marks, " or ")));
        }
        Ok(Decimal::Point)
    }
}

#[inline]
fn parse(cell: &str, mark: Decimal) -> Option<f64> {
    match mark {
        Decimal::Point => cell.parse().ok().or_else(|| parse_written(cell, '.', ',')),
        Decimal::Comma => parse_written(cell, ',', '.'),
    }
}

fn parse_written(cell: &str, mark: char, grouping: char) -> Option<f64> {
    // Most cells that are judged are names. Of numbers, only inf and NaN start with a letter.
    if cell.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return cell.trim().parse().ok();
    }
    let cell = cell.trim();
    let (sign, digits) = cell.strip_prefix(['-', '−']).map_or((1.0, cell), |rest| (-1.0, rest));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let separators = [grouping, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
    let mut plain = String::with_capacity(cell.len() + 1);
    let grouped = whole.contains(separators);
    for (index, group) in whole.split(separators).enumerate() {
        let leads = (1..=3).contains(&group.len()) && !group.starts_with('0');
        let fits = if index == 0 { leads } else { group.len() == 3 };
        if grouped && !(fits && group.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        plain.push_str(group);
    }
    if whole.len() < digits.len() {
        plain.extend([".", fraction]);
    }
    plain.parse::<f64>().ok().filter(|_| !plain.starts_with('-')).map(|number| sign * number)
}

/// Whether `cell` is a number under either mark.
pub(crate) fn is_number(cell: &str) -> bool {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma)).is_some_and(|x| !x.is_nan())
}

/// Whether `cell` is one of the usual ways to write that there is no value.
pub(crate) fn is_missing(cell: &str) -> bool {
    let spellings =
        ["", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "-", "?", "\\n"];
    spellings.iter().any(|spelling| cell.trim().eq_ignore_ascii_case(spelling))
}

/// Whether `cell` is neither a number nor a missing value.
pub(crate) fn is_text(cell: &str) -> bool {
    !is_number(cell) && !is_missing(cell)
}

/// The value of `cell` under the first mark that fits, for judging a table's layout.
pub(crate) fn rough_value(cell: &str) -> Option<f64> {
    parse(cell, Decimal::Comma)
        .filter(|_| !cell.contains('.'))
        .or_else(|| parse(cell, Decimal::Point))
}
