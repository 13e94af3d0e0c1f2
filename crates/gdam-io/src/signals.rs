//! Recordings: a sample a row, a channel a column.

use std::borrow::Cow;
use std::sync::Arc;

use crate::array::{self, Array};
use crate::error::{excerpt, refuse};
use crate::table::{
    Numbers, Row, Sheet, counts_up, is_index, is_number, is_text, rough_value, same_name, unguarded,
};
use crate::{Error, Note, ReadOptions, Result, Separator, Source, named_nodes, numbered_nodes};

/// Headings of a column that says when a sample was taken.
const TIMES: [&str; 10] =
    ["time", "t", "timestamp", "date", "datetime", "seconds", "sample", "frame", "timepoint", "tr"];

/// Samples × channels of finite numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct Signals {
    /// The channels' names: the header's, else `0`, `1`, …
    pub channels: Arc<[String]>,
    /// The values, sample after sample.
    pub values: Vec<f64>,
    /// What was skipped.
    pub notes: Vec<Note>,
}

impl Signals {
    /// The number of channels.
    pub fn channel_count(&self) -> usize {
        self.channels.len()
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.values.len().checked_div(self.channel_count()).unwrap_or(0)
    }
}

/// Reads samples × channels from a text table or a two-dimensional `.npy`, in linear time.
///
/// Of `options`, only `header`, `separator` and `decimal` apply. Under a header, columns of text,
/// time or index are skipped. Fails on a value that is missing or not a finite number, a row of the
/// wrong length, or no samples.
///
/// ```
/// use gdam_io::{ReadOptions, Source, read_signals};
///
/// let source = Source::bytes("walk.csv", "time;x;y\n0;0,5;1\n1;0,25;2\n");
/// let signals = read_signals(&source, &ReadOptions::default())?;
/// assert_eq!(*signals.channels, ["x", "y"]);
/// assert_eq!(signals.values, [0.5, 1.0, 0.25, 2.0]);
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn read_signals(source: &Source, options: &ReadOptions) -> Result<Signals> {
    source.read(|mut stream| {
        let signals = if stream.starts_with(array::MAGIC)? {
            from_array(Array::open(stream.reader)?)?
        } else {
            from_text(&stream.text()?, options)?
        };
        if signals.values.is_empty() {
            refuse!("there are no samples");
        }
        Ok(signals)
    })
}

fn from_array(array: Array) -> Result<Signals> {
    let &[samples, channels] = array.shape.as_slice() else {
        refuse!("the array has shape {:?}, but signals are samples × channels", array.shape);
    };
    let by_column = array.fortran_order;
    let mut values = array.read_to_end()?;
    if by_column {
        values =
            (0..values.len()).map(|at| values[at % channels * samples + at / channels]).collect();
    }
    if let Some(at) = values.iter().position(|value| !value.is_finite()) {
        let (sample, channel) = (at / channels, at % channels);
        refuse!("sample {sample} of channel {channel} is {}, but must be finite", values[at]);
    }
    let is_mirrored = |at: usize| values[at] == values[at % channels * channels + at / channels];
    if samples == channels && channels > 2 && (0..values.len()).all(is_mirrored) {
        refuse!("this is a symmetric matrix, not signals; --no-signals reads it as a graph");
    }
    Ok(Signals { channels: numbered_nodes(channels)?, values, notes: Vec::new() })
}

fn from_text(text: &str, options: &ReadOptions) -> Result<Signals> {
    let sheet = Sheet::new(text, options.separator)?;
    let (header, start) = find_header(&sheet, options.header);
    if header.is_none() && options.header.is_none() {
        check_first_sample(&sheet.head[start..])?;
    }
    let mut notes = Vec::new();
    Note::TitleSkipped(start - usize::from(header.is_some())).add_to(&mut notes);
    let width = header.as_ref().map_or(sheet.width, Vec::len);
    let mut columns: Vec<_> = (0..width).collect();
    let channels = match header {
        None => numbered_nodes(width)?,
        Some(names) => {
            let cells = |column| sheet.head[start..].iter().map(move |row| row.cell(column));
            let is_words = |column| !cells(column).any(is_number) && cells(column).any(is_text);
            let is_clock = |column: usize| {
                // `T` may be a temperature, and a later `frame` a channel, unless they only rise.
                let is_sure = column < 2 && names[column].len() > 2;
                is_time(&names[column]) && (is_sure || cells(column).map(rough_value).is_sorted())
            };
            if *names == ["source", "target", "weight"] {
                refuse!("this is an edge list, not signals; --no-signals reads it as a graph");
            }
            let indices = names.iter().take(2).take_while(|name| is_index(name)).count();
            let skipped = columns.extract_if(.., |&mut column| {
                column < indices || is_words(column) || is_clock(column)
            });
            let skipped =
                skipped.map(|column| names[column].clone()).filter(|name| !name.is_empty());
            notes.extend(skipped.map(Note::ColumnSkipped));
            named_nodes(columns.iter().map(|&column| unguarded(&names[column])))?
        }
    };
    let body = sheet.rows_from(start);
    let mut numbers =
        Numbers::new(options.decimal, &body, columns.first().map_or(0, |&first| first)..width);
    let mut values = Vec::new();
    body.for_each(|row| {
        if row.is_marked() && row.width != width {
            return Ok(());
        }
        row.check_width(width)?;
        for (&column, channel) in columns.iter().zip(channels.iter()) {
            let (cell, what) = (row.cell(column), || format!("channel {}", excerpt(channel)));
            let value = numbers.require(cell, what)?;
            if !value.is_finite() {
                refuse!("{} is {}, but must be a finite number", what(), excerpt(cell));
            }
            values.push(value);
        }
        Ok(())
    })?;
    Ok(Signals { channels, values, notes })
}

