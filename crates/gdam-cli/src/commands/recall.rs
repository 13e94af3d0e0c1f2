//! `gdam recall`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use gdam_core::{Outcome, RecallOptions, Solver, Temperature};
use gdam_io::csv_cell;
use gdam_plot::number;
use gdam_store::{Answer, Store, recall_report};

use crate::inputs::{Aligning, Reading, above_zero, at_least_one};
use crate::outputs::{Protected, Writing};
use crate::terminal::{json_line, note, printable, table, with_progress};

#[derive(Args)]
pub struct Recall {
    /// The store file
    store: PathBuf,
    /// Files, folders, or - for standard input; read as the store's own were
    #[arg(value_name = "QUERY", required = true)]
    queries: Vec<PathBuf>,
    /// How many of the nearest stored graphs to report
    #[arg(long, value_name = "K", default_value_t = RecallOptions::default().top, value_parser = at_least_one())]
    top: usize,
    /// The relative inverse temperature: lower blends more graphs [default: 1000, or more to keep
    /// near-duplicates apart]
    #[arg(long, value_name = "B", value_parser = above_zero, allow_negative_numbers = true)]
    beta: Option<f64>,
    /// Run the dense eigensolver on every stored graph: the same results, slowly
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
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        if self.out.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            bail!("--out needs a path, since the matches go to standard output");
        }
        if self.out.is_some() && self.out == self.report {
            bail!("--out and --report need different paths");
        }
        let lists = self.aligning.nodes.as_slice();
        let inputs = [&self.queries, lists].concat();
        let protected = Protected(&inputs);
        self.out.iter().try_for_each(|path| protected.check(path))?;
        self.report.iter().try_for_each(|path| protected.check_page(path))?;
        let store = Store::load(&self.store)?;
        let queries = self
            .aligning
            .apply(self.reading.load(&self.queries, lists, Some(&store))?.entries, &store)?;
        let options = RecallOptions {
            top: self.top,
            temperature: self.beta.map_or(Temperature::Auto, Temperature::Relative),
            solver: if self.exact { Solver::Dense } else { Solver::Fast },
            ..RecallOptions::default()
        };
        let answers =
            with_progress("recalling", |watcher| store.recall(&queries, &options, watcher))?;
        for Answer { query, distance_error, .. } in
            answers.iter().filter(|a| a.distance_error > 0.0)
        {
            note(format!(
                "{query}: a distance did not converge, and may be off by {}",
                number(*distance_error)
            ));
        }

        // Files come first, so that a reader who closes the pipe does not cancel them.
        if let Some(path) = &self.out {
            let graphs: Vec<_> =
                answers.iter().map(|answer| (answer.query.as_str(), &answer.graph)).collect();
            self.writing.write(path, &graphs, &protected, out)?;
        }
        if let Some(path) = &self.report {
            let page = with_progress("drawing", |_| recall_report(&store, &queries, &answers))?;
            protected.write_page(path, &page)?;
        }
        // Freeing a large store piece by piece would only delay the exit.
        std::mem::forget(store);
        match &answers[..] {
            _ if self.json => answers.iter().try_for_each(|answer| json_line(out, answer))?,
            _ if self.csv => print_csv(out, &answers)?,
            [only] => print_one(out, only)?,
            _ => print_many(out, &answers)?,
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

fn print_one(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    let Answer { query, judgement, matches, .. } = answer;
    let headline =
        format!("{query}: {} ({}{})", judgement.verdict.name(), judgement.reason, ending(answer));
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
    judgement.guarantee.iter().try_for_each(|guarantee| writeln!(out, "\nGuarantee: {guarantee}."))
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
        let doubt =
            if judgement.verdict == gdam_store::Verdict::Match { "" } else { &judgement.reason };
        let remark = format!("{doubt}{}", ending(answer)).trim_start_matches("; ").to_owned();
        [
            answer.query.clone(),
            judgement.verdict.name().into(),
            first.id.clone() + &label,
            number(first.distance),
            next.join(", "),
            remark,
        ]
    };
    table(out, ["query", "verdict", "nearest", ">distance", "then", ""], answers.iter().map(row))
}

fn print_csv(out: &mut impl Write, answers: &[Answer]) -> io::Result<()> {
    writeln!(out, "query,verdict,rank,id,label,distance,weight,steps,outcome,reason")?;
    for Answer { query, judgement, matches, steps, outcome, .. } in answers {
        let (query, reason) = (csv_cell(query), csv_cell(&judgement.reason));
        let (verdict, outcome) = (judgement.verdict.name(), outcome.name());
        for (rank, found) in (1..).zip(matches) {
            let (id, label, distance, weight) =
                (csv_cell(&found.id), csv_cell(&found.label), found.distance, found.weight);
            writeln!(
                out,
                "{query},{verdict},{rank},{id},{label},{distance:?},{weight:?},{steps},{outcome},{reason}"
            )?;
        }
    }
    Ok(())
}
