//! One query of each experiment, drawn beside what each method retrieved for it.

mod example;
mod fiedler;
mod folds;
mod routes;
mod sensors;

use anyhow::Result;
use serde_json::json;

pub use self::example::Example;
use super::datasets::Dataset;
use super::name::Name;
use super::section::Section;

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
