//! The bytes of a store, as `docs/store-format.md` describes them.
//!
//! The types here are the format: they never change, whatever happens to the engine's.

use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use gdam_core::Laplacian;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::nodes::Nodes;
use crate::store::Record;
use crate::{Error, Recipe, Result, Store};

const MAGIC: [u8; 8] = *b"\x89GDAM\r\n\x1a";
const VERSION: u32 = 1;
/// The magic, the version, and the catalogue's checksum and length.
const PREAMBLE_BYTES: usize = 24;
const EDGE_BYTES: u64 = 16;
/// Graphs are read in blocks that stay in the cache while they are checked and copied.
const BLOCK_BYTES: u64 = 1 << 18;

/// Strings borrow from the file's bytes, so a false length cannot cause an allocation.
#[derive(Serialize, Deserialize)]
struct Catalogue<'a> {
    geometry: &'a str,
    typical_distance: Option<f64>,
    recipe: Vec<(&'a str, &'a str)>,
    nodes: Vec<&'a str>,
    node_lists: Vec<Vec<u32>>,
    graphs: Vec<Listing<'a>>,
}

#[derive(Serialize, Deserialize)]
struct Listing<'a> {
    id: &'a str,
    label: &'a str,
    node_list: u64,
    edges: u64,
    checksum: u32,
}

/// Computes what the file records first, so that only writing can fail afterwards.
pub(super) fn encode_head(store: &Store) -> Result<Vec<u8>> {
    let (mut node_lists, mut places) = (Vec::new(), HashMap::default());
    let checksums: Vec<u32> = store
        .graphs()
        .par_iter()
        .map_init(Vec::new, |bytes, graph| crc32fast::hash(encode_graph(graph, bytes)))
        .collect();
    let mut graphs = Vec::with_capacity(store.len());
    for ((Record { id, label, nodes }, graph), checksum) in
        store.records.iter().zip(store.graphs()).zip(checksums)
    {
        let node_list = *places.entry(nodes).or_insert_with(|| {
            node_lists.push(nodes.to_vec());
            node_lists.len() as u64 - 1
        });
        graphs.push(Listing { id, label, node_list, edges: graph.edge_count() as u64, checksum });
    }
    let settings = store.recipe().settings();
    let catalogue = Catalogue {
        geometry: store.geometry().name(),
        typical_distance: store
            .memory
            .as_ref()
            .map(|memory| memory.typical_distance())
            .transpose()?,
        recipe: settings.iter().map(|(flag, value)| (*flag, value.as_str())).collect(),
        nodes: store.nodes().iter().map(String::as_str).collect(),
        node_lists,
        graphs,
    };
    let catalogue = bincode::serde::encode_to_vec(&catalogue, bincode::config::standard())
        .map_err(|cause| Error::Invalid(cause.to_string()))?;
    let (checksum, length) = (crc32fast::hash(&catalogue), catalogue.len() as u64);
    Ok([
        &MAGIC[..],
        &VERSION.to_le_bytes(),
        &checksum.to_le_bytes(),
        &length.to_le_bytes(),
        &catalogue,
    ]
    .concat())
}

pub(super) fn write(head: &[u8], store: &Store, mut writer: impl Write) -> std::io::Result<()> {
    writer.write_all(head)?;
    let mut bytes = Vec::new();
    store
        .graphs()
        .iter()
        .try_for_each(|graph| writer.write_all(encode_graph(graph, &mut bytes)))?;
    writer.flush()
}

fn encode_graph<'a>(graph: &Laplacian, bytes: &'a mut Vec<u8>) -> &'a [u8] {
    bytes.clear();
    bytes.extend(graph.pairs().as_flattened().iter().flat_map(|node| node.to_le_bytes()));
    bytes.extend(graph.weights().iter().flat_map(|weight| weight.to_le_bytes()));
    bytes
}

fn decode_graph(nodes: usize, bytes: &[u8]) -> gdam_core::Result<Laplacian> {
    let (pairs, weights) = bytes.split_at(bytes.len() / 2);
    let pairs = pairs.as_chunks().0.as_chunks().0.iter().map(|ends| ends.map(u32::from_le_bytes));
    let weights = weights.as_chunks().0.iter().copied().map(f64::from_le_bytes);
    Laplacian::from_sorted(nodes, pairs.collect(), weights.collect())
}

/// Reads one store. Errors call it `name`.
pub(super) struct Reader<'a, R> {
    name: &'a str,
    source: Mutex<R>,
}

impl<'a, R: Read + Seek + Send> Reader<'a, R> {
    pub fn new(name: &'a str, source: R) -> Self {
        Self { name, source: Mutex::new(source) }
    }

    pub fn read(&self, length: u64) -> Result<Store> {
        let bytes = self.read_catalogue(length)?;
        let (catalogue, used): (Catalogue, _) =
            bincode::serde::borrow_decode_from_slice(&bytes, bincode::config::standard())
                .map_err(|cause| self.damaged(cause))?;
        let start = (PREAMBLE_BYTES + used) as u64;
        let sizes = catalogue.graphs.iter().map(|listing| listing.edges.saturating_mul(EDGE_BYTES));
        let expected = sizes.fold(start, u64::saturating_add);
        if length != expected || used != bytes.len() {
            let fault = if length < expected { "it is truncated: " } else { "" };
            return Err(
                self.damaged(format!("{fault}it has {length} bytes, but should have {expected}"))
            );
        }
        let graphs = self.read_graphs(&catalogue, start)?;
        assemble(&catalogue, graphs).map_err(|cause| self.damaged(cause))
    }

