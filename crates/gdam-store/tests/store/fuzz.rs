//! False contents under true checksums. The file is taken apart as its documentation says.

use std::ops::Range;

use gdam_core::{Geometry, Kind};
use gdam_store::{Result, Settings, Store};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::format_1;
use crate::samples::*;

type Extent = (usize, usize);
type Layout = (u8, u64, u32, [(u32, u64); 4]);
type Segment = (Layout, Extent, Option<Extent>);
type Fitted = ((u64, u64, bool), Extent, Extent);
type Manifest = (String, bool, Vec<(String, String)>, u32, Vec<Segment>, Option<Fitted>);

/// A file of one commit.
struct Image {
    bytes: Vec<u8>,
    manifest: Range<usize>,
    /// Ending with the fit and the calibration.
    parts: Vec<Range<usize>>,
}

impl Image {
    fn of(store: &Store) -> Self {
        let bytes = store.to_bytes().unwrap();
        let end = bytes.len() - 28;
        let manifest = end - u64::from_le_bytes(*bytes[end..].first_chunk().unwrap()) as usize..end;
        let ((.., segments, fitted), _): (Manifest, _) = bincode::serde::decode_from_slice(
            &bytes[manifest.clone()],
            bincode::config::standard(),
        )
        .unwrap();
        let of_segments = segments.into_iter().flat_map(|(_, body, rows)| [Some(body), rows]);
        let (_, fit, calibration) = fitted.unwrap();
        let extents = of_segments.flatten().chain([fit, calibration]).filter(|it| it.1 > 0);
        Self { bytes, manifest, parts: extents.map(|(at, length)| at..at + length).collect() }
    }

    fn changed(&self, change: impl FnOnce(&mut [u8])) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        change(&mut bytes);
        for part in &self.parts {
            let (blocks, checksums) = bytes[part.start..].split_at_mut(part.len());
            for (block, checksum) in blocks.chunks(4096).zip(checksums.as_chunks_mut().0) {
                *checksum = crc32fast::hash(block).to_le_bytes();
            }
        }
        let end = bytes.len();
        let digest = xxhash_rust::xxh3::xxh3_64(&bytes[1024..end - 12]).to_le_bytes();
        bytes[end - 12..end - 4].copy_from_slice(&digest);
        let checksum = crc32fast::hash(&bytes[self.manifest.start..end - 4]);
        bytes[end - 4..].copy_from_slice(&checksum.to_le_bytes());
        for head in [12, 512] {
            bytes[head + 8..head + 16].copy_from_slice(&digest);
            let checksum = crc32fast::hash(&bytes[head..head + 16]);
            bytes[head + 16..head + 20].copy_from_slice(&checksum.to_le_bytes());
        }
        bytes
    }
}

fn graph(rng: &mut ChaCha8Rng, id: usize, directed: bool) -> gdam_store::Entry {
    let nodes = (0..rng.random_range(2..14)).map(|node| format!("n{node}")).collect();
    random(rng, id.to_string(), nodes, Kind { signed: directed, directed })
}

/// A prepared store of eight segments, which the next change merges.
fn sample(rng: &mut ChaCha8Rng, geometry: Geometry, directed: bool) -> Store {
    let graphs = (0..70).map(|id| graph(rng, id, directed)).collect();
    let settings = Settings { directed, ..under(geometry) };
    (0..7).fold(in_memory(settings, graphs).prepared(quietly()).unwrap(), |store, step| {
        let mut edit = store.edit(quietly());
        match step % 2 {
            0 => edit.add(vec![graph(rng, 100 + step, directed)], false).unwrap(),
            _ => edit.remove(&[step.to_string()]).unwrap(),
        }
        edit.commit().unwrap().prepared(quietly()).unwrap()
    })
}

fn mutate(rng: &mut ChaCha8Rng, bytes: &mut [u8]) {
    for _ in 0..rng.random_range(1..4) {
        let at = rng.random_range(0..bytes.len());
        match rng.random_range(0..5) {
            0 => bytes[at] ^= 1 << rng.random_range(0..8),
            1 => bytes[at] = rng.random_range(0..8),
            2 => bytes[at] = rng.random_range(250..=255),
            3 => bytes[at..].iter_mut().take(8).for_each(|byte| *byte = 255),
            _ => bytes[at] = bytes[rng.random_range(0..bytes.len())],
        }
    }
}

