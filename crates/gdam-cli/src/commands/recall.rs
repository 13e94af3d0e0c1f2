//! `gdam recall`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use gdam::{Answer, AnswerOptions, Entry, FalseAccept, Job, Memory, Outcome, recall_report};
use gdam_plot::number;

use crate::outputs::{Protected, Writing};
use crate::reading::{Aligning, Reading};
use crate::terminal::{csv_cell, json_line, note, printable, table, with_progress};
use crate::values::{above_zero, at_least_one};

#[derive(Args)]
pub struct Recall {
    /// The store file
    store: PathBuf,
    /// Files, folders, or - for standard input; read as the store's own were
    #[arg(value_name = "QUERY", required = true)]
    queries: Vec<PathBuf>,
    /// How many of the nearest stored graphs to report
    #[arg(long, value_name = "K", default_value_t = AnswerOptions::default().top, value_parser = at_least_one())]
    top: usize,
    /// How often a graph whose label is not stored may be called a match
    #[arg(long, value_name = "RATE", default_value_t, allow_negative_numbers = true)]
    false_accept: FalseAccept,
    /// Recall only the stored graphs whose IDs match; may be repeated
    #[arg(long, value_name = "GLOB")]
    among: Vec<String>,
    /// Never recall the stored graphs whose IDs match; may be repeated
    #[arg(long, value_name = "GLOB")]
    except: Vec<String>,
    /// The relative inverse temperature: lower blends more graphs [default: high enough that none
    /// blend]
    #[arg(long, value_name = "B", value_parser = above_zero, allow_negative_numbers = true)]
    beta: Option<f64>,
    /// Compute each operator norm by the dense eigensolver: the same results, slowly
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    aligning: Aligning,
    /// Write the recalled graph to this file, or those of several queries to this folder
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    writing: Writing,
    /// Draw each query beside its recalled graph, in one page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print a JSON object for each query
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print a CSV row for each match
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Recall {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        if self.out.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            bail!("--out needs a path, since the matches go to standard output");
        }
        if self.out.is_some() && self.out == self.report {
            bail!("--out and --report need different paths");
        }
        let files = [&self.queries, self.aligning.nodes.as_slice()].concat();
        let protected = Protected(&files);
        self.out.iter().try_for_each(|path| protected.check(path))?;
        self.report.iter().try_for_each(|path| protected.check_page(path))?;
        let mut memory = Memory::open(&self.store)?;
        let mut inputs = self.reading.inputs(&self.queries);
        let alignment = self.aligning.of(&mut inputs)?;
        let Self { top, beta, exact, false_accept, among, except, .. } = self;
        let options = AnswerOptions { top, beta, exact, false_accept, among, except };
        let (answers, page) = with_progress("recalling", job, || -> Result<_> {
            let fitted = memory.fit(job)?;
            if self.report.is_none() {
                return Ok((fitted.recall(inputs, &alignment, &options, job)?, None));
            }
            let queries = fitted.queries(inputs, &alignment, job)?;
            let answers = queries.recall(&options, job)?;
            let page = recall_report(&queries, &answers)?;
            Ok((answers, Some(page)))
        })?;

        // Files come first, so that a reader who closes the pipe does not cancel them.
        if let Some(path) = &self.out {
            let recalled = |answer: &Answer| Ok(Entry::new(&answer.query, answer.graph()?));
            let entries = answers.iter().map(recalled).collect::<Result<_>>()?;
            self.writing.write(path, entries, &protected, out, job)?;
        }
        if let Some((path, page)) = self.report.zip(page) {
            protected.write_page(&path, &page)?;
        }
        match &answers[..] {
            _ if self.json => answers.iter().try_for_each(|answer| json_line(out, answer))?,
            _ if self.csv => print_csv(out, &answers)?,
            _ => print_text(out, &answers)?,
        }
        Ok(())
    }
}

fn ending(answer: &Answer) -> &'static str {
    match answer.outcome {
        Outcome::Converged => "",
        Outcome::Mixture => "; recalled a blend",
        Outcome::StepLimit => "; stopped at the step limit",
    }
}

fn print_text(out: &mut impl Write, answers: &[Answer]) -> io::Result<()> {
    if let Some(too_small) = answers.iter().find_map(|answer| answer.judgement.reason.too_small) {
        note(too_small);
    }
    match answers {
        [only] => print_one(out, only),
        _ => print_many(out, answers),
    }
}

fn p_value(answer: &Answer) -> String {
    match answer.judgement.p_value {
        ..0.001 => "<0.001".into(),
        p_value => format!("{p_value:.3}"),
    }
}

fn print_one(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    let Answer { query, judgement, matches, .. } = answer;
    let (verdict, p_value, reason) = (judgement.verdict, p_value(answer), judgement.reason.brief());
    let headline = format!("{query}: {verdict}, p {p_value} ({reason}{})", ending(answer));
    writeln!(out, "{}\n", printable(&headline))?;
    let rows = matches.iter().map(|found| {
        [
            found.id.clone(),
            found.label.clone(),
            number(found.distance),
            format!("{:.3}", found.weight),
        ]
    });
    table(out, ["id", "label", ">distance", ">weight"], rows)?;
    writeln!(out, "\nGuarantee: {}.", answer.guarantee)
}

fn print_many(out: &mut impl Write, answers: &[Answer]) -> io::Result<()> {
    let row = |answer: &Answer| {
        let (first, judgement) = (&answer.matches[0], &answer.judgement);
        let label =
            if first.label == first.id { String::new() } else { format!(" ({})", first.label) };
        let next: Vec<_> = answer.matches[1..]
            .iter()
            .map(|found| format!("{} {}", found.id, number(found.distance)))
            .collect();
        let doubt = judgement.reason.remark();
        let remark = format!("{doubt}{}", ending(answer)).trim_start_matches("; ").to_owned();
        [
            answer.query.clone(),
            judgement.verdict.name().into(),
            p_value(answer),
            first.id.clone() + &label,
            number(first.distance),
            next.join(", "),
            remark,
        ]
    };
    table(
        out,
        ["query", "verdict", ">p", "nearest", ">distance", "then", ""],
        answers.iter().map(row),
    )
}

fn print_csv(out: &mut impl Write, answers: &[Answer]) -> io::Result<()> {
    writeln!(
        out,
        "query,verdict,rank,id,label,distance,weight,steps,outcome,reason,p_value,operator_norm,dropped_share"
    )?;
    for Answer { query, judgement, guarantee, matches, steps, outcome, dropped_share, .. } in
        answers
    {
        let (p_value, norm) = (judgement.p_value, guarantee.operator_norm);
        let (query, reason) = (csv_cell(query), csv_cell(&judgement.reason.to_string()));
        let (verdict, outcome) = (judgement.verdict.name(), outcome.name());
        for (rank, found) in (1..).zip(matches) {
            let (id, label, distance, weight) =
                (csv_cell(&found.id), csv_cell(&found.label), found.distance, found.weight);
            writeln!(
                out,
                "{query},{verdict},{rank},{id},{label},{distance:?},{weight:?},{steps},{outcome},{reason},{p_value:?},{norm:?},{dropped_share:?}"
            )?;
        }
    }
    Ok(())
}
