//! `gdam compare`, and how changes are printed.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use gdam::{
    Changes, Comparison, EdgeChange, Entry, Job, MAX_SPECTRUM_NODES, NodeChange, compare,
    comparison_report, edge_name,
};
use gdam_plot::number;

use crate::outputs::Protected;
use crate::reading::Reading;
use crate::terminal::{csv_cell, json_line, note, table, with_progress};
use crate::values::above_zero;

/// Of each list of changes, text shows this many.
const PRINTED: usize = 5;

#[derive(Args)]
pub struct Compare {
    /// A file with one graph
    a: PathBuf,
    /// Another; nodes are matched by name
    b: PathBuf,
    /// The time τ for which heat spreads, in the diffusion error
    #[arg(long, value_name = "TAU", default_value_t = 1.0, value_parser = above_zero, allow_negative_numbers = true)]
    time: f64,
    /// Draw what changed, in one page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print a CSV row for each change
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Compare {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let files = [self.a.clone(), self.b.clone()];
        let protected = Protected(&files);
        self.report.iter().try_for_each(|path| protected.check_page(path))?;
        let result = with_progress("comparing", job, || -> Result<_> {
            let (a, b) = (self.only_graph(&self.a, job)?, self.only_graph(&self.b, job)?);
            Ok(compare(a.graph, b.graph, self.time)?)
        })?;
        print_notes(&result);
        if let Some(path) = &self.report {
            let [a, b] = files.each_ref().map(|path| path.display().to_string());
            protected.write_page(path, &comparison_report(&a, &b, &result))?;
        }
        match () {
            () if self.json => json_line(out, &result)?,
            () if self.csv => print_csv(out, &result.changes)?,
            () => print_text(out, &result)?,
        }
        Ok(())
    }

    fn only_graph(&self, path: &PathBuf, job: &Job) -> Result<Entry> {
        match <[_; 1]>::try_from(self.reading.inputs(std::slice::from_ref(path)).read(job)?) {
            Ok([entry]) => Ok(entry),
            Err(entries) => bail!(
                "{} holds {} graphs, but compare takes one; --where, --models or --include selects",
                path.display(),
                entries.len()
            ),
        }
    }
}

fn print_notes(result: &Comparison) {
    if result.shared_nodes < result.nodes {
        let (shared, all) = (result.shared_nodes, result.nodes);
        note(format!("{shared} of {all} nodes are in both graphs; the others are isolated in one"));
    }
    if result.eigenvalue_error.is_none() {
        note(format!(
            "whole spectra are computed up to {MAX_SPECTRUM_NODES} nodes; the distance bounds both errors"
        ));
    }
    if result.distance_error > 0.0 {
        let error = number(result.distance_error);
        note(format!("the distance did not converge, and may be off by {error}"));
    }
}

fn print_text(out: &mut impl Write, result: &Comparison) -> io::Result<()> {
    let diffusion = format!("‖exp(−τL_A) − exp(−τL_B)‖op at τ = {}", result.diffusion_time);
    let rows = [
        ("distance", Some(result.distance), "‖L_A − L_B‖op"),
        ("eigenvalue error", result.eigenvalue_error, "the most that any eigenvalue differs"),
        ("diffusion error", result.diffusion_error, &diffusion),
    ];
    let row = |(name, value, meaning): (&str, Option<f64>, &str)| {
        Some([name.into(), number(value?), meaning.into()])
    };
    table(out, ["measure", ">value", "meaning"], rows.into_iter().filter_map(row))?;
    print_changes(out, &result.changes, [">A", ">B"])
}

/// A table under an empty line, unless nothing changed. `headings` are those of the two weights.
pub fn print_changes(
    out: &mut impl Write,
    changes: &Changes,
    headings: [&str; 2],
) -> io::Result<()> {
    let row = |what: &str, name, before: f64, after: f64| {
        let sign = if after > before { "+" } else { "" };
        [
            what.into(),
            name,
            number(before),
            number(after),
            format!("{sign}{}", number(after - before)),
        ]
    };
    let node = |change: &NodeChange| row("node", change.node.clone(), change.before, change.after);
    let edge = |EdgeChange { source, target, before, after }: &EdgeChange| {
        row("edge", edge_name(source, target, changes.is_directed), *before, *after)
    };
    let nodes = [&changes.nodes_lost, &changes.nodes_gained]
        .map(|list| list.iter().take(PRINTED).map(node));
    let edges = [&changes.edges_lost, &changes.edges_gained]
        .map(|list| list.iter().take(PRINTED).map(edge));
    let rows: Vec<_> = nodes.into_iter().flatten().chain(edges.into_iter().flatten()).collect();
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    table(out, ["", "changed most", headings[0], headings[1], ">change"], rows)
}

fn print_csv(out: &mut impl Write, changes: &Changes) -> io::Result<()> {
    writeln!(out, "kind,source,target,before,after")?;
    for NodeChange { node, before, after } in changes.nodes_lost.iter().chain(&changes.nodes_gained)
    {
        writeln!(out, "node,{},,{before:?},{after:?}", csv_cell(node))?;
    }
    for EdgeChange { source, target, before, after } in
        changes.edges_lost.iter().chain(&changes.edges_gained)
    {
        writeln!(out, "edge,{},{},{before:?},{after:?}", csv_cell(source), csv_cell(target))?;
    }
    Ok(())
}
