//! States with unseen nodes, which are held against the memories' subgraphs on the others.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::search::State;
use super::{Found, Layout, Scaling, Searcher, row};
use crate::laplacian::Subset;
use crate::norm::Scaled;
use crate::{Graphs, Laplacian, Result, View};

/// From this many states with the same seen nodes, it pays to write cells for the subgraphs.
const WORTH_CELLS: usize = 4;

impl Searcher<'_> {
    pub fn around_any(&self, states: &[State]) -> Result<Vec<Found>> {
        let mut groups = BTreeMap::<&[u32], Vec<usize>>::new();
        for (place, state) in states.iter().enumerate() {
            groups.entry(state.graph.graph.unseen()).or_default().push(place);
        }
        let search = |(unseen, places): (&[u32], Vec<usize>)| {
            let states: Vec<_> = places.iter().map(|&place| states[place]).collect();
            let found = match unseen {
                [] => self.around_whole(&states)?,
                _ => self.around_partial(unseen, &states)?,
            };
            Ok(places.into_iter().zip(found).collect::<Vec<_>>())
        };
        let groups = Vec::from_iter(groups).into_par_iter().map(search);
        let mut found: Vec<_> = groups.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        found.sort_unstable_by_key(|found| found.0);
        Ok(found.into_iter().map(|found| found.1).collect())
    }

    /// It reads every memory once, to make rows of the subgraphs.
    fn around_partial(&self, unseen: &[u32], states: &[State]) -> Result<Vec<Found>> {
        let nodes = self.view.node_count();
        let seen: Vec<_> =
            (0..nodes).filter(|&u| unseen.binary_search(&(u as u32)).is_err()).collect();
        let graphs = Subgraphs {
            whole: self.view.graphs,
            subset: Subset::new(nodes, &seen)?,
            unseen: unseen.len(),
        };
        let view = View { graphs: &graphs, ..self.view };
        let layout = Layout::new(view, states.len() >= WORTH_CELLS)?;
        let mut rows = vec![0; view.labels.len() * layout.row_bytes()];
        row::write_all(&layout, self.scaling.geometry, view, 0..view.labels.len(), &mut rows)?;

        let parts = states.iter().map(|state| graphs.subset.induce(state.graph.graph));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let states = states.iter().zip(&parts);
        let states =
            states.map(|(state, graph)| State { graph: Scaled { graph, ..state.graph }, ..*state });
        let scaling = Scaling::new(view, self.scaling.geometry);
        let searcher = Searcher { view, runs: vec![(0, &rows)], layout: &layout, scaling, ..*self };
        let found = searcher.around_whole(&states.collect::<Vec<_>>())?;
        Ok(found.into_iter().map(|found| Found { is_metric: false, ..found }).collect())
    }
}

struct Subgraphs<'a> {
    whole: &'a dyn Graphs,
    subset: Subset,
    unseen: usize,
}

impl Graphs for Subgraphs<'_> {
    fn node_count(&self) -> usize {
        self.whole.node_count() - self.unseen
    }

    fn live_node_count(&self) -> usize {
        self.whole.live_node_count().saturating_sub(self.unseen)
    }

    fn is_directed(&self) -> bool {
        self.whole.is_directed()
    }

    fn graph(&self, index: usize) -> Result<Cow<'_, Laplacian>> {
        self.subset.induce(&*self.whole.graph(index)?).map(Cow::Owned)
    }
}
