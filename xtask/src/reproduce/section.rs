//! What an experiment hands back: its part of the page, its files and its verdicts.

use gdam_eval::Method;
use gdam_plot::{Colour, Figure, Page, Table};
use serde::Serialize;
use serde_json::{Map, Value};

/// Something that the paper says, beside what we measure.
#[derive(Debug, Clone, Serialize)]
pub struct Claim {
    pub subject: String,
    pub paper: String,
    pub ours: String,
    pub verdict: &'static str,
}

impl Claim {
    pub fn table<'a>(claims: impl IntoIterator<Item = &'a Self>) -> Table {
        let row = |claim: &'a Self| [&claim.subject, &claim.paper, &claim.ours, claim.verdict];
        Table::new(["Result", "Paper", "Ours", "Verdict"]).rows(claims.into_iter().map(row))
    }
}

#[derive(Debug)]
pub struct Section {
    pub page: Page,
    /// Each with the name of its file, without `.svg`.
    pub figures: Vec<(String, Figure)>,
    /// The tables that the docs repeat.
    pub tables: Vec<Table>,
    pub claims: Vec<Claim>,
    /// The experiment's fields in `results.json`.
    pub results: Map<String, Value>,
}

impl Section {
    pub fn new(heading: &str) -> Self {
        let mut page = Page::new("");
        page.heading(heading);
        Self {
            page,
            figures: Vec::new(),
            tables: Vec::new(),
            claims: Vec::new(),
            results: Map::new(),
        }
    }

    /// Shows a figure on the page, and keeps it for a file of its own.
    pub fn figure(&mut self, file: &str, figure: Figure, caption: &str) {
        self.page.figure(figure.clone(), caption);
        self.figures.push((file.to_owned(), figure));
    }

    /// Shows a table on the page, and keeps it for the docs.
    pub fn table(&mut self, table: Table) {
        self.page.table(table.clone());
        self.tables.push(table);
    }

    pub fn claim(&mut self, subject: &str, paper: &str, ours: String, agrees: bool) {
        let verdict = if agrees { "agrees" } else { "differs" };
        self.claims.push(Claim { subject: subject.into(), paper: paper.into(), ours, verdict });
    }

    pub fn record(&mut self, field: &str, value: Value) {
        self.results.insert(field.to_owned(), value);
    }
}

/// `(a)`, `(b)`, … before a panel's title.
pub fn lettered(panel: usize, title: &str) -> String {
    format!("({}) {title}", ('a'..='z').nth(panel).unwrap_or('?'))
}

/// A method has the same colour in every figure.
pub fn colour(method: Method) -> Colour {
    Colour::nth(method as usize)
}
