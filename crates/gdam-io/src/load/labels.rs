//! Where the labels come from.

use foldhash::HashMap;
use regex::Regex;

use crate::error::refuse;
use crate::{Entry, ReadOptions, Remedy, Result, Source, message, read_labels};

pub(super) enum Labelling {
    None,
    /// What this captures from the ID: its first group, or else the match.
    Pattern(Regex),
    Table {
        file: String,
        labels: HashMap<String, String>,
    },
}

impl Labelling {
    pub fn new(options: &ReadOptions) -> Result<Self> {
        Ok(match (&options.labels, &options.label) {
            (Some(file), _) => {
                let labels = read_labels(&Source::path(file))?.into_iter().collect();
                Self::Table { file: file.clone(), labels }
            }
            (_, Some(pattern)) => Self::Pattern(
                Regex::new(pattern)
                    .map_err(|cause| message![Remedy::Option("label"), format!(": {cause}")])?,
            ),
            _ => Self::None,
        })
    }

    pub fn apply(&self, entries: &mut [Entry]) -> Result<()> {
        for Entry { id, label, .. } in entries {
            match self {
                Self::None => break,
                Self::Table { file, labels } => match labels.get(id) {
                    Some(found) => label.clone_from(found),
                    None => refuse!("{file} has no label for the ID {id:?}"),
                },
                Self::Pattern(pattern) => {
                    let captured = pattern.captures(id).and_then(|groups| {
                        groups.iter().skip(1).flatten().next().or(groups.get(0))
                    });
                    match captured.filter(|captured| !captured.is_empty()) {
                        Some(captured) => *label = captured.as_str().to_owned(),
                        None => refuse!(
                            "the pattern '{pattern}' finds no label in the ID {id:?}; give another with ";
                            Remedy::Option("label"), ", or use ", Remedy::set("labels", "FILE")
                        ),
                    }
                }
            }
        }
        Ok(())
    }
}
