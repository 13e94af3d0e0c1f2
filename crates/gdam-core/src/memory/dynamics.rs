//! From a query's distances to a fixed point: the paper's Algorithm 1, repeated.

use super::Memory;
use super::recall::{Match, Outcome, Recall, RecallOptions};
use super::settled::nearest_is_settled;
use super::space::Space;
use crate::gibbs::{Iterated, Weights, Width, check_steps, iterate};
use crate::search::{Found, Need};
use crate::{Error, Laplacian, Result, Temperature};

/// The share of the weight from which a fixed point counts as one memory.
const CONVERGED_SHARE: f64 = 0.99;

/// A memory at one temperature, with checked options.
#[derive(Clone)]
pub(super) struct Dynamics<'a> {
    memory: &'a Memory,
    space: Space<'a>,
    options: RecallOptions,
    pub width: Width,
    /// Memories whose exponent is above this hold, all together, less than the tolerance.
    negligible: f64,
    /// A search from one memory that is already known.
    known: Option<(usize, Found)>,
    /// Whether the first step gives the query's nearest memory all the weight.
    starts_at_nearest: bool,
}

impl<'a> Dynamics<'a> {
    pub fn new(memory: &'a Memory, options: &RecallOptions) -> Result<Self> {
        check_steps(options.max_steps)?;
        Error::check_positive("the number of matches", options.top as f64)?;
        if !(options.tolerance > 0.0 && options.tolerance < 1.0) {
            let (what, requirement) = ("the tolerance", "between 0 and 1");
            return Err(Error::InvalidValue { what, value: options.tolerance, requirement });
        }
        Ok(Self {
            memory,
            width: options.temperature.width(|| memory.typical_distance())?,
            space: memory.space()?,
            options: *options,
            negligible: (memory.graphs.len() as f64).ln() - options.tolerance.ln(),
            known: None,
            starts_at_nearest: false,
        })
    }

    /// For queries that are compared with subgraphs. Those can be far closer to each other than
    /// the memories are, so [`Temperature::Auto`] takes the first step at β = ∞.
    pub fn for_subgraphs(self) -> Self {
        Self { starts_at_nearest: self.options.temperature == Temperature::Auto, ..self }
    }

