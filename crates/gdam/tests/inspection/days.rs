use gdam::{Entry, Geometry, Inputs, Job, Laplacian, NamedGraph, Seen};
use gdam_core::View;

use crate::{fitted, read, with_graph};

const HOLIDAYS: [&str; 8] = ["5-26", "7-4", "9-1", "11-28", "11-29", "12-24", "12-25", "12-31"];

/// The days of 2013 in order, of all flights or only of those that left.
fn days(filter: &str) -> Vec<Entry> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/nycflights13/flights.csv.gz");
    let options =
        [("by", "month,day"), ("source", "origin"), ("target", "dest"), ("where", filter)];
    let mut days = read(path.into(), &options);
    days.sort_by_key(date);
    days
}

fn date(day: &Entry) -> Vec<u8> {
    day.id.split(|c: char| !c.is_ascii_digit()).map(|part| part.parse().unwrap()).collect()
}

#[test]
fn unusual_days_come_first() {
    let (planned, flown) = (days("month>0"), days("dep_delay!=NA"));
    let score = |day: usize| {
        let before = flown[day.saturating_sub(90)..day].iter().map(|day| &day.graph.laplacian);
        let before: Vec<_> = before.collect();
        let view = View::new(&before, &[0; 90][..before.len()]);
        gdam_eval::inspection::check(view, &[&flown[day].graph.laplacian]).unwrap()[0].score
    };
    let name = |day: usize| format!("{}-{}", date(&flown[day])[0], date(&flown[day])[1]);
    let is_event = |day: usize| {
        let [all, left] = [&planned, &flown].map(|days| days[day].graph.laplacian.total_weight());
        left < 0.9 * all || HOLIDAYS.contains(&&*name(day))
    };
    let mut ranked: Vec<_> = (28..365).map(|day| (score(day), day)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let ranks: Vec<_> =
        (1..).zip(&ranked).filter(|(_, (_, day))| is_event(*day)).map(|at| at.0).collect();
    let precisions = (1..).zip(&ranks).map(|(found, &rank)| f64::from(found) / f64::from(rank));
    let precision = precisions.sum::<f64>() / ranks.len() as f64;
    println!("average precision {precision:.3} over {} events", ranks.len());
    assert!(ranks.len() == 25 && precision >= 0.70, "{precision}");
    assert_eq!([name(ranked[0].1), name(ranked[1].1)], ["2-9", "2-8"]);
}

#[test]
fn ordinary_days_are_calibrated_and_planted_ones_flagged() {
    let (flown, job) = (days("dep_delay!=NA"), Job::default());
    let half = |first| flown.iter().skip(first).step_by(2).cloned().collect::<Vec<_>>();
    let check = |stored: &[Entry], queries| {
        fitted(stored, Geometry::Paper).check(Inputs::entries(queries), &Seen::All, &job).unwrap()
    };
    let checks = [check(&half(0), half(1)), check(&half(1), half(0))].concat();
    let above = checks.iter().filter(|check| check.percentile > Some(95.0)).count();
    println!("{above} of 365 days are above the 95th percentile of alternate days");
    assert!((9..=27).contains(&above), "{above}");

    let day = &flown[120];
    let NamedGraph { nodes, laplacian } = &day.graph;
    let heavy = laplacian.edges().chain([(0, nodes.len(), 100.0)]);
    let grown = NamedGraph {
        nodes: nodes.iter().cloned().chain(["new".into()]).collect(),
        laplacian: Laplacian::from_edges(nodes.len() + 1, heavy).unwrap(),
    };
    let queries = vec![with_graph(day, laplacian.scaled(0.1).unwrap()), Entry::new("grown", grown)];
    let checks = check(&flown[30..120], queries);
    assert!(checks.iter().all(|check| check.percentile > Some(95.0)), "{checks:?}");
    assert_eq!(checks[1].new_nodes, ["new"]);
}
