//! A line through three dimensions.

use gdam_plot::parts::{INK, Label, Path, Ramp, Scale, panel_size, px};
use gdam_plot::{Colour, Figure};
use maud::{Markup, html};

const AZIMUTH: f64 = 0.6;
const ELEVATION: f64 = 0.4;

/// A line in a box, such as a sensor's path or a protein's backbone, seen from above one corner.
///
/// A circle marks its start and a cross its end. The colour runs from dark to light along it.
#[derive(Debug, Clone)]
pub struct Trajectory<'a> {
    points: &'a [[f64; 3]],
    ranges: Option<[[f64; 2]; 3]>,
    tube: bool,
    side: f64,
    title: String,
}

impl<'a> Trajectory<'a> {
    /// A thin line through `points`, 240 pixels wide, in a box that just holds it.
    pub fn new(points: &'a [[f64; 3]]) -> Self {
        Self { points, ranges: None, tube: false, side: 240.0, title: String::new() }
    }

    /// Sets the box's range along each axis, so that several panels compare.
    pub fn ranges(self, ranges: [[f64; 2]; 3]) -> Self {
        Self { ranges: Some(ranges), ..self }
    }

    /// Draws a thick line whose nearer parts hide those behind.
    pub fn tube(self) -> Self {
        Self { tube: true, ..self }
    }

    /// Sets the width in pixels.
    pub fn side(self, pixels: u32) -> Self {
        Self { side: panel_size(pixels, 0).0, ..self }
    }

    /// Sets the title. Further lines are subtitles.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Draws the trajectory.
    pub fn figure(&self) -> Figure {
        let scales = [0, 1, 2].map(|axis| match self.ranges {
            Some(ranges) => Scale::linear(ranges[axis]),
            None => Scale::linear(self.points.iter().map(|point| point[axis])),
        });
        let shares =
            self.points.iter().map(|at| [0, 1, 2].map(|axis| scales[axis].share(at[axis])));
        let shares: Vec<[f64; 3]> =
            shares.filter(|at| at.iter().all(|share| share.is_finite())).collect();
        let ends = shares.first().zip(shares.last()).map(|(a, b)| (self.place(*a), self.place(*b)));
        let body = html! {
            (self.walls(&scales))
            g fill="none" stroke-linecap="round" { (self.line(&shares)) }
            @if let Some((start, (x, y))) = ends {
                g stroke=(INK) stroke-width="1.5" {
                    circle cx=(px(start.0)) cy=(px(start.1)) r="3.5" fill="#fff" {}
                    path d=(Path::lines([-4.0, 4.0].map(|dy| [(x - 4.0, y - dy), (x + 4.0, y + dy)]))) {}
                }
            }
        };
        Figure::new(self.side, self.edge() * 1.47 + 40.0, body)
            .titled_over(self.side / 2.0 + 9.0, &self.title)
    }

    /// The length of the box's edge in pixels.
    fn edge(&self) -> f64 {
        (self.side - 58.0) / (AZIMUTH.cos() + AZIMUTH.sin())
    }

    /// Where a point of the unit box is drawn.
    fn place(&self, point: [f64; 3]) -> (f64, f64) {
        let [right, up, _] = view(point);
        (self.side / 2.0 + 9.0 + right * self.edge(), 6.0 + (0.735 - up) * self.edge())
    }

    fn line(&self, shares: &[[f64; 3]]) -> Markup {
        let ramp = Ramp { gradient: colorous::PLASMA, reversed: false, scale: Scale::linear([]) };
        let length = if self.tube { 1 } else { shares.len().div_ceil(32).max(1) };
        let mut starts: Vec<usize> = (0..shares.len().saturating_sub(1)).step_by(length).collect();
        if self.tube {
            let depth = |start: usize| view(shares[start])[2] + view(shares[start + 1])[2];
            starts.sort_by(|&a, &b| depth(b).total_cmp(&depth(a)));
        }
        html! {
            @for start in starts {
                @let piece = shares[start..].iter().take(length + 1);
                @let path = Path::through(piece.map(|&point| self.place(point)));
                @if self.tube {
                    // The gap that shows a crossing stops short of the joints.
                    @let (from, to) = (self.place(shares[start]), self.place(shares[start + 1]));
                    @let along = |t: f64| (from.0 + t * (to.0 - from.0), from.1 + t * (to.1 - from.1));
                    path d=(Path::through([0.25, 0.75].map(along))) stroke="#fff" stroke-width="5.5"
                        stroke-linecap="butt" {}
                }
                path d=(path) stroke=(ramp.at(0.85 * start as f64 / shares.len() as f64))
                    stroke-width=(if self.tube { 3.2 } else { 0.9 }) {}
            }
        }
    }

    /// The floor and the two far walls, ruled at the ticks.
    fn walls(&self, scales: &[Scale; 3]) -> Markup {
        // For each axis: a rule across both walls that it lies in, from the side with the labels.
        let rule = |axis: usize, t: f64| {
            let corners = match axis {
                0 => [[t, 0.0, 0.0], [t, 1.0, 0.0], [t, 1.0, 1.0]],
                1 => [[1.0, t, 0.0], [0.0, t, 0.0], [0.0, t, 1.0]],
                _ => [[0.0, 0.0, t], [0.0, 1.0, t], [1.0, 1.0, t]],
            };
            corners.map(|corner| self.place(corner))
        };
        let ticks = scales.map(|scale| scale.ticks(self.edge() / 30.0));
        let rules = (0..3).flat_map(|axis| ticks[axis].iter().map(move |tick| rule(axis, tick.0)));
        let edges = (0..3).flat_map(|axis| [rule(axis, 0.0), rule(axis, 1.0)]);
        let offsets = [
            ((-5.0, 8.0), (-16.0, 25.0)),
            ((11.0, 5.0), (27.0, 20.0)),
            ((-11.0, 0.0), (-26.0, 0.0)),
        ];
        html! {
            g fill="none" stroke-width="0.6" {
                path d=(Path::lines(rules)) stroke="#dcdcdc" {}
                path d=(Path::lines(edges)) stroke=(Colour::GREY) {}
            }
            @for (axis, (tick, name)) in offsets.into_iter().enumerate() {
                g font-size="9" {
                    @for (share, label) in &ticks[axis] {
                        @let (x, y) = rule(axis, *share)[0];
                        (label.middle(x + tick.0, y + tick.1 - 1.0))
                    }
                }
                @let (x, y) = rule(axis, 0.5)[0];
                (Label::new(["x", "y", "z"][axis]).within(24.0).middle(x + name.0, y + name.1))
            }
        }
    }
}

/// A point of the unit box as seen: to the right of its centre, above it and behind it.
fn view(point: [f64; 3]) -> [f64; 3] {
    let [x, y, z] = point.map(|share| share - 0.5);
    let (right, away) =
        (x * AZIMUTH.cos() + y * AZIMUTH.sin(), y * AZIMUTH.cos() - x * AZIMUTH.sin());
    let (sin, cos) = ELEVATION.sin_cos();
    [right, z * cos + away * sin, away * cos - z * sin]
}
