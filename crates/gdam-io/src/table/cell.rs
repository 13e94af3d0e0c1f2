//! Writes text as a cell that spreadsheets and this crate read as that text.

use std::borrow::Cow;

use super::is_missing;

/// `text` as one cell of a CSV file, or of a table with any other separator.
///
/// Text that a spreadsheet would run as a formula (it starts with `=`, `+`, `-`, `@`, a tab or a
/// carriage return, and is not a plain number) gets a `'` in front, which this crate's readers
/// remove. Quotes are added where they are needed.
///
/// ```
/// use gdam_io::csv_cell;
///
/// assert_eq!(csv_cell("=1+1"), "'=1+1");
/// assert_eq!(csv_cell("-5"), "-5");
/// assert_eq!(csv_cell("Paris, TX"), "\"Paris, TX\"");
/// ```
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let cell: Cow<str> = if needs_guard(text) { format!("'{text}").into() } else { text.into() };
    let special = |c: char| c.is_whitespace() || c.is_control() || ",;|\"\u{feff}".contains(c);
    // Among numbered nodes and without quotes, 1.0 is node 1 and NA is an error.
    let is_whole =
        text.contains(['.', 'e', 'E']) && text.parse::<f64>().is_ok_and(|x| x.fract() == 0.0);
    if cell.contains(special)
        || cell.starts_with(['#', '%', '{', '[', '`', '/'])
        || is_whole
        || is_missing(&cell)
    {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell
    }
}

/// Undoes the guard that [`csv_cell`] puts in front of a formula.
#[inline]
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// Text that already looks guarded is guarded again, so that the reader's removal is exact.
/// Empty text is guarded so that it differs from a missing cell.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_number = || text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    text.is_empty() || (text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number())
}
