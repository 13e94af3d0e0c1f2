//! A function of two variables as filled contours.

use contour::ContourBuilder;
use gdam_plot::Figure;
use gdam_plot::parts::{Axes, INK, Label, Path, Ramp, Scale};
use maud::html;

const LEVELS: usize = 20;
const SIZE: (f64, f64) = (295.0, 280.0);

/// Filled contours of values on an even grid, with a colour bar and starred points.
#[derive(Debug, Clone)]
pub struct Landscape<'a> {
    columns: usize,
    values: &'a [f64],
    ranges: [[f64; 2]; 2],
    names: [String; 3],
    stars: Vec<(String, (f64, f64))>,
    title: String,
}

impl<'a> Landscape<'a> {
    /// Rows of `columns` values: x rises along a row over the range `x`, and y from row to row.
    pub fn new(columns: usize, values: &'a [f64], x: [f64; 2], y: [f64; 2]) -> Self {
        let (names, stars, title) = Default::default();
        Self { columns: columns.max(1), values, ranges: [x, y], names, stars, title }
    }

    /// Names the two axes and the values.
    pub fn names(
        self,
        x: impl Into<String>,
        y: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        Self { names: [x.into(), y.into(), value.into()], ..self }
    }

    /// Sets the title. Further lines are subtitles.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Marks a point with a star and a name.
    pub fn star(mut self, name: impl Into<String>, x: f64, y: f64) -> Self {
        self.stars.push((name.into(), (x, y)));
        self
    }

    /// Draws the landscape.
    pub fn figure(&self) -> Figure {
        let axes =
            Axes::new(self.ranges.map(Scale::linear), [&self.names[0], &self.names[1]], SIZE);
        let scale = Scale::linear(self.values.iter().copied());
        let ramp = Ramp { gradient: colorous::VIRIDIS, reversed: false, scale };
        let stars = self.stars.iter().map(|(name, point)| (name, axes.place(*point)));
        let body = axes.around(html! {
            g fill-rule="evenodd" stroke="#fff" stroke-opacity="0.35" stroke-width="0.4" {
                @for (level, outline) in self.outlines(&scale, &axes).iter().enumerate() {
                    path d=(outline) fill=(ramp.at((level as f64 + 0.5) / LEVELS as f64)) {}
                }
            }
            @for (name, (x, y)) in stars.filter(|(_, (x, y))| x.is_finite() && y.is_finite()) {
                path d=(Path::polygon((x, y), &[6.0, 2.5].repeat(5), 0.0)) fill="#fff" stroke=(INK)
                    stroke-width="0.6" {}
                g fill="#fff" { (Label::new(name).within(80.0).start(x + 6.0, y - 7.0)) }
            }
        });
        let (bar, width) = ramp.bar(&self.names[2], LEVELS, [SIZE.0 - 6.0, axes.top, axes.height]);
        Figure::new(SIZE.0 + width, SIZE.1, html! { (body) (bar) })
            .titled_over(axes.centre(), &self.title)
    }

    /// For each level, the region at or above it.
    fn outlines(&self, scale: &Scale, axes: &Axes) -> Vec<Path> {
        let (columns, rows) = (self.columns, self.values.len() / self.columns);
        if columns < 2 || rows < 2 {
            return Vec::new();
        }
        // A value that is not finite falls below every level, and stays blank.
        let shares =
            self.values[..columns * rows].iter().map(|&value| scale.share(value).max(-1.0));
        let levels: Vec<f64> = (0..LEVELS).map(|level| level as f64 / LEVELS as f64).collect();
        let traced =
            ContourBuilder::new(columns, rows, true).lines(&shares.collect::<Vec<_>>(), &levels);
        // The tracer puts the value of cell k at k + ½.
        let place = |x: f64, y: f64| {
            axes.at((x - 0.5) / (columns - 1) as f64, (y - 0.5) / (rows - 1) as f64)
        };
        let outline = |level: &contour::Line| {
            Path::lines(
                level.geometry().iter().map(|ring| ring.coords().map(|at| place(at.x, at.y))),
            )
        };
        traced.expect("the grid has the size that is stated").iter().map(outline).collect()
    }
}
