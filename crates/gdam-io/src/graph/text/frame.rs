//! Tells a matrix from an edge list, and finds its labels.

use foldhash::HashSet;

use super::header::{self, Header};
use super::matrix::label_key;
use crate::graph::Reading;
use crate::table::{
    END_NAMES, FirstRow, Row, Sheet, counts_up, is_header, is_number, is_text, only_fitting,
    rough_value, same_name,
};
use crate::{Layout, Note, Remedy, Result};

/// What surrounds the numbers of a matrix.
pub(super) struct Frame {
    /// The position of the first row of numbers in the sheet's head.
    pub start: usize,
    pub column_labels: Option<Vec<String>>,
    pub has_row_labels: bool,
}

impl Frame {
    /// The frame of the matrix; `None` if the table is an edge list.
    pub fn detect(sheet: &Sheet, extension: &str, reading: &mut Reading) -> Result<Option<Self>> {
        let options = reading.options;
        if options.layout == Some(Layout::Edges) {
            return Ok(None);
        }
        let named = header::find_named(sheet, options);
        if options.header != Some(false) {
            // Titles may come first, but no row of numbers.
            let is_data = |row: &Row| {
                row.cells.iter().skip(1).take(8).filter(|cell| is_number(cell)).count() > 1
            };
            let last = sheet.head.iter().position(is_data).unwrap_or(sheet.head.len() - 1);
            // A flow network's matrix has labels called source and target, but not in its corner.
            let is_edge_header = |header: &Header, index: usize| {
                index >= header.start
                    || same_name(sheet.head[index].cell(0), END_NAMES[0][0])
                        && sheet.head[index].width == sheet.width
            };
            let mut candidates = (0..=last).filter(|&index| {
                !named.as_ref().is_some_and(|header| is_edge_header(header, index))
            });
            if let Some(frame) = candidates.find_map(|index| Self::labelled(sheet, index)) {
                frame.check_labels_are_not_weights(sheet, options.header)?;
                return Ok(Some(frame));
            }
        }
        let frame = Self::by_shape(sheet, options.header);
        if options.layout == Some(Layout::Matrix) {
            return Ok(Some(frame));
        }
        let picks_columns =
            [&options.source, &options.target, &options.by].iter().any(|name| name.is_some());
        let is_list = matches!(extension, "edgelist" | "edges" | "el" | "ncol");
        let body = &sheet.head[frame.start..];
        if named.is_some() || picks_columns || !options.filters.is_empty() || !is_numeric(body) {
            return Ok(None);
        }
        let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let n = frame
            .column_labels
            .as_ref()
            .map_or(width.saturating_sub(frame.has_row_labels.into()), Vec::len);
        Ok(match n {
            // With so many columns of numbers, an error about the shape is the clearest.
            5.. if body.len() <= n + 2 => Some(frame),
            _ if body.len() != n => None,
            4 => Some(frame),
            3 if frame.has_row_labels && frame.column_labels.is_none() => Some(frame),
            2 | 3 if !is_list && frame.is_small_matrix(body, reading)? => Some(frame),
            _ => None,
        })
    }

    /// The frame if `head[index]` labels columns with the names that also label the rows.
    fn labelled(sheet: &Sheet, index: usize) -> Option<Self> {
        let (row, body) = (&sheet.head[index], &sheet.head[index + 1..]);
        let corner = row.cell(0);
        let lacks_corner =
            !corner.is_empty() && body.iter().all(|next| next.width == row.width + 1);
        let labels = &row.cells[usize::from(!lacks_corner)..];
        let has_corner = corner.is_empty() || is_text(corner);
        let is_plausible =
            (corner.is_empty() && !body.is_empty()) || (labels.len() > 1 && body.len() > 1);
        if !(lacks_corner || has_corner) || !is_plausible || !is_numeric(body) {
            return None;
        }
        let known: HashSet<_> = labels.iter().map(|label| label_key(label)).collect();
        let matched: HashSet<_> = body
            .iter()
            .map(|next| next.cell(0))
            .filter(|label| known.contains(&label_key(label)))
            .collect();
        let has_words = labels.iter().any(|label| !is_number(label));
        // A stray row, such as one of totals, is for the reader to name.
        let strays = usize::from(has_words && matched.len() > 1);
        (matched.len() + strays >= body.len()).then(|| Self {
            start: index + 1,
            column_labels: Some(labels.iter().map(ToString::to_string).collect()),
            has_row_labels: true,
        })
    }

