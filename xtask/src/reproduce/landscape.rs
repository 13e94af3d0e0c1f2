//! Figure 1: the energy over a plane through five block models.

use anyhow::Result;
use gdam_core::{Laplacian, Solver, energy, gibbs_weights, operator_norm, symmetric_eigen};
use gdam_datasets::BlockModel;
use gdam_eval::random_stream;
use gdam_plot::{Figure, Table};
use rayon::prelude::*;
use serde_json::json;

use super::section::{Section, lettered};
use crate::progress;
use crate::reproduce::drawings::Landscape;

/// The chance of an edge within and between the two communities of each memory.
const CHANCES: [(f64, f64); 5] =
    [(0.92, 0.02), (0.75, 0.06), (0.58, 0.16), (0.38, 0.30), (0.92, 0.30)];
const NODES: usize = 60;
const GRID: usize = 150;
const MARGIN: f64 = 0.65;
const BETAS: [f64; 6] = [0.001, 0.01, 0.1, 0.5, 1.0, 10.0];

/// The mean Laplacian plus the span of the first two principal components.
struct Plane {
    /// Each memory's matrix, less the mean.
    centred: Vec<Vec<f64>>,
    components: [Vec<f64>; 2],
    /// The share of the memories' variance that lies in the plane.
    explained: f64,
}

impl Plane {
    fn through(graphs: &[Laplacian]) -> Result<Self> {
        let mean = Laplacian::mean(graphs)?.to_matrix()?;
        let centre = |graph: &Laplacian| {
            Ok(graph.to_matrix()?.iter().zip(&mean).map(|(a, b)| a - b).collect())
        };
        let centred: Vec<Vec<f64>> = graphs.iter().map(centre).collect::<Result<_>>()?;
        let gram: Vec<f64> =
            centred.iter().flat_map(|a| centred.iter().map(|b| dot(a, b))).collect();
        let eigen = symmetric_eigen(graphs.len(), &gram)?;
        let largest = [1, 2].map(|rank| graphs.len() - rank);
        let components = largest.map(|at| {
            // The last memory lies on the positive side of both axes.
            let (vector, length) = (&eigen.vectors[at], eigen.values[at].sqrt());
            let factor = vector[graphs.len() - 1].signum() / length;
            let entry = |cell: usize| {
                vector.iter().zip(&centred).map(|(share, row)| share * row[cell]).sum::<f64>()
            };
            (0..mean.len()).map(|cell| factor * entry(cell)).collect()
        });
        let explained = largest.map(|at| eigen.values[at]).iter().sum::<f64>()
            / eigen.values.iter().sum::<f64>();
        Ok(Self { centred, components, explained })
    }

    fn projections(&self) -> Vec<[f64; 2]> {
        self.centred
            .iter()
            .map(|matrix| self.components.each_ref().map(|axis| dot(matrix, axis)))
            .collect()
    }

    /// The operator norm from a point of the plane to each memory.
    fn distances(&self, [x, y]: [f64; 2]) -> Result<Vec<f64>> {
        let [across, up] = &self.components;
        let to = |memory: &Vec<f64>| {
            let cells = across.iter().zip(up).zip(memory);
            let difference: Vec<f64> =
                cells.map(|((across, up), own)| x * across + y * up - own).collect();
            Ok(operator_norm(NODES, &difference, Solver::Fast)?)
        };
        self.centred.iter().map(to).collect()
    }
}

