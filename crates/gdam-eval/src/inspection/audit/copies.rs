//! Graphs that are too near to another to be a measurement of their own.

use faer::Mat;
use gdam_core::{Result, View};
use rayon::prelude::*;

use super::{Fault, Finding, even_chunks};
use crate::inspection::block::{Block, Sums, Table};
use crate::inspection::layout::{Layout, key};
use crate::inspection::statistics::{greatest, mean, sign};

/// A copy is this much nearer than the graph of rank [`SURROUNDINGS`]: far nearer than a second
/// measurement would be.
const COPY: f64 = 0.05;
const SURROUNDINGS: usize = 5;

/// Below this distance between graphs of length 1, they are the same but for rounding.
const SAME: f64 = 1e-5;

/// A graph suits its label if another of that label is among this nearest share of all.
const SUITS: f64 = 0.1;

pub(super) fn copies(
    view: View,
    layout: &Layout,
    stored: &[usize],
    most: usize,
) -> Result<Vec<Finding>> {
    view.progress.expect(stored.len());
    let mut copies = Vec::new();
    for mut graphs in batches(view, stored, most)? {
        graphs.sort_unstable();
        let table = Table::of_stored(layout, view, &graphs)?;
        let products = table.square(Block::products, view.progress)?;
        copies.extend(Batch { view, graphs: &graphs, sums: table.sums(), products }.copies());
        view.progress.advance(graphs.len())?;
    }
    Ok(copies)
}

/// Batches of neighbours along one random direction, cut at wide gaps, so that copies share one.
fn batches(view: View, stored: &[usize], most: usize) -> Result<Vec<Vec<usize>>> {
    if stored.len() <= most {
        return Ok(vec![stored.to_vec()]);
    }
    let place = |&index: &usize| {
        let graph = view.graph(index)?;
        let edges = graph.pairs().iter().zip(graph.weights());
        let along: f64 = edges.map(|(&pair, weight)| sign(key(pair)) * weight).sum();
        Ok((along / graph.total_weight().max(f64::MIN_POSITIVE), index))
    };
    let mut placed = stored.par_iter().map(place).collect::<Result<Vec<_>>>()?;
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let order: Vec<usize> = placed.iter().map(|(_, index)| *index).collect();
    let (mut batches, mut start, mut end) = (Vec::new(), 0, 0);
    for chunk in even_chunks(&order, most) {
        end += chunk.len();
        let gap =
            |&cut: &usize| placed.get(cut).map_or(f64::INFINITY, |next| next.0 - placed[cut - 1].0);
        let cut = greatest(1, end - chunk.len() / 10..=end, gap)[0];
        batches.push(order[start..cut].to_vec());
        start = cut;
    }
    Ok(batches)
}

struct Batch<'a> {
    view: View<'a>,
    graphs: &'a [usize],
    sums: Vec<Sums>,
    products: Mat<f64>,
}

impl Batch<'_> {
    /// Between the graphs at a length of 1. NaN if one has no edges.
    fn distance(&self, a: usize, b: usize) -> f64 {
        let lengths = self.sums[a].squares.sqrt() * self.sums[b].squares.sqrt();
        (2.0 - 2.0 * self.products[(b, a)] / lengths).abs().sqrt()
    }

    /// The other graphs that have edges, with their distances from `a`.
    fn around(&self, a: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let others = (0..self.graphs.len()).filter(move |&b| b != a);
        others.map(move |b| (b, self.distance(a, b))).filter(|(_, distance)| distance.is_finite())
    }

    fn copies(&self) -> Vec<Finding> {
        let reach = |a: usize| {
            let unlike = self.around(a).map(|near| near.1).filter(|&distance| distance > SAME);
            let nearest = greatest(SURROUNDINGS, unlike, |distance| -distance);
            nearest.last().map_or(SAME, |far| (COPY * far).max(SAME))
        };
        let earlier_twin = |a: usize| {
            let reach = reach(a);
            self.around(a).take_while(|near| near.0 < a).find(|near| near.1 <= reach)
        };
        let twins: Vec<_> = (0..self.graphs.len()).into_par_iter().map(earlier_twin).collect();
        let mut firsts: Vec<usize> = Vec::new();
        let mut families = vec![Vec::new(); twins.len()];
        for (a, twin) in twins.into_iter().enumerate() {
            firsts.push(twin.map_or(a, |(b, _)| firsts[b]));
            families[firsts[a]].push(a);
        }
        let mut findings = Vec::new();
        for family in families.iter().filter(|family| family.len() > 1) {
            let misfits = family.iter().map(|&a| (a, self.misfit(a, &firsts)));
            let original = greatest(1, misfits, |(_, misfit)| -misfit)[0].0;
            findings.extend(family.iter().filter(|&&a| a != original).map(|&a| {
                let distance =
                    Some(self.distance(a, original)).filter(|&d| d > SAME).unwrap_or(0.0);
                let fault = Fault::Duplicate { original: self.graphs[original], distance };
                Finding { index: self.graphs[a], fault, score: 1.0 - distance * distance / 2.0 }
            }));
        }
        findings
    }

    /// The share of the graphs outside `a`'s family that are nearer to it than any of its label.
    fn misfit(&self, a: usize, firsts: &[usize]) -> f64 {
        let label = |b: usize| self.view.labels[self.graphs[b]];
        let others = self.around(a).filter(|near| firsts[near.0] != firsts[a]);
        let mates = others.clone().filter(|near| label(near.0) == label(a));
        let mate = mates.map(|near| near.1).reduce(f64::min);
        mate.map_or(SUITS, |mate| mean(others.map(|near| f64::from(near.1 < mate))))
    }
}
