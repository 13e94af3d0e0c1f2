//! The page of `gdam recall --report`.

use gdam_core::{Geometry, Laplacian};
use gdam_plot::{Bars, Chart, Figure, HeatMap, Page, Series, Table, number};
use rayon::prelude::*;

use crate::{Answer, MAX_SPECTRUM_NODES, Query, Result, Store, counted};

/// Queries after these are listed but not drawn, which keeps the page quick to open.
const MAX_DRAWN_QUERIES: usize = 40;
const MAX_DRAWN_NODES: usize = 400;
const MAX_DRAWN_CANDIDATES: usize = 20;
/// Three maps of this many pixels fit side by side.
const MAP_SIDE: u32 = 210;
const DEPARTURE_NODES: usize = 10;

/// One self-contained HTML page about `answers`, which `store` gave to `queries`.
///
/// For each query it shows the query, the recalled graph and their difference, the candidates'
/// distances, both spectra, and the nodes at which the query departs most from the memory.
pub fn recall_report(store: &Store, queries: &[Query], answers: &[Answer]) -> Result<String> {
    let mut page = Page::new("gdam recall");
    page.paragraph(format!(
        "Recalled from {} over {}, under the {} geometry.",
        counted(store.len(), "graph"),
        counted(store.nodes().len(), "node"),
        store.geometry()
    ));
    let header = ["Query", "Verdict", "First match", "Label", "Distance", "Outcome"];
    page.table(Table::new(header).rows(answers.iter().map(summary)));
    if answers.len() > MAX_DRAWN_QUERIES {
        page.paragraph(format!("The first {MAX_DRAWN_QUERIES} queries are drawn below."));
    }
    let drawn = queries.par_iter().zip(answers).take(MAX_DRAWN_QUERIES);
    let figures = drawn.map(|(query, answer)| Pair::new(store, query, answer)?.figures(answer));
    for (answer, Section { note, maps, charts }) in
        answers.iter().zip(figures.collect::<Result<Vec<_>>>()?)
    {
        let judgement = &answer.judgement;
        page.heading(&answer.query);
        page.paragraph(format!(
            "First match {}: {} ({}).",
            answer.matches[0].id,
            judgement.verdict.name(),
            judgement.reason
        ));
        if let Some(guarantee) = &judgement.guarantee {
            page.paragraph(format!("Guarantee: {guarantee}."));
        }
        if !note.is_empty() {
            page.paragraph(note);
        }
        page.figures(maps).figures(charts);
    }
    Ok(page.to_html())
}

fn summary(answer: &Answer) -> [String; 6] {
    let first = &answer.matches[0];
    let (verdict, outcome) = (answer.judgement.verdict.name(), answer.outcome.name());
    [&answer.query, verdict, &first.id, &first.label, &number(first.distance), outcome]
        .map(String::from)
}

struct Section {
    note: String,
    maps: Vec<(Figure, String)>,
    charts: Vec<(Figure, String)>,
}

/// A query and the recalled graph, over the nodes that the query has seen and in the same units.
struct Pair<'a> {
    names: Vec<&'a String>,
    query: Laplacian,
    recalled: Laplacian,
    note: String,
}

impl<'a> Pair<'a> {
    fn new(store: &'a Store, query: &Query, answer: &Answer) -> Result<Self> {
        let nodes = store.nodes();
        let seen = query.seen.clone().unwrap_or_else(|| (0..nodes.len()).collect());
        let (mut graph, recalled) =
            (query.graph.induced(&seen)?, answer.graph.laplacian.induced(&seen)?);
        let mut note = String::new();
        if seen.len() < nodes.len() {
            note += &format!(
                "The figures cover the {} of {} nodes that the query has seen. ",
                seen.len(),
                nodes.len()
            );
        }
        let factor = recalled.total_weight() / graph.total_weight();
        if store.geometry() != Geometry::Paper && factor.is_normal() && factor != 1.0 {
            graph = graph.scaled(factor)?;
            note += &format!(
                "The query's weights are multiplied by {} to give it the recalled graph's total. ",
                number(factor)
            );
        }
        Ok(Self {
            names: seen.iter().map(|&node| &nodes[node]).collect(),
            query: graph,
            recalled,
            note,
        })
    }

