//! Checking all of a file.

use std::path::Path;

use gdam_core::Progress;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::commit::{Commit, UNHASHED_BYTES};
use super::{Opened, Snapshot};
use crate::contents::Contents;
use crate::part::STRIDE_BYTES;
use crate::segment::{Key, Table};
use crate::{Error, Result, Store};

impl Store {
    /// Opens the store at `path`, and checks every byte that has been committed to it, those of
    /// earlier snapshots too. Then it checks that every graph and every name can be read.
    pub fn verify(path: impl AsRef<Path>, progress: &Progress) -> Result<Self> {
        let opened = Opened::at(path.as_ref())?;
        let store = opened.latest()?;
        let contents = store.contents();
        contents.parts().try_for_each(|part| part.whole(progress).map(drop))?;
        if !opened.header.is_format_1 {
            opened.verify_commits(progress)?;
        }
        if let Some(rule) = broken_rule(&store, progress)? {
            return Err(Error::damaged(&opened.name, rule));
        }
        if !opened.header.is_intact {
            let reason = "its header has a fault that loses nothing, and that a compaction mends";
            return Err(Error::damaged(&opened.name, reason));
        }
        Ok(store)
    }
}

impl Opened<'_> {
    /// From the last back to the first. Each starts before it ends, so this comes to an end.
    fn verify_commits(&self, progress: &Progress) -> Result<()> {
        let damaged = |end| {
            let reason =
                format!("the commit that ends at offset {end} does not match its checksum");
            Error::damaged(&self.name, reason)
        };
        let commit_at = |end| Commit::ending_at(&self.bytes, end).ok_or_else(|| damaged(end));
        let mut end = self.header.latest.end;
        while end > Snapshot::START.end {
            let Commit { snapshot, start, .. } = commit_at(end)?;
            let is_first = start == Snapshot::START.end;
            let before = if is_first { Snapshot::START } else { commit_at(start)?.snapshot };
            let mut digest = Xxh3::with_seed(before.digest);
            for stride in
                self.bytes[start as usize..end as usize - UNHASHED_BYTES].chunks(STRIDE_BYTES)
            {
                progress.check()?;
                digest.update(stride);
            }
            if digest.digest() != snapshot.digest {
                return Err(damaged(end));
            }
            end = start;
        }
        Ok(())
    }
}

/// What no checksum can tell: whether the writer kept a store's rules.
fn broken_rule(store: &Store, progress: &Progress) -> Result<Option<&'static str>> {
    let (contents, indices) = (store.contents(), store.indices()?);
    progress.expect(indices.len());
    let read = |&index: &usize| {
        progress.advance(1)?;
        let segment = contents.segment(Table::Ids, index)?;
        segment.node_numbers(segment.record(index)?.node_list)?;
        let is_lost = store.find(store.id(index)?)? != Some(index);
        Ok([is_lost, store.graph(index)?.is_signed()].map(usize::from))
    };
    let sums: Result<_> =
        indices.par_iter().map(read).try_reduce(|| [0; 2], |a, b| Ok([a[0] + b[0], a[1] + b[1]]));
    let [lost, signed] = sums?;
    if let Some((fit, _)) = contents.model()? {
        contents.rows(fit, progress)?;
    }
    let rules = [
        (lost == 0, "a graph cannot be found by its ID"),
        (signed == contents.signed, "its count of signed graphs is wrong"),
        (finds_all(contents, Table::Labels)?, "a label cannot be found by its name"),
        (finds_all(contents, Table::Nodes)?, "a node cannot be found by its name"),
    ];
    Ok(rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule))
}

fn finds_all(contents: &Contents, table: Table) -> Result<bool> {
    for number in 0..contents.counts().of(table) {
        if contents.number(table, Key::new(contents.name(table, number)?))? != Some(number) {
            return Ok(false);
        }
    }
    Ok(true)
}
