//! Which column of an edge list is which.

use crate::error::{excerpt, listing, refuse};
use crate::graph::weights::suggests_weight;
use crate::table::{Row, find_column, is_index, is_number, is_text, same_name};
use crate::time::{self, Moment};
use crate::{Error, GraphBuilder, Note, Period, ReadOptions, Remedy, Result, message};

pub(crate) enum Weight {
    One,
    Column(usize),
    /// This key of the dictionary that NetworkX writes as the third cell.
    Key(String),
}

pub(crate) struct Columns {
    pub width: usize,
    pub ends: [usize; 2],
    pub weight: Weight,
    /// The columns that split the table, each with the period that its times are cut to.
    pub by: Vec<(usize, Option<Period>)>,
    /// One for each filter.
    pub filtered: Vec<usize>,
}

/// The top of a table.
pub(crate) struct Heading<'t> {
    pub names: Option<&'t [String]>,
    pub width: usize,
    pub sample: &'t [Row<'t>],
}

impl Heading<'_> {
    pub fn choose(&self, options: &ReadOptions, builder: &mut GraphBuilder) -> Result<Columns> {
        let asked = |option, name: &Option<String>| {
            name.as_ref().map(|name| self.require(option, name)).transpose()
        };
        let by = self.splitting(options)?;
        let filtered = options.filters.iter().map(|filter| self.require("where", filter.column()));
        let filtered = filtered.collect::<Result<Vec<_>>>()?;
        let has_keys = self.sample.first().is_some_and(Row::has_dictionary);
        let counts_rows = options.weight_is("none")
            || (options.weight_is("optional") && self.by_name("weight")?.is_none());
        let wished = options.preferred("weight").filter(|_| options.weight.is_none());
        let weight = match &options.weight {
            _ if counts_rows || has_keys => None,
            Some(_) if !options.is_unweighted() => asked("weight", &options.weight)?,
            _ => self
                .remembered(wished, options)?
                .map_or_else(|| self.by_name("weight"), |found| Ok(Some(found)))?,
        };
        let given = [asked("source", &options.source)?, asked("target", &options.target)?];
        let (given, are_remembered) = self.with_remembered_ends(given, options)?;
        let is_taken = |column| weight == Some(column) || by.iter().any(|by| by.0 == column);
        let mut free: Vec<_> =
            (0..self.width).filter(|&column| !is_taken(column) && !self.is_index(column)).collect();
        let ends = self.ends(given, &free, weight.is_some() || counts_rows, !by.is_empty())?;
        free.retain(|&column| {
            let is_tested = self.names.is_some() && filtered.contains(&column);
            !ends.contains(&column) && (!is_tested || suggests_weight(&self.name(column)))
        });
        let is_number =
            |&column: &usize| self.is_numeric(column) && !same_name(&self.name(column), "id");
        let numeric: Vec<_> = free.iter().copied().filter(is_number).collect();
        let evident = self.evident_weight(&free, &numeric);
        let weight = match (weight, wished) {
            (Some(column), _) => Weight::Column(column),
            _ if counts_rows => {
                let has_key = has_keys && self.sample[0].cell(2).contains("weight");
                if has_key || evident.is_some() || self.by_name("weight")?.is_some() {
                    builder.note(Note::WeightIgnored);
                }
                Weight::One
            }
            _ if has_keys => {
                Weight::Key(options.weight.as_deref().or(wished).unwrap_or("weight").into())
            }
            // A table of the store's own kind must not quietly count its rows instead.
            (_, Some(name)) if are_remembered || (evident.is_none() && !numeric.is_empty()) => {
                return Err(self.not_found("weight", name));
            }
            _ => self.unnamed_weight(evident, &free, &numeric, given != [None; 2], builder)?,
        };
        let is_spare = |column: &usize| !matches!(weight, Weight::Column(used) if used == *column);
        if let Some(name) = options.preferred("by").filter(|_| by.is_empty() && !has_keys)
            && free.iter().any(is_spare)
        {
            builder.note(Note::NotSplit(name.to_owned()));
        }
        if !ends.iter().all(is_spare) || ends[0] == ends[1] {
            let [source, target, weight] = ["source", "target", "weight"].map(Remedy::Option);
            return Err(message![
                source,
                ", ",
                target,
                " and ",
                weight,
                " must name different columns"
            ]
            .into());
        }
        Ok(Columns { width: self.width, ends, weight, by, filtered })
    }

    /// The column that a store remembers as `name`, if this table has it. A number holds only in a
    /// table that has all the remembered numbers, and that gdam did not write.
    pub(super) fn remembered(
        &self,
        name: Option<&str>,
        options: &ReadOptions,
    ) -> Result<Option<usize>> {
        let Some(name) = name else { return Ok(None) };
        let names = ["source", "target", "weight", "by"]
            .into_iter()
            .filter_map(|option| options.preferred(option));
        let mut numbers =
            names.flat_map(|names| names.split(',')).filter_map(|name| name.parse().ok());
        let is_own = self.names.is_some_and(|names| {
            names == ["source", "target", "weight"]
                || names == ["graph", "source", "target", "weight"]
        });
        if !is_own && numbers.all(|number: usize| number <= self.width) {
            self.find(name)
        } else {
            self.by_name(name)
        }
    }

    /// The columns of `by`, with the one that `every` applies to.
    fn splitting(&self, options: &ReadOptions) -> Result<Vec<(usize, Option<Period>)>> {
        let parts = |names: &'_ str| -> Result<Vec<String>> {
            let is_one = self.by_name(names)?.is_some();
            Ok(if is_one {
                vec![names.into()]
            } else {
                names.split(',').map(|name| name.trim().into()).collect()
            })
        };
        let columns: Option<Vec<_>> = match (&options.by, options.preferred("by")) {
            (Some(names), _) => parts(names)?
                .iter()
                .map(|name| self.require("by", name).map(Some))
                .collect::<Result<_>>()?,
            (None, Some(names)) => {
                let found =
                    parts(names)?.into_iter().map(|name| self.remembered(Some(&name), options));
                let found = found.collect::<Result<Vec<_>>>()?;
                // A table with some of them is a part of one that had all.
                Some(found.into_iter().flatten().collect())
                    .filter(|found: &Vec<_>| !found.is_empty())
            }
            (None, None) => None,
        };
        let columns = match columns {
            Some(columns) => columns,
            None => Vec::from_iter(self.customary_ends()?.and(self.by_name("graph")?)),
        };
        let mut by: Vec<_> = columns.into_iter().map(|column| (column, None)).collect();
        let remembered = options.preferred("every").filter(|_| options.by.is_none());
        let Some(period) = options.every.or(remembered.map(str::parse).transpose()?) else {
            return Ok(by);
        };
        let is_time = |column| {
            self.is_mostly(column, |cell| time::is_date(cell) || Moment::require(cell).is_ok())
        };
        if let Some(named) = by.iter_mut().find(|by| is_time(by.0)) {
            named.1 = Some(period);
            return Ok(by);
        }
        let dated: Vec<_> = (0..self.width).filter(|&column| self.is_date(column)).collect();
        match dated[..] {
            [only] => by.push((only, Some(period))),
            [] if options.every.is_none() || self.sample.is_empty() => {}
            [] => refuse!(
                "no column holds dates such as 2024-03-31, which "; Remedy::Option("every"),
                " needs; ", Remedy::Option("by"), " can name one of Unix times"
            ),
            _ => {
                let names = listing(dated.into_iter().map(|column| self.name(column)));
                return Err(Error::ambiguous(
                    format!("any of {names} may be the time"),
                    Remedy::Option("by"),
                ));
            }
        }
        Ok(by)
    }

    pub(super) fn by_name(&self, name: &str) -> Result<Option<usize>> {
        find_column(self.names.unwrap_or_default(), name)
    }

    fn find(&self, name: &str) -> Result<Option<usize>> {
        let number = name.parse::<usize>().ok().filter(|number| (1..=self.width).contains(number));
        Ok(self.by_name(name)?.or(number.map(|number| number - 1)))
    }

    fn require(&self, option: &'static str, name: &str) -> Result<usize> {
        self.find(name)?.ok_or_else(|| self.not_found(option, name))
    }

    fn not_found(&self, option: &'static str, name: &str) -> Error {
        let kind = message!["column (", Remedy::Option(option), ")"];
        let Some(names) = self.names else {
            let help = format!(
                " {name:?}; the table has no header, so number its columns from 1 to {}, or use ",
                self.width
            );
            return message!["there is no ", kind, help, Remedy::On("header")].into();
        };
        Error::not_found(kind, name, names)
    }

    pub(super) fn name(&self, column: usize) -> String {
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

    pub(super) fn count(&self, column: usize, test: impl Fn(&str) -> bool) -> usize {
        self.sample.iter().filter(|row| test(row.cell(column))).count()
    }

    fn is_mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let cells = self.sample.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
        cells.take(5).map(|cell| if test(cell) { 1 } else { -1 }).sum::<i32>() > 0
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.count(column, is_number) > self.count(column, is_text)
    }

    pub(super) fn is_date(&self, column: usize) -> bool {
        self.is_mostly(column, time::is_date)
    }

    /// The only column left, if it has no name or one that means a weight.
    fn evident_weight(&self, free: &[usize], numeric: &[usize]) -> Option<usize> {
        let &[only] = free else { return None };
        let name = self.name(only);
        (self.names.is_none() || numeric == [only] && (is_number(&name) || suggests_weight(&name)))
            .then_some(only)
    }

    /// The weight of a table in which no column is said to be one.
    fn unnamed_weight(
        &self,
        evident: Option<usize>,
        free: &[usize],
        numeric: &[usize],
        has_named_ends: bool,
        builder: &mut GraphBuilder,
    ) -> Result<Weight> {
        if let Some(column) = evident {
            if !is_number(&self.name(column)) {
                builder.note(Note::WeightTaken(self.name(column)));
            }
            return Ok(Weight::Column(column));
        }
        let names: Vec<_> = numeric.iter().map(|&column| self.name(column)).collect();
        match &names[..] {
            [] => {}
            [name] if free.len() == 1 && !has_named_ends => {
                let doubt = format!("column {} may or may not hold the weights", excerpt(name));
                let remedy =
                    message![Remedy::set("weight", name), " or ", Remedy::set("weight", "none")];
                return Err(Error::ambiguous(doubt, remedy));
            }
            _ => builder.note(Note::WeightUnused(names)),
        }
        Ok(Weight::One)
    }
}
