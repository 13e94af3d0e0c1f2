//! What a front needs to know of an option.

use std::fmt::Display;
use std::str::FromStr;

use super::ReadOptions;

/// One reading option, from which the command makes a flag and Python a keyword.
#[derive(Debug, Clone, Copy)]
pub struct Setting {
    /// The name for [`ReadOptions::set`], with hyphens.
    pub name: &'static str,
    /// Another spelling of the name.
    pub alias: Option<&'static str>,
    /// The kind of value.
    pub takes: Takes,
    /// One line for the user.
    pub help: &'static str,
    /// The group that it is listed in.
    pub heading: &'static str,
    /// Whether a store's [`Recipe`](crate::Recipe) holds it.
    pub is_remembered: bool,
    pub(super) field: fn(&mut ReadOptions) -> &mut dyn Field,
}

/// The kind of an option's value. The texts are placeholders for the help, such as `COLUMN`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// `true` or `false`.
    Switch {
        /// The help of its `no-` form, if it has one.
        off_help: Option<&'static str>,
    },
    /// One text.
    One(&'static str),
    /// Any number of texts, each set in turn.
    Many(&'static str),
    /// A whole number from 1.
    Count(&'static str),
    /// One of a few words.
    Choice {
        /// What the help calls it.
        placeholder: &'static str,
        /// The words.
        choices: &'static [&'static str],
        /// The word meant by the option alone, or by `true`.
        bare: Option<&'static str>,
    },
}

/// A field of [`ReadOptions`], as text.
pub(super) trait Field {
    fn set(&mut self, text: &str) -> Result<(), String>;

    /// The value of a single option that has one.
    fn text(&self) -> Option<String>;
}

impl<T: FromStr<Err: Display> + Display> Field for Option<T> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        text.parse().map(|value| *self = Some(value)).map_err(|cause| cause.to_string())
    }

    fn text(&self) -> Option<String> {
        self.as_ref().map(T::to_string)
    }
}

impl<T: FromStr<Err: Display>> Field for Vec<T> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        text.parse().map(|value| self.push(value)).map_err(|cause| cause.to_string())
    }

    fn text(&self) -> Option<String> {
        None
    }
}

/// Declares each option once: its field of [`ReadOptions`], and its row of `SETTINGS`.
macro_rules! options {
    ($($heading:ident {$(
        #[doc = $help:literal]
        $field:ident: $type:ty = $name:literal $(or $alias:literal)?, $takes:expr, $kept:expr;
    )+})+) => {
        /// How to read, select and label graphs. By default all is detected, and doubt is an error.
        ///
        /// A column is named by its header in any letter case, or by its number from 1.
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct ReadOptions {
            $($(#[doc = $help] pub $field: $type,)+)+
            /// The recipe of the store that the graphs are for: see [`or`](Self::or).
            pub remembered: Option<Recipe>,
        }

        /// Every reading option, in the order of the help.
        pub const SETTINGS: &[Setting] = &[$($(Setting {
            name: $name,
            alias: [$(Some($alias),)? None][0],
            takes: $takes,
            help: $help.trim_ascii_start(),
            heading: $heading,
            is_remembered: $kept,
            field: |options| &mut options.$field,
        },)+)+];
    };
}
pub(super) use options;
