//! The paper's five datasets: their graphs, their plateaus and the spectra of what they recall.

use std::path::{Path, PathBuf};

use gdam_core::{Laplacian, Memory, RecallOptions, Solver, Temperature};
use gdam_datasets::{Airlines, Experiment, Proteins, Recordings, Sbm, SbmSettings};
use gdam_eval::{Protocol, Trial};

use crate::assert_close;

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("GDAM_DATA").expect("GDAM_DATA names the data folder")).join(name)
}

/// Compares word by word, and numbers to a relative `tolerance`.
fn assert_agrees(found: &[String], reference: &str, tolerance: f64) {
    let lines = reference.lines().filter(|line| !line.starts_with('#'));
    let expected: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
    let found: Vec<&str> = found.iter().flat_map(|line| line.split_whitespace()).collect();
    for (found, expected) in found.iter().zip(&expected) {
        match (found.parse(), expected.parse()) {
            (Ok(found), Ok(expected)) => assert_close(found, expected, tolerance),
            _ => assert_eq!(found, expected),
        }
    }
    assert_eq!(found.len(), expected.len());
}

/// A line for each memory, and one for the scale.
fn describe(memory: &Memory, name: impl Fn(usize) -> String) -> Vec<String> {
    let line = |(index, graph): (usize, &Laplacian)| {
        let spectrum = graph.spectrum().unwrap();
        let (second, largest) = (spectrum[1], spectrum[spectrum.len() - 1]);
        format!("{} {} {} {second} {largest}", name(index), graph.edge_count(), graph.trace())
    };
    let lines = memory.graphs().iter().enumerate().map(line);
    lines.chain([memory.scale().unwrap().to_string()]).collect()
}

/// Checks each method's accuracy at β_n = 1000. The reference had other random draws, and one seed
/// can move a plateau by ten points, so eight seeds are averaged.
fn assert_plateaus(trials: impl Fn(u64) -> gdam_core::Result<Vec<Trial>>, expected: &[f64]) {
    let trials: Vec<Trial> = (0..8).flat_map(|seed| trials(seed).unwrap()).collect();
    let sweep =
        Protocol { betas: vec![1000.0], ..Protocol::default() }.sweep(&trials, || {}).unwrap();
    assert_eq!(sweep.curves.len(), expected.len());
    for (curve, &accuracy) in sweep.curves.iter().zip(expected) {
        assert_close(curve.plateau().mean, accuracy, if accuracy == 1.0 { 0.005 } else { 0.03 });
    }
}

/// What the first query recalls as a mixture and as one memory, in digits that hold on any CPU.
fn recalled_spectra(trial: &Trial) -> String {
    let memory = Memory::new(trial.memories.clone()).unwrap();
    let at = |beta: f64| {
        let temperature = Temperature::Relative(beta);
        let options = RecallOptions { temperature, max_steps: 5, ..RecallOptions::default() };
        let spectrum =
            memory.recall_with(&trial.queries[0], &options).unwrap().graph.spectrum().unwrap();
        let values: Vec<String> = spectrum.iter().map(|value| format!("{value:.3}")).collect();
        let rows: Vec<String> = values.chunks(10).map(|row| row.join(" ")).collect();
        format!("β_n = {beta}\n{}\n", rows.join("\n"))
    };
    [2.0, 1000.0].map(at).join("\n")
}

fn check_recordings(name: &str, candidates: &Recordings, reference: &str, plateaus: &[f64]) {
    let chosen = candidates.far_apart(Recordings::MEMORIES).unwrap();
    let trials = chosen.trials(Protocol::CORRUPTION, 0).unwrap();
    let mut found = describe(&Memory::new(trials[0].memories.clone()).unwrap(), |index| {
        let recording = &chosen.recordings()[index];
        format!("{} {} {}", recording.origin, recording.subject, recording.activity)
    });
    found.extend(chosen.features()[0].iter().map(f64::to_string));
    assert_agrees(&found, reference, 1e-9);
    insta::assert_snapshot!(name, recalled_spectra(&trials[0]));
    assert_plateaus(|seed| chosen.trials(Protocol::CORRUPTION, seed), plateaus);
}

