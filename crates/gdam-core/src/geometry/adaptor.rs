//! Runs the searches that need all graphs in memory behind [`Model`].
#![allow(dead_code)]

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::{Found, Model, Need, Neighbour, Stored};
use crate::{Bytes, Geometry, Laplacian, Result, Solver, View};

/// A search over a plain list of undirected graphs.
pub(super) trait Plain: Send + Sync + Sized + 'static {
    fn build(graphs: &[Laplacian], labels: &[usize], geometry: Geometry) -> Result<Self>;
    fn measure(
        &self,
        graphs: &[Laplacian],
        query: &Laplacian,
        geometry: Geometry,
        need: Need,
        solver: Solver,
    ) -> Result<Vec<Neighbour>>;
}

struct Built<P> {
    key: (Vec<usize>, Vec<u32>, usize),
    places: Vec<usize>,
    labels: Vec<usize>,
    graphs: Vec<Laplacian>,
    plain: P,
}

struct Adaptor<P> {
    geometry: Geometry,
    typical: f64,
    last: Mutex<Option<Arc<Built<P>>>>,
}

pub(super) fn fit<P: Plain>(view: View, geometry: Geometry) -> Result<Box<dyn Model>> {
    let mut model = Adaptor::<P> { geometry, typical: 1.0, last: Mutex::new(None) };
    let built = model.built(view, &[])?;
    model.typical = super::scale::typical_distance(built.graphs.len(), |pairs| {
        let one = |&(i, j): &(usize, usize)| {
            if geometry.is_operator_norm() {
                let scaled = |g: &Laplacian| g.scaled(geometry.scale_of(g)?);
                return Ok(scaled(&built.graphs[i])?
                    .norm_of_difference(&scaled(&built.graphs[j])?, Solver::Fast)?
                    .value);
            }
            Ok(std::f64::consts::SQRT_2)
        };
        pairs.par_iter().map(one).collect()
    })?;
    Ok(Box::new(model))
}

pub(super) fn restore<P: Plain>(bytes: Bytes, geometry: Geometry) -> Option<Box<dyn Model>> {
    let typical = f64::from_le_bytes(bytes[..].try_into().ok()?);
    Some(Box::new(Adaptor::<P> { geometry, typical, last: Mutex::new(None) }))
}

impl<P: Plain> Adaptor<P> {
    fn plain(&self, graph: &Laplacian, unseen: &[u32]) -> Result<Laplacian> {
        let seen: Vec<_> =
            (0..graph.node_count()).filter(|&u| !unseen.contains(&(u as u32))).collect();
        let graph = if unseen.is_empty() {
            graph.cover()?.into_owned()
        } else {
            graph.induced(&seen)?.cover()?.into_owned()
        };
        if graph.is_signed() && self.geometry.learns() {
            let n = graph.node_count();
            return Laplacian::from_edges(
                n,
                graph.edges().map(|(u, v, w)| {
                    (u, v, (w / graph.total_weight() * (n * n) as f64 / 8.0).exp())
                }),
            );
        }
        Ok(graph)
    }

    fn built(&self, view: View, unseen: &[u32]) -> Result<Arc<Built<P>>> {
        let key = (view.labels.to_vec(), unseen.to_vec(), view.node_count());
        if let Some(built) = self.last.lock().unwrap().clone().filter(|built| built.key == key) {
            return Ok(built);
        }
        let places: Vec<_> = view.visible().collect();
        let labels: Vec<_> = places.iter().map(|&index| view.labels[index]).collect();
        let graphs = places.iter().map(|&index| self.plain(&*view.graph(index)?, unseen));
        let graphs = graphs.collect::<Result<Vec<_>>>()?;
        let plain = P::build(&graphs, &labels, self.geometry)?;
        let built = Arc::new(Built { key, places, labels, graphs, plain });
        *self.last.lock().unwrap() = Some(built.clone());
        Ok(built)
    }

    fn one(&self, view: View, query: &Laplacian, need: Need, solver: Solver) -> Result<Found> {
        let built = self.built(view, query.unseen())?;
        let inner = Need { rival: need.rival.map(|_| &built.labels[..]), ..need };
        let query = self.plain(query, query.unseen())?;
        let mut all = built.plain.measure(&built.graphs, &query, self.geometry, inner, solver)?;
        all.iter_mut().for_each(|neighbour| neighbour.index = built.places[neighbour.index]);
        let weight =
            |index| built.graphs[built.places.binary_search(&index).unwrap()].total_weight();
        Ok(need.select(all, |index| (weight(index) - query.total_weight()).abs()))
    }
}

impl<P: Plain> Model for Adaptor<P> {
    fn to_bytes(&self) -> Vec<u8> {
        self.typical.to_le_bytes().to_vec()
    }

    fn typical_distance(&self) -> f64 {
        self.typical
    }

    fn row_bytes(&self) -> usize {
        0
    }

    fn write_rows(&self, _: View, _: Range<usize>, _: &mut [u8]) -> Result<()> {
        Ok(())
    }

    fn around(
        &self,
        stored: Stored,
        queries: &[&Laplacian],
        need: Need,
        solver: Solver,
    ) -> Result<Vec<Found>> {
        queries.first().map(|query| self.built(stored.view, query.unseen())).transpose()?;
        queries.par_iter().map(|query| self.one(stored.view, query, need, solver)).collect()
    }

    fn around_mixture(
        &self,
        stored: Stored,
        shares: &[(usize, f64)],
        need: Need,
        solver: Solver,
    ) -> Result<Found> {
        let state = match *shares {
            [(only, _)] => stored.view.graph(only)?.into_owned(),
            _ => stored.mixture(self.geometry, shares, 1.0)?,
        };
        self.one(stored.view, &state, need, solver)
    }

    fn pairwise(&self, stored: Stored, chosen: &[usize]) -> Result<Vec<f64>> {
        let own = |index| if chosen.contains(&index) { index } else { crate::HIDDEN };
        let labels: Vec<_> = (0..stored.view.labels.len()).map(own).collect();
        let view = View { labels: &labels, ..stored.view };
        let mut table = Vec::new();
        for &row in chosen {
            let found =
                self.one(view, &*view.graph(row)?, Need::within(f64::INFINITY), Solver::Fast)?;
            table.extend(chosen.iter().map(|&at| {
                found.neighbours.iter().find(|n| n.index == at).map_or(0.0, |n| n.distance)
            }));
        }
        Ok(table)
    }

    fn resolution(&self, graph: &Laplacian) -> Result<f64> {
        Ok(match self.geometry.learns() {
            true => 1e-14,
            false => {
                32.0 * f64::EPSILON
                    * self.geometry.scale_of(graph)?
                    * crate::eigen::largest_magnitude(&graph.degrees())
            }
        })
    }
}
