//! Compact SVG path data.

use std::fmt::Write;

use maud::Render;

/// Far outside any figure, yet small enough for every renderer.
const FARTHEST: f64 = 1e6;

/// A coordinate to a tenth of a pixel.
pub fn px(value: f64) -> f64 {
    tenths(value) as f64 / 10.0
}

fn tenths(value: f64) -> i32 {
    (value.clamp(-FARTHEST, FARTHEST) * 10.0).round() as i32
}

/// The `d` attribute of a path, in relative moves between rounded points.
#[derive(Debug, Default)]
pub struct Path {
    data: String,
    at: [i32; 2],
}

impl Path {
    /// A line through `points`, broken at each that is not finite.
    pub fn through(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::lines([points])
    }

    /// Several separate lines.
    pub fn lines<Line: IntoIterator<Item = (f64, f64)>>(
        lines: impl IntoIterator<Item = Line>,
    ) -> Self {
        let mut path = Self::default();
        for line in lines {
            // How many points of the unbroken stretch are written.
            let mut written = 0;
            for (x, y) in line {
                if !(x.is_finite() && y.is_finite()) {
                    written = 0;
                    continue;
                }
                let to = [tenths(x), tenths(y)];
                // A second point is kept even where it repeats the first: a round cap draws a dot.
                if written < 2 || to != path.at {
                    let [dx, dy] = [0, 1].map(|axis| f64::from(to[axis] - path.at[axis]) / 10.0);
                    let command = if written == 0 { 'm' } else { ' ' };
                    let _ = write!(path.data, "{command}{dx} {dy}");
                    path.at = to;
                    written += 1;
                }
            }
        }
        path
    }

    /// A dot at each point, for a stroke with round caps. Points that share a pixel are drawn once.
    pub fn dots(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut seen = std::collections::HashSet::new();
        let distinct = points.into_iter().filter(|&(x, y)| seen.insert((x as i32, y as i32)));
        Self::lines(distinct.map(|point| [point, point]))
    }

    /// A closed outline whose corners lie at the given distances from `centre`, evenly spaced
    /// clockwise from `turn` of a circle past the top.
    pub fn polygon(centre: (f64, f64), radii: &[f64], turn: f64) -> Self {
        Self::through((0..=radii.len()).map(|corner| {
            let angle = std::f64::consts::TAU * (turn + corner as f64 / radii.len() as f64);
            let radius = radii[corner % radii.len()];
            (centre.0 + radius * angle.sin(), centre.1 - radius * angle.cos())
        }))
    }
}

impl Render for Path {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&self.data);
    }
}
