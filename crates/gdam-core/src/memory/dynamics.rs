//! From a query's distances to a fixed point: the paper's Algorithm 1, repeated.

use std::borrow::Cow;

use super::Index;
use super::recall::{Match, Outcome, Recall, RecallOptions};
use super::settled::{Course, Landmark};
use crate::geometry::{Found, Need};
use crate::gibbs::{Iterated, Weights, Width, check_steps, iterate};
use crate::{Error, Laplacian, Norm, Result, Temperature};

/// The share of the weight from which a fixed point counts as one memory.
const CONVERGED_SHARE: f64 = 0.99;

/// A memory at one temperature, with checked options.
#[derive(Clone)]
pub(super) struct Dynamics<'a> {
    index: Index<'a>,
    options: RecallOptions,
    width: Width,
    /// Memories whose exponent is above this hold, all together, less than the tolerance.
    negligible: f64,
    /// A search from one memory that is already known.
    known: Option<(usize, Found)>,
    /// Whether the first step gives the query's nearest memory all the weight.
    starts_at_nearest: bool,
}

impl<'a> Dynamics<'a> {
    pub fn new(index: Index<'a>, options: &RecallOptions) -> Result<Self> {
        check_steps(options.max_steps)?;
        Error::check_positive("the number of matches", options.top as f64)?;
        if !(options.tolerance > 0.0 && options.tolerance < 1.0) {
            let (what, requirement) = ("the tolerance", "between 0 and 1");
            return Err(Error::InvalidValue { what, value: options.tolerance, requirement });
        }
        Ok(Self {
            index,
            width: options.temperature.width(|| Ok(index.fit().typical_distance()))?,
            options: *options,
            negligible: (index.count() as f64).ln() - options.tolerance.ln(),
            known: None,
            starts_at_nearest: false,
        })
    }

    /// Whether the default temperature is β = ∞ throughout.
    fn is_frozen(&self) -> bool {
        self.is_auto() && self.index.geometry().definition().starts_at_nearest
    }

    fn is_auto(&self) -> bool {
        self.options.temperature == Temperature::Auto
    }

    /// Ready to iterate from `query`. On part of the nodes memories can be far closer to each other
    /// than on all, so for such a query [`Temperature::Auto`] takes the first step at β = ∞.
    fn starting_from(self, query: &Laplacian, found: &Found) -> Result<Self> {
        let starts_at_nearest = self.is_auto() && !query.unseen().is_empty();
        Self { starts_at_nearest, ..self.knowing(found) }.cooled_for(found)
    }

