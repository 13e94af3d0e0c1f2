//! `gdam eval`, and the manual's jobs for it.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, data};

const BUILD_BRAINS: &str = r"build brains.gdam kki2009/*_1_*.graphml --label 'KKI2009_(\d+)_'";
const EVAL_BRAINS: &str = "eval brains.gdam --queries kki2009/*_2_*.graphml --report brains.html";

fn counts(evaluation: &Value) -> [u64; 3] {
    ["total", "correct", "strangers"].map(|field| evaluation[field].as_u64().unwrap())
}

/// Two scans of three people, each a star about another node, and one of a fourth.
fn with_scans() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("kki2009")).unwrap();
    for (person, scan) in [(1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (3, 2), (4, 2)] {
        let edge = |leaf| format!("n{person},n{leaf},{}", 20 + leaf * scan % 7);
        sandbox.write_edges("rows.csv", &(0..12).map(edge).collect::<Vec<_>>().join("\n"));
        sandbox.ok(&format!("convert rows.csv kki2009/KKI2009_10{person}_{scan}_desikan.graphml"));
    }
    sandbox
}

#[test]
fn second_scans_are_counted_and_drawn() {
    let sandbox = with_scans();
    sandbox.ok(BUILD_BRAINS);
    let evaluation = &sandbox.json(EVAL_BRAINS)[0];
    assert_eq!(counts(evaluation), [4, 3, 1]);
    assert_eq!(evaluation["geometries"], json!({"paper": 1.0, "spectral": 1.0, "whitened": 1.0}));
    assert_eq!(evaluation["baselines"], json!({"pearson": 1.0}));
    assert_eq!(evaluation["queries"][3]["stranger"], true);
    assert_eq!(evaluation["queries"][0]["verdict"], "match");
    let tally = &evaluation["verdicts"]["whitened"];
    let fields = ["right_matches", "wrong_matches", "strangers_tried", "equal_error_rate"];
    assert_eq!(fields.map(|field| tally[field].as_f64().unwrap()), [3.0, 0.0, 4.0, 0.0]);
    assert!((evaluation["intervals"]["pearson"][0].as_f64().unwrap() - 0.4385).abs() < 1e-4);
    assert!(evaluation["notes"][0].as_str().unwrap().contains("too small"));
    let strict = &sandbox.json(&format!("{EVAL_BRAINS} --false-accept 0.000001"))[0];
    assert_eq!(strict["verdicts"]["whitened"]["rates"][0]["promised"], 1e-6);
    assert!(strict["notes"][0].as_str().unwrap().contains("999999 labels"));
    let page = String::from_utf8(sandbox.read("brains.html")).unwrap();
    assert!(page.contains("impostor (4)") && page.contains("KKI2009_104_2_desikan"));

    sandbox.refuses("eval brains.gdam --queries kki2009/*_104_*", &["\"104\"", "--label"]);
    sandbox.refuses("eval brains.gdam --leave-one-out", &["stranger", "--label"]);
    sandbox.refuses("eval brains.gdam --report brains.gdam", &["brains.gdam"]);
    for usage in [
        "--leave-one-out --queries kki2009",
        "--partial",
        "--false-accept 2",
        "--leave-one-out --by x",
    ] {
        assert_eq!(sandbox.run(&format!("eval brains.gdam {usage}")).status, Some(2), "{usage}");
    }
}

#[test]
fn leaving_one_out_makes_a_stranger_of_a_lone_label() {
    let sandbox = with_scans();
    sandbox.ok(r"build all.gdam kki2009 --label '_(\d+)_\d_'");
    assert_eq!(counts(&sandbox.json("eval all.gdam --leave-one-out")[0]), [7, 6, 1]);
}

#[test]
fn the_last_line_switches_the_store_to_the_best_geometry() {
    let sandbox = Sandbox::with_shapes();
    sandbox.ok("build 'my store.gdam' path.csv star.csv ring.csv --geometry paper");
    let evaluation = &sandbox.json("eval 'my store.gdam'")[0];
    assert_eq!(evaluation["curves"].as_array().unwrap().len(), 4);
    let printed = sandbox.ok("eval 'my store.gdam'").stdout;
    sandbox.ok(printed.lines().last().unwrap().split_once("gdam ").unwrap().1);
    assert_ne!(evaluation["best"], "paper");
    assert_eq!(sandbox.json("list 'my store.gdam'")[0]["geometry"], evaluation["best"]);
    assert!(sandbox.ok("eval 'my store.gdam'").stdout.contains("already uses"));
}

