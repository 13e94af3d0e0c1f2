//! The page of `gdam audit --report`.

use gdam_plot::{Bars, HeatMap, Page, Table, number};

use super::{Captioned, optional};
use crate::{Audit, Finding, Fitted, Identifiability, Job, Result, counted, edge_name};

/// The map of distances names every row, so it holds this many graphs, and this many of a label.
const MAP_GRAPHS: usize = 30;
const MAP_MATES: usize = 4;

/// One page about the `audit` of `fitted`: the findings, the distances around the graphs that they
/// name, and what tells labels apart.
pub fn audit_report(fitted: &Fitted, audit: &Audit, job: &Job) -> Result<String> {
    let mut page = Page::new("gdam audit");
    let (findings, graphs) =
        (counted(audit.findings.len(), "finding"), counted(fitted.store.len(), "graph"));
    page.paragraph(format!("{findings} among {graphs}."));
    if !audit.findings.is_empty() {
        let row = |finding: &Finding| {
            let Finding { kind, id, label, score, evidence, .. } = finding;
            [kind.name(), id, label, &number(*score), evidence].map(String::from)
        };
        let header = ["Kind", "Graph", "Label", "Score", "Evidence"];
        page.table(Table::new(header).rows(audit.findings.iter().map(row)));
        page.figures([distances(fitted, &audit.findings, job)?]);
    }
    if let Some(found) = &audit.identifiability {
        identifiability(page.heading("Identifiability"), found, fitted.store.is_directed());
    }
    Ok(page.to_html())
}

fn distances(fitted: &Fitted, findings: &[Finding], job: &Job) -> Result<Captioned> {
    let (store, index) = (&fitted.store, fitted.index(job)?);
    let labels = index.view().labels;
    let mut chosen = Vec::new();
    for id in findings.iter().flat_map(|finding| [&finding.id].into_iter().chain(&finding.other)) {
        let Some(named) = store.find(id)?.filter(|_| chosen.len() + MAP_MATES <= MAP_GRAPHS) else {
            break;
        };
        let mates = index.view().visible().filter(|&at| at != named && labels[at] == labels[named]);
        chosen.extend([named].into_iter().chain(mates).take(MAP_MATES));
        chosen.sort_by_key(|&at| (labels[at], at));
        chosen.dedup();
    }
    let mut table = index.pairwise(&chosen)?;
    table.iter_mut().step_by(chosen.len() + 1).for_each(|own| *own = f64::NAN);
    // A duplicate's distance would leave the colours no range for the rest.
    let farthest = table.iter().copied().fold(0.0, f64::max);
    let nearest = table.iter().copied().filter(|&d| d > 0.05 * farthest).fold(farthest, f64::min);
    let names = chosen.iter().map(|&at| store.id(at)).collect::<Result<Vec<_>, _>>()?;
    let map = HeatMap::sequential(chosen.len(), &table).range(nearest, farthest).names(names);
    let caption = format!(
        "Distances under the {} geometry between the first graphs named above and others of their \
         labels, in the order of labels. Light is near, so right labels give light squares on the diagonal.",
        store.geometry()
    );
    Ok((map.value_name("Distance").side(360).figure(), caption))
}

fn identifiability(page: &mut Page, found: &Identifiability, is_directed: bool) {
    page.paragraph(format!(
        "Over {} with {}, in their raw weights and without duplicates.",
        counted(found.graphs, "graph"),
        counted(found.labels, "label")
    ));
    page.table(Table::new(["Measure", "Value", "Meaning"]).rows([
        [
            "I_diff",
            &number(found.i_diff),
            "100 × (the mean correlation within labels − that between them)",
        ],
        [
            "Discriminability",
            &number(found.discriminability),
            "How often a graph is nearer to one of its label than to one of another; 0.5 by chance",
        ],
        ["ICC by chance", &optional(found.chance_icc), "The best edge's, with the labels shuffled"],
    ]));
    let edges = found
        .edges
        .iter()
        .fold(Bars::new("ICC").title("Edges that tell labels apart"), |bars, edge| {
            bars.bar(edge_name(&edge.source, &edge.target, is_directed), edge.icc)
        });
    let nodes = Bars::new("Mean ICC").title("Nodes that tell labels apart");
    let nodes = found.nodes.iter().fold(nodes, |bars, node| bars.bar(&node.node, node.icc));
    page.figures([
        (edges.figure(), "The share of an edge's variance that lies between labels."),
        (nodes.figure(), "The mean over a node's edges."),
    ]);
}
