//! Weight matrices as heat maps.

use gdam_core::Laplacian;
use gdam_plot::{Figure, HeatMap};

use crate::Result;

const MAX_DRAWN_NODES: usize = 400;

/// Three maps of this many pixels fit side by side.
const SIDE: u32 = 200;

/// The nodes that some maps show, and how their weights are coloured.
pub(super) struct Maps<'a> {
    names: &'a [String],
    pub shown: Vec<usize>,
    is_directed: bool,
    is_signed: bool,
}

impl<'a> Maps<'a> {
    /// Shows the nodes that have an edge in one of the `graphs`, and the `wanted` ones. Of too many,
    /// it keeps the heaviest.
    pub fn new(names: &'a [String], graphs: &[&Laplacian], wanted: &[usize]) -> Self {
        let mut weights = vec![0.0; names.len()];
        for (u, v, weight) in graphs.iter().flat_map(|graph| graph.edges()) {
            weights[u] += weight.abs();
            weights[v] += weight.abs();
        }
        wanted.iter().take(MAX_DRAWN_NODES / 2).for_each(|&node| weights[node] = f64::INFINITY);
        let mut shown: Vec<usize> = (0..names.len()).collect();
        shown.sort_by(|&u, &v| weights[v].total_cmp(&weights[u]));
        shown
            .truncate(shown.partition_point(|&node| weights[node] > 0.0).clamp(1, MAX_DRAWN_NODES));
        shown.sort_unstable();
        let any = |is: fn(&Laplacian) -> bool| graphs.iter().any(|graph| is(graph));
        Self {
            names,
            shown,
            is_directed: any(Laplacian::is_directed),
            is_signed: any(Laplacian::is_signed),
        }
    }

    /// A sentence, if some nodes are left out.
    pub fn note(&self) -> Option<String> {
        let (shown, all) = (self.shown.len(), self.names.len());
        let why = if shown == MAX_DRAWN_NODES { "are lighter" } else { "have no edge here" };
        (shown < all)
            .then(|| format!("The matrices show {shown} of the {all} nodes; the rest {why}."))
    }

    pub fn matrix(&self, graph: &Laplacian) -> Result<Vec<f64>> {
        Ok(graph.induced(&self.shown)?.to_adjacency()?)
    }

    /// Weights, coloured up to a magnitude of `peak`.
    pub fn weights(&self, title: &str, matrix: &[f64], peak: f64) -> Figure {
        let colours = if self.is_signed { HeatMap::diverging } else { HeatMap::sequential };
        self.draw(title, colours(self.shown.len(), matrix).range(0.0, peak))
    }

    /// `factor` × `a` − `b`.
    pub fn difference(&self, title: &str, factor: f64, a: &[f64], b: &[f64]) -> Figure {
        let difference: Vec<f64> = a.iter().zip(b).map(|(a, b)| factor * a - b).collect();
        self.draw(title, HeatMap::diverging(self.shown.len(), &difference))
    }

    fn draw(&self, title: &str, map: HeatMap) -> Figure {
        let map = map.names(self.shown.iter().map(|&node| &self.names[node])).title(title);
        let map = if self.is_directed { map.axes("To", "From") } else { map };
        map.side(SIDE).figure()
    }
}

/// The largest magnitude.
pub(super) fn peak(matrix: &[f64]) -> f64 {
    matrix.iter().fold(0.0, |peak, value| value.abs().max(peak))
}
