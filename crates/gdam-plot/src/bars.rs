//! Named values as horizontal bars.

use maud::html;

use crate::colour::{Colour, GRID, INK};
use crate::figure::Figure;
use crate::path::{Path, px};
use crate::scale::Scale;
use crate::text::{Label, number};

const WIDTH: f64 = 440.0;
const ROW: f64 = 20.0;

/// A bar chart with a row for each name, in the order given, and each value written out.
///
/// ```
/// use gdam_plot::{Bars, Colour};
///
/// let bars = Bars::new("Distance").bar("UA", 1.9).coloured_bar("DL", 7.25, Colour::GREY);
/// assert!(bars.figure().to_svg().contains("7.25"));
/// ```
#[derive(Debug, Clone)]
pub struct Bars {
    title: String,
    axis: String,
    bars: Vec<(String, f64, Colour, String)>,
}

impl Bars {
    /// An empty chart whose values are called `axis`.
    pub fn new(axis: impl Into<String>) -> Self {
        Self { title: String::new(), axis: axis.into(), bars: Vec::new() }
    }

    /// Sets the title. Further lines are subtitles.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds a bar, which may be negative.
    pub fn bar(self, name: impl Into<String>, value: f64) -> Self {
        self.coloured_bar(name, value, Colour::BLUE)
    }

    /// Adds a bar of another colour.
    pub fn coloured_bar(mut self, name: impl Into<String>, value: f64, colour: Colour) -> Self {
        self.bars.push((name.into(), value, colour, number(value)));
        self
    }

    /// Writes `note` beside the last bar, in place of its value.
    pub fn noted(mut self, note: impl Into<String>) -> Self {
        if let Some(bar) = self.bars.last_mut() {
            bar.3 = note.into();
        }
        self
    }

    /// Draws the chart.
    pub fn figure(&self) -> Figure {
        let names: Vec<_> = self.bars.iter().map(|bar| Label::new(&bar.0).within(170.0)).collect();
        let values: Vec<_> =
            self.bars.iter().map(|bar| Label::numeric(&bar.3).within(150.0)).collect();
        let scale = Scale::linear(self.bars.iter().map(|bar| bar.1).chain([0.0]));
        let left = Label::widest(&names).max(14.0) + 12.0;
        let width = WIDTH - left - Label::widest(&values).max(14.0) - 12.0;
        let bottom = 8.0 + ROW * self.bars.len() as f64;
        let ticks = scale.ticks(width / 56.0);
        let upwards = |share: f64| [4.0, bottom].map(|y| (left + share * width, y));
        let zero = left + scale.share(0.0) * width;
        let body = html! {
            path d=(Path::lines(ticks.iter().map(|tick| upwards(tick.0)))) stroke=(GRID) {}
            @for (row, &(_, value, colour, _)) in self.bars.iter().enumerate() {
                @let y = 6.0 + ROW * (row as f64 + 0.5);
                @let end = if value.is_finite() { left + scale.share(value) * width } else { zero };
                (names[row].end(left - 6.0, y))
                rect x=(px(end.min(zero))) y=(px(y - 7.0)) width=(px((end - zero).abs())) height="14"
                    fill=(colour) {}
                (values[row].start(end.max(zero) + 5.0, y))
            }
            path d=(Path::lines([upwards(scale.share(0.0)), [(left, bottom), (left + width, bottom)]]))
                stroke=(INK) stroke-width="0.8" {}
            @for (share, label) in &ticks { (label.middle(left + share * width, bottom + 11.0)) }
            (Label::new(&self.axis).within(width + 40.0).middle(left + width / 2.0, bottom + 28.0))
        };
        Figure::new(WIDTH, bottom + 40.0, body).titled(&self.title)
    }
}
