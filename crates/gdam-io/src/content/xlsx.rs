//! A sheet of an Excel workbook, as the text of a table.

use std::borrow::Cow;
use std::io::{Read, Seek};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::variables::choose;
use crate::error::refuse;
use crate::limits::{self, MAX_COLUMNS};
use crate::source::Archive;
use crate::table::{push_row, text_cell};
use crate::{Error, ReadOptions, Result};

/// The texts of a workbook are held in memory, with some 30 bytes more for each.
const MAX_STRINGS_BYTES: u64 = 1 << 30;

/// Excel's own limit. A cell may claim any row, and the rows above it take a line each.
const MAX_ROWS: u64 = 1 << 20;

pub(super) fn read(mut archive: Archive, options: &ReadOptions) -> Result<String> {
    if let Ok(strings) = archive.by_name("xl/sharedStrings.xml") {
        limits::check("bytes of text in a workbook", strings.size().into(), MAX_STRINGS_BYTES)?;
    }
    let mut workbook = Xlsx::new(archive.into_inner()).map_err(damaged)?;
    let mut widths = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet {
            let is_visible = sheet.visible == SheetVisible::Visible;
            let width = if is_visible { width_up_to_two(&mut workbook, &sheet.name)? } else { 0 };
            widths.push((sheet.name, width));
        }
    }
    // Beside a table, a sheet of one column holds remarks.
    let widest = widths.iter().map(|sheet| sheet.1).max().unwrap_or(0);
    if options.sheet.is_none() && widest == 0 {
        refuse!("the workbook is empty");
    }
    let sheets: Vec<_> = widths.into_iter().map(|(name, width)| (name, width == widest)).collect();
    let (name, _) = &sheets[choose(&sheets, "sheet", options.sheet.as_deref(), options)?];
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut cells = Vec::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let ((row, column), text) = (cell.get_position(), written(cell.get_value()));
        if !text.is_empty() {
            limits::check("rows in a sheet", u128::from(row) + 1, MAX_ROWS)?;
            limits::check("columns", u128::from(column) + 1, MAX_COLUMNS)?;
            limits::reserve(&mut cells, 1)?;
            cells.push((row, column as usize, text.into_boxed_str()));
        }
    }
    cells.sort_by_key(|&(row, column, _)| (row, column));
    // The table need not start in the first column, but a line stays its row.
    let columns = || cells.iter().map(|cell| cell.1);
    let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    let (mut text, mut lines) = (String::new(), 0);
    for row in cells.chunk_by(|a, b| a.0 == b.0) {
        text.extend((lines..row[0].0).map(|_| '\n'));
        let mut line = vec![""; right - left + 1];
        row.iter().for_each(|(_, column, cell)| line[column - left] = cell);
        push_row(&mut text, line.into_iter().map(Cow::Borrowed))?;
        lines = row[0].0 + 1;
    }
    Ok(text)
}

fn width_up_to_two<R: Read + Seek>(workbook: &mut Xlsx<R>, sheet: &str) -> Result<usize> {
    let (mut reader, mut first) = (workbook.worksheet_cells_reader(sheet).map_err(damaged)?, None);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let column = cell.get_position().1;
        if *cell.get_value() != DataRef::Empty && *first.get_or_insert(column) != column {
            return Ok(2);
        }
    }
    Ok(first.is_some().into())
}

fn written(cell: &DataRef) -> String {
    match cell {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number_cell(*number),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            typed(text)
        }
        DataRef::SharedString(text) => typed(text),
        DataRef::Bool(truth) => u8::from(*truth).to_string(),
        DataRef::DateTime(time) if time.is_duration() => number_cell(time.as_f64()),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let (date, clock) = (
                format!("{year}-{month:02}-{day:02}"),
                format!("{hour:02}:{minute:02}:{second:02}"),
            );
            match time.as_f64() {
                days if days < 1.0 => clock,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// Among numbers that were typed as text, with a decimal comma, 1.234 would be in the thousands.
fn number_cell(number: f64) -> String {
    let text = number.to_string();
    if text.split_once('.').is_some_and(|(_, fraction)| fraction.len() == 3) {
        text + "0"
    } else {
        text
    }
}

/// A cell that someone typed has the padding and the comments of one in a text file.
fn typed(text: &str) -> String {
    match text.trim() {
        text if text.starts_with(['#', '%']) && !text.contains(['\t', '\n', '\r', '"']) => {
            text.into()
        }
        text => text_cell(text).into_owned(),
    }
}

fn damaged(error: XlsxError) -> Error {
    Error::malformed(format!("the workbook is truncated or damaged ({error})"))
}
