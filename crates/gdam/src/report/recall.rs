//! The page of `gdam recall --report`.

use gdam_core::Laplacian;
use gdam_io::NamedGraph;
use gdam_plot::{Bars, Chart, Page, Series, Table, number};
use rayon::prelude::*;

use super::maps::{Maps, peak};
use super::{Captioned, MAX_DRAWN_QUERIES, changes};
use crate::{Answer, MAX_SPECTRUM_NODES, Queries, Result, counted};

const MAX_DRAWN_CANDIDATES: usize = 20;

/// Totals this many times apart are of different sizes, as a week's and a year's are.
const OTHER_SIZE: f64 = 3.0;

/// One self-contained HTML page about the `answers` to `queries`.
///
/// For each query it shows the query, the recalled graph and their difference, the nodes and edges
/// that changed most, the candidates' distances, and both spectra.
pub fn recall_report(queries: &Queries, answers: &[Answer]) -> Result<String> {
    let (fitted, mut page) = (&queries.fitted, Page::new("gdam recall"));
    page.paragraph(format!(
        "Recalled from {} over {}, under the {} geometry.",
        counted(fitted.store.len(), "graph"),
        counted(fitted.store.node_names()?.len(), "node"),
        fitted.store.geometry()
    ));
    let header = ["Query", "Verdict", "p", "First match", "Label", "Distance", "Outcome"];
    page.table(Table::new(header).rows(answers.iter().map(summary)));
    if answers.len() > MAX_DRAWN_QUERIES {
        page.paragraph(format!("The first {MAX_DRAWN_QUERIES} queries are drawn below."));
    }
    let ignores_units = fitted.store.geometry().ignores_units();
    let drawn = queries.queries.par_iter().zip(answers).take(MAX_DRAWN_QUERIES);
    let sections =
        drawn.map(|(query, answer)| section(&fitted.named(&query.graph)?, answer, ignores_units));
    for section in sections.collect::<Result<Vec<_>>>()? {
        page.append(&section);
    }
    Ok(page.to_html())
}

fn summary(answer: &Answer) -> [String; 7] {
    let (first, judgement) = (&answer.matches[0], &answer.judgement);
    let (p_value, distance) = (number(judgement.p_value), number(first.distance));
    let (verdict, outcome) = (judgement.verdict.name(), answer.outcome.name());
    [&answer.query, verdict, &p_value, &first.id, &first.label, &distance, outcome]
        .map(String::from)
}

fn section(query: &NamedGraph, answer: &Answer, ignores_units: bool) -> Result<Page> {
    let (mut page, judgement) = (Page::new(""), &answer.judgement);
    let (first, verdict) = (&answer.matches[0].id, judgement.verdict.name());
    page.heading(&answer.query);
    page.paragraph(format!("First match {first}: {verdict} ({}).", judgement.reason));
    page.paragraph(format!("Guarantee: {}.", answer.guarantee));

    let (names, recalled) = (&query.nodes, answer.graph()?.laplacian);
    let (query, recalled) =
        (&*query.laplacian.seen_by(&recalled)?, &*recalled.seen_by(&query.laplacian)?);
    let ratio = query.total_weight() / recalled.total_weight();
    let is_other_size = ratio.is_normal() && !(OTHER_SIZE.recip()..OTHER_SIZE).contains(&ratio);
    let factor = (ignores_units && is_other_size).then(|| ratio.recip());
    let maps = Maps::new(names, &[query, recalled], &[]);
    let mut notes = Vec::new();
    if query.seen_count() < names.len() {
        notes.push(format!(
            "The figures cover the {} nodes that both have seen.",
            query.seen_count()
        ));
    }
    if ratio.is_finite() {
        notes.push(format!("The query has {} times the recalled graph's weight.", number(ratio)));
    }
    notes.extend(maps.note());
    let spectra = spectra(query, recalled, factor)?;
    if spectra.is_none() {
        notes.push(format!("Spectra are drawn up to {MAX_SPECTRUM_NODES} nodes."));
    }
    page.paragraph(notes.join(" ")).figures(matrices(&maps, query, recalled, factor)?);

    let changed =
        gdam_eval::inspection::changes(recalled, query)?.named(|node| names[node].clone());
    page.figures(changes::figures(&changed, "the recalled graph", "the query"));
    let candidates = answer.matches.iter().take(MAX_DRAWN_CANDIDATES);
    let bars = Bars::new("Distance from the query").title("Candidates");
    let bars = candidates.fold(bars, |bars, candidate| bars.bar(&candidate.id, candidate.distance));
    page.figures(
        [(bars.figure(), "The nearest stored graphs.".to_owned())].into_iter().chain(spectra),
    );
    Ok(page)
}

/// `factor` brings a query of another size to the recalled graph's.
fn matrices(
    maps: &Maps,
    query: &Laplacian,
    recalled: &Laplacian,
    factor: Option<f64>,
) -> Result<Vec<Captioned>> {
    let (query, recalled) = (maps.matrix(query)?, maps.matrix(recalled)?);
    let mut peaks = [peak(&query), peak(&recalled)];
    let (scale, title, sized) = match factor {
        Some(factor) => {
            ("its own", format!("{} × query − recalled", number(factor)), "At equal totals: red")
        }
        None => {
            peaks = [peak(&peaks); 2];
            ("the same", "Query − recalled".into(), "Red")
        }
    };
    Ok(vec![
        (maps.weights("Query", &query, peaks[0]), "The weight between each pair of nodes.".into()),
        (maps.weights("Recalled", &recalled, peaks[1]), format!("On {scale} colour scale.")),
        (
            maps.difference(&title, factor.unwrap_or(1.0), &query, &recalled),
            format!("{sized} where the query has more, blue where it has less."),
        ),
    ])
}

fn spectra(
    query: &Laplacian,
    recalled: &Laplacian,
    factor: Option<f64>,
) -> Result<Option<Captioned>> {
    let caption = match query.is_directed() {
        true => "The eigenvalues of both Laplacians, with senders and receivers as separate nodes.",
        false => "The eigenvalues of both Laplacians.",
    };
    let (query, recalled) = (query.cover()?, recalled.cover()?);
    if query.seen_count() > MAX_SPECTRUM_NODES {
        return Ok(None);
    }
    let is_seen = |node: &usize| query.unseen().binary_search(&(*node as u32)).is_err();
    let seen: Vec<usize> = (0..query.node_count()).filter(is_seen).collect();
    if seen.is_empty() {
        return Ok(None);
    }
    let line = |name, graph: &Laplacian, factor: f64| -> Result<Series> {
        let values = graph.induced(&seen)?.spectrum()?.into_iter().map(|value| factor * value);
        Ok(Series::line(name, (1..).map(f64::from).zip(values)).without_markers())
    };
    let name = factor.map_or("Query".into(), |factor| format!("{} × query", number(factor)));
    let chart = Chart::new("Rank", "Eigenvalue").title("Spectra");
    let chart = chart.series(line(name, &query, factor.unwrap_or(1.0))?.dashed());
    Ok(Some((chart.series(line("Recalled".into(), &recalled, 1.0)?).figure(), caption.into())))
}