    /// The memories that can hold weight.
    pub fn need(&self) -> Need<'a> {
        Need::within(self.width.distance_at(self.negligible))
    }

    /// Those, and the ones that a [`Recall`] reports.
    pub fn need_for_recall(&self, all_partial: bool) -> Need<'a> {
        let only_nearest = self.is_frozen() || (self.is_auto() && all_partial);
        let weighed = if only_nearest { Need::within(0.0) } else { self.need() };
        Need { top: self.options.top, rival: self.index.rival_labels(), ..weighed }
    }

    /// Spares the search from the nearest memory where the triangle inequality shows that no
    /// other is within its reach.
    fn knowing(mut self, found: &Found) -> Self {
        let mut nearest = found.nearest();
        let clear = |distance: f64| distance * (1.0 - 1e-9) - nearest.distance > self.need().reach;
        if found.is_metric && found.neighbours.get(1).is_some_and(|second| clear(second.distance)) {
            nearest.distance = 0.0;
            let alone =
                Found { neighbours: vec![nearest], rival: None, distance_error: 0.0, ..*found };
            self.known = Some((nearest.index, alone));
        }
        self
    }

    /// Under [`Temperature::Auto`], raises β until the nearest memory is a fixed point.
    pub fn cooled_for(mut self, found: &Found) -> Result<Self> {
        if self.is_auto() {
            let winner = found.nearest().index;
            let around = self.around(&[(winner, 1.0)], self.need())?;
            if let Some(other) = around.neighbours.get(self.count_copies(winner, &around)?) {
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

    fn first_step(&self, query: &Found) -> Weights {
        match self.starts_at_nearest {
            true => Weights::softmax([(query.nearest().index, 0.0)].into_iter()),
            false => self.gibbs_weights(query),
        }
    }

    /// Iterates from a query, and also returns the search from the final state.
    fn iterate(&self, query: &Found) -> Result<(Iterated, Found)> {
        let (RecallOptions { max_steps, tolerance, .. }, mut last) = (self.options, None);
        let end = iterate(self.first_step(query), max_steps, tolerance, |state| {
            Ok(self.gibbs_weights(last.insert(self.around(&state.shares, self.need())?)))
        })?;
        let from_end = last.filter(|_| end.at_fixed_point);
        let from_end =
            from_end.map_or_else(|| self.around(&end.weights.shares, self.need()), Ok)?;
        Ok((end, from_end))
    }

    /// The memory nearest the final state, at each temperature.
    pub fn predict_each(all: Vec<Self>, query: &Laplacian, found: &Found) -> Result<Vec<usize>> {
        let mut landmark = None;
        let predict = |dynamics: Self| match dynamics.is_frozen() {
            true => Ok(found.nearest().index),
            false => dynamics.starting_from(query, found)?.predict(found, &mut landmark),
        };
        all.into_iter().map(predict).collect()
    }

    /// It takes only the steps that could change the result, by what the latest `landmark` shows.
    fn predict(&self, query: &Found, landmark: &mut Option<Landmark>) -> Result<usize> {
        let RecallOptions { max_steps, tolerance, .. } = self.options;
        let mut course = Course { width: self.width, steps: max_steps - 1, tolerance };
        let mut nearest = query.nearest().index;
        let end = iterate(self.first_step(query), max_steps, tolerance, |state| {
            let settled = landmark.as_ref().map(|known| known.settles(self.index, state, course));
            if let Some(settled) = settled.transpose()?.flatten() {
                nearest = settled;
                return Ok(state.clone());
            }
            let found = self.around(&state.shares, self.need())?;
            *landmark = Landmark::new(self.index, state, &found).or(landmark.take());
            (nearest, course.steps) = (found.nearest().index, course.steps - 1);
            Ok(self.gibbs_weights(&found))
        })?;
        if end.at_fixed_point {
            return Ok(nearest);
        }
        Ok(self.around(&end.weights.shares, Need::within(0.0))?.nearest().index)
    }

    pub fn recall(self, query: &Laplacian, found: &Found) -> Result<Recall> {
        if self.is_frozen() {
            return self.recall_nearest(query, found);
        }
        let this = self.starting_from(query, found)?;
        let (Iterated { weights, steps, at_fixed_point }, from_end) = this.iterate(found)?;
        let (graph, winning_share) = this.graph_of(&weights, found)?;
        let left_out = this.index.count() - weights.shares.len();
        let nearest = || this.index.view().graph(found.nearest().index);
        Ok(Recall {
            operator_norm: this.guarantee(query, found, nearest)?,
            energy: this.energy(&from_end),
            inverse_temperature: this.width.inverse_temperature(),
            steps,
            outcome: match at_fixed_point {
                false => Outcome::StepLimit,
                true if winning_share >= CONVERGED_SHARE => Outcome::Converged,
                true => Outcome::Mixture,
            },
            neglected_weight: left_out as f64 * (-this.negligible).exp() / weights.partition,
            ..this.ending_at(graph, weights, found)
        })
    }

    /// At β = ∞ every memory is a fixed point, so the first step is the last.
    fn recall_nearest(&self, query: &Laplacian, found: &Found) -> Result<Recall> {
        let (view, nearest) = (self.index.view(), found.nearest());
        let graph = view.graph(nearest.index)?.into_owned();
        let mut copies = vec![(nearest.index, 0.0)];
        for tied in found.neighbours[1..].iter().take_while(|n| n.distance == nearest.distance) {
            if *view.graph(tied.index)? == graph {
                copies.push((tied.index, 0.0));
            }
        }
        let operator_norm = self.guarantee(query, found, || Ok(Cow::Borrowed(&graph)))?;
        let weights = Weights::softmax(copies.into_iter());
        Ok(Recall { operator_norm, ..self.ending_at(graph, weights, found) })
    }

    /// A recall that has reached `graph` in one step at β = ∞.
    fn ending_at(&self, graph: Laplacian, weights: Weights, found: &Found) -> Recall {
        let top = found.neighbours.iter().take(self.options.top);
        Recall {
            graph,
            matches: top
                .map(|n| Match {
                    index: n.index,
                    distance: n.distance,
                    weight: weights.of(n.index),
                })
                .collect(),
            rival: found.rival,
            is_fallback: found.is_fallback,
            operator_norm: Norm::exact(0.0),
            energy: 0.0,
            inverse_temperature: f64::INFINITY,
            steps: 1,
            outcome: Outcome::Converged,
            neglected_weight: 0.0,
            distance_error: found.distance_error,
            weights: weights.shares,
        }
    }

    /// The operator norm between the query and its first match, which `nearest` gives.
    fn guarantee<'g>(
        &self,
        query: &Laplacian,
        found: &Found,
        nearest: impl FnOnce() -> Result<Cow<'g, Laplacian>>,
    ) -> Result<Norm> {
        if self.index.geometry().is_operator_norm() {
            return Ok(Norm { value: found.nearest().distance, error: found.distance_error });
        }
        let nearest = nearest()?;
        let (query, nearest) = (query.seen_by(&nearest)?, nearest.seen_by(query)?);
        query.watched_norm_of_difference(&nearest, self.options.solver, self.index.view().progress)
    }

    /// Σ wᵢ Lᵢ in the units of the heaviest memory, and the share of that memory and its copies.
    pub fn graph_of(&self, weights: &Weights, query: &Found) -> Result<(Laplacian, f64)> {
        let view = self.index.view();
        let mut winner = weights.heaviest();
        if weights.shares.len() == 1 {
            return Ok((view.graph(winner)?.into_owned(), 1.0));
        }
        let around = self.around(&[(winner, 1.0)], Need::within(self.index.resolution(winner)?))?;
        let copies = &around.neighbours[..self.count_copies(winner, &around)?];
        if copies.iter().any(|copy| copy.index == query.nearest().index) {
            winner = query.nearest().index;
        }
        let held = copies.iter().map(|copy| weights.of(copy.index)).filter(|&share| share > 0.0);
        if held.clone().count() == weights.shares.len() {
            // Averaging copies would only add rounding.
            return Ok((view.graph(winner)?.into_owned(), 1.0));
        }
        let unit = self.index.geometry().scale_of(&*view.graph(winner)?)?;
        Ok((self.index.mixture(&weights.shares, unit)?, held.sum()))
    }

    /// How many neighbours of a memory are, to within rounding, that memory.
    fn count_copies(&self, index: usize, around: &Found) -> Result<usize> {
        if around.neighbours.len() == 1 {
            return Ok(1);
        }
        let resolution = self.index.resolution(index)?;
        Ok(around.neighbours.partition_point(|neighbour| neighbour.distance <= resolution))
    }

    fn around(&self, shares: &[(usize, f64)], need: Need) -> Result<Found> {
        let Index { fit, stored, .. } = self.index;
        match (&self.known, shares) {
            (Some((index, found)), [(only, _)]) if only == index => Ok(found.clone()),
            _ => fit.model.around_mixture(stored, shares, need, self.options.solver),
        }
    }
}
