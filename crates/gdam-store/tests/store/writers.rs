//! Rivals, kills and a full disk.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gdam_core::Progress;
use gdam_store::{Edit, Error, Store};
use rand::RngExt;

use crate::samples::*;

/// Each graph is the one that its ID says.
fn assert_whole(store: &Store) {
    for found in entries(store).unwrap() {
        assert_eq!(found.graph, numbered(found.id.parse().unwrap()).graph);
    }
}

#[test]
fn eight_writers_lose_nothing_and_readers_see_only_whole_stores() {
    for (place, count) in [(Place::empty(), 0), (Place::with(Place::MANY), Place::MANY)] {
        let is_done = AtomicBool::new(false);
        let write = |writer: usize| {
            (0..3).for_each(|step| {
                drop(add(&place.path, numbered(1000 + 3 * writer + step)).unwrap())
            });
            if writer == 0 {
                change(&place.path, |edit| edit.compact());
            }
        };
        let read = || {
            let mut seen = count;
            while !is_done.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(2));
                if place.path.exists() {
                    let store = place.verified();
                    assert!(store.len() >= std::mem::replace(&mut seen, store.len()));
                    assert_whole(&store);
                }
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(read);
            let writers = Vec::from_iter((0..8).map(|writer| scope.spawn(move || write(writer))));
            let outcomes = Vec::from_iter(writers.into_iter().map(|writer| writer.join()));
            is_done.store(true, Ordering::Relaxed);
            assert!(outcomes.iter().all(Result::is_ok));
        });
        assert_eq!((place.verified().len(), place.file_count()), (count + 24, 1));
    }
}

#[test]
fn a_writer_that_waits_for_its_turn_can_be_cancelled() {
    let (place, progress) = (Place::with(1), Progress::default());
    let _first = Edit::open(&place.path, quietly()).unwrap();
    progress.cancel();
    let second = Edit::open(&place.path, &progress);
    assert!(matches!(second, Err(Error::Method(gdam_core::Error::Cancelled))));
    assert_eq!(Store::open(&place.path).unwrap().len(), 1);
}

const STORE_VARIABLE: &str = "GDAM_TEST_STORE";
const CHILD: [&str; 4] =
    ["--ignored", "--exact", "--nocapture", "writers::adds_until_it_is_stopped"];

#[test]
#[ignore = "other tests run it as their child"]
fn adds_until_it_is_stopped() {
    let Some(path) = std::env::var_os(STORE_VARIABLE) else { return };
    for number in (Store::open(&path).unwrap().len()..).take(10_000) {
        match add(path.as_ref(), numbered(number)) {
            Ok(store) => println!("\nholds {}", store.len()),
            Err(error) => return assert!(matches!(error, Error::File { .. }), "{error}"),
        }
    }
}

/// The sizes of the store that a child has said are committed.
fn acknowledged(output: impl BufRead) -> impl Iterator<Item = usize> {
    output.lines().filter_map(|line| line.ok()?.strip_prefix("holds ")?.parse().ok())
}

#[test]
fn a_killed_writer_loses_nothing_that_it_committed() {
    let (place, mut rng) = (Place::with(Place::MANY), seeded(1));
    for _ in 0..25 {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(CHILD).env(STORE_VARIABLE, &place.path).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut sizes = acknowledged(BufReader::new(child.stdout.take().unwrap()));
        let first = sizes.next().unwrap();
        std::thread::sleep(Duration::from_micros(rng.random_range(0..10_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        let (last, store) = (sizes.last().unwrap_or(first), place.verified());
        assert!((last..=last + 1).contains(&store.len()));
        assert_whole(&store);
    }
    add(&place.path, numbered(100_000)).unwrap();
    assert_eq!(place.file_count(), 1);
}

/// A limit on the size of files stops a write at a chosen byte: with an error, as a full disk does,
/// or with a kill.
#[test]
#[cfg(unix)]
fn a_write_that_runs_out_of_room_loses_nothing() {
    for count in [3, Place::MANY] {
        let bytes = Place::with(count).bytes();
        for (step, blocks) in (bytes.len() / 512 - 2..).take(8).enumerate() {
            let (place, is_killed) = (Place::with_bytes(&bytes), step % 2 == 1);
            let trap = if is_killed { "" } else { "trap '' XFSZ;" };
            let mut command = Command::new("sh");
            command
                .arg("-c")
                .arg(format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" \"$@\""));
            command
                .arg(std::env::current_exe().unwrap())
                .args(CHILD)
                .env(STORE_VARIABLE, &place.path);
            let output = command.output().unwrap();
            assert_eq!(output.status.success(), !is_killed);
            let (last, store) = (acknowledged(&output.stdout[..]).last(), place.verified());
            assert_eq!(store.len(), last.unwrap_or(count));
            assert_whole(&store);
            assert!(is_killed || place.file_count() == 1);
            add(&place.path, numbered(500)).unwrap();
            assert_eq!((place.verified().len(), place.file_count()), (store.len() + 1, 1));
        }
    }
}
