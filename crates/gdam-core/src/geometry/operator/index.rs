//! Searching memories by the operator norm.

use std::sync::Mutex;

use rayon::prelude::*;

use super::bits::BitTable;
use super::cascade::Search;
use super::degrees::DegreeTable;
use super::leaders::Leaders;
use super::{Need, Neighbour};
use crate::norm::{Anchor, Scaled};
use crate::{Laplacian, Norm, Result, Solver};

/// With fewer stored edges, a search is over before a second thread has woken.
const PARALLEL_EDGES: usize = 30_000;

/// What is precomputed about a list of graphs. Each method must be given that same list.
pub(crate) struct OperatorIndex {
    scales: Vec<f64>,
    degrees: DegreeTable,
    bits: Option<BitTable>,
    edges: usize,
}

impl OperatorIndex {
    /// Distances will be to `scales[i] * graphs[i]`. There must be at least one graph.
    pub fn new(graphs: &[Laplacian], scales: Vec<f64>) -> Self {
        let scaled = graphs.iter().zip(&scales).map(|(graph, &scale)| Scaled { graph, scale });
        let scaled: Vec<_> = scaled.collect();
        let bits = BitTable::of_memories(&scaled);
        let degrees = DegreeTable::new(&scaled, bits.as_ref());
        Self { scales, degrees, bits, edges: graphs.iter().map(Laplacian::edge_count).sum() }
    }

    pub fn memory<'a>(&self, graphs: &'a [Laplacian], index: usize) -> Scaled<'a> {
        Scaled { graph: &graphs[index], scale: self.scales[index] }
    }

    /// The distances from `state` to every memory that is needed, and to some others.
    ///
    /// If the state is a memory, `itself` says which.
    pub fn measure(
        &self,
        graphs: &[Laplacian],
        state: Scaled,
        itself: Option<usize>,
        need: Need,
        solver: Solver,
    ) -> Result<Vec<(usize, Norm)>> {
        if solver == Solver::Dense {
            let measure = |index| {
                Ok((index, Anchor::new(state).distance(self.memory(graphs, index), solver)?))
            };
            return (0..graphs.len()).into_par_iter().map(measure).collect();
        }
        // In a batch the other threads have queries of their own, and sharing one wastes work.
        let in_batch = rayon_core::current_thread_has_pending_tasks() == Some(true);
        let alone = in_batch || self.edges < PARALLEL_EDGES;
        let threads = if alone { 1 } else { rayon::current_num_threads().min(graphs.len()) };
        self.search(graphs, state, itself, need, threads)
    }

    pub(super) fn search(
        &self,
        graphs: &[Laplacian],
        state: Scaled,
        itself: Option<usize>,
        need: Need,
        threads: usize,
    ) -> Result<Vec<(usize, Norm)>> {
        let known = itself.map(|index| Neighbour { index, distance: 0.0 });
        let search = Search {
            memory: |index| self.memory(graphs, index),
            state,
            degrees: (&self.degrees, self.degrees.row_of(state)),
            bits: self.bits.as_ref().and_then(|bits| Some((bits, BitTable::new(&[state])?))),
            need,
            leaders: Mutex::new(Leaders::new(&need, known)),
        };
        let share = |thread: usize| {
            let memories = graphs.len() * thread / threads..graphs.len() * (thread + 1) / threads;
            search.run(memories.filter(|&index| Some(index) != itself))
        };
        let mut shares = vec![Ok(Vec::new()); threads];
        let (own, others) = shares.split_at_mut(1);
        rayon::in_place_scope(|scope| {
            for (thread, result) in (1..).zip(others) {
                scope.spawn(move |_| *result = share(thread));
            }
            own[0] = share(0);
        });
        let mut measured = Vec::from_iter(itself.map(|index| (index, Norm::exact(0.0))));
        for share in shares {
            measured.append(&mut share?);
        }
        Ok(measured)
    }
}
