//! The route networks of New York's airlines in 2013 (§4.2).

use std::collections::BTreeMap;
use std::path::Path;

use gdam_core::{Laplacian, Result};
use gdam_eval::{Features, Random, Rounding, Trial, choose, random_stream};
use gdam_io::{Error, Source, read_columns};
use rayon::prelude::*;

use super::experiment::{Experiment, LeftOut};
use super::features::Standard;
use crate::count_graph;

const AIRPORTS: usize = 45;
const LEAST_FLIGHTS: usize = 1200;
const RAW_FLIGHTS: usize = 300;
const COLUMNS: [&str; 8] =
    ["month", "carrier", "origin", "dest", "distance", "air_time", "dep_delay", "arr_delay"];

#[derive(Debug, Clone, Copy)]
struct Flight {
    route: [usize; 2],
    /// The last four columns. NaN stands for a missing value until they are standardised.
    measures: [f64; 4],
}

/// A carrier's flights from January to June, and from July to December.
type Halves = [Vec<Flight>; 2];

/// Each large carrier's flights among the 45 busiest airports.
///
/// A memory counts its flights from January to June, and a query those from July to December.
///
/// ```no_run
/// use gdam_datasets::{Airlines, Experiment};
///
/// let airlines = Airlines::load("fixtures/nycflights13/flights.csv.gz")?;
/// assert_eq!(airlines.names().len(), 11);
/// # Ok::<(), gdam_io::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Airlines {
    airports: Vec<String>,
    carriers: Vec<(String, Halves)>,
    left_out: Vec<LeftOut>,
}

impl Airlines {
    /// Reads the `flights` table of nycflights13, and keeps the carriers that have 1,200 flights in
    /// each half of the year.
    ///
    /// Fails with the file and line on a missing column or a malformed row, or if none is kept.
    pub fn load(path: impl AsRef<Path>) -> gdam_io::Result<Self> {
        let source = Source::path(path);
        let (names, all) = read_flights(&source)?;
        let flights = || all.values().flatten().flatten();
        let standards = [0, 1, 2, 3].map(|at| {
            Standard::of(
                flights().map(|flight| flight.measures[at]).filter(|value| !value.is_nan()),
            )
        });
        let mut visits = vec![0_usize; names.len()];
        flights().flat_map(|flight| flight.route).for_each(|airport| visits[airport] += 1);
        let mut ranked: Vec<usize> = (0..names.len()).collect();
        ranked.sort_by_key(|&airport| (std::cmp::Reverse(visits[airport]), &names[airport]));
        let (busy, quiet) = ranked.split_at(AIRPORTS.min(ranked.len()));

        let among_busy = |flight: &Flight| {
            let [from, to] =
                flight.route.map(|airport| busy.iter().position(|&kept| kept == airport));
            let scores = [0, 1, 2, 3].map(|at| standards[at].score(flight.measures[at]));
            let measures = scores.map(|score| if score.is_nan() { 0.0 } else { score });
            Some(Flight { route: [from?, to?], measures })
        };
        let (mut carriers, mut left_out) = (Vec::new(), Vec::new());
        for (name, halves) in &all {
            let [first, second] = halves.each_ref().map(Vec::len);
            if first.min(second) >= LEAST_FLIGHTS {
                let kept =
                    halves.each_ref().map(|half| half.iter().filter_map(among_busy).collect());
                carriers.push((name.clone(), kept));
            } else {
                let reason = format!(
                    "{first} and {second} flights in the half-years; each needs {LEAST_FLIGHTS}"
                );
                left_out.push(LeftOut { name: format!("carrier {name}"), reason });
            }
        }
        if carriers.is_empty() {
            let message =
                format!("no carrier has {LEAST_FLIGHTS} flights in each half of the year");
            return Err(Error::malformed(message).in_file(source.name()));
        }
        left_out.extend(quiet.iter().map(|&airport| LeftOut {
            name: format!("airport {}", names[airport]),
            reason: format!("not among the {AIRPORTS} busiest (flights: {})", visits[airport]),
        }));
        let airports = busy.iter().map(|&airport| names[airport].clone()).collect();
        Ok(Self { airports, carriers, left_out })
    }

