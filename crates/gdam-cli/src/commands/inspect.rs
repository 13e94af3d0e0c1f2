//! `gdam inspect`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam::{Entry, Job};
use gdam_io::align;
use gdam_plot::number;
use serde::Serialize;

use crate::reading::Reading;
use crate::terminal::{json_line, table, with_progress};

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
    reading: Reading<true>,
}

#[derive(Serialize)]
struct Contents<'a> {
    id: &'a str,
    label: &'a str,
    directed: bool,
    nodes: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unseen: Vec<&'a str>,
    edges: Vec<(&'a str, &'a str, f64)>,
}

impl Inspect {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let entries =
            with_progress("reading", job, || self.reading.inputs(&self.inputs).read(job))?;
        if !self.json {
            let header = ["id", "label", ">nodes", ">edges", ">weight", "first nodes"];
            return Ok(table(out, header, entries.iter().map(summary))?);
        }
        for Entry { id, label, graph } in entries {
            // In a store's order of nodes, two files with the same graph print the same.
            for graph in align(vec![graph])? {
                let unseen = graph.laplacian.unseen().iter().map(|&at| &*graph.nodes[at as usize]);
                json_line(
                    out,
                    &Contents {
                        id: &id,
                        label: &label,
                        directed: graph.laplacian.is_directed(),
                        nodes: &graph.nodes,
                        unseen: unseen.collect(),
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