    /// The memories that can hold weight.
    pub fn need(&self) -> Need<'a> {
        Need::within(self.width.distance_at(self.negligible))
    }

    /// Those, and the ones that a [`Recall`] reports.
    pub fn need_for_recall(&self) -> Need<'a> {
        let weighed = if self.starts_at_nearest { Need::within(0.0) } else { self.need() };
        Need { top: self.options.top, rival: self.memory.rival_labels(), ..weighed }
    }

    /// Spares the search from the nearest memory where the triangle inequality shows that no
    /// other is within its reach. `found` must come from a query over all nodes.
    pub fn knowing(mut self, found: &Found) -> Self {
        let mut nearest = found.nearest();
        let clear = |distance: f64| distance * (1.0 - 1e-9) - nearest.distance > self.need().reach;
        let is_metric = self.space.geometry.is_operator_norm();
        if is_metric && found.neighbours.get(1).is_some_and(|second| clear(second.distance)) {
            nearest.distance = 0.0;
            let alone = Found { neighbours: vec![nearest], rival: None, distance_error: 0.0 };
            self.known = Some((nearest.index, alone));
        }
        self
    }

    /// Under [`Temperature::Auto`], raises β until the nearest memory is a fixed point.
    pub fn cooled_for(mut self, found: &Found) -> Result<Self> {
        if self.options.temperature == Temperature::Auto {
            let winner = found.nearest().index;
            let around = self.around(&[(winner, 1.0)], self.need())?;
            if let Some(other) = around.neighbours.get(self.count_copies(winner, &around)) {
                let isolating = Width::new(other.distance / (2.0 * self.negligible).sqrt());
                self.width = if isolating < self.width { isolating } else { self.width };
            }
            self.known = Some((winner, around));
        }
        Ok(self)
    }

    pub fn gibbs_weights(&self, found: &Found) -> Weights {
        let nearest = found.nearest().distance;
        let neighbours = found.neighbours.iter();
        let exponents = neighbours.map(|n| (n.index, self.width.exponent(n.distance, nearest)));
        Weights::softmax(exponents.take_while(|&(_, exponent)| exponent <= self.negligible))
    }

    pub fn energy(&self, found: &Found) -> f64 {
        self.width.energy(found.nearest().distance, self.gibbs_weights(found).partition)
    }

    /// Iterates from a query, and also returns the search from the final state.
    ///
    /// Before each step, `may_stop` is given the search from the state, the state, the next state
    /// and the steps that would follow it. `need` is for a final state that has not been searched.
    fn iterate(
        &self,
        query: &Found,
        need: Need,
        may_stop: impl Fn(&Found, [&Weights; 2], usize) -> Result<bool>,
    ) -> Result<(Iterated, Found)> {
        let RecallOptions { max_steps, tolerance, .. } = self.options;
        let (mut last, mut steps_left) = (None, max_steps - 1);
        let first = match self.starts_at_nearest {
            true => Weights::softmax([(query.nearest().index, 0.0)].into_iter()),
            false => self.gibbs_weights(query),
        };
        let end = iterate(first, max_steps, tolerance, |state| {
            let found = last.insert(self.around(&state.shares, self.need())?);
            let next = self.gibbs_weights(found);
            steps_left -= 1;
            Ok(if may_stop(found, [state, &next], steps_left)? { state.clone() } else { next })
        })?;
        let from_end = last.filter(|_| end.at_fixed_point);
        let from_end = from_end.map_or_else(|| self.around(&end.weights.shares, need), Ok)?;
        Ok((end, from_end))
    }

    /// The memory nearest the final state. It takes only the steps that could change that.
    pub fn predict(&self, query: &Found) -> Result<usize> {
        let settled = |found: &Found, states: [&Weights; 2], steps_left| {
            nearest_is_settled(self.space, self.width, found, states, steps_left)
        };
        Ok(self.iterate(query, Need::within(0.0), settled)?.1.nearest().index)
    }

    pub fn recall(&self, query: &Found) -> Result<Recall> {
        let (Iterated { weights, steps, at_fixed_point }, from_end) =
            self.iterate(query, self.need(), |_, _, _| Ok(false))?;
        let (graph, winning_share) = self.graph_of(&weights, query)?;
        let top = query.neighbours.iter().take(self.options.top);
        let left_out = self.memory.graphs.len() - weights.shares.len();
        Ok(Recall {
            graph,
            matches: top
                .map(|n| Match {
                    index: n.index,
                    distance: n.distance,
                    weight: weights.of(n.index),
                })
                .collect(),
            rival: query.rival,
            energy: self.energy(&from_end),
            inverse_temperature: self.width.inverse_temperature(),
            steps,
            outcome: match at_fixed_point {
                false => Outcome::StepLimit,
                true if winning_share >= CONVERGED_SHARE => Outcome::Converged,
                true => Outcome::Mixture,
            },
            neglected_weight: left_out as f64 * (-self.negligible).exp() / weights.partition,
            distance_error: query.distance_error,
            weights: weights.shares,
        })
    }

    /// Σ wᵢ Lᵢ in the units of the heaviest memory, and the share of that memory and its copies.
    pub fn graph_of(&self, weights: &Weights, query: &Found) -> Result<(Laplacian, f64)> {
        let graphs = self.space.graphs;
        let mut winner = weights.heaviest();
        if weights.shares.len() == 1 {
            return Ok((graphs[winner].clone(), 1.0));
        }
        let around = self.around(&[(winner, 1.0)], Need::within(self.space.resolution(winner)))?;
        let copies = &around.neighbours[..self.count_copies(winner, &around)];
        if copies.iter().any(|copy| copy.index == query.nearest().index) {
            winner = query.nearest().index;
        }
        let held = copies.iter().map(|copy| weights.of(copy.index)).filter(|&share| share > 0.0);
        if held.clone().count() == weights.shares.len() {
            // Averaging copies would only add rounding.
            return Ok((graphs[winner].clone(), 1.0));
        }
        let unit = self.space.geometry.scale_of(&graphs[winner])?;
        Ok((self.space.mixture(&weights.shares, unit)?, held.sum()))
    }

    /// How many neighbours of a memory are, to within rounding, that memory.
    fn count_copies(&self, index: usize, around: &Found) -> usize {
        if around.neighbours.len() == 1 {
            return 1;
        }
        let resolution = self.space.resolution(index);
        around.neighbours.partition_point(|neighbour| neighbour.distance <= resolution)
    }

    fn around(&self, shares: &[(usize, f64)], need: Need) -> Result<Found> {
        match (&self.known, shares) {
            (Some((index, found)), [(only, _)]) if only == index => Ok(found.clone()),
            _ => self.space.around_mixture(shares, need, self.options.solver),
        }
    }
}
