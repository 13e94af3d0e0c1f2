//! The geometries whose distance is an operator norm.

mod bits;
mod cascade;
mod column;
mod degrees;
mod incident;
mod index;
mod leaders;
mod probe;
#[cfg(test)]
mod tests;

pub(super) use self::index::OperatorIndex;
use super::{Definition, Need, Neighbour, adaptor};

/// A bound that subtracts whole products with two graphs is off by at most this share of the
/// heavier one's weight.
const ROUNDING: f64 = 1e-12;

pub(super) const PAPER: Definition = Definition {
    name: "paper",
    version: 1,
    is_operator_norm: true,
    ignores_units: false,
    learns: false,
    starts_at_nearest: false,
    fit: adaptor::fit::<OperatorIndex>,
    restore: adaptor::restore::<OperatorIndex>,
};

pub(super) const SPECTRAL: Definition =
    Definition { name: "spectral", ignores_units: true, ..PAPER };

impl adaptor::Plain for OperatorIndex {
    fn build(
        graphs: &[crate::Laplacian],
        _: &[usize],
        geometry: crate::Geometry,
    ) -> crate::Result<Self> {
        Ok(Self::new(
            graphs,
            graphs.iter().map(|g| geometry.scale_of(g)).collect::<Result<_, _>>()?,
        ))
    }

    fn measure(
        &self,
        graphs: &[crate::Laplacian],
        query: &crate::Laplacian,
        geometry: crate::Geometry,
        need: Need,
        solver: crate::Solver,
    ) -> crate::Result<Vec<Neighbour>> {
        let state = crate::norm::Scaled { graph: query, scale: geometry.scale_of(query)? };
        let measured = self.measure(graphs, state, None, need, solver)?;
        Ok(measured
            .into_iter()
            .map(|(index, norm)| Neighbour { index, distance: norm.value })
            .collect())
    }
}
