//! A memory as a Rust program uses it.

use gdam::{
    AddOptions, Entry, Fitted, Geometry, Inputs, Job, Laplacian, Memory, NamedGraph, Remedy,
};

fn entry(id: &str, nodes: &[&str], weights: &[f64]) -> Entry {
    let edges = weights.iter().enumerate().map(|(u, &weight)| (u, u + 1, weight));
    let laplacian = Laplacian::from_edges(nodes.len(), edges).unwrap();
    let nodes = nodes.iter().map(|&name| name.to_owned()).collect();
    Entry::new(id, NamedGraph { nodes, laplacian })
}

fn add(memory: &mut Memory, entries: Vec<Entry>) -> gdam::Result<()> {
    memory.add(Inputs::entries(entries), &AddOptions::default(), &Job::default())
}

fn two_paths() -> Vec<Entry> {
    let nodes = ["m", "n", "o", "p"];
    vec![entry("up", &nodes, &[1.0, 2.0, 9.0]), entry("down", &nodes, &[9.0, 2.0, 1.0])]
}

fn distances(fitted: &Fitted, query: Entry) -> Vec<f64> {
    let job = Job::default();
    let queries = fitted.queries(Inputs::entries(vec![query]), &Default::default(), &job).unwrap();
    queries.distances(&Default::default(), &job).unwrap().remove(0)
}

#[test]
fn a_change_cannot_misalign_earlier_queries() {
    let (mut memory, job) = (Memory::new(Geometry::default()), Job::default());
    add(&mut memory, two_paths()).unwrap();
    let query = Inputs::entries(vec![entry("q", &["p", "o", "n", "m"], &[8.0, 2.0, 1.0])]);
    let queries = memory.fit(&job).unwrap().queries(query, &Default::default(), &job).unwrap();

    add(&mut memory, vec![entry("early", &["a", "b", "m"], &[1.0, 1.0])]).unwrap();
    memory.remove(&["up"], None, &job).unwrap();
    let answer = queries.recall(&Default::default(), &job).unwrap().remove(0);
    assert_eq!(answer.graph().unwrap(), two_paths()[0].graph);
}

#[test]
fn nodes_that_came_and_went_leave_no_trace_in_an_operator_norm() {
    let folder = tempfile::tempdir().unwrap();
    let (nodes, job) = (["m", "n", "o", "p"], Job::default());
    let many =
        || (1..=80).map(|k| entry(&format!("g{k}"), &nodes, &[k.into(), 2.0, 3.0])).collect();
    let query = || entry("q", &nodes, &[4.5, 1.0, 1.0]);
    let mut fresh = Memory::new(Geometry::Spectral);
    add(&mut fresh, many()).unwrap();
    let expected = distances(&fresh.fit(&job).unwrap(), query());

    fresh.save(folder.path().join("s.gdam"), false, &job).unwrap();
    let mut edited = Memory::open(folder.path().join("s.gdam")).unwrap();
    add(&mut edited, vec![entry("guest", &["a", "m"], &[1.0])]).unwrap();
    edited.remove(&["guest"], None, &job).unwrap();
    assert_eq!(edited.nodes().unwrap(), nodes);
    let found = distances(&edited.fit(&job).unwrap(), query());
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-9));
}

#[test]
fn saving_never_erases_what_another_writer_did() {
    let folder = tempfile::tempdir().unwrap();
    let (path, job) = (folder.path().join("s.gdam"), Job::default());
    Memory::add_to(&path, Inputs::entries(two_paths()), &AddOptions::default(), &job).unwrap();
    let (mut loaded, mut opened) = (Memory::load(&path).unwrap(), Memory::open(&path).unwrap());
    add(&mut opened, vec![entry("theirs", &["m", "n"], &[1.0])]).unwrap();
    add(&mut loaded, vec![entry("ours", &["m", "n"], &[2.0])]).unwrap();

    let refusal = loaded.save(&path, false, &job).unwrap_err().message();
    assert!(refusal.worded(Remedy::as_keyword).contains("overwrite=True"));
    assert_eq!(Memory::open(&path).unwrap().ids().unwrap(), ["up", "down", "theirs"]);
    loaded.save(&path, true, &job).unwrap();
    assert_eq!(Memory::open(&path).unwrap().ids().unwrap(), ["up", "down", "ours"]);
}

#[test]
fn matrices_are_numbered_or_named_and_a_failure_changes_nothing() {
    let (mut memory, job) = (Memory::new(Geometry::Paper), Job::default());
    let stack = [0.0_f32, 1.0, 1.0, 0.0, 0.0, 2.0, 2.0, 0.0];
    let named = |ids: &[&str]| Inputs {
        ids: Some(ids.iter().map(|&id| id.to_owned()).collect()),
        ..Inputs::stack(&stack, 2, None).unwrap()
    };
    memory.add(named(&["x", "3"]), &AddOptions::default(), &job).unwrap();
    memory.add(Inputs::stack(&stack, 2, None).unwrap(), &AddOptions::default(), &job).unwrap();
    let error = memory.add(named(&["y"]), &AddOptions::default(), &job).unwrap_err();
    assert!(error.to_string().contains("1 values for 2 graphs"), "{error}");
    job.progress().cancel();
    assert!(memory.add(named(&["y", "z"]), &AddOptions::default(), &job).is_err());
    assert_eq!(memory.ids().unwrap(), ["x", "3", "2", "4"]);
}
