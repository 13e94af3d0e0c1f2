//! Sharing searches out among the threads, and picking what they need from what was measured.

use std::sync::Mutex;

use rayon::prelude::*;

use super::cascade::Cascade;
use super::degrees::{self, Degrees};
use super::leaders::Leaders;
use super::row::Row;
use super::{Found, Layout, Measure, Need, Neighbour, Scaling};
use crate::norm::Scaled;
use crate::{Laplacian, Norm, Result, Solver, View};

/// Up to this many states share a pass over the degrees.
const BLOCK: usize = 16;

/// With fewer stored edges, a search is over before a second thread has woken.
const PARALLEL_EDGES: usize = 30_000;

/// Searches of the same memories for the same need.
pub(super) struct Searcher<'a> {
    pub view: View<'a>,
    /// The rows, and the first memory of each run of them.
    pub runs: Vec<(usize, &'a [u8])>,
    pub layout: &'a Layout,
    pub scaling: Scaling,
    pub typical_distance: f64,
    pub need: Need<'a>,
    pub solver: Solver,
}

/// Where a search starts.
#[derive(Clone, Copy)]
pub(super) struct State<'a> {
    pub graph: Scaled<'a>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Query,
    Memory(usize),
    Mixture,
}

impl<'a> Searcher<'a> {
    #[inline(always)]
    pub fn row(&self, index: usize) -> Row<'a> {
        let (first, bytes) = self.runs[self.runs.partition_point(|run| run.0 <= index) - 1];
        let size = self.layout.row_bytes();
        Row::new(self.layout.width(), &bytes[(index - first) * size..][..size])
    }

    pub fn around_queries(&self, queries: &[&Laplacian]) -> Result<Vec<Found>> {
        let states = queries.iter().map(|&graph| {
            Ok(State {
                graph: Scaled { graph, scale: self.scaling.of(graph)? },
                origin: Origin::Query,
            })
        });
        self.around_any(&states.collect::<Result<Vec<_>>>()?)
    }

    pub fn around_memory(&self, index: usize) -> Result<Found> {
        let graph = &*self.view.graph(index)?;
        let graph = Scaled { graph, scale: self.scaling.of(graph)? };
        Ok(self.around_any(&[State { graph, origin: Origin::Memory(index) }])?.swap_remove(0))
    }

    pub fn around_state(&self, graph: Scaled) -> Result<Found> {
        Ok(self.around_any(&[State { graph, origin: Origin::Mixture }])?.swap_remove(0))
    }

    /// The states have seen every node.
    pub fn around_whole(&self, states: &[State]) -> Result<Vec<Found>> {
        if self.solver == Solver::Dense {
            return states.par_iter().map(|&state| self.by_measuring_all(state)).collect();
        }
        let threads = rayon::current_num_threads();
        // In a batch the other threads have queries of their own, and sharing one wastes work.
        let in_batch = rayon_core::current_thread_has_pending_tasks() == Some(true);
        let edges = states.iter().map(|state| state.graph.graph.edge_count()).max().unwrap_or(0);
        let alone =
            in_batch || edges.max(1).saturating_mul(self.view.labels.len()) < PARALLEL_EDGES;
        let shares = if alone { 1 } else { (threads / states.len()).max(1) };
        let blocks = states.par_chunks((states.len() / (4 * threads)).clamp(1, BLOCK));
        let found = blocks.with_max_len(1).map(|states| self.by_cascades(states, shares));
        Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn by_measuring_all(&self, state: State) -> Result<Found> {
        let cover = state.graph.graph.cover()?;
        let measure = |index| {
            let cover = Scaled { graph: &cover, ..state.graph };
            let mut measure = Measure::new(self.view, self.scaling, state.graph.graph, cover);
            Ok((index, measure.distance(index, Solver::Dense)?))
        };
        let measured = Vec::from_iter(self.view.visible()).into_par_iter().map(measure);
        let all_whole = self.view.visible().all(|index| self.row(index).head().is_whole == 1);
        Ok(self.select(state, &measured.collect::<Result<Vec<_>>>()?, all_whole))
    }

    /// The memories are split into `shares`, each for a thread.
    pub fn by_cascades(&self, states: &[State], shares: usize) -> Result<Vec<Found>> {
        let cascades: Vec<_> = states.iter().map(|&state| self.cascade(state)).collect();
        let degrees: Vec<_> = cascades.iter().map(|cascade| &cascade.degrees).collect();
        let count = self.view.labels.len();
        let share = |share: usize| {
            self.view.progress.check()?;
            let range = count * share / shares..count * (share + 1) / shares;
            let (candidates, all_whole) = degrees::scan(self, &degrees, range);
            let each =
                cascades.iter().zip(candidates).map(|(cascade, waiting)| cascade.run(waiting));
            Ok((each.collect::<Result<Vec<_>>>()?, all_whole))
        };
        let mut results = vec![Ok(Default::default()); shares];
        let (own, others) = results.split_at_mut(1);
        rayon::in_place_scope(|scope| {
            for (number, result) in (1..).zip(others) {
                scope.spawn(move |_| *result = share(number));
            }
            own[0] = share(0);
        });
        let results = results.into_iter().collect::<Result<Vec<_>>>()?;
        let all_whole = results.iter().all(|result| result.1);
        let select = |(place, cascade): (usize, &Cascade)| {
            let itself = cascade.itself.map(|index| (index, Norm::exact(0.0)));
            let measured =
                results.iter().flat_map(|result| &result.0[place]).copied().chain(itself);
            self.select(states[place], &measured.collect::<Vec<_>>(), all_whole)
        };
        Ok(cascades.iter().enumerate().map(select).collect())
    }

    fn cascade<'s>(&'s self, State { graph, origin }: State<'s>) -> Cascade<'s> {
        let itself = if let Origin::Memory(index) = origin { Some(index) } else { None };
        let known = itself.map(|index| Neighbour { index, distance: 0.0 });
        Cascade {
            searcher: self,
            state: graph,
            itself,
            degrees: Degrees::new(self.layout, graph, self.typical_distance),
            leaders: Mutex::new(Leaders::new(&self.need, known)),
        }
    }

    fn select(&self, state: State, measured: &[(usize, Norm)], is_metric: bool) -> Found {
        // Of memories that differ only in their units, the one in the query's comes first.
        let weight_gap = |index| match state.origin {
            Origin::Query => {
                (self.row(index).head().total_weight - state.graph.graph.total_weight()).abs()
            }
            _ => 0.0,
        };
        let neighbour = |&(index, norm): &(usize, Norm)| Neighbour { index, distance: norm.value };
        let found = self.need.select(measured.iter().map(neighbour).collect(), weight_gap);
        let farthest = found.neighbours[found.neighbours.len() - 1].distance;
        let kept = measured.iter().filter(|(_, norm)| norm.value <= farthest);
        let distance_error = kept.map(|(_, norm)| norm.error).fold(0.0, f64::max);
        Found { distance_error, is_metric, ..found }
    }
}
