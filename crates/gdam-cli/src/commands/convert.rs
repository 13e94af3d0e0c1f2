//! `gdam convert`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam_store::align;

use crate::inputs::Reading;
use crate::outputs::{Protected, Writing};

#[derive(Args)]
pub struct Convert {
    /// A file, a folder, or - for standard input
    input: PathBuf,
    /// A file (.csv .tsv .edgelist .mtx .graphml .npy .npz, or one of those with .gz), a folder for
    /// several graphs, or - for standard output
    output: PathBuf,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    reading: Reading,
}

impl Convert {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let inputs = [self.input];
        let entries = self.reading.load(&inputs, &[], None)?.entries;
        let (ids, mut graphs): (Vec<_>, Vec<_>) =
            entries.into_iter().map(|entry| (entry.id, entry.graph)).unzip();
        // Without names, only a common order of nodes keeps the graphs comparable.
        if self.writing.loses_names(&self.output) {
            graphs = align(graphs)?;
        }
        let graphs: Vec<_> = ids.iter().map(String::as_str).zip(&graphs).collect();
        self.writing.write(&self.output, &graphs, &Protected(&inputs), out)
    }
}
