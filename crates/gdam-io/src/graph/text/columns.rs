//! Which column of an edge list is which.

use super::header::{END_NAMES, Header};
use crate::error::{excerpt, listing, refuse};
use crate::graph::Reading;
use crate::graph::edges::{is_unweighted, suggests_weight};
use crate::table::{Row, Sheet, find_column, is_index, is_number, is_text, rough_value, same_name};
use crate::{Cause, Error, Note, ReadOptions, Remembered, Result};

pub(super) enum Weight {
    One,
    Column(usize),
    /// This key of the dictionary that NetworkX writes as the third cell.
    Key(String),
}

pub(super) struct Columns {
    pub width: usize,
    pub ends: [usize; 2],
    pub weight: Weight,
    pub by: Option<usize>,
    /// One for each filter.
    pub filtered: Vec<usize>,
}

impl Columns {
    pub fn choose(sheet: &Sheet, header: &Header, reading: &mut Reading) -> Result<Self> {
        let names = header.names.as_deref();
        let table = Table {
            names,
            width: names.map_or(sheet.width, <[_]>::len),
            sample: &sheet.head[header.start..],
        };
        let options = &table.applicable(reading.options)?;
        let named = |kind, name: &Option<String>| {
            name.as_ref().map(|name| table.require(kind, name)).transpose()
        };
        let by = named("column (--by)", &options.by)?;
        let by = by.map_or_else(|| table.graph_column(), |by| Ok(Some(by)))?;
        let filtered =
            reading.filters.iter().map(|filter| table.require("column (--where)", filter.column()));
        let filtered = filtered.collect::<Result<Vec<_>>>()?;
        let has_keys = table.sample.first().is_some_and(Row::has_dictionary);
        if is_unweighted(options) && table.by_name("weight")?.is_some() {
            reading.builder.note(Note::WeightIgnored);
        }
        let weight = match &options.weight {
            _ if is_unweighted(options) || has_keys => None,
            None => table.by_name("weight")?,
            name => named("column (--weight)", name)?,
        };
        let given = [
            named("column (--source)", &options.source)?,
            named("column (--target)", &options.target)?,
        ];
        let mut free: Vec<_> = (0..table.width)
            .filter(|&column| ![by, weight].contains(&Some(column)) && !table.is_index(column))
            .collect();
        let ends = table.ends(given, &free, weight.is_some() || is_unweighted(options))?;
        free.retain(|column| {
            !ends.contains(column)
                && (names.is_none()
                    || !filtered.contains(column)
                    || suggests_weight(&table.name(*column)))
        });
        let weight = match weight {
            Some(column) => Weight::Column(column),
            None if is_unweighted(options) => Weight::One,
            None if has_keys => Weight::Key(options.weight.clone().unwrap_or("weight".into())),
            None => table.unnamed_weight(&free, given != [None; 2], reading)?,
        };
        let is_spare = |column: &usize| !matches!(weight, Weight::Column(used) if used == *column);
        if let Some(name) = reading.options.by.as_ref().filter(|_| by.is_none())
            && free.iter().any(is_spare)
            && !has_keys
        {
            reading.builder.note(Note::NotSplit(name.clone()));
        }
        if matches!(weight, Weight::Column(column) if ends.contains(&column)) || ends[0] == ends[1]
        {
            refuse!("--source, --target and --weight must name different columns");
        }
        Ok(Self { width: table.width, ends, weight, by, filtered })
    }
}

struct Table<'t> {
    names: Option<&'t [String]>,
    width: usize,
    sample: &'t [Row<'t>],
}