/// Reads and changes all that it can. Each call may fail, but none may panic or hang.
fn exercise(store: &Store, searches: bool) -> Result<()> {
    for index in store.indices()? {
        store.entry(index).and_then(|entry| store.get(&entry.id)).ok();
    }
    let first = store.entry(store.latest()?.unwrap_or(0))?;
    if searches && store.is_prepared() {
        nearest(store, &first, 2).ok();
    }
    let mut edit = store.edit(quietly());
    edit.add(vec![first], true)?;
    let mut edit = edit.commit()?.edit(quietly());
    edit.compact();
    entries(&edit.commit()?).map(drop)
}

fn fuzz(seed: u64, rounds: usize) {
    let (mut rng, place) = (seeded(seed), Place::empty());
    let kinds = [(Geometry::Spectral, false), (Geometry::Paper, true), (Geometry::Whitened, false)];
    let images = kinds.map(|(geometry, directed)| Image::of(&sample(&mut rng, geometry, directed)));
    let (mut usable, mut refused) = (0, 0);
    for round in 0..rounds {
        let image = &images[round % images.len()];
        let target = match rng.random_range(0..4) {
            0 => image.manifest.start..image.manifest.end + 16,
            _ => image.parts.choose(&mut rng).unwrap().clone(),
        };
        let bytes = image.changed(|bytes| mutate(&mut rng, &mut bytes[target]));
        if round % 8 == 0 {
            std::fs::write(&place.path, &bytes).unwrap();
            Store::verify(&place.path, quietly()).ok();
        }
        match Store::from_bytes(bytes).and_then(|store| exercise(&store, true)) {
            Ok(()) => usable += 1,
            Err(_) => refused += 1,
        }

        let mut bytes = format_1::SPECTRAL.to_vec();
        let length = u64::from_le_bytes(*bytes[16..].first_chunk().unwrap()) as usize;
        mutate(&mut rng, &mut bytes[24..][..length]);
        let checksum = crc32fast::hash(&bytes[24..][..length]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(store) = Store::from_bytes(bytes) {
            exercise(&store, false).unwrap();
        }
    }
    assert!(usable > rounds / 10 && refused > rounds / 10, "{usable} usable, {refused} refused");
}

#[test]
fn false_contents_are_refused_or_usable() {
    fuzz(1, 1500);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_false_contents_are_refused_or_usable() {
    (2..12).for_each(|seed| fuzz(seed, 10_000));
}

#[test]
fn a_compaction_mends_damage_to_all_but_the_graphs() {
    let image = Image::of(&Place::with(3).verified());
    for part in &image.parts[1..] {
        let mut bytes = image.bytes.clone();
        bytes[part.start] ^= 1;
        let place = Place::with_bytes(&bytes);
        assert!(nearest(&Store::open(&place.path).unwrap(), &numbered(0), 1).is_err());
        change(&place.path, |edit| edit.compact());
        assert!(place.bytes() == image.bytes);
    }
}

#[test]
fn a_fit_or_a_calibration_of_another_version_is_made_again() {
    let store = in_memory(under(Geometry::Spectral), (0..Place::MANY).map(numbered).collect());
    let image = Image::of(&store.prepared(quietly()).unwrap());
    assert!(image.changed(|_| {}) == image.bytes);
    for part in image.parts.iter().rev().take(2) {
        let place = Place::with_bytes(&image.changed(|bytes| bytes[part.start] ^= 64));
        let opened = place.verified();
        assert!(!opened.is_prepared());
        assert_eq!(
            nearest(&opened, &numbered(500), 3).unwrap(),
            nearest(&store, &numbered(500), 3).unwrap()
        );
        add(&place.path, numbered(500)).unwrap();
        assert!(place.verified().is_prepared());
    }
}
