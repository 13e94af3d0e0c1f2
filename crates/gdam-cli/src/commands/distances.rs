//! `gdam distances`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gdam::{AnswerOptions, Job, Memory};
use serde::Serialize;

use crate::reading::{Aligning, Reading};
use crate::terminal::{csv_cell, json_line, with_progress};

#[derive(Args)]
#[command(
    after_help = "Labels have no say in the distances between stored graphs, so those can test them.",
    mut_group("Aligning", |group| group.requires("queries")),
    mut_group("Reading", |group| group.requires("queries"))
)]
pub struct Distances {
    /// The store file
    store: PathBuf,
    /// The graphs of the rows [default: the stored ones]
    #[arg(value_name = "QUERY")]
    queries: Vec<PathBuf>,
    #[command(flatten)]
    aligning: Aligning,
    /// Print one JSON object, in place of CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Table<'a> {
    rows: Vec<String>,
    columns: Vec<&'a str>,
    distances: Vec<Vec<f64>>,
}

impl Distances {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let fitted = with_progress("fitting", job, || Memory::open(&self.store)?.fit(job))?;
        let columns = fitted.ids()?;
        let (rows, distances) = with_progress("measuring", job, || -> Result<_> {
            if self.queries.is_empty() {
                let square = fitted.distances(job)?;
                let rows = columns.iter().map(|&id| id.to_owned()).collect();
                return Ok((rows, square.chunks(columns.len()).map(<[f64]>::to_vec).collect()));
            }
            let mut inputs = self.reading.inputs(&self.queries);
            let alignment = self.aligning.of(&mut inputs)?;
            let queries = fitted.queries(inputs, &alignment, job)?;
            let rows = queries.ids().map(String::from).collect();
            Ok((rows, queries.distances(&AnswerOptions::default(), job)?))
        })?;
        let table = Table { rows, columns, distances };
        Ok(if self.json { json_line(out, &table) } else { print_csv(out, &table) }?)
    }
}

fn print_csv(out: &mut impl Write, table: &Table) -> io::Result<()> {
    write!(out, "id")?;
    table.columns.iter().try_for_each(|id| write!(out, ",{}", csv_cell(id)))?;
    for (id, distances) in table.rows.iter().zip(&table.distances) {
        write!(out, "\n{}", csv_cell(id))?;
        distances.iter().try_for_each(|distance| write!(out, ",{distance:?}"))?;
    }
    writeln!(out)
}
