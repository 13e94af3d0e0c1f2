//! What is usual on each pair of nodes, and so what in a graph is missing or out of place.

use serde::{Deserialize, Serialize};

use crate::geometry::whitened::numbers::{add_scaled, dot, sum_over, update};

/// A graph's raised weights, by column.
pub struct Weights {
    /// On the listed pairs, with 0 where there is no edge.
    pub listed: Vec<f32>,
    pub others: Vec<([u32; 2], f32)>,
    /// For each listed pair, 1 if both its nodes were seen, or else 0.
    pub seen: Vec<f32>,
}

/// Each list has a value for each listed pair, over the sampled graphs that have seen it.
#[derive(Serialize, Deserialize)]
pub struct Usual {
    /// The share of the graphs that have the edge.
    presence: Vec<f32>,
    /// Its mean magnitude, counting 0 in the others.
    pub mean: Vec<f32>,
    /// That times its mean magnitude where it is present.
    pub square: Vec<f32>,
    ceilings: Vec<f32>,
    other_ceiling: f32,
}

impl Usual {
    /// `seen` counts the graphs that have seen each pair. Each graph must have a length of 1.
    pub fn fit(graphs: &[Weights], seen: &[f32]) -> Self {
        let [mut presence, mut mean, ceilings] = [(); 3].map(|()| vec![0.0; seen.len()]);
        for graph in graphs {
            update(&mut presence, &graph.listed, |sum, value| sum + f32::from(value != 0.0));
            update(&mut mean, &graph.listed, |sum, value| sum + value.abs());
        }
        update(&mut presence, seen, |sum, count| sum / count.max(1.0));
        update(&mut mean, seen, |sum, count| sum / count.max(1.0));
        let mut square = mean.clone();
        update(&mut square, &presence, |mean, presence| mean * mean / presence.max(1e-9));
        let mut usual = Self { presence, mean, square, ceilings, other_ceiling: 0.0 };

        let mut sums = vec![0.0; seen.len()];
        for graph in graphs {
            let Some(factor) = usual.levelling(graph) else { continue };
            update(&mut usual.ceilings, &graph.listed, move |top, x| top.max(factor * x.abs()));
            add_scaled(
                &mut sums,
                factor,
                &graph.listed.iter().map(|x| x.abs()).collect::<Vec<_>>(),
            );
            let others = graph.others.iter().map(|edge| factor * edge.1.abs());
            usual.other_ceiling = others.fold(usual.other_ceiling, f32::max);
        }
        // An average edge is plausible anywhere.
        let average = sums.iter().sum::<f32>() / dot(&usual.presence, seen).max(1.0);
        usual.ceilings.iter_mut().for_each(|top| *top = top.max(average));
        usual.other_ceiling = usual.other_ceiling.max(average);
        usual
    }

    pub fn has_length(&self, listed: usize) -> bool {
        [&self.presence, &self.mean, &self.square, &self.ceilings].map(Vec::len) == [listed; 4]
    }

    /// The factor that makes a graph as heavy as usual on its own edges, if it shares any. Heavy,
    /// common pairs count most, so missing and stray edges hardly move it.
    fn levelling(&self, graph: &Weights) -> Option<f32> {
        let own = sum_over(&graph.listed, &self.mean, |x, mean| x.abs() * mean);
        let usual = sum_over(&graph.listed, &self.square, |x, square| f32::from(x != 0.0) * square);
        Some(usual / own).filter(|factor| (1e-9..1e9).contains(factor))
    }

    /// Levels a graph, and cuts each weight down to the most that a sampled graph has there, so
    /// that a few heavy false edges cannot decide the match.
    pub fn trim(&self, graph: &mut Weights) {
        let Some(factor) = self.levelling(graph) else { return };
        let cut = move |x: f32, top: f32| (factor * x.abs()).min(top).copysign(x);
        update(&mut graph.listed, &self.ceilings, cut);
        graph.others.iter_mut().for_each(|edge| edge.1 = cut(edge.1, self.other_ceiling));
    }

    /// For each listed pair, the share of its mean that the graph is expected to have lost: all
    /// where it is unseen, none where it has the edge, and between them where the edge is absent.
    pub fn lost(&self, graph: &Weights) -> Vec<f32> {
        // Only edges that nearly every graph has can show that a graph was thinned.
        let staple = |presence: f32| presence.powi(8);
        let found = sum_over(&graph.listed, &self.presence, |x, p| f32::from(x != 0.0) * staple(p));
        let expected = sum_over(&graph.seen, &self.presence, |seen, p| seen * p * staple(p));
        let kept = ((found + 1.0) / (expected + 1.0)).min(1.0);
        let mut lost = self.presence.clone();
        update(&mut lost, &graph.listed, move |presence, x| {
            f32::from(x == 0.0) * (1.0 - kept) / (1.0 - presence * kept).max(1e-6)
        });
        update(&mut lost, &graph.seen, |lost, seen| lost.max(1.0 - seen));
        lost
    }
}
