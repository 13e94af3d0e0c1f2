//! A proof that the steps still to come cannot change which memory is nearest.
//!
//! Take a landmark R whose distances dᵢ are all known, and a state within m of it. Each of the
//! state's Gibbs terms is that of R times some rᵢ, which m bounds. With R's weights wᵢ, the next
//! state is then within (‖T(R) − R‖ + Σ wᵢ dᵢ |rᵢ − 1|) / Σ wᵢ rᵢ of R. If the last state is
//! within half the lead of R's nearest memory, that is its nearest too.

use super::Index;
use crate::geometry::Found;
use crate::gibbs::{Weights, Width};
use crate::{Result, Solver};

/// Covers the error of the distances themselves.
const SLACK: f64 = 1e-8;

/// A state, and a search from it that has measured every memory. It serves at any temperature.
pub(super) struct Landmark {
    state: Weights,
    found: Found,
}

/// The steps that are still to be taken.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub width: Width,
    pub steps: usize,
    pub tolerance: f64,
}

impl Landmark {
    pub fn new(index: Index, state: &Weights, found: &Found) -> Option<Self> {
        let is_complete = found.neighbours.len() == index.count() && index.count() > 1;
        let is_sound = found.is_metric && found.distance_error == 0.0;
        (is_complete && is_sound).then(|| Self { state: state.clone(), found: found.clone() })
    }

    /// The memory that is nearest at the end of the `course` from `state`, if that is certain.
    pub fn settles(&self, index: Index, state: &Weights, course: Course) -> Result<Option<usize>> {
        let (nearest, all) = (self.found.nearest(), self.found.neighbours.iter());
        let exponents = all.map(|n| (n.index, course.width.exponent(n.distance, nearest.distance)));
        let next = Weights::softmax(exponents);
        let holds = |[away, drift]: [f64; 2]| self.holds(away, drift, next.partition, course);
        let parts = |to: &Weights| {
            let all = self.found.neighbours.iter();
            Vec::from_iter(
                all.map(|n| (to.of(n.index) - self.state.of(n.index)).abs() * n.distance),
            )
        };
        let parts = [parts(state), parts(&next)];
        if holds(parts.each_ref().map(|parts| parts.iter().sum())) {
            return Ok(Some(nearest.index));
        }
        // The parts of a move are nearly orthogonal. It is measured only if this estimate passes.
        if !holds(parts.map(|parts| parts.into_iter().fold(0.0, f64::hypot))) {
            return Ok(None);
        }
        let own = index.mixture(&self.state.shares, 1.0)?;
        let measure = |to: &Weights| -> Result<f64> {
            let (to, progress) = (index.mixture(&to.shares, 1.0)?, index.view().progress);
            own.watched_norm_of_difference(&to, Solver::Fast, progress).map(|n| n.value + n.error)
        };
        Ok(holds([measure(state)?, measure(&next)?]).then_some(nearest.index))
    }

    /// For a state that is `away` from R, where ‖T(R) − R‖ is `drift`.
    fn holds(&self, mut away: f64, drift: f64, partition: f64, course: Course) -> bool {
        let (all, Course { width, steps, tolerance }) = (&self.found.neighbours, course);
        let (nearest, farthest) = (all[0].distance, all[all.len() - 1].distance);
        // A step neglects some weight, and the iteration stops when as little moves.
        let slack = (SLACK + 4.0 * tolerance) * farthest;
        let room = (all[1].distance - nearest) / 2.0 - slack;
        for _ in 0..steps {
            let (mut spread, mut least) = (drift * partition, 0.0);
            for d in all.iter().map(|neighbour| neighbour.distance) {
                let term = |distance| (-width.exponent(distance, nearest)).exp();
                let [high, own, low] = [(d - away - slack).max(0.0), d, d + away + slack].map(term);
                spread += d * (high - own).max(own - low);
                least += low;
            }
            let next = spread / least + slack;
            // The bound rises with `away`, so once it falls it never rises again.
            if next <= away && next < room {
                return true;
            }
            if next.is_nan() || next > farthest {
                return false;
            }
            away = next;
        }
        away < room
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::testing::{Draw, cases, graph};
    use crate::{Geometry, Memory, RecallOptions, Solver, Temperature};

    proptest! {
        #![proptest_config(cases(60))]

        #[test]
        fn landmarks_change_no_prediction(seed: u64, max_steps in 1..9_usize, spectral: bool, loose: bool) {
            let mut draw = Draw::new(seed);
            let graphs: Vec<_> = (0..8).map(|_| graph(12, draw.edges(12, 0.5, 0.3))).collect();
            let query = draw.thinned(&graphs[0], 0.4);
            let geometry = if spectral { Geometry::Spectral } else { Geometry::Paper };
            let memory = Memory::with_labels(graphs, (0..8).collect(), geometry).unwrap();
            let steps = if loose { draw.order(24) } else { (0..24).collect() };
            let temperatures = steps.iter().map(|&step| Temperature::Relative(0.1 * 1.35_f64.powi(step as i32)));
            let temperatures: Vec<_> = temperatures.collect();
            let options = RecallOptions { max_steps, tolerance: if loose { 1e-7 } else { 1e-12 }, ..Default::default() };
            for (&temperature, predicted) in temperatures.iter().zip(memory.sweep(&query, &temperatures, &options).unwrap()) {
                let end = memory.recall_with(&query, &RecallOptions { temperature, ..options }).unwrap().graph;
                prop_assert_eq!(memory.nearest(&end, 1, Solver::Dense).unwrap()[0].index, predicted);
            }
        }
    }
}
