//! What the command prints for people.

use crate::sandbox::Sandbox;

/// The commands, each followed by its notes and its results.
fn transcript(sandbox: &Sandbox, commands: &[&str]) -> String {
    let entry = |arguments: &&str| {
        let ran = sandbox.run(arguments);
        format!("$ gdam {arguments}\n{}{}", ran.stderr, ran.stdout)
    };
    commands.iter().map(entry).collect()
}

/// With single blanks and two decimals: the last digits of a distance depend on the processor.
fn roughly(line: &str) -> String {
    let word = |word: &str| match word.trim_end_matches(',').parse::<f64>() {
        Ok(value) if word.contains('.') => {
            format!("{value:.2}{}", if word.ends_with(',') { "," } else { "" })
        }
        _ => word.to_owned(),
    };
    line.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_readme_shows_what_its_airline_example_prints() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let sandbox = Sandbox::new();
    sandbox.link("flights.csv.gz", format!("{root}/fixtures/nycflights13/flights.csv.gz"));
    let readme = std::fs::read_to_string(format!("{root}/README.md")).unwrap();
    let example = readme.split("```console\n").find(|block| block.contains("air.gdam")).unwrap();
    let lines = example.lines().skip(1).take_while(|line| *line != "```");
    let commands: Vec<_> = lines.clone().filter_map(|line| line.strip_prefix("$ gdam ")).collect();
    let printed = transcript(&sandbox, &commands);
    let printed = printed.lines().map(roughly).collect::<Vec<_>>().join("\n");
    for line in lines.filter(|line| *line != "...").map(roughly) {
        assert!(printed.lines().any(|own| own == line), "{line}\nis not in\n{printed}");
    }
    let is_right_match = |line: &&str| {
        let cells: Vec<_> = line.split(' ').collect();
        cells.len() > 3 && cells[1] == "match" && cells[0] == cells[3]
    };
    assert_eq!(printed.lines().filter(is_right_match).count(), 15, "{printed}");
    insta::assert_snapshot!(printed);
}

#[test]
fn results_and_remedies_are_worded_for_the_command() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("q.csv", "a,b,2\na,c,2\na,d,1.5\na,e,2\ne,moon,0.5");
    sandbox.write("skew.csv", ",a,b\na,0,1\nb,3,0\n");
    insta::assert_snapshot!(transcript(
        &sandbox,
        &[
            "list s.gdam",
            "inspect q.csv",
            "inspect skew.csv",
            "add s.gdam star.csv",
            "set s.gdam --geometry spectral",
            "recall s.gdam q.csv",
            "recall s.gdam q.csv --drop-unknown",
            "recall s.gdam star.csv ring.csv",
            "export s.gdam path",
        ]
    ));
}
