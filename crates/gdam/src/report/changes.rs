//! What changed, as bars, and the page of `gdam compare --report`.

use gdam_plot::{Bars, Colour, Page, Table, number};

use super::{Captioned, optional};
use crate::{Changes, Comparison, EdgeChange, NodeChange, edge_name};

/// The bars in one chart: the largest changes, whichever way they go.
const BARS: usize = 10;

/// One page about the `comparison` of the graphs called `a` and `b`.
pub fn comparison_report(a: &str, b: &str, comparison: &Comparison) -> String {
    let mut page = Page::new("gdam compare");
    let Comparison { nodes, shared_nodes, diffusion_time, .. } = comparison;
    page.paragraph(format!("From {a} to {b}. Of their {nodes} nodes, {shared_nodes} are in both."));
    let diffusion = format!("Diffusion error at τ = {diffusion_time}");
    let values =
        [Some(comparison.distance), comparison.eigenvalue_error, comparison.diffusion_error];
    page.table(Table::new(["Distance", "Eigenvalue error", &diffusion]).row(values.map(optional)));
    page.figures(figures(&comparison.changes, a, b));
    page.to_html()
}

/// A chart of the nodes and one of the edges, or none if nothing changed.
pub(super) fn figures(changes: &Changes, before: &str, after: &str) -> Vec<Captioned> {
    let node = |change: &NodeChange| (change.node.clone(), change.before, change.after);
    let edge = |change: &EdgeChange| {
        (
            edge_name(&change.source, &change.target, changes.is_directed),
            change.before,
            change.after,
        )
    };
    let nodes: Vec<_> = changes.nodes_gained.iter().chain(&changes.nodes_lost).map(node).collect();
    let edges = changes.edges_gained.iter().chain(&changes.edges_lost).map(edge).collect();
    let charts =
        [("Nodes", nodes, "The sum of each node's edges"), ("Edges", edges, "Each weight")];
    let chart = |(what, mut rows, meaning): (&str, Vec<(String, f64, f64)>, &str)| {
        rows.sort_by(|a, b| (b.2 - b.1).abs().total_cmp(&(a.2 - a.1).abs()));
        rows.truncate(BARS);
        let bars = Bars::new("Change in weight").title(format!("{what} that changed most"));
        let bars = rows.into_iter().fold(bars, |bars, (name, before, after)| {
            let colour = if after > before { Colour::VERMILION } else { Colour::BLUE };
            let both = format!("{} → {}", number(before), number(after));
            bars.coloured_bar(name, after - before, colour).noted(both)
        });
        (bars.figure(), format!("{meaning} in {before}, and then in {after}."))
    };
    charts.into_iter().filter(|(_, rows, _)| !rows.is_empty()).map(chart).collect()
}
