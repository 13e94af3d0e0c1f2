//! Any sequence of changes, against a plain list of graphs.

use std::collections::{BTreeMap, BTreeSet};

use gdam_core::{Geometry, Kind};
use gdam_store::{Edit, Entry, Settings, Store};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::samples::*;

/// What a graph is, whatever the order of its nodes.
#[derive(Debug, PartialEq)]
struct Plain<'a> {
    edges: BTreeMap<[&'a str; 2], f64>,
    unseen: BTreeSet<&'a str>,
}

fn plain(Entry { nodes, graph, .. }: &Entry) -> Plain<'_> {
    let edge = |(u, v, weight): (usize, usize, f64)| {
        let (u, v) = (&*nodes[u], &*nodes[v]);
        (if graph.is_directed() { [u, v] } else { [u.min(v), u.max(v)] }, weight)
    };
    let unseen = graph.unseen().iter().map(|&node| &*nodes[node as usize]).collect();
    Plain { edges: graph.edges().map(edge).collect(), unseen }
}

fn sorted_nodes<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<String> {
    let names = entries.into_iter().flat_map(|entry| entry.nodes.iter());
    let numbers: BTreeSet<u32> = names.map(|name| name[1..].parse().unwrap()).collect();
    numbers.iter().map(|number| format!("n{number}")).collect()
}

fn assert_holds(store: &Store, model: &[Entry]) {
    let indices = store.indices().unwrap();
    assert_eq!((store.len(), indices.len()), (model.len(), model.len()));
    assert_eq!(store.latest().unwrap(), indices.last().copied());
    assert_eq!(store.node_names().unwrap()[..], sorted_nodes(model));
    assert_eq!(store.has_signed(), model.iter().any(|entry| entry.graph.is_signed()));
    let mut label_numbers = BTreeMap::new();
    for (index, expected) in indices.into_iter().zip(model) {
        assert_eq!(store.find(&expected.id).unwrap(), Some(index));
        let (own, whole) = (store.entry(index).unwrap(), store.get(&expected.id).unwrap());
        assert_eq!((&own.id, &own.label), (&expected.id, &expected.label));
        assert_eq!(own.nodes[..], sorted_nodes([expected]));
        assert_eq!([plain(&own), plain(&whole)], [plain(expected), plain(expected)]);
        let number = store.labels().unwrap()[index];
        assert_eq!(*label_numbers.entry(&expected.label).or_insert(number), number);
    }
    assert_eq!(BTreeSet::from_iter(label_numbers.values()).len(), label_numbers.len());
}

struct Run {
    rng: ChaCha8Rng,
    settings: Settings,
    model: Vec<Entry>,
    next_id: usize,
}

impl Run {
    /// Most graphs name some of 24 common nodes, and a few bring a rare one.
    fn graph(&mut self, id: String) -> Entry {
        let rng = &mut self.rng;
        let mut numbers = BTreeSet::from([0, 5]);
        numbers.extend((0..rng.random_range(0..20)).map(|_| 5 * rng.random_range(0..24)));
        numbers.extend(rng.random_bool(0.1).then(|| rng.random_range(0..200)));
        let nodes = numbers.iter().map(|number| format!("n{number}")).collect();
        let kind = Kind { signed: rng.random_bool(0.01), directed: self.settings.directed };
        random(rng, id, nodes, kind)
    }

    fn add(&mut self, edit: &mut Edit, count: usize) {
        let ids = self.next_id..self.next_id + count;
        self.next_id += count;
        let batch: Vec<_> = ids.map(|id| self.graph(id.to_string())).collect();
        self.model.extend(batch.iter().cloned().map(|mut entry| {
            entry.label.get_or_insert(entry.id.clone());
            entry
        }));
        edit.add(batch, false).unwrap();
    }

