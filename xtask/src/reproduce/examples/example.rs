//! Which query is drawn, and its panels.

use gdam_eval::{Curve, Method, Sweep, Trial};

pub struct Example<'a> {
    /// The number of the trial, from 0.
    pub number: usize,
    pub trial: &'a Trial,
    pub target: usize,
    pub answers: Vec<(Method, usize)>,
    pub names: Vec<String>,
}

/// The target, or what one method retrieved.
pub struct Panel {
    pub method: Option<Method>,
    pub memory: usize,
    /// Its role, and below that the memory's name.
    pub title: String,
}

impl<'a> Example<'a> {
    /// Of the queries that Graph-DAM gets right at the last β, the first with the most wrong answers.
    pub fn pick(sweep: &Sweep, trials: &'a [Trial], names: Vec<String>) -> Self {
        let answers = |(number, query): (usize, usize)| {
            let answer = |curve: &Curve| (curve.method, curve.last_predictions()[number][query]);
            sweep.curves.iter().map(answer).collect::<Vec<_>>()
        };
        let rank = |&query: &(usize, usize)| {
            let right: Vec<bool> =
                answers(query).iter().map(|answer| answer.1 == query.1).collect();
            (!right[0], right.iter().filter(|&&right| right).count())
        };
        let queries =
            (0..trials.len()).flat_map(|number| (0..names.len()).map(move |query| (number, query)));
        let (number, target) = queries.min_by_key(rank).unwrap_or_default();
        Self { number, trial: &trials[number], target, answers: answers((number, target)), names }
    }

    pub fn panels(&self) -> Vec<Panel> {
        let title = format!("Target\n{}", self.names[self.target]);
        let answers = self.answers.iter().map(|&(method, memory)| {
            let verdict = if memory == self.target { "right" } else { "wrong" };
            let title = format!("{} ({verdict})\n{}", method.name(), self.names[memory]);
            Panel { method: Some(method), memory, title }
        });
        [Panel { method: None, memory: self.target, title }].into_iter().chain(answers).collect()
    }

    /// The sentence of a caption that says how the example was picked.
    pub fn rule(&self) -> String {
        format!(
            "The example, from trial {}, is picked to favour Graph-DAM: of the queries that it gets right \
             at βₙ = 1000, this is the first that the most baselines get wrong.",
            self.number + 1
        )
    }
}

/// The least and greatest of each coordinate.
pub fn bounds(points: &[[f64; 3]]) -> [[f64; 2]; 3] {
    [0, 1, 2].map(|axis| {
        let values = || points.iter().map(|point| point[axis]);
        [values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max)]
    })
}
