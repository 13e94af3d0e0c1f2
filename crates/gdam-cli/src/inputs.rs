//! The flags that say how to read files, which every command shares.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use gdam_core::Geometry;
use gdam_io::{Decimal, Filter, Layout, Negative, ReadOptions, Separator, Source, Symmetrize};
use gdam_store::{Alignment, Entry, Loaded, Models, Query, Recipe, Seen, Selection, Store};

use crate::terminal::{note, with_progress};

/// Lists the choices in the help and in errors.
pub fn one_of<T>(names: impl IntoIterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

pub fn geometry() -> impl TypedValueParser<Value = Geometry> {
    one_of(Geometry::ALL.map(Geometry::name))
}

pub fn at_least_one() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

pub fn above_zero(text: &str) -> Result<f64, &'static str> {
    let value = text.parse().ok().filter(|value: &f64| value.is_finite() && *value > 0.0);
    value.ok_or("it must be a finite number above 0")
}

const TABLES: &str = "Reading tables and matrices";
const RAW: &str = "Reading proteins and signals";
const SELECTING: &str = "Selecting (a store never remembers these)";

#[derive(Args)]
pub struct Reading {
    /// The column of each edge's first node, by name or by number from 1
    #[arg(long, value_name = "COLUMN", help_heading = TABLES)]
    source: Option<String>,
    /// The column of each edge's second node
    #[arg(long, value_name = "COLUMN", help_heading = TABLES)]
    target: Option<String>,
    /// The column or GraphML attribute of the weights; "none" counts each edge 1
    #[arg(long, value_name = "COLUMN", help_heading = TABLES)]
    weight: Option<String>,
    /// Split a long table into one graph for each value of this column
    #[arg(long, value_name = "COLUMN", help_heading = TABLES)]
    by: Option<String>,
    /// Name GraphML nodes by this attribute, not by their id
    #[arg(long, value_name = "ATTRIBUTE", help_heading = TABLES)]
    node_name: Option<String>,
    /// What to do with negative weights, which are otherwise an error
    #[arg(long, value_name = "HOW", value_parser = one_of::<Negative>(Negative::NAMES.iter().copied()), help_heading = TABLES)]
    negative: Option<Negative>,
    /// Combine the two directions of an asymmetric matrix, by default by their mean
    #[arg(long, value_name = "HOW", num_args = 0..=1, require_equals = true, default_missing_value = "mean", value_parser = one_of::<Symmetrize>(Symmetrize::NAMES.iter().copied()), help_heading = TABLES)]
    symmetrize: Option<Symmetrize>,
    /// How a text table holds its graph, where that is in doubt
    #[arg(long, value_name = "LAYOUT", value_parser = one_of::<Layout>(Layout::NAMES.iter().copied()), help_heading = TABLES)]
    format: Option<Layout>,
    /// The first row names the columns
    #[arg(long, conflicts_with = "no_header", help_heading = TABLES)]
    header: bool,
    /// The first row is data
    #[arg(long, help_heading = TABLES)]
    no_header: bool,
    /// What parts the cells, where that is in doubt
    #[arg(long, value_name = "NAME", value_parser = one_of::<Separator>(Separator::NAMES.iter().copied()), help_heading = TABLES)]
    separator: Option<Separator>,
    /// The decimal mark, where that is in doubt
    #[arg(long, value_name = "MARK", value_parser = one_of::<Decimal>(Decimal::NAMES.iter().copied()), help_heading = TABLES)]
    decimal: Option<Decimal>,

    /// The protein chain to read [default: the longest]
    #[arg(long, value_name = "NAME", help_heading = RAW)]
    chain: Option<String>,
    /// Keep the first N residues of the chain
    #[arg(long, value_name = "N", value_parser = at_least_one(), help_heading = RAW)]
    residues: Option<usize>,
    /// Read samples × channels, and join channels by their absolute correlation
    #[arg(long, conflicts_with = "no_signals", help_heading = RAW)]
    signals: bool,
    /// Read graphs, although the store was built with --signals
    #[arg(long, help_heading = RAW)]
    no_signals: bool,
    /// Keep each channel's K strongest correlations [default: all]
    #[arg(long, visible_alias = "neighbors", value_name = "K", value_parser = at_least_one(), help_heading = RAW)]
    neighbours: Option<usize>,

    /// Keep only rows that pass, such as 'month<=6' (= != < <= > >=); may be repeated
    #[arg(long = "where", value_name = "TEST", help_heading = SELECTING)]
    filters: Vec<Filter>,
    /// In folders, read only paths that match, such as '**/s31.txt'; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = SELECTING)]
    include: Vec<String>,
    /// The protein models to read, such as 7 or 1-6 [default: all]
    #[arg(long, value_name = "LIST", help_heading = SELECTING)]
    models: Option<Models>,
}

