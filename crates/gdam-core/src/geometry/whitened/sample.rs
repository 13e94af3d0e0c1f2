//! The graphs that a fit learns from.

use foldhash::HashSet;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::labels::Groups;
use crate::{Laplacian, Result, View};

const MOST_GRAPHS: usize = 1_000;
/// A sample holds at most this many values, unless that leaves fewer than `FEWEST_GRAPHS`.
const MOST_VALUES: usize = 1 << 25;
const FEWEST_GRAPHS: usize = 16;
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
    /// A seeded sample, of graphs that take `values` each. A small store is taken whole.
    pub fn draw(view: View<'a>, values: usize) -> Self {
        let size = (MOST_VALUES / values.max(1)).clamp(FEWEST_GRAPHS, MOST_GRAPHS);
        let visible: Vec<usize> = view.visible().collect();
        if visible.len() <= size {
            return Self { view, indices: visible, is_partial: false };
        }
        let (groups, mut drawn) = (Groups::new(view.labels), HashSet::default());
        for at in rand::seq::index::sample(&mut ChaCha8Rng::seed_from_u64(0), visible.len(), size) {
            let members = groups.of(visible[at]).map_or(&visible[at..=at], |g| groups.members(g));
            let (before, from) = members.split_at(members.partition_point(|&m| m < visible[at]));
            drawn.extend(from.iter().chain(before).take(TOGETHER.min(size - drawn.len())).copied());
        }
        let mut indices: Vec<usize> = drawn.into_iter().collect();
        indices.sort_unstable();
        Self { view, indices, is_partial: true }
    }

    /// At most `size` of these, evenly spaced.
    pub fn thinned(&self, size: usize) -> Self {
        let indices: Vec<usize> = evenly_spaced(&self.indices, size).collect();
        Self { is_partial: self.is_partial || indices.len() < self.len(), indices, ..*self }
    }

    /// At most `size` visible graphs, evenly spaced, whatever their labels.
    pub fn glance(view: View<'a>, size: usize) -> Self {
        Self { view, indices: view.visible().collect(), is_partial: false }.thinned(size)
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

pub(super) fn evenly_spaced(all: &[usize], most: usize) -> impl ExactSizeIterator<Item = usize> {
    let count = all.len().min(most);
    (0..count).map(move |k| if count == all.len() { all[k] } else { all[k * all.len() / count] })
}

/// The value that `share` of the `values` lie below, of which there must be one.
pub(super) fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let place = ((values.len() - 1) as f32 * share).round() as usize;
    *values.select_nth_unstable_by(place, f32::total_cmp).1
}
