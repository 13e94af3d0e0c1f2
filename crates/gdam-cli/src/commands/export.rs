//! `gdam export`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam::{Entry, Job, Memory};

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
        let memory = Memory::open(&self.store)?;
        // Rows without names must be those of the store, whichever graphs are chosen.
        let is_unnamed = self.writing.loses_names(&self.out);
        let widen = |entry: Entry| if is_unnamed { memory.get(&entry.id) } else { Ok(entry) };
        let entries = memory.export(&self.ids)?.map(|entry| widen(entry?));
        self.writing.write(&self.out, entries.collect::<Result<_, _>>()?, &Protected(&[]), out, job)
    }
}
