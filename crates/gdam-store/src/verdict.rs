//! Whether a recall's first match can be trusted.
//!
//! A Gibbs weight cannot say: it is near 1 even for a stranger. A verdict rests on how much
//! nearer the first match is than the nearest graph of another label, its *rival*. It needs no
//! search beyond the recall's own. `docs/geometries.md` has the measurements behind the limits.

use foldhash::HashSet;
use gdam_core::{Geometry, Laplacian, Memory, Neighbour, Partial, Recall};
use gdam_plot::number;
use serde::Serialize;

use crate::Result;

/// Under an operator norm, a match is at most this share of its rival's distance away.
const OPERATOR_LEAD: f64 = 0.88;
/// An operator norm sees one direction, often a hub's, in which a stranger can be close by
/// chance. So the lead must also hold edge by edge, in [`Laplacian::shape_distance`].
const SHAPE_LEAD: f64 = 0.75;
/// The whitened distance already counts every edge.
const WHITENED_LEAD: f64 = 0.82;
/// The fewer the labels, the likelier that a stranger resembles just one of them: the last two
/// limits fall by this over the number of labels, which stops mattering at [`MANY_LABELS`].
const FEW_LABELS_PENALTY: f64 = 0.3;
const MANY_LABELS: usize = 64;
/// In k dimensions, the nearest of some random points leads the next by a share r with the chance
/// rᵏ. A partial query's lead must be this unlikely, where k + 1 counts its nodes or, if fewer, edges.
const CHANCE_LEAD: f64 = 0.003;
/// Under the paper's rule graphs may differ in weight alone; then the norm must lead by this.
const WEIGHT_LEAD: f64 = 0.4;
/// Under the paper's rule, total weights further apart than this factor decide the match alone.
const WEIGHT_FACTOR: f64 = 1.5;
/// Fewer edges than this loosely fit the wrong graph too easily.
const FEW_EDGES: usize = 8;
/// The shape distances of a graph that has lost about a quarter, a third and half of its edges.
const CLOSE_SHAPE: f64 = 0.5;
const LOOSE_SHAPE: f64 = 0.6;
const RELATED_SHAPE: f64 = 0.8;
/// The shape distance of a graph whose weights are off by about a fifth.
const SAME_WEIGHTS: f64 = 0.1;
/// A query lies among two graphs if it is nearer one of them than this share of their distance.
const AMONG: f64 = 0.8;
/// Shapes that differ by no more than this differ by rounding.
const SAME_SHAPE: f64 = 1e-14;

/// What a recall says about the label of its first match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The query is a graph of that label.
    Match,
    /// Another label fits about as well.
    Ambiguous,
    /// The query is like nothing stored.
    Unknown,
}

impl Verdict {
    /// `match`, `ambiguous` or `unknown`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Ambiguous => "ambiguous",
            Self::Unknown => "unknown",
        }
    }
}

/// A verdict with its grounds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in words.
    pub reason: String,
    /// What the distance to the first match bounds, where the geometry is an operator norm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guarantee: Option<String>,
}

/// Judges `recall`, which came from `query` through `partial` if that is given.
pub(crate) fn judge(
    memory: &Memory,
    partial: Option<&Partial>,
    query: &Laplacian,
    recall: &Recall,
) -> Result<Judgement> {
    let seen_part = partial.map(|partial| partial.seen_part(query)).transpose()?;
    let first = recall.matches[0];
    let case = Case {
        memory: partial.map_or(memory, Partial::subgraphs),
        is_stored: &|_| true,
        query: seen_part.as_ref().unwrap_or(query),
        is_partial: partial.is_some(),
        first: Neighbour { index: first.index, distance: first.distance },
        rival: recall.rival,
    };
    let (verdict, reason) = case.decide()?;
    let guarantee = case.guarantee(first.distance + recall.distance_error);
    Ok(Judgement { verdict, reason: reason.into(), guarantee })
}

/// The facts that a verdict rests on.
pub(crate) struct Case<'a> {
    /// For a partial query, the subgraphs on the nodes that it has seen.
    pub memory: &'a Memory,
    /// An evaluation pretends that some of the memory's graphs are not there.
    pub is_stored: &'a dyn Fn(usize) -> bool,
    pub query: &'a Laplacian,
    pub is_partial: bool,
    pub first: Neighbour,
    pub rival: Option<Neighbour>,
}

