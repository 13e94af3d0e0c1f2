//! A flipped bit, a cut file and a torn write.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use gdam_store::{Error, Result, Store};

use crate::samples::*;

const HEADS: [std::ops::Range<usize>; 2] = [12..32, 512..532];

/// A store with a graph and a removal appended to it.
fn appended_to() -> Place {
    let place = Place::with(66);
    add(&place.path, numbered(500)).unwrap();
    change(&place.path, |edit| edit.remove(&["3"]).unwrap());
    place
}

fn everything(place: &Place) -> Result<impl PartialEq + use<>> {
    let store = Store::open(&place.path)?;
    Ok((entries(&store)?, nearest(&store, &numbered(3), 2)?))
}

fn write_at(mut file: &File, offset: usize, byte: u8) {
    file.seek(SeekFrom::Start(offset as u64)).unwrap();
    file.write_all(&[byte]).unwrap();
}

#[test]
fn no_flipped_bit_changes_an_answer_or_escapes_verify() {
    let place = appended_to();
    let (bytes, expected) = (place.bytes(), everything(&place).unwrap());
    let file = File::options().write(true).open(&place.path).unwrap();
    // A reader waits a moment for a faulty header to be mended, so its padding is only sampled.
    let is_padding = |offset: usize| (32..1024).contains(&offset) && !HEADS[1].contains(&offset);
    for offset in (0..bytes.len()).filter(|&offset| !is_padding(offset) || offset % 97 == 0) {
        write_at(&file, offset, bytes[offset] ^ (1 << (offset % 8)));
        assert!(everything(&place).ok().is_none_or(|found| found == expected), "byte {offset}");
        assert!(Store::verify(&place.path, quietly()).is_err(), "byte {offset}");
        write_at(&file, offset, bytes[offset]);
    }
}

#[test]
fn every_flipped_bit_of_a_small_store_is_refused_or_harmless() {
    let bytes = Place::with(3).bytes();
    let read = |bytes: Vec<u8>| Store::from_bytes(bytes)?.to_bytes();
    for bit in 0..8 * bytes.len() {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(read(flipped).ok().is_none_or(|found| found == bytes), "bit {bit}");
    }
}

#[test]
fn every_cut_is_refused_even_at_the_end_of_a_commit() {
    let place = appended_to();
    let file = File::options().write(true).open(&place.path).unwrap();
    for length in (0..place.bytes().len()).rev().filter(|length| *length >= 1023 || length % 97 < 2)
    {
        file.set_len(length as u64).unwrap();
        let error = Store::open(&place.path).unwrap_err().to_string();
        assert!(
            error.contains(if length < 8 { "not a gdam store" } else { "truncated" }),
            "{error}"
        );
    }
}

#[test]
fn a_damaged_last_commit_is_not_taken_for_a_torn_one() {
    let mut bytes = appended_to().bytes();
    *bytes.last_mut().unwrap() ^= 1;
    let place = Place::with_bytes(&bytes);
    assert!(matches!(Store::open(&place.path), Err(Error::Damaged { .. })));
    assert!(matches!(add(&place.path, numbered(501)), Err(Error::Damaged { .. })));
    assert!(place.bytes() == bytes);
}

#[test]
fn a_torn_write_leaves_the_store_as_it_was_before_or_after() {
    let place = appended_to();
    let (before, count) = (place.bytes(), place.verified().len());
    add(&place.path, numbered(501)).unwrap();
    let after = place.bytes();
    let assert_holds = |bytes: &[u8], expected: usize, goes_on: bool| {
        assert_eq!(Store::from_bytes(bytes.to_vec()).unwrap().len(), expected);
        if goes_on {
            let place = Place::with_bytes(bytes);
            change(&place.path, |edit| edit.remove(&["4"]).unwrap());
            assert_eq!(ids(&place.verified()).len(), expected - 1);
        }
    };
    for length in before.len()..=after.len() {
        let tail = &after[before.len()..length];
        assert_holds(&[&before, tail].concat(), count, length % 100 == 0);
        assert_holds(&[&before[..], &vec![0; tail.len()]].concat(), count, false);
    }
    let mut torn = [&before, &after[before.len()..]].concat();
    for offset in HEADS.into_iter().flatten() {
        torn[offset] = after[offset];
        let is_committed = torn[HEADS[0].clone()] == after[HEADS[0].clone()];
        assert_holds(&torn, count + usize::from(is_committed), offset % 10 == 1);
    }
}

#[test]
fn a_later_format_is_told_from_damage() {
    let mut bytes = Place::with(1).bytes();
    bytes[8] = 3;
    assert!(matches!(Store::from_bytes(bytes), Err(Error::NewerStore { found: 3, newest: 2, .. })));
}
