//! Tables that come as typed columns, from a program or a binary file.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::HashMap;

use crate::error::{excerpt, refuse};
use crate::{Result, limits, time};

/// Named columns of one length, such as a data frame's.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// The name and the cells of each.
    pub columns: Vec<(String, Column)>,
}

/// The cells of one column.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    /// Numbers; NaN is missing.
    Numbers(Vec<f64>),
    /// Microseconds from 1970 on the clock that is to count; `i64::MIN` is missing.
    Times(Vec<i64>),
    /// Anything else as text, such as names or integers that are too long for a float.
    Coded {
        /// For each row, its place in `values`; `u32::MAX` is missing.
        codes: Vec<u32>,
        /// The texts, each needed only once.
        values: Vec<String>,
    },
}

/// A table whose columns are fetched as they are needed.
pub(crate) trait Columnar: Sync {
    fn names(&self) -> Vec<String>;

    fn rows(&self) -> Result<usize>;

    /// At least the first `rows` cells of a column.
    fn column(&self, place: usize, rows: usize) -> Result<Cow<'_, Column>>;

    /// The table as text with tabs, for the readers of matrices, signals and labels.
    fn to_text(&self) -> Result<String> {
        let (names, rows) = (self.names(), self.rows()?);
        let columns = (0..names.len()).map(|place| self.column(place, rows));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let mut text = String::new();
        // Quotes show that a first row of numbers holds names.
        push_row(&mut text, names.iter().map(|name| quoted(name).into()))?;
        for row in 0..rows {
            let cells = columns.iter().map(|column| match &**column {
                Column::Numbers(numbers) => numbers[row].to_string().into(),
                other => text_cell(&other.text(row)).into_owned().into(),
            });
            push_row(&mut text, cells)?;
        }
        Ok(text)
    }
}

/// `text` as a cell that reads back as it is, and not as a comment or several cells.
pub(crate) fn text_cell(text: &str) -> Cow<'_, str> {
    if text.contains(['\t', '\n', '\r', '"']) || text.starts_with(['#', '%', '{', '`', '/']) {
        quoted(text).into()
    } else {
        text.into()
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Appends a line of cells that have their quotes.
pub(crate) fn push_row<'c>(
    text: &mut String,
    cells: impl Iterator<Item = Cow<'c, str>>,
) -> Result<()> {
    for (place, cell) in cells.enumerate() {
        text.try_reserve(cell.len() + 2).map_err(|_| limits::out_of_memory())?;
        text.extend([if place == 0 { "" } else { "\t" }, &cell]);
    }
    text.push('\n');
    limits::check("bytes once unpacked", text.len() as u128, limits::MAX_TEXT_BYTES).map(drop)
}

impl Columnar for Table {
    fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.0.clone()).collect()
    }

    fn rows(&self) -> Result<usize> {
        let rows = self.columns.first().map_or(0, |column| column.1.len());
        for (name, column) in &self.columns {
            if column.len() != rows {
                refuse!(
                    "column {} has {} rows, but the first has {rows}",
                    excerpt(name),
                    column.len()
                );
            }
            if let Column::Coded { codes, values } = column
                && codes.iter().any(|&code| code != u32::MAX && code as usize >= values.len())
            {
                refuse!("column {} has a code past its {} values", excerpt(name), values.len());
            }
        }
        Ok(rows)
    }

    fn column(&self, place: usize, _: usize) -> Result<Cow<'_, Column>> {
        Ok(Cow::Borrowed(&self.columns[place].1))
    }
}

/// The cells of a column as places among texts, of which a missing cell has none.
pub(crate) struct Codes<'a> {
    pub codes: Cow<'a, [u32]>,
    pub values: Cow<'a, [String]>,
}

impl Column {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Times(times) => times.len(),
            Self::Coded { codes, .. } => codes.len(),
        }
    }

    /// One cell as a text table would have it.
    pub(crate) fn text(&self, row: usize) -> String {
        match self {
            Self::Numbers(numbers) => number_text(numbers[row]),
            Self::Times(times) => time::written(times[row], true),
            Self::Coded { codes, values } => {
                values.get(codes[row] as usize).cloned().unwrap_or_default()
            }
        }
    }

    /// With `to_the_hour`, times are cut to that, which leaves few distinct ones.
    pub(crate) fn codes(&self, to_the_hour: bool) -> Result<Codes<'_>> {
        const HOUR: i64 = 3_600_000_000;
        match self {
            Self::Coded { codes, values } => {
                Ok(Codes { codes: codes.into(), values: values.into() })
            }
            Self::Numbers(numbers) => {
                let bits = numbers.iter().map(|number| number.to_bits());
                factorised(bits, |bits| number_text(f64::from_bits(bits)))
            }
            Self::Times(times) => {
                let step = if to_the_hour { HOUR } else { 1 };
                let is_date = |&time: &i64| time == i64::MIN || time % (24 * HOUR) == 0;
                let with_clock = to_the_hour || !times.iter().all(is_date);
                let cut = times.iter().map(|time| time.saturating_sub(time.rem_euclid(step)));
                factorised(cut, |time| time::written(time, with_clock))
            }
        }
    }
}

fn number_text(number: f64) -> String {
    if number.is_nan() { String::new() } else { (number + 0.0).to_string() }
}

fn factorised<'a, K: Copy + Eq + Hash>(
    keys: impl ExactSizeIterator<Item = K>,
    text: impl Fn(K) -> String,
) -> Result<Codes<'a>> {
    let (mut codes, mut values, mut known) = (Vec::new(), Vec::new(), HashMap::default());
    limits::reserve(&mut codes, keys.len())?;
    for key in keys {
        codes.push(*known.entry(key).or_insert_with(|| {
            values.push(text(key));
            values.len() as u32 - 1
        }));
        limits::check("distinct values in a column", values.len() as u128, limits::MAX_NODES)?;
    }
    Ok(Codes { codes: codes.into(), values: values.into() })
}
