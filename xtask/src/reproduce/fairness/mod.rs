//! What the paper leaves out: usual baselines, heavier corruption and memories that are not picked.

mod methods;

use anyhow::Result;
use gdam_datasets::{Experiment, Recordings};
use gdam_eval::{Baseline, Estimate, Method, Protocol, Trial, random_stream};
use gdam_plot::{Chart, Figure, Series, Table};
use serde_json::{Map, Value, json};

use self::methods::Rule;

use super::datasets::{Dataset, Datasets, OTHER_SEGMENT};
use super::section::{Claim, Section, lettered};
use crate::progress;

const SHARES: [f64; 11] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];

/// The shares that the table shows.
const TABULATED: [f64; 3] = [0.2, 0.5, 0.95];

/// A difference in accuracy up to this is a tie.
const TIE: f64 = 0.01;

/// Memories and queries, as trial `number` at a `share` of corruption.
struct Setting<'a> {
    key: String,
    title: String,
    trial: Box<dyn Fn(usize, f64) -> gdam_core::Result<Trial> + 'a>,
}

/// Each rule's accuracy at each of the shares.
struct Measured {
    key: String,
    title: String,
    curves: Vec<(Rule, Vec<Estimate>)>,
}

impl Measured {
    fn curve(&self, rule: Rule) -> &[Estimate] {
        self.curves.iter().find(|curve| curve.0 == rule).map_or(&[], |curve| &curve.1)
    }
}

pub fn run(datasets: &Datasets, seed: u64) -> Result<Section> {
    let settings = settings(datasets, seed);
    let bar = progress::bar("fairness", (settings.len() * SHARES.len()) as u64);
    let mut all = Vec::new();
    for Setting { key, title, trial } in settings {
        let mut curves: Vec<_> = Rule::all().into_iter().map(|rule| (rule, Vec::new())).collect();
        for share in SHARES {
            let trials: Vec<_> = (0..Protocol::TRIALS)
                .map(|number| trial(number, share))
                .collect::<Result<_, _>>()?;
            for (rule, curve) in &mut curves {
                curve.extend(rule.accuracy(&trials)?);
            }
            bar.inc(1);
        }
        all.push(Measured { key, title, curves });
    }

    let mut section = Section::new("A fairer comparison");
    section.page.paragraph(format!(
        "The paper’s baseline, Eu-DAM, takes an inner product without normalising, so it favours heavy graphs \
         whatever their shape. Here it is joined by the nearest memory under Pearson correlation and cosine \
         of the edge weights, under the Frobenius distance, and under gdam’s other geometries. Graph-DAM \
         answers with the memory nearest the query, which is its limit as β grows. Corruption is each \
         experiment’s own: edges, flights or contacts are dropped, and the protein coordinates of Raw Eu-DAM \
         stay whole. “Another recording” queries DSA’s segment 31 with segment \
         {OTHER_SEGMENT} of the same person and activity. {}",
        datasets.absent.join(" ")
    ));
    let caption = "Figure D. Accuracy against the share of the query that is dropped, with standard errors over \
                   five trials. Curves that coincide are drawn over one another; the table parts them.";
    section.figure("fairness", figure(&all), caption);
    section.table(table(&all));
    compare(&mut section, &all);

    let by_rule = |measured: &Measured, part: fn(&Estimate) -> f64| -> Map<String, Value> {
        let ran = measured.curves.iter().filter(|curve| !curve.1.is_empty());
        ran.map(|(rule, curve)| (rule.key(), curve.iter().map(part).collect())).collect()
    };
    let results = all.iter().map(|measured| {
        let (means, errors) =
            (by_rule(measured, |at| at.mean), by_rule(measured, |at| at.standard_error));
        (measured.key.clone(), json!({"accuracy": means, "standard_error": errors}))
    });
    section.record("corruption", json!(SHARES));
    section.record("datasets", Value::Object(results.collect()));
    section.record("skipped", json!(datasets.absent));
    Ok(section)
}

fn settings(datasets: &Datasets, seed: u64) -> Vec<Setting<'_>> {
    let mut settings = Vec::new();
    for (name, dataset) in datasets.iter() {
        let mut add = |key: &str, title: &str, trial| {
            settings.push(Setting {
                key: name.key() + key,
                title: dataset.title(name) + title,
                trial,
            });
        };
        let own: Box<dyn Fn(_, _) -> _> =
            Box::new(move |number, share| dataset.experiment().trial(number, share, seed));
        let Dataset::Sensors { all, other, .. } = dataset else {
            add("", "", own);
            continue;
        };
        add("", ", 30 far apart", own);
        let drawn =
            move |number| all.at_random(Recordings::MEMORIES, &mut random_stream(seed, &[number]));
        add(
            "_random",
            ", 30 at random",
            Box::new(move |number, share| drawn(number).trial(number, share, seed)),
        );
        if let Some(other) = other {
            add("_all", ", all 152", Box::new(move |number, share| all.trial(number, share, seed)));
            let trial = move |number, share| all.trial_from(other, number, share, seed);
            add("_other_recording", ", all 152, another recording", Box::new(trial));
        }
    }
    settings
}

