//! One query's distances, measured in the order of their lower bounds until the rest cannot matter.

use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::ascending::Ascending;
use super::kept::{Comparison, Loss, SHORTLIST_REACH};
use super::{Answer, Search};
use crate::geometry::whitened::ROUNDING;
use crate::geometry::whitened::numbers::update;

use crate::geometry::{Found, Need, Neighbour};
use crate::{Error, HIDDEN, Laplacian, Result};

/// Rows cannot resolve a smaller 1 − cos, so such graphs are compared edge by edge.
pub const RESOLUTION: f32 = 1e-4;
/// A query within this shape distance of a stored graph is a copy of it.
const COPY: f64 = 0.01;
/// A label's mean is that of at most this many of its graphs.
const LABEL_GRAPHS: usize = 32;
/// The least 1 − cos that counts, where a length is only estimated: with a label's mean, and with
/// a graph on the nodes that the query has seen.
const LEAST_ESTIMATE: f32 = 0.02;

pub struct Query<'a> {
    search: &'a Search<'a>,
    graph: &'a Laplacian,
    probe: &'a [f32],
    /// The graphs not yet measured, by a lower bound on (d²/2)³.
    waiting: Ascending,
    measured: Vec<Neighbour>,
    cosines: HashMap<usize, f32>,
    /// The graphs that equal the query, in its units too.
    equals: Vec<usize>,
    is_copy: bool,
}

impl<'a> Query<'a> {
    /// `bounds` holds the most that the cosine with each graph can be.
    pub fn new(
        search: &'a Search<'a>,
        graph: &'a Laplacian,
        probe: &'a [f32],
        mut bounds: Vec<f32>,
    ) -> Self {
        let mut of_labels = bounds.clone();
        for members in search.groups.iter() {
            let bound = search.with_label(members, |member| bounds[member]);
            members.iter().for_each(|&member| of_labels[member] = bound);
        }
        update(&mut bounds, &of_labels, |own, label| {
            if 1.0 - own > RESOLUTION { (1.0 - own) * (1.0 - label).powi(2) } else { 0.0 }
        });
        let hide =
            |key: f32, label| if label == HIDDEN { f32::INFINITY } else { key.min(f32::MAX) };
        update(&mut bounds, search.stored.view.labels, hide);
        let (measured, cosines, equals) = Default::default();
        let waiting = Ascending::new(bounds);
        Self { search, graph, probe, waiting, measured, cosines, equals, is_copy: false }
    }

    /// `seen` is that of the query's features.
    pub fn answer(mut self, need: Need, seen: Option<&[f32]>) -> Result<Answer> {
        self.measure_nearest(1, f64::INFINITY)?;
        self.look_again(seen)?;
        self.measure_nearest(need.top, f64::INFINITY)?;
        let nearest = self.select(Need::within(0.0))?.nearest();
        while self.next_bound() <= nearest.distance.hypot(need.reach) && self.measure_next()? {}
        let ratio = nearest.distance / self.measure_rival(nearest.index)?.clamp(1e-300, 2.0);
        Ok(Answer { found: self.select(need)?, ratio, is_copy: self.is_copy })
    }

    /// The distance of the nearest graph whose label is not that of `nearest`, or infinity.
    fn measure_rival(&mut self, nearest: usize) -> Result<f64> {
        let labels = self.search.stored.view.labels;
        let is_rival = |index: usize| labels[index] != labels[nearest];
        let rivals = self.measured.iter().filter(|other| is_rival(other.index));
        let mut least = rivals.fold(f64::INFINITY, |least, other| least.min(other.distance));
        while self.next_bound() <= least {
            let Some(index) = self.waiting.next() else { break };
            if is_rival(index) {
                least = least.min(self.measure(index)?);
            }
        }
        Ok(least)
    }

    /// Rows come from a file, and false ones can give any number, or none.
    fn select(&self, need: Need) -> Result<Found> {
        if self.measured.is_empty() || self.measured.iter().any(|near| !near.distance.is_finite()) {
            return Err(Error::Unreadable("the rows do not belong to the graphs".into()));
        }
        let tie_break = |index| f64::from(self.equals.binary_search(&index).is_err());
        Ok(need.select(self.measured.clone(), tie_break))
    }

    fn next_bound(&self) -> f64 {
        (2.0 * f64::from(self.waiting.peek()).cbrt()).sqrt()
    }

    fn measure_next(&mut self) -> Result<bool> {
        self.waiting.next().map_or(Ok(false), |index| self.measure(index).map(|_| true))
    }

    /// Measures until the `count` nearest are known, or all that lie within `radius`.
    fn measure_nearest(&mut self, count: usize, radius: f64) -> Result<()> {
        // The bits of a distance sort as it does.
        let (mut leaders, mut counted) = (BinaryHeap::new(), 0);
        loop {
            for new in &self.measured[counted..] {
                leaders.push(new.distance.to_bits());
                if leaders.len() > count {
                    leaders.pop();
                }
            }
            counted = self.measured.len();
            let last = leaders.peek().filter(|_| leaders.len() == count);
            let cutoff = last.map_or(radius, |&bits| radius.min(f64::from_bits(bits)));
            if self.next_bound() > cutoff || !self.measure_next()? {
                return Ok(());
            }
        }
    }