#[test]
fn sbm() {
    let trials = |seed| Sbm::draw(SbmSettings::default(), seed)?.trials(Protocol::CORRUPTION, seed);
    assert_plateaus(trials, &[1.0, 0.86]);
    insta::assert_snapshot!(recalled_spectra(&trials(0).unwrap()[0]));
}

#[test]
fn airline() {
    let airlines = Airlines::load("../../fixtures/nycflights13/flights.csv.gz").unwrap();
    let whole = airlines.trial(0, 0.0, 0).unwrap();
    let (memory, names) = (Memory::new(whole.memories).unwrap(), airlines.names());
    let mut found = airlines.airports().to_vec();
    found.extend(describe(&memory, |index| names[index].clone()));
    for query in &whole.queries {
        found.extend(memory.distances(query, Solver::Fast).unwrap().iter().map(f64::to_string));
    }
    assert_agrees(&found, include_str!("reference/airline.txt"), 1e-9);
    assert_eq!(airlines.left_out().len(), (16 - 11) + (107 - 45));

    let trials = airlines.trials(Protocol::CORRUPTION, 0).unwrap();
    assert_plateaus(|seed| airlines.trials(Protocol::CORRUPTION, seed), &[1.0, 0.45, 0.55]);
    insta::assert_snapshot!(recalled_spectra(&trials[0]));
}

#[test]
#[ignore = "needs the 58 entries of the substitute set in $GDAM_DATA/pdb"]
fn protein() {
    let proteins = Proteins::load(data("pdb")).unwrap();
    let trials = proteins.trials(Protocol::CORRUPTION, 0).unwrap();
    let found = describe(&Memory::new(trials[0].memories.clone()).unwrap(), |index| {
        let protein = &proteins.proteins()[index];
        format!("{} {} {} {}", protein.entry, protein.chain, protein.models.len(), protein.residues)
    });
    assert_agrees(&found, include_str!("reference/protein.txt"), 1e-9);
    assert_plateaus(|seed| proteins.trials(Protocol::CORRUPTION, seed), &[0.97, 0.15, 0.95]);
    insta::assert_snapshot!(recalled_spectra(&trials[0]));
}

#[test]
#[ignore = "needs $GDAM_DATA/pdb-awkward"]
fn awkward_entries_are_left_out_with_their_reasons() {
    let proteins = Proteins::load(data("pdb-awkward")).unwrap();
    assert!(proteins.proteins().is_empty());
    for (name, reason) in [
        ("1B1G.pdb.gz", "chain A has 75 residues (models: 10)"),
        ("1D3Z.pdb.gz", "chain A has 76 residues (models: 10)"),
        ("1GGR.pdb.gz", "chain A has 150 residues (models: 3)"),
        ("1MFK.pdb.gz", "no Cα atom is in every model (models: 20)"),
        ("2BZ6.pdb.gz", "chain H has 254 residues (models: 1)"),
        ("2JR2.pdb.gz", "chain A has 76 residues (models: 20)"),
        ("4ZHL.cif.gz", "chain U has 247 residues (models: 1)"),
    ] {
        let found = proteins.left_out().iter().find(|entry| entry.name == name).unwrap();
        assert!(found.reason.starts_with(reason), "{found:?}");
    }
}

#[test]
#[ignore = "needs $GDAM_DATA/hapt.zip"]
fn har() {
    let candidates = Recordings::har(data("hapt.zip")).unwrap();
    assert_eq!(candidates.recordings().len(), 865);
    check_recordings("har", &candidates, include_str!("reference/har.txt"), &[1.0, 0.43, 0.70]);
}

#[test]
#[ignore = "needs $GDAM_DATA/dsa.zip"]
fn dsa() {
    let candidates = Recordings::dsa(data("dsa.zip"), 31).unwrap();
    assert_eq!(candidates.recordings().len(), 152);
    check_recordings("dsa", &candidates, include_str!("reference/dsa.txt"), &[0.99, 0.28, 0.90]);
}
