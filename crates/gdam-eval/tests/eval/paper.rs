//! The default verdicts on the paper's own queries.

use std::path::{Path, PathBuf};

use gdam_core::{Calibration, FalseAccept, Geometry, Memory};
use gdam_datasets::{Airlines, Experiment, Proteins, Recordings, Sbm, SbmSettings};
use gdam_eval::{Probe, Protocol, Trials, evaluate};

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("GDAM_DATA").expect("GDAM_DATA is set")).join(name)
}

/// The `trials` must share their memories.
#[track_caller]
fn check(name: &str, experiment: &impl Experiment, trials: usize) {
    let trial = |number| experiment.trial(number, Protocol::CORRUPTION, 0).unwrap();
    let trials: Vec<_> = (0..trials).map(trial).collect();
    let queries = trials.iter().flat_map(|trial| trial.queries.iter().enumerate());
    let probes: Vec<_> =
        queries.map(|(k, graph)| Probe { graph, label: Some(k), dropped: 0.0 }).collect();

    let memory = Memory::with_geometry(trials[0].memories.clone(), Geometry::default()).unwrap();
    let index = memory.prepare().unwrap();
    let (calibration, rate) = (Calibration::new(&index).unwrap(), FalseAccept::default());
    let scores = evaluate(&index, &calibration, Trials::Queries(&probes), rate).unwrap().scores;
    for (geometry, tally) in &scores.verdicts {
        let counts = [tally.right_matches, tally.wrong_matches, tally.strangers_accepted];
        println!("{name}, {geometry}: {counts:?} of {}", scores.total);
        assert!(100 * tally.wrong_matches <= scores.total, "{geometry}");
    }
    assert!(100 * scores.verdicts[Geometry::default().name()].right_matches >= 95 * scores.total);
}

#[test]
fn block_models_and_airlines_are_vouched_for() {
    check("SBM", &Sbm::draw(SbmSettings::default(), 0).unwrap(), 1);
    let flights =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/nycflights13/flights.csv.gz");
    check("airlines", &Airlines::load(flights).unwrap(), Protocol::TRIALS);
}

#[test]
#[ignore = "needs the NMR entries, hapt.zip and dsa.zip in GDAM_DATA"]
fn proteins_and_sensors_are_vouched_for() {
    check("proteins", &Proteins::load(data("pdb")).unwrap(), Protocol::TRIALS);
    for (name, all) in
        [("HAR", Recordings::har(data("hapt.zip"))), ("DSA", Recordings::dsa(data("dsa.zip"), 31))]
    {
        check(name, &all.unwrap().far_apart(Recordings::MEMORIES).unwrap(), Protocol::TRIALS);
    }
}