fn either(yes: bool, no: bool) -> Option<bool> {
    (yes || no).then_some(yes)
}

impl Reading {
    /// The recipe that the flags give.
    fn recipe(&self) -> Recipe {
        let read = ReadOptions {
            source: self.source.clone(),
            target: self.target.clone(),
            weight: self.weight.clone(),
            by: self.by.clone(),
            node_name: self.node_name.clone(),
            negative: self.negative,
            symmetrize: self.symmetrize,
            layout: self.format,
            header: either(self.header, self.no_header),
            separator: self.separator,
            decimal: self.decimal,
            ..ReadOptions::default()
        };
        Recipe {
            read,
            label_pattern: None,
            signals: either(self.signals, self.no_signals),
            neighbours: self.neighbours,
            chain: self.chain.clone(),
            residues: self.residues,
        }
    }

    /// Reads `paths`, but not the `lists` of labels or nodes among them, and prints the notes.
    /// A store's recipe fills in for flags that are not given.
    pub fn load(
        &self,
        paths: &[PathBuf],
        lists: &[PathBuf],
        store: Option<&Store>,
    ) -> Result<Loaded> {
        let recipe = store.map_or_else(|| self.recipe(), |store| self.recipe().or(store.recipe()));
        let selection = Selection {
            filters: self.filters.clone(),
            include: self.include.clone(),
            except: lists.to_vec(),
            models: self.models.clone(),
        };
        let loaded = with_progress("reading", |watcher| {
            gdam_store::load(paths, &recipe, &selection, watcher)
        })?;
        loaded.notes.iter().for_each(note);
        Ok(loaded)
    }
}

#[derive(Args)]
pub struct Labelling {
    /// Take each graph's label from its ID: what the first group of this pattern captures
    #[arg(long, value_name = "REGEX", conflicts_with = "labels")]
    pub label: Option<String>,
    /// Look each graph's label up in a table of ID and label
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
}

impl Labelling {
    /// Labels the entries by the flags, or else by the store's pattern, if it has one.
    pub fn apply(&self, entries: &mut [Entry], store: Option<&Store>) -> Result<()> {
        let remembered = store.and_then(|store| store.recipe().label_pattern.as_ref());
        if let Some(source) = self.labels.as_ref().map(Source::path) {
            gdam_store::label_by_table(entries, &gdam_io::read_labels(&source)?, source.name())?;
        } else if let Some(pattern) = self.label.as_ref().or(remembered) {
            gdam_store::label_by_pattern(entries, pattern)?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Aligning {
    /// Treat nodes that a query does not name as unseen, not as isolated
    #[arg(long)]
    partial: bool,
    /// The nodes that the queries have seen, one a line; implies --partial
    #[arg(long, value_name = "FILE")]
    pub nodes: Option<PathBuf>,
    /// Leave out a query's nodes that the store lacks
    #[arg(long)]
    drop_unknown: bool,
}

impl Aligning {
    /// Brings the entries onto the store's nodes, and says what that cost them.
    pub fn apply(&self, entries: Vec<Entry>, store: &Store) -> Result<Vec<Query>> {
        let seen = match &self.nodes {
            Some(path) => Seen::Listed(gdam_io::read_node_names(&Source::path(path))?),
            None if self.partial => Seen::Named,
            None => Seen::All,
        };
        let queries = store.align(entries, &Alignment { drop_unknown: self.drop_unknown, seen })?;
        if self.partial && queries.iter().all(|query| query.seen.is_none()) {
            note(
                "--partial changes nothing, as the queries name every node; --nodes FILE lists the seen ones",
            );
        }
        note_dropped(&queries);
        Ok(queries)
    }
}

fn note_dropped(queries: &[Query]) {
    const LISTED: usize = 5;
    let mut affected: Vec<_> = queries.iter().filter(|query| query.dropped_nodes > 0).collect();
    affected.sort_by(|a, b| b.dropped_share.total_cmp(&a.dropped_share));
    for Query { id, dropped_nodes, dropped_share, .. } in affected.iter().take(LISTED) {
        let nodes = gdam_store::counted(*dropped_nodes, "unknown node");
        note(format!("{id}: dropped {nodes}, with {:.1}% of the weight", 100.0 * dropped_share));
    }
    if affected.len() > LISTED {
        note(format!("{} more lost no more than that", affected.len() - LISTED));
    }
}
