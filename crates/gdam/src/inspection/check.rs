//! How unusual a graph is.

use gdam_io::message;
use serde::Serialize;

use super::asked::{Asked, Numbering};
use super::{Changes, numbered, some_names};
use crate::inputs::Purpose;
use crate::{Fitted, Inputs, Job, Result, Seen};

/// How unusual one query is. It serialises to a line of `gdam check --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The query's ID.
    pub query: String,
    /// Its mean relative difference from the three nearest stored graphs, from 0 to 1.
    pub score: f64,
    /// The per cent of the stored graphs that score lower, each without itself. `None` if there
    /// is only one.
    pub percentile: Option<f64>,
    /// The ID of the stored graph that differs least.
    pub nearest: String,
    /// The query's total weight over the stored graphs' median. `None` if that is zero.
    pub weight_ratio: Option<f64>,
    /// Its nodes that no stored graph has.
    pub new_nodes: Vec<String>,
    /// From the nearest graph to the query.
    pub changes: Changes,
}

impl Fitted {
    /// Says how unusual each query is, in its own units and whatever the geometry.
    ///
    /// New nodes count as evidence, and a table with no rows is a graph with no edges.
    /// [`gdam_eval::inspection::check`] has the method.
    pub fn check(&self, inputs: Inputs, seen: &Seen, job: &Job) -> Result<Vec<Check>> {
        let numbering = Numbering::of(self)?;
        let asked =
            numbering.ask(inputs.collect(Some(&self.store), Purpose::Checking, job)?, seen)?;
        let graphs: Vec<_> = asked.iter().map(|query| &query.graph).collect();
        let found = numbered::check(self.store.view(job.progress())?, &graphs)?;
        let (mut strangers, mut stored) = (Vec::new(), Vec::new());
        let mut checks = Vec::with_capacity(asked.len());
        for (Asked { id, graph, new_nodes, known_nodes }, found) in asked.into_iter().zip(found) {
            let nearest = self.store.id(found.nearest)?.to_owned();
            let changes = found.changes.named(|node| numbering.name(node, &new_nodes));
            if known_nodes == 0 && graph.edge_count() > 0 {
                strangers.push(id.clone());
            }
            if nearest == id && changes.edges_gained.is_empty() && changes.edges_lost.is_empty() {
                stored.push(id.clone());
            }
            let numbered::Check { score, percentile, weight_ratio, .. } = found;
            checks.push(Check {
                query: id,
                score,
                percentile,
                nearest,
                weight_ratio,
                new_nodes,
                changes,
            });
        }
        let notes = [
            (strangers, "no node in common with the store; are they named in the same way?"),
            (stored, "already stored, which lowers the score; check a graph before adding it"),
        ];
        for (ids, fact) in notes.into_iter().filter(|(ids, _)| !ids.is_empty()) {
            job.note(message![format!("{}: {fact}", some_names(&ids))]);
        }
        Ok(checks)
    }
}
