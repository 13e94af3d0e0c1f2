//! Graphs in text tables: edge lists and matrices.

mod columns;
mod edge_list;
mod frame;
mod groups;
mod header;
mod matrix;

use self::frame::Frame;
use super::{Parts, Reading};
use crate::Result;
use crate::error::refuse;
use crate::table::Sheet;

pub(super) fn read(text: &str, name: &str, reading: &mut Reading) -> Result<Parts> {
    check_not_another_format(text)?;
    let sheet = Sheet::new(text, reading.options.separator)?;
    match Frame::detect(&sheet, name, reading)? {
        Some(frame) => {
            let options = reading.options;
            reading.whole("a matrix", |builder| matrix::read(&sheet, &frame, options, builder))
        }
        None => edge_list::read(&sheet, reading),
    }
}

/// Formats that would otherwise fail as a table with a puzzling message, or pass as one.
fn check_not_another_format(text: &str) -> Result<()> {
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
        _ => return Ok(()),
    };
    refuse!("this looks like {format}, which is not read; save it as GraphML or an edge list")
}
