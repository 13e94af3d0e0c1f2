//! Where the header of an edge list is.

use crate::table::{END_NAMES, FirstRow, Row, Sheet, is_header, is_number, is_text, same_name};
use crate::{ReadOptions, Result};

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
    pub fn find(sheet: &Sheet, extension: &str, options: &ReadOptions) -> Result<Self> {
        if options.header != Some(false)
            && let Some(header) = find_named(sheet, options)
        {
            return Ok(header);
        }
        let full = sheet.first_full_row();
        let has_header = match options.header {
            Some(stated) => stated,
            None if FirstRow::new(sheet, full).is_words()
                && names_a_column(&sheet.head[full], options) =>
            {
                true
            }
            None => {
                let [names, data] = FirstRow::new(sheet, full).above_edges();
                // igraph's format has no header.
                is_header(
                    &sheet.head[full],
                    [names && !(data && extension == "ncol"), data],
                    "an edge",
                )?
            }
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
    let given = [(&options.source, "source"), (&options.target, "target")]
        .map(|(asked, end)| asked.as_deref().or(options.preferred(end)).unwrap_or(end));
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

fn names_a_column(row: &Row, options: &ReadOptions) -> bool {
    let ReadOptions { source, target, weight, by, .. } = options;
    let asked = [source, target, weight, by].into_iter().flatten().map(String::as_str);
    let remembered = ["source", "target", "weight", "by"].map(|option| options.preferred(option));
    let mut names =
        asked.chain(remembered.into_iter().flatten()).flat_map(|names| names.split(','));
    names.any(|name| row.cells.iter().any(|cell| same_name(cell, name)))
}
