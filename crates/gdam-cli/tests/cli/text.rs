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
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    for line in lines.filter(|line| *line != "...").map(words) {
        assert!(printed.lines().any(|own| words(own) == line), "{line}\nis not in\n{printed}");
    }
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
