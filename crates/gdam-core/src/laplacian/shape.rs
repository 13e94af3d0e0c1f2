//! A graph as the way its weight is shared out among the pairs of nodes.

use std::cmp::Ordering;

use super::{Laplacian, pair_key};
use crate::Result;

impl Laplacian {
    /// ‖x − y‖, where x and y hold the square root of each edge's share of the total weight.
    ///
    /// This is √2 times the Hellinger distance: 0 for graphs that differ only in their units, and
    /// √2 for graphs with no edge in common. It costs O(edges), and fails if the sizes differ.
    ///
    /// ```
    /// use gdam_core::Laplacian;
    ///
    /// let path = Laplacian::from_edges(3, [(0, 1, 1.0), (1, 2, 3.0)])?;
    /// assert_eq!(path.shape_distance(&path.scaled(4.0)?)?, 0.0);
    /// let first_edge = Laplacian::from_edges(3, [(0, 1, 1.0)])?;
    /// assert!((path.shape_distance(&first_edge)? - 1.0).abs() < 1e-12);
    /// # Ok::<(), gdam_core::Error>(())
    /// ```
    pub fn shape_distance(&self, other: &Self) -> Result<f64> {
        other.check_like(self.nodes, self.is_directed())?;
        let [mut own, mut others] = [self, other].map(|graph| {
            graph.pairs.iter().copied().map(pair_key).zip(graph.unit_roots()).peekable()
        });
        let mut square = 0.0;
        while let (Some(a), Some(b)) = (own.peek().copied(), others.peek().copied()) {
            let order = a.0.cmp(&b.0);
            let x = own.next_if(|_| order != Ordering::Greater).map_or(0.0, |edge| edge.1);
            let y = others.next_if(|_| order != Ordering::Less).map_or(0.0, |edge| edge.1);
            square += (x - y) * (x - y);
        }
        Ok(own.chain(others).fold(square, |sum, (_, root)| sum + root * root).sqrt())
    }

    /// The square root of each edge's share of the total weight, with its sign.
    pub(crate) fn unit_roots(&self) -> impl Iterator<Item = f64> {
        let shrink = self.total_weight.sqrt().recip();
        self.weights.iter().map(move |weight| weight.abs().sqrt().copysign(*weight) * shrink)
    }
}
