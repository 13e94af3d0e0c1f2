//! Which stored graphs are wrong.

use gdam_eval::inspection::Fault;
use gdam_plot::number;
use serde::Serialize;

use super::asked::Numbering;
use super::{Identifiability, numbered, some_names};
use crate::{Fitted, Job, Result};

/// What an audit found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// In the order of [`FindingKind`], and then by falling score.
    pub findings: Vec<Finding>,
    /// `None` unless there are two labels and one of them repeats.
    pub identifiability: Option<Identifiability>,
}

/// What can be wrong with a stored graph, from the surest to the least sure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    /// It is another graph again, perhaps rescaled or rounded.
    Duplicate,
    /// Nodes that the others have are unseen or isolated.
    MissingNodes,
    /// It is nearer to another label's graphs than to its own label's.
    Mislabelled,
    /// It is far from every other graph.
    Outlier,
}

impl FindingKind {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Duplicate => "duplicate",
            Self::MissingNodes => "missing_nodes",
            Self::Mislabelled => "mislabelled",
            Self::Outlier => "outlier",
        }
    }
}

/// One thing that is wrong with one graph. It serialises to a line of `gdam audit --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// The graph's ID.
    pub id: String,
    /// Its label.
    pub label: String,
    /// A duplicate's cosine with the original, the number of missing nodes, or a robust z-score.
    pub score: f64,
    /// The facts, in a line.
    pub evidence: String,
    /// The ID of a duplicate's original, of the nearest graph of the suggested label, or of an
    /// outlier's nearest graph.
    pub other: Option<String>,
    /// The label that a mislabelled graph fits, if it fits one.
    pub suggested_label: Option<String>,
    /// The missing nodes.
    pub nodes: Vec<String>,
}

impl Fitted {
    /// Looks for duplicates, missing nodes, wrong labels and outliers among the stored graphs.
    ///
    /// [`gdam_eval::inspection::audit`] has the method.
    pub fn audit(&self, job: &Job) -> Result<Audit> {
        let (numbering, found) = (Numbering::of(self)?, numbered::audit(&self.index(job)?)?);
        let findings = found.findings.into_iter().map(|finding| self.finding(&numbering, finding));
        Ok(Audit {
            findings: findings.collect::<Result<_>>()?,
            identifiability: found
                .identifiability
                .map(|of| of.named(|node| numbering.name(node, &[]))),
        })
    }

    fn finding(&self, numbering: &Numbering, found: numbered::Finding) -> Result<Finding> {
        let (store, score) = (&self.store, found.score);
        let (id, label) = (store.id(found.index)?, store.label(found.index)?);
        let plain = |kind, evidence, other: Option<&str>| Finding {
            kind,
            id: id.into(),
            label: label.into(),
            score,
            evidence,
            other: other.map(String::from),
            suggested_label: None,
            nodes: Vec::new(),
        };
        Ok(match found.fault {
            Fault::Duplicate { original, distance } => {
                let other = store.id(original)?;
                let evidence = match 100.0 * distance {
                    0.0 => format!("the same as {other}, up to scale"),
                    percent => format!("within {}% of {other}, up to scale", number(percent)),
                };
                plain(FindingKind::Duplicate, evidence, Some(other))
            }
            Fault::MissingNodes { nodes } => {
                let mut places: Vec<_> =
                    nodes.iter().filter_map(|&node| numbering.places[node]).collect();
                places.sort_unstable();
                let nodes: Vec<_> =
                    places.into_iter().map(|at| numbering.names[at].clone()).collect();
                let noun = if nodes.len() == 1 { "node" } else { "nodes" };
                let evidence =
                    format!("no edges at {noun} {}, unlike most graphs", some_names(&nodes));
                Finding { nodes, ..plain(FindingKind::MissingNodes, evidence, None) }
            }
            Fault::Mislabelled { resembles: Some(index) } => {
                let (other, suggested) = (store.id(index)?, store.label(index)?);
                let evidence = format!("fits label {suggested}, not {label}: it is like {other}");
                let finding = plain(FindingKind::Mislabelled, evidence, Some(other));
                Finding { suggested_label: Some(suggested.into()), ..finding }
            }
            Fault::Mislabelled { resembles: None } => {
                let evidence = format!("unlike the rest of label {label}, and fits no other");
                plain(FindingKind::Mislabelled, evidence, None)
            }
            Fault::Outlier { nearest, difference, usual } => {
                let evidence = format!(
                    "differs by {difference:.3} from its nearest graphs, where {usual:.3} is usual"
                );
                plain(FindingKind::Outlier, evidence, Some(store.id(nearest)?))
            }
        })
    }
}
