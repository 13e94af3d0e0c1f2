//! `check`, `compare`, `audit` and `complete`.

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::Sandbox;

/// Twelve days on three routes, stored with `flags`, and a day with a storm and a new airport.
fn with_days(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for day in 1..=12 {
        let [west, east, north] = [30 + day, 20 + day % 3, 60 + 2 * day];
        sandbox.write_edges(
            &format!("days/{day}.csv"),
            &format!("JFK,LAX,{west}\nJFK,BOS,{east}\nBOS,ORD,{north}"),
        );
    }
    sandbox.ok(&format!("build s.gdam days {flags}"));
    sandbox.write_edges("storm.csv", "JFK,LAX,3\nBOS,ORD,62\nORD,<b>,9");
    sandbox.write_edges("calm.csv", "JFK,LAX,36\nJFK,BOS,21\nBOS,ORD,72");
    sandbox
}

/// Two scans of each of `people`, as `study/PERSON_SCAN.csv`, over the nodes n0 to n13.
pub fn write_study(sandbox: &Sandbox, people: &[usize], name: impl Fn(usize, usize) -> String) {
    let noise = |key: usize| ((key as f64 * 12.9898).sin() * 43758.5453).rem_euclid(1.0);
    for (&person, scan) in people.iter().flat_map(|person| [(person, 1), (person, 2)]) {
        let row = |(u, v): (usize, usize)| {
            let part = |seed: usize| noise(1000 * seed + 20 * u + v);
            let weight =
                10.0 + 90.0 * part(0) + 40.0 * part(3 * person) + 6.0 * part(3 * person + scan);
            format!("n{v},n{u},{weight:.0}")
        };
        let rows: Vec<_> = (0..14).flat_map(|u| (0..u).map(move |v| (u, v))).map(row).collect();
        sandbox.write_edges(&name(person, scan), &rows.join("\n"));
    }
}

fn page(sandbox: &Sandbox, command: &str) -> String {
    sandbox.ok(&format!("{command} --report page.html"));
    String::from_utf8(sandbox.read("page.html")).unwrap()
}

