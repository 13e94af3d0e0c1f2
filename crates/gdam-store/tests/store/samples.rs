//! Graphs and stores to test with.

use std::path::{Path, PathBuf};

use gdam_core::{Geometry, Kind, Laplacian, Progress, Solver};
use gdam_store::{Edit, Entry, Result, Settings, Store};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

pub fn quietly() -> &'static Progress {
    Progress::unwatched()
}

pub fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn under(geometry: Geometry) -> Settings {
    Settings { geometry, directed: false, recipe: vec![("by".into(), "day".into())] }
}

pub fn entry(id: &str, nodes: &[&str], edges: &[(usize, usize, f64)]) -> Entry {
    let graph = Laplacian::from_edges(nodes.len(), edges.iter().copied()).unwrap();
    let nodes = nodes.iter().map(|&name| name.to_owned()).collect();
    Entry { id: id.into(), label: None, nodes, graph }
}

/// A triangle that tells its number, as its ID does.
pub fn numbered(number: usize) -> Entry {
    let edges = [(0, 1, 1.0 + number as f64), (1, 2, 2.0), (0, 2, 1.0 + (number % 7) as f64)];
    entry(&number.to_string(), &["a", "b", "c"], &edges)
}

/// A graph over `nodes` in any order, of any density and any of the precisions of weights.
pub fn random(rng: &mut ChaCha8Rng, id: String, mut nodes: Vec<String>, kind: Kind) -> Entry {
    nodes.shuffle(rng);
    let (count, precision) = (nodes.len(), rng.random_range(0..3));
    let density = [0.02, 0.5, 1.0][rng.random_range(0..3)];
    let mut edges = Vec::new();
    for (u, v) in (0..count * count).map(|pair| (pair / count, pair % count)) {
        if (kind.directed || u < v) && rng.random_bool(density) {
            let weight: f64 = rng.random_range(if kind.signed { -1.0 } else { 0.1 }..2.0);
            edges.push((u, v, [1.0, f64::from(weight as f32), weight][precision]));
        }
    }
    let unseen = (count > 3 && rng.random_bool(0.1)).then(|| rng.random_range(0..count));
    let graph = Laplacian::of_kind(kind, count, edges).unwrap().with_unseen(unseen).unwrap();
    let label = rng.random_bool(0.5).then(|| format!("label {}", rng.random_range(0..5)));
    Entry { id, label, nodes: nodes.into(), graph }
}

pub fn entries(store: &Store) -> Result<Vec<Entry>> {
    store.indices()?.into_iter().map(|index| store.entry(index)).collect()
}

pub fn ids(store: &Store) -> Vec<String> {
    entries(store).unwrap().into_iter().map(|entry| entry.id).collect()
}

/// The IDs and distances of the graphs that are nearest to `query`.
pub fn nearest(store: &Store, query: &Entry, count: usize) -> Result<Vec<(String, f64)>> {
    let store = store.prepared(quietly())?;
    let query = query.graph.renumbered(store.node_count(), &store.node_numbers(&query.nodes)?)?;
    let found = store.index(quietly())?.nearest(&query, count, Solver::Fast)?;
    found.into_iter().map(|found| Ok((store.id(found.index)?.to_owned(), found.distance))).collect()
}

pub fn in_memory(settings: Settings, entries: Vec<Entry>) -> Store {
    let mut edit = Store::new(settings).edit(quietly());
    edit.add(entries, false).unwrap();
    edit.commit().unwrap()
}

pub fn add(path: &Path, entry: Entry) -> Result<Store> {
    let mut edit = Edit::open_or_create(path, under(Geometry::Paper), quietly())?;
    edit.add(vec![entry], false)?;
    edit.commit()
}

pub fn change(path: &Path, change: impl FnOnce(&mut Edit)) -> Store {
    let mut edit = Edit::open(path, quietly()).unwrap();
    change(&mut edit);
    edit.commit().unwrap()
}

/// A folder for one store.
pub struct Place {
    pub folder: TempDir,
    pub path: PathBuf,
}

impl Place {
    /// Enough graphs for a dozen changes to be appended.
    pub const MANY: usize = 100;

    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: folder.path().join("s.gdam"), folder }
    }

    pub fn with_bytes(bytes: &[u8]) -> Self {
        let place = Self::empty();
        std::fs::write(&place.path, bytes).unwrap();
        place
    }

    /// With the first `count` [`numbered`] graphs.
    pub fn with(count: usize) -> Self {
        let place = Self::empty();
        let mut edit = Edit::create(&place.path, under(Geometry::Paper), false, quietly()).unwrap();
        edit.add((0..count).map(numbered).collect(), false).unwrap();
        edit.commit().unwrap();
        place
    }

    pub fn bytes(&self) -> Vec<u8> {
        std::fs::read(&self.path).unwrap()
    }

    pub fn verified(&self) -> Store {
        Store::verify(&self.path, quietly()).unwrap()
    }

    pub fn file_count(&self) -> usize {
        self.folder.path().read_dir().unwrap().count()
    }
}
