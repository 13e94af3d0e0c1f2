//! The flag that says how to write graphs.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::Args;
use gdam_io::{Format, NamedGraph};
pub use gdam_store::Protected;
use gdam_store::encode_graphs;

use crate::inputs::one_of;
use crate::terminal::note;

#[derive(Args)]
pub struct Writing {
    /// The format to write graphs in [default: by the extension, or csv]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(Format::NAMES.iter().copied()))]
    to: Option<Format>,
}

impl Writing {
    pub fn loses_names(&self, path: &Path) -> bool {
        let format = self.to.or(Format::from_path(path));
        matches!(format, Some(Format::MatrixMarket | Format::Npy | Format::Npz))
    }

    /// Writes to a file, a folder or, for `-`, to `out`.
    pub fn write(
        &self,
        path: &Path,
        graphs: &[(&str, &NamedGraph)],
        protected: &Protected,
        out: &mut impl Write,
    ) -> Result<()> {
        let notes = if path.as_os_str() == "-" {
            let (bytes, notes) = encode_graphs(graphs, self.to.unwrap_or(Format::Csv))?;
            out.write_all(&bytes)?;
            notes
        } else {
            protected.write_graphs(path, graphs, self.to)?
        };
        notes.iter().for_each(|text| note(format!("{}: {text}", path.display())));
        Ok(())
    }
}
