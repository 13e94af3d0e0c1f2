//! An evaluation in words, tables and the page of `gdam eval --report`.

use std::collections::BTreeSet;

use gdam_core::Geometry;
use gdam_eval::Corruption;
use gdam_plot::{Bars, Chart, Colour, Figure, HeatMap, Page, Series, Table, number};

use super::probes::AMOUNTS;
use super::{CorruptionCurve, Evaluation, QueryOutcome, QuerySource, Tally};
use crate::{Verdict, counted};

/// More labels than this cannot be named beside a confusion matrix.
const MAX_DRAWN_LABELS: usize = 40;
const MAX_LISTED_CONFUSIONS: usize = 20;
const MAX_LISTED_QUERIES: usize = 2_000;

impl Evaluation {
    /// One sentence on what was asked, and how the store's own geometry did.
    pub fn headline(&self) -> String {
        let source = match self.source {
            QuerySource::Queries => "queries",
            QuerySource::LeaveOneOut => "graphs left out",
            QuerySource::Simulated => "damaged copies of stored graphs",
        };
        let (correct, known) = (self.correct, self.total - self.strangers);
        let strangers = match self.strangers {
            0 => String::new(),
            count => format!(", besides {} whose label is not stored", counted(count, "stranger")),
        };
        format!(
            "Under {}, {correct} of {known} {source} found their label{strangers}.",
            self.geometry
        )
    }

    /// A header, then a row for each geometry and baseline.
    pub fn summary_rows(&self) -> Vec<[String; 5]> {
        let known = self.total - self.strangers;
        let geometry = |(geometry, tally): (Geometry, Tally)| {
            [
                geometry.to_string(),
                share(tally.correct, known),
                share(tally.right_matches, known),
                share(tally.wrong_matches, known),
                share(tally.strangers_accepted, tally.strangers_tried),
            ]
        };
        let baseline = |(name, &accuracy): (&&str, _)| {
            [name, &*percent(accuracy), "-", "-", "-"].map(String::from)
        };
        let header = ["method", "accuracy", "right match", "wrong match", "strangers accepted"];
        let rows = self.tallies().map(geometry).chain(self.baselines.iter().map(baseline));
        [header.map(String::from)].into_iter().chain(rows).collect()
    }

    /// A header, then the accuracy of each method at each amount of each simulated corruption.
    pub fn curve_rows(&self) -> Vec<[String; 2 + AMOUNTS.len()]> {
        let row = |names: [&str; 2], value: &dyn Fn(usize) -> String| {
            std::array::from_fn(|k| names.get(k).map_or_else(|| value(k - 2), |&name| name.into()))
        };
        let mut rows = vec![row(["accuracy under", "method"], &|k| AMOUNTS[k].to_string())];
        for curve in &self.curves {
            for (method, _) in self.methods() {
                let accuracy = &curve.accuracy[method];
                rows.push(row([curve.corruption.name(), method], &|k| percent(accuracy[k])));
            }
        }
        rows
    }

    /// Names the best geometry, and says so if a baseline is more accurate still.
    pub fn advice(&self) -> String {
        let accuracy = self.geometries[self.best.name()];
        let own = if self.best == self.geometry { ", which the store already uses" } else { "" };
        let mut advice = format!("The best geometry for this data is {}{own}.", self.best);
        if self.best != self.geometry && accuracy == self.geometries[self.geometry.name()] {
            advice += &format!(" It is as accurate as {}, with better verdicts.", self.geometry);
        }
        for (name, &other) in self.baselines.iter().filter(|baseline| *baseline.1 > accuracy) {
            advice += &format!(" Plain {name} is more accurate here, at {}.", percent(other));
        }
        advice
    }

