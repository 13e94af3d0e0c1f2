//! Filling in what a query has not seen.

use gdam_io::{NamedGraph, Remedy, message};
use rayon::prelude::*;
use serde::Serialize;

use super::asked::{Asked, Numbering};
use super::{numbered, some_names};
use crate::error::refuse;
use crate::{Fitted, Inputs, Job, Result, Seen};

/// A query with its unseen part filled in. It serialises to a line of `gdam complete --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// The query's ID.
    pub query: String,
    /// The nodes whose edges are estimates.
    pub unseen_nodes: Vec<String>,
    /// The root mean square error on an estimated pair, when the stored graphs are completed in
    /// the same way, each without itself. `None` if there is only one to learn from.
    pub expected_error: Option<f64>,
    /// That error as a share of the stored mean's: near 1 where the seen part tells little.
    pub relative_error: Option<f64>,
    /// The ID of the stored graph that equals the query wherever that is measured, and gave the rest.
    pub copy_of: Option<String>,
    /// The measured edges and the estimated ones, over the memory's nodes and then any new ones.
    #[serde(skip)]
    pub graph: NamedGraph,
}

impl Fitted {
    /// Keeps each query's measured edges, and estimates those at its unseen nodes.
    ///
    /// Unless `seen` lists nodes, the unseen ones are those that a query marks as missing or does
    /// not name. [`gdam_eval::inspection::complete`] has the method.
    pub fn complete(&self, inputs: Inputs, seen: &Seen, job: &Job) -> Result<Vec<Completion>> {
        let numbering = Numbering::of(self)?;
        let seen = if *seen == Seen::All { &Seen::Named } else { seen };
        let asked = numbering.ask(self.entries(inputs, job)?, seen)?;
        if let Some(query) =
            asked.iter().find(|query| query.graph.is_signed() && !self.store.has_signed())
        {
            let [abs, drop] = ["abs", "drop"].map(|how| Remedy::Value("negative", how.into()));
            let fact =
                format!("query {:?} has negative weights, but no stored graph has; ", query.id);
            refuse!(fact, abs, " or ", drop, " makes it comparable");
        }
        let whole = asked.iter().filter(|query| query.graph.unseen().is_empty());
        let whole: Vec<_> = whole.map(|query| query.id.clone()).collect();
        if !whole.is_empty() {
            let fact =
                format!("{}: no node is unseen, so nothing is estimated; ", some_names(&whole));
            job.note(message![fact, Remedy::Option("seen"), " lists the measured ones"]);
        }
        let graphs: Vec<_> = asked.iter().map(|query| &query.graph).collect();
        let found = numbered::complete(self.store.view(job.progress())?, &graphs)?;
        asked
            .into_par_iter()
            .zip(found)
            .map(|(query, found)| self.completion(&numbering, query, found))
            .collect()
    }

    fn completion(
        &self,
        numbering: &Numbering,
        query: Asked,
        found: numbered::Completion,
    ) -> Result<Completion> {
        let names = numbering.names;
        let unseen =
            query.graph.unseen().iter().filter_map(|&node| numbering.places[node as usize]);
        let mut unseen: Vec<usize> = unseen.collect();
        unseen.sort_unstable();
        let nodes = match &query.new_nodes[..] {
            [] => names.clone(),
            new_nodes => names.iter().chain(new_nodes).cloned().collect(),
        };
        let places = numbering.places.iter().copied().chain((names.len()..nodes.len()).map(Some));
        let laplacian = found.graph.renumbered(nodes.len(), &places.collect::<Vec<_>>())?;
        Ok(Completion {
            query: query.id,
            unseen_nodes: unseen.into_iter().map(|place| names[place].clone()).collect(),
            expected_error: found.expected_error,
            relative_error: found.relative_error,
            copy_of: found.copy_of.map(|index| self.store.id(index)).transpose()?.map(String::from),
            graph: NamedGraph { nodes, laplacian },
        })
    }
}
