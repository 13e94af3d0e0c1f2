//! The rows of an edge list.

use std::borrow::Cow;

use super::columns::{Columns, Weight};
use super::header::Header;
use crate::error::{excerpt, refuse};
use crate::graph::edges::{Edge, Names, similar_names};
use crate::graph::{Part, Parts, Reading};
use crate::table::{Numbers, Row, Sheet, is_missing, is_text, same_name, unguarded};
use crate::{Error, GraphBuilder, Note, Result};

pub(super) fn read(sheet: &Sheet, reading: &mut Reading) -> Result<Parts> {
    let header = Header::find(sheet, reading.options)?;
    reading.builder.note(Note::TitleSkipped(header.titles));
    let columns =
        Columns::choose(sheet, &header, reading).map_err(|error| error.at_line(header.line))?;
    let body = sheet.rows_from(header.start);
    let numbers = |column| Numbers::new(reading.options.decimal, &body, column..column + 1);
    let mut filters: Vec<_> = reading
        .filters
        .iter()
        .zip(&columns.filtered)
        .map(|(filter, &column)| (filter, column, numbers(column)))
        .collect();
    let ends =
        sheet.head[header.start..].iter().flat_map(|row| columns.ends.map(|end| row.cell(end)));
    let mut present = ends.filter(|cell| !is_missing(cell)).peekable();
    let has_numbered_nodes =
        present.peek().is_some() && present.all(|cell| whole_number(cell).is_some());
    let mut table = Table {
        weights: numbers(if let Weight::Column(column) = columns.weight { column } else { 0 }),
        has_numbered_nodes,
        columns: &columns,
        nodes: Names::default(),
        values: Names::default(),
        groups: Vec::new(),
        keyless: 0,
        first_marked: None,
        has_marked_target: false,
    };
    let mut rows = 0_usize;
    body.clone().for_each(|row| {
        if table.is_aside(row, header.names.as_deref()) {
            return Ok(());
        }
        rows += 1;
        for (filter, column, numbers) in &mut filters {
            if !filter.accepts(row.cell(*column), numbers)? {
                return row.check_width(columns.width);
            }
        }
        table.add(row, &mut reading.builder)
    })?;
    if rows == 0 {
        refuse!("the table has a header but no rows");
    }
    if table.groups.is_empty() {
        let filters: Vec<_> =
            reading.filters.iter().map(|filter| format!("--where '{filter}'")).collect();
        refuse!("none of the {rows} rows passes {}", filters.join(" "));
    }
    table.check_keys(&sheet.head[header.start], reading)?;
    table.finish(&mut reading.builder)
}

struct Table<'a> {
    columns: &'a Columns,
    weights: Numbers<'a>,
    has_numbered_nodes: bool,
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

impl Table<'_> {
    /// Whether the row is a comment, or the header again where files were joined.
    #[inline]
    fn is_aside(&self, row: &Row, header: Option<&[String]>) -> bool {
        let Columns { width, ends: [source, _], weight, .. } = self.columns;
        if row.is_marked() {
            let has_words = matches!(weight, Weight::Column(column) if is_text(row.cell(*column)));
            return row.check_width(*width).is_err() || has_words;
        }
        header.is_some_and(|names| {
            row.cell(*source) == names[*source]
                && names.iter().zip(&row.cells).all(|(name, cell)| same_name(name, cell))
        })
    }

    #[inline]
    fn add(&mut self, row: &Row, builder: &mut GraphBuilder) -> Result<()> {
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
        builder.add_edge(&mut self.nodes, &mut self.groups[group], [&source, &target], weight)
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
        if self.keyless < self.groups.iter().map(Vec::len).sum() {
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
        if let Some((line, text)) = self.first_marked.filter(|_| !self.has_marked_target) {
            let doubt = format!("{text} may be a comment or an edge");
            let remedy = "a space after the mark of a comment, or quotes around a name";
            return Err(Error::ambiguous(doubt, remedy).at_line(line));
        }
        let names = self.nodes.into_vec();
        similar_names(&names).into_iter().for_each(|note| builder.note(note));
        if self.columns.by.is_none() {
            return Ok(vec![(None, builder.graph(names.into(), self.groups.swap_remove(0))?)]);
        }
        let mut groups: Vec<_> = self.values.into_vec().into_iter().zip(self.groups).collect();
        groups.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        if groups.iter().all(|(value, _)| value.parse::<f64>().is_ok()) {
            let number = |value: &str| value.parse::<f64>().unwrap_or_default();
            groups.sort_by(|a, b| number(&a.0).total_cmp(&number(&b.0)));
        }
        let mut renumbering = Renumbering { names, local: Vec::new(), last: None };
        let graph = |(value, mut edges): (String, Vec<Edge>)| {
            let nodes = renumbering.apply(&mut edges);
            Ok((Some(Part::Value(value)), builder.graph(nodes, edges)?))
        };
        groups.into_iter().map(graph).collect()
    }
}

/// Gives each group of a long table only the nodes that its rows name.
struct Renumbering {
    names: Vec<String>,
    /// Each node's number within the group at hand; `u32::MAX` between groups.
    local: Vec<u32>,
    /// The last group's nodes, which the next usually has too.
    last: Option<(Vec<u32>, std::sync::Arc<[String]>)>,
}

impl Renumbering {
    fn apply(&mut self, edges: &mut [Edge]) -> std::sync::Arc<[String]> {
        self.local.resize(self.names.len(), u32::MAX);
        let mut present = Vec::new();
        for node in edges.iter().flat_map(|&(u, v, _)| [u, v]) {
            if std::mem::replace(&mut self.local[node as usize], 0) == u32::MAX {
                present.push(node);
            }
        }
        present.sort_unstable();
        present.iter().zip(0..).for_each(|(&node, number)| self.local[node as usize] = number);
        for (u, v, _) in edges {
            (*u, *v) = (self.local[*u as usize], self.local[*v as usize]);
        }
        present.iter().for_each(|&node| self.local[node as usize] = u32::MAX);
        self.last.take_if(|(last, _)| *last != present);
        let named = |present: &[u32]| {
            present.iter().map(|&node| self.names[node as usize].clone()).collect()
        };
        self.last.get_or_insert_with(|| (present.clone(), named(&present))).1.clone()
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
