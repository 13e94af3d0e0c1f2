//! The store file: what was saved keeps opening, and damage never passes.

use gdam_core::{Geometry, Laplacian, RecallOptions};
use gdam_io::{NamedGraph, named_nodes};
use gdam_store::{Alignment, Entry, Error, Recipe, Store, unwatched};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Written by the first release. It must never be regenerated.
const VERSION_1: &[u8] = include_bytes!("version-1.gdam");

fn entry(id: &str, nodes: &[&str], edges: &[(usize, usize, f64)]) -> Entry {
    let laplacian = Laplacian::from_edges(nodes.len(), edges.iter().copied()).unwrap();
    Entry::new(id, NamedGraph { nodes: named_nodes(nodes).unwrap(), laplacian })
}

#[test]
fn a_version_1_store_opens_whole() {
    let mut store = Store::from_bytes(VERSION_1).unwrap();
    assert_eq!(store.geometry(), Geometry::Spectral);
    assert_eq!(store.nodes(), ["Zürich", "a", "b", "c", "spare"]);
    assert_eq!(store.ids().collect::<Vec<_>>(), ["path-1", "path-2", "star-1"]);
    assert_eq!(store.labels().collect::<Vec<_>>(), ["path", "path", "star"]);
    let edges: Vec<Vec<_>> = store.graphs().iter().map(|graph| graph.edges().collect()).collect();
    assert_eq!(
        edges,
        [
            vec![(1, 2, 1.0), (2, 3, 0.1)],
            vec![(1, 2, 1.5), (2, 3, 0.25)],
            vec![(0, 1, 2.0), (0, 2, 2.0), (0, 3, 3.0)]
        ]
    );
    let recipe = [
        ("source", "from"),
        ("target", "to"),
        ("weight", "w"),
        ("by", "day"),
        ("negative", "abs"),
        ("label", "^(\\w+)-"),
    ];
    assert_eq!(store.recipe().settings(), recipe.map(|(flag, value)| (flag, value.to_owned())));

    let query = entry("q", &["Zürich", "a", "c"], &[(0, 1, 1.0), (0, 2, 1.0)]);
    let queries = store.align(vec![query], &Alignment::default()).unwrap();
    let answers = store.recall(&queries, &RecallOptions::default(), &mut unwatched).unwrap();
    assert_eq!(answers[0].matches[0].id, "star-1");
    store.remove(&["star-1"]).unwrap();
    assert_eq!(store.nodes(), ["a", "b", "c"]);
}

#[test]
fn every_flipped_bit_and_every_truncation_is_refused() {
    for place in 0..VERSION_1.len() {
        assert!(Store::from_bytes(&VERSION_1[..place]).is_err(), "{place} bytes");
        for bit in 0..8 {
            let mut bytes = VERSION_1.to_vec();
            bytes[place] ^= 1 << bit;
            assert!(Store::from_bytes(&bytes).is_err(), "bit {bit} of byte {place}");
        }
    }
    assert!(matches!(
        Store::from_bytes(&[VERSION_1, &[0]].concat()),
        Err(Error::DamagedStore { .. })
    ));
}

#[test]
fn a_failed_add_leaves_the_store_as_it_was() {
    let mut store = Store::from_bytes(VERSION_1).unwrap();
    let before = store.to_bytes().unwrap();
    // The second is too light to scale.
    let entries = vec![
        entry("fine", &["a", "b"], &[(0, 1, 1.0)]),
        entry("faint", &["a", "b"], &[(0, 1, 1e-320)]),
    ];
    assert!(store.add(entries, false).is_err());
    assert_eq!(store.to_bytes().unwrap(), before);
}

fn entries() -> impl Strategy<Value = Vec<Entry>> {
    let edges = prop::collection::vec((0..6_usize, 0..6_usize, 0.0..1e6), 0..12);
    let graph = (prop::collection::btree_set("[a-cé<,\n0-9]{0,2}", 6), edges);
    prop::collection::btree_map(".{0,8}", graph, 0..5).prop_map(|graphs| {
        let named = graphs.iter().map(|(id, (nodes, edges))| {
            entry(id, &Vec::from_iter(nodes.iter().map(String::as_str)), edges)
        });
        named.collect()
    })
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_store_round_trips(entries in entries(), geometry in prop::sample::select(Geometry::ALL.to_vec())) {
        let mut store = Store::new(geometry, &Recipe { residues: Some(80), ..Recipe::default() });
        store.add(entries, false).unwrap();
        let opened = Store::from_bytes(&store.to_bytes().unwrap()).unwrap();
        prop_assert!(opened.ids().eq(store.ids()) && opened.labels().eq(store.labels()));
        prop_assert_eq!((opened.nodes(), opened.graphs()), (store.nodes(), store.graphs()));
        prop_assert_eq!((opened.geometry(), opened.recipe()), (store.geometry(), store.recipe()));
    }

    /// A checksum only catches accidents, so the catalogue must be safe to read without it.
    #[test]
    fn a_false_catalogue_with_a_true_checksum_is_refused_or_usable(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..8_u8, 250..=255_u8]), 1..3),
    ) {
        let mut bytes = VERSION_1.to_vec();
        let length = u64::from_le_bytes(bytes[16..24].try_into().unwrap()) as usize;
        changes.iter().for_each(|(place, value)| bytes[24 + place.index(length)] = *value);
        let checksum = crc32fast::hash(&bytes[24..][..length]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(mut store) = Store::from_bytes(&bytes) {
            let first = store.ids().next().unwrap().to_owned();
            store.remove(&[first]).unwrap();
            prop_assert_eq!(Store::from_bytes(&store.to_bytes().unwrap()).unwrap().len(), 2);
        }
    }
}
