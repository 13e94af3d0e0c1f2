//! The questions that an [`Index`] answers.

use std::borrow::Borrow;

use rayon::prelude::*;

use super::dynamics::Dynamics;
use super::{Index, Recall, RecallOptions};
use crate::geometry::{Found, Need};
use crate::gibbs::weigh;
use crate::{Error, HIDDEN, Laplacian, Neighbour, Result, Solver, Temperature};

/// Queries are searched in batches of at most this many, whose results hold at most about
/// `BATCH_NEIGHBOURS` memories even if every one is needed.
const BATCH: usize = 1024;
const BATCH_NEIGHBOURS: usize = 1 << 25;

impl Index<'_> {
    /// Iterates from `query` to a fixed point. Fails on options that are out of range.
    ///
    /// Like every query, it fails unless `query` has the memories' number of nodes, and is directed
    /// as they are. At β_n ≤ 30 most memories hold weight, and each step measures them all in full.
    pub fn recall(&self, query: &Laplacian, options: &RecallOptions) -> Result<Recall> {
        Ok(self.recall_many(&[query], options)?.swap_remove(0))
    }

    /// Recalls each query, on all cores. The results are those of separate calls.
    pub fn recall_many(
        &self,
        queries: &[impl Borrow<Laplacian> + Sync],
        options: &RecallOptions,
    ) -> Result<Vec<Recall>> {
        self.recall_each(queries, options, |_, recall| Ok(recall))
    }

    /// As [`recall_many`](Self::recall_many), but hands each recall to `then`, with its query's
    /// place, as soon as it is made. So the recalled graphs need not all be in memory at once.
    pub fn recall_each<T: Send>(
        &self,
        queries: &[impl Borrow<Laplacian> + Sync],
        options: &RecallOptions,
        then: impl Fn(usize, Recall) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let dynamics = Dynamics::new(*self, options)?;
        let is_partial = |query: &Laplacian| !query.unseen().is_empty();
        let need = dynamics.need_for_recall(queries.iter().all(|query| is_partial(query.borrow())));
        self.each_found(queries, need, options.solver, |place, found| {
            then(place, dynamics.clone().recall(queries[place].borrow(), &found)?)
        })
    }

    /// The `count` memories nearest `query`, nearest first; all of them if there are fewer.
    pub fn nearest(
        &self,
        query: &Laplacian,
        count: usize,
        solver: Solver,
    ) -> Result<Vec<Neighbour>> {
        Ok(self.nearest_many(&[query], count, solver)?.swap_remove(0))
    }

    /// The [`nearest`](Self::nearest) memories of each query, on all cores.
    pub fn nearest_many(
        &self,
        queries: &[impl Borrow<Laplacian> + Sync],
        count: usize,
        solver: Solver,
    ) -> Result<Vec<Vec<Neighbour>>> {
        let need = Need { top: count.max(1), ..Need::within(0.0) };
        self.each_found(queries, need, solver, |_, mut found| {
            found.neighbours.truncate(count);
            Ok(found.neighbours)
        })
    }

    /// For each query, the nearest memory and its rival: the nearest of another label.
    pub fn contenders(
        &self,
        queries: &[impl Borrow<Laplacian> + Sync],
    ) -> Result<Vec<crate::Contenders>> {
        let need = Need { rival: self.rival_labels(), ..Need::within(0.0) };
        self.each_found(queries, need, Solver::Fast, |_, found| Ok(crate::Contenders::of(&found)))
    }

    /// For each query, its distance to each memory, in their order. Hidden ones are at infinity.
    ///
    /// A query that is itself stored gets no help from its own label.
    pub fn distances(
        &self,
        queries: &[impl Borrow<Laplacian> + Sync],
        solver: Solver,
    ) -> Result<Vec<Vec<f64>>> {
        let queries: Vec<&Laplacian> = queries.iter().map(Borrow::borrow).collect();
        queries.iter().try_for_each(|query| self.check(query))?;
        self.fit.model.distances(self.stored, &queries, solver)
    }

    /// The square table of distances between the `chosen` memories, in row-major order. Their
    /// labels have no say in it, so it can be used to test them.
    pub fn pairwise(&self, chosen: &[usize]) -> Result<Vec<f64>> {
        let labels = self.view().labels;
        let is_absent = |index: &&usize| labels.get(**index).is_none_or(|&label| label == HIDDEN);
        if let Some(&index) = chosen.iter().find(is_absent) {
            return Err(Error::NoSuchMemory { index, count: self.count() });
        }
        crate::laplacian::check_table(chosen.len())?;
        self.fit.model.pairwise(self.stored, chosen)
    }

    /// The weights softmax(−β d²) of the memories, in their order. Negligible ones are 0.
    pub fn gibbs_weights(&self, query: &Laplacian, options: &RecallOptions) -> Result<Vec<f64>> {
        let (dynamics, found) = self.first_step(query, options)?;
        Ok(dynamics.gibbs_weights(&found).to_dense(self.view().labels.len()))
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
            Ok(self.geometry().scale_of(graph)? * graph.dirichlet_energy(signal)?)
        };
        let (own, view) = (dirichlet(query)?, self.view());
        let gaps = view.visible().map(|index| Ok(dirichlet(&*view.graph(index)?)? - own));
        let gaps: Vec<f64> = gaps.collect::<Result<_, Error>>()?;
        Ok(weigh(&gaps, temperature.width(|| Ok(self.fit.typical_distance()))?)?.1)
    }

    /// The paper's prediction at each temperature: the index of the memory nearest the final
    /// state. The query's own distances are computed once, and `options.temperature` is ignored.
    pub fn sweep(
        &self,
        query: &Laplacian,
        temperatures: &[Temperature],
        options: &RecallOptions,
    ) -> Result<Vec<usize>> {
        let at = |&temperature| Dynamics::new(*self, &RecallOptions { temperature, ..*options });
        let all: Vec<Dynamics> = temperatures.iter().map(at).collect::<Result<_>>()?;
        let reach = all.iter().map(|dynamics| dynamics.need().reach).fold(0.0, f64::max);
        let found = self.search(query, Need::within(reach), options.solver)?;
        Dynamics::predict_each(all, query, &found)
    }

    fn first_step(
        &self,
        query: &Laplacian,
        options: &RecallOptions,
    ) -> Result<(Dynamics<'_>, Found)> {
        let dynamics = Dynamics::new(*self, options)?;
        let found = self.search(query, dynamics.need(), options.solver)?;
        Ok((dynamics.cooled_for(&found)?, found))
    }

    /// Searches from each query, hands its place and what was found to `then`, and counts the query as done.
    pub(crate) fn each_found<T: Send>(
        &self,
        queries: &[impl Borrow<Laplacian> + Sync],
        need: Need,
        solver: Solver,
        then: impl Fn(usize, Found) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let progress = self.view().progress;
        progress.expect(queries.len());
        let may_need_all = need.reach > 0.0 || need.top > BATCH;
        let most = if may_need_all { BATCH_NEIGHBOURS / self.count() } else { BATCH };
        let mut results = Vec::with_capacity(queries.len());
        for batch in queries.chunks(most.clamp(rayon::current_num_threads().min(BATCH), BATCH)) {
            let batch: Vec<&Laplacian> = batch.iter().map(Borrow::borrow).collect();
            let (first, found) = (results.len(), self.around(&batch, need, solver)?);
            let finish =
                |(place, found)| progress.advance(1).and_then(|()| then(first + place, found));
            for result in found.into_par_iter().enumerate().map(finish).collect::<Vec<_>>() {
                results.push(result?);
            }
        }
        Ok(results)
    }
}
