//! Graphs in text tables: edge lists and matrices.

mod dictionary;
mod edge_list;
mod frame;
mod header;
mod marked;
mod matrix;

use self::frame::Frame;
use super::Reading;
use crate::error::refuse;
use crate::format::last_extension;
use crate::table::Sheet;
use crate::{Layout, Result, Separator};

pub(super) fn read(text: &str, name: &str, reading: &mut Reading) -> Result<()> {
    let (options, extension) = (reading.options, last_extension(name));
    if options.layout != Some(Layout::Edges) {
        check_not_another_format(text, &extension)?;
    }
    read_sheet(&Sheet::new(text, options.separator)?, &extension, reading)
}

/// Reads what was not text to begin with, and so has no separator to find.
pub(super) fn read_cells(text: &str, reading: &mut Reading) -> Result<()> {
    read_sheet(&Sheet::new(text, Some(Separator::Tab))?, "", reading)
}

fn read_sheet(sheet: &Sheet, extension: &str, reading: &mut Reading) -> Result<()> {
    let options = reading.options;
    match Frame::detect(sheet, extension, reading)? {
        Some(frame) => {
            reading.matrix("a matrix", |builder| matrix::read(sheet, &frame, options, builder))
        }
        None => edge_list::read(sheet, extension, reading),
    }
}

/// Formats that would otherwise fail as a table with a puzzling message, or pass as one.
fn check_not_another_format(text: &str, extension: &str) -> Result<()> {
    let mut words = text.split_whitespace().take(3);
    let format = match [words.next(), words.next(), words.next()].map(Option::unwrap_or_default) {
        [first, ..]
            if first.eq_ignore_ascii_case("*vertices")
                || first.eq_ignore_ascii_case("*network") =>
        {
            "Pajek"
        }
        ["graph", "[", _] => "GML",
        ["graph" | "digraph", "{", _] | ["graph" | "digraph", _, "{"] => "DOT",
        ["{" | "[", ..] => "JSON",
        [first, ..]
            if first.starts_with("{\"") || first.starts_with("[{") || first.starts_with("[[") =>
        {
            "JSON"
        }
        _ if extension == "lgl" || is_lgl(text) => "LGL",
        _ if extension == "adjlist" => "an adjacency list",
        ["DL" | "dl", size, _] if size.starts_with(['n', 'N']) && size.contains('=') => "UCINET DL",
        _ => return Ok(()),
    };
    refuse!("this looks like {format}, which is not read; save it as GraphML or an edge list")
}

/// LGL has a line `# node` above the neighbours of each node, of which some have such a line too.
fn is_lgl(text: &str) -> bool {
    let lines = || text.lines().take(1000).map(|line| line.split_whitespace().collect::<Vec<_>>());
    let is_block = |line: &Vec<&str>| matches!(line[..], ["#", _]);
    if !text.starts_with("# ")
        || !lines().all(|line| line.len() <= 2)
        || !lines().take(1).all(|line| is_block(&line))
    {
        return false;
    }
    let (blocks, rows): (Vec<_>, Vec<_>) = lines().partition(is_block);
    let is_neighbour = |block: &&Vec<&str>| rows.iter().any(|row| row.first() == Some(&block[1]));
    let is_among_rows = lines().skip_while(is_block).any(|line| is_block(&line));
    is_among_rows && 2 * blocks.iter().filter(is_neighbour).count() >= blocks.len() - 1
}
