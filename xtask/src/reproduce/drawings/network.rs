//! A weighted graph whose nodes have places, such as routes on a map.

use gdam_plot::parts::{FONT_SIZE, GRID, INK, Label, Path, Scale, extent, px};
use gdam_plot::{Colour, Figure};
use maud::html;

const SIZE: (f64, f64) = (550.0, 380.0);

/// A weighted graph drawn at given places, to one scale in x and y.
///
/// An edge's width grows with its weight. Nodes are named from the heaviest down, where a name
/// has room.
#[derive(Debug, Clone)]
pub struct NetworkMap {
    nodes: Vec<(String, (f64, f64))>,
    edges: Vec<(usize, usize, f64)>,
    backdrop: Vec<(f64, f64)>,
    heaviest: Option<f64>,
    colour: Colour,
    title: String,
}

impl NetworkMap {
    /// Named places, and `(u, v, weight)` edges between their indices. Other edges are left out.
    pub fn new(
        nodes: impl IntoIterator<Item = (impl Into<String>, (f64, f64))>,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Self {
        let nodes: Vec<_> = nodes.into_iter().map(|(name, place)| (name.into(), place)).collect();
        let drawable = |&(u, v, weight): &(usize, usize, f64)| {
            u.max(v) < nodes.len() && weight > 0.0 && weight.is_finite()
        };
        let edges = edges.into_iter().filter(drawable).collect();
        let (backdrop, heaviest, title) = Default::default();
        Self { nodes, edges, backdrop, heaviest, colour: Colour::BLUE, title }
    }

    /// Adds faint dots behind the graph, to show the lie of the land.
    pub fn backdrop(self, places: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { backdrop: places.into_iter().collect(), ..self }
    }

    /// Sets the weight of the widest edge, so that several maps compare.
    pub fn heaviest(self, weight: f64) -> Self {
        Self { heaviest: Some(weight), ..self }
    }

    /// Sets the colour of the edges.
    pub fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// Sets the title. Further lines are subtitles.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Draws the map.
    pub fn figure(&self) -> Figure {
        let all = || self.nodes.iter().map(|node| &node.1).chain(&self.backdrop);
        let (x, y) = (Scale::linear(all().map(|at| at.0)), Scale::linear(all().map(|at| at.1)));
        let aspect = (x.half_span() / y.half_span()).clamp(1e-6, 1e6);
        let width = (SIZE.0 - 70.0).min((SIZE.1 - 30.0) * aspect);
        let place = |at: &(f64, f64)| {
            let (across, up) = (x.share(at.0) - 0.5, y.share(at.1) - 0.5);
            (SIZE.0 / 2.0 + across * width, SIZE.1 / 2.0 - up * width / aspect)
        };
        let places: Vec<_> = self.nodes.iter().map(|node| place(&node.1)).collect();
        let found = || extent(self.edges.iter().map(|edge| edge.2)).map(|range| range.1);
        let heaviest = self.heaviest.or_else(found).unwrap_or(1.0);
        let mut degrees = vec![0.0; places.len()];
        for &(u, v, weight) in &self.edges {
            degrees[u] += weight;
            degrees[v] += weight;
        }
        let mut linked: Vec<_> = (0..places.len()).filter(|&node| degrees[node] > 0.0).collect();
        linked.sort_by(|&a, &b| degrees[b].total_cmp(&degrees[a]));
        let body = html! {
            g fill="none" stroke-linecap="round" {
                rect x="4" y="4" width=(SIZE.0 - 8.0) height=(SIZE.1 - 8.0) stroke=(GRID) {}
                path d=(Path::dots(self.backdrop.iter().map(place))) stroke="#d4d4d4" stroke-width="2.4" {}
                path d=(Path::dots(places.iter().copied())) stroke=(Colour::GREY) stroke-width="3.5" {}
                g stroke=(self.colour) stroke-opacity="0.6" {
                    @for &(u, v, weight) in &self.edges {
                        path d=(Path::through([places[u], places[v]]))
                            stroke-width=(px(0.6 + 4.4 * (weight / heaviest).clamp(0.0, 1.0))) {}
                    }
                }
                path d=(Path::dots(linked.iter().map(|&node| places[node]))) stroke=(INK) stroke-width="5" {}
            }
            g font-size="10" stroke="#fff" stroke-width="2.5" paint-order="stroke" {
                @for (label, (x, y)) in self.names(&linked, &places) { (label.middle(x, y)) }
            }
        };
        Figure::new(SIZE.0, SIZE.1, body).titled(&self.title)
    }

    /// Puts each name on the first side of its node that is clear of other names and linked nodes.
    fn names(&self, linked: &[usize], places: &[(f64, f64)]) -> Vec<(Label, (f64, f64))> {
        let mut placed: Vec<(Label, (f64, f64))> = Vec::new();
        let half = |label: &Label| label.width() / 2.0 * 10.0 / FONT_SIZE;
        for &node in linked {
            let (label, (x, y)) = (Label::new(&self.nodes[node].0).within(90.0), places[node]);
            let reach = half(&label);
            // Edges mostly come from the heaviest node, so the side away from it is tried first.
            let away = (reach + 4.0).copysign(x - places[linked[0]].0);
            let sides = [(x + away, y), (x, y + 9.0), (x, y - 9.0), (x - away, y)];
            let others = linked.iter().map(|&other| places[other]);
            let apart: Vec<_> = others.filter(|at| (at.0 - x).hypot(at.1 - y) > 4.0).collect();
            let free = |&(x, y): &(f64, f64)| {
                let clear = |at: (f64, f64), dx: f64, dy: f64| {
                    (at.0 - x).abs() > reach + dx || (at.1 - y).abs() > dy
                };
                placed.iter().all(|(other, at)| clear(*at, half(other) + 1.0, 10.0))
                    && apart.iter().all(|&other| clear(other, 5.0, 6.0))
            };
            if let Some(side) = sides.into_iter().find(free) {
                placed.push((label, side));
            }
        }
        placed
    }
}
