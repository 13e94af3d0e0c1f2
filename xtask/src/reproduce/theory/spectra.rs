//! Theorem 3.4: eigenvalue, eigenvector and diffusion errors along the iteration.

use anyhow::{Context, Result};
use gdam_core::{Laplacian, Memory, RecallOptions, Temperature};
use gdam_eval::{Basin, diffusion_error, eigengap, eigenvalue_error, sin_theta_error};
use gdam_plot::{Chart, Colour, Figure, Series};
use rayon::prelude::*;
use serde_json::json;

use super::graphs::uniform_graphs;
use crate::reproduce::section::{Section, lettered};

/// Small enough that convergence takes a few steps, and can be seen.
const NODES: usize = 16;
const MEMORIES: usize = 50;
const BETA: f64 = 1.0;
const EIGENVECTORS: usize = 2;
const DIFFUSION_TIME: f64 = 0.1;
const MOST_STEPS: usize = 30;

/// Nearer the fixed point than this, the errors are rounding.
const FLOOR: f64 = 1e-10;

const QUANTITIES: [&str; 3] = ["Eigenvalues", "Eigenvectors (sin Θ)", "Diffusion"];

/// `[error, bound]` of each quantity, at one step.
type Step = [[f64; 2]; 3];

pub fn measure(section: &mut Section, seed: u64) -> Result<()> {
    let mut memories = uniform_graphs(NODES, 2 * MEMORIES, seed)?;
    let strangers = memories.split_off(MEMORIES);
    let memory = Memory::new(memories)?;
    let runs =
        strangers.par_iter().enumerate().map(|(index, stranger)| follow(&memory, index, stranger));
    let runs: Vec<Vec<Step>> = runs.collect::<Result<_>>()?;
    let longest = runs.iter().rev().max_by_key(|run| run.len()).context("there are no memories")?;
    let steps = || runs.iter().flatten();
    let shares =
        [0, 1, 2].map(|at| steps().map(|step| step[at][0] / step[at][1]).fold(0.0, f64::max));

    let panels = QUANTITIES.iter().enumerate().map(|(at, title)| {
        let points =
            |part: usize| (0..).zip(longest).map(move |(t, step)| (f64::from(t), step[at][part]));
        Chart::new("Step t", "Error")
            .title(lettered(at, title))
            .log_y()
            .size(360, 260)
            .series(Series::line("Measured", points(0)))
            .series(
                Series::line("Bound", points(1)).dashed().without_markers().colour(Colour::BLACK),
            )
            .figure()
    });
    section.page.subheading("Spectral recovery (Theorem 3.4)").paragraph(format!(
        "With {MEMORIES} memories, n = {NODES} and β = {BETA}, each query starts at 0.99 r₀ from its memory, \
         towards a new random graph. Errors are from the fixed point, for K = {EIGENVECTORS} eigenvectors and a \
         diffusion time τ = {DIFFUSION_TIME}. The theorem bounds them by D, 2D/μ and τD, where μ is the eigengap \
         and D = 2r₀√n ρᵗ bounds the operator norm from the fixed point. We put that norm itself for D, \
         which is stricter. Over all {} steps of all queries, the errors reach at most {:.2}, {:.2} and {:.2} \
         of their bounds.",
        steps().count(),
        shares[0],
        shares[1],
        shares[2]
    ));
    section.figure(
        "theory-spectra",
        Figure::row(panels),
        "Figure C. The first of the queries that take the most steps to converge.",
    );
    let most = shares.into_iter().fold(0.0, f64::max);
    section.claim(
        "Theorem 3.4: spectral errors",
        "within bounds",
        format!("at most {most:.2} of them"),
        most <= 1.0,
    );
    section.record(
        "largest_share_of_bound",
        json!({"eigenvalue": shares[0], "sin_theta": shares[1], "diffusion": shares[2]}),
    );
    Ok(())
}

/// The errors at each step from the edge of one basin, until they are rounding.
fn follow(memory: &Memory, index: usize, stranger: &Laplacian) -> Result<Vec<Step>> {
    let temperature = Temperature::Absolute(BETA);
    let options = RecallOptions { temperature, tolerance: 1e-15, ..RecallOptions::default() };
    let mut state = Basin::new(memory, index, BETA)?.edge_towards(stranger)?;
    let fixed = memory.recall_with(&state, &options)?.graph;
    let (gap, mut steps) = (eigengap(&fixed, EIGENVECTORS)?, Vec::new());
    for _ in 0..MOST_STEPS {
        let distance = state.distance(&fixed)?;
        if distance < FLOOR {
            break;
        }
        steps.push([
            [eigenvalue_error(&state, &fixed)?, distance],
            [sin_theta_error(&state, &fixed, EIGENVECTORS)?, 2.0 * distance / gap],
            [diffusion_error(&state, &fixed, DIFFUSION_TIME)?, DIFFUSION_TIME * distance],
        ]);
        state = memory.step(&state, &options)?;
    }
    Ok(steps)
}
