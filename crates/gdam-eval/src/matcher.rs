//! Every way to name the stored graph behind a query, asked in one way.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;

use gdam_core::{Error, Fit, Geometry, Index, Laplacian, Progress, Result, Rows, Solver, View};
use rayon::prelude::*;

use crate::tangent::Tangent;
use crate::{Baseline, BaselineIndex, Estimate, Trial, seen_nodes};

/// One of gdam's geometries, or a usual method to set beside them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Matcher {
    /// The nearest graph under a geometry.
    Geometry(Geometry),
    /// The nearest graph under a distance between vectors of weights.
    Baseline(Baseline),
    /// For correlation matrices: Pearson's correlation in the tangent space at the log-Euclidean
    /// mean of the stored ones, with 0.1 added to each diagonal. It costs O(n³) a graph, and fails
    /// on directed graphs.
    Tangent,
}

impl From<Geometry> for Matcher {
    fn from(geometry: Geometry) -> Self {
        Self::Geometry(geometry)
    }
}

impl From<Baseline> for Matcher {
    fn from(baseline: Baseline) -> Self {
        Self::Baseline(baseline)
    }
}

impl Matcher {
    /// That of the geometry or the baseline, or `tangent`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Geometry(geometry) => geometry.name(),
            Self::Baseline(baseline) => baseline.name(),
            Self::Tangent => "tangent",
        }
    }

    /// For each query, the nearest visible graph. Whatever is fitted sees no hidden one.
    ///
    /// A usual method compares a partial query on the nodes that it has seen, and is prepared
    /// again for each set of them.
    pub fn first_matches(
        self,
        view: View,
        queries: &[impl Borrow<Laplacian> + Sync],
    ) -> Result<Vec<usize>> {
        if let Self::Geometry(geometry) = self {
            let fit = Fit::new(view, geometry)?;
            let rows = Rows::new(view, &fit)?;
            let found = Index::new(view, &fit, &rows)?.nearest_many(queries, 1, Solver::Fast)?;
            return Ok(found.iter().map(|nearest| nearest[0].index).collect());
        }
        let visible: Vec<usize> = view.visible().collect();
        let mut alike: BTreeMap<&[u32], Vec<usize>> = BTreeMap::new();
        for (number, query) in queries.iter().enumerate() {
            alike.entry(query.borrow().unseen()).or_default().push(number);
        }
        let mut firsts = vec![0; queries.len()];
        view.progress.expect(queries.len());
        for (unseen, numbers) in alike {
            let seen = (!unseen.is_empty()).then(|| seen_nodes(queries[numbers[0]].borrow()));
            let stored = visible.par_iter().map(|&at| part(view.graph(at)?, seen.as_deref()));
            let asked = numbers
                .iter()
                .map(|&at| part(Cow::Borrowed(queries[at].borrow()), seen.as_deref()));
            let (stored, asked) = (stored.collect::<Result<_>>()?, asked.collect::<Result<_>>()?);
            for (at, first) in numbers.iter().zip(self.compare(stored, asked, view.progress)?) {
                firsts[*at] = visible[first];
            }
        }
        Ok(firsts)
    }

    /// The mean over `trials` of the share of queries that find their own memory.
    pub fn accuracy(self, trials: &[Trial]) -> Result<Estimate> {
        let predict = |trial: &Trial| {
            let labels: Vec<usize> = (0..trial.memories.len()).collect();
            self.first_matches(View::new(&trial.memories, &labels), &trial.queries)
        };
        Ok(Estimate::of_predictions(&trials.par_iter().map(predict).collect::<Result<Vec<_>>>()?))
    }

    fn compare<'a>(
        self,
        mut stored: Vec<Cow<'a, Laplacian>>,
        mut asked: Vec<Cow<'a, Laplacian>>,
        progress: &Progress,
    ) -> Result<Vec<usize>> {
        stored.first().ok_or(Error::NoMemories)?;
        let baseline = if let Self::Baseline(baseline) = self {
            baseline
        } else {
            let tangent =
                Tangent::new(&stored.iter().map(|graph| &**graph).collect::<Vec<_>>(), progress)?;
            stored.par_iter_mut().chain(&mut asked).try_for_each(|graph| {
                *graph = Cow::Owned(tangent.embed(graph)?);
                progress.check()
            })?;
            Baseline::Pearson
        };
        let index = BaselineIndex::new(baseline, stored.iter().map(|graph| &**graph))?;
        drop(stored);
        asked
            .par_iter()
            .map(|query| Ok(progress.advance(1).and(index.nearest(query))?.index))
            .collect()
    }
}

fn part<'a>(graph: Cow<'a, Laplacian>, seen: Option<&[usize]>) -> Result<Cow<'a, Laplacian>> {
    match seen {
        Some(seen) if !seen.is_empty() => graph.induced(seen).map(Cow::Owned),
        _ => Ok(graph),
    }
}
