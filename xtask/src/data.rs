//! Where the datasets that are not in the repository are kept.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use gdam_datasets::Proteins;

/// A dataset that has to be downloaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Download {
    /// The paper's entries of the Protein Data Bank
    Protein,
    /// UCI set 341 (80 MB)
    Har,
    /// UCI set 256 (171 MB)
    Dsa,
}

#[derive(Debug, Args)]
pub struct DataFolder {
    /// The folder that holds pdb/, hapt.zip and dsa.zip; hapt/ and dsa/ may be unpacked instead
    #[arg(long = "data", value_name = "DIR", env = "GDAM_DATA", default_value = "data")]
    pub path: PathBuf,
}

impl DataFolder {
    /// Where a download goes.
    pub fn place_of(&self, dataset: Download) -> PathBuf {
        self.path.join(match dataset {
            Download::Protein => "pdb",
            Download::Har => "hapt.zip",
            Download::Dsa => "dsa.zip",
        })
    }

    /// The zip or folder that holds a dataset, if there is one.
    pub fn find(&self, dataset: Download) -> Option<PathBuf> {
        let place = self.place_of(dataset);
        let has_no_entry = |path: &Path| {
            dataset == Download::Protein
                && Proteins::entries_in(path).is_ok_and(|found| found.is_empty())
        };
        [place.clone(), place.with_extension("")]
            .into_iter()
            .find(|path| path.exists() && !has_no_entry(path))
    }
}