/// A verdict and its reason.
type Decision = (Verdict, &'static str);

const TOO_FAR: Decision =
    (Verdict::Unknown, "about as far from everything stored as those graphs are from each other");
const TOO_LITTLE: Decision = (Verdict::Ambiguous, "the query has seen too little to tell");
const TIED: Decision = (Verdict::Ambiguous, "two stored graphs are about as close");

impl Case<'_> {
    pub fn decide(&self) -> Result<Decision> {
        let (query, winner) = (self.query, self.graph(self.first));
        if query.edge_count() == 0 && (self.is_partial || query != winner) {
            return Ok((Verdict::Unknown, "the query has no edges"));
        }
        if self.is_partial && query.edge_count() == 1 {
            return Ok(TOO_LITTLE);
        }
        if query == winner {
            return Ok(if self.rival_is_a_copy()? {
                (Verdict::Ambiguous, "it is stored under two labels")
            } else {
                (Verdict::Match, "it equals a stored graph")
            });
        }
        let weights = query.total_weight() / winner.total_weight();
        if self.memory.geometry() == Geometry::Paper && weights.max(weights.recip()) > WEIGHT_FACTOR
        {
            let reason = "its total weight is far from the nearest graph's; spectral ignores that";
            return Ok((Verdict::Unknown, reason));
        }
        let shape = query.shape_distance(winner)?;
        let Some(rival) = self.rival else { return self.decide_alone(shape) };
        if !self.leads(rival, shape)? || self.rival_is_a_copy()? {
            let apart = winner.shape_distance(self.graph(rival))?;
            let shape = shape.min(query.shape_distance(self.graph(rival))?);
            let among_them = shape <= AMONG * apart + SAME_SHAPE;
            let near_twins = shape <= RELATED_SHAPE && apart <= AMONG * shape;
            return Ok(if among_them || near_twins { TIED } else { TOO_FAR });
        }
        if self.is_partial && !self.leads_beyond_chance(rival, shape)? {
            return Ok(TOO_LITTLE);
        }
        if query.edge_count() < FEW_EDGES && shape > LOOSE_SHAPE {
            return Ok((Verdict::Ambiguous, "the query has too few edges to tell"));
        }
        Ok((Verdict::Match, "clearly closer than any other label"))
    }

    fn leads(&self, rival: Neighbour, shape: f64) -> Result<bool> {
        let within = |share: f64| self.first.distance < share * rival.distance;
        let penalty = FEW_LABELS_PENALTY / self.count_labels() as f64;
        Ok(match self.memory.geometry() {
            Geometry::Whitened => within(WHITENED_LEAD - penalty),
            Geometry::Paper if within(WEIGHT_LEAD) && shape <= CLOSE_SHAPE => true,
            Geometry::Paper | Geometry::Spectral => {
                within(OPERATOR_LEAD)
                    && shape
                        < (SHAPE_LEAD - penalty) * self.query.shape_distance(self.graph(rival))?
            }
        })
    }

    fn leads_beyond_chance(&self, rival: Neighbour, shape: f64) -> Result<bool> {
        let dimensions = self.query.node_count().min(self.query.edge_count()) - 1;
        let share = CHANCE_LEAD.powf(1.0 / dimensions as f64);
        Ok(match self.memory.geometry() {
            Geometry::Whitened => self.first.distance < share * rival.distance,
            _ => shape < share * self.query.shape_distance(self.graph(rival))?,
        })
    }

    /// With one label there is no rival, and only its own graphs show how close is close.
    fn decide_alone(&self, shape: f64) -> Result<Decision> {
        let (query, winner) = (self.query, self.graph(self.first));
        if shape <= CLOSE_SHAPE
            && shared(query, winner)?.shape_distance(&shared(winner, query)?)? <= SAME_WEIGHTS
        {
            return Ok((Verdict::Match, "a damaged copy of a graph of the only label"));
        }
        let siblings = self.stored().filter(|&index| index != self.first.index);
        let apart =
            siblings.map(|i| self.graph(self.first).shape_distance(&self.memory.graphs()[i]));
        let apart = apart.collect::<Result<Vec<_>, _>>()?.into_iter().reduce(f64::min);
        Ok(if shape <= RELATED_SHAPE && apart.is_some_and(|apart| shape <= apart) {
            (Verdict::Match, "as close to the only label as its graphs are to each other")
        } else if shape <= CLOSE_SHAPE {
            (Verdict::Ambiguous, "close to the only label, but so may others of its kind be")
        } else {
            (Verdict::Unknown, "farther than anything stored under the only label")
        })
    }

    /// Whether the geometry cannot tell the rival from the first match, but for rounding.
    fn rival_is_a_copy(&self) -> Result<bool> {
        let Some(rival) = self.rival else { return Ok(false) };
        let (winner, other) = (self.graph(self.first), self.graph(rival));
        Ok(match self.memory.geometry() {
            Geometry::Paper => winner == other,
            _ => winner.pairs() == other.pairs() && winner.shape_distance(other)? <= SAME_SHAPE,
        })
    }

    fn count_labels(&self) -> usize {
        let mut labels = HashSet::default();
        let new = self.stored().filter(|&index| labels.insert(self.memory.labels()[index]));
        new.take(MANY_LABELS).count()
    }

    fn stored(&self) -> impl Iterator<Item = usize> {
        (0..self.memory.graphs().len()).filter(|&index| (self.is_stored)(index))
    }

    fn graph(&self, neighbour: Neighbour) -> &Laplacian {
        &self.memory.graphs()[neighbour.index]
    }

    /// Weyl's inequality, and ‖e^(−tA) − e^(−tB)‖ ≤ t ‖A − B‖ for Laplacians A and B.
    fn guarantee(&self, distance: f64) -> Option<String> {
        let units = match self.memory.geometry() {
            Geometry::Paper => "",
            Geometry::Spectral => "with both scaled to a mean degree of 1, ",
            Geometry::Whitened => return None,
        };
        let nodes = if self.is_partial { "on the seen nodes, " } else { "" };
        let bound = number(rounded_up(distance));
        Some(format!(
            "{nodes}{units}each Laplacian eigenvalue of the query is within {bound} of the first \
             match's, and diffusion for a time t differs by at most {bound} t"
        ))
    }
}

/// The edges of `graph` that `other` has too.
fn shared(graph: &Laplacian, other: &Laplacian) -> Result<Laplacian> {
    let edges = graph.edges().filter(|&(u, v, _)| other.weight(u, v) > 0.0);
    Ok(Laplacian::from_edges(graph.node_count(), edges)?)
}

/// To two digits, so that a printed bound is still a bound.
fn rounded_up(value: f64) -> f64 {
    let step = 10_f64.powf(value.log10().floor() - 1.0);
    if step.is_normal() { (value / step).ceil() * step } else { value }
}
