//! What the distance between two graphs is. Everything else here only spares measuring it.

use super::row::Head;
use crate::norm::{Anchor, Scaled};
use crate::{Geometry, Laplacian, Norm, Result, Solver, View};

/// What a geometry multiplies the weights of a view's graphs by.
#[derive(Clone, Copy)]
pub(super) struct Scaling {
    pub geometry: Geometry,
    /// The nodes that only hidden graphs name. They must not change a distance.
    dead_nodes: usize,
    /// The total weight of a scaled graph that has seen every node, if that is fixed.
    whole_weight: Option<f64>,
}

impl Scaling {
    pub fn new(view: View, geometry: Geometry) -> Self {
        let live = view.graphs.live_node_count();
        let weight_per_node = if view.graphs.is_directed() { 1.0 } else { 0.5 };
        let whole_weight = geometry.ignores_units().then_some(weight_per_node * live as f64);
        Self { geometry, dead_nodes: view.node_count().saturating_sub(live), whole_weight }
    }

    /// What is left of [`Geometry::scale_of`] without the dead nodes.
    pub fn live_share(&self, graph: &Laplacian) -> f64 {
        match graph.seen_count() {
            seen if self.geometry.ignores_units() && seen > self.dead_nodes => {
                (seen - self.dead_nodes) as f64 / seen as f64
            }
            _ => 1.0,
        }
    }

    pub fn of(&self, graph: &Laplacian) -> Result<f64> {
        Ok(self.geometry.scale_of(graph)? * self.live_share(graph))
    }

    /// The strength of a whole graph's row, at its scale.
    #[inline(always)]
    pub fn strength(&self, Head { strength, total_weight, .. }: Head) -> f64 {
        let whole = self.whole_weight.filter(|_| total_weight > 0.0);
        whole.map_or(strength, |whole| whole * (strength / total_weight))
    }

    /// From one stored graph to some others.
    pub fn distances(self, view: View, from: usize, to: &[usize]) -> Result<Vec<f64>> {
        let graph = view.graph(from)?;
        let (scale, cover) = (self.of(&graph)?, graph.cover()?);
        let mut measure = Measure::new(view, self, &graph, Scaled { graph: &cover, scale });
        to.iter().map(|&index| Ok(measure.distance(index, Solver::Fast)?.value)).collect()
    }
}

/// Distances from one state to stored graphs, on the nodes that both have seen.
pub(super) struct Measure<'a> {
    view: View<'a>,
    scaling: Scaling,
    state: &'a Laplacian,
    anchor: Anchor<'a>,
}

impl<'a> Measure<'a> {
    /// `cover` is that of `state`, at the state's scale.
    pub fn new(view: View<'a>, scaling: Scaling, state: &'a Laplacian, cover: Scaled<'a>) -> Self {
        Self { view, scaling, state, anchor: Anchor::new(cover).watched_by(view.progress) }
    }

    pub fn distance(&mut self, index: usize, solver: Solver) -> Result<Norm> {
        self.with_pair(&*self.view.graph(index)?, |anchor, memory| anchor.distance(memory, solver))
    }

    /// `None` if the distance turns out to be above `cutoff`.
    pub fn distance_within(&mut self, memory: &Laplacian, cutoff: f64) -> Result<Option<Norm>> {
        self.with_pair(memory, |anchor, memory| anchor.distance_within(memory, cutoff))
    }

    fn with_pair<T>(
        &mut self,
        memory: &Laplacian,
        measure: impl FnOnce(&mut Anchor, Scaled) -> Result<T>,
    ) -> Result<T> {
        if memory.unseen() != self.state.unseen() {
            let (state, memory) = (self.state.seen_by(memory)?, memory.seen_by(self.state)?);
            // Without a pair of nodes in common the two would be equal, so they are compared whole.
            if state.seen_count() >= 2 + self.scaling.dead_nodes {
                let own = Scaled { graph: &*state.cover()?, scale: self.scaling.of(&state)? };
                let other = Scaled { graph: &*memory.cover()?, scale: self.scaling.of(&memory)? };
                return measure(&mut Anchor::new(own).watched_by(self.view.progress), other);
            }
        }
        let scale = self.scaling.of(memory)?;
        measure(&mut self.anchor, Scaled { graph: &*memory.cover()?, scale })
    }
}
