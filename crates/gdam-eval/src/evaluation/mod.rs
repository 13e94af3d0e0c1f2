//! How well a store recalls under each geometry, and how far its verdicts can be trusted.

mod folds;
mod matrix;
mod probes;
mod replies;
mod scores;
mod tally;
mod workload;

use gdam_core::{Calibration, FalseAccept, Geometry, Index, Result};

pub use self::matrix::DistanceMatrix;
pub use self::probes::{AMOUNTS, Probe, QuerySource, Trials};
use self::replies::Replies;
pub use self::replies::Reply;
pub use self::scores::{CorruptionCurve, Scores};
pub use self::tally::{Promise, RocPoint, Tally};
use self::workload::Workload;
use crate::Matcher;

/// What [`evaluate`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Measured {
    /// The figures.
    pub scores: Scores,
    /// How the store's own geometry answered each query, in order.
    pub replies: Vec<Reply>,
    /// How it answered the strangers, and the queries that were asked again as strangers.
    pub strangers: Vec<Reply>,
}

/// Measures accuracy, wrong matches and accepted strangers under every geometry, beside Pearson's
/// correlation and, on signed graphs, the tangent space.
///
/// A query whose label is stored is asked again as a stranger, with that label taken out. Whatever
/// is taken out has no part in the fit or the calibration that answers for it. Work beyond that of
/// the given queries is bounded by seeded sampling, which the notes of the scores tell of.
///
/// ```
/// use gdam_core::{Calibration, FalseAccept, Geometry, Laplacian, Memory};
/// use gdam_eval::{Trials, evaluate};
///
/// let star = |hub: usize, weight: f64| {
///     Laplacian::from_edges(6, (0..6).map(|leaf| (hub, leaf, weight + leaf as f64)))
/// };
/// let graphs = [star(0, 8.0)?, star(0, 9.0)?, star(1, 8.0)?, star(1, 9.0)?];
/// let memory = Memory::with_labels(graphs, vec![0, 0, 1, 1], Geometry::Spectral)?;
/// let index = memory.prepare()?;
///
/// let calibration = Calibration::new(&index)?;
/// let scores = evaluate(&index, &calibration, Trials::LeaveOneOut, FalseAccept::default())?.scores;
/// assert_eq!((scores.correct, scores.total), (4, 4));
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn evaluate(
    index: &Index,
    calibration: &Calibration,
    trials: Trials,
    rate: FalseAccept,
) -> Result<Measured> {
    let view = index.view();
    let workload = Workload::new(index)?;
    let mut notes = Vec::new();
    let probes = trials.probes(view, &workload, &mut notes)?;
    let own = match trials {
        Trials::LeaveOneOut => folds::of_graphs(&probes, &workload, &mut notes),
        _ => folds::nothing_out(&probes),
    };
    let strangers = folds::of_labels(index, &probes, &workload, &mut notes);
    notes.extend(calibration.too_small_for(rate).map(|too_small| too_small.to_string()));

    let mut firsts = Vec::new();
    let mut by_geometry = Vec::new();
    for geometry in Geometry::ALL {
        let stored = (geometry == index.geometry()).then_some((index, calibration));
        let replies = Replies::new(view, geometry, stored, &probes, [&own, &strangers], rate)?;
        firsts.push((geometry.into(), replies.own.iter().map(|reply| reply.first.index).collect()));
        by_geometry.push((geometry, replies));
    }
    for baseline in workload.baselines(&mut notes) {
        firsts.push((baseline, replies::first_matches(baseline, view, &probes, &own)?));
    }

    let answers = scores::Answers { labels: view.labels, probes: &probes, firsts };
    let tallies =
        by_geometry.iter().map(|(geometry, replies)| (*geometry, Tally::new(replies, rate)));
    let scores = answers.scores(trials.source(), index.geometry(), tallies.collect(), rate, notes);
    let own = by_geometry.into_iter().find(|(geometry, _)| *geometry == index.geometry());
    let Replies { own: replies, strangers } = own.map(|own| own.1).unwrap_or_default();
    Ok(Measured { scores, replies, strangers })
}

/// Each method's first match for each probe.
type Firsts = Vec<(Matcher, Vec<usize>)>;
