//! `gdam list` and `gdam verify`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam::{Entry, Geometry, Job, Memory};
use gdam_plot::number;
use serde::Serialize;

use crate::reading::as_typed;
use crate::terminal::{is_quiet, json_line, printable, table, with_progress};

#[derive(Args)]
pub struct List {
    /// The store file
    store: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    geometry: Geometry,
    signed: bool,
    directed: bool,
    nodes: usize,
    ids: Vec<&'a str>,
    labels: Vec<&'a str>,
    node_names: &'a [String],
    recipe: BTreeMap<&'a str, &'a str>,
}

impl List {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let memory = Memory::open(&self.store)?;
        let recipe = memory.recipe();
        let settings = recipe.settings();
        if self.json {
            let listing = Listing {
                geometry: memory.geometry(),
                signed: memory.is_signed(),
                directed: memory.is_directed(),
                nodes: memory.nodes()?.len(),
                ids: memory.ids()?,
                labels: memory.labels()?,
                node_names: memory.nodes()?,
                recipe: settings.into_iter().collect(),
            };
            return Ok(json_line(out, &listing)?);
        }
        let row = |Entry { id, label, graph }| {
            let graph = graph.laplacian;
            [id, label, graph.edge_count().to_string(), number(graph.total_weight())]
        };
        let rows = memory.entries(&[""; 0])?.map(|entry| entry.map(row));
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        writeln!(out, "{}: {}", self.store.display(), memory.describe()?)?;
        if !settings.is_empty() {
            let flags: Vec<_> =
                settings.iter().map(|(name, value)| as_typed(name, value)).collect();
            writeln!(out, "reads queries with {}", printable(&flags.join(" ")))?;
        }
        writeln!(out)?;
        Ok(table(out, ["id", "label", ">edges", ">weight"], rows)?)
    }
}

#[derive(Args)]
pub struct Verify {
    /// The store file
    store: PathBuf,
}

impl Verify {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let memory = with_progress("verifying", job, || Memory::verify(&self.store, job))?;
        if !is_quiet() {
            writeln!(out, "{} is whole: {}", self.store.display(), memory.describe()?)?;
        }
        Ok(())
    }
}
