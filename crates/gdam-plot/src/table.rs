//! Rows of text, for a page, a terminal or a Markdown file.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// A table of text. Columns that hold only numbers are set to the right.
///
/// ```
/// use gdam_plot::Table;
///
/// let table = Table::new(["Memory", "Distance"]).row(["UA", "1.9"]);
/// assert_eq!(table.to_markdown().lines().last(), Some("| UA     |      1.9 |"));
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these column names and no rows.
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { header: cells(header), rows: Vec::new() }
    }

    /// Adds a row. A short one is filled with empty cells, and a long one adds columns.
    pub fn row(self, row: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.rows([row])
    }

    /// Adds several rows.
    pub fn rows(
        mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> Self {
        self.rows.extend(rows.into_iter().map(cells));
        self
    }

    /// The table in Markdown, aligned so that it also reads well as plain text.
    pub fn to_markdown(&self) -> String {
        let escape = |cell: &str| {
            ["\\", "|", "<", "[", "*", "`"]
                .iter()
                .fold(cell.to_owned(), |text, mark| text.replace(mark, &format!("\\{mark}")))
        };
        let mut lines = vec![String::from("|"); self.rows.len() + 2];
        for (column, numeric) in self.numeric_columns().into_iter().enumerate() {
            let rows = [&self.header].into_iter().chain(&self.rows);
            let mut texts: Vec<String> = rows.map(|row| escape(cell(row, column))).collect();
            let width = texts.iter().map(|text| text.width()).fold(3, usize::max);
            texts.insert(1, "-".repeat(width - 1) + if numeric { ":" } else { "-" });
            for (line, text) in lines.iter_mut().zip(texts) {
                let gap = " ".repeat(width - text.width());
                *line +=
                    &if numeric { format!(" {gap}{text} |") } else { format!(" {text}{gap} |") };
            }
        }
        lines.join("\n") + "\n"
    }

    pub(crate) fn markup(&self) -> Markup {
        let numeric = self.numeric_columns();
        html! {
            div.table { table {
                thead { tr {
                    @for (column, &right) in numeric.iter().enumerate() {
                        th.number[right] { (cell(&self.header, column)) }
                    }
                } }
                tbody { @for row in &self.rows { tr {
                    @for (column, &right) in numeric.iter().enumerate() {
                        td.number[right] { (cell(row, column)) }
                    }
                } } }
            } }
        }
    }

    fn numeric_columns(&self) -> Vec<bool> {
        let columns = self.rows.iter().map(Vec::len).fold(self.header.len(), usize::max);
        let in_number = |c: char| c.is_ascii_digit() || " .,%±×+-−–e".contains(c);
        let numeric = |column| self.rows.iter().all(|row| cell(row, column).chars().all(in_number));
        (0..columns).map(numeric).collect()
    }
}

fn cells(row: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    row.into_iter().map(|cell| printable(cell.as_ref())).collect()
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}
