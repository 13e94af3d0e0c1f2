//! The graphs that a fit learns from.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::labels::Groups;
use crate::{Laplacian, Result, View};

/// A graph is drawn with others of its label, up to this many in all, to show what varies there.
const TOGETHER: usize = 4;

/// Some of a view's visible graphs.
pub(super) struct Sample<'a> {
    pub view: View<'a>,
    /// Ascending, and never empty.
    indices: Vec<usize>,
    /// Whether some visible graph is left out.
    pub is_partial: bool,
}

impl<'a> Sample<'a> {
    /// A seeded sample of at most `size`, whatever their labels. A small store is taken whole.
    pub fn draw(view: View<'a>, size: usize) -> Self {
        let visible: Vec<usize> = view.visible().collect();
        let mut indices = choose(&visible, size);
        indices.sort_unstable();
        Self { view, is_partial: indices.len() < visible.len(), indices }
    }

    /// A sample of at most the same size, of graphs that share their labels. There must be some.
    pub fn of_repeats(&self, groups: &Groups) -> Self {
        let mut drawn = BTreeSet::new();
        let repeated: Vec<usize> =
            self.view.visible().filter(|&at| groups.of(at).is_some()).collect();
        for first in choose(&repeated, self.len()) {
            let members = groups.of(first).map_or(&[][..], |group| groups.members(group));
            let (before, from) = members.split_at(members.partition_point(|&other| other < first));
            drawn.extend(
                from.iter().chain(before).take(TOGETHER.min(self.len() - drawn.len())).copied(),
            );
        }
        Self { indices: drawn.into_iter().collect(), ..*self }
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn labels(&self) -> Vec<usize> {
        self.indices.iter().map(|&index| self.view.labels[index]).collect()
    }

    /// `of` each graph, on all cores.
    pub fn map<T: Send>(&self, of: impl Fn(&Laplacian) -> T + Sync) -> Result<Vec<T>> {
        self.indices.par_iter().map(|&index| Ok(of(&*self.view.graph(index)?))).collect()
    }

    /// The same, but handed to `take` in order, so that only a few results are held at a time.
    pub fn fold<T: Send>(
        &self,
        of: impl Fn(&Laplacian) -> T + Sync,
        mut take: impl FnMut(T),
    ) -> Result<()> {
        for indices in self.indices.chunks(8 * rayon::current_num_threads()) {
            Self { indices: indices.to_vec(), ..*self }.map(&of)?.into_iter().for_each(&mut take);
        }
        Ok(())
    }
}

fn choose(all: &[usize], most: usize) -> Vec<usize> {
    all.sample(&mut ChaCha8Rng::seed_from_u64(0), most).copied().collect()
}

/// The value that `share` of the `values` lie below, of which there must be one.
pub(super) fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let place = ((values.len() - 1) as f32 * share).round() as usize;
    *values.select_nth_unstable_by(place, f32::total_cmp).1
}
