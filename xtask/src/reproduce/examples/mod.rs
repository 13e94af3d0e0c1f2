//! One query of each experiment, drawn beside what each method retrieved for it.

mod fiedler;
mod folds;
mod routes;
mod sensors;

use anyhow::Result;
use gdam_eval::{Curve, Method, Sweep, Trial};
use serde_json::json;

use super::Name;
use super::datasets::Dataset;
use super::section::Section;

pub struct Example<'a> {
    /// The number of the trial, from 0.
    number: usize,
    trial: &'a Trial,
    target: usize,
    answers: Vec<(Method, usize)>,
    names: Vec<String>,
}

/// The target, or what one method retrieved.
struct Panel {
    method: Option<Method>,
    memory: usize,
    /// Its role, and below that the memory's name.
    title: String,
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

    fn panels(&self) -> Vec<Panel> {
        let title = format!("Target\n{}", self.names[self.target]);
        let answers = self.answers.iter().map(|&(method, memory)| {
            let verdict = if memory == self.target { "right" } else { "wrong" };
            let title = format!("{} ({verdict})\n{}", method.name(), self.names[memory]);
            Panel { method: Some(method), memory, title }
        });
        [Panel { method: None, memory: self.target, title }].into_iter().chain(answers).collect()
    }

    /// The sentence of a caption that says how the example was picked.
    fn rule(&self) -> String {
        format!(
            "The example, from trial {}, is picked to favour Graph-DAM: of the queries that it gets right \
             at βₙ = 1000, this is the first that the most baselines get wrong.",
            self.number + 1
        )
    }
}

pub fn show(
    section: &mut Section,
    name: Name,
    dataset: &Dataset,
    example: &Example,
    seed: u64,
) -> Result<()> {
    let retrieved =
        example.answers.iter().map(|&(method, memory)| (method, &example.names[memory]));
    let retrieved: std::collections::BTreeMap<_, _> = retrieved.collect();
    let target = &example.names[example.target];
    section.record(
        "example",
        json!({"trial": example.number, "target": target, "retrieved": retrieved}),
    );
    match dataset {
        Dataset::Sbm(sbm) => fiedler::show(section, sbm, example),
        Dataset::Airline(airlines) => routes::show(section, airlines, example),
        Dataset::Protein(proteins) => folds::show(section, proteins, example),
        Dataset::Sensors { chosen, .. } => sensors::show(section, name, chosen, example, seed),
    }
}

/// The least and greatest of each coordinate.
fn bounds(points: &[[f64; 3]]) -> [[f64; 2]; 3] {
    [0, 1, 2].map(|axis| {
        let values = || points.iter().map(|point| point[axis]);
        [values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max)]
    })
}
