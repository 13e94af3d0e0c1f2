//! A memory whose nodes, graphs and labels have names.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use gdam_core::{Geometry, Laplacian, Memory};
use rayon::prelude::*;

use crate::nodes::Nodes;
use crate::{Entry, Error, Recipe, Result};

/// What a store knows about a graph besides its edges.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Record {
    pub id: String,
    pub label: String,
    /// The store's nodes that the graph named, with or without edges, ascending. The store's nodes
    /// are the union of these.
    pub nodes: Arc<[u32]>,
}

/// Named graphs over one set of named nodes. A call that fails changes nothing.
#[derive(Debug, Clone)]
pub struct Store {
    pub(crate) nodes: Nodes,
    pub(crate) records: Vec<Record>,
    /// `None` while there are no graphs.
    pub(crate) memory: Option<Memory>,
    geometry: Geometry,
    recipe: Recipe,
    places: HashMap<String, usize>,
    label_numbers: HashMap<String, usize>,
}

impl Store {
    /// An empty store, which remembers `recipe` for reading its queries.
    pub fn new(geometry: Geometry, recipe: &Recipe) -> Self {
        Self {
            nodes: Nodes::default(),
            records: Vec::new(),
            memory: None,
            geometry,
            recipe: Recipe::default().or(recipe),
            places: HashMap::default(),
            label_numbers: HashMap::default(),
        }
    }

    /// A store like this one with other contents. The graphs must be over `nodes`.
    pub(crate) fn holding(
        &self,
        nodes: Nodes,
        records: Vec<Record>,
        graphs: Vec<Laplacian>,
    ) -> Result<Self> {
        let mut store = Self { nodes, ..Self::new(self.geometry, &self.recipe) };
        let labels = records.iter().map(|record| store.label_number(&record.label)).collect();
        if !graphs.is_empty() {
            store.memory = Some(Memory::with_labels(graphs, labels, self.geometry)?);
        }
        store.register(records);
        Ok(store)
    }

    /// Stores more graphs. Nodes that are new to the store are isolated in its other graphs.
    ///
    /// An ID that is already stored is an error, unless `replace` is set: then its graph goes, and
    /// the new one joins the end. If its label is just its ID, it takes over the old one's.
    pub fn add(&mut self, mut entries: Vec<Entry>, replace: bool) -> Result<()> {
        let mut ids = HashSet::default();
        if let Some(Entry { id, .. }) = entries.iter().find(|entry| !ids.insert(&entry.id)) {
            return Err(Error::RepeatedId { id: id.clone(), places: String::new() });
        }
        let stored: Vec<&String> = ids.into_iter().filter(|id| self.contains(id)).collect();
        if let Some(&id) = stored.iter().min().filter(|_| !replace) {
            return Err(Error::AlreadyStored { id: id.clone() });
        }
        let known = |entry: &Entry| !self.nodes.places_of(&entry.graph.nodes).contains(&None);
        if stored.is_empty() && self.memory.is_some() && entries.iter().all(known) {
            return self.append(entries);
        }
        let gone = stored.into_iter().map(|id| self.places[id]).collect();
        for entry in entries.iter_mut().filter(|entry| entry.label == entry.id) {
            if let Some(&place) = self.places.get(&entry.id) {
                entry.label.clone_from(&self.records[place].label);
            }
        }
        *self = self.rebuilt(&gone, entries)?;
        Ok(())
    }

