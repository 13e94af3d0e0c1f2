//! Writing for people and for programs: tables, JSON lines, notes and progress.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gdam_store::Watcher;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// Work that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

/// A line on standard error. If nobody reads that, the work goes on regardless.
pub fn say(kind: &str, text: impl Display) {
    let lines: Vec<_> = text.to_string().lines().map(printable).collect();
    writeln!(io::stderr(), "{kind}: {}", lines.join("\n")).ok();
}

pub fn note(text: impl Display) {
    say("note", text);
}

/// Keeps a name from a file from steering the terminal.
pub fn printable(text: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(escape).collect()
}

pub fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Writes aligned columns. A heading that starts with `>` sets its column to the right.
pub fn table<const N: usize>(
    out: &mut impl Write,
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let headings = header.map(|heading| heading.trim_start_matches('>').to_owned());
    let rows: Vec<_> =
        [headings].into_iter().chain(rows).map(|row| row.map(|cell| printable(&cell))).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    for row in rows {
        let cells = row.iter().zip(widths).zip(header).map(|((cell, width), heading)| {
            let padding = " ".repeat(width - cell.width());
            if heading.starts_with('>') { padding + cell } else { format!("{cell}{padding}") }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// Runs `work`, and on a terminal shows that it is alive and how far it has come.
pub fn with_progress<T>(doing: &'static str, work: impl FnOnce(Watcher) -> T) -> T {
    let style = |template| ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::no_length().with_message(doing).with_finish(ProgressFinish::AndClear);
    bar.set_style(style("{spinner} {msg}, {elapsed}"));
    bar.enable_steady_tick(PATIENCE);
    let started = Instant::now();
    work(&mut |done, total| {
        if done > 0 && started.elapsed() > PATIENCE {
            bar.set_style(style("{spinner} {msg} {bar:30} {pos}/{len}, {eta} left"));
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
        ControlFlow::Continue(())
    })
}
