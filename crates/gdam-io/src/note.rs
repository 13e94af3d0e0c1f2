//! What a user should know about a file that was read or written.

use std::fmt;

use crate::message::{counted, excerpt, listing};
use crate::{Layout, Message, Remedy, Symmetrize, message};

/// Something done to the data on the way in or out.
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
    /// This many graphs declared directions, which their store does not keep.
    Folded(usize),
    /// This many nodes had only missing values; the first has this name.
    Unseen(usize, String),
    /// This many edges lack the weight attribute that others have, and count 1.
    DefaultWeights(usize),
    /// Each edge counts 1, though these numeric columns or attributes could be weights.
    WeightUnused(Vec<String>),
    /// Each edge counts 1 on request, though the file has weights.
    WeightIgnored,
    /// The weights come from this column, which is not called `weight`.
    WeightTaken(String),
    /// The nodes are named by this attribute, since their IDs are only positions.
    NamesTaken(String),
    /// The table lacks this remembered `by` column, so all its rows make one graph.
    NotSplit(String),
    /// This many rows above the table were skipped.
    TitleSkipped(usize),
    /// This many rows that start as a comment does had every cell, and were read as edges.
    CommentsRead(usize),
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
    /// The format written holds each edge's direction, but cannot say that it does.
    DirectionUndeclared,
    /// The format written cannot mark nodes as unseen.
    UnseenLost,
}

impl Note {
    /// One line for the user, for a front to word.
    pub fn message(&self) -> Message {
        let text = match self {
            Self::RepeatsAdded(n) => format!("added up {}", counted(*n, "repeated pair")),
            Self::SelfLoopsDropped(n) => format!("dropped {}", counted(*n, "self-loop")),
            Self::NegativesDropped(n) => format!("dropped {}", counted(*n, "negative weight")),
            Self::NegativesFlipped(n) => {
                format!("took the absolute value of {}", counted(*n, "negative weight"))
            }
            Self::Mirrored(1) => "mirrored 1 matrix with one triangle filled".into(),
            Self::Mirrored(n) => format!("mirrored {n} matrices with one triangle filled"),
            Self::Symmetrized(n, how) => {
                format!("took the {how} of the two directions for {}", counted(*n, "pair"))
            }
            Self::Folded(n) => {
                format!(
                    "added up the directions of {}, as the store has none",
                    counted(*n, "graph")
                )
            }
            Self::Unseen(1, name) => format!("node {} has no values, so is unseen", excerpt(name)),
            Self::Unseen(n, name) => {
                format!("{n} nodes have no values, so are unseen, such as {}", excerpt(name))
            }
            Self::DefaultWeights(n) => {
                format!("counted {} without a weight as 1", counted(*n, "edge"))
            }
            Self::WeightUnused(names) => {
                let names = format!(" can name one of {}", listing(names));
                return message!["each edge counts 1; ", Remedy::Option("weight"), names];
            }
            Self::WeightIgnored => {
                return message!["ignored the weights, under ", Remedy::set("weight", "none")];
            }
            Self::WeightTaken(name) => {
                let taken = format!("took the weights from {}; ", excerpt(name));
                return message![taken, Remedy::set("weight", "none"), " counts each edge 1"];
            }
            Self::NamesTaken(name) => {
                let taken = format!("named the nodes by {}; ", excerpt(name));
                return message![taken, Remedy::set("node-name", "id"), " keeps their IDs"];
            }
            Self::NotSplit(name) => {
                let whole = format!("no column {}, so the rows make one graph; ", excerpt(name));
                return message![whole, Remedy::Option("by"), " splits them"];
            }
            Self::TitleSkipped(n) => format!("skipped {} above the table", counted(*n, "row")),
            Self::CommentsRead(n) => {
                format!("read {} starting with # or % as edges", counted(*n, "full row"))
            }
            Self::ColumnSkipped(name) => {
                format!("skipped column {}, which holds an index, a time or text", excerpt(name))
            }
            Self::LayoutTaken(layout) => {
                let (taken, other) = match layout {
                    Layout::Edges => ("an edge list", Layout::Matrix),
                    Layout::Matrix => ("a matrix", Layout::Edges),
                };
                let taken = format!("read a square of numbers as {taken}; ");
                return message![taken, Remedy::set("format", other), " overrides that"];
            }
            Self::SimilarNames(a, b) => {
                format!("{} and {} are spelt alike but are two nodes", excerpt(a), excerpt(b))
            }
            Self::NamesLost => "this format holds no node names: nodes are numbered from 0".into(),
            Self::NamesAltered(n) => {
                format!("replaced characters that XML forbids in {}", counted(*n, "node name"))
            }
            Self::DirectionUndeclared => {
                let fact = "this format cannot say that a graph is directed: read it with ";
                return message![fact, Remedy::On("directed")];
            }
            Self::UnseenLost => "this format cannot mark nodes as unseen; a matrix can".into(),
        };
        text.into()
    }

    /// Adds this note to `notes`. Counts of one kind add up; a repeat or a count of 0 is left out.
    pub fn add_to(mut self, notes: &mut Vec<Self>) {
        let kind = std::mem::discriminant(&self);
        let Some(&mut count) = self.count() else {
            // Each of many files may have names of its own to report.
            let alike = || notes.iter().filter(|note| std::mem::discriminant(*note) == kind);
            if alike().count() < 20 && !alike().any(|note| *note == self) {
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
            | Self::Folded(n)
            | Self::Unseen(n, _)
            | Self::DefaultWeights(n)
            | Self::TitleSkipped(n)
            | Self::CommentsRead(n)
            | Self::NamesAltered(n) => Some(n),
            _ => None,
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}