    fn change(&mut self, mut edit: Edit) -> Store {
        let chosen = self.rng.random_range(0..self.model.len().max(1));
        // The latest graphs are those whose nodes and segments are new.
        let chosen = *[chosen, self.model.len().saturating_sub(1)].choose(&mut self.rng).unwrap();
        match self.rng.random_range(0..40) {
            0 => edit.compact(),
            1..15 if !self.model.is_empty() => {
                edit.remove(&[self.model.remove(chosen).id]).unwrap();
            }
            15..22 if !self.model.is_empty() => {
                let old = self.model.remove(chosen);
                let new = self.graph(old.id);
                self.model.push(Entry { label: new.label.clone().or(old.label), ..new.clone() });
                edit.add(vec![new], true).unwrap();
            }
            22 => (0..3).for_each(|_| self.add(&mut edit, 2)),
            _ => self.add(&mut edit, 1),
        }
        edit.commit().unwrap()
    }

    fn assert_answers_as_if_built_afresh(&mut self, store: &Store, afresh: Option<&Store>) {
        let Some(stored) = self.model.choose(&mut self.rng) else { return };
        let found = nearest(store, stored, self.model.len()).unwrap();
        let own = found.iter().find(|(id, _)| *id == stored.id).unwrap();
        assert!(own.1 < 1e-3 || stored.graph.edge_count() == 0, "{own:?}");
        if let Some(afresh) = afresh {
            let expected = BTreeMap::from_iter(nearest(afresh, stored, self.model.len()).unwrap());
            for (id, distance) in found {
                assert!((distance - expected[&id]).abs() <= 1e-6 * (1.0 + distance), "{id}");
            }
        }
    }
}

fn run(seed: u64, settings: Settings, graphs: usize, steps: usize, on_file: bool) {
    let mut run = Run { rng: seeded(seed), settings: settings.clone(), model: vec![], next_id: 0 };
    let place = Place::empty();
    let mut edit = match on_file {
        true => Edit::create(&place.path, settings.clone(), false, quietly()).unwrap(),
        false => Store::new(settings.clone()).edit(quietly()),
    };
    (0..2).for_each(|_| run.add(&mut edit, graphs / 2));
    let mut store = edit.commit().unwrap();
    for step in 1..=steps {
        let (earlier, earlier_model) = (store.clone(), run.model.clone());
        store = run.change(match on_file {
            true => Edit::resume(&store, quietly()).unwrap(),
            false => store.edit(quietly()),
        });
        match run.rng.random_range(0..12) {
            0..4 if on_file => store = place.verified(),
            0 => store = Store::from_bytes(store.to_bytes().unwrap()).unwrap(),
            1 => assert_holds(&earlier, &earlier_model),
            _ => {}
        }
        assert_holds(&store, &run.model);
        if step % (steps / 3) == 0 {
            store = store.prepared(quietly()).unwrap();
            let afresh = in_memory(settings.clone(), run.model.clone());
            let is_comparable = !settings.geometry.learns();
            run.assert_answers_as_if_built_afresh(&store, is_comparable.then_some(&afresh));
        }
    }

    // However it came about, a compact store has the bytes of a new one.
    let afresh = Place::empty();
    in_memory(settings, run.model).save(&afresh.path, false, quietly()).unwrap();
    match on_file {
        true => drop(change(&place.path, |edit| edit.compact())),
        false => drop(store.save(&place.path, false, quietly()).unwrap()),
    }
    assert!(place.bytes() == afresh.bytes());
}

fn directed(geometry: Geometry) -> Settings {
    Settings { directed: true, ..under(geometry) }
}

#[test]
fn a_small_store_follows_the_model() {
    run(1, under(Geometry::Spectral), 0, 30, true);
    run(2, directed(Geometry::Whitened), 2, 15, true);
    run(3, directed(Geometry::Paper), 0, 150, false);
}

#[test]
fn a_file_that_is_appended_to_follows_the_model() {
    run(4, under(Geometry::Spectral), 200, 45, true);
    run(5, under(Geometry::Whitened), 120, 24, true);
}

#[test]
fn a_store_in_memory_follows_the_model() {
    run(6, under(Geometry::Paper), 20, 300, false);
    run(7, directed(Geometry::Spectral), 200, 30, false);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_sequences_follow_the_model() {
    for seed in 100..124 {
        let geometry = Geometry::ALL[seed as usize % 3];
        let settings = if seed % 4 == 0 { directed(geometry) } else { under(geometry) };
        run(seed, settings, [0, 70, 700][seed as usize / 8 % 3], 90, seed % 8 < 6);
    }
}
