//! How unusual a graph is among the stored ones.

use gdam_core::{Laplacian, Result, View};
use rayon::prelude::*;

use super::block::{BLOCK, Block, Sums, Table};
use super::changes::{Changes, changes};
use super::layout::{Census, Layout, Part};
use super::statistics::{greatest, mean, median, sample};
use super::{by_unseen, stored};

/// A score is the mean difference from this many nearest graphs, so one odd graph in the store
/// does not excuse the next.
pub(super) const NEIGHBOURS: usize = 3;

/// The most stored graphs that are scored to place a query among them.
const REFERENCES: usize = 1_000;

/// Scores this close are equal but for rounding.
const TIE: f64 = 1e-7;

/// How unusual one query is.
#[derive(Debug, Clone, PartialEq)]
pub struct Check {
    /// From 0, for a graph equal to its three nearest, to 1, for one with no edges.
    pub score: f64,
    /// The per cent of the stored graphs that score lower, each without itself. `None` if there
    /// is only one.
    pub percentile: Option<f64>,
    /// The stored graph that differs least.
    pub nearest: usize,
    /// The query's total weight over the stored graphs' median. `None` if that is zero.
    pub weight_ratio: Option<f64>,
    /// From the nearest graph to the query.
    pub changes: Changes,
}

/// Scores each query by its mean difference from the three nearest stored graphs.
///
/// The difference of two weight vectors is the mean of ‖a − b‖₁ / (‖a‖₁ + ‖b‖₁), which sees many
/// small changes; the same in ‖·‖₂, which sees one large change; and |‖a‖₁ − ‖b‖₁| / (‖a‖₁ + ‖b‖₁),
/// which sees a change of volume. Without the denominators, a graph that has lost most of its
/// weight would be nearer to the others than they are to each other.
///
/// A query may have more nodes than the store. If it has unseen ones, it and the stored graphs are
/// all scored on the rest. Each query, and up to 1,000 stored graphs, meet every stored graph once.
///
/// ```
/// use gdam_core::{Laplacian, View};
///
/// let day = |weight| Laplacian::from_edges(3, [(0, 1, weight), (1, 2, 9.0)]);
/// let days = vec![day(20.0)?, day(21.0)?, day(22.0)?, day(23.0)?];
/// let checks = gdam_eval::inspection::check(View::new(&days, &[0; 4]), &[&day(2.0)?])?;
/// assert_eq!((checks[0].percentile, checks[0].nearest), (Some(100.0), 0));
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn check(view: View, queries: &[&Laplacian]) -> Result<Vec<Check>> {
    let stored = stored(view)?;
    let (census, references) = (Census::new(view, &stored)?, sample(&stored, REFERENCES));
    by_unseen(view, queries, |unseen, queries| {
        let scorer = Scorer { view, stored: &stored, layout: census.layout(Part::seen(unseen)) };
        let room = scorer.layout.room_for(REFERENCES);
        let passes = references.len().div_ceil(room) + queries.len().div_ceil(room);
        view.progress.expect(passes * stored.len());
        let mut usual = Vec::new();
        for some in references.chunks(room) {
            usual.extend(scorer.score(&Table::of_stored(&scorer.layout, view, some)?, some)?);
        }
        let mut scored = Vec::new();
        for some in queries.chunks(room) {
            scored.extend(scorer.score(&Table::new(&scorer.layout, some)?, &[])?);
        }
        let usual_weight = median(usual.iter().map(|usual| usual.weight));
        let place = |(query, own): (&&Laplacian, Scored)| {
            let lower = usual.iter().filter(|usual| usual.score < own.score - TIE).count();
            Ok(Check {
                score: own.score,
                percentile: (stored.len() > 1).then(|| 100.0 * lower as f64 / usual.len() as f64),
                nearest: own.nearest,
                weight_ratio: Some(own.weight / usual_weight).filter(|ratio| ratio.is_finite()),
                changes: changes(&*view.graph(own.nearest)?, query)?,
            })
        };
        queries.par_iter().zip(scored).map(place).collect()
    })
}

/// The difference of two graphs, from ‖a − b‖₁ and a · b.
pub(super) fn difference(a: &Sums, b: &Sums, gap: f64, product: f64) -> f64 {
    let total = a.magnitudes + b.magnitudes;
    if total == 0.0 {
        return 0.0;
    }
    // The L1 distance bounds the Euclidean one, and has less rounding where both are near zero.
    let gap = gap.max(0.0);
    let euclidean = a.euclidean(b, product).min(gap) / (a.squares.sqrt() + b.squares.sqrt());
    // `min` also takes the NaN of weights whose squares are out of range.
    (((gap + (a.magnitudes - b.magnitudes).abs()) / total + euclidean) / 3.0).min(1.0)
}

struct Scored {
    score: f64,
    nearest: usize,
    weight: f64,
}

struct Scorer<'a> {
    view: View<'a>,
    stored: &'a [usize],
    layout: Layout,
}

/// Differences from stored graphs, with their indices, the least first.
type Nearest = Vec<(f64, usize)>;

impl Scorer<'_> {
    /// `own` has the index of each graph that is itself stored.
    fn score(&self, graphs: &Table, own: &[usize]) -> Result<Vec<Scored>> {
        // As many for a query as a stored graph can have.
        let count = NEIGHBOURS.min(self.stored.len() - 1).max(1);
        let least =
            |a: Nearest, b: Nearest| greatest(count, a.into_iter().chain(b), |near| -near.0);
        let within = |indices: &[usize]| -> Result<Vec<Nearest>> {
            let stored = Block::new(&self.layout, indices.iter().map(|&at| self.view.graph(at)))?;
            let mut nearest = Vec::new();
            for block in &graphs.0 {
                self.view.progress.check()?;
                let (gaps, products) = (stored.gaps(block), stored.products(block));
                for (b, sums) in block.sums.iter().enumerate() {
                    let itself = own.get(nearest.len());
                    let others = indices.iter().enumerate().filter(|(_, at)| Some(*at) != itself);
                    let differences = others.map(|(a, &at)| {
                        (difference(&stored.sums[a], sums, gaps[(a, b)], products[(a, b)]), at)
                    });
                    nearest.push(greatest(count, differences, |near| -near.0));
                }
            }
            self.view.progress.advance(indices.len()).map(|()| nearest)
        };
        let join =
            |a: Vec<Nearest>, b| Ok(a.into_iter().zip(b).map(|(a, b)| least(a, b)).collect());
        let nearest = self.stored.par_chunks(BLOCK).map(within).try_reduce_with(join);
        let scored = |(nearest, sums): (Nearest, Sums)| Scored {
            score: mean(nearest.iter().map(|near| near.0)),
            nearest: nearest.first().map_or(self.stored[0], |near| near.1),
            weight: sums.magnitudes,
        };
        Ok(nearest.transpose()?.into_iter().flatten().zip(graphs.sums()).map(scored).collect())
    }
}
