//! Finds a table in text: its separator, its width and where it starts.

use std::borrow::Cow;

use super::rows::line_length;
use super::{Row, Rows, is_number, is_text, only_fitting};
use crate::error::{excerpt, refuse};
use crate::{Remedy, Result, Separator};

/// A table is judged by this many rows, or by fewer if they are long.
const HEAD_ROWS: usize = 48;
const HEAD_BYTES: usize = 1 << 14;
const MIN_HEAD_ROWS: usize = 12;

/// The top of a table, split by its separator.
pub(crate) struct Sheet<'a> {
    all: Rows<'a>,
    /// The first rows; never empty.
    pub head: Vec<Row<'a>>,
    /// The number of columns, without empty ones at the end.
    pub width: usize,
    /// The commonest number of cells in a row, and how many rows of the head have it.
    usual: (usize, usize),
}

/// The evidence for a separator, the weightiest first.
#[derive(PartialEq, PartialOrd)]
struct Fit {
    /// Whether it parts `source`, `target` and `weight` at the top.
    has_header: bool,
    /// The rows of the usual width.
    regular: usize,
    /// Those of them in which it cuts no quotes in two.
    whole: usize,
    /// Those of them that hold only numbers, or end in a dictionary.
    plain: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str, separator: Option<Separator>) -> Result<Self> {
        use Separator::{Comma, Pipe, Semicolon, Space, Tab};
        let candidates = [Tab, Semicolon, Comma, Pipe, Space];
        let (first, rest) = text.split_at(line_length(text));
        let declared = first.trim_matches('"').strip_prefix("sep=").and_then(|mark| {
            candidates.into_iter().find(|found| mark.as_bytes().first() == Some(&found.byte()))
        });
        let text = if declared.is_some() { rest } else { text };
        let sheet = match separator.or(declared) {
            Some(separator) => Self::split(text, separator),
            None => {
                let mut best = Self::split(text, Space);
                let seen = best
                    .head
                    .last()
                    .map_or(0, |row| text.len() - row.rest.len() + row.text().len());
                let seen = &text.as_bytes()[..seen.max(HEAD_BYTES).min(text.len())];
                let blanks_fit = best.fit();
                // Ties go to the later one.
                for separator in [Pipe, Comma, Semicolon, Tab] {
                    if memchr::memchr(separator.byte(), seen).is_some() {
                        let sheet = Self::split(text, separator);
                        if sheet.fit() >= best.fit() && sheet.fit().regular > 0 {
                            best = sheet;
                        }
                    }
                }
                if best.fit() == blanks_fit {
                    best.check_against_blanks(text)?;
                }
                best
            }
        };
        if sheet.head.is_empty() {
            sheet.all.for_each(|_| Ok(()))?;
            refuse!("the file is empty");
        }
        if sheet.head[0].text().matches('\0').count() > 1 {
            refuse!(
                "this is binary data, or UTF-16 without a byte-order mark; save it as UTF-8 text"
            );
        }
        Ok(sheet)
    }

    fn split(text: &'a str, separator: Separator) -> Self {
        let all = Rows { rest: text, line: 1, separator };
        let mut head: Vec<Row> = Vec::new();
        for row in all.clone().preview().take(HEAD_ROWS) {
            if head.len() >= MIN_HEAD_ROWS && head[0].rest.len() - row.rest.len() > HEAD_BYTES {
                break;
            }
            head.push(row);
        }
        let count = |width| head.iter().filter(|row| row.width == width).count();
        // Ties go to the later row, since titles come first.
        let widths = head.iter().map(|row| (row.width, count(row.width)));
        let usual = widths.max_by_key(|&(width, rows)| (width > 1, rows)).unwrap_or_default();
        let usual_rows = head.iter().filter(|row| row.width == usual.0);
        let width = usual_rows.map(|row| row.cells.len()).max().unwrap_or_default();
        head.retain(|row| !row.is_marked() || row.width == usual.0);
        Self { all, head, width, usual }
    }

    /// How well the separator explains the head.
    fn fit(&self) -> Fit {
        let is_regular = |row: &&Row| {
            // In `a, b, 1` the blanks only pad the commas.
            let pads = |cell: &str| cell.ends_with([',', ';', '|']) && !row.rest.starts_with('"');
            let is_padded = row.cells.len() > 1 && pads(row.cell(0));
            row.width > 1 && row.width == self.usual.0 && !is_padded
        };
        let is_whole = |row: &&Row| {
            !row.cells
                .iter()
                .take(8)
                .any(|cell| matches!(cell, Cow::Borrowed(text) if text.contains('"')))
        };
        let is_plain = |row: &&Row| {
            row.has_dictionary() || row.cells.iter().take(8).all(|cell| is_number(cell))
        };
        let rows = self.head.iter().filter(is_regular);
        let has =
            |row: &Row, name| row.cells.iter().take(8).any(|cell| cell.eq_ignore_ascii_case(name));
        let header = self.comment_row().filter(|row| is_regular(&row));
        let is_header =
            |row: &Row| ["source", "target", "weight"].iter().all(|name| has(row, name));
        Fit {
            has_header: rows
                .clone()
                .next()
                .is_some_and(|first| is_header(first) || header.is_some_and(|row| is_header(&row))),
            regular: rows.clone().count(),
            whole: rows.clone().filter(is_whole).count(),
            plain: rows.filter(is_plain).count(),
        }
    }

    /// Refuses `a b 1,5`, which is two cells by its comma and three by its blanks.
    fn check_against_blanks(&self, text: &str) -> Result<()> {
        let ends_in_number = |row: &Row| is_number(row.cell(1));
        if self.width == 2 && self.head.iter().all(ends_in_number) {
            let separator = self.separator();
            if Sheet::split(text, Separator::Space).width == 3 {
                let readings = [separator, Separator::Space]
                    .map(|by| ((), true, Remedy::set("separator", by)));
                let doubt =
                    || format!("{} may have two cells or three", excerpt(self.head[0].text()));
                only_fitting(readings, doubt).map_err(|error| error.at_line(self.head[0].line))?;
            }
        }
        Ok(())
    }

    pub fn separator(&self) -> Separator {
        self.all.separator
    }

    /// The rows from `head[index]` on.
    pub fn rows_from(&self, index: usize) -> Rows<'a> {
        match self.head.get(index) {
            Some(row) => Rows { rest: row.rest, line: row.line, separator: self.separator() },
            None => self.rows_below(self.head.len() - 1),
        }
    }

    /// All that follows `head[index]`, comments too.
    pub fn rows_below(&self, index: usize) -> Rows<'a> {
        let mut rows = self.rows_from(index);
        rows.read(&mut Row::default()).expect("this row has been read before");
        rows
    }

    /// The position in the head of the first row that spans the table.
    pub fn first_full_row(&self) -> usize {
        let spans = |&index: &usize| {
            let row = &self.head[index];
            let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
            row.width.max(self.header(index).len()) >= self.width && (filled > 1 || self.width == 1)
        };
        (0..self.head.len()).find(spans).unwrap_or(0)
    }

    /// Whether `head[index]` has words above numbers, as only a header does.
    pub fn heads_numbers(&self, index: usize) -> bool {
        let (row, below) = (&self.head[index], &self.head[index + 1..]);
        let numeric = |column| {
            below.first().is_some_and(|next| !is_text(next.cell(column)))
                && 2 * below.iter().filter(|row| is_number(row.cell(column))).count() > below.len()
        };
        (0..row.cells.len()).any(|column| is_text(row.cell(column)) && numeric(column))
    }

    /// The last comment above the first row, as a row: NumPy and SNAP put the header there.
    pub fn comment_row(&self) -> Option<Row<'a>> {
        let above = &self.all.rest[..self.all.rest.len() - self.head.first()?.rest.len()];
        let last = above.trim_end().rsplit(['\n', '\r']).next()?;
        let rest = last.strip_prefix(['#', '%'])?.trim_start_matches(['#', '%', ' ', '\t']);
        Rows { rest, line: self.head[0].line - 1, separator: self.separator() }.preview().next()
    }

    /// The names in `head[index]`, with an empty one in front where R has left out the heading of
    /// its row names.
    pub fn header(&self, index: usize) -> Vec<String> {
        let (row, below) = (&self.head[index], &self.head[index + 1..]);
        let mut names: Vec<_> = row.cells.iter().map(|cell| cell.trim().to_owned()).collect();
        if row.is_marked() {
            // AFNI marks every name.
            let marked =
                if names.iter().all(|name| name.starts_with('#')) { names.len() } else { 1 };
            names[..marked].iter_mut().for_each(|name| *name = name[1..].trim().to_owned());
        }
        // An unquoted decimal comma also makes rows longer than their header.
        let is_named = |next: &Row| {
            next.cells.len() == row.width + 1
                && (next.rest.starts_with('"')
                    || (self.separator() != Separator::Comma
                        && next.cell(0).parse::<u64>().is_ok()))
        };
        let distinct = below.windows(2).all(|two| two[0].cell(0) != two[1].cell(0));
        if !below.is_empty() && below.iter().all(is_named) && distinct {
            names.insert(0, String::new());
        }
        names.resize(names.len().max(self.width.min(row.width)), String::new());
        names
    }
}

