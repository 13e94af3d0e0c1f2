//! The rows of an edge list.

use std::borrow::Cow;

use rayon::prelude::*;

use super::columns::{Columns, Weight};
use super::groups;
use super::header::Header;
use crate::error::{excerpt, refuse};
use crate::graph::edges::{Edge, Names, similar_names};
use crate::graph::{Parts, Reading};
use crate::limits::{self, MAX_EDGES};
use crate::table::{Numbers, Row, Rows, Sheet, is_missing, is_text, same_name, unguarded};
use crate::{Error, Filter, GraphBuilder, Note, Result};

/// The least text that is worth a thread of its own.
const PIECE_BYTES: usize = 1 << 20;

pub(super) fn read(sheet: &Sheet, reading: &mut Reading) -> Result<Parts> {
    let header = Header::find(sheet, reading.options)?;
    reading.builder.note(Note::TitleSkipped(header.titles));
    let columns =
        Columns::choose(sheet, &header, reading).map_err(|error| error.at_line(header.line))?;
    let body = sheet.rows_from(header.start);
    let scan = |rows| Table::new(sheet, &header, &columns, reading).scan(rows);
    let table = match body.rest.len() / PIECE_BYTES {
        0 | 1 => scan(body)?,
        most => {
            let pieces = body.pieces(most.min(rayon::current_num_threads()));
            let tables: Result<Vec<_>> = pieces.into_par_iter().map(scan).collect();
            // One pass from the top finds the first fault and its line, if it is not just the cut.
            tables.and_then(Table::join).or_else(|_| scan(body))?
        }
    };
    if table.rows == 0 {
        refuse!("the table has a header but no rows");
    }
    if table.groups.is_empty() {
        let filters: Vec<_> =
            reading.filters.iter().map(|filter| format!("--where '{filter}'")).collect();
        refuse!("none of the {} rows passes {}", table.rows, filters.join(" "));
    }
    reading.builder.absorb(&table.builder);
    table.check_keys(&sheet.head[header.start], reading)?;
    table.finish(&mut reading.builder)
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
    /// The values of the `by` column, and the edges of each.
    values: Names,
    groups: Vec<Vec<Edge>>,
    /// The number of dictionaries without a weight.
    keyless: usize,
    /// The first edge that starts with `#`, which is a comment unless nodes are named so.
    first_marked: Option<(u64, String)>,
    has_marked_target: bool,
}