    fn read_catalogue(&self, length: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_at(0, length.min(PREAMBLE_BYTES as u64), &mut bytes)?;
        let Some(fields) = bytes.strip_prefix(&MAGIC) else {
            return Err(Error::NotAStore { name: self.name.into() });
        };
        let Ok(fields) = fields.try_into().map(u128::from_le_bytes) else {
            return Err(self.damaged("it is truncated in its first bytes"));
        };
        let (version, checksum, size) =
            (fields as u32, (fields >> 32) as u32, (fields >> 64) as u64);
        if version > VERSION {
            return Err(Error::NewerStore {
                name: self.name.into(),
                found: version,
                newest: VERSION,
            });
        }
        if size > length - PREAMBLE_BYTES as u64 {
            return Err(self.damaged(format!(
                "it is truncated: its catalogue alone should have {size} bytes"
            )));
        }
        self.read_at(PREAMBLE_BYTES as u64, size, &mut bytes)?;
        if version == 0 || crc32fast::hash(&bytes) != checksum {
            return Err(self.damaged("its catalogue does not match its checksum"));
        }
        Ok(bytes)
    }

    fn read_graphs(&self, catalogue: &Catalogue, mut offset: u64) -> Result<Vec<Laplacian>> {
        let mut blocks: Vec<(u64, u64, Vec<&Listing>)> = Vec::new();
        for listing in &catalogue.graphs {
            let size = listing.edges * EDGE_BYTES;
            match blocks.last_mut().filter(|block| block.1 < BLOCK_BYTES) {
                Some(block) => {
                    block.1 += size;
                    block.2.push(listing);
                }
                None => blocks.push((offset, size, vec![listing])),
            }
            offset += size;
        }
        let decode = |bytes: &mut Vec<u8>, (offset, size, listings): (u64, u64, Vec<&Listing>)| {
            self.read_at(offset, size, bytes)?;
            let mut rest = &bytes[..];
            let decode_next = |Listing { id, edges, checksum, .. }: &Listing| {
                let own;
                (own, rest) = rest.split_at((edges * EDGE_BYTES) as usize);
                if crc32fast::hash(own) != *checksum {
                    return Err(self.damaged(format!("graph {id:?} does not match its checksum")));
                }
                decode_graph(catalogue.nodes.len(), own).map_err(|cause| self.damaged(cause))
            };
            listings.into_iter().map(decode_next).collect()
        };
        let blocks: Vec<Vec<_>> =
            blocks.into_par_iter().map_init(Vec::new, decode).collect::<Result<_>>()?;
        Ok(blocks.into_iter().flatten().collect())
    }

    fn read_at(&self, offset: u64, size: u64, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.resize(size as usize, 0);
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        let read = source.seek(SeekFrom::Start(offset)).and_then(|_| source.read_exact(bytes));
        read.map_err(Error::at(self.name.as_ref()))
    }

    fn damaged(&self, reason: impl ToString) -> Error {
        Error::DamagedStore { name: self.name.into(), reason: reason.to_string() }
    }
}

/// Checks what a checksum cannot: that whoever wrote the catalogue kept a store's rules.
fn assemble(catalogue: &Catalogue, graphs: Vec<Laplacian>) -> Result<Store> {
    let broken = |rule: &str| Error::Invalid(format!("its {rule}"));
    let nodes = Nodes::new(catalogue.nodes.iter().map(|&name| name.to_owned()).collect());
    if !nodes.are_distinct() {
        return Err(broken("nodes have the same name twice"));
    }
    if catalogue.node_lists.iter().flatten().any(|&node| node as usize >= catalogue.nodes.len()) {
        return Err(broken("lists of nodes go beyond its nodes"));
    }
    let lists: Vec<Arc<[u32]>> = catalogue.node_lists.iter().map(|list| list[..].into()).collect();
    let record = |listing: &Listing| {
        let nodes = lists
            .get(listing.node_list as usize)
            .ok_or_else(|| broken("lists of nodes are too few"))?;
        Ok(Record { id: listing.id.into(), label: listing.label.into(), nodes: nodes.clone() })
    };
    let records = catalogue.graphs.iter().map(record).collect::<Result<_>>()?;
    let mut recipe = Recipe::default();
    catalogue.recipe.iter().try_for_each(|(flag, value)| recipe.set(flag, value))?;

    let mut store =
        Store::new(catalogue.geometry.parse()?, &recipe).holding(nodes, records, graphs)?;
    if store.ids().enumerate().any(|(place, id)| store.place_of(id).ok() != Some(place)) {
        return Err(broken("graphs have the same ID twice"));
    }
    if let Some((memory, distance)) = store.memory.as_mut().zip(catalogue.typical_distance) {
        memory.restore_typical_distance(distance)?;
    }
    Ok(store)
}
