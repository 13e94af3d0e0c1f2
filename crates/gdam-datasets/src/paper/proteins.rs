//! Contact networks of proteins that NMR has seen in several conformations (§4.3).

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gdam_core::{Laplacian, Result};
use gdam_eval::{Features, Rounding, Trial, drop_edges_where, random_stream};
use gdam_io::{Chain, Error, Kind, Source, read_structure, stem};
use rayon::prelude::*;

use super::experiment::{Experiment, LeftOut};
use super::in_order;
use crate::contact_graph;

const RESIDUES: usize = 80;
const STORED_MODELS: usize = 6;
const LEAST_MODELS: usize = 8;

/// An entry of the Protein Data Bank that has at least 8 models and a chain of 80 residues.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Protein {
    /// The file's name without extensions, in capitals.
    pub entry: String,
    /// The chain with the most residues that are present in every model.
    pub chain: String,
    /// How many such residues it has.
    pub residues: usize,
    /// For each model, the first 80 Cα atoms, centred on their mean.
    pub models: Vec<Vec<[f64; 3]>>,
    /// The mean [`contact_graph`] of the first six models.
    pub memory: Laplacian,
}

impl Protein {
    /// The model that trial `number` queries with: each of those after the sixth, in turn.
    pub fn held_out(&self, number: usize) -> &[[f64; 3]] {
        &self.models[STORED_MODELS + number % (self.models.len() - STORED_MODELS)]
    }

    /// The mean coordinates of the six stored models.
    pub fn mean_coordinates(&self) -> Vec<[f64; 3]> {
        let stored = &self.models[..STORED_MODELS];
        (0..RESIDUES).map(|residue| centre(stored.iter().map(|model| model[residue]))).collect()
    }

    /// The protein in a file, or why it does not qualify.
    fn read(entry: &str, path: &Path) -> gdam_io::Result<Result<Self, String>> {
        let structure = read_structure(&Source::path(path))?;
        let count = structure.models.len();
        let chains = structure.chains.iter().map(|chain| (chain, paper_residues(chain)));
        let Some((chain, order)) = chains.rev().max_by_key(|(_, order)| order.len()) else {
            return Ok(Err(format!("no Cα atom is in every model (models: {count})")));
        };
        let (name, residues) = (chain.name.clone(), order.len());
        if count < LEAST_MODELS || residues < RESIDUES {
            return Ok(Err(format!(
                "chain {name} has {residues} residues (models: {count}), \
                 but needs {RESIDUES} in each of {LEAST_MODELS} models"
            )));
        }
        let centred = |model: &Vec<[f64; 3]>| {
            let points = order[..RESIDUES].iter().map(|&residue| model[residue]);
            let centre = centre(points.clone());
            points.map(|at| [0, 1, 2].map(|axis| at[axis] - centre[axis])).collect()
        };
        let models: Vec<Vec<_>> = chain.coordinates.iter().map(centred).collect();
        let graphs = models[..STORED_MODELS].iter().map(|model| contact_graph(model));
        let memory = Laplacian::mean(&graphs.collect::<Result<Vec<_>>>()?)?;
        Ok(Ok(Self { entry: entry.to_owned(), chain: name, residues, models, memory }))
    }
}

/// The qualifying entries in a folder of PDB and mmCIF files.
///
/// ```no_run
/// use gdam_datasets::{Experiment, Proteins};
///
/// for entry in Proteins::load("data/pdb")?.left_out() {
///     println!("{}: {}", entry.name, entry.reason);
/// }
/// # Ok::<(), gdam_io::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Proteins {
    proteins: Vec<Protein>,
    left_out: Vec<LeftOut>,
}

impl Proteins {
    /// The entries that the paper's authors try, and 2MBL, which their figure names.
    pub const PAPER_ENTRIES: [&str; 56] = [
        "1D3Z", "2K39", "1XQQ", "2K5K", "2K6O", "2KFW", "2KJ3", "2KKJ", "2KOC", "2KRS", "2KUB",
        "2KYY", "2L3Y", "2L7B", "2L8O", "2LA6", "2LCB", "2LD5", "2LEU", "2LF2", "2LGW", "2LJ3",
        "2LKY", "2LMG", "2LNL", "2LO1", "2LP5", "2LQ7", "2LR1", "2LSB", "2LTM", "2LU1", "2LV8",
        "2LWA", "2LXY", "2M0Y", "2M2J", "2M3B", "2M5M", "2M6Q", "2M7U", "2M8L", "2M9F", "2MA4",
        "2MB5", "2MC5", "2MD6", "2ME9", "2MF9", "2MGN", "2MHN", "2MI6", "2MJ9", "2MK5", "2ML8",
        "2MBL",
    ];

