//! `gdam eval`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam_store::{Evaluation, Store, Trials, evaluation_report};

use crate::inputs::{Aligning, Labelling, Reading};
use crate::outputs::Protected;
use crate::terminal::{json_line, note, printable, table, with_progress};

const LISTED_CONFUSIONS: usize = 5;

#[derive(Args)]
#[command(
    after_help = "With neither --queries nor --leave-one-out, the stored graphs are damaged by \
                  rising amounts of dropped edges, added edges, weight noise and unseen nodes.",
    mut_group("Labelling", |group| group.requires("queries").conflicts_with("leave_one_out")),
    mut_group("Aligning", |group| group.requires("queries").conflicts_with("leave_one_out")),
    mut_group("Reading", |group| group.requires("queries").conflicts_with("leave_one_out"))
)]
pub struct Eval {
    /// The store file
    store: PathBuf,
    /// Graphs whose labels are known; read and labelled as the store's own were
    #[arg(long, value_name = "INPUT", num_args = 1.., conflicts_with = "leave_one_out")]
    queries: Vec<PathBuf>,
    /// Ask for each stored graph among the others
    #[arg(long)]
    leave_one_out: bool,
    #[command(flatten)]
    labelling: Labelling,
    #[command(flatten)]
    aligning: Aligning,
    /// Draw the accuracies, the curves and the confusions, in one page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Eval {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let lists = [self.labelling.labels.as_slice(), self.aligning.nodes.as_slice()].concat();
        let inputs = [&self.queries[..], &lists].concat();
        let protected = Protected(&inputs);
        self.report.iter().try_for_each(|path| protected.check_page(path))?;
        let store = Store::load(&self.store)?;
        let queries;
        let trials = if self.leave_one_out {
            Trials::LeaveOneOut
        } else if self.queries.is_empty() {
            Trials::Simulated
        } else {
            let mut entries = self.reading.load(&self.queries, &lists, Some(&store))?.entries;
            self.labelling.apply(&mut entries, Some(&store))?;
            queries = self.aligning.apply(entries, &store)?;
            Trials::Queries(&queries)
        };
        let evaluation = with_progress("evaluating", |watcher| store.evaluate(trials, watcher))?;
        evaluation.notes.iter().for_each(note);

        let path = self.store.to_string_lossy();
        let switch =
            format!("gdam set {} --geometry {}", shlex::try_quote(&path)?, evaluation.best);
        if let Some(path) = &self.report {
            protected.write_page(path, &evaluation_report(&evaluation, &switch))?;
        }
        Ok(if self.json { json_line(out, &evaluation) } else { print(out, &evaluation, &switch) }?)
    }
}

fn print(out: &mut impl Write, evaluation: &Evaluation, switch: &str) -> io::Result<()> {
    writeln!(out, "{}\n", evaluation.headline())?;
    print_rows(out, 1, evaluation.summary_rows())?;
    let confusions = evaluation.confusions();
    if !evaluation.curves.is_empty() {
        print_rows(out, 2, evaluation.curve_rows())?;
    } else if !confusions.is_empty() {
        let listed = confusions.iter().take(LISTED_CONFUSIONS);
        let listed: Vec<_> =
            listed.map(|(a, b, count)| format!("{a} for {b} ({count}×)")).collect();
        let more = if confusions.len() > listed.len() { "most often " } else { "" };
        writeln!(out, "It {more}took {}.\n", printable(&listed.join(", ")))?;
    }
    writeln!(out, "{}", evaluation.advice())?;
    if evaluation.best != evaluation.geometry {
        writeln!(out, "To switch:  {}", printable(switch))?;
    }
    Ok(())
}

/// Prints a header and its rows, with the columns after the first `names` set to the right.
fn print_rows<const N: usize>(
    out: &mut impl Write,
    names: usize,
    mut rows: Vec<[String; N]>,
) -> io::Result<()> {
    let mut header = rows.remove(0);
    header[names..].iter_mut().for_each(|heading| heading.insert(0, '>'));
    table(out, header.each_ref().map(String::as_str), rows)?;
    writeln!(out)
}