#[test]
fn check_prints_scores_and_changes() {
    let sandbox = with_days("");
    assert_snapshot!(sandbox.ok("check s.gdam storm.csv").stdout, @"
    storm: percentile 100.0 (score 0.2713), 0.5692 times the usual weight, nearest to 1
    new nodes: <b>

          changed most  nearest  query  change
    node  JFK                52      3     -49
    node  LAX                31      3     -28
    node  BOS                83     62     -21
    node  ORD                62     71      +9
    node  <b>                 0      9      +9
    edge  JFK – LAX          31      3     -28
    edge  BOS – JFK          21      0     -21
    edge  ORD – <b>           0      9      +9
    ");
    assert_snapshot!(sandbox.ok("check s.gdam calm.csv storm.csv").stdout, @"
    query   score  percentile  weight ratio  nearest  changed most  new nodes
    calm   0.0098         0.0        0.9923  6        BOS 92 → 93
    storm  0.2713       100.0        0.5692  1        JFK 52 → 3    <b>
    ");
    let csv = sandbox.ok("check s.gdam storm.csv --csv").stdout;
    assert!(
        csv.starts_with("query,score,percentile,nearest,weight_ratio,new_nodes\nstorm,0.27"),
        "{csv}"
    );
    let storm = &sandbox.json("check s.gdam storm.csv")[0];
    assert_eq!((&storm["percentile"], &storm["new_nodes"]), (&json!(100.0), &json!(["<b>"])));
    assert_eq!(
        storm["changes"]["nodes_lost"][0],
        json!({"node": "JFK", "before": 52.0, "after": 3.0})
    );
    let page = page(&sandbox, "check s.gdam calm.csv storm.csv");
    assert!(page.contains("52 → 3") && page.contains("&lt;b&gt;") && !page.contains("<b>"));
}

#[test]
fn check_is_the_same_under_any_geometry() {
    let check = |flags| with_days(flags).json("check s.gdam storm.csv");
    assert!(
        ["--geometry spectral", "--geometry paper"].iter().all(|flags| check(flags) == check(""))
    );
}

#[test]
fn an_unusual_query_exits_with_status_3() {
    let sandbox = with_days("");
    sandbox.write_edges("outage.csv", "");
    let status = |arguments| sandbox.run(&format!("check s.gdam {arguments}")).status.unwrap();
    assert_eq!(
        ["calm.csv --fail-above 90", "storm.csv", "storm.csv --fail-above 100"].map(status),
        [0; 3]
    );
    assert_eq!(
        ["calm.csv storm.csv --fail-above 90", "outage.csv --fail-above 90"].map(status),
        [3; 2]
    );
    assert_eq!(["calm.csv --fail-above 101", "calm.csv --fail-above nan"].map(status), [2; 2]);
    assert_eq!(sandbox.json("check s.gdam outage.csv")[0]["weight_ratio"], 0.0);
}

#[test]
fn a_partial_query_is_checked_on_what_it_has_seen() {
    let sandbox = with_days("");
    sandbox.write_edges("part.csv", "JFK,BOS,21\nBOS,ORD,72");
    assert_eq!(sandbox.json("check s.gdam part.csv")[0]["percentile"], 100.0);
    assert_eq!(sandbox.json("check s.gdam part.csv --partial")[0]["percentile"], 0.0);
}

#[test]
fn the_nodes_of_removed_graphs_are_new_again() {
    let sandbox = with_days("");
    sandbox.ok("add s.gdam storm.csv");
    assert!(sandbox.ok("check s.gdam storm.csv").stderr.contains("already stored"));
    sandbox.ok("remove s.gdam storm");
    assert_eq!(sandbox.json("check s.gdam storm.csv")[0]["new_nodes"], json!(["<b>"]));
}

#[test]
fn compare_lists_changes_with_signs_and_directions() {
    let sandbox = Sandbox::new();
    sandbox.write_edges("a.csv", "x,y,5\ny,x,2\ny,z,1");
    sandbox.write_edges("b.csv", "x,y,-1\ny,x,3\ny,z,1");
    assert_snapshot!(sandbox.ok("compare a.csv b.csv --directed").stdout, @"
    measure           value  meaning
    distance             12  ‖L_A − L_B‖op
    eigenvalue error  3.378  the most that any eigenvalue differs

          changed most  A   B  change
    node  x             7   2      -5
    node  y             8   3      -5
    edge  x → y         5  -1      -6
    edge  y → x         2   3      +1
    ");
    assert_snapshot!(sandbox.ok("compare a.csv b.csv --directed --csv").stdout, @"
    kind,source,target,before,after
    node,x,,7.0,2.0
    node,y,,8.0,3.0
    edge,x,y,5.0,-1.0
    edge,y,x,2.0,3.0
    ");
    assert!(page(&sandbox, "compare a.csv b.csv --directed").contains("5 → −1"));
    sandbox.refuses("compare a.csv b.csv --report a.csv", &["a.csv"]);
}

#[test]
fn two_long_paths_are_compared() {
    let sandbox = Sandbox::new();
    for (name, weight) in [("a.csv", 1), ("b.csv", 2)] {
        let rows: Vec<_> =
            (1..30_000).map(|node| format!("{},{node},{weight}", node - 1)).collect();
        sandbox.write_edges(name, &rows.join("\n"));
    }
    let found = &sandbox.json("compare a.csv b.csv")[0];
    let exact = 2.0 + 2.0 * (std::f64::consts::PI / 30_000.0).cos();
    let error = found["distance_error"].as_f64().unwrap_or(0.0);
    assert!((found["distance"].as_f64().unwrap() - exact).abs() <= error + 1e-8 && error < 1e-2);
    assert_eq!(
        found["changes"]["nodes_gained"][0],
        json!({"node": "1", "before": 2.0, "after": 4.0})
    );
}

#[test]
fn the_recall_page_shows_changes_in_the_users_units() {
    let sandbox = with_days("");
    sandbox.write_edges("half.csv", "JFK,LAX,18\nJFK,BOS,10\nBOS,ORD,36");
    let page = page(&sandbox, "recall s.gdam half.csv --among 6");
    assert!(page.contains("56 → 28") && page.contains("0.5 times the recalled graph"));
}

#[test]
fn audit_names_each_fault() {
    let sandbox = Sandbox::new();
    write_study(&sandbox, &(1..=12).collect::<Vec<_>>(), |person, scan| {
        format!("study/{person}_{scan}.csv")
    });
    let build = r"build s.gdam study --label '(\d+)_' --force";
    sandbox.ok(build);
    assert!(sandbox.json("audit s.gdam").is_empty());
    assert_snapshot!(sandbox.ok("audit s.gdam").stdout, @"
    No findings.

    I_diff 16.1, discriminability 1.000, over 24 graphs with 12 labels

          tells labels apart               ICC
    node  n9                             0.980
    node  n10                            0.980
    node  n1                             0.979
    node  n4                             0.978
    node  n8                             0.977
    edge  n9 – n10                       0.991
    edge  n0 – n1                        0.990
    edge  n6 – n10                       0.990
    edge  n10 – n13                      0.990
    edge  n2 – n4                        0.989
    edge  the best with shuffled labels  0.428
    ");
    assert_eq!(sandbox.json("audit s.gdam --identifiability")[0]["discriminability"], 1.0);

    let [a, b, c, d] =
        ["1_2", "2_2", "3_1", "5_1"].map(|id| sandbox.read(&format!("study/{id}.csv")));
    let d = String::from_utf8(d).unwrap();
    let dead: Vec<_> = d.lines().filter(|row| !row.contains("n7,")).collect();
    for (id, rows) in [("1_2", b), ("2_2", a), ("4_1", c), ("5_1", dead.join("\n").into())] {
        sandbox.write(&format!("study/{id}.csv"), rows);
    }
    sandbox.ok(build);
    let findings = sandbox.json("audit s.gdam");
    let of = |id: &str| findings.iter().find(|finding| finding["id"] == id).unwrap();
    assert_eq!((&findings[0]["id"], &findings[0]["other"]), (&json!("4_1"), &json!("3_1")));
    assert_eq!(
        (&findings[1]["kind"], &findings[1]["nodes"]),
        (&json!("missing_nodes"), &json!(["n7"]))
    );
    assert_eq!((&of("1_2")["suggested_label"], &of("2_2")["other"]), (&json!("2"), &json!("1_1")));
    let csv = sandbox.ok("audit s.gdam --csv").stdout;
    assert_snapshot!(csv.lines().take(3).collect::<Vec<_>>().join("\n"), @"
    kind,id,label,score,evidence,other,suggested_label,nodes
    duplicate,4_1,4,1.0,\"the same as 3_1, up to scale\",3_1,,
    missing_nodes,5_1,5,1.0,\"no edges at node n7, unlike most graphs\",,,n7
    ");
    assert!(page(&sandbox, "audit s.gdam").contains("6 findings among 24 graphs"));
}

#[test]
fn audit_says_when_labels_were_not_tested() {
    let sandbox = Sandbox::with_shapes();
    let ran = sandbox.ok("audit s.gdam");
    assert!(ran.stdout == "No findings.\n" && ran.stderr.contains("labels were not tested"));
    sandbox.refuses("audit s.gdam --identifiability", &["--label"]);
    sandbox.refuses("audit s.gdam --report s.gdam", &["s.gdam"]);
}

#[test]
fn complete_keeps_what_was_measured_and_estimates_the_rest() {
    let sandbox = with_days("");
    sandbox.write_edges("new.csv", "JFK,BOS,21\nBOS,ORD,71\nORD,SEA,4");
    sandbox.write_edges("old.csv", "JFK,BOS,21\nBOS,ORD,68");
    let found = sandbox.json("complete s.gdam new.csv old.csv --out done");
    assert_eq!((&found[0]["unseen_nodes"], &found[1]["copy_of"]), (&json!(["LAX"]), &json!("4")));
    let edges =
        |name| sandbox.json(&format!("inspect {name}"))[0]["edges"].as_array().unwrap().clone();
    let (estimated, measured): (Vec<_>, Vec<_>) =
        edges("done/new.csv").into_iter().partition(|edge| edge.to_string().contains("LAX"));
    assert!(
        measured.len() == 3
            && measured.iter().map(|edge| edge[2].as_f64().unwrap()).sum::<f64>() == 96.0
    );
    assert!(estimated.len() == 1 && (estimated[0][2].as_f64().unwrap() - 35.5).abs() < 0.01);
    assert_eq!(sandbox.json("compare done/old.csv days/4.csv")[0]["distance"], 0.0);
    assert_snapshot!(sandbox.ok("complete s.gdam old.csv --out o.csv").stdout, @"
    query  unseen nodes  expected error  of the mean's
    old    LAX                        0           0.00  copied from 4, which has the same measured edges
    ");
    assert_snapshot!(sandbox.ok("complete s.gdam old.csv --out o.csv --csv").stdout, @"
    query,unseen_nodes,expected_error,relative_error,copy_of
    old,LAX,0.0,0.0,4
    ");
    assert!(page(&sandbox, "complete s.gdam new.csv --out o.csv").contains("Estimated"));
}

#[test]
fn complete_explains_what_it_cannot_do() {
    let sandbox = with_days("");
    assert!(sandbox.ok("complete s.gdam calm.csv --out o.csv").stderr.contains("--nodes"));
    sandbox.write("seen.txt", "JFK\nBOS\nODR\n");
    sandbox.refuses("complete s.gdam calm.csv --nodes seen.txt --out o.csv", &["--nodes", "ODR"]);
    sandbox.write_edges("far.csv", "x,y,1");
    sandbox.refuses("complete s.gdam far.csv --out o.csv", &["far", "seen 0"]);
    sandbox.refuses("complete s.gdam calm.csv --out calm.csv", &["calm.csv"]);
}
