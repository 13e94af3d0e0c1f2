//! A square matrix as text, labelled or not.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::frame::Frame;
use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_MATRIX_NODES};
use crate::table::{Numbers, Sheet, counts_up, folded, same_name, unguarded};
use crate::{
    Cause, Error, GraphBuilder, NamedGraph, Note, ReadOptions, Result, named_nodes, numbered_nodes,
};

const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "all", "gesamt"];

/// A row of the matrix, which may stop short of the last column.
struct Line {
    number: u64,
    label: String,
    values: Vec<f64>,
}

pub(super) fn read(
    sheet: &Sheet,
    frame: &Frame,
    options: &ReadOptions,
    builder: &mut GraphBuilder,
) -> Result<NamedGraph> {
    builder.note(Note::TitleSkipped(frame.start - usize::from(frame.column_labels.is_some())));
    let lines = read_lines(sheet, frame, options)?;
    let widest = lines.iter().map(|line| line.values.len()).max().unwrap_or(0);
    // A lower triangle may leave out its diagonal.
    let is_staircase = lines.iter().enumerate().all(|(row, line)| line.values.len() == row);
    let n = frame.column_labels.as_ref().map_or(widest + usize::from(is_staircase), Vec::len);
    let (nodes, positions) = align(frame, &lines, n)?;
    check_no_totals(&nodes, &lines)?;
    // Labels alone must not make a small file claim a large matrix's memory.
    let count: usize = lines.iter().map(|line| line.values.len()).sum();
    if n > 100 && count < n * (n - 1) / 2 {
        refuse!(
            "missing values: the matrix has {n} rows, but only {count} numbers; write 0 for no edge"
        );
    }
    let (mut matrix, mut numbers) = (vec![f64::NAN; n * n], vec![0; n]);
    for (line, &row) in lines.into_iter().zip(&positions) {
        if line.values.len() > n {
            let message = format!(
                "this row has {} values, but the matrix has {n} columns",
                line.values.len()
            );
            return Err(Error::malformed(message).at_line(line.number));
        }
        matrix[row * n..][..line.values.len()].copy_from_slice(&line.values);
        numbers[row] = line.number;
    }
    builder.dense(&nodes, &matrix).map_err(|error| {
        let is_at_fault = |row: &usize| {
            let name = nodes[*row].escape_debug().to_string();
            match error.cause() {
                Cause::Asymmetric { u, .. } => *u == name,
                Cause::Negative { place, .. } | Cause::NotFinite { place, .. } => {
                    place.starts_with(&format!("at row {name}, column "))
                }
                _ => false,
            }
        };
        match (0..n).find(is_at_fault) {
            Some(row) => error.at_line(numbers[row]),
            None => error,
        }
    })
}

fn read_lines(sheet: &Sheet, frame: &Frame, options: &ReadOptions) -> Result<Vec<Line>> {
    let body = sheet.rows_from(frame.start);
    let first = usize::from(frame.has_row_labels);
    let mut numbers = Numbers::new(options.decimal, &body, first..usize::MAX);
    let mut lines = Vec::new();
    body.for_each(|row| {
        if row.is_marked() && (!frame.has_row_labels || row.width < sheet.width) {
            return Ok(());
        }
        limits::check("rows", lines.len().max(row.cells.len() - 1) as u128, MAX_MATRIX_NODES)?;
        let mut values = Vec::with_capacity(row.cells.len());
        for (column, cell) in row.cells.iter().enumerate().skip(first) {
            values.push(numbers.require(cell, || format!("cell {} of this row", column + 1))?);
        }
        let label = if frame.has_row_labels { row.cell(0).to_owned() } else { String::new() };
        lines.push(Line { number: row.line, label, values });
        Ok(())
    })?;
    Ok(lines)
}

/// The nodes in the order of the columns, and the node of each line.
fn align(frame: &Frame, lines: &[Line], n: usize) -> Result<(Arc<[String]>, Vec<usize>)> {
    let nodes_of =
        |labels: Vec<&String>| named_nodes(labels.into_iter().map(|label| unguarded(label)));
    let columns =
        frame.column_labels.as_ref().map(|labels| nodes_of(labels.iter().collect())).transpose()?;
    let rows = frame
        .has_row_labels
        .then(|| nodes_of(lines.iter().map(|line| &line.label).collect()))
        .transpose()?;
    let mut positions: Vec<_> = (0..lines.len()).collect();
    let nodes = match (columns, rows) {
        (Some(columns), Some(rows)) => {
            let exact: HashMap<_, _> = columns.iter().zip(0..).collect();
            let loose: HashMap<_, _> = columns.iter().map(|label| folded(label)).zip(0..).collect();
            let is_loose = loose.len() == n;
            let find = |label: &String| {
                exact.get(label).or_else(|| loose.get(&folded(label)).filter(|_| is_loose)).copied()
            };
            match rows.iter().position(|label| find(label).is_none()) {
                None => {
                    positions = rows.iter().filter_map(find).collect();
                    if positions.iter().collect::<HashSet<_>>().len() < positions.len() {
                        refuse!(
                            "two rows have labels that differ only in letter case, and one column between them"
                        );
                    }
                    // Headers get restyled, so the rows' spelling is the one to keep.
                    let mut nodes = columns.to_vec();
                    positions
                        .iter()
                        .zip(rows.iter())
                        .for_each(|(&at, name): (&usize, _)| nodes[at].clone_from(name));
                    nodes.into()
                }
                Some(_) if rows.len() == n && is_default(&rows) && !is_default(&columns) => columns,
                Some(_) if rows.len() == n && is_default(&rows) => numbered_nodes(n)?,
                Some(_) if rows.len() == n && is_default(&columns) => rows,
                Some(row) => {
                    let message = format!(
                        "row {} has no column of that name; a matrix has the same nodes on both sides, and no totals",
                        excerpt(&rows[row])
                    );
                    return Err(Error::malformed(message).at_line(lines[row].number));
                }
            }
        }
        (Some(columns), None) if is_default(&columns) && columns[0].starts_with(['V', 'X']) => {
            numbered_nodes(n)?
        }
        (Some(nodes), None) | (None, Some(nodes)) => nodes,
        (None, None) => numbered_nodes(n)?,
    };
    if lines.len() != n {
        refuse!(
            "the table has {} rows and {n} columns of numbers, but a matrix is square; \
             for samples × channels use --signals, and for an edge list --source and --target",
            lines.len()
        );
    }
    Ok((nodes, positions))
}

/// Whether the labels are the ones that pandas or R makes up: 0, 1, … or V1, V2, ….
fn is_default(labels: &[String]) -> bool {
    !labels.is_empty() && counts_up(labels.iter().map(|label| label.trim_start_matches(['V', 'X'])))
}

/// A pivot table's margins would become a node that outweighs all the others.
fn check_no_totals(nodes: &[String], lines: &[Line]) -> Result<()> {
    let Some(name) = nodes.last().filter(|_| nodes.len() > 2) else { return Ok(()) };
    let adds_up = |line: &Line| {
        let Some((last, rest)) = line.values.split_last() else { return true };
        (rest.iter().filter(|value| !value.is_nan()).sum::<f64>() - last).abs() <= 1e-2 * last.abs()
    };
    if TOTALS.iter().any(|total| same_name(name, total))
        && lines[..lines.len() - 1].iter().all(adds_up)
    {
        refuse!("row and column {} hold totals, not weights; remove them", excerpt(name));
    }
    Ok(())
}