    /// Each method's name and accuracy, geometries first.
    fn methods(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let geometries = self.tallies().map(|(g, _)| (g.name(), self.geometries[g.name()]));
        geometries.chain(self.baselines.iter().map(|(&name, &accuracy)| (name, accuracy)))
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn share(count: usize, of: usize) -> String {
    if of == 0 { "-".into() } else { percent(count as f64 / of as f64) }
}

/// One self-contained HTML page with the accuracies, the curves and the confusions.
///
/// `switch` is the command that moves the store to the best geometry, shown if that is another.
pub fn evaluation_report(evaluation: &Evaluation, switch: &str) -> String {
    let mut page = Page::new("gdam eval");
    page.paragraph(format!("{} {}", evaluation.headline(), evaluation.advice()));
    if evaluation.best != evaluation.geometry {
        page.code(switch);
    }
    let rows = evaluation.summary_rows();
    page.table(Table::new(&rows[0]).rows(&rows[1..]));
    page.paragraph(
        "Accuracy counts first matches with the right label, whatever the verdict. A right or wrong \
         match also has the verdict “match”. Each query was asked again as a stranger, with its \
         label taken out of the store.",
    );
    if !evaluation.notes.is_empty() {
        page.list(evaluation.notes.iter().map(|note| format!("Note: {note}.")));
    }

    page.heading("Accuracy");
    page.figures([
        (accuracy_bars(evaluation), "Over all queries.".to_owned()),
        (distance_curves(evaluation), format!("First matches under {}.", evaluation.geometry)),
    ]);
    if let [header, rows @ ..] = &evaluation.curve_rows()[..]
        && !rows.is_empty()
    {
        page.heading("Under corruption");
        page.figures(evaluation.curves.iter().map(|curve| corruption_chart(evaluation, curve)));
        page.folded_table("The figures behind the curves", Table::new(header).rows(rows));
    }
    page.heading(format!("Confusions under {}", evaluation.geometry));
    add_confusions(&mut page, evaluation);

    let mut queries: Vec<_> = evaluation.queries.iter().collect();
    queries.sort_by_key(|query| (query.correct, query.verdict == Verdict::Match));
    queries.truncate(MAX_LISTED_QUERIES);
    let header = ["Query", "Label", "First match", "Its label", "Distance", "Verdict"];
    page.folded_table(
        format!("{} of the {} queries, mistakes first", queries.len(), evaluation.total),
        Table::new(header).rows(queries.into_iter().map(query_row)),
    );
    page.to_html()
}

fn accuracy_bars(evaluation: &Evaluation) -> Figure {
    let add = |bars: Bars, (place, (method, accuracy)): (_, (_, f64))| {
        bars.coloured_bar(method, (1000.0 * accuracy).round() / 10.0, Colour::nth(place))
    };
    evaluation.methods().enumerate().fold(Bars::new("Accuracy (%)"), add).figure()
}

/// How far the first match is for right answers, wrong answers and strangers.
fn distance_curves(evaluation: &Evaluation) -> Figure {
    let mut chart = Chart::new("Distance", "Share at most this far").y_range(0.0, 1.0);
    for (name, kind) in
        [("right", (true, false)), ("wrong", (false, false)), ("stranger", (false, true))]
    {
        let queries = evaluation.queries.iter().filter(|q| (q.correct, q.stranger) == kind);
        let mut distances: Vec<_> = queries.map(|query| query.distance).collect();
        distances.sort_by(f64::total_cmp);
        let share = |rank: usize| rank as f64 / distances.len() as f64;
        let steps =
            distances.iter().enumerate().flat_map(|(k, &d)| [(d, share(k)), (d, share(k + 1))]);
        if !distances.is_empty() {
            let name = format!("{name} ({})", distances.len());
            chart = chart.series(Series::line(name, steps).without_markers());
        }
    }
    chart.figure()
}

fn corruption_chart(evaluation: &Evaluation, curve: &CorruptionCurve) -> (Figure, &'static str) {
    let (axis, caption) = match curve.corruption {
        Corruption::DroppedEdges => ("Share of edges dropped", "Edges are removed at random."),
        Corruption::AddedEdges => {
            ("Edges added for each edge", "Each takes the weight of a real one.")
        }
        Corruption::WeightNoise => ("Noise σ", "Each weight is multiplied by log-normal noise."),
        Corruption::UnseenNodes => {
            ("Share of nodes unseen", "The queries are partial, and otherwise exact.")
        }
    };
    let add = |chart: Chart, (method, _): (&str, f64)| {
        let points = curve.amounts.iter().copied().zip(curve.accuracy[method].iter().copied());
        let line = Series::line(method, points);
        chart.series(if evaluation.baselines.contains_key(method) { line.dashed() } else { line })
    };
    (
        evaluation.methods().fold(Chart::new(axis, "Accuracy").y_range(0.0, 1.0), add).figure(),
        caption,
    )
}

fn add_confusions(page: &mut Page, evaluation: &Evaluation) {
    let confusions = evaluation.confusions();
    if confusions.is_empty() {
        page.paragraph("No query was taken for another label.");
    }
    let known = || evaluation.queries.iter().filter(|query| !query.stranger);
    let (mut labels, mut caption) = (BTreeSet::new(), "Every label.");
    let confused = confusions.iter().flat_map(|&(label, predicted, _)| [label, predicted]);
    for label in confused.chain(known().map(|query| &*query.label)) {
        if labels.len() < MAX_DRAWN_LABELS {
            labels.insert(label);
        } else if !labels.contains(label) {
            caption = "Some of the labels, among them the most confused.";
        }
    }
    let labels: Vec<_> = labels.into_iter().collect();
    let mut counts = vec![0.0; labels.len().pow(2)];
    for query in known() {
        let places = [&query.label, &query.predicted].map(|label| labels.binary_search(&&**label));
        if let [Ok(row), Ok(column)] = places {
            counts[row * labels.len() + column] += 1.0;
        }
    }
    let map = HeatMap::sequential(labels.len(), &counts).side((14 * labels.len() as u32).max(260));
    let map = map.names(labels).axes("Label of the first match", "True label");
    page.figure(map.value_name("Queries").figure(), caption);
    if !confusions.is_empty() {
        let rows = confusions.iter().take(MAX_LISTED_CONFUSIONS);
        let rows =
            rows.map(|&(label, other, count)| [label.into(), other.into(), count.to_string()]);
        page.table(Table::new(["True label", "Taken for", "Queries"]).rows(rows));
    }
}

fn query_row(query: &QueryOutcome) -> [String; 6] {
    let name = match query.damage {
        Some((corruption, amount)) => format!("{}, {} {amount}", query.query, corruption.name()),
        None => query.query.clone(),
    };
    let (distance, verdict) = (number(query.distance), query.verdict.name());
    [&*name, &query.label, &query.nearest, &query.predicted, &distance, verdict].map(String::from)
}
