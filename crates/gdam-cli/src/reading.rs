//! The flags that say how to read files, made from `gdam-io`'s list of settings.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches};
use gdam::{Alignment, Inputs, ReadOptions, Seen};
use gdam_io::{LABELLING, SETTINGS, Setting, Source, Takes};

use crate::terminal::worded;

/// The reading flags, in the group `Reading`; with `LABELS`, those that label graphs too.
pub struct Reading<const LABELS: bool = false> {
    pub options: ReadOptions,
}

impl<const LABELS: bool> Reading<LABELS> {
    fn settings() -> impl Iterator<Item = &'static Setting> {
        SETTINGS.iter().filter(|setting| LABELS || setting.heading != LABELLING)
    }

    /// The graphs in `paths`, to be read with these flags.
    pub fn inputs(&self, paths: &[PathBuf]) -> Inputs<'static> {
        Inputs { options: self.options.clone(), ..Inputs::paths(paths) }
    }
}

fn negation(setting: &Setting) -> String {
    format!("no-{}", setting.name)
}

fn flags(setting: &'static Setting) -> Vec<Arg> {
    let named = |name: String| Arg::new(&name).long(name).help_heading(setting.heading);
    let flag = named(setting.name.into()).help(setting.help).visible_aliases(setting.alias);
    let flag = if setting.name == "labels" { flag.conflicts_with("label") } else { flag };
    match setting.takes {
        Takes::Switch { off_help } => {
            let off = off_help.map(|help| named(negation(setting)).help(help));
            let both = [flag].into_iter().chain(off.map(|off| off.conflicts_with(setting.name)));
            both.map(|flag| flag.action(ArgAction::SetTrue)).collect()
        }
        Takes::One(placeholder) | Takes::Count(placeholder) => vec![flag.value_name(placeholder)],
        Takes::Many(placeholder) => vec![flag.value_name(placeholder).action(ArgAction::Append)],
        Takes::Choice { placeholder, choices, bare } => {
            let flag = flag.value_name(placeholder).value_parser(choices.to_vec());
            vec![match bare {
                Some(bare) => flag.num_args(0..=1).require_equals(true).default_missing_value(bare),
                None => flag,
            }]
        }
    }
}

impl<const LABELS: bool> Args for Reading<LABELS> {
    fn augment_args(command: Command) -> Command {
        let flags: Vec<Arg> = Self::settings().flat_map(flags).collect();
        let group = ArgGroup::new("Reading").multiple(true).args(flags.iter().map(Arg::get_id));
        command.group(group).args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const LABELS: bool> FromArgMatches for Reading<LABELS> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut reading = Self { options: ReadOptions::default() };
        reading.update_from_arg_matches(matches).map(|()| reading)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in Self::settings() {
            let values: Vec<&str> = match setting.takes {
                Takes::Switch { .. } if matches.get_flag(setting.name) => vec!["true"],
                Takes::Switch { off_help: Some(_) } if matches.get_flag(&negation(setting)) => {
                    vec!["false"]
                }
                Takes::Switch { .. } => Vec::new(),
                _ => matches
                    .get_many(setting.name)
                    .into_iter()
                    .flatten()
                    .map(String::as_str)
                    .collect(),
            };
            let set =
                values.into_iter().try_for_each(|value| self.options.set(setting.name, value));
            set.map_err(|error| {
                clap::Error::raw(ErrorKind::InvalidValue, worded(&error.message()))
            })?;
        }
        Ok(())
    }
}

/// Joins `--symmetrize mean` into `--symmetrize=mean`. A flag that may stand alone takes its value
/// only after `=`, lest it swallow a file's name.
pub fn join_choices(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    for argument in arguments {
        let completes = |flag: &OsString| {
            let name = flag.to_str().and_then(|flag| flag.strip_prefix("--"));
            SETTINGS.iter().filter(|setting| Some(setting.name) == name).any(|setting| {
                matches!(setting.takes, Takes::Choice { choices, bare: Some(_), .. }
                    if choices.iter().any(|choice| argument == *choice))
            })
        };
        match joined.last_mut().filter(|flag| completes(flag)) {
            Some(flag) => flag.extend(["=".as_ref(), argument.as_os_str()]),
            None => joined.push(argument),
        }
    }
    joined
}

/// A setting as it would be typed.
pub fn as_typed(name: &str, value: &str) -> String {
    let takes = SETTINGS.iter().find(|setting| setting.name == name).map(|setting| &setting.takes);
    match takes {
        Some(Takes::Switch { .. }) if value == "true" => format!("--{name}"),
        Some(Takes::Switch { .. }) => format!("--no-{name}"),
        _ if value.chars().all(|c| c.is_alphanumeric() || "_,".contains(c)) => {
            format!("--{name} {value}")
        }
        _ => format!("--{name} '{value}'"),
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
    /// How to align `inputs`, among which the list of nodes is then no graph.
    pub fn of(&self, inputs: &mut Inputs) -> Result<Alignment> {
        inputs.skipped.extend(self.nodes.clone());
        let seen = match &self.nodes {
            Some(path) => Seen::Listed(gdam_io::read_node_names(&Source::path(path))?),
            None if self.partial => Seen::Named,
            None => Seen::All,
        };
        Ok(Alignment { drop_unknown: self.drop_unknown, seen })
    }
}
