//! Theorems 3.2 and 3.3: the contraction and the error of one step, against n.

use anyhow::Result;
use gdam_core::{Memory, Solver};
use gdam_eval::Basin;
use gdam_plot::{Chart, Colour, Figure, Series};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::graphs::uniform_graphs;
use crate::reproduce::section::Section;

const NODES: [usize; 9] = [4, 8, 12, 16, 24, 32, 40, 48, 64];
const MEMORIES: usize = 50;
const BETA: f64 = 1.0;

/// The worst over all memories, at one n.
#[derive(Debug, Clone, Copy, Serialize)]
struct Worst {
    nodes: usize,
    separation: f64,
    contraction: f64,
    contraction_bound: f64,
    error: f64,
    error_bound: f64,
}

pub fn measure(section: &mut Section, seed: u64) -> Result<()> {
    let rows: Vec<Worst> = NODES.iter().map(|&nodes| worst(nodes, seed)).collect::<Result<_>>()?;
    let panel = |title: &str, name: &str, measured: fn(&Worst) -> f64, bound: fn(&Worst) -> f64| {
        let points =
            |value: fn(&Worst) -> f64| rows.iter().map(move |row| (row.nodes as f64, value(row)));
        Chart::new("Nodes n", name)
            .title(title)
            .log_y()
            .series(Series::line("Measured", points(measured)))
            .series(
                Series::line("Bound", points(bound))
                    .dashed()
                    .without_markers()
                    .colour(Colour::BLACK),
            )
            .figure()
    };
    let figure = Figure::row([
        panel(
            "(a) Contraction",
            "Contraction rate ρ",
            |row| row.contraction,
            |row| row.contraction_bound,
        ),
        panel("(b) One step", "Distance from the memory", |row| row.error, |row| row.error_bound),
    ]);
    let separated = rows.iter().rev().take_while(|row| row.separation >= Basin::SEPARATION).last();
    section.page.subheading("Contraction and one-step error (Theorems 3.2 and 3.3)").paragraph(format!(
        "With {MEMORIES} memories and β = {BETA}, each query lies at 0.99 r₀ from its memory, straight towards \
         the nearest other one. The rate ρ is the distance between the query and the memory after \
         one step of each, over that distance before. These are more memories than the theorems allow at these sizes, but the two bounds in \
         their proofs need only the separation δ₀, which {}. Neither bound falls below 1 until n is in the hundreds.",
        separated.map_or("does not hold here".into(), |row| format!("holds from n = {}", row.nodes))
    ));
    let caption = "Figure B. The worst case over the memories. The bounds are equations (4) and (3) of the \
                   paper’s proof; it leaves the constant of (4) open, and we take 1.";
    section.figure("theory-one-step", figure, caption);

    let last = rows[rows.len() - 1];
    let ours = format!("ρ = {:.0e} at n = {}", last.contraction, last.nodes);
    section.claim(
        "Theorem 3.2: contraction",
        "ρ below 1 for large n",
        ours,
        last.contraction < 1.0,
    );
    let rate = (rows[0].error / last.error).ln() / (last.nodes - rows[0].nodes) as f64;
    let bounded =
        rows.iter().all(|row| row.error <= row.error_bound) && rate >= BETA * Basin::MARGIN;
    section.claim(
        "Theorem 3.3: one-step error",
        "exp(−n/48) at β = 1",
        format!("exp(−{rate:.2} n)"),
        bounded,
    );
    section.record("one_step", json!({"beta": BETA, "memories": MEMORIES, "worst": rows}));
    Ok(())
}

fn worst(nodes: usize, seed: u64) -> Result<Worst> {
    let memory = Memory::new(uniform_graphs(nodes, MEMORIES, seed)?)?;
    let one = |(index, graph)| -> Result<[f64; 3]> {
        let (basin, rival) =
            (Basin::new(&memory, index, BETA)?, memory.nearest(graph, 2, Solver::Fast)?[1]);
        let query = basin.edge_towards(&memory.graphs()[rival.index])?;
        Ok([rival.distance, basin.contraction(&query, graph)?, basin.one_step_error(&query)?])
    };
    let all: Vec<[f64; 3]> =
        memory.graphs().par_iter().enumerate().map(one).collect::<Result<_>>()?;
    let column = |at: usize| all.iter().map(move |row| row[at]);
    let basin = Basin::new(&memory, 0, BETA)?;
    Ok(Worst {
        nodes,
        separation: column(0).fold(f64::MAX, f64::min) / (nodes as f64).sqrt(),
        contraction: column(1).fold(0.0, f64::max),
        contraction_bound: basin.contraction_bound(),
        error: column(2).fold(0.0, f64::max),
        error_bound: basin.one_step_bound(),
    })
}
