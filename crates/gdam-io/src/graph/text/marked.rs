//! Rows of an edge list that start with `#` or `%`, and may be comments or edges.

use crate::error::excerpt;
use crate::graph::numbering::Names;
use crate::table::Row;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Marked<'a> {
    /// The first edge like `#b,c`, which is a comment unless nodes are named so.
    first_edge: Option<(u64, String)>,
    has_marked_target: bool,
    /// Rows like `% change,price,2` that have all the cells of an edge.
    comments: Vec<Row<'a>>,
}

impl<'a> Marked<'a> {
    #[inline]
    pub fn note_edge(&mut self, row: &Row, target: &str) {
        if row.is_marked() && self.first_edge.is_none() {
            self.first_edge = Some((row.line, excerpt(row.text())));
        }
        self.has_marked_target |= matches!(target.as_bytes(), [b'#' | b'%', ..]);
    }

    pub fn note_comment(&mut self, row: &Row<'a>, may_be_edge: bool) {
        // Prose has a blank after its commas.
        let is_prose = [", ", "; "].iter().any(|mark| row.text().contains(mark))
            && !row.text().contains(['"', '\t']);
        if may_be_edge && !is_prose && row.cells.iter().skip(1).any(|cell| !cell.is_empty()) {
            self.comments.push(row.clone());
        }
    }

    pub fn absorb(&mut self, mut later: Self) {
        self.first_edge = self.first_edge.take().or(later.first_edge);
        self.has_marked_target |= later.has_marked_target;
        self.comments.append(&mut later.comments);
    }

    /// The comments that are edges after all, now that the other rows have given their `nodes`.
    /// One that is a mark before a known node is an edge that someone has struck out.
    pub fn edges(self, nodes: &Names, ends: [usize; 2]) -> Result<Vec<Row<'a>>> {
        let doubt = |text: &str, remedy, line| {
            Err(Error::ambiguous(format!("{text} may be a comment or an edge"), remedy)
                .at_line(line))
        };
        if let Some((line, text)) = self.first_edge.filter(|_| !self.has_marked_target) {
            return doubt(
                &text,
                "a space after the mark of a comment, or quotes around a name",
                line,
            );
        }
        let mut edges = self.comments;
        if let Some(row) = edges.first().filter(|_| !ends.contains(&0)) {
            return doubt(
                &excerpt(row.text()),
                "quotes around its first cell, or by removing it",
                row.line,
            );
        }
        let is_node = |name: &str| nodes.get(name).is_some();
        edges.retain(|row| {
            is_node(row.cell(0)) || !is_node(row.cell(0).trim_start_matches(['#', '%', ' ']))
        });
        Ok(edges)
    }
}
