//! Snapshots, and what replacing a file keeps.

use gdam_core::Geometry;
use gdam_store::{Edit, Error, Store};

use crate::samples::*;

fn with_one_more(store: &Store, number: usize) -> Store {
    let mut edit = store.edit(quietly());
    edit.add(vec![numbered(number)], false).unwrap();
    edit.commit().unwrap()
}

#[test]
fn saving_never_undoes_what_others_did_meanwhile() {
    for count in [3, Place::MANY] {
        let place = Place::with(count);
        let save = |store: &Store, overwrite| store.save(&place.path, overwrite, quietly());
        let mine = save(&with_one_more(&Store::load(&place.path).unwrap(), 500), false).unwrap();
        let mine = save(&with_one_more(&mine, 501), false).unwrap();
        let mine = mine.save(place.folder.path().join("copy.gdam"), false, quietly()).unwrap();
        add(&place.path, numbered(600)).unwrap();

        assert!(matches!(save(&mine, false), Err(Error::Changed { .. })));
        let by_another_name = place.folder.path().join(".").join("s.gdam");
        assert!(matches!(mine.save(by_another_name, false, quietly()), Err(Error::Changed { .. })));
        assert_eq!(ids(&place.verified())[count..], ["500", "501", "600"]);
        save(&mine, true).unwrap();
        assert_eq!(ids(&place.verified())[count..], ["500", "501"]);
    }
}

#[test]
fn a_saved_file_has_no_trace_of_a_removed_graph() {
    let (place, copy) = (Place::with(Place::MANY), Place::empty());
    add(&place.path, entry("a secret", &["a", "b"], &[(0, 1, 1.0)])).unwrap();
    let store = change(&place.path, |edit| edit.remove(&["a secret"]).unwrap());
    store.save(&copy.path, false, quietly()).unwrap();
    let has_trace = |place: &Place| place.bytes().windows(8).any(|bytes| bytes == b"a secret");
    assert!(has_trace(&place) && !has_trace(&copy));

    let saved = store.save(&place.path, false, quietly()).unwrap();
    assert!(!has_trace(&place));
    assert_eq!(saved.source(), place.verified().source());
}

#[test]
fn a_snapshot_opens_again_until_its_file_is_compacted() {
    let place = Place::with(Place::MANY);
    let snapshot = |store: Store| store.source().unwrap().1.to_string();
    let snapshots = Vec::from_iter(
        (0..10).map(|step| snapshot(add(&place.path, numbered(500 + step)).unwrap())),
    );
    let reopen = |step: usize| Store::open_at(&place.path, snapshots[step].parse().unwrap());
    for step in 0..10 {
        let store = reopen(step).unwrap();
        assert_eq!(store.len(), Place::MANY + step + 1);
        assert_eq!(
            nearest(&store, &numbered(500 + step), 1).unwrap()[0].0,
            (500 + step).to_string()
        );
    }
    let held = reopen(0).unwrap();
    change(&place.path, |edit| edit.compact());
    assert!((0..10).all(|step| matches!(reopen(step), Err(Error::SnapshotGone { .. }))));
    assert_eq!(ids(&held).len(), Place::MANY + 1);
    assert_eq!(Edit::resume(&held, quietly()).unwrap().before().len(), Place::MANY + 10);
}

#[test]
fn only_a_forced_build_replaces_a_file() {
    let place = Place::with_bytes(b"source,target");
    let create =
        |overwrite| Edit::create(&place.path, under(Geometry::Paper), overwrite, quietly());
    assert!(matches!(create(false), Err(Error::Exists { .. })));
    assert!(matches!(add(&place.path, numbered(0)), Err(Error::NotAStore { .. })));
    assert_eq!(place.bytes(), b"source,target");
    create(true).unwrap().commit().unwrap();
    assert_eq!((place.verified().settings(), place.file_count()), (&under(Geometry::Paper), 1));
    assert!(Edit::create(place.folder.path(), under(Geometry::Paper), true, quietly()).is_err());
}

#[test]
#[cfg(unix)]
fn a_change_keeps_links_permissions_and_owners() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    for count in [3, Place::MANY] {
        let place = Place::with(count);
        let [link, backup] = ["link", "backup"].map(|name| place.folder.path().join(name));
        symlink("s.gdam", &link).unwrap();
        std::fs::set_permissions(&place.path, PermissionsExt::from_mode(0o640)).unwrap();
        // Only root can give the file away; for anyone else it stays their own.
        chown(&place.path, Some(1234), Some(4321)).ok();
        let facts = || place.path.metadata().map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
        let before = facts();
        add(&link, numbered(500)).unwrap();
        std::fs::hard_link(&place.path, &backup).unwrap();
        add(&link, numbered(501)).unwrap();
        assert!(link.is_symlink() && facts() == before);
        assert_eq!(
            [&place.path, &backup].map(|path| Store::open(path).unwrap().len()),
            [count + 2, count + 1]
        );
    }
}
