//! The rows of a table of typed columns. What depends on a cell alone is worked out once for each
//! distinct value.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Columns, Heading, JOINT, Weight, emit, no_rows};
use crate::error::refuse;
use crate::graph::edges::{Edge, push_edge};
use crate::graph::numbering::Names;
use crate::graph::{Reading, text};
use crate::limits::{self, MAX_EDGES, MAX_GRAPHS};
use crate::table::{Codes, Column, Columnar, Numbers, Row, is_number};
use crate::time::Periods;
use crate::{Layout, Result};

/// The columns are chosen by this many rows, as a text table's are.
const SAMPLE_ROWS: usize = 48;

impl Reading<'_> {
    pub fn columnar(&mut self, table: &dyn Columnar) -> Result<()> {
        let (names, rows) =
            (table.names(), limits::check("rows", table.rows()? as u128, MAX_EDGES)?);
        if rows == 0 {
            return Err(no_rows(0, self.options));
        }
        let mut sample = vec![Row::default(); rows.min(SAMPLE_ROWS)];
        for place in 0..names.len() {
            let column = table.column(place, sample.len())?;
            (0..sample.len()).for_each(|row| sample[row].cells.push(column.text(row).into()));
        }
        // Whether a square of numbers is a matrix is for the rules of text tables to say.
        let numeric =
            (0..names.len()).filter(|&at| sample.iter().any(|row| is_number(row.cell(at))));
        let is_square = (rows..=rows + 1).contains(&names.len()) && 2 * numeric.count() > rows;
        let has_ends = names.iter().any(|name| name == "source") || self.options.source.is_some();
        if self.options.layout.map_or(is_square && !has_ends, |layout| layout == Layout::Matrix) {
            return text::read_cells(&table.to_text()?, self);
        }
        let heading = Heading { names: Some(&names), width: names.len(), sample: &sample };
        let chosen = heading.choose(self.options, &mut self.builder)?;
        let is_used = |place: usize| {
            chosen.ends.contains(&place)
                || chosen.filtered.contains(&place)
                || chosen.by.iter().any(|by| by.0 == place)
                || matches!(chosen.weight, Weight::Column(column) if column == place)
        };
        let fetch = |place| is_used(place).then(|| table.column(place, rows)).transpose();
        let columns: Vec<_> = (0..names.len()).into_par_iter().map(fetch).collect::<Result<_>>()?;
        let column =
            |place: usize| columns[place].as_deref().expect("each chosen column is fetched");
        self.edges(&chosen, rows, &column)
    }

    fn edges<'c>(
        &mut self,
        chosen: &Columns,
        rows: usize,
        column: &dyn Fn(usize) -> &'c Column,
    ) -> Result<()> {
        let mut filters = Vec::new();
        for (filter, &place) in self.options.filters.iter().zip(&chosen.filtered) {
            filters.push((filter, Memo::new(column(place).codes(false)?)));
        }
        let mut keys = Vec::new();
        for &(place, period) in &chosen.by {
            keys.push((
                period.map(Periods::new),
                Memo::new(column(place).codes(period.is_some())?),
            ));
        }
        let ends = rayon::join(
            {
                let source = column(chosen.ends[0]);
                move || source.codes(false)
            },
            {
                let target = column(chosen.ends[1]);
                move || target.codes(false)
            },
        );
        let mut ends = [Memo::new(ends.0?), Memo::new(ends.1?)];
        let mut weights = match chosen.weight {
            Weight::One => Weights::One,
            Weight::Key(_) => {
                refuse!("the third column holds dictionaries; give the weights a column")
            }
            Weight::Column(place) => match column(place) {
                Column::Numbers(numbers) => Weights::Numbers(numbers),
                other => Weights::Texts(Memo::new(other.codes(false)?)),
            },
        };
        let mut numbers = Numbers::without_text(self.options.decimal);
        let (mut nodes, mut parts, mut groups) =
            (Names::default(), Names::default(), Groups::default());
        let mut add = |row: usize| -> Result<()> {
            for (filter, memo) in &mut filters {
                if !memo.get(row, |cell| filter.accepts(cell, &mut numbers))? {
                    return Ok(());
                }
            }
            let mut pair = [0; 2];
            for ((node, memo), end) in pair.iter_mut().zip(&mut ends).zip(["source", "target"]) {
                *node = memo.get(row, |cell| {
                    if cell.is_empty() { refuse!("missing {end}") } else { nodes.id(cell) }
                })?;
            }
            let weight = match &mut weights {
                Weights::One => 1.0,
                Weights::Numbers(numbers) => numbers[row],
                Weights::Texts(memo) => {
                    memo.get(row, |cell| numbers.require(cell, || "the weight".into()))?
                }
            };
            if weight.is_nan() && pair[0] != pair[1] {
                refuse!("missing weight");
            }
            groups.key.clear();
            for (periods, memo) in &mut keys {
                groups.key.push(
                    memo.get(row, |cell| parts.id(super::groups::value(cell, periods.as_mut())?))?,
                );
            }
            let names = || [0, 1].map(|end| ends[end].cell(row));
            push_edge(groups.current()?, self.builder.edge(pair, names, weight)?)
        };
        for row in 0..rows {
            if row % (1 << 16) == 0 {
                self.progress.check()?;
            }
            add(row).map_err(|error| error.at("row", Some(row + 1)))?;
        }
        if groups.edges.is_empty() {
            return Err(no_rows(rows, self.options));
        }
        let parts = parts.into_vec();
        let mut values = vec![String::new(); groups.edges.len()];
        for (key, group) in groups.places {
            let key: Vec<_> = key.iter().map(|&part| parts[part as usize].as_str()).collect();
            values[group] = key.join(JOINT);
        }
        emit(nodes.into_vec(), (!chosen.by.is_empty()).then_some(values), groups.edges, self)
    }
}

