//! `gdam inspect`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam_plot::number;
use gdam_store::{Entry, align};
use serde::Serialize;

use crate::inputs::{Labelling, Reading};
use crate::terminal::{json_line, table};

const NODES_SHOWN: usize = 4;

#[derive(Args)]
pub struct Inspect {
    /// Files, folders, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Print each graph in full, as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    labelling: Labelling,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Contents<'a> {
    id: &'a str,
    label: &'a str,
    nodes: &'a [String],
    edges: Vec<(&'a str, &'a str, f64)>,
}

impl Inspect {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let mut entries =
            self.reading.load(&self.inputs, self.labelling.labels.as_slice(), None)?.entries;
        self.labelling.apply(&mut entries, None)?;
        if !self.json {
            let header = ["id", "label", ">nodes", ">edges", ">weight", "first nodes"];
            return Ok(table(out, header, entries.iter().map(summary))?);
        }
        for Entry { id, label, graph } in entries {
            // In a store's order of nodes, two files with the same graph print the same.
            for graph in align(vec![graph])? {
                json_line(
                    out,
                    &Contents {
                        id: &id,
                        label: &label,
                        nodes: &graph.nodes,
                        edges: graph.edges().collect(),
                    },
                )?;
            }
        }
        Ok(())
    }
}

fn summary(Entry { id, label, graph }: &Entry) -> [String; 6] {
    let (nodes, edges) = (graph.nodes.len(), graph.laplacian.edge_count());
    let first = graph.nodes[..nodes.min(NODES_SHOWN)].join(", ")
        + if nodes > NODES_SHOWN { ", …" } else { "" };
    [
        id.clone(),
        label.clone(),
        nodes.to_string(),
        edges.to_string(),
        number(graph.laplacian.total_weight()),
        first,
    ]
}
