//! What a job that runs every day needs.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// `s.gdam` with `day-1` to `day-5`, each a path that is heaviest at another edge.
fn five_days() -> Sandbox {
    let sandbox = Sandbox::new();
    for day in 1..=5 {
        let row = |u| format!("n{u},n{},{}", u + 1, if u == day { 9 } else { 1 });
        sandbox.write_edges("today.csv", &(0..7).map(row).collect::<Vec<_>>().join("\n"));
        let ran = sandbox.ok(&format!("add s.gdam - --id day-{day} --quiet < today.csv"));
        assert_eq!((&*ran.stdout, &*ran.stderr), ("", ""));
    }
    sandbox
}

fn ids(sandbox: &Sandbox) -> Value {
    sandbox.json("list s.gdam")[0]["ids"].clone()
}

#[test]
fn graphs_go_by_glob_or_by_age() {
    let sandbox = five_days();
    sandbox.refuses("remove s.gdam 'week-*'", &["week-*"]);
    sandbox.ok("remove s.gdam --keep-last 4");
    assert_eq!(ids(&sandbox), json!(["day-2", "day-3", "day-4", "day-5"]));
    sandbox.ok("remove s.gdam 'day-[23]' --keep-last 1");
    assert_eq!(ids(&sandbox), json!(["day-3", "day-4", "day-5"]));

    // An ID that looks like a glob is that graph alone.
    sandbox.ok("add s.gdam today.csv --id 'day-*'");
    sandbox.ok("remove s.gdam 'day-*'");
    assert_eq!(ids(&sandbox), json!(["day-3", "day-4", "day-5"]));
    sandbox.ok("compact s.gdam");
    assert!(sandbox.ok("verify s.gdam").stdout.contains("3 graphs"));
}

#[test]
fn an_id_names_one_graph_and_gives_its_label() {
    let sandbox = five_days();
    sandbox.ok(r"build l.gdam today.csv --id mon-1 --label '(\w+)-'");
    sandbox.ok("add l.gdam - --id tue-1 < today.csv");
    assert_eq!(sandbox.json("list l.gdam")[0]["labels"], json!(["mon", "tue"]));
    sandbox.write_edges("other.csv", "a,b,1");
    sandbox.refuses("add s.gdam today.csv other.csv --id both", &["--id"]);
}

#[test]
fn a_recall_can_be_held_to_some_graphs() {
    let sandbox = five_days();
    let found = |flags: &str| {
        let answer = &sandbox.json(&format!("recall s.gdam today.csv --top 5 {flags}"))[0];
        let matches = answer["matches"].as_array().unwrap().iter();
        let mut ids: Vec<_> =
            matches.map(|found| found["id"].as_str().unwrap().to_owned()).collect();
        ids.sort();
        ids
    };
    assert_eq!(found("--among 'day-[12]' --among day-4"), ["day-1", "day-2", "day-4"]);
    assert_eq!(found("--except 'day-[2-5]' --except tomorrow"), ["day-1"]);
    sandbox.refuses("recall s.gdam today.csv --except '*'", &["--except"]);
    sandbox.refuses("recall s.gdam today.csv --among 'week-*'", &["week-*"]);
}

#[test]
fn an_export_builds_the_same_store() {
    let sandbox = five_days();
    sandbox.ok("export s.gdam > all.csv");
    sandbox.ok("build again.gdam all.csv");
    assert_eq!(sandbox.ok("export again.gdam").stdout.as_bytes(), sandbox.read("all.csv"));
    sandbox.ok("export s.gdam 'day-[45]' --out some --to graphml");
    assert_eq!(sandbox.names_in("some"), ["day-4.graphml", "day-5.graphml"]);
    assert_eq!(sandbox.json("compare some/day-5.graphml today.csv")[0]["distance"], 0.0);
    sandbox.refuses("export s.gdam --out s.gdam", &["is a store"]);
}

#[test]
fn distances_follow_the_graphs_that_are_left() {
    let sandbox = five_days();
    sandbox.ok("set s.gdam --geometry paper");
    sandbox.ok("remove s.gdam day-2");
    let stored = &sandbox.json("distances s.gdam")[0];
    assert_eq!(stored["rows"], json!(["day-1", "day-3", "day-4", "day-5"]));
    let asked = &sandbox.json("distances s.gdam today.csv")[0];
    for row in [&stored["distances"][3], &asked["distances"][0]] {
        // Two edges of weight 8 differ: apart, they give 2 · 8, and side by side √3 · 8.
        let expected = [16.0, 16.0, 8.0 * 3_f64.sqrt(), 0.0];
        assert!((0..4).all(|at| (row[at].as_f64().unwrap() - expected[at]).abs() < 1e-9), "{row}");
    }
}

#[test]
fn completions_know_the_reading_flags() {
    assert!(Sandbox::new().ok("completions bash").stdout.contains("--node-name"));
}
