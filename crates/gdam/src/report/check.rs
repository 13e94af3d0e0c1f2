//! The page of `gdam check --report`.

use gdam_plot::{Chart, Colour, Page, Series, Table, number};

use super::{Captioned, MAX_DRAWN_QUERIES, changes, optional};
use crate::{Check, some_names};

/// Queries above this percentile stand out in the chart.
const HIGH: f64 = 95.0;

/// One page about `checks`: their scores in order, and what changed in the most unusual.
pub fn check_report(checks: &[Check]) -> String {
    let mut page = Page::new("gdam check");
    page.paragraph(
        "A score runs from 0 to 1, and is the relative difference from the three nearest stored \
         graphs. The percentile places it among the stored graphs' own scores.",
    );
    if checks.len() > 1 {
        page.figures([scores(checks)]);
    }
    let mut ranked: Vec<(usize, &Check)> = (1..).zip(checks).collect();
    ranked.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    let (drawn, rest) = ranked.split_at(ranked.len().min(MAX_DRAWN_QUERIES));
    page.table(table(drawn));
    if !rest.is_empty() {
        page.folded_table(format!("The {} with lower scores", rest.len()), table(rest));
    }
    for (_, check) in drawn {
        page.heading(&check.query).paragraph(format!(
            "Score {}, percentile {}. The nearest stored graph is {}.",
            number(check.score),
            percentile(check),
            check.nearest
        ));
        if !check.new_nodes.is_empty() {
            page.paragraph(format!("New nodes: {}.", some_names(&check.new_nodes)));
        }
        page.figures(changes::figures(&check.changes, &check.nearest, &check.query));
    }
    page.to_html()
}

fn percentile(check: &Check) -> String {
    optional(check.percentile.map(|percentile| (10.0 * percentile).round() / 10.0))
}

fn table(checks: &[(usize, &Check)]) -> Table {
    let row = |&(place, check): &(usize, &Check)| {
        let Check { query, nearest, new_nodes, .. } = check;
        let (score, ratio) = (format!("{:.4}", check.score), optional(check.weight_ratio));
        [
            place.to_string(),
            query.clone(),
            score,
            percentile(check),
            ratio,
            nearest.clone(),
            some_names(new_nodes),
        ]
    };
    let header = ["Number", "Query", "Score", "Percentile", "Weight ratio", "Nearest", "New nodes"];
    Table::new(header).rows(checks.iter().map(row))
}

fn scores(checks: &[Check]) -> Captioned {
    let points = || (1..).map(f64::from).zip(checks);
    let high = points().filter(|(_, check)| check.percentile > Some(HIGH));
    let high = Series::scatter(
        format!("Above percentile {HIGH}"),
        high.map(|(x, check)| (x, check.score)),
    );
    let all = Series::line("", points().map(|(x, check)| (x, check.score))).without_markers();
    let chart =
        Chart::new("Query number", "Score").size(900, 240).series(high.colour(Colour::VERMILION));
    let (first, last) = (&checks[0].query, &checks[checks.len() - 1].query);
    let caption = format!("The queries in the order given, from {first} to {last}.");
    (chart.series(all.colour(Colour::BLUE)).figure(), caption)
}
