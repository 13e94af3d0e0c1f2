//! `gdam convert`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam::Job;

use crate::outputs::{Protected, Writing};
use crate::reading::Reading;
use crate::terminal::with_progress;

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
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let inputs = [self.input];
        let mut read = self.reading.inputs(&inputs);
        // Graphs that are only written again need not be comparable.
        read.options.any_size = Some(true);
        let entries = with_progress("reading", job, || read.read(job))?;
        self.writing.write(&self.output, entries, &Protected(&inputs), out, job)
    }
}