    /// Reads each entry in `folder`, plain or gzipped, from mmCIF where there are both formats.
    ///
    /// An entry that does not qualify is [left out](Experiment::left_out). A malformed file is an
    /// error that names it and the line.
    pub fn load(folder: impl AsRef<Path>) -> gdam_io::Result<Self> {
        let (files, mut left_out) = list(folder.as_ref())?;
        let read = in_order(files.par_iter().map(|(entry, path)| Protein::read(entry, path)))?;
        let mut proteins = Vec::new();
        for (path, outcome) in files.values().zip(read) {
            match outcome {
                Ok(protein) => proteins.push(protein),
                Err(reason) => left_out.push(LeftOut { name: file_name(path), reason }),
            }
        }
        Ok(Self { proteins, left_out })
    }

    /// The entries that `folder` has a file for, qualifying or not.
    pub fn entries_in(folder: impl AsRef<Path>) -> gdam_io::Result<Vec<String>> {
        Ok(list(folder.as_ref())?.0.into_keys().collect())
    }

    /// Each protein, in the order of the memories, which is by entry.
    pub fn proteins(&self) -> &[Protein] {
        &self.proteins
    }
}

impl Experiment for Proteins {
    fn names(&self) -> Vec<String> {
        self.proteins.iter().map(|protein| format!("{}:{}", protein.entry, protein.chain)).collect()
    }

    fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// A query is a held-out model that keeps its backbone but lacks round(`share` · count) of its
    /// other contacts. A raw query is that model's coordinates, undamaged.
    fn trial(&self, number: usize, share: f64, seed: u64) -> Result<Trial> {
        let query = |(index, protein): (usize, &Protein)| {
            let (whole, off_backbone) =
                (contact_graph(protein.held_out(number))?, |u, v| v > u + 1);
            let random = &mut random_stream(seed, &[number, index]);
            drop_edges_where(&whole, share, Rounding::Nearest, off_backbone, random)
        };
        let proteins = self.proteins.iter();
        let raw = Features {
            memories: proteins.clone().map(|one| one.mean_coordinates().into_flattened()).collect(),
            queries: proteins.clone().map(|one| one.held_out(number).concat()).collect(),
        };
        Ok(Trial {
            memories: proteins.clone().map(|protein| protein.memory.clone()).collect(),
            queries: proteins.enumerate().map(query).collect::<Result<_>>()?,
            raw: Some(raw),
        })
    }
}

/// The paper leaves out modified residues, sorts the rest by number, and closes up any gaps.
fn paper_residues(chain: &Chain) -> Vec<usize> {
    let mut order: Vec<_> = (0..chain.residues.len()).filter(|&at| !chain.modified[at]).collect();
    order.sort_by_key(|&at| chain.residues[at]);
    order
}

/// One file for each entry, and the folder's other files.
fn list(folder: &Path) -> gdam_io::Result<(BTreeMap<String, PathBuf>, Vec<LeftOut>)> {
    let listing = folder.read_dir().and_then(|files| files.map(|file| Ok(file?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listing.map_err(|error| Error::from(error).in_file(folder.display()))?;
    paths.sort_by_key(|path| (!file_name(path).to_lowercase().contains("cif"), path.clone()));
    let (mut files, mut left_out) = (BTreeMap::<_, PathBuf>::new(), Vec::new());
    for path in paths {
        let entry = stem(&path).to_uppercase();
        let reason = if Kind::from_path(&path) != Some(Kind::Structure) || entry.starts_with('.') {
            "not a PDB or mmCIF file".to_owned()
        } else if let Some(used) = files.get(&entry) {
            format!("the same entry is read from {}", file_name(used))
        } else {
            files.insert(entry, path);
            continue;
        };
        left_out.push(LeftOut { name: file_name(&path), reason });
    }
    Ok((files, left_out))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn centre(points: impl ExactSizeIterator<Item = [f64; 3]> + Clone) -> [f64; 3] {
    [0, 1, 2].map(|axis| points.clone().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
}
