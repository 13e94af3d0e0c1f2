//! `gdam eval`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam::{Evaluation, FalseAccept, Job, Memory, Trials};

use crate::outputs::Protected;
use crate::reading::{Aligning, Reading};
use crate::terminal::{json_line, note, printable, table, with_progress};

const LISTED_CONFUSIONS: usize = 5;

#[derive(Args)]
#[command(
    after_help = "With neither --queries nor --leave-one-out, the stored graphs are damaged by \
                  rising amounts of dropped edges, added edges, weight noise and unseen nodes.",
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
    /// How often a graph whose label is not stored may be called a match
    #[arg(long, value_name = "RATE", default_value_t, allow_negative_numbers = true)]
    false_accept: FalseAccept,
    #[command(flatten)]
    aligning: Aligning,
    /// Draw the scores, the ROC, the distances and the curves, in one page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading<true>,
}

impl Eval {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let labels = self.reading.options.labels.iter().map(PathBuf::from);
        let lists = labels.chain(self.aligning.nodes.clone());
        let files: Vec<PathBuf> = self.queries.iter().cloned().chain(lists).collect();
        let protected = Protected(&files);
        self.report.iter().try_for_each(|path| protected.check_page(path))?;
        let mut memory = Memory::open(&self.store)?;
        let path = shlex::try_quote(&self.store.to_string_lossy())?.into_owned();

        let (evaluation, switch) = with_progress("evaluating", job, || -> Result<_> {
            let (fitted, queries) = (memory.fit(job)?, &mut None);
            let trials = if self.leave_one_out {
                Trials::LeaveOneOut
            } else if self.queries.is_empty() {
                Trials::Simulated
            } else {
                let mut inputs = self.reading.inputs(&self.queries);
                let alignment = self.aligning.of(&mut inputs)?;
                Trials::Queries(queries.insert(fitted.labelled_queries(inputs, &alignment, job)?))
            };
            let evaluation = fitted.evaluate(trials, self.false_accept, job)?;
            let switch = format!("gdam set {path} --geometry {}", evaluation.scores.best);
            if let Some(path) = &self.report {
                protected.write_page(
                    path,
                    &fitted.evaluation_report(trials, &evaluation, &switch, job)?,
                )?;
            }
            Ok((evaluation, switch))
        })?;
        evaluation.scores.notes.iter().for_each(note);
        Ok(if self.json { json_line(out, &evaluation) } else { print(out, &evaluation, &switch) }?)
    }
}

fn print(out: &mut impl Write, evaluation: &Evaluation, switch: &str) -> io::Result<()> {
    writeln!(out, "{}\n", evaluation.headline())?;
    print_rows(out, 1, evaluation.summary_rows())?;
    print_rows(out, 1, evaluation.rate_rows())?;
    print_rows(out, 2, evaluation.curve_rows())?;
    let confusions = evaluation.confusions();
    if evaluation.scores.curves.is_empty() && !confusions.is_empty() {
        let listed = confusions.iter().take(LISTED_CONFUSIONS);
        let listed: Vec<_> =
            listed.map(|(a, b, count)| format!("{a} for {b} ({count}×)")).collect();
        let more = if confusions.len() > listed.len() { "most often " } else { "" };
        writeln!(out, "It {more}took {}.\n", printable(&listed.join(", ")))?;
    }
    writeln!(out, "{}", evaluation.advice())?;
    if evaluation.scores.best != evaluation.scores.geometry {
        writeln!(out, "To switch:  {}", printable(switch))?;
    }
    Ok(())
}

/// Prints a header and its rows, if any, with the columns after the first `names` set to the right.
fn print_rows<const N: usize>(
    out: &mut impl Write,
    names: usize,
    mut rows: Vec<[String; N]>,
) -> io::Result<()> {
    let mut header = rows.remove(0);
    if rows.is_empty() {
        return Ok(());
    }
    header[names..].iter_mut().for_each(|heading| heading.insert(0, '>'));
    table(out, header.each_ref().map(String::as_str), rows)?;
    writeln!(out)
}
