//! The loaders, on small made-up files.

use std::f64::consts::TAU;
use std::fs;
use std::io::Write;
use std::path::Path;

use gdam_datasets::{Airlines, Experiment, Proteins, Recordings, Stages, contact_graph};
use gdam_eval::random_stream;
use tempfile::tempdir;

use crate::assert_close;

fn write(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

#[track_caller]
fn assert_fails<T>(result: gdam_io::Result<T>, expected: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
}

fn table(rows: usize, channels: usize, separator: &str, value: impl Fn(f64, f64) -> f64) -> String {
    let cell = |row: usize, channel: usize| format!("{:.9}", value(row as f64, channel as f64));
    let line =
        |row| (0..channels).map(|channel| cell(row, channel)).collect::<Vec<_>>().join(separator);
    (0..rows).map(|row| line(row) + "\n").collect()
}

/// A helix that gets wider from model to model, in coordinates that three decimals hold.
fn helix(model: usize, residues: usize) -> Vec<[f64; 3]> {
    let radius = 2.3 + 0.1 * model as f64;
    let point = |t: f64| [radius * (1.7 * t).cos(), radius * (1.7 * t).sin(), 1.5 * t];
    (0..residues).map(|t| point(t as f64).map(|x| (x * 1000.0).round() / 1000.0)).collect()
}

fn pdb(models: usize, residues: usize) -> String {
    let atom = |(number, [x, y, z]): (usize, [f64; 3])| {
        format!(
            "ATOM  {number:5}  CA  ALA A{number:4}    {x:8.3}{y:8.3}{z:8.3}  1.00  0.00           C\n"
        )
    };
    let atoms = |model| (1..).zip(helix(model, residues)).map(atom).collect::<String>();
    (0..models)
        .map(|model| format!("MODEL     {:4}\n{}ENDMDL\n", model + 1, atoms(model)))
        .collect()
}

fn har_files() -> [(&'static str, String); 3] {
    let wave = |t: f64, channel: f64| 2.0 + (TAU * t * (channel + 1.0) * 0.09).sin();
    [
        ("RawData/labels.txt", "1 7 4 0 400\n1 7 9 400 450\n\n1 7 1 450 803\n".into()),
        ("RawData/acc_exp01_user07.txt", table(803, 3, " ", wave)),
        ("RawData/gyro_exp01_user07.txt", table(803, 3, " ", |t, channel| (t * t + channel).sin())),
    ]
}

#[test]
fn proteins_qualify_or_are_listed() {
    let folder = tempdir().unwrap();
    // Formats are told apart by content, so one writer serves for both names.
    let files =
        [("good.pdb", 9, 80), ("good.cif", 8, 85), ("few.pdb", 7, 85), ("short.ent", 8, 79)];
    for (name, models, residues) in files {
        write(folder.path(), name, &pdb(models, residues));
    }
    write(folder.path(), "notes.txt", "");
    let proteins = Proteins::load(&folder).unwrap();
    assert_eq!(proteins.names(), ["GOOD:A"]);
    let left_out: Vec<_> = proteins.left_out().iter().map(|entry| &entry.name).collect();
    assert_eq!(left_out, ["good.pdb", "notes.txt", "few.pdb", "short.ent"]);

    let graph = |model| contact_graph(&helix(model, 80)).unwrap();
    let trial = proteins.trial(3, 0.0, 0).unwrap();
    assert_close(
        trial.memories[0].trace(),
        (0..6).map(|model| graph(model).trace() / 6.0).sum(),
        1e-12,
    );
    assert_close(trial.queries[0].distance(&graph(7)).unwrap(), 0.0, 1e-12);
    assert_close(trial.raw.unwrap().queries[0].iter().sum(), 0.0, 1e-9);
    assert_eq!(proteins.trial(0, 1.0, 0).unwrap().queries[0].weights(), [1.0; 79]);

    write(folder.path(), "bad.pdb", &pdb(8, 80).replacen("1.500", "1.5x0", 1));
    assert_fails(Proteins::load(&folder), &["bad.pdb, line 3", "1.5x0"]);
}

#[test]
fn har_reads_alike_from_a_zip_and_a_folder() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("hapt.zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    for (name, text) in har_files() {
        write(folder.path(), name, &text);
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let har = Recordings::har(&path).unwrap();
    assert_eq!(har.recordings(), Recordings::har(&folder).unwrap().recordings());
    assert_eq!(har.names(), ["S7 sitting", "S7 walking"]);
    assert_eq!(har.left_out()[0].reason, "50 samples, fewer than 300");
    assert_eq!(har.recordings()[1].graph.node_count(), 60);

    // Channel 1 of the first interval is 2 + sin(2π · 0.18 t), over whole periods.
    let features = &har.features()[0][15..30];
    let expected = [
        (0, 2.0),
        (1, 0.5f64.sqrt()),
        (2, 4.5f64.sqrt()),
        (9, 0.18),
        (10, 0.0),
        (11, 0.18),
        (13, 1.0),
    ];
    expected.into_iter().for_each(|(at, value)| assert_close(features[at], value, 1e-8));

    let (whole, gappy) = (har.recordings()[0].samples(), har.raw_query(0, 0, 0.2, 0).unwrap());
    assert_eq!(whole.chunks(6).zip(gappy.chunks(6)).filter(|(a, b)| a != b).count(), 80);
    let straight = har.raw_query(0, 0, 1.0, 0).unwrap();
    assert_close(straight[6 * 133], whole[0] + (whole[6 * 399] - whole[0]) / 3.0, 1e-12);

    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    assert_fails(Recordings::har(&path), &["hapt.zip", "truncated"]);
}

#[test]
fn damaged_har_files_are_named() {
    let [(labels, _), (acc, samples), (gyro, _)] = har_files();
    let damaged = |name: &str, text: Option<&str>| {
        let folder = tempdir().unwrap();
        for (file, whole) in har_files() {
            let text = if file == name { text } else { Some(whole.as_str()) };
            text.inspect(|text| write(folder.path(), file, text));
        }
        Recordings::har(&folder)
    };
    assert_fails(damaged(gyro, None), &["gyro_exp01_user07.txt"]);
    assert_fails(damaged(gyro, Some("1 2 3\n")), &["gyro_exp01_user07.txt", "must be 803"]);
    assert_fails(damaged(labels, Some("1 7 4 0 400\n\n1 7 13 0 9\n")), &["labels.txt, line 3"]);
    assert_fails(damaged(labels, Some("1 7 4 0 804\n")), &["labels.txt, line 1", "803 samples"]);
    assert_fails(
        damaged(acc, Some(&format!("{samples}1 2\n"))),
        &["acc_exp01_user07.txt, line 804"],
    );
    assert_fails(
        damaged(acc, Some(&format!("x y z\n{samples}"))),
        &["acc_exp01_user07.txt, line 1"],
    );
}

#[test]
fn dsa_goes_by_subject_and_then_activity() {
    let folder = tempdir().unwrap();
    let name = |index: usize| format!("data/a{:02}/p{}/s05.txt", index % 19 + 1, index / 19 + 1);
    let ramps = table(125, 45, ",", |t, channel| t * channel);
    (0..152).for_each(|index| write(folder.path(), &name(index), &ramps));
    write(folder.path(), &name(36), &table(125, 45, ",", |t, channel| (t * t * channel).sin()));
    let dsa = Recordings::dsa(&folder, 5).unwrap();
    let chosen = dsa.far_apart(2).unwrap();
    assert_eq!(chosen.names(), ["S2 jumping", "S1 sitting"]);
    assert_eq!(chosen.left_out().len(), 150);
    assert_eq!(dsa.at_random(30, &mut random_stream(0, &[])).recordings().len(), 30);

    let features = &chosen.features()[1];
    let expected = [62.0, 1302f64.sqrt(), 5146f64.sqrt(), 62.0, 1.0, 124.0];
    (0..6).for_each(|at| assert_close(features[45 * at + 1], expected[at], 1e-12));
    let trial = chosen.trial(0, 0.2, 0).unwrap();
    let edges = trial.memories[0].edge_count();
    assert_eq!(trial.queries[0].edge_count(), edges - edges / 5);
    assert_close(trial.raw.unwrap().memories[1][1], 1.0, 1e-12);

    assert_fails(Recordings::dsa(&folder, 6), &["data/a01/p1/s06.txt"]);
}

#[test]
fn stages_number_their_nodes_by_block_and_channel() {
    // Blocks of 4 and 3 samples. Channel 0 is a line in both; channel 1 is flat, then a peak.
    let samples = [[0., 5.], [1., 5.], [2., 5.], [3., 5.], [9., 0.], [7., 1.], [5., 0.]];
    let stages = Stages { blocks: 2, points: 9, neighbours: None };
    let graph = stages.graph(samples.as_flattened(), 2).unwrap();
    assert_eq!(graph.pairs(), [[0, 2]]);
    assert_close(graph.weight(0, 2), 1.0, 1e-12);
    assert!(Stages::default().graph(samples.as_flattened(), 2).is_err());
}

#[test]
fn a_malformed_flight_is_named() {
    let folder = tempdir().unwrap();
    let load = |row: &str| {
        let header = "month,carrier,origin,dest,distance,air_time,dep_delay,arr_delay";
        write(folder.path(), "flights.csv", &format!("{header}\n1,UA,EWR,IAH,1400,NA,2,11\n{row}"));
        Airlines::load(folder.path().join("flights.csv"))
    };
    assert_fails(load("13,UA,EWR,IAH,1400,227,2,11"), &["flights.csv, line 3", "13"]);
    assert_fails(load("1,UA,,IAH,1400,227,2,11"), &["line 3", "missing origin"]);
    assert_fails(load(""), &["flights.csv", "no carrier"]);
}
