//! What an edit refuses, what it appends, and when it compacts.

use gdam_core::{Geometry, Kind, Laplacian, Progress};
use gdam_store::{Edit, Entry, Error, Store};

use crate::samples::*;

#[test]
fn a_refused_step_changes_nothing_and_ends_the_edit() {
    let place = Place::with(Place::MANY);
    change(&place.path, |edit| edit.set_geometry(Geometry::Spectral));
    let before = place.bytes();
    // Large enough to have reached the file.
    let nodes: Vec<_> = (0..600).map(|node| node.to_string()).collect();
    let edges = (0..600).flat_map(|u| (0..u).map(move |v| (u, v, 0.1)));
    let graph = Laplacian::from_edges(600, edges).unwrap();
    let large = Entry { id: "large".into(), label: None, nodes: nodes.into(), graph };
    let one_way = Entry { graph: numbered(0).graph.to_directed().unwrap(), ..numbered(500) };
    let cases = [
        (numbered(7), "\"7\" is already stored"),
        (Entry { id: "large".into(), ..numbered(0) }, "\"large\" is there twice"),
        (entry("x", &["new", "new"], &[]), "names the node \"new\" twice"),
        (entry("x", &["a", "a"], &[]), "names the node \"a\" twice"),
        (entry("faint", &["a", "b"], &[(0, 1, 1e-320)]), "graph \"faint\": the weights add up"),
        (Entry { nodes: [].into(), ..numbered(500) }, "has 0 values, but must have 3"),
        (one_way, "\"500\" is directed"),
    ];
    for (refused, message) in cases {
        let mut edit = Edit::open(&place.path, quietly()).unwrap();
        edit.add(vec![large.clone()], false).unwrap();
        assert!(place.bytes().len() > before.len());
        let error = edit.add(vec![refused], false).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert!(matches!(edit.commit(), Err(Error::FailedEdit)));
        assert!(place.bytes() == before && place.file_count() == 1);
    }
    let edit = || Edit::open(&place.path, quietly()).unwrap();
    assert!(matches!(edit().remove(&["1", "x"]), Err(Error::UnknownId { id }) if id == "x"));
    assert!(edit().set_directed(true).is_err());
}

#[test]
fn a_geometry_that_cannot_take_a_graph_is_refused() {
    let faint = entry("faint", &["a", "b"], &[(0, 1, 1e-320)]);
    let mut edit = in_memory(under(Geometry::Paper), vec![faint]).edit(quietly());
    edit.set_geometry(Geometry::Spectral);
    assert!(matches!(edit.commit(), Err(Error::Graph { id, .. }) if id == "faint"));
}

#[test]
fn a_cancelled_build_leaves_no_file() {
    let (place, progress) = (Place::empty(), Progress::default());
    let mut edit = Edit::create(&place.path, under(Geometry::Paper), false, &progress).unwrap();
    edit.add(vec![numbered(0)], false).unwrap();
    progress.cancel();
    assert!(matches!(edit.commit(), Err(Error::Method(gdam_core::Error::Cancelled))));
    assert_eq!(place.file_count(), 0);
}

/// Whether the change left the file's earlier bytes as they were.
fn is_appended(place: &Place, edit: impl FnOnce(&mut Edit)) -> bool {
    let before = place.bytes();
    change(&place.path, edit);
    place.bytes()[1024..].starts_with(&before[1024..])
}

#[test]
fn changes_are_appended_until_an_eighth_of_the_store_has_changed() {
    let place = Place::with(80);
    let appended = (0..12).map(|step| {
        is_appended(&place, |edit| match step % 2 {
            0 => edit.add(vec![numbered(100 + step)], false).unwrap(),
            _ => edit.remove(&[step.to_string()]).unwrap(),
        })
    });
    assert_eq!(Vec::from_iter(appended), Vec::from_iter((0..12).map(|step| step != 10)));
}

#[test]
fn a_small_store_new_nodes_and_the_first_signed_graph_each_bring_a_new_fit() {
    let adding = |entry| |edit: &mut Edit| edit.add(vec![entry], false).unwrap();
    assert!(!is_appended(&Place::with(40), adding(numbered(500))));

    let place = Place::with(Place::MANY);
    assert!(!is_appended(&place, adding(entry("wide", &["a", "d"], &[(0, 1, 1.0)]))));
    let kind = Kind { signed: true, directed: false };
    let graph = Laplacian::of_kind(kind, 3, [(0, 1, -1.0)]).unwrap();
    assert!(!is_appended(&place, adding(Entry { graph: graph.clone(), ..numbered(500) })));
    assert!(is_appended(&place, adding(Entry { graph, ..numbered(501) })));
}

#[test]
fn a_node_that_no_graph_names_changes_no_distance() {
    let mut graphs: Vec<_> = (0..Place::MANY).map(numbered).collect();
    let afresh = in_memory(under(Geometry::Spectral), graphs.clone());
    graphs.push(entry("wide", &["0", "a", "z"], &[(0, 1, 1.0)]));
    let wide = in_memory(under(Geometry::Spectral), graphs).prepared(quietly()).unwrap();
    let mut edit = wide.edit(quietly());
    edit.remove(&["wide"]).unwrap();
    let store = edit.commit().unwrap();

    assert!(store.is_prepared() && store.node_count() == 5);
    assert_eq!(store.node_numbers(&["z".into(), "a".into()]).unwrap(), [None, Some(1)]);
    let [found, expected] =
        [store, afresh].map(|store| nearest(&store, &numbered(300), 3).unwrap());
    for (found, expected) in found.into_iter().zip(expected) {
        assert!(
            found.0 == expected.0 && (found.1 - expected.1).abs() < 1e-9,
            "{found:?} {expected:?}"
        );
    }
}

#[test]
fn a_store_in_memory_is_fitted_only_when_it_is_asked() {
    let store = in_memory(under(Geometry::Paper), vec![numbered(0), numbered(1)]);
    assert!(matches!(store.index(quietly()), Err(Error::Unprepared)));
    assert_eq!(store.prepared(quietly()).unwrap().index(quietly()).unwrap().count(), 2);
    let empty = Store::new(under(Geometry::Paper));
    assert!(matches!(empty.fit(), Err(Error::Method(gdam_core::Error::NoMemories))));
}

#[test]
fn a_graph_takes_the_room_that_its_weights_need() {
    let size = |weight: f64, edges_a_node: usize| {
        let nodes: Vec<_> = (0..400).map(|node| node.to_string()).collect();
        let edges = (0..400).flat_map(|u| (0..u).take(edges_a_node).map(move |v| (u, v, weight)));
        let graph = Laplacian::from_edges(400, edges).unwrap();
        let entry = Entry { id: "g".into(), label: None, nodes: nodes.into(), graph };
        in_memory(under(Geometry::Paper), vec![entry]).to_bytes().unwrap().len() as f64
    };
    let per_edge = |weight, each, edges: f64| ((size(weight, each) - size(1.0, 0)) / edges).round();
    assert_eq!([1.0, 0.5, 0.1].map(|weight| per_edge(weight, 400, 79_800.0)), [0.0, 4.0, 8.0]);
    assert_eq!([1.0, 0.5, 0.1].map(|weight| per_edge(weight, 1, 399.0)), [8.0, 12.0, 16.0]);
}
