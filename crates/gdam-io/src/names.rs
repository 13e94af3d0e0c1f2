//! The names of nodes.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashSet, HashSetExt};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Result;
use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_NODES};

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

pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}