fn figure(all: &[Measured]) -> Figure {
    let chart = |(panel, measured): (usize, &Measured)| {
        let series = measured.curves.iter().map(|(rule, curve)| {
            let points = SHARES.iter().zip(curve).map(|(share, at)| (100.0 * share, at.mean));
            rule.styled(
                Series::line(rule.title(), points).errors(curve.iter().map(|at| at.standard_error)),
            )
        });
        let chart = Chart::new("Dropped (%)", "Accuracy").title(lettered(panel, &measured.title));
        series
            .fold(chart, Chart::series)
            .x_range(0.0, 100.0)
            .y_range(0.0, 1.0)
            .size(360, 250)
            .without_legend()
    };
    let charts: Vec<Chart> = all.iter().enumerate().map(chart).collect();
    let legend =
        charts.first().map(|chart| chart.legend(if charts.len() < 3 { 720 } else { 1080 }));
    Figure::column(legend.into_iter().chain([Figure::grid(3, charts.iter().map(Chart::figure))]))
}

fn table(all: &[Measured]) -> Table {
    let header = ["Dataset", "Dropped"]
        .map(String::from)
        .into_iter()
        .chain(Rule::all().into_iter().map(Rule::title));
    let shown = || SHARES.iter().enumerate().filter(|(_, share)| TABULATED.contains(share));
    let row = |measured: &Measured, (at, share): (usize, &f64)| {
        let title = if *share == TABULATED[0] { measured.title.clone() } else { String::new() };
        let cells = measured
            .curves
            .iter()
            .map(|(_, curve)| curve.get(at).map_or("–".into(), |at| format!("{:.2}", at.mean)));
        [title, format!("{:.0}%", 100.0 * share)].into_iter().chain(cells).collect::<Vec<_>>()
    };
    Table::new(header)
        .rows(all.iter().flat_map(|measured| shown().map(move |share| row(measured, share))))
}

/// Counts where each geometry wins and loses, over every setting and share.
fn compare(section: &mut Section, all: &[Measured]) {
    let tally = |ours: Rule, theirs: Rule| {
        let pairs =
            all.iter().flat_map(|measured| measured.curve(ours).iter().zip(measured.curve(theirs)));
        let gaps: Vec<f64> = pairs.map(|(ours, theirs)| ours.mean - theirs.mean).collect();
        let [wins, losses] =
            [1.0, -1.0].map(|sign| gaps.iter().filter(|&gap| sign * gap > TIE + 1e-9).count());
        [wins, gaps.len() - wins - losses, losses]
    };
    let (geometries, others): (Vec<_>, Vec<_>) =
        Rule::all().into_iter().partition(|rule| matches!(rule, Rule::Geometry(_)));
    let row = |&ours: &Rule| {
        let cells = others
            .iter()
            .map(move |&theirs| tally(ours, theirs).map(|count| count.to_string()).join(" – "));
        [ours.title()].into_iter().chain(cells).collect::<Vec<_>>()
    };
    let header = ["Wins – ties – losses".to_owned()]
        .into_iter()
        .chain(others.iter().map(|rule| rule.title()));
    section.page.paragraph(format!(
        "Over every point of Figure D, where a difference of up to {TIE} is a tie:"
    ));
    section.table(Table::new(header).rows(geometries.iter().map(row)));

    for (theirs, paper) in [
        (Rule::Dam(Method::EuDam), "better at 20%"),
        (Rule::Baseline(Baseline::Frobenius), "better, by argument"),
        (Rule::Baseline(Baseline::Pearson), "not compared"),
    ] {
        let [wins, ties, losses] = tally(Rule::PAPER, theirs);
        section.claims.push(Claim {
            subject: format!("Graph-DAM against {}, 0 to 95% dropped", theirs.title()),
            paper: paper.into(),
            ours: format!("{wins} wins, {ties} ties, {losses} losses"),
            verdict: if losses > 3 * wins {
                "mostly worse"
            } else if wins > 3 * losses {
                "mostly better"
            } else {
                "mixed"
            },
        });
    }
}
