//! The questions that a [`Memory`] answers.

use super::dynamics::Dynamics;
use super::{Memory, Recall, RecallOptions};
use crate::gibbs::weigh;
use crate::search::{Found, Need};
use crate::{Error, Laplacian, Neighbour, Result, Solver, Temperature};

impl Memory {
    /// Iterates from `query` to a fixed point, with the default [`RecallOptions`].
    ///
    /// Like every query, it fails if `query` has another number of nodes than the memories.
    pub fn recall(&self, query: &Laplacian) -> Result<Recall> {
        self.recall_with(query, &RecallOptions::default())
    }

    /// Iterates from `query` to a fixed point. Fails on options that are out of range.
    ///
    /// A step costs O(n) for each memory, plus an operator norm for each one that holds weight or
    /// is among the matches. At β_n ≤ 30 that is most of them.
    pub fn recall_with(&self, query: &Laplacian, options: &RecallOptions) -> Result<Recall> {
        let dynamics = Dynamics::new(self, options)?;
        let found = self.search(query, dynamics.need_for_recall(), options.solver)?;
        dynamics.knowing(&found).cooled_for(&found)?.recall(&found)
    }

    /// Recalls each query, on all cores. The results are those of separate calls.
    pub fn recall_many(
        &self,
        queries: &[Laplacian],
        options: &RecallOptions,
    ) -> Result<Vec<Recall>> {
        queries.iter().try_for_each(|query| self.check(query))?;
        let dynamics = Dynamics::new(self, options)?;
        self.space()?.around_queries(queries, dynamics.need_for_recall(), options.solver, |found| {
            dynamics.clone().knowing(&found).cooled_for(&found)?.recall(&found)
        })
    }

    /// The `count` memories nearest `query`, nearest first; all of them if there are fewer.
    pub fn nearest(
        &self,
        query: &Laplacian,
        count: usize,
        solver: Solver,
    ) -> Result<Vec<Neighbour>> {
        let need = Need { top: count.max(1), ..Need::within(0.0) };
        let mut neighbours = self.search(query, need, solver)?.neighbours;
        neighbours.truncate(count);
        Ok(neighbours)
    }

    /// The distance from `query` to each memory, in their order.
    pub fn distances(&self, query: &Laplacian, solver: Solver) -> Result<Vec<f64>> {
        let mut neighbours = self.search(query, Need::within(f64::INFINITY), solver)?.neighbours;
        neighbours.sort_unstable_by_key(|neighbour| neighbour.index);
        Ok(neighbours.iter().map(|neighbour| neighbour.distance).collect())
    }

    /// The weights softmax(−β d²) of the memories, in their order. Negligible ones are 0.
    pub fn gibbs_weights(&self, query: &Laplacian, options: &RecallOptions) -> Result<Vec<f64>> {
        let (dynamics, found) = self.first_step(query, options)?;
        Ok(dynamics.gibbs_weights(&found).to_dense(self.graphs.len()))
    }

    /// One step of the paper's Algorithm 1: T(q) = Σ wᵢ Lᵢ.
    pub fn step(&self, query: &Laplacian, options: &RecallOptions) -> Result<Laplacian> {
        let (dynamics, found) = self.first_step(query, options)?;
        Ok(dynamics.graph_of(&dynamics.gibbs_weights(&found), &found)?.0)
    }

    /// The energy E(q) = −(1/β) log Σ exp(−β dᵢ²). It need not fall at every step.
    pub fn energy(&self, query: &Laplacian, options: &RecallOptions) -> Result<f64> {
        let (dynamics, found) = self.first_step(query, options)?;
        Ok(dynamics.energy(&found))
    }

    /// The energy E_f(q) for one signal f: dᵢ is the difference of the Dirichlet energies of f on
    /// the query and on memory i, each at the [scale](crate::Geometry::scale_of) of the geometry.
    pub fn signal_energy(
        &self,
        query: &Laplacian,
        signal: &[f64],
        temperature: Temperature,
    ) -> Result<f64> {
        self.check(query)?;
        let dirichlet = |graph: &Laplacian| -> Result<f64> {
            Ok(self.geometry.scale_of(graph)? * graph.dirichlet_energy(signal)?)
        };
        let own = dirichlet(query)?;
        let gaps = self.graphs.iter().map(|graph| Ok(dirichlet(graph)? - own));
        let gaps: Vec<f64> = gaps.collect::<Result<_, Error>>()?;
        Ok(weigh(&gaps, temperature.width(|| self.typical_distance())?)?.1)
    }

    /// The paper's prediction at each temperature: the index of the memory nearest the final
    /// state. The query's own distances are computed once, and `options.temperature` is ignored.
    pub fn sweep(
        &self,
        query: &Laplacian,
        temperatures: &[Temperature],
        options: &RecallOptions,
    ) -> Result<Vec<usize>> {
        let at = |&temperature| Dynamics::new(self, &RecallOptions { temperature, ..*options });
        let all: Vec<Dynamics> = temperatures.iter().map(at).collect::<Result<_>>()?;
        let reach = all.iter().map(|dynamics| dynamics.need().reach).fold(0.0, f64::max);
        let found = self.search(query, Need::within(reach), options.solver)?;
        let predict =
            |dynamics: Dynamics| dynamics.knowing(&found).cooled_for(&found)?.predict(&found);
        all.into_iter().map(predict).collect()
    }

    fn first_step(
        &self,
        query: &Laplacian,
        options: &RecallOptions,
    ) -> Result<(Dynamics<'_>, Found)> {
        let dynamics = Dynamics::new(self, options)?;
        let found = self.search(query, dynamics.need(), options.solver)?;
        Ok((dynamics.cooled_for(&found)?, found))
    }

    pub(super) fn search(&self, query: &Laplacian, need: Need, solver: Solver) -> Result<Found> {
        self.check(query)?;
        self.space()?.around_query(query, need, solver)
    }
}