impl Table<'_> {
    /// The options, less the remembered columns that were meant for another kind of table.
    fn applicable(&self, options: &ReadOptions) -> Result<ReadOptions> {
        let (mut kept, remembered) = (options.clone(), options.remembered);
        if options.weight_is("optional") && self.by_name("weight")?.is_some() {
            kept.weight = None;
        }
        if remembered == Remembered::default() {
            return Ok(kept);
        }
        let is_customary = self.customary_ends()?.is_some();
        let lacks = |name: &Option<String>| match name {
            Some(name) if is_customary => Ok(self.by_name(name)?.is_none()),
            Some(name) => self.find(name).map(|column| column.is_none()),
            None => Ok(false),
        };
        let lacks_weight = remembered.weight && !is_unweighted(options) && lacks(&options.weight)?;
        let by_number = options.weight.as_deref().is_some_and(is_number);
        let is_foreign = remembered.ends
            && (lacks(&options.source)? || lacks(&options.target)? || (lacks_weight && by_number));
        if is_foreign {
            (kept.source, kept.target) = (None, None);
        }
        let is_misplaced = is_foreign && options.by.as_deref().is_some_and(is_number);
        if remembered.by && (lacks(&options.by)? || is_misplaced) {
            kept.by = None;
        }
        // A wide table without the weights must not quietly count its rows instead.
        let is_plain =
            self.width <= 3 && (is_foreign || options.source.is_none() || !remembered.ends);
        if lacks_weight && (is_plain || self.by_name("weight")?.is_some()) {
            kept.weight = None;
        }
        Ok(kept)
    }

    fn by_name(&self, name: &str) -> Result<Option<usize>> {
        find_column(self.names.unwrap_or_default(), name)
    }

    fn find(&self, name: &str) -> Result<Option<usize>> {
        let number = name.parse::<usize>().ok().filter(|number| (1..=self.width).contains(number));
        Ok(self.by_name(name)?.or(number.map(|number| number - 1)))
    }

    fn require(&self, kind: &'static str, name: &str) -> Result<usize> {
        self.find(name)?.ok_or_else(|| match self.names {
            Some(names) => Error::not_found(kind, name, names),
            None => {
                let available = format!(
                    "the table has no header, so number its columns from 1 to {}, or use --header",
                    self.width
                );
                Cause::NotFound { kind, name: name.to_owned(), available }.into()
            }
        })
    }

    fn name(&self, column: usize) -> String {
        let name = self.names.map(|names| names[column].clone());
        name.filter(|name| !name.is_empty() && !is_number(name))
            .unwrap_or_else(|| (column + 1).to_string())
    }

    fn is_index(&self, column: usize) -> bool {
        let Some(names) = self.names else { return false };
        let is_blank =
            names[column].is_empty() && self.sample.iter().all(|row| row.cell(column).is_empty());
        is_blank || (column == 0 && self.width > 2 && is_index(&names[0]))
    }

    fn is_numeric(&self, column: usize) -> bool {
        let count = |test: fn(&str) -> bool| {
            self.sample.iter().filter(|row| test(row.cell(column))).count()
        };
        count(is_number) > count(is_text)
    }

    /// The column `graph`, in a table whose ends have customary names too.
    fn graph_column(&self) -> Result<Option<usize>> {
        Ok(self.customary_ends()?.and(self.by_name("graph")?))
    }

    fn customary_ends(&self) -> Result<Option<[usize; 2]>> {
        for [source, target] in END_NAMES {
            if let (Some(source), Some(target)) = (self.by_name(source)?, self.by_name(target)?) {
                return Ok(Some([source, target]));
            }
        }
        Ok(None)
    }

    fn ends(
        &self,
        given: [Option<usize>; 2],
        free: &[usize],
        has_weight: bool,
    ) -> Result<[usize; 2]> {
        let customary = self.customary_ends()?;
        let end = |end: usize| -> Result<_> {
            Ok(given[end].or(self.by_name(END_NAMES[0][end])?).or(customary.map(|ends| ends[end])))
        };
        let known = [end(0)?, end(1)?];
        let rest: Vec<_> =
            free.iter().copied().filter(|&column| !known.contains(&Some(column))).collect();
        let is_narrow = rest.len() == 2
            || (rest.len() == 3 && !has_weight)
            || (self.names.is_none() && has_weight);
        let ends = match (known, &rest[..]) {
            ([Some(source), Some(target)], _) => return Ok([source, target]),
            ([Some(end), None] | [None, Some(end)], &[other])
                if !self.is_numeric(other) || self.is_numeric(end) =>
            {
                [end, other]
            }
            ([None, None], &[first, a, b])
                if self.names.is_some()
                    && is_narrow
                    && self.is_numeric(first)
                    && !self.is_numeric(a)
                    && !self.is_numeric(b) =>
            {
                [a, b]
            }
            ([None, None], &[a, b, ..]) if is_narrow => [a, b],
            _ => return Err(self.no_ends()),
        };
        let is_measured = |&column: &usize| {
            let is_fraction =
                |row: &Row| rough_value(row.cell(column)).is_some_and(|x| x.fract() != 0.0);
            2 * self.sample.iter().filter(|row| is_fraction(row)).count()
                >= self.sample.len().max(1)
        };
        if let Some(&column) = ends.iter().find(|column| is_measured(column)) {
            let doubt = format!(
                "column {} holds fractions, not the names of nodes, and the table is not square",
                self.name(column)
            );
            return Err(Error::ambiguous(
                doubt,
                "--signals for samples × channels, or --source and --target",
            ));
        }
        Ok(ends)
    }

    fn no_ends(&self) -> Error {
        let signals = if (0..self.width).all(|column| self.is_numeric(column)) {
            ", or --signals for samples × channels"
        } else {
            ""
        };
        match self.names {
            _ if self.width < 2 => Error::malformed(
                "there is one column, but an edge needs a source and a target (see --separator)",
            ),
            Some(names) => {
                let doubt = format!(
                    "it is not clear which of the columns {} are the source and the target",
                    listing(names)
                );
                let numeric = (0..self.width).filter(|&column| self.is_numeric(column)).count();
                let matrix = if numeric > 3 {
                    " (a matrix has a label and then only numbers in each row)"
                } else {
                    ""
                };
                Error::ambiguous(doubt + matrix, format!("--source and --target{signals}"))
            }
            None => {
                let doubt = format!(
                    "the table has {} columns and no header, and is not a square matrix",
                    self.width
                );
                Error::ambiguous(
                    doubt,
                    format!("column numbers, as in --source 1 --target 2 --weight 3{signals}"),
                )
            }
        }
    }

    /// The weight of a table in which no column is said to be one.
    fn unnamed_weight(
        &self,
        free: &[usize],
        has_flags: bool,
        reading: &mut Reading,
    ) -> Result<Weight> {
        let is_id = |column| same_name(&self.name(column), "id");
        let numeric: Vec<_> = free
            .iter()
            .copied()
            .filter(|&column| self.is_numeric(column) && !is_id(column))
            .collect();
        if let &[only] = free {
            let name = self.name(only);
            if self.names.is_none() || (is_number(&name) && numeric == [only]) {
                return Ok(Weight::Column(only));
            }
            if numeric == [only] && suggests_weight(&name) {
                reading.builder.note(Note::WeightTaken(name));
                return Ok(Weight::Column(only));
            }
            if numeric == [only] && !has_flags {
                let doubt = format!("column {} may or may not hold the weights", excerpt(&name));
                return Err(Error::ambiguous(
                    doubt,
                    format!("--weight {} or --weight none", excerpt(&name)),
                ));
            }
        }
        if !numeric.is_empty() {
            reading.builder.note(Note::WeightUnused(
                numeric.into_iter().map(|column| self.name(column)).collect(),
            ));
        }
        Ok(Weight::One)
    }
}