    fn figures(mut self, answer: &Answer) -> Result<Section> {
        let maps = self.maps()?;
        let candidates = answer.matches.iter().take(MAX_DRAWN_CANDIDATES);
        let bars = Bars::new("Distance from the query").title("Candidates");
        let bars =
            candidates.fold(bars, |bars, candidate| bars.bar(&candidate.id, candidate.distance));
        let mut charts = vec![(bars.figure(), "The nearest stored graphs.".to_owned())];
        if self.names.len() <= MAX_SPECTRUM_NODES {
            charts.push(self.spectra()?);
            charts.extend(self.departure()?);
        } else {
            self.note += &format!("Spectra are drawn up to {MAX_SPECTRUM_NODES} nodes.");
        }
        Ok(Section { note: self.note, maps, charts })
    }

    fn maps(&mut self) -> Result<Vec<(Figure, String)>> {
        let (own, theirs) = (self.query.degrees(), self.recalled.degrees());
        let weight = |node: usize| own[node] + theirs[node];
        let mut shown: Vec<usize> = (0..self.names.len()).collect();
        shown.sort_by(|&u, &v| weight(v).total_cmp(&weight(u)));
        shown.truncate(shown.partition_point(|&node| weight(node) > 0.0).clamp(1, MAX_DRAWN_NODES));
        shown.sort_unstable();
        if shown.len() < self.names.len() {
            let which = if shown.len() == MAX_DRAWN_NODES { "the most weight" } else { "an edge" };
            self.note +=
                &format!("The matrices show the {} nodes that have {which}. ", shown.len());
        }
        let query = self.query.induced(&shown)?.to_adjacency()?;
        let recalled = self.recalled.induced(&shown)?.to_adjacency()?;
        let difference: Vec<f64> = query.iter().zip(&recalled).map(|(a, b)| a - b).collect();
        let heaviest = query.iter().chain(&recalled).copied().fold(0.0, f64::max);
        let draw = |map: HeatMap, title: &str, caption: &str| {
            let named = map.names(shown.iter().map(|&node| self.names[node])).value_name("Weight");
            (named.title(title).side(MAP_SIDE).figure(), caption.to_owned())
        };
        let weights = |matrix| HeatMap::sequential(shown.len(), matrix).range(0.0, heaviest);
        Ok(vec![
            draw(weights(&query), "Query", "The weight between each pair of nodes."),
            draw(weights(&recalled), "Recalled", "On the same colour scale."),
            draw(
                HeatMap::diverging(shown.len(), &difference),
                "Query − recalled",
                "Red where the query has more, blue where it has less.",
            ),
        ])
    }

    fn spectra(&self) -> Result<(Figure, String)> {
        let line = |name, graph: &Laplacian| -> Result<Series> {
            Ok(Series::line(name, (1..).map(f64::from).zip(graph.spectrum()?)).without_markers())
        };
        let chart = Chart::new("Rank", "Eigenvalue").title("Spectra");
        let chart = chart
            .series(line("Query", &self.query)?.dashed())
            .series(line("Recalled", &self.recalled)?);
        Ok((chart.figure(), "The eigenvalues of both Laplacians.".into()))
    }

    /// `None` where the two are equal.
    fn departure(&self) -> Result<Option<(Figure, String)>> {
        let departure = self.query.departure(&self.recalled)?;
        let mut shares: Vec<_> =
            self.names.iter().zip(departure.signal.iter().map(|x| 100.0 * x * x)).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let carriers = shares.into_iter().take(DEPARTURE_NODES).filter(|(_, share)| *share >= 0.1);
        let bars =
            Bars::new("Share of the extreme eigenvector, %").title("Where the query departs most");
        let bars = carriers.fold(bars, |bars, (name, share)| bars.bar(*name, share));
        let caption = format!(
            "The nodes that carry the extreme eigenvector of the difference. Around them the query is the {} graph (eigenvalue {}).",
            if departure.eigenvalue > 0.0 { "heavier" } else { "lighter" },
            number(departure.eigenvalue),
        );
        Ok((departure.eigenvalue != 0.0).then(|| (bars.figure(), caption)))
    }
}
