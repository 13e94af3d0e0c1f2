//! `gdam check`.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use gdam::{Inputs, Job, Memory, NodeChange, Seen, check_report, some_names};
use gdam_io::{Source, read_node_names};
use gdam_plot::number;

use super::compare::print_changes;
use crate::outputs::Protected;
use crate::reading::Reading;
use crate::terminal::{csv_cell, json_line, note, printable, table, with_progress};

/// The exit status when a query is above `--fail-above`.
const UNUSUAL: u8 = 3;

#[derive(Args)]
pub struct Check {
    /// The store file
    store: PathBuf,
    /// Files, folders, or - for standard input; read as the store's own were
    #[arg(value_name = "QUERY", required = true)]
    queries: Vec<PathBuf>,
    /// Exit with status 3 if a query is above this percentile, from 0 to 100
    #[arg(long, value_name = "P", value_parser = percentile, allow_negative_numbers = true)]
    fail_above: Option<f64>,
    /// Treat nodes that a query does not name as unseen, not as isolated
    #[arg(long)]
    partial: bool,
    /// The nodes that the queries have seen, one a line; implies --partial
    #[arg(long, value_name = "FILE")]
    nodes: Option<PathBuf>,
    /// Draw the scores and what changed, in one page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print a JSON object for each query
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print a CSV row for each query
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    reading: Reading,
}

fn percentile(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|p| (0.0..=100.0).contains(p))
        .ok_or("it must be a number from 0 to 100")
}

impl Check {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<ExitCode> {
        let files = [&self.queries, self.nodes.as_slice()].concat();
        let protected = Protected(&files);
        self.report.iter().try_for_each(|path| protected.check_page(path))?;
        let mut memory = Memory::open(&self.store)?;
        let mut inputs = self.reading.inputs(&self.queries);
        let unlisted = if self.partial { Seen::Named } else { Seen::All };
        let seen = listed(self.nodes.as_ref(), &mut inputs)?.unwrap_or(unlisted);
        let checks = with_progress("checking", job, || memory.fit(job)?.check(inputs, &seen, job))?;
        if let Some(path) = &self.report {
            protected.write_page(path, &check_report(&checks))?;
        }
        let status =
            self.fail_above.map_or(ExitCode::SUCCESS, |limit| status(&checks, limit, memory.len()));
        let printed = match &checks[..] {
            _ if self.json => checks.iter().try_for_each(|check| json_line(out, check)),
            _ if self.csv => print_csv(out, &checks),
            [only] => print_one(out, only),
            _ => print_many(out, &checks),
        };
        match printed {
            // A reader who has seen enough must not silence the alarm.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(status),
        }
    }
}

/// The seen nodes in a `--nodes` file, which is then no graph among the `inputs`.
pub fn listed(path: Option<&PathBuf>, inputs: &mut Inputs) -> Result<Option<Seen>> {
    inputs.skipped.extend(path.cloned());
    Ok(path.map(|path| read_node_names(&Source::path(path))).transpose()?.map(Seen::Listed))
}

fn status(checks: &[gdam::Check], limit: f64, stored: usize) -> ExitCode {
    // An ordinary graph outscores all the stored ones once in this many times.
    let chances = stored + 1;
    if stored == 1 {
        note("one stored graph gives no percentile, so nothing can be above it");
    } else if limit < 100.0 && chances as f64 * (100.0 - limit) < 100.0 {
        note(format!(
            "with {stored} stored graphs, 1 ordinary query in {chances} is at percentile 100"
        ));
    }
    let above = checks.iter().filter(|check| check.percentile > Some(limit));
    let above: Vec<_> = above.map(|check| check.query.clone()).collect();
    if above.is_empty() {
        return ExitCode::SUCCESS;
    }
    note(format!("above percentile {limit}: {}", some_names(&above)));
    ExitCode::from(UNUSUAL)
}

fn cells(check: &gdam::Check) -> [String; 3] {
    let percentile = check.percentile.map_or("-".into(), |percentile| format!("{percentile:.1}"));
    [format!("{:.4}", check.score), percentile, check.weight_ratio.map_or("-".into(), number)]
}

fn print_one(out: &mut impl Write, check: &gdam::Check) -> io::Result<()> {
    let (gdam::Check { query, nearest, .. }, [score, percentile, ratio]) = (check, cells(check));
    let facts = format!("percentile {percentile} (score {score}), {ratio} times the usual weight");
    writeln!(out, "{}", printable(&format!("{query}: {facts}, nearest to {nearest}")))?;
    if !check.new_nodes.is_empty() {
        writeln!(out, "new nodes: {}", printable(&some_names(&check.new_nodes)))?;
    }
    print_changes(out, &check.changes, [">nearest", ">query"])
}

fn print_many(out: &mut impl Write, checks: &[gdam::Check]) -> io::Result<()> {
    let row = |check: &gdam::Check| {
        let [score, percentile, ratio] = cells(check);
        let size = |change: &&NodeChange| (change.after - change.before).abs();
        let nodes = check.changes.nodes_gained.iter().chain(&check.changes.nodes_lost);
        let most = nodes.min_by(|a, b| size(b).total_cmp(&size(a)));
        let most =
            most.map(|at| format!("{} {} → {}", at.node, number(at.before), number(at.after)));
        let (query, nearest) = (check.query.clone(), check.nearest.clone());
        [
            query,
            score,
            percentile,
            ratio,
            nearest,
            most.unwrap_or_default(),
            some_names(&check.new_nodes),
        ]
    };
    let header =
        ["query", ">score", ">percentile", ">weight ratio", "nearest", "changed most", "new nodes"];
    table(out, header, checks.iter().map(row))
}

fn print_csv(out: &mut impl Write, checks: &[gdam::Check]) -> io::Result<()> {
    writeln!(out, "query,score,percentile,nearest,weight_ratio,new_nodes")?;
    for gdam::Check { query, score, percentile, nearest, weight_ratio, new_nodes, .. } in checks {
        let [query, nearest, new_nodes] =
            [query, nearest, &new_nodes.join(";")].map(|text| csv_text(text));
        let [percentile, ratio] = [*percentile, *weight_ratio].map(csv_number);
        writeln!(out, "{query},{score:?},{percentile},{nearest},{ratio},{new_nodes}")?;
    }
    Ok(())
}

/// Empty text is an empty cell, where `csv_cell` would mark it as a name.
pub fn csv_text(text: &str) -> String {
    if text.is_empty() { String::new() } else { csv_cell(text) }
}

/// Every digit, or an empty cell.
pub fn csv_number(value: Option<f64>) -> String {
    value.map(|value| format!("{value:?}")).unwrap_or_default()
}
