//! How far the plateaus move with the seed, which the error bars of one run do not show.

use anyhow::Result;
use gdam_datasets::{Experiment, Sbm, SbmSettings};
use gdam_eval::{Estimate, Method, Protocol};
use gdam_plot::Table;
use serde_json::json;

use super::datasets::{Dataset, Datasets};
use super::retrieval::{matches_paper, stated};
use super::section::Section;
use crate::progress;

const SEEDS: u64 = 10;

pub fn run(datasets: &Datasets, seed: u64) -> Result<Section> {
    let bar = progress::bar("seeds", SEEDS * datasets.iter().len() as u64);
    let protocol = Protocol { betas: vec![1000.0], ..Protocol::default() };
    let mut table = Table::new(["Dataset", "Method", "Paper", "Mean", "Least", "Most"]);
    let (mut results, mut agreements, mut widest) = (json!({}), Vec::new(), 0.0_f64);
    for (name, dataset) in datasets.iter() {
        let mut plateaus = Method::ALL.map(|method| (method, Vec::new()));
        for seed in (0..SEEDS).map(|offset| seed.wrapping_add(offset)) {
            let trials = match dataset {
                Dataset::Sbm(_) => {
                    Sbm::draw(SbmSettings::default(), seed)?.trials(Protocol::CORRUPTION, seed)
                }
                _ => dataset.experiment().trials(Protocol::CORRUPTION, seed),
            };
            for curve in protocol.sweep(&trials?, || {})?.curves {
                plateaus[curve.method as usize].1.push(curve.plateau().mean);
            }
            bar.inc(1);
        }
        let ran: std::collections::BTreeMap<_, _> =
            plateaus.into_iter().filter(|ran| !ran.1.is_empty()).collect();
        for (&method, values) in &ran {
            let (mean, paper) = (Estimate::of(values).mean, stated(name, method));
            let [least, most] =
                [f64::min, f64::max].map(|pick| values.iter().copied().fold(mean, pick));
            agreements.extend(paper.map(|paper| matches_paper(mean, paper)));
            widest = widest.max(paper.map_or(0.0, |paper| (mean - paper).abs()));
            let paper = paper.map_or_else(String::new, |paper| format!("{paper:.2}"));
            let numbers = [mean, least, most].map(|value| format!("{value:.3}"));
            table = table
                .row([dataset.title(name), method.name().into(), paper].into_iter().chain(numbers));
        }
        results[name.key()] = json!(ran);
    }

    let mut section = Section::new("Other seeds");
    section.page.paragraph(format!(
        "The five experiments again at βₙ = 1000, with this seed and the next {}. Five trials are few: \
         one unusually heavy block model can draw most of a trial’s Eu-DAM queries to itself. {}",
        SEEDS - 1,
        datasets.absent.join(" ")
    ));
    section.table(table);
    let subject = format!("The {} stated plateaus, over {SEEDS} seeds", agreements.len());
    section.claim(
        &subject,
        "as stated",
        format!("means within {widest:.3}"),
        !agreements.contains(&false),
    );
    section.record("plateaus", results);
    Ok(section)
}
