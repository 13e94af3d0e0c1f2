//! Progress on stderr, shown only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `total` equal parts, which clears itself when dropped.
pub fn bar(name: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:10} {bar:40} {percent:>3}%  {eta} left");
    ProgressBar::new(total)
        .with_style(style.expect("the template is valid"))
        .with_message(name.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
