//! Figure 3(b–e): route maps.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use gdam_datasets::Airlines;
use gdam_io::{Source, read_columns};
use gdam_plot::{Colour, Figure};

use super::example::Example;
use crate::repository::in_repository;
use crate::reproduce::drawings::NetworkMap;
use crate::reproduce::section::{Section, colour, lettered};

pub fn show(section: &mut Section, airlines: &Airlines, example: &Example) -> Result<()> {
    let places = places()?;
    let place = |name: &String| {
        Ok((name.clone(), *places.get(name).with_context(|| format!("no place for {name}"))?))
    };
    let nodes: Vec<_> = airlines.airports().iter().map(place).collect::<Result<_>>()?;
    let (panels, graphs) = (example.panels(), &example.trial.memories);
    let weights = panels.iter().flat_map(|panel| graphs[panel.memory].weights());
    let heaviest = weights.copied().fold(0.0, f64::max);

    let maps = panels.iter().enumerate().map(|(index, panel)| {
        let graph = &graphs[panel.memory];
        let title = format!(
            "{}: {} flights on {} routes",
            panel.title,
            graph.total_weight(),
            graph.edge_count()
        );
        NetworkMap::new(nodes.clone(), graph.edges())
            .backdrop(places.values().copied())
            .heaviest(heaviest)
            .colour(panel.method.map_or(Colour::BLACK, colour))
            .title(lettered(index + 1, &title))
            .figure()
    });
    let caption = format!(
        "Figure 3(b–e). The stored networks of the target and of the carriers retrieved. A line’s width \
         grows with its flights, up to {heaviest}; faint dots are other airports. {}",
        example.rule()
    );
    section.figure("figure-03-airline-routes", Figure::grid(2, maps), &caption);
    Ok(())
}

/// The airports from the contiguous states to Puerto Rico, projected true to scale at 37° N.
fn places() -> Result<BTreeMap<String, (f64, f64)>> {
    let source = Source::path(in_repository("fixtures/nycflights13/airports.csv"));
    let mut places = BTreeMap::new();
    read_columns(&source, &["faa", "lon", "lat"], |record| {
        let (east, north) = (record.number(1)?, record.number(2)?);
        if (-126.0..-65.0).contains(&east) && (17.0..50.0).contains(&north) {
            places.insert(record.text(0).to_owned(), (east * 37f64.to_radians().cos(), north));
        }
        Ok(())
    })?;
    Ok(places)
}
