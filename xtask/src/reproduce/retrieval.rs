//! The paper's five retrieval experiments: accuracy against β, and an example.

use anyhow::Result;
use gdam_datasets::{Experiment, LeftOut, Proteins};
use gdam_eval::{Curve, Estimate, Method, Protocol, Sweep};
use gdam_plot::{Chart, Figure, Series, Table};
use serde_json::{Value, json};

use super::datasets::{Dataset, substitutes};
use super::examples::{self, Example};
use super::name::Name;
use super::section::{Claim, Section, colour};
use crate::progress;

/// How far an accuracy may be from the paper's and still agree.
pub const TOLERANCE: f64 = 0.05;

/// The plateau that the paper states, where it states one.
pub fn stated(name: Name, method: Method) -> Option<f64> {
    let plateaus: &[f64] = match name {
        Name::Sbm => &[1.0, 0.86],
        Name::Har => &[1.0, 0.41, 0.71],
        Name::Dsa => &[0.98, 0.26, 0.90],
        _ => &[],
    };
    plateaus.get(method as usize).copied()
}

pub fn matches_paper(ours: f64, paper: f64) -> bool {
    (ours - paper).abs() <= TOLERANCE + 1e-12
}

pub fn run(name: Name, dataset: &Dataset, seed: u64) -> Result<Section> {
    let experiment = dataset.experiment();
    let trials = experiment.trials(Protocol::CORRUPTION, seed)?;
    let bar =
        progress::bar(&name.key(), trials.iter().map(|trial| trial.queries.len() as u64).sum());
    let sweep = Protocol::default().sweep(&trials, || bar.inc(1))?;
    let (memories, nodes) = (trials[0].memories.len(), trials[0].memories[0].node_count());

    let (heading, number) = match name {
        Name::Sbm => ("Block models", 2),
        Name::Airline => ("Airlines", 3),
        Name::Protein => ("Proteins", 4),
        Name::Har => ("Smartphones (HAR)", 5),
        _ => ("Body sensors (DSA)", 8),
    };
    let (mut section, title) = (Section::new(heading), dataset.title(name));
    section
        .page
        .paragraph(format!("{memories} memories of {nodes} nodes. {}", describe(name, dataset)));
    let caption = format!(
        "Figure {number}{}. {title}: the share of queries whose final state, after five steps, is \
         nearest their own memory. Bars are standard errors over five trials. Chance is 1/{memories}.",
        if matches!(dataset, Dataset::Sensors { .. }) { "" } else { "(a)" },
    );
    let file = format!("figure-{number:02}-{}-accuracy", name.key());
    section.figure(&file, accuracy_figure(&title, &sweep), &caption);
    examples::show(
        &mut section,
        name,
        dataset,
        &Example::pick(&sweep, &trials, experiment.names()),
        seed,
    )?;
    list_left_out(&mut section, dataset);
    judge(&mut section, name, &title, &sweep);

    let by_method = |part: fn(&Estimate) -> f64| {
        let values = |curve: &Curve| curve.accuracy().iter().map(part).collect::<Vec<_>>();
        let curves = sweep.curves.iter().map(|curve| (curve.method, values(curve)));
        json!(curves.collect::<std::collections::BTreeMap<_, _>>())
    };
    section.record("betas", json!(sweep.betas));
    section.record("accuracy", by_method(|estimate| estimate.mean));
    section.record("standard_error", by_method(|estimate| estimate.standard_error));
    section.record("memories", json!(experiment.names()));
    section.record("nodes", json!(nodes));
    if let Dataset::Protein(proteins) = dataset {
        section.record("substitute_set", json!(substitutes(proteins) > 0));
    }
    Ok(section)
}

fn accuracy_figure(title: &str, sweep: &Sweep) -> Figure {
    let chart = Chart::new("Inverse temperature βₙ", "Retrieval accuracy").title(title);
    let add = |chart: Chart, curve: &Curve| {
        let accuracy = curve.accuracy();
        let points = sweep.betas.iter().zip(&accuracy).map(|(&beta, at)| (beta, at.mean));
        let errors = accuracy.iter().map(|at| at.standard_error);
        chart.series(
            Series::line(curve.method.name(), points).errors(errors).colour(colour(curve.method)),
        )
    };
    sweep.curves.iter().fold(chart.log_x().y_range(0.0, 1.0).size(520, 320), add).figure()
}

