//! How files become graphs, and which of them are wanted.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use gdam_io::{Filter, ReadOptions, Remembered};

use crate::error::invalid;
use crate::{Error, Result};

/// How to turn files into labelled graphs. A store remembers it and applies it to its queries.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Recipe {
    /// Columns, negative weights and the like.
    pub read: ReadOptions,
    /// `--label`: the regular expression that captures a label from an ID.
    pub label_pattern: Option<String>,
    /// `--signals` or `--no-signals`: whether tables and arrays hold samples × channels.
    pub signals: Option<bool>,
    /// `--neighbours`: how many of its strongest correlations each channel keeps.
    pub neighbours: Option<usize>,
    /// `--chain`: the chain of a protein; by default the longest.
    pub chain: Option<String>,
    /// `--residues`: how many residues to keep from the start of the chain.
    pub residues: Option<usize>,
}

impl Recipe {
    /// This recipe, with what it leaves open taken from `stored`.
    ///
    /// The layout, header, separator and decimal mark are never taken over: they describe one
    /// file, and would silently misread another.
    pub fn or(self, stored: &Self) -> Self {
        let (own, theirs) = (self.read, stored.read.clone());
        let read = ReadOptions {
            remembered: Remembered {
                ends: own.source.is_none() && own.target.is_none(),
                weight: own.weight.is_none(),
                by: own.by.is_none(),
                node_name: own.node_name.is_none(),
            },
            source: own.source.or(theirs.source),
            target: own.target.or(theirs.target),
            weight: own.weight.or(theirs.weight),
            by: own.by.or(theirs.by),
            node_name: own.node_name.or(theirs.node_name),
            negative: own.negative.or(theirs.negative),
            symmetrize: own.symmetrize.or(theirs.symmetrize),
            ..own
        };
        Self {
            read,
            label_pattern: self.label_pattern.or_else(|| stored.label_pattern.clone()),
            signals: self.signals.or(stored.signals),
            neighbours: self.neighbours.or(stored.neighbours),
            chain: self.chain.or_else(|| stored.chain.clone()),
            residues: self.residues.or(stored.residues),
        }
    }

    /// What a store remembers of this recipe, as `(flag, value)`. A switch has the value `true`.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        fn text(value: &Option<impl ToString>) -> Option<String> {
            value.as_ref().map(ToString::to_string)
        }
        let settings = [
            ("source", text(&self.read.source)),
            ("target", text(&self.read.target)),
            ("weight", text(&self.read.weight)),
            ("by", text(&self.read.by)),
            ("node-name", text(&self.read.node_name)),
            ("negative", text(&self.read.negative)),
            ("symmetrize", text(&self.read.symmetrize)),
            ("label", text(&self.label_pattern)),
            ("signals", text(&self.signals.filter(|&on| on))),
            ("neighbours", text(&self.neighbours)),
            ("chain", text(&self.chain)),
            ("residues", text(&self.residues)),
        ];
        settings.into_iter().filter_map(|(flag, value)| Some((flag, value?))).collect()
    }

    /// Sets what `flag` sets on the command line. Fails on an unknown flag or a bad value.
    pub fn set(&mut self, flag: &str, value: &str) -> Result<()> {
        fn parse<T: FromStr<Err: std::fmt::Display>>(flag: &str, value: &str) -> Result<Option<T>> {
            let parsed = value.parse().map(Some);
            parsed.map_err(|cause| Error::Invalid(format!("--{flag} cannot be {value:?}: {cause}")))
        }
        match flag {
            "source" => self.read.source = parse(flag, value)?,
            "target" => self.read.target = parse(flag, value)?,
            "weight" => self.read.weight = parse(flag, value)?,
            "by" => self.read.by = parse(flag, value)?,
            "node-name" => self.read.node_name = parse(flag, value)?,
            "negative" => self.read.negative = parse(flag, value)?,
            "symmetrize" => self.read.symmetrize = parse(flag, value)?,
            "format" => self.read.layout = parse(flag, value)?,
            "header" => self.read.header = parse(flag, value)?,
            "separator" => self.read.separator = parse(flag, value)?,
            "decimal" => self.read.decimal = parse(flag, value)?,
            "label" => self.label_pattern = parse(flag, value)?,
            "signals" => self.signals = parse(flag, value)?,
            "neighbours" => self.neighbours = parse(flag, value)?,
            "chain" => self.chain = parse(flag, value)?,
            "residues" => self.residues = parse(flag, value)?,
            _ => invalid!("there is no reading option called {flag:?}"),
        }
        Ok(())
    }
}

/// Which part of the inputs to read. A store never remembers it.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// `--where`: conditions that a table's rows must all meet.
    pub filters: Vec<Filter>,
    /// `--include`: globs, of which a path within a folder must match one, if there are any.
    pub include: Vec<String>,
    /// Files to pass over, such as that of `--labels`.
    pub except: Vec<PathBuf>,
    /// `--models`: the models of a protein structure; by default all.
    pub models: Option<Models>,
}

/// Model numbers, written like `1-6,9`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Models(pub(super) Vec<RangeInclusive<i64>>);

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
            None => invalid!("{text:?} is not a list of model numbers such as 7, 1-6 or 1,3-5"),
        }
    }
}
