//! The values that options take.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::refuse;
use crate::{Error, Result};

/// Defines an enum whose variants have names on the command line.
macro_rules! choices {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($(#[$doc])* $variant,)+ }

        impl $name {
            /// The names that `FromStr` accepts and `Display` writes.
            pub const NAMES: &[&str] = &[$($text),+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(Self::NAMES[*self as usize])
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                match text.to_ascii_lowercase().as_str() {
                    $($text => Ok(Self::$variant),)+
                    _ => $crate::error::refuse!("{text:?} is not one of {}", Self::NAMES.join(", ")),
                }
            }
        }
    };
}
pub(crate) use choices;

choices! {
    /// What becomes of a negative weight.
    Negative {
        /// It stays, and the graph is signed.
        Keep = "keep",
        /// It counts 0.
        Drop = "drop",
        /// Its absolute value is the weight.
        Abs = "abs",
        /// It is an error.
        Refuse = "refuse",
    }
}

choices! {
    /// How the two directions of a pair become one weight.
    #[derive(Default)]
    Symmetrize {
        /// (W + Wᵀ) / 2.
        #[default]
        Mean = "mean",
        /// W + Wᵀ.
        Sum = "sum",
        /// The larger of the two.
        Max = "max",
    }
}

choices! {
    /// The two ways in which a text table holds a graph.
    Layout {
        /// An edge a row.
        Edges = "edges",
        /// A square matrix of weights.
        Matrix = "matrix",
    }
}

choices! {
    /// What parts the cells of a row.
    Separator {
        /// One tab.
        Tab = "tab",
        /// `;`
        Semicolon = "semicolon",
        /// `,`
        Comma = "comma",
        /// `|`
        Pipe = "pipe",
        /// Any run of spaces and tabs.
        Space = "space",
    }
}

choices! {
    /// The decimal mark. The other mark may group thousands.
    Decimal {
        /// 1,234.5
        Point = "point",
        /// 1.234,5
        Comma = "comma",
    }
}

impl Separator {
    pub(crate) fn byte(self) -> u8 {
        b"\t;,| "[self as usize]
    }
}

choices! {
    /// A span of the calendar.
    Period {
        /// An hour, such as `2013-07-01T09`.
        Hour = "hour",
        /// A day, such as `2013-07-01`.
        Day = "day",
        /// An ISO week, from Monday, such as `2013-W27`.
        Week = "week",
        /// A month, such as `2013-07`.
        Month = "month",
    }
}

choices! {
    /// The part of a symmetric matrix that a vector lists, row by row.
    Triangle {
        /// (1,0), (2,0), (2,1), …
        Lower = "lower",
        /// (0,1), (0,2), …, (1,2), …
        Upper = "upper",
        /// (0,0), (1,0), (1,1), …
        LowerDiagonal = "lower-diagonal",
        /// (0,0), (0,1), …, (1,1), …
        UpperDiagonal = "upper-diagonal",
    }
}

/// Model numbers, written like `1-6,9`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Models(pub(crate) Vec<RangeInclusive<i64>>);

impl FromStr for Models {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let range = first.trim().parse().ok()?..=last.trim().parse().ok()?;
            (!range.is_empty()).then_some(range)
        };
        match text.split(',').map(range).collect() {
            Some(ranges) => Ok(Self(ranges)),
            None => refuse!("{text:?} is not a list of model numbers such as 7, 1-6 or 1,3-5"),
        }
    }
}