impl<'a> Table<'a> {
    fn new<'f: 'a>(
        sheet: &Sheet<'a>,
        header: &'a Header,
        columns: &'a Columns,
        reading: &Reading<'f>,
    ) -> Self {
        let body = sheet.rows_from(header.start);
        let numbers = |column| Numbers::new(reading.options.decimal, &body, column..column + 1);
        let filters = reading.filters.iter().zip(&columns.filtered);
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
            builder: GraphBuilder::new(reading.options),
            rows: 0,
            nodes: Names::default(),
            values: Names::default(),
            groups: Vec::new(),
            keyless: 0,
            first_marked: None,
            has_marked_target: false,
        }
    }

    fn scan(mut self, rows: Rows) -> Result<Self> {
        rows.for_each(|row| {
            if self.is_aside(row) {
                return Ok(());
            }
            self.rows += 1;
            for (filter, column, numbers) in &mut self.filters {
                if !filter.accepts(row.cell(*column), numbers)? {
                    return row.check_width(self.columns.width);
                }
            }
            self.add(row)
        })?;
        Ok(self)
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
                all.groups[group].extend(renumbered);
            }
            all.builder.absorb(&piece.builder);
            all.rows += piece.rows;
            all.keyless += piece.keyless;
            all.first_marked = all.first_marked.or(piece.first_marked);
            all.has_marked_target |= piece.has_marked_target;
        }
        limits::check("edges", all.edge_count() as u128, MAX_EDGES)?;
        all.check_marks().map(|()| all)
    }

    fn edge_count(&self) -> usize {
        self.groups.iter().map(Vec::len).sum()
    }

    fn check_marks(&self) -> Result<()> {
        let Some((line, text)) = self.first_marked.as_ref().filter(|_| !self.has_marked_target)
        else {
            return Ok(());
        };
        let remedy = "a space after the mark of a comment, or quotes around a name";
        Err(Error::ambiguous(format!("{text} may be a comment or an edge"), remedy).at_line(*line))
    }

    /// Whether the row is a comment, or the header again where files were joined.
    #[inline]
    fn is_aside(&self, row: &Row) -> bool {
        let Columns { width, ends: [source, _], weight, .. } = self.columns;
        if row.is_marked() {
            let has_words = matches!(weight, Weight::Column(column) if is_text(row.cell(*column)));
            return row.check_width(*width).is_err() || has_words;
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
        let group = match self.columns.by.map(|column| row.cell(column)) {
            None => 0,
            Some("") => refuse!("missing value in the column of --by"),
            Some(value) => self.values.id(unguarded(value))? as usize,
        };
        if group == self.groups.len() {
            self.groups.push(Vec::new());
        }
        if row.is_marked() && self.first_marked.is_none() {
            self.first_marked = Some((row.line, excerpt(row.text())));
        }
        self.has_marked_target |= matches!(target.as_bytes(), [b'#' | b'%', ..]);
        let (source, target) = (self.node_name(row, source)?, self.node_name(row, target)?);
        self.builder.add_edge(&mut self.nodes, &mut self.groups[group], [&source, &target], weight)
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
                (cell, self.weights.require(cell, || "the weight (see --weight)".into())?)
            }
            Weight::Key(key) => {
                let Some((_, value)) = entries(row.cell(2))?.find(|(name, _)| same_name(name, key))
                else {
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

    /// Says which keys there are, if the dictionaries lack the one for the weight.
    fn check_keys(&self, first: &Row, reading: &mut Reading) -> Result<()> {
        let Weight::Key(key) = &self.columns.weight else { return Ok(()) };
        if self.keyless < self.edge_count() {
            reading.builder.note(Note::DefaultWeights(self.keyless));
            return Ok(());
        }
        let numeric = entries(first.cell(2))?.filter(|(_, value)| value.parse::<f64>().is_ok());
        let keys: Vec<_> = numeric.map(|(name, _)| name.to_owned()).collect();
        if reading.options.weight.is_some() {
            return Err(Error::not_found("edge attribute (--weight)", key, keys));
        }
        if !keys.is_empty() {
            reading.builder.note(Note::WeightUnused(keys));
        }
        Ok(())
    }

    fn finish(mut self, builder: &mut GraphBuilder) -> Result<Parts> {
        self.check_marks()?;
        let names = self.nodes.into_vec();
        similar_names(&names).into_iter().for_each(|note| builder.note(note));
        if self.columns.by.is_none() {
            return Ok(vec![(None, builder.graph(names.into(), self.groups.swap_remove(0))?)]);
        }
        groups::build(names, self.values.into_vec().into_iter().zip(self.groups).collect(), builder)
    }
}

fn whole_number(cell: &str) -> Option<i64> {
    cell.parse::<f64>().ok().filter(|x| x.fract() == 0.0 && x.abs() < 1e15).map(|x| x as i64)
}

/// The keys and bare values of `{'weight': np.float64(0.5), 'colour': 'red'}`.
fn entries(dictionary: &str) -> Result<impl Iterator<Item = (&str, &str)>> {
    let Some(inner) = dictionary.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else {
        refuse!("{} is not a whole dictionary, as the first row has", excerpt(dictionary));
    };
    Ok(inner.split(',').filter_map(|entry| {
        let (key, value) = entry.split_once(':')?;
        let value = value.rsplit('(').next()?.trim_matches([' ', ')', '\'']);
        Some((key.trim_matches([' ', '\'']), value))
    }))
}