    fn measure(&mut self, index: usize) -> Result<f64> {
        let search = self.search;
        search.stored.view.progress.check()?;
        let mut cosine = |index| {
            *self
                .cosines
                .entry(index)
                .or_insert_with(|| search.vector(index).times(self.probe) * search.gains[index])
        };
        let own = cosine(index);
        let label = search
            .groups
            .of(index)
            .map_or(own, |group| search.with_label(search.groups.members(group), cosine));
        let [own_gap, label_gap] =
            [own, label].map(|cosine| f64::from((1.0 - cosine).max(RESOLUTION)));
        let mut distance = (2.0 * (own_gap * label_gap * label_gap).cbrt()).sqrt();
        if 1.0 - own <= RESOLUTION {
            distance *= self.compare(index, &*search.stored.view.graph(index)?)?;
        }
        self.measured.push(Neighbour { index, distance });
        Ok(distance)
    }

    /// Compares the query with a graph edge by edge, and returns their [`closeness`].
    fn compare(&mut self, index: usize, graph: &Laplacian) -> Result<f64> {
        let gap = self.graph.shape_distance(graph)?;
        self.is_copy |= gap < COPY;
        if self.graph == graph {
            self.equals.insert(self.equals.partition_point(|&other| other < index), index);
        }
        Ok(closeness(gap))
    }

    /// Brings the contenders nearer that fit a damaged query on what it has kept. It moves no
    /// graph farther, so those outside the shortlist stay behind it.
    fn look_again(&mut self, seen: Option<&[f32]>) -> Result<()> {
        let (view, nearest) = (self.search.stored.view, self.select(Need::within(0.0))?.nearest());
        let is_partial = !self.graph.unseen().is_empty();
        let radius =
            if is_partial { f64::INFINITY } else { nearest.distance * SHORTLIST_REACH.sqrt() };
        let within = |measured: &[Neighbour], radius| {
            measured.iter().filter(|other| other.distance <= radius).count()
        };
        if nearest.distance == 0.0
            || (self.next_bound() > radius && within(&self.measured, radius) == 1)
        {
            return Ok(());
        }
        let Some(loss) = Loss::of(self.graph, &*view.graph(nearest.index)?)? else { return Ok(()) };
        self.measure_nearest(loss.shortlist, radius)?;
        let by_distance = |a: &Neighbour, b: &Neighbour| {
            a.distance.total_cmp(&b.distance).then(a.index.cmp(&b.index))
        };
        self.measured.sort_by(by_distance);
        let listed = within(&self.measured, radius).min(loss.shortlist);
        if let Some(seen) = seen.filter(|_| is_partial) {
            for Neighbour { index, distance } in &mut self.measured[..listed] {
                // The cosine with the stored graph's part on the seen nodes.
                let share = f64::from(self.search.vector(*index).share_on(seen)).max(1e-9);
                let gap = 1.0 - (1.0 - *distance * *distance / 2.0) / share.sqrt();
                *distance = distance.min((2.0 * gap.max(LEAST_ESTIMATE.into())).sqrt());
            }
            self.measured[..listed].sort_by(by_distance);
        }
        let radius = self.measured[0].distance * loss.reach.sqrt();
        let mut misfits = Vec::new();
        for at in 0..within(&self.measured[..listed], radius) {
            let (index, graph) = (self.measured[at].index, view.graph(self.measured[at].index)?);
            let Comparison { misfit, has_same_edges } = loss.compare(self.graph, &graph)?;
            let is_covered = |node: &u32| self.graph.unseen().binary_search(node).is_ok();
            if is_partial
                && has_same_edges
                && misfit < COPY
                && graph.unseen().iter().all(is_covered)
            {
                self.measured[at].distance *= self.compare(index, &*graph.seen_by(self.graph)?)?;
            }
            misfits.push(misfit);
        }
        let worst = misfits.iter().copied().fold(0.0, f64::max);
        for (contender, misfit) in self.measured.iter_mut().zip(misfits) {
            contender.distance *= (misfit / worst).powf(loss.power / 2.0);
        }
        Ok(())
    }
}

/// The factor by which graphs at this shape distance are nearer than their rows can tell.
pub fn closeness(gap: f64) -> f64 {
    if gap <= ROUNDING { 0.0 } else { (gap / COPY).min(1.0) }
}

impl Search<'_> {
    /// The cosine with the mean of a label's unit vectors, from the `cosine` with each. The mean's
    /// length is the one that labels of this size have in the sample.
    fn with_label(&self, members: &[usize], cosine: impl FnMut(usize) -> f32) -> f32 {
        let members = members.iter().copied().step_by(members.len().div_ceil(LABEL_GRAPHS));
        let (count, likeness) = (members.len() as f32, self.layout.whitening.likeness);
        let length = (count + count * (count - 1.0) * likeness).sqrt();
        (members.map(cosine).sum::<f32>() / length).min(1.0 - LEAST_ESTIMATE)
    }
}
