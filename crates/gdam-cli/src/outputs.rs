//! The flag that says how to write graphs.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::Args;
use gdam::{Entry, Job};
pub use gdam_io::Protected;
use gdam_io::{Format, align, encode_graphs, message};

use crate::values::one_of;

#[derive(Args)]
pub struct Writing {
    /// The format to write graphs in [default: by the extension, or csv]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(Format::NAMES.iter().copied()))]
    to: Option<Format>,
}

impl Writing {
    /// Writes to a file, a folder or, for `-`, to `out`.
    pub fn write(
        &self,
        path: &Path,
        entries: Vec<Entry>,
        protected: &Protected,
        out: &mut impl Write,
        job: &Job,
    ) -> Result<()> {
        let (ids, mut graphs): (Vec<_>, Vec<_>) =
            entries.into_iter().map(|entry| (entry.id, entry.graph)).unzip();
        // Without names, only a common order of nodes keeps the graphs comparable.
        if self.loses_names(path) {
            graphs = align(graphs)?;
        }
        let graphs: Vec<_> = ids.iter().map(String::as_str).zip(&graphs).collect();
        let notes = if path.as_os_str() == "-" {
            let (bytes, notes) = encode_graphs(&graphs, self.to.unwrap_or(Format::Csv))?;
            out.write_all(&bytes)?;
            notes
        } else {
            protected.write_graphs(path, &graphs, self.to)?
        };
        for note in notes {
            job.note(message![format!("{}: ", path.display()), note.message()]);
        }
        Ok(())
    }

    pub fn loses_names(&self, path: &Path) -> bool {
        let format = self.to.or(Format::from_path(path));
        matches!(format, Some(Format::MatrixMarket | Format::Npy | Format::Npz))
    }
}
