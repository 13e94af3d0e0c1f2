//! One named set of points in a chart.

use maud::{Markup, html};

use crate::axes::Axes;
use crate::colour::Colour;
use crate::path::{Path, px};

/// Above this many points, markers would hide one another.
const MOST_MARKERS: usize = 40;

/// One set of points in a [`Chart`](crate::Chart). One with an empty name stays out of the legend.
#[derive(Debug, Clone)]
pub struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<(f64, f64)>,
    pub(crate) colour: Option<Colour>,
    errors: Vec<f64>,
    joined: bool,
    marked: bool,
    dashed: bool,
}

impl Series {
    /// Points joined by a line, which breaks at a value that is not finite. Few points get markers.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (name, points) = (name.into(), points.into_iter().collect());
        let errors = Vec::new();
        Self { name, points, colour: None, errors, joined: true, marked: true, dashed: false }
    }

    /// Points that are not joined.
    pub fn scatter(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { joined: false, ..Self::line(name, points) }
    }

    /// Adds a bar from y − error to y + error at each point, in order.
    pub fn errors(self, errors: impl IntoIterator<Item = f64>) -> Self {
        Self { errors: errors.into_iter().take(self.points.len()).collect(), ..self }
    }

    /// Sets the colour, which otherwise follows the series' place in its chart.
    pub fn colour(self, colour: Colour) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// Dashes the line and leaves the markers hollow.
    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Draws the line alone, as for a bound.
    pub fn without_markers(self) -> Self {
        Self { marked: false, ..self }
    }

    /// The two ends of each error bar.
    pub(crate) fn error_bars(&self) -> impl Iterator<Item = [(f64, f64); 2]> {
        let bars = self.points.iter().zip(&self.errors).filter(|(_, error)| **error > 0.0);
        bars.map(|(&(x, y), error)| [(x, y - error), (x, y + error)])
    }

    /// The series as number `index` of its chart.
    pub(crate) fn draw(&self, index: usize, axes: &Axes) -> Markup {
        let places: Vec<_> = self.points.iter().map(|&point| axes.place(point)).collect();
        let bars = self.error_bars().flat_map(|ends| {
            let [low, high] = ends.map(|end| axes.place(end));
            let cap = |(x, y): (f64, f64)| [(x - 2.5, y), (x + 2.5, y)];
            [[low, high], cap(low), cap(high)]
        });
        self.stroke(index, &places, &places, Path::lines(bars))
    }

    /// The sample of the series that stands in a legend, 24 wide.
    pub(crate) fn key(&self, index: usize, (x, y): (f64, f64)) -> Markup {
        self.stroke(index, &[(x, y), (x + 24.0, y)], &[(x + 12.0, y)], Path::default())
    }

    fn stroke(
        &self,
        index: usize,
        line: &[(f64, f64)],
        marks: &[(f64, f64)],
        bars: Path,
    ) -> Markup {
        let colour = self.colour.unwrap_or(Colour::nth(index));
        let few = self.points.len() <= MOST_MARKERS;
        let marks = marks.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite());
        let width = if self.points.len() > 100 { 0.9 } else { 1.6 };
        html! {
            g stroke=(colour) fill="none" {
                path d=(bars) {}
                @if self.joined {
                    path d=(Path::through(line.iter().copied())) stroke-width=(width)
                        stroke-dasharray=[self.dashed.then_some("5 3")] {}
                }
                @if self.marked && few {
                    g fill=(if self.dashed { Colour([255; 3]) } else { colour }) {
                        @for centre in marks { (marker(index, centre)) }
                    }
                } @else if !self.joined {
                    path d=(Path::dots(marks)) stroke-width="4" stroke-linecap="round" {}
                }
            }
        }
    }
}

/// Shapes differ as colours do, so that a figure survives printing in grey.
fn marker(index: usize, centre: (f64, f64)) -> Markup {
    let outline = match index % 5 {
        0 => return html! { circle cx=(px(centre.0)) cy=(px(centre.1)) r="2.5" {} },
        1 => Path::polygon(centre, &[3.2; 4], 0.125),
        2 => Path::polygon(centre, &[3.4; 3], 0.0),
        3 => Path::polygon(centre, &[3.2; 4], 0.0),
        _ => Path::polygon(centre, &[3.4; 3], 0.5),
    };
    html! { path d=(outline) {} }
}
