//! Theorem 3.1: how many memories stay fixed points.

use anyhow::Result;
use gdam_core::{Laplacian, Memory};
use gdam_eval::Basin;
use gdam_plot::{Chart, Colour, Series};
use rayon::prelude::*;
use serde_json::json;

use super::graphs::uniform_graphs;
use crate::progress;
use crate::reproduce::section::Section;

const BETAS: [f64; 3] = [2.0, 3.0, 4.0];
const MOST_NODES: usize = 20;
const MOST_MEMORIES: usize = 10_000;

/// The n and β at which every memory is tried.
const TRIED_IN_FULL: (usize, f64) = (24, 16.0);

/// Elsewhere, how many memories are tried, and the share of them that must be stored.
const PROBES: usize = 40;
const ENOUGH_PERCENT: usize = 95;

/// The theorem's N is at most exp(c n), for a c below this.
const PROVEN_RATE: f64 = 1.0 / 288.0;

pub fn measure(section: &mut Section, seed: u64) -> Result<()> {
    let bar = progress::bar("theory", BETAS.len() as u64 + 1);
    let mut chart = Chart::new("Nodes n", "Memories stored N").log_y();
    let (mut curves, mut rates, mut widest) = (Vec::new(), Vec::new(), 0.0_f64);
    for beta in bar.wrap_iter(BETAS.into_iter()) {
        let capacities = capacities(beta, seed)?;
        let points: Vec<_> =
            capacities.iter().map(|&(nodes, count)| (nodes as f64, count as f64)).collect();
        let ((from, few), (to, many)) = (points[0], points[points.len() - 1]);
        widest = widest.max(to);
        rates.push((many / few).ln() / (to - from));
        chart = chart.series(Series::line(format!("β = {beta}"), points));
        curves.push(json!({"beta": beta, "nodes_and_memories": capacities}));
    }
    let proven = [3.0, widest].map(|nodes| (nodes, (PROVEN_RATE * nodes).exp()));
    chart = chart
        .series(Series::line("Proven", proven).dashed().without_markers().colour(Colour::BLACK));

    let (nodes, beta) = TRIED_IN_FULL;
    let graphs = uniform_graphs(nodes, MOST_MEMORIES, seed)?;
    let stored = MOST_MEMORIES - count_lost(graphs, MOST_MEMORIES, MOST_MEMORIES, beta)?;
    let slowest = rates.iter().copied().fold(f64::MAX, f64::min);
    section.page.subheading("Capacity (Theorem 3.1)").paragraph(format!(
        "A memory counts as stored if its basin touches no other and the iteration that starts at it \
         settles inside. The theorem \
         promises fewer than exp(n/288) memories, which reaches {MOST_MEMORIES} only at n = {:.0}. From end to end, \
         each measured curve grows at least as exp({slowest:.2} n). With \
         n = {nodes} and β = {beta}, we tried every one of {MOST_MEMORIES} memories, and {stored} are stored.",
        ((MOST_MEMORIES as f64).ln() / PROVEN_RATE).ceil()
    ));
    let caption = format!(
        "Figure A. N rises by quarter decades for as long as {ENOUGH_PERCENT}% of the memories are stored, \
         judged by the first {PROBES}. A curve ends where it reaches {MOST_MEMORIES}, the most that we try."
    );
    section.figure("theory-capacity", chart.size(520, 320).figure(), &caption);
    let ours = format!("exp({slowest:.2} n) or faster");
    section.claim("Theorem 3.1: capacity", "exp(n/288)", ours, slowest > PROVEN_RATE);
    section.record("capacity", json!(curves));
    let all = json!({"nodes": nodes, "beta": beta, "memories": MOST_MEMORIES, "stored": stored});
    section.record("every_memory_tried", all);
    Ok(())
}

/// For rising n, the most memories that are stored. Each search starts where the last one ended.
fn capacities(beta: f64, seed: u64) -> Result<Vec<(usize, usize)>> {
    let count_at = |rung: i32| 10f64.powf(f64::from(rung) / 4.0).round() as usize;
    let (mut capacities, mut rung) = (Vec::new(), 0);
    for nodes in 3..=MOST_NODES {
        let holds = |rung: i32| -> Result<bool> {
            let graphs = uniform_graphs(nodes, count_at(rung), seed)?;
            let probes = graphs.len().min(PROBES);
            let allowed = probes * (100 - ENOUGH_PERCENT) / 100;
            Ok(count_lost(graphs, probes, allowed, beta)? <= allowed)
        };
        let known = rung;
        while count_at(rung) < MOST_MEMORIES && holds(rung + 1)? {
            rung += 1;
        }
        // What held for fewer nodes was other graphs, so it is tested again.
        while rung > 0 && rung <= known && !holds(rung)? {
            rung -= 1;
        }
        capacities.push((nodes, count_at(rung)));
        if count_at(rung) == MOST_MEMORIES {
            break;
        }
    }
    Ok(capacities)
}

/// How many of the first `probes` memories are not stored. It stops once past `allowed`.
fn count_lost(graphs: Vec<Laplacian>, probes: usize, allowed: usize, beta: f64) -> Result<usize> {
    let memory = Memory::new(graphs)?;
    memory.prepare()?;
    let stored = |index| Basin::new(&memory, index, beta)?.is_stored();
    let lost = (0..probes).into_par_iter().map(stored).filter(|stored| stored != &Ok(true));
    Ok(lost.take_any(allowed + 1).collect::<Result<Vec<_>, _>>()?.len())
}