/// The header, if there is one, and the position of the first sample in the sheet's head.
fn find_header(sheet: &Sheet, stated: Option<bool>) -> (Option<Vec<String>>, usize) {
    let head = &sheet.head;
    // A row of numbers is data however short it is, and a full row if it has any.
    let is_data = |index: usize| {
        let cells = &head[index].cells;
        let numbers = cells.iter().filter(|cell| is_number(cell)).count();
        let spans = head[index].width >= sheet.width;
        numbers == cells.len() || (spans && numbers > 0)
    };
    let first = (0..head.len()).find(|&index| is_data(index)).unwrap_or(head.len());
    // pandas heads unnamed columns with their numbers.
    let numbered = head.get(first).is_some_and(|row| {
        let indexed = row.cell(0).is_empty() || is_time(row.cell(0));
        let names = &row.cells[usize::from(indexed)..];
        let integers = head[first + 1..]
            .iter()
            .all(|row| row.cells.iter().all(|cell| cell.parse::<i64>().is_ok()));
        names.len() > 1
            && (is_time(row.cell(0)) || counts_up(names.iter()) && (indexed || !integers))
    });
    let words = (0..first).rev().find(|&index| {
        sheet.header(index).len() == sheet.width
            && head[index].cells.len() > usize::from(sheet.width > 1)
            && head[index].cells.iter().any(|cell| is_text(cell))
    });
    match (stated, words) {
        (Some(false), _) => (None, first),
        (_, Some(index)) => {
            // Of several rows of words, units and group names repeat or leave gaps; names do not.
            let distinct = |&index: &usize| {
                let names = sheet.header(index);
                names.len() == sheet.width
                    && !names[1..].contains(&String::new())
                    && named_nodes(names).is_ok()
            };
            let spaced = sheet.separator() == Separator::Space;
            let named = (0..first).find(distinct).filter(|_| !spaced);
            (Some(sheet.header(named.unwrap_or(index))), first)
        }
        _ if first < head.len() && (numbered || stated == Some(true)) => {
            (Some(sheet.header(first)), first + 1)
        }
        // Words that do not span the table may be a header with a name missing.
        _ if first > 0
            && head[first - 1].cells.len() > 1
            && sheet.separator() != Separator::Space =>
        {
            (Some(sheet.header(first - 1)), first)
        }
        _ => (None, first),
    }
}

/// Channels are often known by numbers: positions, serial numbers, wavelengths. Fails if the first
/// row could hold such names, and is unlike the samples below.
fn check_first_sample(rows: &[Row]) -> Result<()> {
    const ENOUGH_ROWS: usize = 5;
    let Some((first, below)) = rows.split_first() else { return Ok(()) };
    let is_whole = |row: &Row| row.cells.iter().all(|cell| cell.parse::<i64>().is_ok());
    let is_far_out = |(column, cell): (usize, &Cow<str>)| {
        let values = || below.iter().filter_map(|row| rough_value(row.cell(column)));
        let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        rough_value(cell).is_some_and(|x| x < low - (high - low) || x > high + (high - low))
    };
    let stands_out = || match is_whole(first) {
        true if !below.iter().any(is_whole) => true,
        false if !first.cells.iter().map(|cell| rough_value(cell)).is_sorted() => false,
        _ => first.cells.iter().enumerate().all(is_far_out),
    };
    let are_distinct =
        first.cells.len() > 1 && named_nodes(first.cells.iter().map(ToString::to_string)).is_ok();
    let are_positions = first.cells.len() > 2 && counts_up(first.cells.iter());
    if are_positions || (below.len() >= ENOUGH_ROWS && are_distinct && stands_out()) {
        let doubt = format!("{} may name the channels or be a sample", excerpt(first.text()));
        return Err(Error::ambiguous(doubt, "--header or --no-header").at_line(first.line));
    }
    Ok(())
}

/// Whether a heading is `time`, `Time (s)`, `time_ms` or the like.
fn is_time(name: &str) -> bool {
    let bare = name.split(['(', '[']).next().unwrap_or_default();
    let bare =
        ["_s", "_ms", "_sec"].iter().find_map(|unit| bare.strip_suffix(unit)).unwrap_or(bare);
    TIMES.iter().any(|time| same_name(bare, time))
}
