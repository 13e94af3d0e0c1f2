//! Signed and directed graphs, and the guarantee that every answer carries.

use serde_json::json;

use crate::sandbox::Sandbox;

const GEOMETRIES: [&str; 3] = ["whitened", "spectral", "paper"];

fn stored_and_opposite(flags: &str, graph: &str, opposite: &str) {
    let sandbox = Sandbox::new();
    sandbox.write_edges("one.csv", graph);
    sandbox.write_edges("other.csv", opposite);
    sandbox.write("seen.txt", "a\nb\nc\n");
    for geometry in GEOMETRIES {
        sandbox
            .ok(&format!("build s.gdam one.csv other.csv --force --geometry {geometry} {flags}"));
        for query in ["other.csv", "other.csv --nodes seen.txt"] {
            let matches =
                &sandbox.json(&format!("recall s.gdam {query} --out r.csv"))[0]["matches"];
            assert_eq!(matches[0]["id"], "other", "{geometry}");
            assert!(matches[1]["distance"].as_f64().unwrap() > 0.1, "{geometry}: {matches}");
            let edges = |file| sandbox.json(&format!("inspect {file} {flags}"))[0]["edges"].clone();
            assert_eq!(edges("r.csv"), edges("other.csv"));
        }
    }
}

#[test]
fn a_graph_differs_from_its_negative() {
    stored_and_opposite(
        "",
        "a,b,0.5\nb,c,-0.2\nc,d,0.7\na,c,0.1",
        "a,b,-0.5\nb,c,0.2\nc,d,-0.7\na,c,-0.1",
    );
}

#[test]
fn a_directed_graph_differs_from_its_reverse() {
    stored_and_opposite("--directed", "a,b,5\nb,c,2\nc,d,7\na,c,1", "b,a,5\nc,b,2\nd,c,7\nc,a,1");
}

#[test]
fn a_store_without_signs_refuses_a_signed_query() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("q.csv", "a,b,2\na,c,-2\na,d,2\na,e,2");
    sandbox.refuses("recall s.gdam q.csv", &["negative", "--negative abs"]);
    assert_eq!(sandbox.json("recall s.gdam q.csv --negative abs")[0]["matches"][0]["id"], "star");
    sandbox.ok("add s.gdam q.csv");
    let listing = &sandbox.json("list s.gdam")[0];
    assert_eq!((&listing["signed"], &listing["directed"]), (&json!(true), &json!(false)));
    assert_eq!(sandbox.json("recall s.gdam q.csv")[0]["matches"][0]["id"], "q");
}

#[test]
fn the_default_answers_with_the_operator_norm_to_its_first_match() {
    let sandbox = Sandbox::with_shapes();
    assert_eq!(sandbox.json("list s.gdam")[0]["geometry"], "whitened");
    sandbox.write_edges("q.csv", "a,b,2\na,c,2\na,d,2\na,e,1.25");
    let answer = &sandbox.json("recall s.gdam q.csv")[0];
    assert_eq!(answer["matches"][0]["id"], "star");
    // One edge differs by 0.75.
    assert!((answer["operator_norm"].as_f64().unwrap() - 1.5).abs() < 1e-9, "{answer}");
    assert!(answer["guarantee"].as_str().unwrap().contains("within 1."), "{answer}");
}
