//! The names of nodes.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet, HashSetExt};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_NODES};
use crate::{NamedGraph, Result};

/// The names `0` … `count − 1`, which the nodes of an unlabelled matrix have.
///
/// Fails above [`MAX_NODES`].
pub fn numbered_nodes(count: usize) -> Result<Arc<[String]>> {
    limits::check("nodes", count as u128, MAX_NODES)?;
    Ok((0..count).map(|node| node.to_string()).collect())
}

/// Names as every reader gives them: in Unicode's composed form, so that an accent matches however
/// it was typed.
///
/// Fails on a name that is there twice, or above [`MAX_NODES`].
pub fn named_nodes<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Result<Arc<[String]>> {
    let names: Arc<[String]> =
        names.into_iter().map(|name| composed(name.as_ref()).into()).collect();
    let mut seen = HashSet::with_capacity(limits::check("nodes", names.len() as u128, MAX_NODES)?);
    if let Some(name) = names.iter().find(|name| !seen.insert(name.as_str())) {
        refuse!("the name {} is there twice, but each node needs its own", excerpt(name));
    }
    drop(seen);
    Ok(names)
}

/// Sorts names in an order that depends on them alone, with 2 before 10 and n2 before n10.
pub fn natural_key(name: &str) -> impl Ord + use<'_> {
    (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len(), name)
}

/// The graphs over the union of their nodes, in the order of [`natural_key`].
pub fn align(graphs: Vec<NamedGraph>) -> Result<Vec<NamedGraph>> {
    let mut lists: Vec<_> = graphs.iter().map(|graph| &graph.nodes).collect();
    lists.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let distinct: HashSet<&String> = lists.into_iter().flat_map(|list| list.iter()).collect();
    let mut names: Vec<_> = distinct.into_iter().cloned().collect();
    names.sort_unstable_by(|a, b| natural_key(a).cmp(&natural_key(b)));
    let nodes: Arc<[String]> = names.into();
    let places: HashMap<_, _> = nodes.iter().zip(0..).collect();
    let renumber = |NamedGraph { nodes: own, mut laplacian }: NamedGraph| {
        if own != nodes {
            let places: Vec<_> = own.iter().map(|name| places.get(name).copied()).collect();
            laplacian = laplacian.renumbered(nodes.len(), &places)?;
        }
        Ok(NamedGraph { nodes: nodes.clone(), laplacian })
    };
    graphs.into_iter().map(renumber).collect()
}

pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}
