//! Finding the memories that matter to a state, and only those.

/// A memory and how far it is from a query.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Neighbour {
    /// The memory's place among the stored graphs.
    pub index: usize,
    /// The distance, in the memory's geometry.
    pub distance: f64,
}

/// Which memories a search must return.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Need<'a> {
    /// This many nearest ones, at least one.
    pub top: usize,
    /// Every one with d² ≤ nearest² + reach², which are those that hold Gibbs weight.
    pub reach: f64,
    /// The nearest one whose label differs from that of the nearest, if labels are given.
    pub rival: Option<&'a [usize]>,
}

impl Need<'_> {
    pub fn within(reach: f64) -> Self {
        Self { top: 1, reach, rival: None }
    }

    pub fn radius(&self, nearest: f64, last_of_top: f64) -> f64 {
        last_of_top.max(nearest.hypot(self.reach))
    }

    /// Picks what is needed from candidates that include all of it. What else they include does
    /// not change the result, so neither do the bounds or the threads that chose them.
    ///
    /// Equal distances are ordered by `tie_break`, then by index.
    pub fn select(
        &self,
        mut candidates: Vec<Neighbour>,
        tie_break: impl Fn(usize) -> f64,
    ) -> Found {
        let order = |a: &Neighbour, b: &Neighbour| {
            let tie = || tie_break(a.index).total_cmp(&tie_break(b.index));
            a.distance.total_cmp(&b.distance).then_with(tie).then(a.index.cmp(&b.index))
        };
        let last = self.top.min(candidates.len()) - 1;
        let (ahead, &mut last_of_top, _) = candidates.select_nth_unstable_by(last, order);
        let nearest = ahead.iter().copied().min_by(order).unwrap_or(last_of_top);
        let rival = self.rival.and_then(|labels| {
            let others = candidates.iter().filter(|c| labels[c.index] != labels[nearest.index]);
            others.copied().min_by(order)
        });
        let radius = self.radius(nearest.distance, last_of_top.distance);
        candidates.retain(|candidate| candidate.distance <= radius);
        candidates.sort_unstable_by(order);
        Found {
            neighbours: candidates,
            rival,
            distance_error: 0.0,
            is_metric: false,
            is_fallback: false,
        }
    }
}

/// The answer to a [`Need`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Found {
    /// Nearest first, and never empty. Every memory left out is farther than all of these.
    pub neighbours: Vec<Neighbour>,
    pub rival: Option<Neighbour>,
    /// The largest [`Norm::error`](crate::Norm::error) among the neighbours.
    pub distance_error: f64,
    /// Whether all distances were over the same nodes, and obey the triangle inequality.
    pub is_metric: bool,
    /// Whether the geometry measured in another way than for a stored graph, as the query is damaged.
    pub is_fallback: bool,
}

impl Found {
    pub fn nearest(&self) -> Neighbour {
        self.neighbours[0]
    }
}
