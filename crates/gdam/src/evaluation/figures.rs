//! The figures of an evaluation's page, each with its caption.

use gdam_eval::{Corruption, DistanceMatrix, Share};
use gdam_plot::{Chart, Colour, Figure, HeatMap, Series};

use super::{CorruptionCurve, Evaluation};
use crate::Geometry;

const BINS: usize = 24;
/// The curves against the false-accept rate start here, and take this many steps to 1.
const LEAST_RATE: f64 = 1e-3;
const STEPS: usize = 90;

const GENUINE: Colour = Colour::BLUE;
const IMPOSTOR: Colour = Colour::ORANGE;

pub(super) fn scores(evaluation: &Evaluation) -> (Figure, &'static str) {
    let right = evaluation.queries.iter().filter(|query| query.correct);
    let genuine: Vec<f64> = right.map(|query| query.distance).collect();
    let impostors: &Vec<f64> = &evaluation.impostors.iter().map(|one| one.first.distance).collect();
    let [low, high] = range(genuine.iter().chain(impostors).copied());
    let width = (high - low) / BINS as f64;
    let mut chart = Chart::new("Distance to the first match", "Share");
    for (name, distances, colour) in
        [("genuine", &genuine, GENUINE), ("impostor", impostors, IMPOSTOR)]
    {
        let mut shares = [0.0; BINS];
        for distance in distances {
            shares[(((distance - low) / width) as usize).min(BINS - 1)] +=
                1.0 / distances.len() as f64;
        }
        let edge = |bin: usize| low + width * bin as f64;
        let tops =
            (0..BINS).flat_map(|bin| [(edge(bin), shares[bin]), (edge(bin + 1), shares[bin])]);
        let outline = [(low, 0.0)].into_iter().chain(tops).chain([(high, 0.0)]);
        if !distances.is_empty() {
            let name = format!("{name} ({})", distances.len());
            chart = chart.series(Series::line(name, outline).colour(colour).without_markers());
        }
    }
    let caption = "Genuine scores are those of the queries that found their label, and impostor \
                   scores those of the strangers.";
    (chart.figure(), caption)
}

pub(super) fn promise(evaluation: &Evaluation) -> (Figure, &'static str) {
    let rates = || (0..=STEPS).map(|step| LEAST_RATE.powf(1.0 - step as f64 / STEPS as f64));
    let curve = |name: &str, p_values: Vec<f64>, of: usize| {
        let share = |rate| Share { count: p_values.iter().filter(|&&p| p <= rate).count(), of };
        Series::line(name, rates().map(|rate| (rate, share(rate).value()))).without_markers()
    };
    let right = evaluation.queries.iter().filter(|query| query.correct).map(|query| query.p_value);
    let strangers = evaluation.impostors.iter().map(|one| one.judgement.p_value);
    let promised = Series::line("promised", rates().map(|rate| (rate, rate))).without_markers();
    let chart = Chart::new("False-accept rate", "Share")
        .log_x()
        .y_range(0.0, 1.0)
        .series(curve("right matches", right.collect(), evaluation.known()).colour(GENUINE))
        .series(
            curve("strangers accepted", strangers.collect(), evaluation.impostors.len())
                .colour(IMPOSTOR),
        )
        .series(promised.colour(Colour::GREY).dashed())
        .guide(evaluation.scores.false_accept.get());
    (chart.figure(), "What each rate would give. The upright line is the one in use.")
}

pub(super) fn roc(evaluation: &Evaluation) -> (Figure, &'static str) {
    let add = |chart: Chart, geometry: Geometry| {
        let roc = evaluation.scores.verdicts[geometry.name()].roc.iter();
        let points = roc.map(|point| (point.strangers_accepted, point.right_matches));
        chart.series(Series::line(geometry.name(), points).without_markers())
    };
    let chart =
        Chart::new("Strangers accepted", "Right matches").x_range(0.0, 1.0).y_range(0.0, 1.0);
    let caption = "The ROC of each geometry, over all rates. It ends at the geometry's accuracy.";
    (Geometry::ALL.into_iter().fold(chart, add).figure(), caption)
}

pub(super) fn distances(
    matrix: &DistanceMatrix,
    rows: Vec<&str>,
    columns: Vec<&str>,
    asked: &str,
) -> Figure {
    // A graph's distance from itself would take up most of the range of colours.
    let [low, high] = range(matrix.distances.iter().copied().filter(|&distance| distance > 0.0));
    let side = (12 * rows.len().max(columns.len()) as u32).clamp(260, 600);
    let map = HeatMap::sequential(columns.len(), &matrix.distances).range(low, high).side(side);
    map.row_names(rows)
        .column_names(columns)
        .axes("Stored graph", asked)
        .value_name("Distance")
        .figure()
}

pub(super) fn corruption(
    evaluation: &Evaluation,
    curve: &CorruptionCurve,
) -> (Figure, &'static str) {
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
        chart.series(if evaluation.scores.baselines.contains_key(method) {
            line.dashed()
        } else {
            line
        })
    };
    let chart = Chart::new(axis, "Accuracy").y_range(0.0, 1.0);
    (evaluation.methods().fold(chart, add).figure(), caption)
}

/// From the least to the greatest, or from 0 if those are the same.
fn range(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max));
    if low < high { [low, high] } else { [0.0, if high > 0.0 { high } else { 1.0 }] }
}
