//! A plotting area with ticks and axis names.

use maud::{Markup, html};

use crate::colour::{GRID, INK};
use crate::path::{Path, px};
use crate::scale::Scale;
use crate::text::{Label, upright};

/// The size of a panel, kept to where its parts have room.
pub fn panel_size(width: u32, height: u32) -> (f64, f64) {
    (f64::from(width.clamp(160, 4000)), f64::from(height.clamp(110, 4000)))
}

/// A plotting area with its ticks and axis names.
pub struct Axes {
    scales: [Scale; 2],
    ticks: [Vec<(f64, Label)>; 2],
    names: [Label; 2],
    pub(crate) left: f64,
    /// The y of its upper edge.
    pub top: f64,
    pub(crate) width: f64,
    /// Its height.
    pub height: f64,
}

impl Axes {
    /// Axes for x and y that fill `size`, labels included.
    pub fn new(scales: [Scale; 2], names: [&str; 2], size: (f64, f64)) -> Self {
        let room_for = |name: &str| if name.is_empty() { 0.0 } else { 18.0 };
        let top = 8.0;
        let height = size.1 - top - 24.0 - room_for(names[0]);
        let y_ticks = scales[1].ticks(height / 28.0);
        let widest = |ticks: &[(f64, Label)]| Label::widest(ticks.iter().map(|tick| &tick.1));
        let left = room_for(names[1]) + widest(&y_ticks).max(22.0) + 12.0;
        let label_width = widest(&scales[0].ticks(8.0));
        let width = (size.0 - left - (label_width / 2.0).max(14.0)).max(20.0);
        let x_ticks = scales[0].ticks(width / (label_width + 14.0).max(40.0));
        let names =
            [Label::new(names[0]).within(width + 24.0), Label::new(names[1]).within(height + 16.0)];
        Self { scales, ticks: [x_ticks, y_ticks], names, left, top, width, height }
    }

    /// The x of the middle of the plotting area.
    pub fn centre(&self) -> f64 {
        self.left + self.width / 2.0
    }

    /// Where a point is drawn; NaN where it has no place.
    pub fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        self.at(self.scales[0].share(x), self.scales[1].share(y))
    }

    /// The point at these shares of the width and height, from the bottom left.
    pub fn at(&self, across: f64, up: f64) -> (f64, f64) {
        (self.left + across * self.width, self.top + (1.0 - up) * self.height)
    }

    /// The axes around `content`, which is cut off at their frame.
    pub fn around(&self, content: Markup) -> Markup {
        let [left, top, width, height] = [self.left, self.top, self.width, self.height].map(px);
        let (bottom, [x_ticks, y_ticks]) = (top + height, &self.ticks);
        let lines = |x_ends: [f64; 2], y_ends: [f64; 2]| {
            let upwards = x_ticks.iter().map(|tick| x_ends.map(|up| self.at(tick.0, up)));
            let across = y_ticks.iter().map(|tick| y_ends.map(|across| self.at(across, tick.0)));
            Path::lines(upwards.chain(across))
        };
        html! {
            path d=(lines([0.0, 1.0], [0.0, 1.0])) stroke=(GRID) stroke-width="0.7" {}
            svg x=(left) y=(top) width=(width) height=(height)
                viewBox={ (left) " " (top) " " (width) " " (height) } { (content) }
            g stroke=(INK) stroke-width="0.8" fill="none" {
                rect x=(left) y=(top) width=(width) height=(height) {}
                path d=(lines([0.0, -4.0 / height], [0.0, -4.0 / width])) {}
            }
            @for (share, label) in x_ticks { (label.middle(self.at(*share, 0.0).0, bottom + 13.0)) }
            @for (share, label) in y_ticks { (label.end(left - 7.0, self.at(0.0, *share).1)) }
            (self.names[0].middle(self.centre(), bottom + 30.0))
            (upright(self.names[1].middle(0.0, 0.0), 10.0, top + height / 2.0))
        }
    }
}
