//! The commands that write a store: `build`, `add`, `remove`, `set` and `compact`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gdam::{AddOptions, Geometry, Inputs, Job, Memory};

use crate::reading::Reading;
use crate::terminal::{is_quiet, with_progress};
use crate::values::geometry;

#[derive(Args)]
pub struct Memories {
    /// Files, folders, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The ID of the one graph that the input holds [default: the file's name]
    #[arg(long)]
    id: Option<String>,
    /// Store one averaged graph for each label
    #[arg(long)]
    mean: bool,
    #[command(flatten)]
    reading: Reading<true>,
}

impl Memories {
    fn with(self, replace: bool) -> (Inputs<'static>, AddOptions) {
        let inputs = Inputs { id: self.id, ..self.reading.inputs(&self.inputs) };
        (inputs, AddOptions { replace, mean: self.mean })
    }
}

#[derive(Args)]
pub struct Build {
    /// The store file to make
    store: PathBuf,
    /// How to measure distance; `gdam eval` compares them on your data
    #[arg(long, default_value = Geometry::default().name(), value_parser = geometry())]
    geometry: Geometry,
    /// Overwrite the store if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    memories: Memories,
}

impl Build {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let (inputs, options) = self.memories.with(false);
        let build = || Memory::build(&self.store, self.geometry, self.force, inputs, &options, job);
        summarise(&self.store, &with_progress("building", job, build)?, out)
    }
}

#[derive(Args)]
pub struct Add {
    /// The store file
    store: PathBuf,
    /// Replace stored graphs that have the same ID
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    memories: Memories,
}

impl Add {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let (inputs, options) = self.memories.with(self.replace);
        let add = || Memory::add_to(&self.store, inputs, &options, job);
        summarise(&self.store, &with_progress("adding", job, add)?, out)
    }
}

#[derive(Args)]
pub struct Remove {
    /// The store file
    store: PathBuf,
    /// The graphs to take out: IDs as `gdam list` shows them, or globs such as '2024-01-*'
    #[arg(value_name = "ID", required_unless_present = "keep_last")]
    ids: Vec<String>,
    /// Keep the N that were added last; with no ID, take out all the others
    #[arg(long, value_name = "N")]
    keep_last: Option<usize>,
}

impl Remove {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let remove = |memory: &mut Memory| memory.remove(&self.ids, self.keep_last, job).map(drop);
        change(&self.store, "removing", remove, out, job)
    }
}

#[derive(Args)]
pub struct Set {
    /// The store file
    store: PathBuf,
    /// How to measure distance from now on
    #[arg(long, value_parser = geometry())]
    geometry: Geometry,
}

impl Set {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        change(&self.store, "fitting", |memory| memory.set_geometry(self.geometry, job), out, job)
    }
}

#[derive(Args)]
pub struct Compact {
    /// The store file
    store: PathBuf,
}

impl Compact {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        change(&self.store, "compacting", |memory| memory.compact(job), out, job)
    }
}

fn change(
    path: &Path,
    doing: &'static str,
    change: impl FnOnce(&mut Memory) -> gdam::Result<()>,
    out: &mut impl Write,
    job: &Job,
) -> Result<()> {
    let mut memory = Memory::open(path)?;
    with_progress(doing, job, || change(&mut memory))?;
    summarise(path, &memory, out)
}

fn summarise(path: &Path, memory: &Memory, out: &mut impl Write) -> Result<()> {
    if !is_quiet() {
        writeln!(out, "{}: {}", path.display(), memory.describe()?)?;
    }
    Ok(())
}