enum Weights<'a> {
    One,
    Numbers(&'a [f64]),
    Texts(Memo<'a, f64>),
}

/// What each distinct cell of a column has come to. The last place is that of a missing cell.
struct Memo<'a, T> {
    codes: Cow<'a, [u32]>,
    values: Cow<'a, [String]>,
    known: Vec<Option<T>>,
}

impl<'a, T: Copy> Memo<'a, T> {
    fn new(Codes { codes, values }: Codes<'a>) -> Self {
        Self { known: vec![None; values.len() + 1], codes, values }
    }

    fn cell(&self, row: usize) -> &str {
        self.values.get(self.codes[row] as usize).map_or("", |value| value.trim())
    }

    #[inline]
    fn get(&mut self, row: usize, work: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let place = self.values.len().min(self.codes[row] as usize);
        match self.known[place] {
            Some(known) => Ok(known),
            None => work(self.cell(row)).inspect(|&found| self.known[place] = Some(found)),
        }
    }
}

#[derive(Default)]
struct Groups {
    /// The numbers of the values that the row at hand has in the columns that split the table.
    key: Vec<u32>,
    last: Option<(Vec<u32>, usize)>,
    places: HashMap<Vec<u32>, usize>,
    edges: Vec<Vec<Edge>>,
}

impl Groups {
    #[inline]
    fn current(&mut self) -> Result<&mut Vec<Edge>> {
        let place = match &self.last {
            Some((key, place)) if key.iter().eq(&self.key) => *place,
            _ => self.look_up()?,
        };
        Ok(&mut self.edges[place])
    }

    fn look_up(&mut self) -> Result<usize> {
        let place = self.places.get(&self.key).copied().unwrap_or(self.edges.len());
        if place == self.edges.len() {
            limits::check("graphs", place as u128 + 1, MAX_GRAPHS)?;
            self.places.insert(self.key.clone(), place);
            self.edges.push(Vec::new());
        }
        let last = self.last.get_or_insert_default();
        last.0.clone_from(&self.key);
        last.1 = place;
        Ok(place)
    }
}
