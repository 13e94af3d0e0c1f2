//! The edges at one node of a memory.
//!
//! Edges are listed under their smaller node, so those from earlier nodes take a scan. That is
//! cheaper than keeping a second copy of every memory.

use crate::norm::Scaled;
use crate::simd::{mask, ones, prefetch, vectorised};

#[derive(Default)]
pub(super) struct EdgeFinder {
    /// Places in the flat list of the edges' ends.
    ends: Vec<usize>,
}

impl EdgeFinder {
    /// The neighbours of `node` and the weights to them.
    pub fn edges_at(&mut self, memory: Scaled, node: usize) -> impl Iterator<Item = (usize, f64)> {
        const CHUNK: usize = 64;
        let (ends, weights) = (memory.graph.pairs().as_flattened(), memory.graph.weights());
        self.ends.clear();
        vectorised(
            #[inline(always)]
            || {
                for (start, chunk) in (0..).step_by(CHUNK).zip(ends.chunks(CHUNK)) {
                    if chunk[0] > node as u32 {
                        break;
                    }
                    for end in ones(mask(chunk, |end| end == node as u32)).map(|end| start + end) {
                        prefetch(&weights[end / 2..][..1]);
                        self.ends.push(end);
                    }
                }
            },
        );
        self.ends.iter().map(move |&end| (ends[end ^ 1] as usize, memory.scale * weights[end / 2]))
    }
}
