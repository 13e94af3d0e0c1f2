//! `gdam audit`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use gdam::{Finding, Identifiability, Job, Memory, audit_report, edge_name};
use gdam_plot::number;

use super::check::{csv_number, csv_text};
use crate::outputs::Protected;
use crate::terminal::{csv_cell, json_line, note, table, with_progress};

/// Of the edges and nodes that tell labels apart, text shows this many.
const PRINTED: usize = 5;

#[derive(Args)]
pub struct Audit {
    /// The store file
    store: PathBuf,
    /// Print only how well the labels can be told apart, and by which edges and nodes
    #[arg(long)]
    identifiability: bool,
    /// Draw the findings and the identifiability, in one page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print a JSON object for each finding, or one for --identifiability
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print a CSV row for each finding, or for each measure of --identifiability
    #[arg(long)]
    csv: bool,
}

impl Audit {
    pub fn run(self, out: &mut impl Write, job: &Job) -> Result<()> {
        let protected = Protected(&[]);
        self.report.iter().try_for_each(|path| protected.check_page(path))?;
        let mut memory = Memory::open(&self.store)?;
        let (audit, page) = with_progress("auditing", job, || -> Result<_> {
            let fitted = memory.fit(job)?;
            let audit = fitted.audit(job)?;
            let page = self.report.as_ref().map(|_| audit_report(&fitted, &audit, job));
            Ok((audit, page.transpose()?))
        })?;
        if audit.identifiability.is_none() {
            let need = "two labels, one of which repeats; --label or --labels gives them to build";
            if self.identifiability {
                bail!("identifiability needs {need}");
            }
            note(format!("labels were not tested: that needs {need}"));
        }
        if let Some((path, page)) = self.report.zip(page) {
            protected.write_page(&path, &page)?;
        }
        let (findings, is_directed) = (&audit.findings, memory.is_directed());
        match audit.identifiability.as_ref().filter(|_| self.identifiability) {
            Some(found) if self.json => json_line(out, found)?,
            Some(found) if self.csv => print_identifiability_csv(out, found)?,
            Some(found) => print_identifiability(out, found, is_directed)?,
            None if self.json => findings.iter().try_for_each(|finding| json_line(out, finding))?,
            None if self.csv => print_findings_csv(out, findings)?,
            None => {
                print_findings(out, findings)?;
                if let Some(found) = &audit.identifiability {
                    writeln!(out)?;
                    print_identifiability(out, found, is_directed)?;
                }
            }
        }
        Ok(())
    }
}

fn print_findings(out: &mut impl Write, findings: &[Finding]) -> io::Result<()> {
    if findings.is_empty() {
        return writeln!(out, "No findings.");
    }
    let row = |Finding { kind, id, score, evidence, .. }: &Finding| {
        [kind.name().into(), id.clone(), number((10.0 * score).round() / 10.0), evidence.clone()]
    };
    table(out, ["kind", "id", ">score", "evidence"], findings.iter().map(row))
}

fn print_findings_csv(out: &mut impl Write, findings: &[Finding]) -> io::Result<()> {
    writeln!(out, "kind,id,label,score,evidence,other,suggested_label,nodes")?;
    for Finding { kind, id, label, score, evidence, other, suggested_label, nodes, .. } in findings
    {
        let [other, suggested] =
            [other, suggested_label].map(|text| csv_text(text.as_deref().unwrap_or_default()));
        let [id, label, evidence, nodes] =
            [id, label, evidence, &nodes.join(";")].map(|text| csv_text(text));
        writeln!(
            out,
            "{},{id},{label},{score:?},{evidence},{other},{suggested},{nodes}",
            kind.name()
        )?;
    }
    Ok(())
}

fn print_identifiability(
    out: &mut impl Write,
    found: &Identifiability,
    is_directed: bool,
) -> io::Result<()> {
    let Identifiability { graphs, labels, i_diff, discriminability, .. } = found;
    let measures = format!("I_diff {i_diff:.1}, discriminability {discriminability:.3}");
    writeln!(out, "{measures}, over {graphs} graphs with {labels} labels")?;
    let Some(chance) = found.chance_icc else { return Ok(()) };
    let row = |what: &str, name, icc: f64| [what.into(), name, format!("{icc:.3}")];
    let nodes = found.nodes.iter().take(PRINTED).map(|at| row("node", at.node.clone(), at.icc));
    let edges = found.edges.iter().take(PRINTED);
    let edges = edges.map(|at| row("edge", edge_name(&at.source, &at.target, is_directed), at.icc));
    let chance = row("edge", "the best with shuffled labels".into(), chance);
    writeln!(out)?;
    table(out, ["", "tells labels apart", ">ICC"], nodes.chain(edges).chain([chance]))
}

fn print_identifiability_csv(out: &mut impl Write, found: &Identifiability) -> io::Result<()> {
    writeln!(out, "measure,source,target,value")?;
    writeln!(out, "i_diff,,,{:?}\ndiscriminability,,,{:?}", found.i_diff, found.discriminability)?;
    writeln!(out, "chance_icc,,,{}", csv_number(found.chance_icc))?;
    for at in &found.nodes {
        writeln!(out, "node_icc,{},,{:?}", csv_cell(&at.node), at.icc)?;
    }
    for at in &found.edges {
        writeln!(out, "edge_icc,{},{},{:?}", csv_cell(&at.source), csv_cell(&at.target), at.icc)?;
    }
    Ok(())
}
