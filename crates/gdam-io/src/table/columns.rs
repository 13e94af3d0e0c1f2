//! Named columns of any table.

use std::cell::RefCell;

use super::{Numbers, Row, Sheet, find_column, same_name};
use crate::error::refuse;
use crate::{Error, Result, Source};

/// One row of [`read_columns`]. Fields are numbered as the names were listed there.
pub struct Record<'r, 'a> {
    row: &'r Row<'a>,
    fields: &'r [Field<'a>],
}

struct Field<'a> {
    name: &'a str,
    column: usize,
    numbers: RefCell<Numbers<'a>>,
}

/// Calls `visit` on each row of a table whose header has all of `names`, in any order and case.
///
/// Fails on a missing column or a row of the wrong length. Every error, those of `visit` too,
/// names the file and line.
///
/// ```
/// let source = gdam_io::Source::bytes("flights.csv", "origin,dest,delay\nJFK,LAX,NA\nEWR,SFO,12\n");
/// let mut delays = Vec::new();
/// gdam_io::read_columns(&source, &["dest", "delay"], |record| {
///     delays.push((record.text(0).to_owned(), record.optional_number(1)?));
///     Ok(())
/// })?;
/// assert_eq!(delays, [("LAX".into(), None), ("SFO".into(), Some(12.0))]);
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn read_columns(
    source: &Source,
    names: &[&str],
    mut visit: impl FnMut(&Record) -> Result<()>,
) -> Result<()> {
    source.read(|stream| {
        let text = stream.text()?;
        let sheet = Sheet::new(&text, None)?;
        let has_any =
            |row: &Row| row.cells.iter().any(|cell| names.iter().any(|name| same_name(cell, name)));
        let start = sheet.head.iter().position(has_any).unwrap_or(sheet.first_full_row());
        let (header, body) = (sheet.header(start), sheet.rows_from(start + 1));
        let mut fields = Vec::new();
        for name in names {
            let missing =
                || Error::not_found("column", name, &header).at_line(sheet.head[start].line);
            let column = find_column(&header, name)?.ok_or_else(missing)?;
            let numbers = Numbers::new(None, &body, column..column + 1).into();
            fields.push(Field { name, column, numbers });
        }
        body.for_each(|row| {
            row.check_width(header.len())?;
            visit(&Record { row, fields: &fields })
        })
    })
}

impl Record<'_, '_> {
    /// The line on which the row starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.row.line
    }

    /// The text of a field. Panics if `field` is not the position of one of the names.
    pub fn text(&self, field: usize) -> &str {
        self.row.cell(self.fields[field].column)
    }

    /// The finite number in a field; `None` if it is empty, `NA` or the like.
    pub fn optional_number(&self, field: usize) -> Result<Option<f64>> {
        let Field { name, numbers, .. } = &self.fields[field];
        let number = numbers.borrow_mut().require(self.text(field), || (*name).into())?;
        if number.is_infinite() {
            refuse!("{name} is {number}, but must be finite");
        }
        Ok((!number.is_nan()).then_some(number))
    }

    /// The finite number in a field, which may not be missing.
    pub fn number(&self, field: usize) -> Result<f64> {
        let missing = || Error::malformed(format!("missing {}", self.fields[field].name));
        self.optional_number(field)?.ok_or_else(missing)
    }
}
