//! `gdam complete`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use gdam::{Completion, Entry, Job, Memory, Seen, completion_report, some_names};
use gdam_plot::number;

use super::check::{csv_number, csv_text, listed};
use crate::outputs::{Protected, Writing};
use crate::reading::Reading;
use crate::terminal::{json_line, table, with_progress};

#[derive(Args)]
pub struct Complete {
    /// The store file
    store: PathBuf,
    /// Files, folders, or - for standard input; read as the store's own were
    #[arg(value_name = "QUERY", required = true)]
    queries: Vec<PathBuf>,
    /// The nodes that the queries have seen, one a line [default: those that each names]
    #[arg(long, value_name = "FILE")]
    nodes: Option<PathBuf>,
    /// Write the completed graph to this file, or those of several queries to this folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    writing: Writing,
    /// Draw what was measured and what was estimated, in one page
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

impl Complete {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        if self.out.as_os_str() == "-" {
            bail!("--out needs a path, since the expected errors go to standard output");
        }
        if self.report.as_ref() == Some(&self.out) {
            bail!("--out and --report need different paths");
        }
        let files = [&self.queries, self.nodes.as_slice()].concat();
        let protected = Protected(&files);
        protected.check(&self.out)?;
        self.report.iter().try_for_each(|path| protected.check_page(path))?;
        let mut memory = Memory::open(&self.store)?;
        let mut inputs = self.reading.inputs(&self.queries);
        let seen = listed(self.nodes.as_ref(), &mut inputs)?.unwrap_or(Seen::Named);
        let done =
            with_progress("completing", job, || memory.fit(job)?.complete(inputs, &seen, job))?;

        // Files come first, so that a reader who closes the pipe does not cancel them.
        let entries = done.iter().map(|done| Entry::new(&done.query, done.graph.clone()));
        self.writing.write(&self.out, entries.collect(), &protected, out, job)?;
        if let Some(path) = &self.report {
            protected.write_page(path, &completion_report(&done)?)?;
        }
        match () {
            () if self.json => done.iter().try_for_each(|done| json_line(out, done))?,
            () if self.csv => print_csv(out, &done)?,
            () => print_text(out, &done)?,
        }
        Ok(())
    }
}

fn print_text(out: &mut impl Write, completions: &[Completion]) -> io::Result<()> {
    let row = |done: &Completion| {
        let expected = done.expected_error.map_or("-".into(), number);
        let relative = done.relative_error.map_or("-".into(), |share| format!("{share:.2}"));
        let copy = done
            .copy_of
            .as_ref()
            .map(|id| format!("copied from {id}, which has the same measured edges"));
        [
            done.query.clone(),
            some_names(&done.unseen_nodes),
            expected,
            relative,
            copy.unwrap_or_default(),
        ]
    };
    let header = ["query", "unseen nodes", ">expected error", ">of the mean's", ""];
    table(out, header, completions.iter().map(row))
}

fn print_csv(out: &mut impl Write, completions: &[Completion]) -> io::Result<()> {
    writeln!(out, "query,unseen_nodes,expected_error,relative_error,copy_of")?;
    for done in completions {
        let copy_of = done.copy_of.as_deref().unwrap_or_default();
        let [query, unseen, copy_of] =
            [&done.query, &done.unseen_nodes.join(";"), copy_of].map(csv_text);
        let [expected, relative] = [done.expected_error, done.relative_error].map(csv_number);
        writeln!(out, "{query},{unseen},{expected},{relative},{copy_of}")?;
    }
    Ok(())
}
