//! All that a verdict needs to know of a query and its search.

use super::damage::Damage;
use crate::geometry::Found;
use crate::{Geometry, Index, Laplacian, Match, Neighbour, Recall, Result};

/// Beyond a millionfold, a lead only tells of rounding.
const GREATEST_LEAD: f64 = 14.0;

/// The part of a search that a verdict rests on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contenders {
    /// The stored graph nearest the query.
    pub first: Neighbour,
    /// The nearest of another label.
    pub rival: Option<Neighbour>,
    is_fallback: bool,
}

impl Contenders {
    pub(crate) fn of(found: &Found) -> Self {
        Self { first: found.nearest(), rival: found.rival, is_fallback: found.is_fallback }
    }
}

impl From<&Recall> for Contenders {
    fn from(recall: &Recall) -> Self {
        let Match { index, distance, .. } = recall.matches[0];
        Self {
            first: Neighbour { index, distance },
            rival: recall.rival,
            is_fallback: recall.is_fallback,
        }
    }
}

/// A query beside its [`Contenders`].
#[derive(Clone, Copy)]
pub(super) struct Contest {
    pub label: usize,
    pub distance: f64,
    pub rival: Option<f64>,
    /// Whether the query is its first match, as far as the geometry can tell.
    pub is_copy: bool,
    pub edges: usize,
    pub damage: Damage,
    /// See [`Found::is_fallback`].
    pub is_fallback: bool,
    /// How much the query shows: the logarithm of its share of the nodes if it is partial, and
    /// otherwise of its first match's edges, up to all of them.
    pub extent: f64,
    /// The most that its lead can count for.
    longest_lead: f64,
    /// Distances up to this are rounding.
    rounding: f64,
}

impl Contest {
    pub fn new(
        index: &Index,
        query: &Laplacian,
        Contenders { first, rival, is_fallback }: Contenders,
    ) -> Result<Self> {
        let view = index.view();
        let winner = view.graph(first.index)?;
        let size = index.geometry().scale_of(query)? * query.total_weight();
        let rounding = (32.0 * f64::EPSILON * size).max(f64::MIN_POSITIVE);
        let (damage, shown, whole) = match query.unseen().len() {
            0 => (Damage::Thinned, query.edge_count(), winner.edge_count()),
            unseen => {
                let nodes = view.graphs.live_node_count();
                (Damage::Partial, nodes.saturating_sub(unseen), nodes)
            }
        };
        let is_whole = damage == Damage::Thinned && winner.unseen().is_empty();
        let is_copy = (is_whole && first.distance <= rounding) || *query == *winner;
        let longest_lead = match rival {
            // A single edge fits any graph that has it.
            _ if damage == Damage::Partial && query.edge_count() < 2 && !is_copy => 0.0,
            Some(rival) if index.geometry().is_operator_norm() => {
                edgewise_lead(index.geometry(), query, [&winner, &*view.graph(rival.index)?])?
            }
            _ => GREATEST_LEAD,
        };
        Ok(Self {
            label: view.labels[first.index],
            distance: first.distance,
            rival: rival.map(|rival| rival.distance),
            is_copy,
            edges: query.edge_count(),
            damage,
            is_fallback,
            extent: (shown.max(1) as f64 / whole.max(1) as f64).min(1.0).ln(),
            longest_lead,
            rounding,
        })
    }

    /// The logarithm of how many times farther `other` is than the first match.
    pub fn lead_over(&self, other: f64) -> f64 {
        let lead = other.max(self.rounding).ln() - self.distance.max(self.rounding).ln();
        lead.clamp(-GREATEST_LEAD, self.longest_lead)
    }

    pub fn lead(&self) -> Option<f64> {
        self.rival.map(|rival| self.lead_over(rival))
    }
}

/// An operator norm sees one direction, often a hub's, in which a stranger can be near by chance.
/// So its lead must also hold in the distance between the square roots of all the weights.
fn edgewise_lead(
    geometry: Geometry,
    query: &Laplacian,
    contenders: [&Laplacian; 2],
) -> Result<f64> {
    let size = |graph: &Laplacian| {
        if geometry.ignores_units() { 1.0 } else { graph.total_weight().sqrt() }
    };
    let [first, rival] = contenders.map(|graph| -> Result<f64> {
        let (a, b) = (query.seen_by(graph)?, graph.seen_by(query)?);
        let (x, y, shape) = (size(&a), size(&b), a.shape_distance(&b)?.max(32.0 * f64::EPSILON));
        Ok((x - y).hypot(x.sqrt() * y.sqrt() * shape).max(f64::MIN_POSITIVE))
    });
    // Where units count, a light query is drawn to the lightest graph, so the empty one is a rival.
    let minds_units = !geometry.ignores_units() && query.edge_count() > 0;
    let empty = if minds_units { size(query) } else { f64::MAX };
    Ok((rival?.min(empty).ln() - first?.ln()).clamp(0.0, GREATEST_LEAD))
}
