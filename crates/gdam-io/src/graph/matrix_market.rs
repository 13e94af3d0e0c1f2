//! Matrix Market: coordinates or a dense array, general or symmetric.

use super::edges::push_edge;
use super::matrix::Mirror;
use super::{GraphBuilder, NamedGraph};
use crate::error::{excerpt, line_ends, refuse};
use crate::limits::{self, MAX_EDGES, MAX_MATRIX_NODES, MAX_NODES};
use crate::table::{Row, Rows};
use crate::{Error, Result, Separator, numbered_nodes};

pub(super) fn has_banner(text: &str) -> bool {
    let text = text.trim_start();
    let word = text.trim_start_matches(['%', ' ']).get(..12);
    text.starts_with('%') && word.is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket"))
}

#[derive(Clone, Copy)]
struct Banner {
    is_dense: bool,
    is_pattern: bool,
    mirror: Mirror,
}

impl Banner {
    fn parse(text: &str) -> Result<Self> {
        let line = text.trim_start().split(['\n', '\r']).next().unwrap_or_default();
        let lower = line.to_lowercase();
        let words: Vec<_> = lower.trim_start_matches('%').split_whitespace().collect();
        match words[..] {
            [
                _,
                "matrix",
                layout @ ("coordinate" | "array"),
                field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
                symmetry @ ("general" | "symmetric" | "hermitian"),
            ] => Ok(Self {
                is_dense: layout == "array",
                is_pattern: field == "pattern" && layout != "array",
                mirror: if symmetry == "general" { Mirror::IfTriangle } else { Mirror::Always },
            }),
            _ => refuse!(
                "the banner is {}, but must say matrix, then coordinate or array, \
                 real, integer or pattern, and general or symmetric",
                excerpt(line)
            ),
        }
    }

    /// The number of nodes and of entries, from the line of sizes.
    fn sizes(self, row: &Row) -> Result<(usize, usize)> {
        let sizes: Option<Vec<u128>> = row.cells.iter().map(|cell| cell.parse().ok()).collect();
        let (n, entries) = match (self.is_dense, sizes.as_deref().unwrap_or_default()) {
            (true, &[rows, columns]) | (false, &[rows, columns, _]) if rows != columns => {
                refuse!("the matrix is {rows} × {columns}, but must be square")
            }
            (true, &[n, _]) => {
                limits::check("rows", n, MAX_MATRIX_NODES)?;
                (n, if self.mirror == Mirror::Always { n * (n + 1) / 2 } else { n * n })
            }
            (false, &[n, _, entries]) => (n, entries),
            _ => refuse!(
                "{} is not the line of sizes that the banner calls for",
                excerpt(row.text())
            ),
        };
        Ok((limits::check("nodes", n, MAX_NODES)?, limits::check("entries", entries, MAX_EDGES)?))
    }
}

pub(super) fn read(text: &str, builder: &mut GraphBuilder) -> Result<NamedGraph> {
    let banner = Banner::parse(text).map_err(|error| error.at_line(1))?;
    // Comments are free text, in which a quote means nothing.
    let is_comment = |line: &&str| matches!(line.trim_start().as_bytes(), [] | [b'%', ..]);
    let start = text.split_inclusive(['\n', '\r']).take_while(is_comment).map(str::len).sum();
    let line = 1 + line_ends(&text.as_bytes()[..start]);
    let rows = Rows { rest: &text[start..], line, separator: Separator::Space };
    let (mut sizes, mut entries) = (None, Vec::new());
    let (mut found, mut next) = (0, (0, 0));
    rows.for_each(|row| {
        if row.cell(0).starts_with('%') {
            return Ok(());
        }
        let Some((n, declared)) = sizes else {
            sizes = Some(banner.sizes(row)?);
            return Ok(());
        };
        found += 1;
        if found > declared {
            refuse!("there are more entries than the {declared} declared");
        }
        let (u, v) = if banner.is_dense { next } else { (index(row, 0, n)?, index(row, 1, n)?) };
        // A dense array runs down its columns; a symmetric one starts each at the diagonal.
        next = if u + 1 < n {
            (u + 1, v)
        } else {
            (if banner.mirror == Mirror::Always { v + 1 } else { 0 }, v + 1)
        };
        let column = if banner.is_dense { 0 } else { 2 };
        let value = if banner.is_pattern { 1.0 } else { value(row.cell(column))? };
        row.check_width(column + usize::from(!banner.is_pattern))?;
        if u != v && !value.is_nan() {
            // Only to fail while the line is known. NaN may belong to an unseen node.
            builder.check(value, || format!("at row {}, column {}", u + 1, v + 1))?;
        }
        push_edge(&mut entries, (u as u32, v as u32, value))
    })?;
    let Some((n, declared)) = sizes else { refuse!("truncated: there is no line of sizes") };
    if found < declared {
        let error =
            Error::malformed(format!("truncated: {declared} entries declared, {found} found"));
        return Err(error.at_offset(text.as_bytes(), text.trim_end().len()));
    }
    builder.entries(&numbered_nodes(n)?, entries, banner.mirror)
}

fn index(row: &Row, column: usize, n: usize) -> Result<usize> {
    match row.cell(column).parse() {
        Ok(index) if (1..=n).contains(&index) => Ok(index - 1),
        _ => refuse!("the index {} is not a whole number from 1 to {n}", excerpt(row.cell(column))),
    }
}

fn value(cell: &str) -> Result<f64> {
    // Fortran writes 1.5D+02.
    match cell.parse().or_else(|_| cell.replace(['D', 'd'], "e").parse()) {
        Ok(value) => Ok(value),
        Err(_) if cell.is_empty() => refuse!("missing weight"),
        Err(_) => refuse!("the weight is {}, which is not a number", excerpt(cell)),
    }
}
