//! Which columns hold the two ends of each edge.

use super::Heading;
use crate::error::listing;
use crate::table::{END_NAMES, rough_value};
use crate::{Error, Message, ReadOptions, Remedy, Result, message};

type Known = [Option<usize>; 2];

impl Heading<'_> {
    pub(super) fn customary_ends(&self) -> Result<Option<[usize; 2]>> {
        for [source, target] in END_NAMES {
            if let (Some(source), Some(target)) = (self.by_name(source)?, self.by_name(target)?) {
                return Ok(Some([source, target]));
            }
        }
        Ok(None)
    }

    /// The ends `given`, and the remembered ones if the table has all that are wanted, and whether
    /// it has. Remembered numbers yield to customary names.
    pub(super) fn with_remembered_ends(
        &self,
        given: Known,
        options: &ReadOptions,
    ) -> Result<(Known, bool)> {
        let mut known = given;
        for (end, option) in known.iter_mut().zip(END_NAMES[0]) {
            let Some(name) = options.preferred(option).filter(|_| end.is_none()) else { continue };
            *end = match self.customary_ends()? {
                Some(_) => self.by_name(name)?,
                None => self.remembered(Some(name), options)?,
            };
            if end.is_none() {
                return Ok((given, false));
            }
        }
        Ok((known, known != given))
    }

    /// The ends that are given or have customary names, else those that `free` leaves no doubt of.
    pub(super) fn ends(
        &self,
        given: Known,
        free: &[usize],
        has_weight: bool,
        is_split: bool,
    ) -> Result<[usize; 2]> {
        let customary = self.customary_ends()?;
        let end = |end: usize| -> Result<_> {
            let mut named = END_NAMES.iter().filter_map(|pair| self.by_name(pair[end]).ok()?);
            let found = self.by_name(END_NAMES[0][end])?.or(customary.map(|ends| ends[end]));
            let found =
                found.or_else(|| named.next()).filter(|&column| !given.contains(&Some(column)));
            Ok(given[end].or(found))
        };
        let known = [end(0)?, end(1)?];
        let rest: Vec<_> =
            free.iter().copied().filter(|&column| !known.contains(&Some(column))).collect();
        let is_narrow = rest.len() == 2
            || (rest.len() == 3 && !has_weight)
            || (self.names.is_none() && has_weight);
        let ends = match (known, &rest[..]) {
            ([Some(source), Some(target)], _) => return Ok([source, target]),
            // The other end may as well be a column that splits the table.
            ([Some(end), None] | [None, Some(end)], &[other, ref more @ ..])
                if !is_split
                    && (!self.is_numeric(other) || self.is_numeric(end))
                    && (more.is_empty()
                        || !has_weight && more.len() == 1 && other.max(end) < 2) =>
            {
                known.map(|end| end.unwrap_or(other))
            }
            ([None, None], &[first, a, b])
                if self.names.is_some()
                    && is_narrow
                    && (self.is_numeric(first) || self.is_date(first))
                    && [a, b].iter().all(|&end| !self.is_numeric(end) || self.is_date(first)) =>
            {
                [a, b]
            }
            ([None, None], &[a, b, ..]) if is_narrow => [a, b],
            _ => return Err(self.no_ends()),
        };
        // Two columns of dates are a graph of days, but one is the time of an edge.
        if self.is_date(ends[0]) != self.is_date(ends[1]) {
            return Err(self.no_ends());
        }
        let is_fraction = |cell: &str| rough_value(cell).is_some_and(|x| x.fract() != 0.0);
        let is_measured =
            |&column: &usize| 2 * self.count(column, is_fraction) >= self.sample.len().max(1);
        if let Some(&column) = ends.iter().find(|column| is_measured(column)) {
            let doubt = format!(
                "column {} holds fractions, not the names of nodes, and the table is not square",
                self.name(column).escape_debug()
            );
            return Err(Error::ambiguous(doubt, message![for_signals(), ", or ", both_ends()]));
        }
        Ok(ends)
    }

    fn no_ends(&self) -> Error {
        let numeric = (0..self.width).filter(|&column| self.is_numeric(column)).count();
        let signals =
            if numeric == self.width { message![", or ", for_signals()] } else { message![] };
        match self.names {
            _ if self.width < 2 => {
                let fault = "there is one column, but an edge needs a source and a target (see ";
                message![fault, Remedy::Option("separator"), ")"].into()
            }
            Some(names) => {
                let matrix = " (a matrix has a label and then only numbers in each row)";
                let doubt = format!(
                    "it is not clear which of the columns {} are the source and the target{}",
                    listing(names),
                    if numeric > 3 { matrix } else { "" }
                );
                Error::ambiguous(doubt, message![both_ends(), signals])
            }
            None => {
                let width = self.width;
                let doubt = format!(
                    "the table has {width} columns and no header, and is not a square matrix"
                );
                let numbers = ["source", "target", "weight"].into_iter().zip(1..);
                let example = Message::join(numbers.map(|(end, at)| Remedy::set(end, at)), " ");
                Error::ambiguous(doubt, message!["column numbers, as in ", example, signals])
            }
        }
    }
}

fn both_ends() -> Message {
    Message::join(END_NAMES[0].map(Remedy::Option), " and ")
}

fn for_signals() -> Message {
    message![Remedy::On("signals"), " for samples × channels"]
}
