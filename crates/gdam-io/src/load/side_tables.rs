//! Tables that come with a folder and describe its graphs.

use std::path::Path;

use foldhash::HashSet;

use super::walk::Input;
use crate::table::is_number;
use crate::{Error, NamedGraph, Remedy, Result, message, stem};

/// What BIDS calls the tables beside its data: alone, or after entities such as `sub-01_`.
const WHOLE_NAMES: [&str; 4] = ["participants", "samples", "descriptions", "dseg"];
const SUFFIXES: [&str; 13] = [
    "scans",
    "sessions",
    "events",
    "channels",
    "electrodes",
    "dseg",
    "probseg",
    "nodeindices",
    "descriptions",
    "design",
    "motion",
    "outliers",
    "coverage",
];

/// Whether BIDS gives this name, a path within a folder, to a table that is no graph.
pub(super) fn has_bids_name(path: &Path) -> bool {
    let (name, is_tsv) = (stem(path), crate::Format::from_path(path) == Some(crate::Format::Tsv));
    let is_entity = |word: &str| {
        word.split_once('-').is_some_and(|(key, _)| key.chars().all(char::is_alphabetic))
    };
    let is_described = name.rsplit_once('_').is_some_and(|(entities, suffix)| {
        entities.split('_').all(is_entity)
            && (SUFFIXES.contains(&suffix) || entities.ends_with("desc-confounds"))
    });
    name == WHOLE_NAMES[0]
        || is_tsv
            && (WHOLE_NAMES.contains(&&*name) || is_described || path.starts_with("phenotype"))
}

/// Finds a table of any other name that passed for an edge list, with the other files as its nodes.
pub(super) struct Suspects<'a> {
    id_words: HashSet<String>,
    inputs: usize,
    found: Vec<&'a Input>,
}

impl<'a> Suspects<'a> {
    pub fn among(inputs: &[Input]) -> Self {
        let id_words = inputs.iter().flat_map(|input| words(&input.id)).collect();
        Self { id_words, inputs: inputs.len(), found: Vec::new() }
    }

    pub fn observe(&mut self, input: &'a Input, graph: &NamedGraph) {
        let names_a_file = |node: &&String| {
            let name = stem(node);
            !name.is_empty() && words(&name).all(|word| self.id_words.contains(&word))
        };
        let nodes = || graph.nodes.iter();
        // A header that passed for an edge puts two nodes before the first file's.
        let starts_so = || nodes().take(3).any(|node| names_a_file(&node));
        // Numbered nodes coincide with numbered files.
        if input.unasked.is_some() && starts_so() && !nodes().all(|node| is_number(node)) {
            let count = nodes().filter(names_a_file).count();
            self.found.extend((count > 1 && 3 * count >= graph.nodes.len()).then_some(input));
        }
    }

    /// Fails on such a table, unless most files are so, as in a folder of ego networks.
    pub fn check(&self) -> Result<()> {
        let Some(input) = self.found.first().filter(|_| 2 * self.found.len() < self.inputs) else {
            return Ok(());
        };
        let path = globset::escape(input.unasked.as_deref().unwrap_or_default());
        let remedy = message![
            Remedy::set("exclude", path),
            ", or with ",
            Remedy::Option("include"),
            " to read it"
        ];
        let doubt = "its rows name the other files, so it may describe them and be no graph";
        Err(Error::ambiguous(doubt, remedy).in_file(input.source.name()))
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase)
}
