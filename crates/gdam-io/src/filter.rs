//! Conditions that select the rows of a table.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::error::{excerpt, refuse};
use crate::names::composed;
use crate::table::{Numbers, is_missing};
use crate::{Error, Result};

/// Longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [&str; 7] = ["<=", ">=", "!=", "==", "=", "<", ">"];

/// A condition on a column, as `--where` takes it: `month<=6`, `carrier!=UA`, `date>=2013-07-01`.
///
/// The signs are `=`, `!=`, `<`, `<=`, `>` and `>=`. A number is compared with numbers, and text
/// character by character. A missing cell passes no `<` or `>`.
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
    number: Option<f64>,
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
        let order = match self.number {
            None if by_order && is_missing(cell) => None,
            None => Some(composed(cell).as_ref().cmp(&self.value)),
            // Long identifiers and timestamps have more digits than a float.
            Some(number)
                if number.abs() > 1e15
                    && let (Ok(a), Ok(b)) = (cell.parse::<i128>(), self.value.parse()) =>
            {
                Some(a.cmp(&b))
            }
            Some(number) if by_order => {
                let what = || format!("{} in --where '{self}'", self.column);
                numbers.require(cell, what)?.partial_cmp(&number)
            }
            Some(number) => numbers.parse(cell)?.and_then(|cell| cell.partial_cmp(&number)),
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
        let number = written.parse().ok().filter(|number: &f64| number.is_finite());
        let value = composed(quoted.unwrap_or(written)).into_owned();
        Ok(Self { column: column.to_owned(), sign, passes, value, number })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote =
            if self.number.is_none() && self.value.parse::<f64>().is_ok() { "\"" } else { "" };
        write!(f, "{}{}{quote}{}{quote}", self.column, self.sign, self.value)
    }
}
