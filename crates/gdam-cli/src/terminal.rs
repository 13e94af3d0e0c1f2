//! Writing for people and for programs: tables, JSON lines, notes and progress.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gdam::{Job, Message, Remedy};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// Work that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// From now on, shows no notes and no progress.
pub fn be_quiet() {
    IS_QUIET.store(true, Ordering::Relaxed);
}

pub fn is_quiet() -> bool {
    IS_QUIET.load(Ordering::Relaxed)
}

/// A message with its remedies as flags.
pub fn worded(message: &Message) -> String {
    message.worded(|remedy| match remedy {
        Remedy::Option("seen") => "--nodes".into(),
        _ => remedy.as_flag(),
    })
}

/// A line on standard error. If nobody reads that, the work goes on regardless.
pub fn say(kind: &str, text: impl Display) {
    let lines: Vec<_> = text.to_string().lines().map(printable).collect();
    writeln!(io::stderr(), "{kind}: {}", lines.join("\n")).ok();
}

pub fn note(text: impl Display) {
    if !is_quiet() {
        say("note", text);
    }
}

pub fn print_notes(job: &Job) {
    job.take_notes().iter().map(worded).for_each(note);
}

/// Keeps a name from a file from steering the terminal, or turning a line's direction round.
pub fn printable(text: &str) -> String {
    let turns = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let escape = |c: char| {
        if c.is_control() || turns(c) { c.escape_default().to_string() } else { c.into() }
    };
    text.chars().map(escape).collect()
}

/// A cell of CSV for standard output. A program gets the name itself, and a terminal one that
/// cannot steer it.
pub fn csv_cell(text: &str) -> String {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    let cell = gdam_io::csv_cell(text);
    if *IS_TERMINAL { printable(&cell) } else { cell.into() }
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

/// Runs `work` and then prints its notes. Meanwhile a terminal is shown how far it has come.
pub fn with_progress<T>(doing: &'static str, job: &Job, work: impl FnOnce() -> T) -> T {
    let result = std::thread::scope(|scope| {
        let (working, ended) = mpsc::channel::<()>();
        if !is_quiet() && io::stderr().is_terminal() {
            scope.spawn(move || draw_progress(doing, job, &ended));
        }
        let result = work();
        drop(working);
        result
    });
    print_notes(job);
    result
}

fn draw_progress(doing: &'static str, job: &Job, ended: &mpsc::Receiver<()>) {
    let bar = ProgressBar::no_length().with_message(doing).with_finish(ProgressFinish::AndClear);
    while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        let (done, total) = (job.progress().done(), job.progress().total());
        let template = match done < total {
            true => "{spinner} {msg} {bar:30} {pos}/{len}, {elapsed}",
            false => "{spinner} {msg}, {elapsed}",
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
    }
}
