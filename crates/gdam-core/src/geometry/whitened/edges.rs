//! The pairs of nodes that the memories use, and what weight is plausible on each.

use foldhash::HashMap;

use super::table::Terms;
use crate::Laplacian;
use crate::laplacian::pair_key;

/// A graph as the square roots of its weights: a vector of length 1, or 0 if it is empty.
pub(super) struct Roots<'a> {
    pub graph: &'a Laplacian,
    /// One for each edge.
    pub values: Vec<f64>,
    /// Each edge's place in the [`Catalogue`], or `UNLISTED`.
    places: Vec<u32>,
}

const UNLISTED: u32 = u32::MAX;

impl<'a> Roots<'a> {
    fn new(graph: &'a Laplacian, place: impl FnMut(u64) -> u32) -> Self {
        let places = graph.pairs().iter().copied().map(pair_key).map(place).collect();
        Self { graph, values: graph.unit_roots().collect(), places }
    }

    /// Σ w², for the weights w that add up to 1.
    pub fn squared_weights(&self) -> f64 {
        self.values.iter().map(|root| root.powi(4)).sum()
    }

    /// One value for each edge, as a vector over the catalogue.
    pub fn terms(&self, values: &[f64]) -> Terms {
        let mut terms = Vec::with_capacity(values.len());
        terms.extend(self.listed(values).map(|(place, value)| (place as u32, value)));
        terms
    }

    fn listed(&self, values: &[f64]) -> impl Iterator<Item = (usize, f64)> {
        let all = self.places.iter().zip(values);
        all.filter(|(place, _)| **place != UNLISTED).map(|(&place, &value)| (place as usize, value))
    }
}

/// Every pair of nodes that has an edge in some memory.
pub(super) struct Catalogue {
    places: HashMap<u64, u32>,
    pairs: Vec<Pair>,
    /// The median of the memories' levelled roots. No ceiling is lower.
    lowest_ceiling: f64,
}

/// The memories' roots on one pair of nodes.
#[derive(Clone, Copy, Default)]
struct Pair {
    sum: f64,
    /// Over the memories that have the edge.
    mean: f64,
    /// The largest, once each memory is divided by its [level](Catalogue::level).
    ceiling: f64,
}

impl Catalogue {
    /// The catalogue of `graphs`, and their roots.
    pub fn new(graphs: &[Laplacian]) -> (Self, Vec<Roots<'_>>) {
        let mut places = HashMap::default();
        let mut list = |key| {
            let next = places.len() as u32;
            *places.entry(key).or_insert(next)
        };
        let roots: Vec<_> = graphs.iter().map(|graph| Roots::new(graph, &mut list)).collect();

        let mut totals = vec![(0.0, 0.0); places.len()];
        for memory in &roots {
            for (place, value) in memory.listed(&memory.values) {
                totals[place] = (totals[place].0 + value, totals[place].1 + 1.0);
            }
        }
        let pair = |(sum, count): (f64, f64)| Pair { sum, mean: sum / count, ceiling: 0.0 };
        let pairs = totals.into_iter().map(pair).collect();
        let mut catalogue = Self { places, pairs, lowest_ceiling: 0.0 };

        let mut levelled = Vec::with_capacity(graphs.iter().map(Laplacian::edge_count).sum());
        for memory in &roots {
            let Some(level) = catalogue.level(memory) else { continue };
            for (place, value) in memory.listed(&memory.values) {
                let pair = &mut catalogue.pairs[place];
                pair.ceiling = pair.ceiling.max(value / level);
                levelled.push(value / level);
            }
        }
        if let middle @ 1.. = levelled.len() / 2 {
            catalogue.lowest_ceiling = *levelled.select_nth_unstable_by(middle, f64::total_cmp).1;
        }
        (catalogue, roots)
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    pub fn roots<'a>(&self, graph: &'a Laplacian) -> Roots<'a> {
        Roots::new(graph, |key| self.places.get(&key).map_or(UNLISTED, |&at| at))
    }

    /// The roots of a query, each lowered to the most that any memory has there, so that a few
    /// heavy false edges cannot decide the match. A stored graph is left as it is.
    ///
    /// Also returns the cosine between the roots before and after.
    pub fn trimmed_roots<'a>(&self, query: &'a Laplacian) -> (Roots<'a>, f64) {
        let mut roots = self.roots(query);
        let Some(level) = self.level(&roots) else { return (roots, 1.0) };
        let (mut product, mut square, mut trimmed) = (0.0, 0.0, false);
        for (value, &place) in roots.values.iter_mut().zip(&roots.places) {
            let highest = self.pairs.get(place as usize).map_or(0.0, |pair| pair.ceiling);
            let (before, ceiling) = (*value, highest.max(self.lowest_ceiling));
            if before / level > ceiling {
                (*value, trimmed) = (ceiling * level, true);
            }
            product += before * *value;
            square += *value * *value;
        }
        if !trimmed {
            return (roots, 1.0);
        }
        let shrink = super::square::inverse_length(square);
        roots.values.iter_mut().for_each(|value| *value *= shrink);
        (roots, product * shrink)
    }

    /// How large a graph's roots are beside the memories' on the same pairs, if it shares any.
    /// Heavy, common pairs count most, so missing and stray edges hardly move it.
    fn level(&self, roots: &Roots) -> Option<f64> {
        let (mut own, mut usual) = (0.0, 0.0);
        for (place, value) in roots.listed(&roots.values) {
            let Pair { sum, mean, .. } = self.pairs[place];
            own += sum * value;
            usual += sum * mean;
        }
        Some(own / usual).filter(|level| level.is_normal())
    }
}
