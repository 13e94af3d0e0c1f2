//! The guides in `docs/guides`, as typed.

use std::path::Path;
use std::process::Command;

use crate::inspecting::write_study;
use crate::sandbox::{Sandbox, data};

const CONNECTOMES: &str = include_str!("../../../../docs/guides/connectome-study.md");
const DAYS: &str = include_str!("../../../../docs/guides/daily-network.md");

/// Runs each `$` line of the guide's `console` blocks. Returns the output that the guide shows for
/// each, and the real one.
fn follow(guide: &str, sandbox: &Sandbox) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_BIN_EXE_gdam")).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let blocks = guide.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let step = |step: &str| {
        let step = step.replace("\\\n", "");
        let (line, shown) = step.split_once('\n').unwrap_or((&step, ""));
        let mut shell = Command::new("sh");
        let ran = shell
            .args(["-c", line])
            .env("PATH", &path)
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert!(ran.status.success(), "{line}: {}", String::from_utf8_lossy(&ran.stderr));
        (shown.to_owned(), String::from_utf8(ran.stdout).unwrap())
    };
    blocks.flat_map(|block| block.split("\n$ ").skip(1)).map(step).collect()
}

/// A line of `...` in the guide stands for the rest of the output.
fn prints_what_it_shows(guide: &str, sandbox: &Sandbox) {
    let steps = follow(guide, sandbox);
    assert!(steps.len() > 3);
    for (shown, printed) in steps {
        let count = shown.lines().position(|line| line == "...").unwrap_or(usize::MAX);
        let is_same = shown.lines().take(count).eq(printed.lines().take(count));
        assert!(is_same, "the guide shows\n{shown}\nbut gdam prints\n{printed}");
    }
}

#[test]
fn a_network_is_watched_day_by_day() {
    let sandbox = Sandbox::new();
    let flights =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/nycflights13/flights.csv.gz");
    sandbox.link("flights.csv.gz", flights);
    prints_what_it_shows(DAYS, &sandbox);
}

#[test]
fn a_generated_study_is_checked() {
    let sandbox = Sandbox::new();
    let people = [113, 127, 142, 239, 346, 422, 492, 502, 505, 656];
    write_study(&sandbox, &people, |person, scan| {
        format!("kki2009/KKI2009_{person}_{scan}_desikan.csv")
    });
    let printed: String = follow(CONNECTOMES, &sandbox).into_iter().map(|step| step.1).collect();
    assert!(
        ["duplicate", "missing_nodes", "mislabelled"].iter().all(|kind| printed.contains(kind))
    );
}

#[test]
#[ignore = "needs the KKI connectomes in GDAM_DATA"]
fn a_real_study_is_checked() {
    let sandbox = Sandbox::new();
    sandbox.link("kki2009", data("kki2009"));
    prints_what_it_shows(CONNECTOMES, &sandbox);
}
