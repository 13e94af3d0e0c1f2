//! What a user should know about a file that was read or written.

use std::fmt;

use crate::error::{excerpt, listing};
use crate::{Layout, Symmetrize};

/// Something done to the data on the way in or out. It prints as one line for the user.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// This many rows named a pair that another row names, and were added to it.
    RepeatsAdded(usize),
    /// This many self-loops or diagonal entries were dropped.
    SelfLoopsDropped(usize),
    /// This many negative weights were dropped.
    NegativesDropped(usize),
    /// This many negative weights were replaced by their absolute values.
    NegativesFlipped(usize),
    /// This many matrices had one triangle filled.
    Mirrored(usize),
    /// This many pairs differed between the two directions.
    Symmetrized(usize, Symmetrize),
    /// This many edges lack the weight attribute that others have, and count 1.
    DefaultWeights(usize),
    /// Each edge counts 1, though these numeric columns or attributes could be weights.
    WeightUnused(Vec<String>),
    /// Each edge counts 1 on request, though the file has weights under that very name.
    WeightIgnored,
    /// The weights come from this column, which is not called `weight`.
    WeightTaken(String),
    /// The nodes are named by this attribute, since their IDs are only positions.
    NamesTaken(String),
    /// The table lacks this remembered `by` column, so all its rows make one graph.
    NotSplit(String),
    /// This many rows above the table were skipped.
    TitleSkipped(usize),
    /// This column holds an index, a time or text, and is not a channel.
    ColumnSkipped(String),
    /// A small square of numbers made sense in this layout only.
    LayoutTaken(Layout),
    /// These two nodes differ only in letter case or a final full stop, and stay apart.
    SimilarNames(String, String),
    /// The format written has no place for node names.
    NamesLost,
    /// This many names had characters that the format written cannot hold.
    NamesAltered(usize),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |n: &usize, noun: &str| format!("{n} {noun}{}", if *n == 1 { "" } else { "s" });
        f.write_str(&match self {
            Self::RepeatsAdded(n) => format!("added up {}", count(n, "repeated pair")),
            Self::SelfLoopsDropped(n) => format!("dropped {}", count(n, "self-loop")),
            Self::NegativesDropped(n) => format!("dropped {}", count(n, "negative weight")),
            Self::NegativesFlipped(n) => {
                format!("took the absolute value of {}", count(n, "negative weight"))
            }
            Self::Mirrored(1) => "mirrored 1 matrix with one triangle filled".into(),
            Self::Mirrored(n) => format!("mirrored {n} matrices with one triangle filled"),
            Self::Symmetrized(n, how) => {
                format!("took the {how} of the two directions for {}", count(n, "pair"))
            }
            Self::DefaultWeights(n) => {
                format!("counted {} without a weight as 1", count(n, "edge"))
            }
            Self::WeightUnused(names) => {
                format!("each edge counts 1; --weight can name one of {}", listing(names))
            }
            Self::WeightIgnored => "ignored the weights, under --weight none".into(),
            Self::WeightTaken(name) => {
                format!("took the weights from {}; --weight none counts each edge 1", excerpt(name))
            }
            Self::NamesTaken(name) => {
                format!("named the nodes by {}; --node-name id keeps their IDs", excerpt(name))
            }
            Self::NotSplit(name) => {
                format!("no column {}, so the rows make one graph; --by splits them", excerpt(name))
            }
            Self::TitleSkipped(n) => format!("skipped {} above the table", count(n, "row")),
            Self::ColumnSkipped(name) => {
                format!("skipped column {}, which holds an index, a time or text", excerpt(name))
            }
            Self::LayoutTaken(Layout::Edges) => {
                "read a square of numbers as an edge list; --format matrix overrides that".into()
            }
            Self::LayoutTaken(Layout::Matrix) => {
                "read a square of numbers as a matrix; --format edges overrides that".into()
            }
            Self::SimilarNames(a, b) => {
                format!("{} and {} are spelt alike but are two nodes", excerpt(a), excerpt(b))
            }
            Self::NamesLost => "this format holds no node names: nodes are numbered from 0".into(),
            Self::NamesAltered(n) => {
                format!("replaced characters that XML forbids in {}", count(n, "node name"))
            }
        })
    }
}

impl Note {
    /// Adds this note to `notes`. Counts of one kind add up; a repeat or a count of 0 is left out.
    pub fn add_to(mut self, notes: &mut Vec<Self>) {
        let kind = std::mem::discriminant(&self);
        let Some(&mut count) = self.count() else {
            if !notes.contains(&self) {
                notes.push(self);
            }
            return;
        };
        let same = notes.iter_mut().find(|note| std::mem::discriminant(*note) == kind);
        match same.and_then(Self::count) {
            Some(total) => *total += count,
            None if count > 0 => notes.push(self),
            None => {}
        }
    }

    fn count(&mut self) -> Option<&mut usize> {
        match self {
            Self::RepeatsAdded(n)
            | Self::SelfLoopsDropped(n)
            | Self::NegativesDropped(n)
            | Self::NegativesFlipped(n)
            | Self::Mirrored(n)
            | Self::Symmetrized(n, _)
            | Self::DefaultWeights(n)
            | Self::TitleSkipped(n)
            | Self::NamesAltered(n) => Some(n),
            _ => None,
        }
    }
}
