//! Whether an edge list has a header, and where.

use crate::error::excerpt;
use crate::table::{Row, Sheet, counts_up, is_number, is_text, same_name};
use crate::{Error, ReadOptions, Result};

/// Headings of the two ends that need no flag, the first pair before the others.
pub(super) const END_NAMES: [[&str; 2]; 9] = [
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

pub(super) struct Header {
    /// The columns' names, if the table has any.
    pub names: Option<Vec<String>>,
    /// The line of the header, or else of the first edge.
    pub line: u64,
    /// The position of the first edge in the sheet's head.
    pub start: usize,
    /// The number of rows above the table.
    pub titles: usize,
}

impl Header {
    pub fn find(sheet: &Sheet, options: &ReadOptions) -> Result<Self> {
        if options.header != Some(false)
            && let Some(header) = find_named(sheet, options)
        {
            return Ok(header);
        }
        let full = sheet.first_full_row();
        let has_header = match options.header {
            Some(stated) => stated,
            None => is_header(sheet, full, options)?,
        };
        if has_header {
            return Ok(Self::at(sheet, full));
        }
        // Without a header below it, a short row may be an edge that lacks a cell.
        let is_title = |row: &Row| row.cells.len() == 1 && is_text(row.cell(0));
        let start = sheet.head.iter().position(|row| !is_title(row)).unwrap_or(0);
        Ok(Self { names: None, line: sheet.head[start].line, start, titles: start })
    }

    fn at(sheet: &Sheet, index: usize) -> Self {
        Self {
            names: Some(sheet.header(index)),
            line: sheet.head[index].line,
            start: index + 1,
            titles: index,
        }
    }
}

/// The header that names both ends of the edges, by the options or by custom.
pub(super) fn find_named(sheet: &Sheet, options: &ReadOptions) -> Option<Header> {
    let given = [0, 1]
        .map(|end| [&options.source, &options.target][end].as_deref().unwrap_or(END_NAMES[0][end]));
    let has = |row: &Row, name: &str| {
        !is_number(name)
            && row.cells.iter().any(|cell| same_name(cell.trim_start_matches(['#', '%']), name))
    };
    let pairs = || std::iter::once(given).chain(END_NAMES);
    let names_ends = |row: &Row| pairs().find(|pair| pair.iter().all(|name| has(row, name)));
    let is_header = |index: &usize| {
        let row = &sheet.head[*index];
        // In a flow network, source and target are nodes: they have a weight, or other edges.
        let is_weighted = row.cells.len() == 3 && is_number(row.cell(2));
        let recurs = |pair: [&str; 2]| {
            let is_edge = |other: &&Row| other.cells.len() == row.cells.len();
            sheet.head[..*index]
                .iter()
                .filter(is_edge)
                .any(|other| has(other, pair[0]) != has(other, pair[1]))
        };
        !is_weighted && names_ends(row).is_some_and(|pair| row.cells.len() > 2 || !recurs(pair))
    };
    // A row of numbers has no words to compare, which spares a matrix the search.
    let has_words = |index: &usize| {
        sheet.head[*index].cells.iter().take(64).any(|cell| cell.contains(char::is_alphabetic))
    };
    if let Some(index) = (0..sheet.head.len()).filter(has_words).find(is_header) {
        return Some(Header::at(sheet, index));
    }
    let comment = sheet
        .comment_row()
        .filter(|row| row.cells.len() == sheet.width && names_ends(row).is_some())?;
    let names = comment.cells.iter().map(|cell| cell.trim().to_owned()).collect();
    Some(Header { names: Some(names), line: comment.line, start: 0, titles: 0 })
}

/// Judges a first row whose words are not the customary ones.
fn is_header(sheet: &Sheet, index: usize, options: &ReadOptions) -> Result<bool> {
    let (row, below) = (&sheet.head[index], &sheet.head[index + 1..]);
    let doubt = || {
        let doubt = format!("{} may be a header or an edge", excerpt(row.text()));
        Err(Error::ambiguous(doubt, "--header or --no-header").at_line(row.line))
    };
    // The words of a header are not the names of nodes.
    let ends = [row.cell(0), row.cell(1)];
    let recurs = |next: &Row| {
        next.cells != row.cells && (ends.contains(&next.cell(0)) || ends.contains(&next.cell(1)))
    };
    let ever_recurs = || sheet.rows_from(index + 1).preview().any(|next| recurs(&next));
    if row.cells.iter().any(|cell| is_number(cell)) {
        if resembles_header(row, below) && !ever_recurs() {
            return doubt();
        }
        // pandas heads unnamed columns with their numbers.
        let skip = usize::from(row.cell(0).is_empty());
        if row.cell(skip) != "0" || below.is_empty() || !counts_up(row.cells[skip..].iter()) {
            return Ok(false);
        }
        if skip == 1 || below.iter().all(|next| is_text(next.cell(0)) && is_text(next.cell(1))) {
            return Ok(true);
        }
        // Its weights all have a point, which the 2 of `0,1,2` lacks.
        let is_telling =
            |next: &Row| next.cell(2).ends_with(".0") || next.cells[..2] == row.cells[..2];
        let stands_out = row.cells.len() == 3
            && below.iter().all(|next| next.cell(2).contains('.'))
            && (below.len() >= 10 || below.iter().any(is_telling));
        return if stands_out { doubt() } else { Ok(false) };
    }
    let named = [&options.source, &options.target, &options.weight, &options.by];
    let is_named = |name: &String| row.cells.iter().any(|cell| same_name(cell, name));
    if named.into_iter().flatten().any(is_named) || row.cell(0).is_empty() {
        return Ok(true);
    }
    if sheet.heads_numbers(index) {
        return Ok(!below.iter().any(recurs));
    }
    let is_edge = below.is_empty() || row.has_dictionary() || sheet.width < 2;
    if is_edge || ever_recurs() {
        return Ok(false);
    }
    if sheet.width > 3 { Ok(true) } else { doubt() }
}

/// Whether two words and a number look like headings: the weights' may be a year, or pandas' 0.
fn resembles_header(row: &Row, below: &[Row]) -> bool {
    let ends = [row.cell(0), row.cell(1)];
    let is_customary =
        |pair: &[&str; 2]| same_name(pair[0], ends[0]) && same_name(pair[1], ends[1]);
    ends[0] != ends[1]
        && ends.into_iter().all(is_text)
        && !below.is_empty()
        && (matches!(row.cell(2).parse(), Ok(0 | 1900..=2100))
            || END_NAMES.iter().any(is_customary)
            || below.iter().all(|next| is_number(next.cell(0)) && is_number(next.cell(1))))
}