/// Whether two names of columns or attributes are the same but for letter case and padding.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    let fold = |name| str::trim(name).chars().flat_map(char::to_lowercase);
    fold(a).eq(fold(b))
}

/// The form in which names are equal that [`same_name`] finds the same.
pub(crate) fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}

/// The column called `name`: exactly, else in another letter case. Two such are an error.
pub(crate) fn find_column(header: &[String], name: &str) -> Result<Option<usize>> {
    for matches in [|a: &str, b: &str| a == b, same_name] {
        let mut found = (0..header.len()).filter(|&column| matches(&header[column], name));
        match (found.next(), found.next()) {
            (Some(_), Some(_)) => refuse!("two columns are called {}; rename one", excerpt(name)),
            (Some(column), None) => return Ok(Some(column)),
            (None, _) => {}
        }
    }
    Ok(None)
}

/// Whether a column with this heading only numbers the rows, as pandas and R write one.
pub(crate) fn is_index(name: &str) -> bool {
    ["", "#", "index", "unnamed: 0", "...1"].iter().any(|index| same_name(name, index))
}

/// Whether `cells` count up by one from 0 or from 1.
pub(crate) fn counts_up<S: AsRef<str>>(cells: impl Iterator<Item = S> + Clone) -> bool {
    let from =
        |first: usize| cells.clone().zip(first..).all(|(cell, n)| cell.as_ref().parse() == Ok(n));
    from(0) || from(1)
}
