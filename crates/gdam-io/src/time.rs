//! Dates and times, as logs write them.

use std::cmp::Ordering;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use crate::error::{excerpt, refuse};
use crate::{Period, Result};

/// The forms that cannot be mistaken, each with the last unit that it gives. 3/4/2024 can be.
const DATES: [(&str, Unit); 10] = [
    ("%Y-%m-%d", Unit::Day),
    ("%Y/%m/%d", Unit::Day),
    ("%d.%m.%Y", Unit::Day),
    ("%d %b %Y", Unit::Day),
    ("%d %B %Y", Unit::Day),
    ("%d-%b-%Y", Unit::Day),
    ("%b %d, %Y", Unit::Day),
    ("%B %d, %Y", Unit::Day),
    ("%Y-%m", Unit::Month),
    ("%Y/%m", Unit::Month),
];
const CLOCKS: [(&str, Unit); 5] = [
    ("%H:%M:%S%.f", Unit::Second),
    ("%H:%M", Unit::Minute),
    ("%I:%M:%S %p", Unit::Second),
    ("%I:%M %p", Unit::Minute),
    ("%H", Unit::Hour),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    Month = 2,
    Day,
    Hour,
    Minute,
    Second,
    Fraction,
}

/// A month, a day or a time, which stands for all that lies within it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    /// On the clock of the text.
    start: DateTime,
    unit: Unit,
    offset: Option<Offset>,
    has_date: bool,
}

impl Moment {
    pub fn parse(text: &str) -> Option<Self> {
        if matches!(text.as_bytes(), [b'0'..=b'9', b':', ..] | [b'0'..=b'9', _, b':', ..]) {
            return Self::on(Date::ZERO, text).map(|time| Self { has_date: false, ..time });
        }
        // Most text that is no date is spared the attempts, each of which makes an error.
        let has_year = text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() == 4);
        if !has_year || text.len() < 6 || !text.contains(['-', '/', '.', ' ']) {
            return None;
        }
        DATES.iter().find_map(|&(format, unit)| {
            let (read, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
            let year = read.year().filter(|&year| year >= 1000)?;
            let date = Date::new(year, read.month()?, read.day().unwrap_or(1)).ok()?;
            match text[length..].strip_prefix([' ', 'T']) {
                Some(clock) if unit == Unit::Day => Self::on(date, clock.trim_start()),
                _ => (length == text.len()).then(|| Self {
                    start: date.into(),
                    unit,
                    offset: None,
                    has_date: true,
                }),
            }
        })
    }

    fn on(date: Date, clock: &str) -> Option<Self> {
        CLOCKS.iter().find_map(|&(format, unit)| {
            let (read, length) = BrokenDownTime::parse_prefix(format, clock).ok()?;
            let offset = match clock[length..].trim_start() {
                "" => None,
                "Z" | "UTC" | "GMT" => Some(Offset::UTC),
                zone => {
                    let read = |format| BrokenDownTime::parse(format, zone).ok()?.offset();
                    Some(["%:z", "%z", "%:::z"].into_iter().find_map(read)?)
                }
            };
            let time: Time = read.to_time().ok()?;
            let unit = if time.subsec_nanosecond() > 0 { Unit::Fraction } else { unit };
            Some(Self { start: date.to_datetime(time), unit, offset, has_date: true })
        })
    }

    /// As [`parse`](Self::parse), for a cell that is said to hold a date: also 20240331, and Unix
    /// time in seconds, milliseconds, microseconds or nanoseconds.
    pub fn require(cell: &str) -> Result<Self> {
        let from_number = || {
            let digits = cell.split_once('.').map_or(cell, |(whole, _)| whole);
            let number: i128 = digits.parse().ok().filter(|&number| number > 0)?;
            let start = match digits.len() {
                8 => digits.parse::<Date>().ok()?.into(),
                length @ (9 | 10 | 13 | 16 | 19) => {
                    let nanoseconds = number * 10_i128.pow(19 - length.max(10) as u32);
                    Offset::UTC.to_datetime(Timestamp::from_nanosecond(nanoseconds).ok()?)
                }
                _ => return None,
            };
            let unit = if digits.len() == 8 { Unit::Day } else { Unit::Second };
            Some(Self { start, unit, offset: None, has_date: true })
        };
        match Self::parse(cell).filter(|moment| moment.has_date).or_else(from_number) {
            Some(moment) => Ok(moment),
            None if is_date(cell) => refuse!(
                "{} may have its day or its month first; write dates as 2024-03-31",
                excerpt(cell)
            ),
            None => {
                refuse!("{} is not a date such as 2024-03-31 or 2024-03-31 09:30", excerpt(cell))
            }
        }
    }

    /// How this lies to `other`: equal if one is within the other, and `None` if just one has a
    /// date. Each counts by its own clock, unless both say which that is.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let shift = self.offset.zip(other.offset).map(|(own, theirs)| theirs.duration_since(own));
        let start = self.start.checked_add(shift.unwrap_or(SignedDuration::ZERO)).ok()?;
        let parts = |at: DateTime| {
            let [month, day, hour, minute, second] =
                [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(i32::from);
            [at.year().into(), month, day, hour, minute, second, at.subsec_nanosecond()]
        };
        let shared = self.unit.min(other.unit) as usize;
        let order = parts(start)[..shared].cmp(&parts(other.start)[..shared]);
        (self.has_date == other.has_date).then_some(order)
    }
}

/// Whether `text` is a date, if only one like 3/4/2024 that cannot be read.
pub(crate) fn is_date(text: &str) -> bool {
    let day = text.split(' ').next().unwrap_or_default();
    let digits =
        |part: &str| if part.bytes().all(|byte| byte.is_ascii_digit()) { part.len() } else { 0 };
    let lengths: Vec<_> = day.split(['/', '-']).take(4).map(digits).collect();
    matches!(lengths[..], [1 | 2, 1 | 2, 4])
        || day.contains('/') && matches!(lengths[..], [1 | 2, 1 | 2, 2])
        || Moment::parse(text).is_some_and(|moment| moment.has_date)
}

/// Names the period that each of many times falls in.
#[derive(Clone)]
pub(crate) struct Periods {
    period: Period,
    /// The last hour and its name, since a log stays in one for many rows.
    last: Option<(Date, i8)>,
    name: String,
}

impl Periods {
    pub fn new(period: Period) -> Self {
        Self { period, last: None, name: String::new() }
    }

    pub fn name(&mut self, cell: &str) -> Result<&str> {
        let (Moment { start, unit, .. }, period) = (Moment::require(cell)?, self.period);
        let (format, needed) = match period {
            Period::Hour => ("%Y-%m-%dT%H", Unit::Hour),
            Period::Day => ("%Y-%m-%d", Unit::Day),
            Period::Week => ("%G-W%V", Unit::Day),
            Period::Month => ("%Y-%m", Unit::Month),
        };
        if unit < needed {
            refuse!("{} does not say which {period} it is", excerpt(cell));
        }
        let hour = Some((start.date(), start.hour()));
        if self.last != hour {
            (self.last, self.name) = (hour, start.strftime(format).to_string());
        }
        Ok(&self.name)
    }
}

/// A time in microseconds from 1970, as a table would have it in text; empty if out of range.
pub(crate) fn written(microseconds: i64, with_clock: bool) -> String {
    let Ok(time) = Timestamp::from_microsecond(microseconds) else { return String::new() };
    time.strftime(if with_clock { "%Y-%m-%d %H:%M:%S%.f" } else { "%Y-%m-%d" }).to_string()
}
