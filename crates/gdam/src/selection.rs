//! Choosing stored graphs by their IDs.

use gdam_store::{Error as StoreError, Store};
use globset::Glob;

use crate::Result;

/// The indices of the graphs that `patterns` name: each pattern's in the store's order, and none
/// twice. A pattern is the ID of a stored graph or, if there is no such graph, a glob.
///
/// With `each_must_match`, one that names nothing is an error.
pub(crate) fn select(
    store: &Store,
    patterns: &[impl AsRef<str>],
    each_must_match: bool,
) -> Result<Vec<usize>> {
    let mut chosen = Vec::new();
    for pattern in patterns.iter().map(AsRef::as_ref) {
        let before = chosen.len();
        if let Some(index) = store.find(pattern)? {
            chosen.push(index);
        } else if let Some(glob) = as_glob(pattern) {
            let matcher = glob.compile_matcher();
            for index in store.indices()? {
                chosen.extend(matcher.is_match(store.id(index)?).then_some(index));
            }
        }
        if each_must_match && chosen.len() == before {
            return Err(StoreError::UnknownId { id: pattern.to_owned() }.into());
        }
    }
    let mut taken = foldhash::HashSet::default();
    chosen.retain(|&index| taken.insert(index));
    Ok(chosen)
}

fn as_glob(pattern: &str) -> Option<Glob> {
    Glob::new(pattern).ok().filter(|_| pattern.contains(['*', '?', '[', '{']))
}
