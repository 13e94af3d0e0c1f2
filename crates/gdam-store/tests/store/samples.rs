//! Stores and queries from bare graphs.

use gdam_core::{Geometry, Laplacian, RecallOptions};
use gdam_datasets::{Sbm, SbmSettings};
use gdam_eval::{drop_edges, random_stream};
use gdam_io::{NamedGraph, numbered_nodes};
use gdam_store::{Answer, Entry, Query, Recipe, Store, unwatched};

/// Graph k has the ID k and the label k mod `labels`.
pub fn store_of(graphs: &[Laplacian], labels: usize, geometry: Geometry) -> Store {
    let nodes = numbered_nodes(graphs[0].node_count()).unwrap();
    let entry = |(k, graph): (usize, &Laplacian)| Entry {
        id: k.to_string(),
        label: (k % labels).to_string(),
        graph: NamedGraph { nodes: nodes.clone(), laplacian: graph.clone() },
    };
    let mut store = Store::new(geometry, &Recipe::default());
    store.add(graphs.iter().enumerate().map(entry).collect(), false).unwrap();
    store
}

/// Query k has the label k mod `labels`.
pub fn queries_of(graphs: &[Laplacian], labels: usize) -> Vec<Query> {
    let query = |(k, graph): (usize, &Laplacian)| Query {
        id: format!("query {k}"),
        label: (k % labels).to_string(),
        graph: graph.clone(),
        seen: None,
        dropped_nodes: 0,
        dropped_share: 0.0,
    };
    graphs.iter().enumerate().map(query).collect()
}

pub fn answer(store: &Store, query: &Laplacian, seen: Option<Vec<usize>>) -> Answer {
    let query = Query { seen, ..queries_of(std::slice::from_ref(query), 1).remove(0) };
    store.recall(&[query], &RecallOptions::default(), &mut unwatched).unwrap().remove(0)
}

pub fn block_graphs(memories: usize, nodes: usize) -> Vec<Laplacian> {
    let settings = SbmSettings { memories, nodes, ..SbmSettings::default() };
    Sbm::draw(settings, 0).unwrap().graphs(0, 0).unwrap()
}

pub fn thinned(graph: &Laplacian, share: f64, draw: usize) -> Laplacian {
    drop_edges(graph, share, &mut random_stream(0, &[draw])).unwrap()
}
