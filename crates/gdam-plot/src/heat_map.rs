//! A matrix as coloured cells.

use maud::{Markup, html};

use crate::axes::panel_size;
use crate::colour::{Colour, INK, Ramp, raster};
use crate::figure::Figure;
use crate::path::{Path, px};
use crate::rulers::Ruler;
use crate::scale::{Scale, extent};
use crate::text::{Label, number, upright};

/// Up to this many cells each is a shape of its own; more become one picture.
const MOST_SHAPES: usize = 400;

/// Longer sides are pooled, since a screen could not show their cells.
const MOST_PIXELS: usize = 300;

/// A matrix as coloured cells, with a colour bar. Cells that are not finite are grey.
///
/// Where there is room, cells show their values and every row its name; otherwise the heaviest
/// rows and columns are named, each with a line to its place. Past 300 rows or columns, a pixel
/// shows the value of largest size in its block.
///
/// ```
/// use gdam_plot::HeatMap;
///
/// let (query, recalled) = ([0.0, 1.0, 1.0, 0.0], [0.0, 3.0, 3.0, 0.0]);
/// let panels = [&query, &recalled].map(|weights| HeatMap::sequential(2, weights).range(0.0, 3.0));
/// assert!(panels[0].clone().names(["JFK", "LAX"]).figure().to_svg().contains("LAX"));
/// ```
#[derive(Debug, Clone)]
pub struct HeatMap<'a> {
    columns: usize,
    values: &'a [f64],
    diverging: bool,
    range: Option<(f64, f64)>,
    row_names: Vec<String>,
    column_names: Vec<String>,
    axis_names: [String; 2],
    value_name: String,
    title: String,
    side: f64,
}

impl<'a> HeatMap<'a> {
    /// Rows of `columns` values, from white at zero (or the least value) to dark blue.
    pub fn sequential(columns: usize, values: &'a [f64]) -> Self {
        Self {
            columns: columns.clamp(1, values.len().max(1)),
            values,
            diverging: false,
            range: None,
            row_names: Vec::new(),
            column_names: Vec::new(),
            axis_names: Default::default(),
            value_name: String::new(),
            title: String::new(),
            side: 260.0,
        }
    }

    /// Rows of `columns` values: blue below zero, white at zero and red above.
    pub fn diverging(columns: usize, values: &'a [f64]) -> Self {
        Self { diverging: true, ..Self::sequential(columns, values) }
    }

    /// Colours this range, so that several maps compare. A diverging map centres it on zero.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    /// Names both the rows and the columns.
    pub fn names(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let named = self.row_names(names);
        Self { column_names: named.row_names.clone(), ..named }
    }

