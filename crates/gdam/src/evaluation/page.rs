//! The page of `gdam eval --report`.

use gdam_eval::DistanceMatrix;
use gdam_plot::{Page, Table, number};

use super::{Evaluation, QueryOutcome, Trials, figures};
use crate::{Fitted, Job, Result, Verdict};

const MAX_LISTED_CONFUSIONS: usize = 20;
const MAX_LISTED_QUERIES: usize = 2_000;

impl Fitted {
    /// One self-contained HTML page on the `evaluation` that came of `trials`.
    ///
    /// `switch` is the command that moves the memory to the best geometry, shown if that is another.
    pub fn evaluation_report(
        &self,
        trials: Trials,
        evaluation: &Evaluation,
        switch: &str,
        job: &Job,
    ) -> Result<String> {
        let mut page = Page::new("gdam eval");
        add_summary(&mut page, evaluation, switch);
        add_verdicts(&mut page, evaluation);
        page.heading(format!("Distances under {}", evaluation.scores.geometry));
        trials.memory(self).add_distances(&mut page, trials, job)?;
        if let [header, rows @ ..] = &evaluation.curve_rows()[..]
            && !rows.is_empty()
        {
            page.heading("Under corruption");
            let curves = evaluation.scores.curves.iter();
            page.figures(curves.map(|curve| figures::corruption(evaluation, curve)));
            page.folded_table("The figures behind the curves", Table::new(header).rows(rows));
        }
        add_queries(&mut page, evaluation);
        Ok(page.to_html())
    }

    fn add_distances(&self, page: &mut Page, trials: Trials, job: &Job) -> Result<()> {
        let (index, probes) = (self.index(job)?, trials.probes()?);
        let matrix = DistanceMatrix::new(&index, trials.numbered(&probes))?;
        let rows = matrix.rows.iter().map(|&row| Ok(trials.names(self, row)?.1));
        let columns = matrix.columns.iter().map(|&column| Ok(self.store.label(column)?));
        let (rows, columns) =
            (rows.collect::<Result<Vec<_>>>()?, columns.collect::<Result<Vec<_>>>()?);
        let (height, width, stored) = (rows.len(), columns.len(), index.count());
        let (asked, extent) = match trials {
            Trials::Queries(_) => {
                ("Query", format!("From {height} of the {} queries to {width} of", probes.len()))
            }
            _ => ("Stored graph", format!("With no say for their labels, between {width} of")),
        };
        let caption = format!(
            "{extent} the {stored} stored graphs, in the order of their labels. A pale block on the \
             diagonal is a label that stands apart; one elsewhere, two that are alike."
        );
        page.figure(figures::distances(&matrix, rows, columns, asked), caption);
        Ok(())
    }
}

fn add_summary(page: &mut Page, evaluation: &Evaluation, switch: &str) {
    let scores = &evaluation.scores;
    page.paragraph(format!("{} {}", evaluation.headline(), evaluation.advice()));
    if scores.best != scores.geometry {
        page.code(switch);
    }
    let rows = evaluation.summary_rows();
    page.table(Table::new(&rows[0]).rows(&rows[1..]));
    page.paragraph(
        "Accuracy counts first matches with the right label, whatever the verdict. A right or wrong \
         match also has the verdict “match”. Queries were asked again as strangers, with their \
         label taken out of the store. At the equal error rate, as large a share of strangers is \
         accepted as of the other queries is no right match.",
    );
    if !scores.notes.is_empty() {
        page.list(scores.notes.iter().map(|note| format!("Note: {note}.")));
    }
}

fn add_verdicts(page: &mut Page, evaluation: &Evaluation) {
    page.heading(format!("Verdicts under {}", evaluation.scores.geometry));
    if evaluation.own().roc.is_empty() {
        page.paragraph("The store has a single label, so no query could be made a stranger.");
        page.figures([figures::scores(evaluation)]);
    } else {
        let rows = evaluation.rate_rows();
        page.table(Table::new(&rows[0]).rows(&rows[1..]));
        page.figures(
            [figures::scores, figures::promise, figures::roc].map(|draw| draw(evaluation)),
        );
    }
}

fn add_queries(page: &mut Page, evaluation: &Evaluation) {
    page.heading("Mistakes");
    let confusions = evaluation.confusions();
    if confusions.is_empty() {
        page.paragraph("No query was taken for another label.");
    } else {
        let rows = confusions.iter().take(MAX_LISTED_CONFUSIONS);
        let rows =
            rows.map(|&(label, other, count)| [label.into(), other.into(), count.to_string()]);
        page.table(Table::new(["True label", "Most often taken for", "Queries"]).rows(rows));
    }
    let mut queries: Vec<_> = evaluation.queries.iter().collect();
    queries
        .sort_by_key(|query| (query.correct, query.correct == (query.verdict == Verdict::Match)));
    queries.truncate(MAX_LISTED_QUERIES);
    let header = ["Query", "Label", "First match", "Its label", "Distance", "p", "Verdict"];
    page.folded_table(
        format!("{} of the {} queries, mistakes first", queries.len(), evaluation.scores.total),
        Table::new(header).rows(queries.into_iter().map(query_row)),
    );
}

fn query_row(query: &QueryOutcome) -> [String; 7] {
    let name = match (query.damage, query.dropped_share) {
        (Some((corruption, amount)), _) => {
            format!("{}, {} {amount}", query.query, corruption.name())
        }
        (_, Some(share)) => format!("{}, without {:.1}% of its weight", query.query, 100.0 * share),
        _ => query.query.clone(),
    };
    let [distance, p_value] = [query.distance, query.p_value].map(number);
    [
        &*name,
        &query.label,
        &query.nearest,
        &query.predicted,
        &distance,
        &p_value,
        query.verdict.name(),
    ]
    .map(String::from)
}
