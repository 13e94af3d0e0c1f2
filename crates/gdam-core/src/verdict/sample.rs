//! The bounded part of a store that a calibration works on.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{Graphs, HIDDEN, Index, Laplacian, Result, View};

/// The most graphs that are held out, and the fewest that large graphs bring this down to.
const HELD_OUT: (usize, usize) = (640, 128);
/// Between those, as many as have this many edges.
const EDGES: usize = 1 << 21;
/// A label keeps up to this many graphs even if other labels must go, so that it has a spread.
const REPEATS: usize = 4;
/// For each graph held out, this many are searched for its neighbours.
const SEARCHED: usize = 32;

/// Some of the graphs of a view, numbered afresh.
pub(super) struct Sample<'a> {
    whole: View<'a>,
    indices: Vec<usize>,
    pub labels: Vec<usize>,
    /// The first graphs, which are held out in turn: whole labels, one after another. The others
    /// are the nearest to them in the rest of the store, which so shows its clusters.
    pub held_out: usize,
    /// The mean number of edges of a graph.
    pub edges: usize,
}

impl<'a> Sample<'a> {
    pub fn new(index: &Index<'a>, random: &mut ChaCha8Rng) -> Result<Self> {
        let whole = index.view();
        let mut drawn = whole.visible().sample(random, SEARCHED * HELD_OUT.0);
        drawn.shuffle(random);
        let sizes = drawn.iter().take(HELD_OUT.1).map(|&at| Ok(whole.graph(at)?.edge_count()));
        let edges = sizes.sum::<Result<usize>>()?.div_ceil(drawn.len().min(HELD_OUT.1));
        let wanted = (EDGES / edges.max(1)).clamp(HELD_OUT.1, HELD_OUT.0);

        let mut indices = some_labels(whole, &drawn, wanted);
        let held_out = indices.len();
        let taken: BTreeSet<usize> = indices.iter().map(|&at| whole.labels[at]).collect();
        drawn.retain(|&at| !taken.contains(&whole.labels[at]));
        drawn.truncate(SEARCHED * wanted);
        if !drawn.is_empty() {
            indices.extend(neighbours(index, &indices, &drawn)?);
        }
        let labels = indices.iter().map(|&at| whole.labels[at]).collect();
        Ok(Self { whole, indices, labels, held_out, edges })
    }

    /// The sample under `labels`.
    pub fn view<'b>(&'b self, labels: &'b [usize]) -> View<'b> {
        View { graphs: self, labels, progress: self.whole.progress }
    }

    /// The graphs that are held out, a label at a time.
    pub fn groups(&self) -> impl Iterator<Item = &[usize]> {
        self.labels[..self.held_out].chunk_by(|a, b| a == b)
    }
}

impl Graphs for Sample<'_> {
    fn node_count(&self) -> usize {
        self.whole.node_count()
    }

    fn live_node_count(&self) -> usize {
        self.whole.graphs.live_node_count()
    }

    fn is_directed(&self) -> bool {
        self.whole.graphs.is_directed()
    }

    fn graph(&self, index: usize) -> Result<Cow<'_, Laplacian>> {
        self.whole.graph(self.indices[index])
    }
}

/// About `wanted` graphs, or all if there are no more, by label in the order that they were `drawn`.
fn some_labels(whole: View, drawn: &[usize], wanted: usize) -> Vec<usize> {
    let mut places = foldhash::HashMap::default();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &at in drawn {
        let place = *places.entry(whole.labels[at]).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(at);
    }
    // Where a label's other graphs were not drawn, they are still needed for its spread.
    if drawn.len() < whole.visible().count() {
        for at in whole.visible() {
            let group = places.get(&whole.labels[at]).map(|&place| &mut groups[place]);
            if let Some(group) = group.filter(|group| group.len() < REPEATS && !group.contains(&at))
            {
                group.push(at);
            }
        }
    }
    let total = |each: usize| groups.iter().map(|group| group.len().min(each)).sum::<usize>();
    let each =
        (REPEATS..wanted).collect::<Vec<_>>().partition_point(|&each| total(each + 1) <= wanted);
    groups
        .iter()
        .flat_map(|group| group.iter().take(REPEATS + each))
        .copied()
        .take(wanted)
        .collect()
}

/// The first match and the rival, among the graphs of `rest`, of each graph in `asking`.
fn neighbours(index: &Index, asking: &[usize], rest: &[usize]) -> Result<BTreeSet<usize>> {
    let whole = index.view();
    let mut labels = vec![HIDDEN; whole.labels.len()];
    rest.iter().for_each(|&at| labels[at] = whole.labels[at]);
    let queries = asking.iter().map(|&at| whole.graph(at)).collect::<Result<Vec<_>>>()?;
    let found = index.with_labels(&labels)?.contenders(&queries)?.into_iter();
    Ok(found
        .flat_map(|found| [Some(found.first), found.rival])
        .flatten()
        .map(|n| n.index)
        .collect())
}
