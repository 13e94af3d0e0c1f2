//! SVG figures and self-contained HTML pages from plain numbers.
//!
//! Each kind of plot is a builder that ends in a [`Figure`]. Figures join into rows and columns,
//! and go into an SVG file or a [`Page`]. Drawing never fails: a value that is not finite is left
//! out, a long name is shortened, and text stays text. No font, script or other file is needed.
//!
//! ```
//! use gdam_plot::{Chart, HeatMap, Page, Series, Table};
//!
//! let accuracy = Series::line("Graph-DAM", [(0.1, 0.02), (10.0, 0.9), (1000.0, 1.0)]);
//! let curve = Chart::new("β", "Accuracy").log_x().series(accuracy.errors([0.0, 0.05, 0.0]));
//! let weights = HeatMap::sequential(2, &[0.0, 1.5, 1.5, 0.0]).names(["JFK", "LAX"]);
//!
//! let mut page = Page::new("Recall");
//! page.table(Table::new(["Memory", "Distance"]).row(["UA", "1.9"]));
//! page.figures([(curve.figure(), "Five trials."), (weights.figure(), "The recalled graph.")]);
//! assert!(page.to_html().contains("<svg"));
//! ```

mod axes;
mod bars;
mod chart;
mod colour;
mod figure;
mod heat_map;
mod page;
mod path;
mod rulers;
mod scale;
mod series;
mod table;
mod text;

pub use bars::Bars;
pub use chart::Chart;
pub use colour::Colour;
pub use figure::Figure;
pub use heat_map::HeatMap;
pub use page::Page;
pub use series::Series;
pub use table::Table;
pub use text::number;

/// What figures are made of, for drawing other kinds.
pub mod parts {
    pub use crate::axes::{Axes, panel_size};
    pub use crate::colour::{GRID, INK, Ramp};
    pub use crate::path::{Path, px};
    pub use crate::scale::{Scale, extent};
    pub use crate::text::{FONT_SIZE, Label};
}
