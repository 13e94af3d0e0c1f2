//! The five datasets, loaded once for all the experiments that read them.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gdam_datasets::{Airlines, Experiment, Proteins, Recordings, Sbm, SbmSettings};

use super::name::Name;
use crate::data::DataFolder;
use crate::repository::in_repository;

/// The segment of each DSA recording that the paper uses.
const DSA_SEGMENT: usize = 31;

/// The segment that `fairness` takes for a new recording. It starts 50 seconds later.
pub const OTHER_SEGMENT: usize = 41;

pub enum Dataset {
    Sbm(Sbm),
    Airline(Airlines),
    Protein(Proteins),
    /// All the candidates, the paper's choice of them, and another recording of each.
    Sensors {
        all: Recordings,
        chosen: Recordings,
        other: Option<Recordings>,
    },
}

impl Dataset {
    /// The paper's experiment.
    pub fn experiment(&self) -> &dyn Experiment {
        match self {
            Self::Sbm(sbm) => sbm,
            Self::Airline(airlines) => airlines,
            Self::Protein(proteins) => proteins,
            Self::Sensors { chosen, .. } => chosen,
        }
    }

    /// What to call it in a table, which must not pass a substitute off as the paper's data.
    pub fn title(&self, name: Name) -> String {
        match self {
            Self::Protein(proteins) if substitutes(proteins) > 0 => {
                "Protein, substitute set".into()
            }
            _ => name.title().into(),
        }
    }

    fn load(name: Name, data: &DataFolder, seed: u64, with_other: bool) -> Result<Self> {
        let Some(path) = name.needs().and_then(|download| data.find(download)) else {
            return Ok(match name {
                Name::Sbm => Self::Sbm(Sbm::draw(SbmSettings::default(), seed)?),
                _ => Self::Airline(Airlines::load(in_repository(
                    "fixtures/nycflights13/flights.csv.gz",
                ))?),
            });
        };
        if name == Name::Protein {
            let proteins = Proteins::load(&path)?;
            let reasons =
                proteins.left_out().iter().map(|out| format!("\n  {}: {}", out.name, out.reason));
            let (folder, reasons) = (path.display(), reasons.collect::<String>());
            ensure!(!proteins.proteins().is_empty(), "no entry in {folder} qualifies:{reasons}");
            return Ok(Self::Protein(proteins));
        }
        let all = if name == Name::Har {
            Recordings::har(&path)?
        } else {
            Recordings::dsa(&path, DSA_SEGMENT)?
        };
        let other =
            (with_other && name == Name::Dsa).then(|| Recordings::dsa(&path, OTHER_SEGMENT));
        Ok(Self::Sensors {
            chosen: all.far_apart(Recordings::MEMORIES)?,
            all,
            other: other.transpose()?,
        })
    }
}

/// How many of the proteins are not on the paper's list.
pub fn substitutes(proteins: &Proteins) -> usize {
    let entries = proteins.proteins().iter().map(|protein| protein.entry.as_str());
    entries.filter(|entry| !Proteins::PAPER_ENTRIES.contains(entry)).count()
}

/// What an experiment lacks and how to get it, if it lacks anything.
pub fn missing(name: Name, data: &DataFolder) -> Option<String> {
    let download = name.needs().filter(|&download| data.find(download).is_none())?;
    let (place, folder) = (data.place_of(download), data.path.display().to_string());
    let plain = folder.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let folder = if plain { folder } else { format!("'{}'", folder.replace('\'', r"'\''")) };
    Some(format!(
        "no data at {}; get it with `cargo xtask fetch {} --data {folder}`",
        place.display(),
        name.key()
    ))
}

pub struct Datasets {
    /// Each with the seconds that loading it took.
    loaded: BTreeMap<Name, (Dataset, f64)>,
    /// Why each of the others is not there.
    pub absent: Vec<String>,
}

impl Datasets {
    /// Loads what the `experiments` read.
    pub fn load(experiments: &[Name], data: &DataFolder, seed: u64) -> Result<Self> {
        let mut datasets = Self { loaded: BTreeMap::new(), absent: Vec::new() };
        for name in Name::read_by(experiments) {
            if let Some(reason) = missing(name, data) {
                datasets.absent.push(format!("{} is left out: {reason}.", name.title()));
            } else {
                let start = Instant::now();
                let dataset =
                    Dataset::load(name, data, seed, experiments.contains(&Name::Fairness))?;
                datasets.loaded.insert(name, (dataset, start.elapsed().as_secs_f64()));
            }
        }
        Ok(datasets)
    }

    pub fn get(&self, name: Name) -> Result<&Dataset> {
        Ok(&self.loaded.get(&name).with_context(|| format!("{} was not loaded", name.key()))?.0)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Name, &Dataset)> {
        self.loaded.iter().map(|(&name, (dataset, _))| (name, dataset))
    }

    pub fn seconds(&self, name: Name) -> f64 {
        self.loaded.get(&name).map_or(0.0, |loaded| loaded.1)
    }
}
