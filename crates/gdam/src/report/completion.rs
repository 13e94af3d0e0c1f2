//! The page of `gdam complete --report`.

use std::collections::HashSet;

use gdam_io::NamedGraph;
use gdam_plot::{Page, Table};

use super::maps::{Maps, peak};
use super::{MAX_DRAWN_QUERIES, optional};
use crate::{Completion, Result, some_names};

/// One page that shows what each query measured, what was estimated, and both together.
pub fn completion_report(completions: &[Completion]) -> Result<String> {
    let mut page = Page::new("gdam complete");
    page.paragraph(
        "The expected error is the root mean square error on an estimated pair, when stored graphs \
         are completed in the same way. The relative error is that as a share of the stored mean's.",
    );
    let row = |done: &Completion| {
        let [expected, relative] = [done.expected_error, done.relative_error].map(optional);
        let copy_of = done.copy_of.clone().unwrap_or_default();
        [done.query.clone(), some_names(&done.unseen_nodes), expected, relative, copy_of]
    };
    let header = ["Query", "Unseen nodes", "Expected error", "Relative error", "Copy of"];
    page.table(Table::new(header).rows(completions.iter().map(row)));
    if completions.len() > MAX_DRAWN_QUERIES {
        page.paragraph(format!("The first {MAX_DRAWN_QUERIES} queries are drawn below."));
    }
    for done in completions.iter().take(MAX_DRAWN_QUERIES) {
        draw(page.heading(&done.query), done)?;
    }
    Ok(page.to_html())
}

fn draw(page: &mut Page, done: &Completion) -> Result<()> {
    let NamedGraph { nodes, laplacian } = &done.graph;
    let unseen: HashSet<_> = done.unseen_nodes.iter().collect();
    let unseen: Vec<usize> =
        (0..nodes.len()).filter(|&node| unseen.contains(&nodes[node])).collect();
    let maps = Maps::new(nodes, &[laplacian], &unseen);
    let whole = maps.matrix(laplacian)?;
    let is_unseen: Vec<bool> =
        maps.shown.iter().map(|node| unseen.binary_search(node).is_ok()).collect();
    let part = |estimated: bool, elsewhere: f64| -> Vec<f64> {
        let order = is_unseen.len();
        let is_kept =
            |cell: usize| (is_unseen[cell / order] || is_unseen[cell % order]) == estimated;
        (0..whole.len()).map(|cell| if is_kept(cell) { whole[cell] } else { elsewhere }).collect()
    };
    if let Some(note) = maps.note() {
        page.paragraph(note);
    }
    let (estimated, most) = (part(true, 0.0), peak(&whole));
    page.figures([
        (
            maps.weights("Measured", &part(false, f64::NAN), most),
            "Grey where nothing was measured.",
        ),
        (
            maps.weights("Estimated", &estimated, peak(&estimated)),
            "Those pairs alone, on their own scale.",
        ),
        (maps.weights("Completed", &whole, most), "Both together."),
    ]);
    Ok(())
}
