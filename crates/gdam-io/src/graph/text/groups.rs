//! One graph for each value of the `by` column.

use std::sync::Arc;

use rayon::prelude::*;

use crate::graph::edges::{Edge, sum_edges};
use crate::graph::{Part, Parts};
use crate::{GraphBuilder, NamedGraph, Note, Result};

/// `groups` holds each value with its edges, whose ends are positions in `names`.
pub(super) fn build(
    names: Vec<String>,
    mut groups: Vec<(String, Vec<Edge>)>,
    builder: &mut GraphBuilder,
) -> Result<Parts> {
    groups.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    if groups.iter().all(|(value, _)| value.parse::<f64>().is_ok()) {
        let number = |value: &str| value.parse::<f64>().unwrap_or_default();
        groups.sort_by(|a, b| number(&a.0).total_cmp(&number(&b.0)));
    }
    let mut renumbering = Renumbering { names, local: Vec::new(), last: None };
    let nodes: Vec<_> = groups.iter_mut().map(|(_, edges)| renumbering.apply(edges)).collect();
    let sum = |((value, edges), nodes): ((_, _), Arc<[String]>)| {
        (value, sum_edges(nodes.len(), edges), nodes)
    };
    let summed: Vec<_> = groups.into_par_iter().zip(nodes).map(sum).collect();
    let mut graphs = Vec::with_capacity(summed.len());
    for (value, sum, nodes) in summed {
        let (laplacian, repeats) = sum?;
        builder.note(Note::RepeatsAdded(repeats));
        graphs.push((Some(Part::Value(value)), NamedGraph { nodes, laplacian }));
    }
    Ok(graphs)
}

/// Gives each group of a long table only the nodes that its rows name.
struct Renumbering {
    names: Vec<String>,
    /// Each node's number within the group at hand; `u32::MAX` between groups.
    local: Vec<u32>,
    /// The last group's nodes, which the next usually has too.
    last: Option<(Vec<u32>, Arc<[String]>)>,
}

impl Renumbering {
    fn apply(&mut self, edges: &mut [Edge]) -> Arc<[String]> {
        self.local.resize(self.names.len(), u32::MAX);
        let mut present = Vec::new();
        for node in edges.iter().flat_map(|&(u, v, _)| [u, v]) {
            if std::mem::replace(&mut self.local[node as usize], 0) == u32::MAX {
                present.push(node);
            }
        }
        present.sort_unstable();
        present.iter().zip(0..).for_each(|(&node, number)| self.local[node as usize] = number);
        for (u, v, _) in edges {
            (*u, *v) = (self.local[*u as usize], self.local[*v as usize]);
        }
        present.iter().for_each(|&node| self.local[node as usize] = u32::MAX);
        self.last.take_if(|(last, _)| *last != present);
        let named = |present: &[u32]| {
            present.iter().map(|&node| self.names[node as usize].clone()).collect()
        };
        self.last.get_or_insert_with(|| (present.clone(), named(&present))).1.clone()
    }
}
