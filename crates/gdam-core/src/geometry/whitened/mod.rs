//! The [whitened](crate::Geometry::Whitened) geometry: three views of a graph, blended by how
//! intact the query is.

#![allow(dead_code)]

mod edges;
mod kept;
mod robust;
mod sharp;
mod square;
mod table;

use self::edges::Catalogue;
use self::kept::Kept;
use self::robust::{Overlaps, Robust};
use self::sharp::Sharp;
use crate::{Laplacian, Result};

/// The most graphs that a memory under [`Geometry::Whitened`](crate::Geometry::Whitened) holds.
///
/// Its fit takes O(N³) time and keeps up to three N × N matrices, which at this size is 600 MB.
pub const MAX_WHITENED_MEMORIES: usize = 5_000;

/// How many vectors are multiplied by a table together.
pub(crate) const BATCH: usize = 32;

/// The sharp view's share of a squared distance, for a query that is fully intact.
const SHARP_SHARE: f64 = 0.9;

/// Cosines cannot resolve graphs whose roots are closer than this, so such graphs are compared
/// edge by edge. Every other distance is at least this.
const NEAR: f64 = 1e-5;

/// Roots that differ by no more than this differ by rounding, as those of a rescaled copy do.
pub(crate) const ROUNDING: f64 = 1e-14;

/// What the whitened geometry learns from the memories.
pub(crate) struct Whitened {
    catalogue: Catalogue,
    robust: Robust,
    sharp: Sharp,
    kept: Kept,
}

impl Whitened {
    /// There must be at least one graph, and a label for each.
    pub fn new(graphs: &[Laplacian], labels: &[usize]) -> Result<Self> {
        let (catalogue, roots) = Catalogue::new(graphs);
        let (sharp, robust) = rayon::join(
            || Sharp::new(catalogue.len(), &roots, labels),
            || Robust::new(catalogue.len(), &roots),
        );
        Ok(Self { catalogue, robust, sharp: sharp?, kept: Kept::new(&roots) })
    }

    /// For each query, its distance to each of `graphs`, which must be the ones fitted.
    pub fn distances(&self, graphs: &[Laplacian], queries: &[Laplacian]) -> Vec<Result<Vec<f64>>> {
        let (roots, untrimmed): (Vec<_>, Vec<_>) =
            queries.iter().map(|query| self.catalogue.trimmed_roots(query)).unzip();
        let views = self.robust.overlaps(&roots).into_iter().zip(self.sharp.of_queries(&roots));
        let misfits = self.kept.misfits(&self.robust.table, &roots);
        let measure = |(query, (overlaps, sharp)): (usize, (Overlaps, _))| {
            let robust = self.robust.cosines(&overlaps);
            let likeliest = (0..robust.len()).max_by(|&a, &b| robust[a].total_cmp(&robust[b]));
            let size = self.robust.relative_size(&overlaps, likeliest.unwrap_or(0));
            let mut squares = blend(&robust, sharp, size.min(size.recip()), untrimmed[query]);
            kept::weigh(&mut squares, &misfits[query], size * size);
            let mut distances = roots_of(squares);
            let near = self.robust.within(NEAR, &overlaps);
            resolve(&mut distances, &near, graphs, &queries[query])?;
            // A true copy comes ahead of those that equal it only to within rounding.
            let (copies, others): (Vec<_>, Vec<_>) =
                near.into_iter().partition(|&index| graphs[index] == queries[query]);
            for index in others.into_iter().filter(|_| !copies.is_empty()) {
                distances[index] = distances[index].max(f64::EPSILON);
            }
            Ok(distances)
        };
        views.enumerate().map(measure).collect()
    }

    /// The distances from a mixture of the memories, which is formed within each view.
    /// `as_graph` is called only if it must tell near-duplicates apart.
    pub fn distances_of_mixture(
        &self,
        graphs: &[Laplacian],
        shares: &[(usize, f64)],
        as_graph: impl FnOnce() -> Result<Laplacian>,
    ) -> Result<Vec<f64>> {
        let overlaps =
            self.robust.overlaps_of_mixture(shares, |memory| self.catalogue.roots(&graphs[memory]));
        let sharp = self.sharp.of_mixture(shares);
        let mut distances = roots_of(blend(&self.robust.cosines(&overlaps), sharp, 1.0, 1.0));
        match (shares, &self.robust.within(NEAR, &overlaps)[..]) {
            (&[(only, _)], [] | [_]) => distances[only] = 0.0,
            (&[(only, _)], near) => resolve(&mut distances, near, graphs, &graphs[only])?,
            (_, [] | [_]) => {}
            (_, near) => resolve(&mut distances, near, graphs, &as_graph()?)?,
        }
        Ok(distances)
    }
}

/// 2 − 2 cos for the blend of the views' cosines, less what trimming took from the query.
fn blend(robust: &[f64], mut sharp: Vec<f64>, intactness: f64, untrimmed: f64) -> Vec<f64> {
    let share = SHARP_SHARE * intactness;
    for (value, robust) in sharp.iter_mut().zip(robust) {
        *value = 2.0 - 2.0 * untrimmed * ((1.0 - share) * robust + share * (1.0 - *value));
    }
    sharp
}

fn roots_of(squares: Vec<f64>) -> Vec<f64> {
    squares.into_iter().map(|square| square.max(NEAR * NEAR).sqrt()).collect()
}

/// Measures the distances of the `near` memories from `state` edge by edge.
fn resolve(
    distances: &mut [f64],
    near: &[usize],
    graphs: &[Laplacian],
    state: &Laplacian,
) -> Result<()> {
    for &index in near {
        match state.shape_distance(&graphs[index])? {
            ..=ROUNDING => distances[index] = 0.0,
            gap @ ..NEAR => distances[index] = gap,
            _ => {}
        }
    }
    Ok(())
}

pub(super) const WHITENED: super::Definition = super::Definition {
    name: "whitened",
    version: 0,
    is_operator_norm: false,
    ignores_units: true,
    learns: true,
    starts_at_nearest: true,
    fit: super::adaptor::fit::<Whitened>,
    restore: super::adaptor::restore::<Whitened>,
};

impl super::adaptor::Plain for Whitened {
    fn build(graphs: &[Laplacian], labels: &[usize], _: crate::Geometry) -> Result<Self> {
        Self::new(graphs, labels)
    }

    fn measure(
        &self,
        graphs: &[Laplacian],
        query: &Laplacian,
        _: crate::Geometry,
        _: super::Need,
        _: crate::Solver,
    ) -> Result<Vec<super::Neighbour>> {
        let all = self.distances(graphs, std::slice::from_ref(query)).swap_remove(0)?;
        Ok(all
            .into_iter()
            .enumerate()
            .map(|(index, distance)| super::Neighbour { index, distance })
            .collect())
    }
}
