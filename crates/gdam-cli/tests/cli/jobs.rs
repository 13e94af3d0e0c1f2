//! The jobs of the manual, as typed.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, data};

fn first_label(answer: &Value) -> &str {
    answer["matches"][0]["label"].as_str().unwrap()
}

/// A repeatable value in [0, 1) that looks random.
fn noise(keys: [usize; 3]) -> f64 {
    let angle = keys[0] as f64 * 12.9898 + keys[1] as f64 * 78.233 + keys[2] as f64 * 37.719;
    (angle.sin() * 43758.5453).rem_euclid(1.0)
}

#[test]
fn a_week_of_flights_names_its_airline() {
    let sandbox = Sandbox::new();
    sandbox.link(
        "flights.csv.gz",
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/nycflights13/flights.csv.gz"),
    );
    sandbox.ok("build air.gdam flights.csv.gz --by carrier --source origin --target dest --where 'month<=6'");
    let recall = "recall air.gdam flights.csv.gz --where month=12 --where 'day<=7'";
    sandbox.refuses(recall, &["--drop-unknown"]);
    let recall = format!("{recall} --drop-unknown");
    assert!(sandbox.ok(&recall).stderr.contains("% of the weight"));
    let answers = sandbox.json(&recall);
    // 9E moved so many flights that it is a little nearer B6 than itself, which is no match.
    for carrier in ["AA", "B6", "DL", "EV", "FL", "MQ", "UA", "US", "VX", "WN"] {
        let answer = answers.iter().find(|answer| answer["query"] == carrier).unwrap();
        assert_eq!(first_label(answer), carrier);
    }
    assert!(
        answers
            .iter()
            .all(|answer| answer["verdict"] != "match" || answer["query"] == first_label(answer))
    );
    assert_eq!(
        sandbox.json("list air.gdam")[0]["recipe"],
        json!({"by": "carrier", "source": "origin", "target": "dest"})
    );

    // The store's columns do not stop it from reading what it wrote.
    sandbox.ok(&format!("{recall} --out recalled"));
    assert_eq!(sandbox.json("recall air.gdam recalled/UA.csv")[0]["matches"][0]["distance"], 0.0);
}

const BUILD_BRAINS: &str = r"build brains.gdam kki2009/*_1_*.graphml --label 'KKI2009_(\d+)_'";

#[test]
fn connectomes_are_labelled_by_a_pattern() {
    let sandbox = Sandbox::new();
    for (person, scan) in [113, 127, 142].into_iter().flat_map(|person| [(person, 1), (person, 2)])
    {
        let pairs = (0..12).flat_map(|u| (0..u).map(move |v| (u, v)));
        let weight = |u, v| noise([person, u, v]).powi(3) + 0.05 * noise([person + scan, v, u]);
        let rows: Vec<_> = pairs.map(|(u, v)| format!("n{u},n{v},{}", weight(u, v))).collect();
        sandbox.write_edges("kki2009/.rows.csv", &rows.join("\n"));
        sandbox.ok(&format!(
            "convert kki2009/.rows.csv kki2009/KKI2009_{person}_{scan}_desikan.graphml"
        ));
    }
    sandbox.ok(BUILD_BRAINS);
    let answers = sandbox.json("recall brains.gdam kki2009/*_2_*.graphml");
    assert_eq!(answers.iter().map(first_label).collect::<Vec<_>>(), ["113", "127", "142"]);
}

#[test]
#[ignore = "needs the KKI connectomes in GDAM_DATA"]
fn real_connectomes_are_labelled_by_a_pattern() {
    let sandbox = Sandbox::new();
    sandbox.link("kki2009", data("kki2009"));
    assert!(sandbox.ok(BUILD_BRAINS).stdout.contains("21 graphs over 70 nodes"));
    assert_eq!(
        first_label(&sandbox.json("recall brains.gdam kki2009/*_113_1_*.graphml")[0]),
        "113"
    );
}

fn recalls_a_fold(sandbox: &Sandbox) {
    sandbox
        .ok(r"build folds.gdam pdb/*.pdb.gz --residues 80 --models 1-6 --label '^(\w+)/' --mean");
    let answers = sandbox.json("recall folds.gdam pdb/2MBL.pdb.gz --models 7");
    assert_eq!((answers.len(), &answers[0]["query"]), (1, &json!("2MBL/7")));
    assert_eq!(answers[0]["matches"][0]["id"], "2MBL");
    assert_eq!(sandbox.json("list folds.gdam")[0]["nodes"], 80);
    sandbox.refuses("recall folds.gdam pdb/2MBL.pdb.gz --models 99", &["2MBL", "99"]);
    sandbox.refuses("inspect pdb/2MBL.pdb.gz --residues 5000", &["2MBL", "5000"]);
}

#[test]
fn a_held_out_model_recalls_its_protein() {
    let sandbox = Sandbox::new();
    for (name, turn) in [("1AAA", 0.5), ("2MBL", 0.9), ("3CCC", 1.7_f64)] {
        let mut text = String::new();
        for model in 1..=7 {
            writeln!(text, "MODEL     {model:4}").unwrap();
            for residue in 1..=85 {
                let (angle, z) = (
                    turn * residue as f64,
                    0.9 * residue as f64 + 0.3 * noise([model, residue, 0]),
                );
                let (x, y) = (2.0 / turn * angle.cos(), 2.0 / turn * angle.sin());
                writeln!(text, "ATOM  {residue:5}  CA  ALA A{residue:4}    {x:8.3}{y:8.3}{:8.3}  1.00  0.00           C", z * turn).unwrap();
            }
            text += "ENDMDL\n";
        }
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        std::io::Write::write_all(&mut packed, (text + "END\n").as_bytes()).unwrap();
        sandbox.write(&format!("pdb/{name}.pdb.gz"), packed.finish().unwrap());
    }
    recalls_a_fold(&sandbox);
}

#[test]
#[ignore = "needs the NMR entries in GDAM_DATA"]
fn a_real_held_out_model_recalls_its_protein() {
    let sandbox = Sandbox::new();
    sandbox.link("pdb", data("pdb"));
    recalls_a_fold(&sandbox);
}

#[test]
fn recordings_in_folders_become_correlation_graphs() {
    let sandbox = Sandbox::new();
    for (activity, segment) in
        [1, 2, 3].into_iter().flat_map(|activity| [(activity, 31), (activity, 41)])
    {
        // Channels move together in groups that depend on the activity.
        let value = |t, channel: usize| {
            noise([t, channel % (activity + 1), segment]) + 0.2 * noise([t, 50 + channel, segment])
        };
        let row =
            |t| (0..20).map(|channel| value(t, channel).to_string()).collect::<Vec<_>>().join(",");
        sandbox.write(
            &format!("dsa/data/a0{activity}/p1/s{segment}.txt"),
            (0..125).map(row).collect::<Vec<_>>().join("\n"),
        );
    }
    sandbox.ok(r"build moves.gdam dsa/data --include '**/s31.txt' --signals --neighbours 8 --label '(a\d+)/'");
    assert_eq!(
        sandbox.json("list moves.gdam")[0]["ids"],
        json!(["a01/p1/s31", "a02/p1/s31", "a03/p1/s31"])
    );
    let answers = sandbox.json("recall moves.gdam dsa/data --include '**/s41.txt'");
    assert_eq!(answers.iter().map(first_label).collect::<Vec<_>>(), ["a01", "a02", "a03"]);
}
