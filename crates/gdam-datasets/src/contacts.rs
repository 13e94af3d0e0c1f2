//! Graphs that join points which lie close together.

use gdam_core::{Error, Laplacian, Result};

use crate::{check_finite, invalid};

/// The rule for a contact graph. The default is the paper's, for Cα atoms in ångströms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contacts {
    /// Points at a distance d up to this are joined with weight exp(−(d / cutoff)²). By default 8.
    pub cutoff: f64,
    /// Whether each point is joined to the next with weight 1, however far. By default it is.
    pub chain: bool,
}

impl Default for Contacts {
    fn default() -> Self {
        Self { cutoff: 8.0, chain: true }
    }
}

/// The contact graph of `points` under the paper's rule: see [`Contacts`].
///
/// ```
/// let graph = gdam_datasets::contact_graph(&[[0.0; 3], [20.0, 0.0, 0.0], [0.0, 8.0, 0.0]])?;
/// assert_eq!((graph.weight(0, 1), graph.weight(0, 2)), (1.0, (-1.0f64).exp()));
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn contact_graph(points: &[[f64; 3]]) -> Result<Laplacian> {
    Contacts::default().graph(points)
}

/// The contact graph of a protein's resolved Cα atoms, given each one's place along the chain.
///
/// Node k is `points[k]`. The weights are those of [`contact_graph`], but nothing is bonded across
/// a gap: only a contact between neighbouring `positions` has weight 1.
///
/// ```
/// let points = [[0.0; 3], [3.8, 0.0, 0.0], [13.5, 0.0, 0.0]];
/// let graph = gdam_datasets::chain_graph(&points, &[0, 1, 5])?;
/// assert_eq!((graph.weight(0, 1), graph.weight(1, 2)), (1.0, 0.0));
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn chain_graph(points: &[[f64; 3]], positions: &[usize]) -> Result<Laplacian> {
    if positions.len() != points.len() {
        let (expected, found) = (points.len(), positions.len());
        return Err(Error::Length { what: "the list of positions", expected, found });
    }
    let mut edges = Contacts::default().contacts(points)?;
    let bonds = edges.iter_mut().filter(|(u, v, _)| positions[*u].abs_diff(positions[*v]) == 1);
    bonds.for_each(|(_, _, weight)| *weight = 1.0);
    Laplacian::from_edges(points.len(), edges)
}

impl Contacts {
    /// The graph whose node k is `points[k]`, in O(n log n + contacts).
    ///
    /// Fails on no points, a coordinate that is not finite, or a cutoff that is not above 0.
    pub fn graph(self, points: &[[f64; 3]]) -> Result<Laplacian> {
        let mut edges = self.contacts(points)?;
        if self.chain {
            edges.retain(|(u, v, _)| u.abs_diff(*v) > 1);
            edges.extend((1..points.len()).map(|v| (v - 1, v, 1.0)));
        }
        Laplacian::from_edges(points.len(), edges)
    }

    fn contacts(self, points: &[[f64; 3]]) -> Result<Vec<(usize, usize, f64)>> {
        if !(self.cutoff > 0.0 && self.cutoff.is_finite()) {
            return Err(invalid("the cutoff", self.cutoff, "finite and above 0"));
        }
        check_finite("a coordinate", points.as_flattened())?;
        let mut edges = Vec::new();
        for_nearby_pairs(points, self.cutoff, |u, v| {
            let gaps = [0, 1, 2].map(|axis| (points[u][axis] - points[v][axis]) / self.cutoff);
            let square: f64 = gaps.iter().map(|gap| gap * gap).sum();
            if square <= 1.0 {
                edges.push((u, v, (-square).exp()));
            }
        });
        Ok(edges)
    }
}

/// Visits once each pair of points in the same or touching cells of a grid.
fn for_nearby_pairs(points: &[[f64; 3]], reach: f64, mut visit: impl FnMut(usize, usize)) {
    // A little wider than the reach, so that rounding cannot put a contact two cells apart.
    let cell =
        |point: &[f64; 3]| point.map(|x| (x / reach / 1.001).floor().clamp(-1e12, 1e12) as i64);
    let mut sorted: Vec<([i64; 3], usize)> = points.iter().map(cell).zip(0..).collect();
    sorted.sort_unstable();
    for (place, &([x, y, z], u)) in sorted.iter().enumerate() {
        let later = &sorted[place + 1..];
        for (x, y) in [(x, y), (x, y + 1), (x + 1, y - 1), (x + 1, y), (x + 1, y + 1)] {
            let column = &later[later.partition_point(|other| other.0 < [x, y, z - 1])..];
            let touching = column.iter().take_while(|other| other.0 <= [x, y, z + 1]);
            touching.for_each(|&(_, v)| visit(u, v));
        }
    }
}
