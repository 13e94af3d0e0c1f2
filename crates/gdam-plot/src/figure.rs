//! A finished drawing, and how drawings join.

use maud::{Markup, html};

use crate::colour::INK;
use crate::path::px;
use crate::text::{FONT_SIZE, Label, upright};

/// A finished drawing. It uses no IDs, so any number can share a page.
///
/// ```
/// use gdam_plot::{Bars, Figure};
///
/// let panel = |title| Bars::new("Distance").title(title).bar("UA", 1.9).figure();
/// let svg = Figure::row([panel("(a) Query"), panel("(b) Recalled")]).to_svg();
/// assert!(svg.starts_with("<svg"));
/// ```
#[derive(Debug, Clone)]
pub struct Figure {
    width: f64,
    height: f64,
    body: Markup,
}

impl Figure {
    /// A figure of this size in pixels, from SVG elements.
    pub fn new(width: f64, height: f64, body: Markup) -> Self {
        Self { width, height, body }
    }

    /// The figures side by side, with their tops level.
    pub fn row(figures: impl IntoIterator<Item = Self>) -> Self {
        let mut row = Self::new(0.0, 0.0, html! {});
        for figure in figures {
            row.body.0 += &figure.at(row.width, 0.0).0;
            row.width += figure.width;
            row.height = row.height.max(figure.height);
        }
        row
    }

    /// The figures one above the other, centred.
    pub fn column(figures: impl IntoIterator<Item = Self>) -> Self {
        let figures: Vec<Self> = figures.into_iter().collect();
        let width = figures.iter().map(|figure| figure.width).fold(0.0, f64::max);
        let mut column = Self::new(width, 0.0, html! {});
        for figure in figures {
            column.body.0 += &figure.at((width - figure.width) / 2.0, column.height).0;
            column.height += figure.height;
        }
        column
    }

    /// The figures in rows of `columns`.
    pub fn grid(columns: usize, figures: impl IntoIterator<Item = Self>) -> Self {
        let figures: Vec<Self> = figures.into_iter().collect();
        Self::column(figures.chunks(columns.max(1)).map(|row| Self::row(row.iter().cloned())))
    }

    /// The figure under a title; each line of `title` after the first is a subtitle.
    pub fn titled(self, title: &str) -> Self {
        let centre = self.width / 2.0;
        self.titled_over(centre, title)
    }

    /// The same, with the title centred over x = `centre`.
    pub fn titled_over(self, centre: f64, title: &str) -> Self {
        let width = self.width;
        let lines = title.lines().enumerate().map(|(index, line)| {
            let label = Label::new(line).within(2.0 * centre.min(width - centre) - 4.0);
            let (label, height) = if index == 0 { (label.bold(), 23.0) } else { (label, 17.0) };
            Self::new(width, height, label.middle(centre, height - 7.0))
        });
        Self::column(lines.chain([self]))
    }

    /// The figure with `name` running up its left side, as for one row of a grid.
    pub fn named_at_left(self, name: &str) -> Self {
        let label = Label::new(name).within(self.height).bold().middle(0.0, 0.0);
        Self::row([Self::new(22.0, self.height, upright(label, 10.0, self.height / 2.0)), self])
    }

    /// The text of an SVG file.
    pub fn to_svg(&self) -> String {
        self.markup().into_string()
    }

    pub(crate) fn width(&self) -> f64 {
        self.width
    }

    pub(crate) fn markup(&self) -> Markup {
        let (width, height) = (px(self.width), px(self.height));
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } role="img" fill=(INK)
                font-family="Helvetica, Arial, sans-serif" font-size=(FONT_SIZE)
                stroke-linejoin="round" {
                rect width=(width) height=(height) fill="#fff" {}
                (self.body)
            }
        }
    }

    fn at(&self, x: f64, y: f64) -> Markup {
        html! { g transform={ "translate(" (px(x)) " " (px(y)) ")" } { (self.body) } }
    }
}
