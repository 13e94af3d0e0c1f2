//! Self-contained HTML pages about results.

mod audit;
mod changes;
mod check;
mod completion;
mod maps;
mod recall;

pub use audit::audit_report;
pub use changes::comparison_report;
pub use check::check_report;
pub use completion::completion_report;
use gdam_plot::Figure;
pub use recall::recall_report;

/// More queries than this are listed but not drawn, which keeps a page quick to open.
const MAX_DRAWN_QUERIES: usize = 40;

/// A figure and its caption.
type Captioned = (Figure, String);

fn optional(value: Option<f64>) -> String {
    value.map_or_else(|| "–".into(), gdam_plot::number)
}
