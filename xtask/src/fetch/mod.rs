//! Downloads from RCSB and UCI. Nothing else in the workspace uses the network.

#[cfg(test)]
mod tests;

use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use gdam_datasets::Proteins;
use sha2::{Digest, Sha256};
use ureq::{Agent, Proxy};

use crate::data::{DataFolder, Download};
use crate::progress;

/// Far above the largest file in the legacy PDB format.
const MOST_ENTRY_BYTES: u64 = 200_000_000;

#[derive(Debug, Args)]
pub struct Options {
    /// The datasets to fetch [default: all]
    #[arg(value_name = "NAME")]
    datasets: Vec<Download>,
    #[command(flatten)]
    data: DataFolder,
}

pub fn run(options: &Options) -> Result<()> {
    let all = options.datasets.is_empty();
    let datasets = if all { Download::value_variants() } else { &options.datasets };
    Servers::official().fetch_missing(datasets, &options.data)
}

/// A zip whose content is known.
#[derive(Debug, Clone)]
struct Archive {
    url: String,
    bytes: u64,
    sha256: &'static str,
}

/// Where the datasets come from.
pub struct Servers {
    agent: Agent,
    /// The address of the folder of PDB files.
    entries: String,
    har: Archive,
    dsa: Archive,
}

impl Servers {
    pub fn official() -> Self {
        // This fails only if a provider is installed already.
        #[allow(
            deprecated,
            reason = "ring has no post-quantum secrecy, which public data does not need"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let uci = |path: &str| format!("https://archive.ics.uci.edu/static/public/{path}.zip");
        Self {
            agent: agent(Duration::from_secs(60), Proxy::try_from_env()),
            entries: "https://files.rcsb.org/download".into(),
            har: Archive {
                url: uci(
                    "341/smartphone+based+recognition+of+human+activities+and+postural+transitions",
                ),
                bytes: 79_596_192,
                sha256: "4ac4ae064227c07045a99551876b54d204837e995e298b6488559e209b3deb09",
            },
            dsa: Archive {
                url: uci("256/daily+and+sports+activities"),
                bytes: 170_800_010,
                sha256: "f42ad7744ecf14151c9fa3a86dfb5b24de9d7cb7ffe956ef5de242983459c77e",
            },
        }
    }

    /// Fetches what `data` lacks. A file appears there whole and checked, or not at all.
    pub fn fetch_missing(&self, datasets: &[Download], data: &DataFolder) -> Result<()> {
        for &dataset in datasets {
            let place = data.place_of(dataset);
            match (dataset, data.find(dataset)) {
                (Download::Protein, _) => self.fetch_entries(&place)?,
                (_, Some(found)) => eprintln!("{} is there already", found.display()),
                (Download::Har, None) => self.fetch_archive(&self.har, &place)?,
                (Download::Dsa, None) => self.fetch_archive(&self.dsa, &place)?,
            }
        }
        Ok(())
    }

    fn fetch_archive(&self, archive: &Archive, place: &Path) -> Result<()> {
        eprintln!("Fetching {} ({} MB)", place.display(), archive.bytes.div_ceil(1_000_000));
        let fetch = || {
            let bar = progress::bar("download", archive.bytes);
            let mut body = Vec::new();
            let response = self.agent.get(&archive.url).call()?;
            let reader = response.into_body().into_reader().take(archive.bytes + 1);
            bar.wrap_read(reader).read_to_end(&mut body)?;
            let sha256: String =
                Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
            ensure!(sha256 == archive.sha256, "its SHA-256 is {sha256}, not {}", archive.sha256);
            Ok(body)
        };
        save(&fetch().with_context(|| how_to_supply(&archive.url, place))?, place)
    }

    fn fetch_entries(&self, folder: &Path) -> Result<()> {
        let present = if folder.exists() { Proteins::entries_in(folder)? } else { Vec::new() };
        let mut missing = Vec::from(Proteins::PAPER_ENTRIES);
        missing.retain(|entry| !present.iter().any(|found| found == entry));
        eprintln!("Fetching {} PDB entries into {}", missing.len(), folder.display());
        let bar = progress::bar("download", missing.len() as u64);
        for entry in bar.wrap_iter(missing.into_iter()) {
            let name = format!("{entry}.pdb");
            let (url, place) = (format!("{}/{name}", self.entries), folder.join(name));
            match self.entry(&url).with_context(|| how_to_supply(&url, &place))? {
                Some(body) => save(&body, &place)?,
                None => bar.suspend(|| eprintln!("{entry} is not on the server, and is left out")),
            }
        }
        Ok(())
    }

    /// `None` for an entry that was withdrawn. Entries are revised, so they have no checksum.
    fn entry(&self, url: &str) -> Result<Option<Vec<u8>>> {
        let mut response = match self.agent.get(url).call() {
            Err(ureq::Error::StatusCode(404)) => return Ok(None),
            response => response?,
        };
        let body = response.body_mut().with_config().limit(MOST_ENTRY_BYTES).read_to_vec()?;
        ensure!(body.trim_ascii_end().ends_with(b"\nEND"), "it is not a whole PDB file");
        Ok(Some(body))
    }
}

/// An agent that gives up on a server which is silent for `patience`.
fn agent(patience: Duration, proxy: Option<Proxy>) -> Agent {
    let patience = Some(patience);
    let config = Agent::config_builder().proxy(proxy).timeout_resolve(patience);
    config
        .timeout_connect(patience)
        .timeout_per_read(patience)
        .timeout_per_write(patience)
        .build()
        .into()
}

fn how_to_supply(url: &str, place: &Path) -> String {
    format!("could not fetch {url}; download it yourself and save it as {}", place.display())
}

fn save(body: &[u8], place: &Path) -> Result<()> {
    let write = || -> Result<()> {
        let folder = place.parent().context("it has no folder")?;
        std::fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(body)?;
        file.as_file().sync_all()?;
        Ok(file.persist(place).map(drop)?)
    };
    write().with_context(|| format!("could not write {}", place.display()))
}
