//! Nodes that a graph lacks, though the others have them.

use gdam_core::{Result, View};
use rayon::prelude::*;

use super::{Fault, Finding};
use crate::inspection::layout::Census;

/// A node that more than one graph in this many lack comes and goes by nature.
const SELDOM: usize = 5;

/// The chance allowed that any node of any graph is isolated by luck, were edges independent.
const CHANCE: f64 = 0.01;

pub(super) fn missing_nodes(view: View, census: &Census, graphs: &[usize]) -> Result<Vec<Finding>> {
    let limit = (view.node_count() as f64 * graphs.len() as f64 / CHANCE).ln();
    let surprise = census.isolation_surprise();
    let well_joined: Vec<usize> =
        (0..surprise.len()).filter(|&node| surprise[node] > limit).collect();
    let absent = graphs.par_iter().map(|&index| {
        let graph = view.graph(index)?;
        let mut is_joined = vec![false; graph.node_count()];
        graph.pairs().as_flattened().iter().for_each(|&node| is_joined[node as usize] = true);
        let unseen = graph.unseen().iter().map(|&node| node as usize);
        let mut absent: Vec<usize> =
            well_joined.iter().copied().filter(|&node| !is_joined[node]).chain(unseen).collect();
        absent.sort_unstable();
        absent.dedup();
        Ok(absent)
    });
    let absent = absent.collect::<Result<Vec<_>>>()?;
    let mut absences = vec![0; view.node_count()];
    absent.iter().flatten().for_each(|&node| absences[node] += 1);
    let finding = |(&index, mut nodes): (&usize, Vec<usize>)| {
        nodes.retain(|&node| absences[node] <= graphs.len().div_ceil(SELDOM));
        let score = nodes.len() as f64;
        (score > 0.0).then_some(Finding { index, fault: Fault::MissingNodes { nodes }, score })
    };
    Ok(graphs.iter().zip(absent).filter_map(finding).collect())
}
