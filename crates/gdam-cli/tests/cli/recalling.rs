//! `recall`, `compare` and `convert`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_damaged_graph_is_recalled_in_every_output_format() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("q.csv", "e,a,10\na,b,11\nc,a,9");
    let answer = &sandbox.json("recall s.gdam q.csv --top 2")[0];
    assert_eq!(
        (&answer["query"], &answer["steps"], &answer["outcome"]),
        (&json!("q"), &json!(1), &json!("converged"))
    );
    assert_eq!(
        (&answer["matches"][0]["id"], &answer["matches"][0]["weight"]),
        (&json!("star"), &json!(1.0))
    );
    assert_eq!(answer["matches"].as_array().unwrap().len(), 2);
    let exact = &sandbox.json("recall s.gdam q.csv --exact")[0]["matches"][1]["distance"];
    assert!(
        (exact.as_f64().unwrap() - answer["matches"][1]["distance"].as_f64().unwrap()).abs() < 1e-9
    );
    assert_eq!(sandbox.json("recall s.gdam q.csv --beta 0.01")[0]["outcome"], "mixture");
    assert!(
        sandbox
            .ok("recall s.gdam q.csv --csv")
            .stdout
            .lines()
            .nth(1)
            .unwrap()
            .contains(",1,star,star,")
    );

    for name in ["r.csv", "r.tsv", "r.edgelist", "r.graphml", "r.csv.gz"] {
        sandbox.ok(&format!("recall s.gdam q.csv --out {name}"));
        assert_eq!(sandbox.json(&format!("compare {name} star.csv"))[0]["distance"], 0.0, "{name}");
    }
    for name in ["r.npy", "r.npz", "r.mtx"] {
        sandbox.ok(&format!("recall s.gdam q.csv --out {name}"));
        assert_eq!(
            sandbox.json(&format!("inspect {name}"))[0]["edges"][3],
            json!(["0", "4", 2.0]),
            "{name}"
        );
    }
    sandbox.refuses("recall s.gdam q.csv --out r.doc", &["doc", "--to"]);
}

#[test]
fn stored_graphs_are_their_own_first_match_among_copies_and_near_copies() {
    let sandbox = Sandbox::new();
    for (name, weight) in
        ["1", "1", "1", "1", "1", "1.000000001", "1.000001", "1.01"].iter().enumerate()
    {
        sandbox.write_edges(&format!("in/g{name}.csv"), &format!("a,b,{weight}\nb,c,0.7\nc,d,0.1"));
    }
    sandbox.write_edges("in/twice.csv", "a,b,2\nb,c,1.4\nc,d,0.2");
    sandbox.write_edges("in/far.csv", "a,d,5");
    for geometry in ["spectral", "paper", "whitened"] {
        sandbox.ok(&format!("build s.gdam in --force --geometry {geometry}"));
        for answer in sandbox.json("recall s.gdam in --out out") {
            let id = answer["query"].as_str().unwrap();
            assert_eq!(
                (&answer["matches"][0]["id"], &answer["outcome"]),
                (&json!(id), &json!("converged"))
            );
            assert_eq!(
                sandbox.json(&format!("compare in/{id}.csv out/{id}.csv"))[0]["distance"],
                0.0,
                "{geometry} {id}"
            );
        }
    }
}

#[test]
fn unseen_nodes_are_unknown_not_isolated() {
    let sandbox = Sandbox::new();
    sandbox.write_edges("whole.csv", "a,b,1\nb,c,2\nc,d,50\nd,e,50");
    sandbox.write_edges("small.csv", "a,b,2\nb,c,2");
    sandbox.write_edges("q.csv", "a,b,1\nb,c,2");
    sandbox.write_edges("noisy.csv", "a,b,1\nb,c,2\na,e,900");
    sandbox.write("seen.txt", "a\nb\nc\n");
    sandbox.ok("build s.gdam whole.csv small.csv");
    let first = |arguments| sandbox.json(arguments)[0]["matches"][0]["id"].clone();
    assert_eq!(first("recall s.gdam q.csv"), "small");
    assert_eq!(first("recall s.gdam noisy.csv --partial --nodes seen.txt"), "whole");
    assert_eq!(first("recall s.gdam q.csv --partial --out recalled.csv"), "whole");
    assert_eq!(sandbox.json("compare recalled.csv whole.csv")[0]["distance"], 0.0);
}

#[test]
fn unknown_nodes_are_named_or_dropped() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("q.csv", "a,b,1\na,c,1\na,d,1\na,moon,1");
    sandbox.write_edges("alien.csv", "x,y,1");
    sandbox.refuses("recall s.gdam q.csv", &["moon", "--drop-unknown"]);
    assert!(sandbox.ok("recall s.gdam q.csv --drop-unknown").stderr.contains("25.0%"));
    sandbox.refuses("recall s.gdam alien.csv --drop-unknown", &["shares no node"]);
}

#[test]
fn outputs_never_replace_a_store_or_an_input() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("in/q.csv", "a,b,1");
    sandbox.refuses("recall s.gdam star.csv --report s.gdam", &["is a store"]);
    sandbox.refuses("recall s.gdam star.csv --out ./star.csv", &["is an input"]);
    sandbox.refuses("recall s.gdam in --out in", &["is an input"]);
    sandbox.refuses("convert star.csv star.csv", &["is an input"]);
}

#[test]
fn compare_gives_the_plain_norm_and_what_it_bounds() {
    let sandbox = Sandbox::new();
    sandbox.write_edges("a.csv", "x,y,1");
    sandbox.write_edges("b.csv", "y,x,3");
    let result = &sandbox.json("compare a.csv b.csv")[0];
    let diffusion = (-2.0_f64).exp() - (-6.0_f64).exp();
    for (field, expected) in
        [("distance", 4.0), ("eigenvalue_error", 4.0), ("diffusion_error", diffusion)]
    {
        assert!((result[field].as_f64().unwrap() - expected).abs() < 1e-12, "{result}");
    }
}

#[test]
fn the_report_shows_where_the_query_departs() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("q.csv", "a,b,2\na,c,2\na,d,2\na,e,2\nd,e,1");
    sandbox.ok("recall s.gdam q.csv star.csv --report page.html");
    let page = String::from_utf8(sandbox.read("page.html")).unwrap();
    // The second query equals its memory, so it departs nowhere.
    for (title, count) in [
        (">Query − recalled<", 2),
        (">Candidates<", 2),
        (">Spectra<", 2),
        (">Edges that changed most<", 1),
    ] {
        assert!(page.matches(title).count() >= count, "{title}");
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let sandbox = Sandbox::with_shapes();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command("inspect star.csv --json").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}
