//! Lines and points against two axes.

use maud::html;

use crate::axes::{Axes, panel_size};
use crate::colour::Colour;
use crate::figure::Figure;
use crate::path::Path;
use crate::scale::Scale;
use crate::series::Series;
use crate::text::Label;

#[derive(Debug, Clone, Default)]
struct Axis {
    name: String,
    logarithmic: bool,
    range: Option<[f64; 2]>,
}

impl Axis {
    fn scale(&self, values: Vec<f64>) -> Scale {
        let values = self.range.map_or(values, Vec::from);
        let whole = self.range.is_none() && values.iter().all(|value| value.fract() == 0.0);
        Scale::covering(values, self.logarithmic).whole(whole).padded(0.04)
    }
}

/// A line or scatter chart, with a legend above it.
///
/// ```
/// use gdam_plot::{Chart, Series};
///
/// let spectrum = Series::scatter("Query", [(1.0, 0.0), (2.0, 0.7), (3.0, 4.2)]);
/// let figure = Chart::new("Index", "Eigenvalue").series(spectrum).figure();
/// assert!(figure.to_svg().contains("Eigenvalue"));
/// ```
#[derive(Debug, Clone)]
pub struct Chart {
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    guides: Vec<f64>,
    size: (f64, f64),
    legend: bool,
}

impl Chart {
    /// An empty chart with these axis names, 440 by 290 pixels.
    pub fn new(x_name: impl Into<String>, y_name: impl Into<String>) -> Self {
        Self {
            title: String::new(),
            x: Axis { name: x_name.into(), ..Axis::default() },
            y: Axis { name: y_name.into(), ..Axis::default() },
            series: Vec::new(),
            guides: Vec::new(),
            size: (440.0, 290.0),
            legend: true,
        }
    }

    /// Sets the title. Further lines are subtitles.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the size in pixels, without title and legend.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: panel_size(width, height), ..self }
    }

    /// Makes x logarithmic. Points at or below zero are left out.
    pub fn log_x(mut self) -> Self {
        self.x.logarithmic = true;
        self
    }

    /// Makes y logarithmic. Points at or below zero are left out.
    pub fn log_y(mut self) -> Self {
        self.y.logarithmic = true;
        self
    }

    /// Shows this range of x, with a small margin, whatever the data.
    pub fn x_range(mut self, low: f64, high: f64) -> Self {
        self.x.range = Some([low, high]);
        self
    }

    /// Shows this range of y, with a small margin, whatever the data.
    pub fn y_range(mut self, low: f64, high: f64) -> Self {
        self.y.range = Some([low, high]);
        self
    }

    /// Adds a series. Earlier ones are drawn on top.
    pub fn series(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Adds a dashed vertical line at `x`.
    pub fn guide(mut self, x: f64) -> Self {
        self.guides.push(x);
        self
    }

    /// Leaves the legend out, for panels that share one [`legend`](Self::legend).
    pub fn without_legend(self) -> Self {
        Self { legend: false, ..self }
    }

    /// The legend alone, in rows of at most `width` pixels.
    pub fn legend(&self, width: u32) -> Figure {
        let width = panel_size(width, 0).0;
        let mut rows: Vec<Vec<Figure>> = Vec::new();
        for (index, series) in self.series.iter().enumerate().filter(|(_, s)| !s.name.is_empty()) {
            let label = Label::new(&series.name).within(width - 44.0);
            let body = html! { (series.key(index, (6.0, 10.0))) (label.start(35.0, 10.0)) };
            let entry = Figure::new(label.width() + 44.0, 18.0, body);
            match rows.last_mut() {
                Some(row)
                    if row.iter().chain([&entry]).map(Figure::width).sum::<f64>() <= width =>
                {
                    row.push(entry);
                }
                _ => rows.push(vec![entry]),
            }
        }
        Figure::column(rows.into_iter().map(Figure::row))
    }

    /// Draws the chart.
    pub fn figure(&self) -> Figure {
        let bar_ends = self.series.iter().flat_map(Series::error_bars).flatten();
        let points = self.series.iter().flat_map(|series| series.points.iter().copied());
        let (xs, ys) = points.chain(bar_ends).unzip();
        let scales = [self.x.scale(xs), self.y.scale(ys)];
        let axes = Axes::new(scales, [&self.x.name, &self.y.name], self.size);
        let guides =
            self.guides.iter().map(|&x| [0.0, 1.0].map(|up| axes.at(scales[0].share(x), up)));
        let body = axes.around(html! {
            path d=(Path::lines(guides)) stroke=(Colour::GREY) stroke-dasharray="4 3" {}
            @for (index, series) in self.series.iter().enumerate().rev() { (series.draw(index, &axes)) }
        });
        let indent = (2.0 * axes.centre() - self.size.0).max(0.0);
        let legend = self.legend.then(|| {
            Figure::row([
                Figure::new(indent, 0.0, html! {}),
                self.legend((self.size.0 - indent) as u32),
            ])
        });
        let plot = Figure::new(self.size.0, self.size.1, body);
        Figure::column(legend.into_iter().chain([plot])).titled_over(axes.centre(), &self.title)
    }
}
