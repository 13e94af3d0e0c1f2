//! `gdam compare`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use gdam_io::NamedGraph;
use gdam_plot::number;
use gdam_store::{MAX_SPECTRUM_NODES, compare};

use crate::inputs::{Reading, above_zero};
use crate::terminal::{json_line, note, table, with_progress};

#[derive(Args)]
pub struct Compare {
    /// A file with one graph
    a: PathBuf,
    /// Another; nodes are matched by name
    b: PathBuf,
    /// The time τ for which heat spreads, in the diffusion error
    #[arg(long, value_name = "TAU", default_value_t = 1.0, value_parser = above_zero, allow_negative_numbers = true)]
    time: f64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Compare {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let (a, b) = (self.only_graph(&self.a)?, self.only_graph(&self.b)?);
        let result = with_progress("comparing", |_| compare(a, b, self.time))?;
        if result.shared_nodes < result.nodes {
            let (shared, all) = (result.shared_nodes, result.nodes);
            note(format!(
                "{shared} of {all} nodes are in both graphs; the others are isolated in one"
            ));
        }
        if result.eigenvalue_error.is_none() {
            note(format!(
                "whole spectra are computed up to {MAX_SPECTRUM_NODES} nodes; the distance bounds both errors"
            ));
        }
        if self.json {
            return Ok(json_line(out, &result)?);
        }
        let rows = [
            ("distance", Some(result.distance), "‖L_A − L_B‖op".to_owned()),
            (
                "eigenvalue error",
                result.eigenvalue_error,
                "the most that any eigenvalue differs".into(),
            ),
            (
                "diffusion error",
                result.diffusion_error,
                format!("‖exp(−τL_A) − exp(−τL_B)‖op at τ = {}", self.time),
            ),
        ];
        let rows = rows
            .into_iter()
            .filter_map(|(name, value, meaning)| Some([name.into(), number(value?), meaning]));
        Ok(table(out, ["measure", ">value", "meaning"], rows)?)
    }

    fn only_graph(&self, path: &PathBuf) -> Result<NamedGraph> {
        match <[_; 1]>::try_from(self.reading.load(std::slice::from_ref(path), &[], None)?.entries)
        {
            Ok([entry]) => Ok(entry.graph),
            Err(entries) => bail!(
                "{} holds {} graphs, but compare takes one; --where, --models or --include selects",
                path.display(),
                entries.len()
            ),
        }
    }
}