#[test]
fn labels_stay_text_in_the_report() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write("labels.csv", "id,label\npath,<script>\nstar,<script>\nring,x\n");
    sandbox.ok("build t.gdam path.csv star.csv ring.csv --labels labels.csv");
    sandbox.ok("eval t.gdam --leave-one-out --report t.html");
    let page = String::from_utf8(sandbox.read("t.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));
}

#[test]
#[ignore = "needs the KKI connectomes in GDAM_DATA"]
fn real_second_scans_find_their_people() {
    let sandbox = Sandbox::new();
    sandbox.link("kki2009", data("kki2009"));
    sandbox.ok(BUILD_BRAINS);
    let evaluation = &sandbox.json(EVAL_BRAINS)[0];
    assert_eq!(counts(evaluation), [21, 21, 0]);
    assert_eq!(evaluation["geometries"]["whitened"], 1.0);
}

#[test]
#[ignore = "needs dsa.zip in GDAM_DATA"]
fn real_activities_are_left_out_in_turn() {
    let sandbox = Sandbox::new();
    let archive = gdam_io::Dataset::open(data("dsa.zip")).unwrap();
    for (activity, person) in (1..=19).flat_map(|a| (1..=8).map(move |p| (a, p))) {
        let name = format!("data/a{activity:02}/p{person}/s31.txt");
        sandbox.write(&format!("dsa/{name}"), archive.member(&name).unwrap().read_bytes().unwrap());
    }
    sandbox.ok(
        r"build moves.gdam dsa/data --include '**/s31.txt' --signals --neighbours 8 --label '(a\d+)/'",
    );
    let evaluation = &sandbox.json("eval moves.gdam --leave-one-out")[0];
    assert_eq!((&evaluation["total"], &evaluation["best"]), (&json!(152), &json!("whitened")));
    let pearson = evaluation["baselines"]["pearson"].as_f64();
    assert!(evaluation["geometries"]["whitened"].as_f64() > pearson);
}

#[test]
#[ignore = "needs identity/ and fmri/ in GDAM_DATA"]
fn verdicts_keep_their_promise_on_ten_tasks() {
    let sandbox = Sandbox::new();
    ["identity", "fmri"].into_iter().for_each(|name| sandbox.link(name, data(name)));
    let mut sum = 0.0;
    for task in ["fmri".to_owned()].into_iter().chain(sandbox.names_in("identity")) {
        let [stored, queries] = match &*task {
            "fmri" => [r"fmri/*ses-1.npy --signals --label 'sub-(\d+)'", "fmri/*ses-2.npy"]
                .map(String::from),
            _ => ["stored", "queries"].map(|part| {
                format!("identity/{task}/{part}.npy.gz --labels identity/{task}/labels.csv")
            }),
        };
        let directed = if task == "football" { "--directed" } else { "" };
        sandbox.ok(&format!("build {task}.gdam {stored} {directed}"));
        let evaluation = &sandbox.json(&format!("eval {task}.gdam --queries {queries}"))[0];
        let ([total, _, strangers], tally) =
            (counts(evaluation), &evaluation["verdicts"]["whitened"]);
        let [right, wrong] = ["right_matches", "wrong_matches"]
            .map(|field| 100.0 * tally[field].as_f64().unwrap() / (total - strangers) as f64);
        let seen = [0, 1, 2, 3].map(|rate| 100.0 * tally["rates"][rate]["seen"].as_f64().unwrap());
        println!("| `{task}` | {right:.0} | {wrong:.1} | {seen:.1?} |");
        assert!(wrong <= 1.0 && seen[1] <= 5.0, "{task}");
        assert!(
            right
                >= match &*task {
                    "fmri" => 95.0,
                    "kki-half" => 80.0,
                    _ => 0.0,
                },
            "{task}"
        );
        sum += right;
    }
    assert!(sum >= 450.0, "{sum}");
}
