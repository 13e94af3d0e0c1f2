//! Graphs that do not fit their label.
//!
//! A graph's margin is how much farther its own label is than the nearest other label. It is a
//! fault when it is abnormal for the store, at least half the usual lead is gone, and the graph is
//! a stranger to its own label. So where labels are hard to tell apart, few graphs are named.

use rayon::prelude::*;

use super::{ABNORMAL, Fault, Finding, Labelled};
use crate::inspection::statistics::{Spread, greatest, mean, median};

/// Fewer graphs that share their label say too little about the usual margin.
const LEAST_MARGINS: usize = 6;

/// Keeps spreads of standardised values above zero.
const LEAST_DEVIATION: f64 = 0.1;

/// A graph's mean distance to the others of its label, and to the nearest other label.
struct Standing {
    own: Option<f64>,
    rival: f64,
    rival_label: usize,
    /// To the label after that, which may be its own.
    next: Option<f64>,
    /// To all other labels.
    strangers: f64,
}

/// `distances` is the square table of the batch, and `is_damaged` goes by index.
pub(super) fn mislabelled(
    batch: &Labelled,
    distances: Vec<f64>,
    is_damaged: &[bool],
) -> Vec<Finding> {
    let count = batch.graphs.len();
    let distances = standardised(distances, count);
    let rows = distances.par_chunks(count).enumerate();
    let standings: Vec<Standing> = rows.map(|(a, row)| standing(batch, a, row)).collect();
    let rivals = Spread::of(standings.iter().map(|standing| standing.rival), LEAST_DEVIATION);
    // Some graphs are many times as distinctive as others, so large margins count by their ratio.
    let margin = |own: f64, rival: f64| ((own - rival) / rivals.deviation).asinh();
    let margins =
        standings.iter().filter_map(|standing| Some(margin(standing.own?, standing.rival)));
    if margins.clone().count() < LEAST_MARGINS {
        return Vec::new();
    }
    let margins = Spread::of(margins, LEAST_DEVIATION);
    let half_usual = margins.centre / 2.0;
    let owns = Spread::of(standings.iter().filter_map(|standing| standing.own), LEAST_DEVIATION);
    let halfway = owns.centre.midpoint(median(standings.iter().map(|standing| standing.strangers)));

    let finding = |(a, standing): (usize, &Standing)| {
        // A graph that is alone in its label is expected to be a stranger to all others.
        let own = standing.own.unwrap_or(rivals.centre);
        let own_margin = margin(own, standing.rival);
        let score = margins.z(own_margin);
        if !(own_margin > half_usual && score > ABNORMAL) {
            return None;
        }
        let of_label = |label| (0..count).filter(move |&b| b != a && batch.labels[b] == label);
        let lead = margin(standing.rival, standing.next.unwrap_or(own));
        let fits_rival = rivals.z(standing.rival) < -ABNORMAL || margins.z(lead) < ABNORMAL / 2.0;
        let is_evidence = match standing.own {
            None => rivals.z(standing.rival) < -ABNORMAL && lead < half_usual,
            // Damage on either side is reason enough for two graphs to differ.
            Some(_) => {
                let is_whole = |b: usize| !is_damaged[batch.graphs[b]];
                let is_far = own > halfway || owns.z(own) > ABNORMAL;
                is_far && (fits_rival || (is_whole(a) && of_label(batch.labels[a]).any(is_whole)))
            }
        };
        let nearest = greatest(1, of_label(standing.rival_label), |&b| -distances[a * count + b]);
        let fault = Fault::Mislabelled { resembles: fits_rival.then(|| batch.graphs[nearest[0]]) };
        is_evidence.then_some(Finding { index: batch.graphs[a], fault, score })
    };
    standings.iter().enumerate().filter_map(finding).collect()
}

/// Each distance as a z-score among those of its two graphs, since some are near to everything.
fn standardised(mut distances: Vec<f64>, count: usize) -> Vec<f64> {
    let spread = |(a, row): (usize, &[f64])| {
        let others = row[..a].iter().chain(&row[a + 1..]).copied();
        Spread::of(others.clone(), 1e-6 * others.fold(1e-100, f64::max))
    };
    let spreads: Vec<Spread> = distances.par_chunks(count).enumerate().map(spread).collect();
    distances.par_chunks_mut(count).zip(&spreads).for_each(|(row, own)| {
        for (distance, other) in row.iter_mut().zip(&spreads) {
            *distance = own.z(*distance).midpoint(other.z(*distance));
        }
    });
    distances
}

fn standing(batch: &Labelled, a: usize, distances: &[f64]) -> Standing {
    let (label, mut sums) = (batch.labels[a], vec![0.0; batch.sizes.len()]);
    for (b, distance) in distances.iter().enumerate().filter(|(b, _)| *b != a) {
        sums[batch.labels[b]] += distance;
    }
    let mates = batch.sizes[label] - 1;
    let own = (mates > 0).then(|| sums[label] / mates as f64);
    let others = (0..sums.len()).filter(|&other| other != label);
    let others = others.map(|other| (other, sums[other] / batch.sizes[other] as f64));
    let strangers = mean(others.clone().map(|other| other.1));
    let nearest = greatest(2, others, |near| -near.1);
    let next = nearest.get(1).map(|near| near.1).into_iter().chain(own).reduce(f64::min);
    Standing { own, rival: nearest[0].1, rival_label: nearest[0].0, next, strangers }
}