fn judge(section: &mut Section, name: Name, title: &str, sweep: &Sweep) {
    let best = sweep.curves[0].plateau();
    for curve in &sweep.curves {
        let Estimate { mean, standard_error } = curve.plateau();
        let stated = stated(name, curve.method);
        let (paper, agrees) = match stated {
            Some(paper) => (format!("{paper:.2}"), matches_paper(mean, paper)),
            None if curve.method == Method::GraphDam => ("high".into(), mean >= 0.9),
            None => {
                ("lower".into(), best.mean - mean > 2.0 * standard_error.hypot(best.standard_error))
            }
        };
        let covered = stated.is_some_and(|paper| (mean - paper).abs() <= 2.0 * standard_error);
        section.claims.push(Claim {
            subject: format!("{title}: {}", curve.method.name()),
            paper,
            ours: format!("{mean:.3} ± {standard_error:.3}"),
            verdict: if agrees {
                "agrees"
            } else if covered {
                "within error"
            } else {
                "differs"
            },
        });
    }
}

fn list_left_out(section: &mut Section, dataset: &Dataset) {
    let mut left_out = dataset.experiment().left_out().to_vec();
    if let Dataset::Protein(proteins) = dataset {
        let reason = "on the authors’ list, but there is no file for it";
        left_out.extend(
            absent_entries(proteins)
                .map(|entry| LeftOut { name: entry.into(), reason: reason.into() }),
        );
    }
    let entries = left_out.iter().map(|out| json!({"name": out.name, "reason": out.reason}));
    section.record("left_out", entries.collect::<Value>());
    if !left_out.is_empty() {
        let rows = left_out.iter().map(|out| [&out.name, &out.reason]);
        let summary = format!("What was left out, and why ({})", left_out.len());
        section.page.folded_table(summary, Table::new(["Entry", "Reason"]).rows(rows));
    }
}

fn describe(name: Name, dataset: &Dataset) -> String {
    match dataset {
        Dataset::Sbm(_) => "Each is sampled from its own four-community block model, afresh in every trial. \
             A query is the memory less 20% of its edges."
            .into(),
        Dataset::Airline(_) => "Each counts one carrier’s flights from New York between January and June \
             2013. A query counts 80% of its flights between July and December. Raw Eu-DAM stores 300 \
             flight records. Data: nycflights13 (CC0)."
            .into(),
        Dataset::Protein(proteins) => format!(
            "Each is the mean Cα contact graph of a protein’s first six NMR models. A query is a later \
             model less 20% of its contacts off the backbone. Raw Eu-DAM stores the coordinates, and its \
             query is not damaged. Data: the Protein Data Bank. {}",
            match substitutes(proteins) {
                0 => String::new(),
                count => format!("This is a substitute set: {count} of its entries are not on the authors’ list."),
            }
        ),
        Dataset::Sensors { all, .. } => {
            let (graph, credit) = match name {
                Name::Har => (
                    "six sensor channels over ten stages of an activity",
                    "UCI set 341, by Reyes-Ortiz, Oneto, Samà, Parra and Anguita (doi:10.24432/C54G7M)",
                ),
                _ => (
                    "45 sensor channels on the torso and limbs",
                    "UCI set 256, by Barshan and Altun (doi:10.24432/C5C59F, CC BY 4.0)",
                ),
            };
            format!(
                "Each correlates {graph}. They are picked from {} recordings to be far apart in operator \
                 norm, as the authors’ scripts do and the paper does not say. A query is the memory less \
                 20% of its edges. Raw Eu-DAM stores summary statistics, and its query has 20% of the \
                 samples interpolated. Data: {credit}.",
                all.recordings().len()
            )
        }
    }
}

/// The entries on the paper's list that have no file.
fn absent_entries(proteins: &Proteins) -> impl Iterator<Item = &'static str> {
    let used = proteins.proteins().iter().map(|protein| &protein.entry);
    let names = used.chain(proteins.left_out().iter().map(|out| &out.name));
    let present: Vec<String> = names.map(|name| name.to_uppercase()).collect();
    Proteins::PAPER_ENTRIES
        .into_iter()
        .filter(move |entry| !present.iter().any(|name| name.starts_with(entry)))
}
