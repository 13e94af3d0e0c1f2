//! Recordings: a sample a row, a channel a column.

use std::sync::Arc;

use crate::content::{self, Array, Content};
use crate::error::{excerpt, refuse};
use crate::table::{
    FirstRow, Numbers, Row, Sheet, is_header, is_index, is_number, is_text, rough_value, same_name,
    unguarded,
};
use crate::{
    Error, Note, ReadOptions, Remedy, Result, Separator, Source, limits, named_nodes,
    numbered_nodes,
};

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
    /// The channels that had only missing values, and have zeros here.
    pub unseen: Vec<usize>,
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

/// Reads samples × channels from a table or a two-dimensional array, in linear time.
///
/// Under a header, columns of text, time or index are skipped. Fails on a value that is not a finite
/// number, unless its whole channel is missing, on a row of the wrong length, or on no samples.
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
    content::open(source, options, |content| Signals::of(content, options))
}

impl Signals {
    pub(crate) fn of(content: Content, options: &ReadOptions) -> Result<Self> {
        let by_row = options.transpose == Some(true);
        let signals = match content {
            Content::Dense(array) => from_array(array, by_row)?,
            table => {
                let (text, separator) = table.into_table()?;
                let sheet = Sheet::new(&text, separator.or(options.separator))?;
                if by_row {
                    from_channel_rows(&sheet, options)?
                } else {
                    from_sample_rows(&sheet, options)?
                }
            }
        };
        if signals.values.is_empty() || signals.unseen.len() == signals.channel_count() {
            refuse!("there are no samples");
        }
        Ok(signals)
    }

    /// Sets aside the channels without a value. Any other gap is an error, which `place` places.
    fn new(
        channels: Arc<[String]>,
        mut values: Vec<f64>,
        notes: Vec<Note>,
        place: impl Fn(Error, usize, usize) -> Error,
    ) -> Result<Self> {
        let count = channels.len();
        let is_missing =
            |&channel: &usize| values.iter().skip(channel).step_by(count).all(|x| x.is_nan());
        let unseen: Vec<_> = (0..count).filter(is_missing).collect();
        for &channel in &unseen {
            values.iter_mut().skip(channel).step_by(count).for_each(|value| *value = 0.0);
        }
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            let value = if values[at].is_nan() { "missing".into() } else { values[at].to_string() };
            let (sample, name) = (at / count, excerpt(&channels[at % count]));
            let fault = format!(
                "sample {sample} of channel {name} is {value}, but must be a finite number"
            );
            return Err(place(Error::malformed(fault), sample, at % count));
        }
        Ok(Self { channels, values, unseen, notes })
    }
}

/// The values column after column, of a matrix that has so many `rows`.
fn transposed(values: &[f64], rows: usize) -> Result<Vec<f64>> {
    let (mut flipped, columns) = (limits::filled(0.0, values.len())?, values.len() / rows.max(1));
    flipped
        .iter_mut()
        .enumerate()
        .for_each(|(at, value)| *value = values[at % rows * columns + at / rows]);
    Ok(flipped)
}

fn from_array(array: Array, by_row: bool) -> Result<Signals> {
    let (samples, channels) = match array.shape[..] {
        [rows, columns] if by_row => (columns, rows),
        [rows, columns] => (rows, columns),
        _ => refuse!("the array has shape {:?}, but signals are samples × channels", array.shape),
    };
    let by_channel = array.fortran_order != by_row;
    let mut values = array.read_to_end()?;
    if by_channel {
        values = transposed(&values, channels)?;
    }
    let is_mirrored = |at: usize| {
        values[at].to_bits() == values[at % channels * channels + at / channels].to_bits()
    };
    if samples == channels && channels > 2 && (0..values.len()).all(is_mirrored) {
        refuse!("this is a symmetric matrix, not signals; "; Remedy::Off("signals"), " reads it as a graph");
    }
    Signals::new(numbered_nodes(channels)?, values, Vec::new(), |error, _, _| error)
}

fn from_sample_rows(sheet: &Sheet, options: &ReadOptions) -> Result<Signals> {
    let (header, start) = find_header(sheet, options.header)?;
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
                refuse!("this is an edge list, not signals; "; Remedy::Off("signals"), " reads it as a graph");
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
    let (values, lines) = read_numbers(sheet, start, width, &columns, options, |_| ())?;
    Signals::new(channels, values, notes, |error, sample, _| error.at_line(lines[sample]))
}