    /// The airport of each node, busiest first.
    pub fn airports(&self) -> &[String] {
        &self.airports
    }

    fn network<'a>(&self, flights: impl Iterator<Item = &'a Flight>) -> Result<Laplacian> {
        count_graph(self.airports.len(), flights.map(|flight| flight.route.into()))
    }

    /// 300 random flights in a row, each a one-hot origin, a one-hot destination and its measures.
    fn raw(&self, flights: &[Flight], zeroed: usize, random: &mut Random) -> Vec<f64> {
        let (airports, width) = (self.airports.len(), 2 * self.airports.len() + 4);
        let mut vector = vec![0.0; RAW_FLIGHTS * width];
        let drawn = rand::seq::index::sample(random, flights.len(), RAW_FLIGHTS.min(flights.len()));
        let rows = vector.chunks_mut(width).zip(drawn).zip(choose(zeroed, RAW_FLIGHTS, random));
        for ((row, flight), _) in rows.filter(|(_, zeroed)| !zeroed) {
            let Flight { route: [from, to], measures } = flights[flight];
            (row[from], row[airports + to]) = (1.0, 1.0);
            row[2 * airports..].copy_from_slice(&measures);
        }
        vector
    }
}

impl Experiment for Airlines {
    fn names(&self) -> Vec<String> {
        self.carriers.iter().map(|carrier| carrier.0.clone()).collect()
    }

    fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// A query lacks round(`share` · flights) flights, and a raw query has that share zeroed.
    fn trial(&self, number: usize, share: f64, seed: u64) -> Result<Trial> {
        let zeroed = Rounding::Nearest.count(share, RAW_FLIGHTS)?;
        let one = |(index, (_, [first, second])): (usize, &(String, Halves))| {
            let random = &mut random_stream(seed, &[number, index]);
            let raw = (self.raw(first, 0, random), self.raw(second, zeroed, random));
            let dropped =
                choose(Rounding::Nearest.count(share, second.len())?, second.len(), random);
            let kept =
                second.iter().zip(dropped).filter(|(_, dropped)| !dropped).map(|kept| kept.0);
            Ok(((self.network(first.iter())?, self.network(kept)?), raw))
        };
        let ((memories, queries), (raw_memories, raw_queries)) =
            self.carriers.par_iter().enumerate().map(one).collect::<Result<_>>()?;
        Ok(Trial {
            memories,
            queries,
            raw: Some(Features { memories: raw_memories, queries: raw_queries }),
        })
    }
}

/// The airports' names as they first appear, and every carrier's flights.
fn read_flights(source: &Source) -> gdam_io::Result<(Vec<String>, BTreeMap<String, Halves>)> {
    let (mut names, mut numbers) = (Vec::new(), BTreeMap::new());
    let mut carriers: BTreeMap<String, Halves> = BTreeMap::new();
    read_columns(source, &COLUMNS, |record| {
        let month = record.number(0)?;
        if !(1.0..=12.0).contains(&month) {
            return Err(Error::malformed(format!(
                "the month is {month}, but must be from 1 to 12"
            )));
        }
        if let Some(column) = (1..4).find(|&column| record.text(column).is_empty()) {
            return Err(Error::malformed(format!("missing {}", COLUMNS[column])));
        }
        let route = [2, 3].map(|column| {
            *numbers.entry(record.text(column).to_owned()).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() - 1
            })
        });
        let mut measures = [0.0; 4];
        for (measure, column) in measures.iter_mut().zip(4..) {
            *measure = record.optional_number(column)?.unwrap_or(f64::NAN);
        }
        let halves = carriers.entry(record.text(1).to_owned()).or_default();
        halves[usize::from(month > 6.0)].push(Flight { route, measures });
        Ok(())
    })?;
    Ok((names, carriers))
}
