//! The settings that say how to read a file.

use serde::{Deserialize, Serialize};

use crate::table::same_name;

/// Defines an enum whose variants have names on the command line.
macro_rules! choices {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$doc])* #[serde(rename = $text)] $variant,)+ }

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

/// How to read a file. By default everything is detected, and doubt is an error.
///
/// A column is named by its header in any letter case, or by its number from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// `--source`: the column of each edge's first node.
    pub source: Option<String>,
    /// `--target`: the column of each edge's second node.
    pub target: Option<String>,
    /// `--weight`: the column or edge attribute of the weights. `none` counts each edge 1, and so
    /// does `optional` in a file that has nothing called `weight`.
    pub weight: Option<String>,
    /// `--by`: the column whose values split a long table into graphs.
    pub by: Option<String>,
    /// `--node-name`: the GraphML node attribute that names the nodes, in place of their `id`.
    pub node_name: Option<String>,
    /// Which of the five names above are only preferences.
    pub remembered: Remembered,
    /// `--negative`: what to do with negative weights; `None` refuses them.
    pub negative: Option<Negative>,
    /// `--symmetrize`: how to combine the directions of an asymmetric matrix; `None` refuses it.
    pub symmetrize: Option<Symmetrize>,
    /// `--format`: whether a text table lists edges or is a matrix.
    pub layout: Option<Layout>,
    /// `--header` or `--no-header`: whether a text table's first row names its columns.
    pub header: Option<bool>,
    /// `--separator`: what parts the cells of a text table.
    pub separator: Option<Separator>,
    /// `--decimal`: the decimal mark of a text table.
    pub decimal: Option<Decimal>,
}

impl ReadOptions {
    /// Turns a `weight` of `none` into `optional`.
    pub fn make_weights_optional(&mut self) {
        if self.weight_is("none") {
            self.weight = Some("optional".into());
        }
    }

    pub(crate) fn weight_is(&self, word: &str) -> bool {
        self.weight.as_deref().is_some_and(|name| same_name(name, word))
    }
}

/// The names in [`ReadOptions`] that a store remembered, and nobody asked for. A file without them
/// is read by the defaults, unless that would lose its weights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remembered {
    /// Both `source` and `target`.
    pub ends: bool,
    /// `weight`.
    pub weight: bool,
    /// `by`.
    pub by: bool,
    /// `node_name`.
    pub node_name: bool,
}

choices! {
    /// What becomes of a negative weight.
    Negative {
        /// It counts 0.
        Drop = "drop",
        /// Its absolute value is the weight.
        Abs = "abs",
    }
}

choices! {
    /// How the two directions of an asymmetric matrix become one weight.
    #[derive(Default)]
    Symmetrize {
        /// (W + Wᵀ) / 2.
        #[default]
        Mean = "mean",
        /// W + Wᵀ, as in an edge list.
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
