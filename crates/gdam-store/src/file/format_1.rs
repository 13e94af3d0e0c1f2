//! Format 1, which is read whole into one segment on the heap, and never written.

use std::sync::Arc;

use gdam_core::Laplacian;
use rayon::prelude::*;
use serde::Deserialize;

use super::Snapshot;
use crate::contents::Contents;
use crate::part::Heap;
use crate::segment::{Counts, Key, NodeList, SegmentWriter, Table};
use crate::{Error, Result, Settings};

/// The magic, the version, and the catalogue's checksum and length.
const PREAMBLE_BYTES: usize = 24;
const EDGE_BYTES: u64 = 16;

/// How many graphs are converted at a time, on all cores.
const BATCH: usize = 256;

/// Strings borrow from the file's bytes, so a false length cannot cause an allocation.
#[derive(Deserialize)]
struct Catalogue<'a> {
    geometry: &'a str,
    _typical_distance: Option<f64>,
    recipe: Vec<(&'a str, &'a str)>,
    nodes: Vec<&'a str>,
    node_lists: Vec<Vec<u32>>,
    graphs: Vec<Listing<'a>>,
}

#[derive(Deserialize)]
struct Listing<'a> {
    id: &'a str,
    label: &'a str,
    node_list: u64,
    edges: u64,
    checksum: u32,
}

/// `preamble` holds the catalogue's length and checksum.
pub fn read(name: &str, file: &[u8], preamble: Snapshot) -> Result<Contents> {
    convert(file, preamble).map_err(|error| match error {
        Error::Damaged { reason, .. } => Error::damaged(name, reason),
        other => Error::damaged(name, other),
    })
}

fn damaged(reason: impl ToString) -> Error {
    Error::damaged("", reason)
}

fn convert(file: &[u8], preamble: Snapshot) -> Result<Contents> {
    let (catalogue, mut rest) = read_catalogue(file, preamble)?;
    let mut contents = Contents::empty(Arc::new(Settings {
        geometry: catalogue.geometry.parse()?,
        directed: false,
        recipe: catalogue.recipe.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
    }));
    let (mut writer, mut heap) = (SegmentWriter::after(Counts::default()), Heap::default());
    for (number, name) in catalogue.nodes.iter().enumerate() {
        if writer.number(Table::Nodes, Key::new(name)) != number {
            return Err(damaged("its nodes have the same name twice"));
        }
    }
    let lists = catalogue.node_lists.iter().map(|list| {
        let numbers: Vec<_> = list.iter().map(|&node| node as usize).collect();
        let is_valid = numbers.is_sorted() && numbers.last() < Some(&catalogue.nodes.len());
        let checked = NodeList::new(&numbers).ok().filter(|_| is_valid);
        Ok((checked.ok_or_else(|| damaged("a list of nodes is out of order"))?, &list[..]))
    });
    let lists = lists.collect::<Result<Vec<_>>>()?;

    for listings in catalogue.graphs.chunks(BATCH) {
        let split = |listing: &Listing| rest.split_off(..(listing.edges * EDGE_BYTES) as usize);
        let pieces: Vec<_> = listings.iter().filter_map(split).collect();
        let convert = |(listing, bytes): (&Listing, &[u8])| {
            let found = lists.get(listing.node_list as usize);
            let (list, nodes) = found.ok_or_else(|| damaged("its lists of nodes are too few"))?;
            if crc32fast::hash(bytes) != listing.checksum {
                return Err(damaged(format!("graph {:?} does not match its checksum", listing.id)));
            }
            Ok((list, list.encode(&decode(bytes, nodes)?)?))
        };
        let graphs: Vec<_> = listings.par_iter().zip(pieces).map(convert).collect::<Result<_>>()?;
        for (Listing { id, label, .. }, (list, bytes)) in listings.iter().zip(graphs) {
            if writer.find(Table::Ids, Key::new(id)).is_some() {
                return Err(damaged("its graphs have the same ID twice"));
            }
            let label = writer.number(Table::Labels, Key::new(label));
            writer.push(&mut heap, id, label, list.bytes(), &bytes)?;
        }
    }
    if writer.has_graphs() {
        contents.segments.push(writer.finish(&mut heap, Vec::new(), 0)?.into());
    }
    Ok(contents)
}

/// The catalogue, and the graphs' bytes, which are as many as it says.
fn read_catalogue(file: &[u8], preamble: Snapshot) -> Result<(Catalogue<'_>, &[u8])> {
    let size = preamble.end;
    let split = |size| file.get(PREAMBLE_BYTES..)?.split_at_checked(size);
    let (bytes, graphs) = usize::try_from(size).ok().and_then(split).ok_or_else(|| {
        damaged(format!("it is truncated: its catalogue alone should have {size} bytes"))
    })?;
    if u64::from(crc32fast::hash(bytes)) != preamble.digest {
        return Err(damaged("its catalogue does not match its checksum"));
    }
    let (catalogue, used): (Catalogue, _) =
        bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard())
            .map_err(damaged)?;
    let sizes = catalogue.graphs.iter().map(|listing| listing.edges.saturating_mul(EDGE_BYTES));
    let expected = sizes.fold((PREAMBLE_BYTES + used) as u64, u64::saturating_add);
    let length = file.len() as u64;
    if length != expected || used != bytes.len() {
        let fault = if length < expected { "it is truncated: " } else { "" };
        return Err(damaged(format!("{fault}it has {length} bytes, but should have {expected}")));
    }
    Ok((catalogue, graphs))
}

/// The graph over just the nodes of its `list`.
fn decode(bytes: &[u8], list: &[u32]) -> gdam_core::Result<Laplacian> {
    let place = |node: [u8; 4]| match u32::from_le_bytes(node) {
        node if list.get(node as usize) == Some(&node) => node,
        node => list.binary_search(&node).map_or(u32::MAX, |place| place as u32),
    };
    let (pairs, weights) = bytes.split_at(bytes.len() / 2);
    let pairs = pairs.as_chunks().0.as_chunks().0.iter().map(|ends| ends.map(place));
    let weights = weights.as_chunks().0.iter().copied().map(f64::from_le_bytes);
    Laplacian::from_sorted(list.len(), pairs.collect(), weights.collect())
}