    /// Takes graphs out, and with them the nodes that no other graph names.
    pub fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let gone = ids.iter().map(|id| self.place_of(id.as_ref())).collect::<Result<_>>()?;
        *self = self.rebuilt(&gone, Vec::new())?;
        Ok(())
    }

    /// Measures distances another way from now on. Fails if the store is too large for it.
    pub fn set_geometry(&mut self, geometry: Geometry) -> Result<()> {
        let empty = Self::new(geometry, &self.recipe);
        let switched =
            empty.holding(self.nodes.clone(), self.records.clone(), self.graphs().to_vec())?;
        switched.memory.iter().try_for_each(Memory::prepare)?;
        *self = switched;
        Ok(())
    }

    /// How distances are measured.
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// How the store reads its queries: see [`Recipe::or`].
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The names of the nodes, in the order of every matrix that comes out of the store.
    pub fn nodes(&self) -> &[String] {
        self.nodes.names()
    }

    /// The number of graphs.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are no graphs.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Whether a graph has this ID.
    pub fn contains(&self, id: &str) -> bool {
        self.places.contains_key(id)
    }

    /// The ID of each graph.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.records.iter().map(|record| record.id.as_str())
    }

    /// The label of each graph.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.records.iter().map(|record| record.label.as_str())
    }

    /// The graphs, over the store's [`nodes`](Self::nodes).
    pub fn graphs(&self) -> &[Laplacian] {
        self.memory.as_ref().map_or(&[], Memory::graphs)
    }

    /// A copy of the graph with this ID, over all the store's nodes.
    pub fn get(&self, id: &str) -> Result<Entry> {
        let place = self.place_of(id)?;
        let graph = self.nodes.name(self.graphs()[place].clone());
        Ok(Entry { id: id.to_owned(), label: self.records[place].label.clone(), graph })
    }

    /// The memory itself, whose indices are those of [`ids`](Self::ids). Fails if there is none.
    pub fn memory(&self) -> Result<&Memory> {
        Ok(self.memory.as_ref().ok_or(gdam_core::Error::NoMemories)?)
    }

    pub(crate) fn place_of(&self, id: &str) -> Result<usize> {
        self.places.get(id).copied().ok_or_else(|| Error::UnknownId { id: id.to_owned() })
    }

    /// Adds graphs over known nodes, at a cost that does not grow with the store.
    fn append(&mut self, entries: Vec<Entry>) -> Result<()> {
        let (mut records, graphs) = place_all(&self.nodes, entries)?;
        // Whatever the memory could refuse is refused before the first graph goes in.
        self.geometry.check_count(self.len() + graphs.len())?;
        graphs.iter().try_for_each(|graph| self.geometry.scale_of(graph).map(drop))?;
        share_node_lists(self.records.last(), &mut records);
        for (graph, record) in graphs.into_iter().zip(&records) {
            let label = self.label_number(&record.label);
            self.memory.as_mut().ok_or(gdam_core::Error::NoMemories)?.add_labelled(graph, label)?;
        }
        self.register(records);
        Ok(())
    }

    /// The store without the graphs at `gone` and with `entries`, over the nodes that they name.
    fn rebuilt(&self, gone: &HashSet<usize>, entries: Vec<Entry>) -> Result<Self> {
        let kept: Vec<usize> = (0..self.len()).filter(|place| !gone.contains(place)).collect();
        let mut named = vec![false; self.nodes().len()];
        let lists = kept.iter().map(|&place| &self.records[place].nodes);
        lists.flat_map(|list| list.iter()).for_each(|&node| named[node as usize] = true);
        let names = self.nodes().iter().zip(named).filter(|(_, named)| *named);
        let names = names.map(|(name, _)| name.clone()).collect();
        let nodes = Nodes::union(entries.iter().map(|entry| &entry.graph.nodes).chain([&names]));

        let places = nodes.places_of(self.nodes());
        let carry_over = |&place: &usize| {
            let mut record = self.records[place].clone();
            record.nodes = node_list(record.nodes.iter().map(|&node| places[node as usize]));
            Ok((record, nodes.renumber(self.graphs()[place].clone(), &places)?))
        };
        let (mut records, mut graphs): (Vec<_>, Vec<_>) =
            kept.par_iter().map(carry_over).collect::<Result<_>>()?;
        let (new_records, new_graphs) = place_all(&nodes, entries)?;
        records.extend(new_records);
        graphs.extend(new_graphs);
        share_node_lists(None, &mut records);
        self.holding(nodes, records, graphs)
    }

    fn register(&mut self, records: Vec<Record>) {
        let ids = records.iter().map(|record| record.id.clone());
        self.places.extend(ids.zip(self.records.len()..));
        self.records.extend(records);
    }

    fn label_number(&mut self, label: &str) -> usize {
        let next = self.label_numbers.len();
        *self.label_numbers.entry(label.to_owned()).or_insert(next)
    }
}

/// The record and the graph of each entry, over `nodes`, which must include the entries' own.
fn place_all(nodes: &Nodes, entries: Vec<Entry>) -> Result<(Vec<Record>, Vec<Laplacian>)> {
    let place = |Entry { id, label, graph }| {
        let places = nodes.places_of(&graph.nodes);
        let record = Record { id, label, nodes: node_list(places.iter().copied()) };
        Ok((record, nodes.renumber(graph.laplacian, &places)?))
    };
    entries.into_par_iter().with_min_len(16).map(place).collect()
}

fn node_list(places: impl Iterator<Item = Option<usize>>) -> Arc<[u32]> {
    let mut list: Vec<u32> = places.flatten().map(|place| place as u32).collect();
    list.sort_unstable();
    list.into()
}

/// Most graphs of a store name the same nodes, so they share one list.
fn share_node_lists(earlier: Option<&Record>, records: &mut [Record]) {
    let mut lists: HashSet<_> = earlier.map(|record| record.nodes.clone()).into_iter().collect();
    for record in records {
        match lists.get(&record.nodes) {
            Some(shared) => record.nodes = shared.clone(),
            None => drop(lists.insert(record.nodes.clone())),
        }
    }
}
