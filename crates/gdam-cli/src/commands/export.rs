//! `gdam export`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam::{Job, Memory};

use crate::outputs::{Protected, Writing};

#[derive(Args)]
pub struct Export {
    /// The store file
    store: PathBuf,
    /// The graphs to write: IDs, or globs such as 'sub-01*' [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// A file, a folder for several graphs, or - for standard output
    #[arg(long, value_name = "PATH", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    writing: Writing,
}

impl Export {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let protected = Protected(&[]);
        let output = self.writing.to(&self.out, &protected);
        let entries = Memory::open(&self.store)?.entries_for(&output, &self.ids)?;
        self.writing.write(&self.out, entries, &protected, out, job)
    }
}
