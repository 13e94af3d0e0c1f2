//! The settings that say how to read files.

mod recipe;
mod setting;
mod values;

use std::num::NonZeroUsize;

pub use self::recipe::Recipe;
use self::setting::Takes::{Count, Many, One};
use self::setting::options;
pub use self::setting::{Setting, Takes};
pub(crate) use self::values::choices;
pub use self::values::{
    Decimal, Layout, Models, Negative, Period, Separator, Symmetrize, Triangle,
};
use crate::error::refuse;
use crate::table::same_name;
use crate::{Filter, Remedy, Result, message};

const TABLES: &str = "Reading tables and matrices";
const RAW: &str = "Reading proteins and signals";
const SELECTING: &str = "Selecting (a store never remembers these)";
/// The heading of the options that give labels, for which some commands have no use.
pub const LABELLING: &str = "Labelling";

const REMEMBERED: bool = true;
/// An option that describes one file would silently misread another.
const FORGOTTEN: bool = false;

const SWITCH: Takes = Takes::Switch { off_help: None };

const fn switch_or(off_help: &'static str) -> Takes {
    Takes::Switch { off_help: Some(off_help) }
}

const fn choice(placeholder: &'static str, choices: &'static [&'static str]) -> Takes {
    Takes::Choice { placeholder, choices, bare: None }
}

options! {
    TABLES {
        /// The column of each edge's first node, by name or by number from 1
        source: Option<String> = "source", One("COLUMN"), REMEMBERED;
        /// The column of each edge's second node
        target: Option<String> = "target", One("COLUMN"), REMEMBERED;
        /// The column or edge attribute of the weights; "none" counts each edge 1
        weight: Option<String> = "weight", One("COLUMN"), REMEMBERED;
        /// Split a long table into one graph for each value of these columns, such as month,day
        by: Option<String> = "by", One("COLUMNS"), REMEMBERED;
        /// Split a log into one graph for each hour, day, week or month of its time column
        every: Option<Period> = "every", choice("PERIOD", Period::NAMES), REMEMBERED;
        /// Name GraphML nodes by this attribute, not by their id
        node_name: Option<String> = "node-name", One("ATTRIBUTE"), REMEMBERED;
        /// What to do with negative weights; by default they are kept
        negative: Option<Negative> = "negative", choice("HOW", Negative::NAMES), REMEMBERED;
        /// Keep the direction of each edge: from source to target, or from row to column
        directed: Option<bool> = "directed", SWITCH, REMEMBERED;
        /// Add up the two directions, although the input declares them
        undirected: Option<bool> = "undirected", SWITCH, FORGOTTEN;
        /// Combine the two directions of each pair, by default by their mean
        symmetrize: Option<Symmetrize> = "symmetrize",
            Takes::Choice { placeholder: "HOW", choices: Symmetrize::NAMES, bare: Some("mean") },
            REMEMBERED;
        /// The array to read of a .mat or .npz file that has several
        variable: Option<String> = "variable", One("NAME"), REMEMBERED;
        /// The sheet to read of a workbook that has several
        sheet: Option<String> = "sheet", One("NAME"), REMEMBERED;
        /// Read each row of an array as this triangle of a matrix, flattened row by row
        triangle: Option<Triangle> = "triangle", choice("WHICH", Triangle::NAMES), REMEMBERED;
        /// Let unlabelled matrices differ in size, and align them from their first row
        any_size: Option<bool> = "any-size", SWITCH, REMEMBERED;
        /// How a text table holds its graph, where that is in doubt
        layout: Option<Layout> = "format", choice("LAYOUT", Layout::NAMES), FORGOTTEN;
        /// The first row names the columns
        header: Option<bool> = "header", switch_or("The first row is data"), FORGOTTEN;
        /// What parts the cells, where that is in doubt
        separator: Option<Separator> = "separator", choice("NAME", Separator::NAMES), FORGOTTEN;
        /// The decimal mark, where that is in doubt
        decimal: Option<Decimal> = "decimal", choice("MARK", Decimal::NAMES), FORGOTTEN;
    }
    RAW {
        /// The protein chain to read; by default the longest
        chain: Option<String> = "chain", One("NAME"), REMEMBERED;
        /// Keep the first N residues of the chain
        residues: Option<NonZeroUsize> = "residues", Count("N"), REMEMBERED;
        /// Read samples × channels, and join channels by their correlation
        signals: Option<bool> = "signals",
            switch_or("Read graphs, although the store was built from signals"), REMEMBERED;
        /// Signals have a channel in each row
        transpose: Option<bool> = "transpose",
            switch_or("Signals have a channel in each column, however alike those are"), REMEMBERED;
        /// Keep each channel's K strongest correlations, without their signs
        neighbours: Option<NonZeroUsize> = "neighbours" or "neighbors", Count("K"), REMEMBERED;
    }
    SELECTING {
        /// Keep only rows that pass, such as 'month<=6' (= != < <= > >=); may be repeated
        filters: Vec<Filter> = "where", Many("TEST"), FORGOTTEN;
        /// In folders, read only paths that match, such as '**/s31.txt'; may be repeated
        include: Vec<String> = "include", Many("GLOB"), FORGOTTEN;
        /// In folders, pass over paths that match, such as 'notes.csv'; may be repeated
        exclude: Vec<String> = "exclude", Many("GLOB"), FORGOTTEN;
        /// The protein models to read, such as 7 or 1-6; by default all
        models: Vec<Models> = "models", Many("LIST"), FORGOTTEN;
    }
    LABELLING {
        /// Take each graph's label from its ID: what the first group of this pattern captures
        label: Option<String> = "label", One("REGEX"), REMEMBERED;
        /// Look each graph's label up in a table of ID and label
        labels: Option<String> = "labels", One("FILE"), FORGOTTEN;
    }
}

impl ReadOptions {
    /// Sets the option of [`SETTINGS`] called `name`, in which `_` may stand for `-`.
    ///
    /// Fails on an unknown name, a bad value, or an option that contradicts another.
    ///
    /// ```
    /// let mut options = gdam_io::ReadOptions::default();
    /// options.set("negative", "abs")?;
    /// assert_eq!(options.negative, Some(gdam_io::Negative::Abs));
    /// # Ok::<(), gdam_io::Error>(())
    /// ```
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let setting = find(name)?;
        let text = match (setting.takes, text) {
            (Takes::Choice { bare: Some(word), .. }, "true") => word,
            (Takes::Choice { bare: Some(_), .. }, "false") => return Ok(()),
            _ => text,
        };
        if let Err(cause) = (setting.field)(self).set(text) {
            let option = Remedy::Option(setting.name);
            return Err(match setting.takes {
                Count(_) => message![option, format!(" is {text}, but must be at least 1")],
                _ => message![option, format!(" cannot be {text:?}: {cause}")],
            }
            .into());
        }
        let (directed, on) = (self.directed == Some(true), Remedy::On);
        let clash = if directed && self.undirected == Some(true) {
            [on("directed"), on("undirected")]
        } else if directed && self.symmetrize.is_some() {
            [on("directed"), Remedy::Option("symmetrize")]
        } else {
            return Ok(());
        };
        let [first, second] = clash;
        Err(message![first, " cannot be used with ", second].into())
    }

    /// Whether graphs are directed, unless that is left to the input.
    pub(crate) fn direction(&self) -> Option<bool> {
        let folds = self.undirected == Some(true) || self.symmetrize.is_some();
        self.directed.or(folds.then_some(false))
    }

    pub(crate) fn weight_is(&self, word: &str) -> bool {
        self.weight.as_deref().is_some_and(|name| same_name(name, word))
    }

    /// Whether each edge is to count 1, at least where nothing is called `weight`.
    pub(crate) fn is_unweighted(&self) -> bool {
        self.weight_is("none") || self.weight_is("optional")
    }
}

fn find(name: &str) -> Result<&'static Setting> {
    let wanted = name.replace('_', "-");
    let is_called = |setting: &&Setting| setting.name == wanted || setting.alias == Some(&wanted);
    match SETTINGS.iter().find(is_called) {
        Some(setting) => Ok(setting),
        None => refuse!("there is no reading option called {name:?}"),
    }
}
