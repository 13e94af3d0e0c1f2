//! `gdam list`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam_core::Geometry;
use gdam_plot::number;
use gdam_store::Store;
use serde::Serialize;

use super::edit::describe;
use crate::terminal::{json_line, printable, table};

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
    nodes: usize,
    ids: Vec<&'a str>,
    labels: Vec<&'a str>,
    node_names: &'a [String],
    recipe: BTreeMap<&'a str, String>,
}

impl List {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let store = Store::load(&self.store)?;
        let settings = store.recipe().settings();
        if self.json {
            let listing = Listing {
                geometry: store.geometry(),
                nodes: store.nodes().len(),
                ids: store.ids().collect(),
                labels: store.labels().collect(),
                node_names: store.nodes(),
                recipe: settings.into_iter().collect(),
            };
            return Ok(json_line(out, &listing)?);
        }
        writeln!(out, "{}", describe(&self.store, &store))?;
        if !settings.is_empty() {
            let flags: Vec<_> =
                settings.iter().map(|(flag, value)| as_typed(flag, value)).collect();
            writeln!(out, "reads queries with {}", printable(&flags.join(" ")))?;
        }
        writeln!(out)?;
        let rows =
            store.ids().zip(store.labels()).zip(store.graphs()).map(|((id, label), graph)| {
                [
                    id.into(),
                    label.into(),
                    graph.edge_count().to_string(),
                    number(graph.total_weight()),
                ]
            });
        Ok(table(out, ["id", "label", ">edges", ">weight"], rows)?)
    }
}

fn as_typed(flag: &str, value: &str) -> String {
    match flag {
        "signals" => "--signals".into(),
        "symmetrize" => format!("--symmetrize={value}"),
        _ if value.chars().all(|c| c.is_alphanumeric() || c == '_') => format!("--{flag} {value}"),
        _ => format!("--{flag} '{value}'"),
    }
}
