//! The rows of an edge list.

use std::borrow::Cow;

use gdam_core::Progress;
use rayon::prelude::*;

use super::dictionary;
use super::header::Header;
use super::marked::Marked;
use crate::error::{excerpt, refuse};
use crate::graph::Reading;
use crate::graph::edges::Edge;
use crate::graph::numbering::Names;
use crate::graph::rows::{self, Columns, Heading, JOINT, Weight};
use crate::limits::{self, MAX_EDGES, MAX_GRAPHS};
use crate::table::{Numbers, Row, Rows, Sheet, is_missing, is_text, same_name, unguarded};
use crate::time::Periods;
use crate::{Filter, GraphBuilder, Note, ReadOptions, Remedy, Result, Separator, message};

/// The least text that is worth a thread of its own.
const PIECE_BYTES: usize = 1 << 20;

pub(super) fn read(sheet: &Sheet, extension: &str, reading: &mut Reading) -> Result<()> {
    let (options, progress) = (reading.options, reading.progress);
    let header = Header::find(sheet, extension, options)?;
    reading.builder.note(Note::TitleSkipped(header.titles));
    let (names, sample) = (header.names.as_deref(), &sheet.head[header.start..]);
    let heading = Heading { names, width: names.map_or(sheet.width, <[_]>::len), sample };
    let columns = heading
        .choose(options, &mut reading.builder)
        .map_err(|error| error.at_line(header.line))?;
    // Programs that write a header and a separator quote no name for starting as a comment does.
    let has_header_row = names.is_some() && header.start > 0;
    let reads_comments = has_header_row && sheet.separator() != Separator::Space;
    let body = if has_header_row {
        sheet.rows_below(header.start - 1)
    } else {
        sheet.rows_from(header.start)
    };
    let scan =
        |rows| Table::new(sheet, &header, &columns, options).scan(rows, reads_comments, progress);
    let whole = || scan(body.clone()).and_then(|table| Table::join(vec![table]));
    let table = match body.rest.len() / PIECE_BYTES {
        0 | 1 => whole()?,
        most => {
            let pieces = body.pieces(most.min(rayon::current_num_threads()));
            let tables: Result<Vec<_>> = pieces.into_par_iter().map(scan).collect();
            // One pass from the top finds the first fault and its line, if it is not just the cut.
            tables.and_then(Table::join).or_else(|_| whole())?
        }
    };
    if table.groups.is_empty() {
        return Err(rows::no_rows(table.rows, options));
    }
    match &columns.weight {
        Weight::Key(key) if table.keyless == table.edge_count() => {
            dictionary::report_missing(key, sample[0].cell(2), reading)?;
        }
        _ => reading.builder.note(Note::DefaultWeights(table.keyless)),
    }
    reading.builder.absorb(table.builder);
    let values = (!columns.by.is_empty()).then(|| table.values.into_vec());
    rows::emit(table.nodes.into_vec(), values, table.groups, reading)
}

/// What has been read of a table, or of a piece of one.
struct Table<'a> {
    columns: &'a Columns,
    header: Option<&'a [String]>,
    filters: Vec<(&'a Filter, usize, Numbers<'a>)>,
    weights: Numbers<'a>,
    has_numbered_nodes: bool,
    builder: GraphBuilder,
    rows: usize,
    nodes: Names,
    periods: Vec<Option<Periods>>,
    key: String,
    /// The values of the columns that split the table, and the edges of each.
    values: Names,
    groups: Vec<Vec<Edge>>,
    /// The number of dictionaries without a weight.
    keyless: usize,
    /// Whether the key of the weights is only a remembered one.
    may_yield: bool,
    marked: Marked<'a>,
}

impl<'a> Table<'a> {
    fn new(
        sheet: &Sheet<'a>,
        header: &'a Header,
        columns: &'a Columns,
        options: &'a ReadOptions,
    ) -> Self {
        let body = sheet.rows_from(header.start);
        let numbers = |column| Numbers::new(options.decimal, &body, column..column + 1);
        let filters = options.filters.iter().zip(&columns.filtered);
        let ends =
            sheet.head[header.start..].iter().flat_map(|row| columns.ends.map(|end| row.cell(end)));
        let mut present = ends.filter(|cell| !is_missing(cell)).peekable();
        Self {
            columns,
            header: header.names.as_deref(),
            filters: filters.map(|(filter, &column)| (filter, column, numbers(column))).collect(),
            weights: numbers(if let Weight::Column(column) = columns.weight { column } else { 0 }),
            has_numbered_nodes: present.peek().is_some()
                && present.all(|cell| whole_number(cell).is_some()),
            builder: GraphBuilder::new(options),
            rows: 0,
            nodes: Names::default(),
            values: Names::default(),
            groups: Vec::new(),
            keyless: 0,
            may_yield: options.weight.is_none(),
            marked: Marked::default(),
            periods: columns.by.iter().map(|by| by.1.map(Periods::new)).collect(),
            key: String::new(),
        }
    }

    fn scan(mut self, rows: Rows<'a>, reads_comments: bool, progress: &Progress) -> Result<Self> {
        rows.for_each_with_comments(|row| {
            if row.line % (1 << 16) == 0 {
                progress.check()?;
            }
            if self.is_aside(row) {
                Ok(())
            } else if !row.is_comment() {
                self.take(row)
            } else {
                self.marked.note_comment(row, reads_comments);
                Ok(())
            }
        })?;
        Ok(self)
    }

    #[inline]
    fn take(&mut self, row: &Row) -> Result<()> {
        self.rows += 1;
        for (filter, column, numbers) in &mut self.filters {
            if !filter.accepts(row.cell(*column), numbers)? {
                return row.check_width(self.columns.width);
            }
        }
        self.add(row)
    }