/// Each row is a channel, after its name if it has one.
fn from_channel_rows(sheet: &Sheet, options: &ReadOptions) -> Result<Signals> {
    let (header, start) = find_header(sheet, options.header)?;
    let width = header.as_ref().map_or(sheet.width, Vec::len);
    let has_names = header.is_some_and(|names| is_index(&names[0]))
        || sheet.head[start..].iter().any(|row| is_text(row.cell(0)));
    let (columns, mut names): (Vec<_>, Vec<_>) =
        ((usize::from(has_names)..width).collect(), Vec::new());
    let (values, lines) = read_numbers(sheet, start, width, &columns, options, |name| {
        names.push(unguarded(name).to_owned())
    })?;
    let channels = if has_names { named_nodes(names)? } else { numbered_nodes(lines.len())? };
    let values = transposed(&values, lines.len())?;
    Signals::new(channels, values, Vec::new(), |error, _, channel| error.at_line(lines[channel]))
}

/// The numbers in `columns`, row after row, and the line of each row, whose first cell is `visit`ed.
fn read_numbers(
    sheet: &Sheet,
    start: usize,
    width: usize,
    columns: &[usize],
    options: &ReadOptions,
    mut visit: impl FnMut(&str),
) -> Result<(Vec<f64>, Vec<u64>)> {
    let body = sheet.rows_from(start);
    let mut numbers =
        Numbers::new(options.decimal, &body, columns.first().map_or(0, |&first| first)..width);
    let (mut values, mut lines) = (Vec::new(), Vec::new());
    body.for_each(|row| {
        if row.is_marked() && row.width != width {
            return Ok(());
        }
        row.check_width(width)?;
        limits::reserve(&mut values, columns.len()).and(limits::reserve(&mut lines, 1))?;
        for &column in columns {
            values.push(
                numbers.require(row.cell(column), || {
                    format!("cell {} of this row", column + 1).into()
                })?,
            );
        }
        visit(row.cell(0));
        lines.push(row.line);
        Ok(())
    })?;
    Ok((values, lines))
}

/// The header, if there is one, and the position of the first sample in the sheet's head.
fn find_header(sheet: &Sheet, stated: Option<bool>) -> Result<(Option<Vec<String>>, usize)> {
    let head = &sheet.head;
    // A row of numbers is data however short it is, and a full row if it has any.
    let has_numbers = |row: &Row| {
        let numbers = row.cells.iter().filter(|cell| is_number(cell)).count();
        numbers == row.cells.len() || (row.width >= sheet.width && numbers > 0)
    };
    let first = head.iter().position(has_numbers).unwrap_or(head.len());
    if stated == Some(false) {
        return Ok((None, first));
    }
    // Of several rows of words, units and group names repeat or leave gaps; names do not. Where
    // blanks part the cells, a title can have as many words as there are names.
    let spaced = sheet.separator() == Separator::Space;
    let spans = |&index: &usize| {
        sheet.header(index).len() == sheet.width
            && head[index].cells.len() > usize::from(sheet.width > 1)
            && FirstRow::new(sheet, index).is_words()
    };
    let has_names = |&index: &usize| {
        let names = sheet.header(index);
        !spaced && !names[1..].contains(&String::new()) && named_nodes(names).is_ok()
    };
    let words = || (0..first).filter(spans);
    if let Some(index) = words().find(has_names).or_else(|| words().next_back()) {
        return Ok((Some(sheet.header(index)), first));
    }
    // Words that do not span the table may be a header with a name missing.
    let short = first.checked_sub(1).filter(|&above| head[above].cells.len() > 1 && !spaced);
    let Some(row) = head.get(first) else {
        return Ok((short.map(|above| sheet.header(above)), first));
    };
    let [names, data] = FirstRow::new(sheet, first).above_numbers();
    let is_named = stated == Some(true) || (is_time(row.cell(0)) && row.cells.len() > 2);
    if is_named || is_header(row, [names && !(data && short.is_some()), data], "a sample")? {
        return Ok((Some(sheet.header(first)), first + 1));
    }
    Ok((short.map(|above| sheet.header(above)), first))
}

/// Whether a heading is `time`, `Time (s)`, `time_ms` or the like.
fn is_time(name: &str) -> bool {
    let bare = name.split(['(', '[']).next().unwrap_or_default();
    let bare =
        ["_s", "_ms", "_sec"].iter().find_map(|unit| bare.strip_suffix(unit)).unwrap_or(bare);
    TIMES.iter().any(|time| same_name(bare, time))
}
