//! A square matrix as text, labelled or not.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::frame::Frame;
use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_MATRIX_NODES};
use crate::table::{Numbers, Sheet, counts_up, folded, is_number, same_name, unguarded};
use crate::{
    Error, GraphBuilder, NamedGraph, Note, ReadOptions, Remedy, Result, named_nodes, numbered_nodes,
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
    let mut lines = read_lines(sheet, frame, options)?;
    let widest = lines.iter().map(|line| line.values.len()).max().unwrap_or(0);
    // A lower triangle may leave out its diagonal.
    let is_staircase = lines.iter().enumerate().all(|(row, line)| line.values.len() == row);
    let n = frame.column_labels.as_ref().map_or(widest + usize::from(is_staircase), Vec::len);
    if !frame.has_row_labels {
        restore_blank_rows(&mut lines, n);
    }
    let (nodes, positions) = align(frame, &lines, n)?;
    check_no_totals(&nodes, &lines)?;
    // Labels alone must not make a small file claim a large matrix's memory.
    let count: usize = lines.iter().map(|line| line.values.len()).sum();
    if n > 100 && count < n * n / 8 {
        refuse!(
            "missing values: the matrix has {n} rows, but only {count} numbers; write 0 for no edge"
        );
    }
    let (mut matrix, mut numbers) = (limits::filled(f64::NAN, n * n)?, vec![0; n]);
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
    builder.dense(&nodes, &matrix).map_err(|error| match error.node() {
        Some(row) => error.at_line(numbers[row]),
        None => error,
    })
}

fn read_lines(sheet: &Sheet, frame: &Frame, options: &ReadOptions) -> Result<Vec<Line>> {
    let body = if frame.column_labels.is_some() {
        sheet.rows_below(frame.start - 1)
    } else {
        sheet.rows_from(frame.start)
    };
    let labels =
        frame.column_labels.as_deref().filter(|_| frame.has_row_labels).unwrap_or_default();
    let first = usize::from(frame.has_row_labels);
    let mut numbers = Numbers::new(options.decimal, &body, first..usize::MAX);
    let mut lines = Vec::new();
    body.for_each_with_comments(|row| {
        let is_comment = row.is_comment() && !labels.iter().any(|label| label == row.cell(0));
        if is_comment || row.is_marked() && (!frame.has_row_labels || row.width < sheet.width) {
            return Ok(());
        }
        limits::check("rows", lines.len().max(row.cells.len() - 1) as u128, MAX_MATRIX_NODES)?;
        let mut values = Vec::new();
        limits::reserve(&mut values, row.cells.len())?;
        for (column, cell) in row.cells.iter().enumerate().skip(first) {
            values
                .push(numbers.require(cell, || format!("cell {} of this row", column + 1).into())?);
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
            let loose: HashMap<_, _> =
                columns.iter().map(|label| label_key(label)).zip(0..).collect();
            let is_loose = loose.len() == n;
            let find = |label: &String| {
                exact
                    .get(label)
                    .or_else(|| loose.get(&label_key(label)).filter(|_| is_loose))
                    .copied()
            };
            match rows.iter().position(|label| find(label).is_none()) {
                None => {
                    positions = rows.iter().filter_map(find).collect();
                    if positions.iter().collect::<HashSet<_>>().len() < positions.len() {
                        refuse!(
                            "two rows have labels that differ only in letter case or punctuation, and one column between them"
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
             for samples × channels use ",
            lines.len();
            Remedy::On("signals"), ", and for an edge list ", Remedy::Option("source"), " and ", Remedy::Option("target")
        );
    }
    Ok((nodes, positions))
}

/// What is left of a label once it is restyled as a heading: R turns `3rd-Ventricle` into
/// `X3rd.Ventricle`.
pub(super) fn label_key(label: &str) -> String {
    let is_prefixed =
        label.starts_with('X') && label[1..].starts_with(|c: char| !c.is_alphabetic());
    let bare = &label[usize::from(is_prefixed)..];
    let key: String = folded(bare).chars().filter(|c| c.is_alphanumeric()).collect();
    // Weights that passed for labels would be alike without their signs and points.
    if key.is_empty() || is_number(bare) { folded(bare) } else { key }
}

/// A row of nothing but empty cells is skipped as any blank line is. Where just as many columns
/// are empty, those rows were theirs.
fn restore_blank_rows(lines: &mut Vec<Line>, n: usize) {
    if lines.len() >= n || 2 * lines.len() < n {
        return;
    }
    let is_empty = |column: &usize| {
        lines.iter().all(|line| line.values.get(*column).is_none_or(|x| x.is_nan()))
    };
    let empty: Vec<_> = (0..n).filter(is_empty).collect();
    if lines.len() + empty.len() == n {
        for row in empty {
            let number = lines[row.saturating_sub(1)].number + 1;
            lines.insert(row, Line { number, label: String::new(), values: vec![f64::NAN; n] });
        }
    }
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