    /// What one pass over all the pieces would have read.
    fn join(mut pieces: Vec<Self>) -> Result<Self> {
        let mut all = pieces.remove(0);
        for piece in pieces {
            let nodes = all.nodes.absorb(piece.nodes)?;
            let values = all.values.absorb(piece.values)?;
            for (group, edges) in piece.groups.into_iter().enumerate() {
                let group = values.get(group).map_or(0, |&value| value as usize);
                let renumbered = edges
                    .into_iter()
                    .map(|(u, v, weight)| (nodes[u as usize], nodes[v as usize], weight));
                all.groups.resize(all.groups.len().max(group + 1), Vec::new());
                limits::reserve(&mut all.groups[group], renumbered.len())?;
                all.groups[group].extend(renumbered);
            }
            all.builder.absorb(piece.builder);
            all.rows += piece.rows;
            all.keyless += piece.keyless;
            all.marked.absorb(piece.marked);
        }
        limits::check("edges", all.edge_count() as u128, MAX_EDGES)?;
        let edges = std::mem::take(&mut all.marked).edges(&all.nodes, all.columns.ends)?;
        all.builder.note(Note::CommentsRead(edges.len()));
        edges.iter().try_for_each(|row| all.take(row).map_err(|error| error.at_line(row.line)))?;
        Ok(all)
    }

    fn edge_count(&self) -> usize {
        self.groups.iter().map(Vec::len).sum()
    }

    /// Whether the row is a comment, or the header again where files were joined.
    #[inline]
    fn is_aside(&self, row: &Row) -> bool {
        let Columns { width, ends: [source, _], weight, .. } = self.columns;
        if row.is_marked() {
            let has_words = matches!(weight, Weight::Column(column) if is_text(row.cell(*column)));
            let is_header = self
                .header
                .is_some_and(|names| same_name(row.cell(1), &names[1.min(names.len() - 1)]));
            return row.check_width(*width).is_err()
                || has_words
                || (is_header && row.is_comment());
        }
        self.header.is_some_and(|names| {
            row.cell(*source) == names[*source]
                && names.iter().zip(&row.cells).all(|(name, cell)| same_name(name, cell))
        })
    }

    #[inline]
    fn add(&mut self, row: &Row) -> Result<()> {
        let [source, target] = self.columns.ends.map(|end| row.cell(end));
        if row.cells.len() > self.columns.width {
            row.check_width(self.columns.width)?;
        }
        if source.is_empty() || target.is_empty() {
            let end = if source.is_empty() { "source" } else { "target" };
            refuse!(
                "missing {end} in {}; remove the row if it holds totals, units or a remark",
                excerpt(row.text())
            );
        }
        let weight = self.weight(row)?;
        row.check_width(self.columns.width)?;
        let group = self.group(row)? as usize;
        if group == self.groups.len() {
            limits::check("graphs", group as u128 + 1, MAX_GRAPHS)?;
            self.groups.push(Vec::new());
        }
        self.marked.note_edge(row, target);
        let (source, target) = (self.node_name(row, source)?, self.node_name(row, target)?);
        self.builder.add_edge(&mut self.nodes, &mut self.groups[group], [&source, &target], weight)
    }

    #[inline]
    fn group(&mut self, row: &Row) -> Result<u32> {
        match self.columns.by[..] {
            [] => return Ok(0),
            [(column, None)] => {
                return self.values.id(unguarded(rows::value(row.cell(column), None)?));
            }
            _ => self.key.clear(),
        }
        for (&(column, _), periods) in self.columns.by.iter().zip(&mut self.periods) {
            let joint = if self.key.is_empty() { "" } else { JOINT };
            self.key.extend([joint, unguarded(rows::value(row.cell(column), periods.as_mut())?)]);
        }
        self.values.id(&self.key)
    }

    #[inline(always)]
    fn node_name<'r>(&self, row: &Row, cell: &'r str) -> Result<Cow<'r, str>> {
        let is_odd = |byte: u8| !byte.is_ascii_digit();
        if self.has_numbered_nodes && cell.bytes().any(is_odd) && !row.text().contains('"') {
            // NumPy and pandas write node 1 as 1.0 once it shares an array with weights, and R
            // writes node 100000 as 1e+05.
            if let Some(number) = whole_number(cell).filter(|_| cell.contains(['.', 'e', 'E'])) {
                return Ok(number.to_string().into());
            }
            if is_missing(cell) {
                refuse!("missing node: {} among nodes that are numbers", excerpt(cell));
            }
        }
        Ok(unguarded(cell).into())
    }

    #[inline]
    fn weight(&mut self, row: &Row) -> Result<f64> {
        let (cell, weight) = match &self.columns.weight {
            Weight::One => return Ok(1.0),
            Weight::Column(column) => {
                let cell = row.cell(*column);
                (
                    cell,
                    self.weights.require(cell, || {
                        message!["the weight (see ", Remedy::Option("weight"), ")"]
                    })?,
                )
            }
            Weight::Key(key) => {
                let Some(value) = dictionary::weight(row.cell(2), key, self.may_yield)? else {
                    self.keyless += 1;
                    return Ok(1.0);
                };
                (value, value.parse().unwrap_or(f64::NAN))
            }
        };
        match cell {
            _ if !weight.is_nan()
                || row.cell(self.columns.ends[0]) == row.cell(self.columns.ends[1]) =>
            {
                Ok(weight)
            }
            "" => refuse!("missing weight"),
            _ => refuse!("missing weight: {} is not a number", excerpt(cell)),
        }
    }
}

fn whole_number(cell: &str) -> Option<i64> {
    cell.parse::<f64>().ok().filter(|x| x.fract() == 0.0 && x.abs() < 1e15).map(|x| x as i64)
}
