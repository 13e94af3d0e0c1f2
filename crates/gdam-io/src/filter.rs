//! Conditions that select the rows of a table.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::error::{excerpt, refuse};
use crate::names::composed;
use crate::table::{Numbers, is_missing};
use crate::time::{Moment, is_date};
use crate::{Error, Remedy, Result, message};

/// Longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [&str; 7] = ["<=", ">=", "!=", "==", "=", "<", ">"];

/// A condition on a column, as the option `where` takes it: `month<=6`, `carrier!=UA`, `date>=2013-07-01`.
///
/// The signs are `=`, `!=`, `<`, `<=`, `>` and `>=`. Those of order take a number, a date or
/// time, or text in quotes, which is compared character by character. A missing cell passes none.
///
/// ```
/// let filter: gdam_io::Filter = "month <= 6".parse()?;
/// assert_eq!(filter.column(), "month");
/// # Ok::<(), gdam_io::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Filter {
    column: String,
    sign: &'static str,
    /// Whether a cell passes that is below, equal to and above the value.
    passes: [bool; 3],
    value: String,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Number(f64),
    Moment(Moment),
    Quoted,
    Word,
}

impl Kind {
    fn of(value: &str) -> Self {
        match value.parse::<f64>() {
            Ok(number) if number.is_finite() => Self::Number(number),
            _ => Moment::parse(value).map_or(Self::Word, Self::Moment),
        }
    }
}

impl Filter {
    /// The column that is tested.
    pub fn column(&self) -> &str {
        &self.column
    }

    #[inline]
    pub(crate) fn accepts(&self, cell: &str, numbers: &mut Numbers) -> Result<bool> {
        let [below, _, above] = self.passes;
        let by_order = below != above;
        let what = || message![format!("{} in ", self.column), Remedy::set("where", self)];
        let order = match self.kind {
            Kind::Moment(_) if is_missing(cell) => None,
            Kind::Quoted if by_order && is_missing(cell) => None,
            Kind::Moment(value) => {
                let moment = Moment::parse(cell).or_else(|| Moment::require(cell).ok());
                // The season 2010-11 reads as a month, and others of its column as nothing.
                if moment.is_none() && !by_order && !is_date(cell) {
                    return Ok(below);
                }
                let fault = || {
                    message![what(), format!(" is {}, which is written another way", excerpt(cell))]
                };
                Some(moment.and_then(|moment| moment.compare(&value)).ok_or_else(fault)?)
            }
            Kind::Quoted | Kind::Word => Some(composed(cell).as_ref().cmp(&self.value)),
            // Long identifiers and timestamps have more digits than a float.
            Kind::Number(number)
                if number.abs() > 1e15
                    && let (Ok(a), Ok(b)) = (cell.parse::<i128>(), self.value.parse()) =>
            {
                Some(a.cmp(&b))
            }
            Kind::Number(number) if by_order => numbers.require(cell, what)?.partial_cmp(&number),
            Kind::Number(number) => numbers.parse(cell)?.and_then(|cell| cell.partial_cmp(&number)),
        };
        Ok(match order {
            Some(Ordering::Less) => below,
            Some(Ordering::Equal) => self.passes[1],
            Some(Ordering::Greater) => above,
            None => below && above,
        })
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sign_at = |at| Some((at, *SIGNS.iter().find(|sign| text[at..].starts_with(**sign))?));
        let found = text.char_indices().find_map(|(at, _)| sign_at(at));
        let parts =
            found.map(|(at, sign)| (text[..at].trim(), sign, text[at + sign.len()..].trim()));
        let sound = |&(column, _, value): &(&str, _, &str)| {
            !column.is_empty() && !value.starts_with(['<', '>', '='])
        };
        let Some((column, sign, written)) = parts.filter(sound) else {
            refuse!(
                "{} is not a condition such as month<=6; the signs are = != < <= > >=",
                excerpt(text)
            );
        };
        let quoted =
            ['"', '\''].iter().find_map(|&quote| written.strip_prefix(quote)?.strip_suffix(quote));
        let passes = match sign {
            "!=" => [true, false, true],
            _ => ['<', '=', '>'].map(|part| sign.contains(part)),
        };
        let kind = if quoted.is_some() { Kind::Quoted } else { Kind::of(written) };
        let is_compound = written.contains(['<', '>', '=', '&', '|', ',']);
        if kind != Kind::Quoted && sign != "=" && sign != "==" && is_compound {
            refuse!(
                "{} seems to hold several conditions or values; give each its own ",
                excerpt(text);
                Remedy::Option("where"), ", or put the value in quotes"
            );
        }
        if kind == Kind::Word && passes[0] != passes[2] {
            refuse!(
                "{sign} takes a number, a date such as 2013-07-01 or text in quotes, but not {}",
                excerpt(written)
            );
        }
        let value = composed(quoted.unwrap_or(written)).into_owned();
        Ok(Self { column: column.to_owned(), sign, passes, value, kind })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = if self.kind == Kind::Quoted { "\"" } else { "" };
        write!(f, "{}{}{quote}{}{quote}", self.column, self.sign, self.value)
    }
}
