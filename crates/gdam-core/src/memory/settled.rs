//! A proof that the steps still to come cannot change which memory is nearest.
//!
//! If the state moves by m, no distance changes by more than m, and no exponent β d² by more than
//! e = 2 β D m, where D bounds the distances. The weights then change by at most e in all, which
//! moves the next state by at most e D. At a high temperature these moves shrink quickly.

use super::Index;
use crate::geometry::Found;
use crate::gibbs::{Weights, Width};
use crate::{Result, Solver};

/// Covers the error of the distances themselves.
const SLACK: f64 = 1e-8;

/// `found` is the search from `state`, which `next` and then `steps_left` more states follow.
pub(super) fn nearest_is_settled(
    index: Index,
    width: Width,
    found: &Found,
    [state, next]: [&Weights; 2],
    steps_left: usize,
) -> Result<bool> {
    let count = index.count();
    let [first, second, .., farthest] = found.neighbours[..] else { return Ok(false) };
    if next.shares.len() < count || steps_left == 0 || !found.is_metric {
        return Ok(false);
    }
    let room = (second.distance - first.distance) / 2.0 - SLACK * farthest.distance;
    let reach = farthest.distance + room;
    let growth = width.exponent(reach, 0.0) * 2.0;
    // The moves are at most m, m · growth, m · growth², …, and together they must fit the room.
    let terms = steps_left as f64 + 1.0;
    let largest_move = room * (1.0 - growth) / (1.0 - growth.powf(terms));

    // The move is a sum of nearly orthogonal parts. It is measured only if this estimate passes.
    let parts =
        found.neighbours.iter().map(|n| (next.of(n.index) - state.of(n.index)) * n.distance);
    if largest_move.is_nan() || parts.fold(0.0, f64::hypot) >= largest_move {
        return Ok(false);
    }
    let (from, to) = (index.mixture(&state.shares, 1.0)?, index.mixture(&next.shares, 1.0)?);
    let moved = from.watched_norm_of_difference(&to, Solver::Fast, index.view().progress)?;
    Ok(moved.value + moved.error < largest_move)
}