    /// A symmetric matrix has the same first row and column, which pass for labels where its
    /// diagonal is empty.
    fn check_labels_are_not_weights(&self, sheet: &Sheet, stated: Option<bool>) -> Result<()> {
        let (top, body) = (&sheet.head[self.start - 1], &sheet.head[self.start..]);
        let labels = self.column_labels.as_deref().unwrap_or_default();
        let is_alike = body.iter().zip(1..).all(|(row, at)| row.cell(at) == top.cell(0));
        let are_numbers = labels.iter().all(|label| is_number(label));
        let are_fractions = labels.iter().any(|label| label.contains(['.', ',']));
        let may_be_weights = stated.is_none()
            && !top.text().contains('"')
            && are_numbers
            && !counts_up(labels.iter())
            && (is_alike || are_fractions);
        is_header(top, [true, may_be_weights], "weights").map(drop)
    }

    /// The frame that the table would have as a matrix whose two sets of labels are not the same.
    fn by_shape(sheet: &Sheet, stated: Option<bool>) -> Self {
        let head = &sheet.head;
        let is_title = |row: &Row| {
            is_text(row.cell(0)) && row.cells.len() < sheet.width.saturating_sub(1).max(2)
        };
        let first = head.iter().position(|row| !is_title(row)).unwrap_or(0);
        let (top, columns) = (FirstRow::new(sheet, first), head[first].cells.len());
        // Numbers are a header if that leaves a square.
        let leaves_square =
            || sheet.rows_from(first + 1).preview().take(columns + 1).count() == columns;
        let has_header = stated.unwrap_or_else(|| {
            columns > 1
                && (top.is_words() && head[first].cells[1..].iter().any(|cell| is_text(cell))
                    || top.has_corner())
                || (columns > 2 && top.counts_up() && leaves_square())
        });
        let start = first + usize::from(has_header);
        let mut labels = has_header.then(|| sheet.header(first));
        let named_rows = head[start..].iter().filter(|row| is_text(row.cell(0))).count();
        let has_corner = labels.as_ref().is_some_and(|labels| crate::table::is_index(&labels[0]));
        let has_row_labels = has_corner || 2 * named_rows > head.len() - start;
        if let Some(labels) = &mut labels
            && has_row_labels
            && labels.len() >= sheet.width
        {
            labels.remove(0);
        }
        Self { start, column_labels: labels, has_row_labels }
    }

    /// Judges 2 × 2 or 3 × 3 numbers, which can also be two or three edges.
    fn is_small_matrix(&self, body: &[Row], reading: &mut Reading) -> Result<bool> {
        let n = body.len();
        let at = |u: usize, v: usize| {
            rough_value(body[u].cell(v + usize::from(self.has_row_labels))).unwrap_or(0.0)
        };
        let pairs = || (0..n).flat_map(|u| (u + 1..n).map(move |v| (u, v)));
        let could_be_edges = (0..n).all(|u| at(u, 0).fract() == 0.0 && at(u, 1).fract() == 0.0);
        let could_be_matrix = reading.options.symmetrize.is_some()
            || pairs().all(|(u, v)| at(u, v) == at(v, u))
            || pairs().all(|(u, v)| at(u, v) == 0.0)
            || pairs().all(|(u, v)| at(v, u) == 0.0)
            || (0..n).all(|u| at(u, u) == 0.0)
            || (0..n).any(|u| at(u, 0) == at(u, 1));
        let fitting =
            [(Layout::Matrix, could_be_matrix || !could_be_edges), (Layout::Edges, could_be_edges)];
        let readings = fitting.map(|(layout, fits)| (layout, fits, Remedy::set("format", layout)));
        let layout = only_fitting(readings, || {
            format!("these {n} × {n} numbers may be a matrix or {n} edges")
        })?;
        layout.into_iter().for_each(|layout| reading.builder.note(Note::LayoutTaken(layout)));
        Ok(layout == Some(Layout::Matrix))
    }
}

/// Whether the rows hold numbers after their first cell, but for a stray one.
fn is_numeric(body: &[Row]) -> bool {
    let has_text = |row: &&Row| row.cells.iter().skip(1).take(16).any(|cell| is_text(cell));
    !body.is_empty() && 2 * body.iter().filter(has_text).count() < body.len()
}
