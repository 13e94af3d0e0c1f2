//! `cargo xtask reproduce`, run as a user runs it, with no data beyond the repository's.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::tempdir;

fn reproduce(folder: &Path, arguments: &[&str], threads: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.current_dir(folder).env_remove("GDAM_DATA").env("RAYON_NUM_THREADS", threads);
    command.arg("reproduce").args(arguments).output().unwrap()
}

fn read(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(name)).unwrap()
}

fn experiment(folder: &Path, name: &str) -> Value {
    let results: Value = serde_json::from_str(&read(folder, "results/results.json")).unwrap();
    results["experiments"][name].clone()
}

#[test]
fn the_airline_report_depends_on_the_seed_but_not_the_threads() {
    let folder = tempdir().unwrap();
    let run = |arguments: &[&str], threads| {
        let output = reproduce(folder.path(), arguments, threads);
        assert!(output.status.success(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stdout).contains("Airline: Graph-DAM"));
        (read(folder.path(), "results/report.html"), experiment(folder.path(), "airline"))
    };
    let (page, results) = run(&["airline"], "1");
    assert_eq!(results["status"], "ran");
    assert!(results["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(results["betas"][24], 1000.0);
    assert_eq!(results["accuracy"]["graph_dam"][24], 1.0);
    assert_eq!(results["accuracy"]["raw_eu_dam"].as_array().unwrap().len(), 25);
    assert!(page.contains("carrier HA"), "what is left out is listed");
    assert!(page.contains(&read(folder.path(), "results/figure-03-airline-routes.svg")));

    assert!(run(&["airline"], "3").0 == page);
    assert_ne!(run(&["airline", "--seed", "1"], "2").1["accuracy"], results["accuracy"]);
}

#[test]
fn missing_or_damaged_data_is_an_error_when_asked_for() {
    let folder = tempdir().unwrap();
    let fails = |arguments: &[&str], expected: &str| {
        let output = reproduce(folder.path(), arguments, "2");
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    };
    fails(&["sbm", "har", "--data", "my data"], "cargo xtask fetch har --data 'my data'");
    fails(&["--docs", "check"], "cargo xtask fetch protein");
    std::fs::write(folder.path().join("dsa.zip"), b"PK\x03\x04").unwrap();
    fails(&["dsa", "--data", "."], "dsa.zip: the zip archive is truncated");
}

#[test]
#[ignore = "runs every experiment that needs no download, for about a minute"]
fn without_data_the_rest_still_runs() {
    let folder = tempdir().unwrap();
    assert!(reproduce(folder.path(), &[], "0").status.success());
    for name in ["landscape", "sbm", "airline", "seeds", "theory", "fairness"] {
        assert_eq!(experiment(folder.path(), name)["status"], "ran");
    }
    for name in ["protein", "har", "dsa"] {
        assert_eq!(experiment(folder.path(), name)["status"], "skipped");
        assert!(
            read(folder.path(), "results/report.html").contains(&format!("xtask fetch {name}"))
        );
    }
}
