//! The nodes that a store shows: those that its graphs name, sorted by name.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::Result;
use crate::contents::Contents;
use crate::segment::Table;

/// The order in which a store shows its nodes: by name, with 2 before 10 and n2 before n10.
pub fn node_order(a: &str, b: &str) -> Ordering {
    fn key(name: &str) -> (&str, usize, &str) {
        (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len(), name)
    }
    key(a).cmp(&key(b))
}

/// The nodes that only removed graphs name, ascending. They keep their numbers until a compaction.
pub fn dead_nodes(contents: &Contents) -> Result<Vec<usize>> {
    if contents.counts().removed == 0 {
        return Ok(Vec::new());
    }
    let removed = contents.removals()?;
    let (mut named, mut unnamed) = (vec![false; contents.node_count()], contents.node_count());
    for segment in &contents.segments {
        let mut is_counted = vec![false; segment.numbers(Table::NodeLists).len()];
        for index in segment.indices().filter(|&index| !removed[index]) {
            let list = segment.record(index)?.node_list;
            if !std::mem::replace(&mut is_counted[list], true) {
                for node in segment.node_numbers(list)? {
                    unnamed -= usize::from(!std::mem::replace(&mut named[node], true));
                }
            }
            if unnamed == 0 {
                return Ok(Vec::new());
            }
        }
    }
    Ok((0..named.len()).filter(|&node| !named[node]).collect())
}

/// The nodes that are not dead, in [`node_order`].
pub struct Shown {
    pub names: Arc<[String]>,
    /// The place in `names` of each of the store's numbers.
    pub places: Vec<Option<usize>>,
}

impl Shown {
    pub fn new(contents: &Contents, dead: &[usize]) -> Result<Self> {
        let live = (0..contents.node_count()).filter(|node| dead.binary_search(node).is_err());
        let named = live.map(|node| Ok((contents.name(Table::Nodes, node)?, node)));
        let mut nodes = named.collect::<Result<Vec<_>>>()?;
        nodes.sort_by(|a, b| node_order(a.0, b.0));
        let mut places = vec![None; contents.node_count()];
        nodes.iter().enumerate().for_each(|(place, &(_, node))| places[node] = Some(place));
        Ok(Self { names: nodes.into_iter().map(|(name, _)| name.to_owned()).collect(), places })
    }

    /// Whether each node is shown at its own number.
    pub fn keeps_numbers(&self) -> bool {
        self.places.iter().enumerate().all(|(node, &place)| place == Some(node))
    }
}