pub fn run(seed: u64) -> Result<Section> {
    let sample = |(index, &(within, between)): (usize, &(f64, f64))| {
        let model = BlockModel::new(vec![NODES / 2; 2], vec![within, between, between, within])?;
        model.sample(&mut random_stream(seed, &[index]))
    };
    let graphs: Vec<_> = CHANCES.iter().enumerate().map(sample).collect::<Result<_, _>>()?;
    let plane = Plane::through(&graphs)?;
    let stars = plane.projections();
    let ranges = [0, 1].map(|axis| {
        let [low, high] =
            [f64::min, f64::max].map(|pick| stars.iter().map(|star| star[axis]).fold(0.0, pick));
        [low - MARGIN * (high - low), high + MARGIN * (high - low)]
    });
    let along =
        |[low, high]: [f64; 2], step: usize| low + (high - low) * step as f64 / (GRID - 1) as f64;
    let bar = progress::bar("landscape", (GRID * GRID) as u64);
    let measure =
        |cell| plane.distances([along(ranges[0], cell % GRID), along(ranges[1], cell / GRID)]);
    // Distances do not depend on β, so one grid serves all six panels.
    let grid = (0..GRID * GRID).into_par_iter().map(measure).inspect(|_| bar.inc(1));
    let grid: Vec<Vec<f64>> = grid.collect::<Result<_>>()?;
    let at_stars: Vec<_> =
        stars.iter().map(|&star| plane.distances(star)).collect::<Result<_>>()?;

    let (mut panels, mut held, mut own) = (Vec::new(), Vec::new(), Vec::new());
    for (panel, beta) in BETAS.into_iter().enumerate() {
        let energies: Vec<f64> =
            grid.iter().map(|point| energy(point, beta)).collect::<Result<_, _>>()?;
        let lowest = energies.iter().copied().fold(f64::MAX, f64::min);
        let depths: Vec<f64> = energies.iter().map(|energy| (energy - lowest).sqrt()).collect();
        let plot = Landscape::new(GRID, &depths, ranges[0], ranges[1])
            .names("Principal component 1", "Principal component 2", "√(E − min E)")
            .title(lettered(panel, &format!("β = {beta}")));
        let starred = (1..)
            .zip(&stars)
            .fold(plot, |plot, (number, &[x, y])| plot.star(format!("{number}"), x, y));
        panels.push(starred.figure());

        let weights = |points: &[Vec<f64>]| {
            points.iter().map(|point| gibbs_weights(point, beta)).collect::<Result<Vec<_>, _>>()
        };
        let decided =
            weights(&grid)?.into_iter().flatten().filter(|&weight| weight >= 0.99).count();
        held.push(decided as f64 / grid.len() as f64);
        own.push(
            weights(&at_stars)?
                .iter()
                .enumerate()
                .filter(|(star, weights)| weights[*star] >= 0.99)
                .count(),
        );
    }

    let mut section = Section::new("Energy landscape");
    section.page.paragraph(format!(
        "Five two-community block models of {NODES} nodes, and the energy E over the plane of their first \
         two principal components. That plane holds {:.0}% of their variance, so the memories lie off it \
         and a star need not be at a minimum. Its points are symmetric matrices, but not all are Laplacians.",
        100.0 * plane.explained
    ));
    let caption = "Figure 1. The energy at six absolute values of β. Stars are the memories’ projections. \
                   Colour follows the square root of the height above each panel’s lowest point, since \
                   the energy grows as distance squared and would otherwise hide the basins.";
    section.figure("figure-01-landscape", Figure::grid(3, panels), caption);
    let row = |name: &str, cells: Vec<String>| [name.to_owned()].into_iter().chain(cells);
    let percent = |share: &f64| format!("{:.0}%", 100.0 * share);
    section.page.table(
        Table::new(row("β", BETAS.map(|beta| beta.to_string()).into()))
            .row(row(
                "Area where one memory holds 99% of the weight",
                held.iter().map(percent).collect(),
            ))
            .row(row(
                "Stars where their own memory does",
                own.iter().map(usize::to_string).collect(),
            )),
    );
    let (first, last) = (own[0], own[BETAS.len() - 1]);
    let ours = format!("{first} of 5 at β = 0.001, {last} at β = 10");
    section.claim(
        "Landscape: memories that hold their own star",
        "more as β rises",
        ours,
        held.is_sorted() && last == CHANCES.len(),
    );
    section.record("betas", json!(BETAS));
    section.record("area_held_by_one_memory", json!(held));
    section.record("stars_in_their_own_basin", json!(own));
    section.record("explained_variance", json!(plane.explained));
    Ok(section)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
