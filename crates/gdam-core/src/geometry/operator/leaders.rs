//! The nearest memories so far, and how far a search must still look.

use std::collections::BinaryHeap;

use super::{Need, Neighbour};

/// The distances beyond which a memory is not needed. They only shrink.
#[derive(Clone, Copy)]
pub(super) struct Cutoffs {
    /// For any memory.
    radius: f64,
    /// For one that is not of the nearest memory's label.
    rival: f64,
    nearest: Option<Neighbour>,
}

impl Cutoffs {
    pub fn widest(&self) -> f64 {
        self.radius.max(self.rival)
    }

    pub fn of(&self, index: usize, need: &Need) -> f64 {
        match (need.rival, self.nearest) {
            (Some(labels), Some(nearest)) if labels[index] == labels[nearest.index] => self.radius,
            _ => self.widest(),
        }
    }
}

/// The nearest memories measured so far.
pub(super) struct Leaders {
    /// The bits of the `top` smallest distances.
    top: BinaryHeap<u64>,
    pub cutoffs: Cutoffs,
}

impl Leaders {
    /// `known` is a memory whose distance needs no measuring.
    pub fn new(need: &Need, known: Option<Neighbour>) -> Self {
        let rival = if need.rival.is_some() { f64::INFINITY } else { 0.0 };
        let cutoffs = Cutoffs { radius: f64::INFINITY, rival, nearest: None };
        let mut leaders = Self { top: BinaryHeap::new(), cutoffs };
        known.into_iter().for_each(|neighbour| leaders.admit(neighbour, need));
        leaders
    }

    pub fn admit(&mut self, new: Neighbour, need: &Need) {
        let old = self.cutoffs.nearest.unwrap_or(new);
        let (nearest, other) = if new.distance < old.distance { (new, old) } else { (old, new) };
        self.cutoffs.nearest = Some(nearest);
        if need.rival.is_some_and(|labels| labels[nearest.index] != labels[other.index]) {
            self.cutoffs.rival = self.cutoffs.rival.min(other.distance);
        }
        self.top.push(new.distance.to_bits());
        if self.top.len() > need.top {
            self.top.pop();
        }
        if let Some(&last) = self.top.peek().filter(|_| self.top.len() == need.top) {
            self.cutoffs.radius = need.radius(nearest.distance, f64::from_bits(last));
        }
    }
}
