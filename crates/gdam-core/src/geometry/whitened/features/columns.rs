//! A fixed number of columns for any pairs of nodes.
//!
//! The pairs that the sample uses have one each. The rest, such as those of nodes that come later
//! or of very large graphs, are hashed into spare columns with a random sign, which keeps inner
//! products right on average.

use std::cmp::Reverse;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::geometry::whitened::sample::Sample;
use crate::laplacian::pair_key;

/// Above this many nodes every pair is hashed, as a table of them would be too large.
const MOST_LISTED_NODES: usize = 2_048;
/// There may be two columns for each edge of an average graph, within these limits.
const MOST_COLUMNS: (usize, usize) = (1 << 13, 1 << 20);
const FEWEST_SPARE: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct Columns {
    /// Listed pairs have their nodes below this.
    nodes: usize,
    /// The pair of each of the first columns, ascending.
    listed: Vec<[u32; 2]>,
    spare: usize,
    /// For each pair of nodes, its column plus 1, or else 0.
    #[serde(skip)]
    table: OnceLock<Vec<u32>>,
}

impl Columns {
    /// The most columns that graphs of this many `edges` get.
    pub fn budget(edges: usize) -> usize {
        (2 * edges).clamp(MOST_COLUMNS.0, MOST_COLUMNS.1)
    }

    pub fn fit(sample: &Sample, budget: usize) -> Result<Self> {
        let nodes = sample.view.node_count();
        if nodes > MOST_LISTED_NODES {
            return Ok(Self {
                nodes: 0,
                listed: Vec::new(),
                spare: budget,
                table: OnceLock::new(),
            });
        }
        let mut counts = vec![0_u32; nodes * nodes];
        let count = |pairs: Vec<[u32; 2]>| {
            pairs.into_iter().for_each(|[u, v]| counts[u as usize * nodes + v as usize] += 1);
        };
        sample.fold(|graph| graph.pairs().to_vec(), count)?;
        let mut used: Vec<usize> = (0..counts.len()).filter(|&at| counts[at] > 0).collect();
        // Pairs that were met once tell how many more the graphs outside the sample have.
        let once = used.iter().filter(|&&at| sample.is_partial && counts[at] == 1).count();
        let mut spare = FEWEST_SPARE + once;
        if used.len() > budget {
            used.sort_by_key(|&at| Reverse(counts[at]));
            used.truncate(budget / 2);
            used.sort_unstable();
            spare = budget / 2;
        }
        let listed = used.into_iter().map(|at| [(at / nodes) as u32, (at % nodes) as u32]);
        Ok(Self { nodes, listed: listed.collect(), spare, table: OnceLock::new() })
    }

    pub fn is_consistent(&self) -> bool {
        self.nodes <= MOST_LISTED_NODES
            && (FEWEST_SPARE..=2 * MOST_COLUMNS.1).contains(&self.spare)
            && self.listed.as_flattened().iter().all(|&node| (node as usize) < self.nodes)
    }

    pub fn width(&self) -> usize {
        self.listed.len() + self.spare
    }

    pub fn nodes(&self) -> usize {
        self.nodes
    }

    pub fn listed(&self) -> &[[u32; 2]] {
        &self.listed
    }

    /// Finds the column of a listed pair.
    pub fn finder(&self) -> impl Fn([u32; 2]) -> Option<usize> {
        let nodes = self.nodes;
        let table = &self.table.get_or_init(|| {
            let mut table = vec![0; nodes * nodes];
            for (&[u, v], number) in self.listed.iter().zip(1..) {
                table[u as usize * nodes + v as usize] = number;
            }
            table
        })[..];
        move |[u, v]| {
            let at = ((v as usize) < nodes).then(|| u as usize * nodes + v as usize)?;
            (*table.get(at)? as usize).checked_sub(1)
        }
    }

    /// The column and the sign of a pair that is not listed.
    pub fn hashed(&self, pair: [u32; 2]) -> (usize, f32) {
        let mix = |key: u64| (key ^ (key >> 31)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = mix(mix(mix(pair_key(pair))));
        let spare = ((hash >> 32) * (self.spare as u64 - 1)) >> 32;
        (self.listed.len() + spare as usize, if hash & (1 << 31) == 0 { 1.0 } else { -1.0 })
    }

    /// The one column that no pair has. A graph with no edges is a 1 in it.
    pub fn of_emptiness(&self) -> usize {
        self.width() - 1
    }
}
