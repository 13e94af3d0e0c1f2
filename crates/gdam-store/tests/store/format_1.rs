//! What the first release wrote keeps opening. Its files here must never be made again.

use gdam_core::Geometry;
use gdam_store::{Error, Store};

use crate::samples::*;

pub const SPECTRAL: &[u8] = include_bytes!("version-1.gdam");
/// The [`numbered`] graphs 0 to 299.
const WHITENED: &[u8] = include_bytes!("version-1-whitened.gdam");
/// Under `paper`, after its only graph was removed.
const EMPTY: &[u8] = include_bytes!("version-1-empty.gdam");

#[test]
fn a_store_opens_whole() {
    let store = Store::from_bytes(SPECTRAL.to_vec()).unwrap();
    assert!(store.is_format_1() && store.geometry() == Geometry::Spectral);
    assert_eq!(store.node_names().unwrap()[..], ["Zürich", "a", "b", "c", "spare"]);
    assert_eq!(ids(&store), ["path-1", "path-2", "star-1"]);
    assert_eq!([0, 1, 2].map(|index| store.label(index).unwrap()), ["path", "path", "star"]);
    assert_eq!(
        [0, 1, 2].map(|index| Vec::from_iter(store.graph(index).unwrap().edges())),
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
    assert_eq!(store.settings().recipe, recipe.map(|(name, value)| (name.into(), value.into())));
    let query = entry("q", &["Zürich", "a", "c"], &[(0, 1, 1.0), (0, 2, 1.0)]);
    assert_eq!(nearest(&store, &query, 1).unwrap()[0].0, "star-1");
}

#[test]
fn the_first_change_writes_format_2() {
    let place = Place::with_bytes(SPECTRAL);
    let old = Store::open(&place.path).unwrap().prepared(quietly()).unwrap();
    assert!(add(&place.path, entry("path-1", &["a"], &[])).is_err());
    assert!(place.bytes() == SPECTRAL && place.file_count() == 1);

    change(&place.path, |edit| edit.remove(&["star-1"]).unwrap());
    let new = place.verified();
    assert!(!new.is_format_1() && new.is_prepared() && new.settings() == old.settings());
    assert_eq!(entries(&new).unwrap(), entries(&old).unwrap()[..2]);
    assert_eq!(new.node_names().unwrap()[..], ["a", "b", "c"]);
    assert!(matches!(old.save(&place.path, false, quietly()), Err(Error::Changed { .. })));
}

#[test]
fn a_larger_and_an_empty_store_take_more_graphs() {
    for (bytes, geometry, count) in
        [(WHITENED, Geometry::Whitened, 300), (EMPTY, Geometry::Paper, 0)]
    {
        let place = Place::with_bytes(bytes);
        assert_eq!(place.verified().len(), count);
        let store = add(&place.path, numbered(count)).unwrap();
        let expected = in_memory(under(geometry), (0..=count).map(numbered).collect());
        assert_eq!(
            (store.geometry(), entries(&store).unwrap()),
            (geometry, entries(&expected).unwrap())
        );
    }
}

#[test]
fn every_flipped_bit_and_every_cut_is_refused() {
    for place in 0..SPECTRAL.len() {
        assert!(Store::from_bytes(SPECTRAL[..place].to_vec()).is_err(), "{place} bytes");
        for bit in 0..8 {
            let mut bytes = SPECTRAL.to_vec();
            bytes[place] ^= 1 << bit;
            assert!(Store::from_bytes(bytes).is_err(), "bit {bit} of byte {place}");
        }
    }
    assert!(matches!(Store::from_bytes([SPECTRAL, &[0]].concat()), Err(Error::Damaged { .. })));
}
