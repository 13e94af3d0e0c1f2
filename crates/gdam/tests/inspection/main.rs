//! `check`, `audit` and `complete` on real data. With `--nocapture` they print the manual's figures.

mod audit;
mod completion;
mod days;

use std::path::PathBuf;

use gdam::{Entry, Fitted, Geometry, Inputs, Job, Laplacian, Memory, NamedGraph};

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GDAM_DATA").expect("GDAM_DATA is set")).join(name)
}

/// The graphs in `path`, all over the same nodes.
fn read(path: PathBuf, options: &[(&str, &str)]) -> Vec<Entry> {
    let inputs = Inputs::paths([path]).with(options.iter().copied()).unwrap();
    let entries = inputs.read(&Job::default()).unwrap();
    let graphs = gdam_io::align(entries.iter().map(|entry| entry.graph.clone()).collect()).unwrap();
    entries.into_iter().zip(graphs).map(|(entry, graph)| Entry { graph, ..entry }).collect()
}

fn fitted(entries: &[Entry], geometry: Geometry) -> Fitted {
    let (mut memory, job) = (Memory::new(geometry), Job::default());
    memory.add(Inputs::entries(entries.to_vec()), &Default::default(), &job).unwrap();
    memory.fit(&job).unwrap()
}

fn with_graph(entry: &Entry, laplacian: Laplacian) -> Entry {
    Entry { graph: NamedGraph { nodes: entry.graph.nodes.clone(), laplacian }, ..entry.clone() }
}