    /// Names the rows, which are otherwise numbered from 0.
    pub fn row_names(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { row_names: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Names the columns, which are otherwise numbered from 0.
    pub fn column_names(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { column_names: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Says what the columns (x) and the rows (y) are.
    pub fn axes(self, x_name: impl Into<String>, y_name: impl Into<String>) -> Self {
        Self { axis_names: [x_name.into(), y_name.into()], ..self }
    }

    /// Says what the values are, beside the colour bar.
    pub fn value_name(self, name: impl Into<String>) -> Self {
        Self { value_name: name.into(), ..self }
    }

    /// Sets the title. Further lines are subtitles.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the side of the square of cells, which is 260 pixels. A name needs 12.
    pub fn side(self, pixels: u32) -> Self {
        Self { side: panel_size(pixels, 0).0, ..self }
    }

    /// Draws the map.
    pub fn figure(&self) -> Figure {
        let (side, top, rows) = (self.side, 8.0, self.values.len().div_ceil(self.columns));
        let (mut row_sums, mut column_sums) =
            (vec![0.0; rows], vec![0.0; self.columns.min(self.values.len())]);
        let darkest =
            extent(self.values.iter().map(|value| value.abs())).map_or(0.0, |ends| ends.1);
        for (cell, value) in self.values.iter().enumerate() {
            // A grey cell stands out as much as any.
            let size = value.abs().min(darkest);
            row_sums[cell / self.columns] += size;
            column_sums[cell % self.columns] += size;
        }
        let down = Ruler::new(&self.row_names, &row_sums, side);
        let across = Ruler::new(&self.column_names, &column_sums, side);
        let [x_room, y_room] =
            self.axis_names.each_ref().map(|n| if n.is_empty() { 0.0 } else { 18.0 });
        let [x_name, y_name] = self.axis_names.each_ref().map(|name| Label::new(name).within(side));
        let level = across.fits_level(side);
        let left = y_room + down.widest() + down.reach + 7.0;
        let (row_end, column_top) = (left - down.reach, top + side + across.reach);
        let below = column_top + if level { 19.0 } else { across.widest() + 7.0 };
        let to_rows =
            down.marks.iter().map(|mark| [(left, top + mark.cell), (row_end, top + mark.text)]);
        let to_columns = across.marks.iter();
        let to_columns =
            to_columns.map(|mark| [(left + mark.cell, top + side), (left + mark.text, column_top)]);
        let ramp = self.ramp();
        let (bar, bar_width) = ramp.bar(&self.value_name, 128, [left + side + 10.0, top, side]);
        let body = html! {
            @if self.values.len() <= MOST_SHAPES { (self.shapes(&ramp, rows, left, top)) }
            @else { (self.picture(&ramp, rows, [left, top, side, side])) }
            rect x=(px(left)) y=(top) width=(side) height=(side) fill="none" stroke=(INK)
                stroke-width="0.8" {}
            path d=(Path::lines(to_rows.chain(to_columns))) stroke=(INK) stroke-width="0.6" {}
            @for mark in &down.marks { (mark.label.end(row_end - 2.0, top + mark.text)) }
            @for mark in &across.marks {
                @if level { (mark.label.middle(left + mark.text, column_top + 8.0)) }
                @else { (upright(mark.label.end(0.0, 0.0), left + mark.text, column_top + 2.0)) }
            }
            (x_name.middle(left + side / 2.0, below + 7.0))
            (upright(y_name.middle(0.0, 0.0), 10.0, top + side / 2.0))
            (bar)
        };
        Figure::new(left + side + 10.0 + bar_width, below + x_room, body)
            .titled_over(left + side / 2.0, &self.title)
    }

    fn ramp(&self) -> Ramp {
        let found = || extent(self.values.iter().copied().chain([0.0]));
        let (low, high) = self.range.or_else(found).unwrap_or_default();
        if self.diverging {
            let size = low.abs().max(high.abs());
            let size = if size.is_finite() && size >= 1e-300 { size } else { 1.0 };
            Ramp {
                gradient: colorous::RED_BLUE,
                reversed: true,
                scale: Scale::linear([-size, size]),
            }
        } else {
            let counts = high > 1.0 && self.values.iter().all(|value| value.fract() == 0.0);
            let scale = Scale::linear([low, high]).whole(counts);
            Ramp { gradient: colorous::BLUES, reversed: false, scale }
        }
    }

    fn shapes(&self, ramp: &Ramp, rows: usize, left: f64, top: f64) -> Markup {
        let (width, height) = (self.side / self.columns as f64, self.side / rows as f64);
        let texts: Vec<_> =
            self.values.iter().map(|&value| Label::numeric(&number(value))).collect();
        let written = height >= 14.0 && Label::widest(&texts) + 3.0 <= width;
        html! {
            @for (cell, &value) in self.values.iter().enumerate() {
                @let x = left + (cell % self.columns) as f64 * width;
                @let y = top + (cell / self.columns) as f64 * height;
                @let colour = ramp.colour(value);
                rect x=(px(x)) y=(px(y)) width=(px(width + 0.1)) height=(px(height + 0.1))
                    fill=(colour) shape-rendering="crispEdges" {}
                @if written && value != 0.0 {
                    g fill=(if colour.is_dark() { Colour([255; 3]) } else { INK }) {
                        (texts[cell].middle(x + width / 2.0, y + height / 2.0))
                    }
                }
            }
        }
    }

    fn picture(&self, ramp: &Ramp, rows: usize, area: [f64; 4]) -> Markup {
        let most = MOST_PIXELS.min(self.side as usize);
        let (across, down) = (self.columns.min(most), rows.min(most));
        let mut pooled = vec![f64::NAN; across * down];
        for (row, values) in self.values.chunks(self.columns).enumerate() {
            for (column, &value) in values.iter().enumerate() {
                let pixel =
                    &mut pooled[row * down / rows * across + column * across / self.columns];
                if pixel.is_nan() || value.abs() > pixel.abs() {
                    *pixel = value;
                }
            }
        }
        raster(across, &pooled.iter().map(|&value| ramp.colour(value)).collect::<Vec<_>>(), area)
    }
}
