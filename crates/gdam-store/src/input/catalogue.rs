//! Tables that come with a folder and describe its graphs, such as `participants.tsv`.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use gdam_io::{read_first_cells, stem};

use super::File;
use super::walk::Input;
use crate::Result;

/// The places of the tables whose rows start with the names of other files, and never with one of
/// their nodes. It does not matter whether such a table could be read as a graph.
pub(super) fn find(inputs: &[Input], files: &[Result<File>]) -> Vec<usize> {
    let nodes = |place: usize| {
        let first_graph = files[place].iter().flat_map(|file| file.0.first());
        first_graph.flat_map(|entry| entry.graph.nodes.iter().map(String::as_str))
    };
    let unasked = || (0..inputs.len()).filter(|&place| inputs[place].came_unasked);
    let mut files_with: HashMap<&str, usize> = HashMap::default();
    unasked().flat_map(nodes).for_each(|node| *files_with.entry(node).or_default() += 1);

    let id_words: HashSet<_> = inputs.iter().flat_map(|input| words(&input.id)).collect();
    let names_a_file =
        |name: &str| words(&stem(Path::new(name))).all(|word| id_words.contains(&word));
    // Numbered nodes coincide with numbered files, so a number counts only if one file has it.
    files_with
        .retain(|node, count| (*count == 1 || node.parse::<f64>().is_err()) && names_a_file(node));
    let is_suspect = |&place: &usize| {
        files[place].is_err()
            || nodes(place).filter(|node| files_with.contains_key(node)).count() > 1
    };
    let (mut suspects, graphs): (Vec<_>, Vec<_>) = unasked().partition(is_suspect);
    // Where most graphs name other files, as in a folder of ego networks, that means nothing.
    if graphs.len() < suspects.iter().filter(|&&place| files[place].is_ok()).count().max(2) {
        return Vec::new();
    }
    let known: HashSet<_> = graphs.into_iter().flat_map(nodes).collect();
    suspects.retain(|&place| {
        read_first_cells(&inputs[place].source).is_ok_and(|cells| {
            let distinct: HashSet<_> = cells.iter().map(String::as_str).collect();
            distinct.is_disjoint(&known) && distinct.iter().filter(|c| names_a_file(c)).count() > 1
        })
    });
    suspects
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase)
}
