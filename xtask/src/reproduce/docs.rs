//! The generated parts of the docs.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use gdam_plot::Table;

use super::report::Report;
use crate::repository::{create_folder, fill, in_repository, read, write};

const PAGE: &str = "docs/reproduction.md";
const FIGURES: [&str; 2] = ["figure-03-airline-routes", "fairness"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Action {
    /// Fail if a table is stale
    Check,
    /// Rewrite the tables, and the figures in docs/figures
    Write,
}

pub fn apply(action: Action, report: &Report) -> Result<()> {
    let path = in_repository(PAGE);
    let old = read(&path)?;
    let mut new = replace(&old, "summary", &report.summary().to_markdown())?;
    for (name, section) in report.sections() {
        if !section.tables.is_empty() {
            let tables: Vec<String> = section.tables.iter().map(Table::to_markdown).collect();
            new = replace(&new, &name.key(), &tables.join("\n"))?;
        }
    }
    // Figures are not checked: the last bits of a norm, and so a pixel, depend on the processor.
    if action == Action::Check {
        return check(&old, &new);
    }
    create_folder(&in_repository("docs/figures"))?;
    let figures = report.sections().flat_map(|(_, section)| &section.figures);
    for (name, figure) in figures.filter(|(name, _)| FIGURES.contains(&name.as_str())) {
        write(&in_repository(&format!("docs/figures/{name}.svg")), &figure.to_svg())?;
    }
    write(&path, &new)
}

fn replace(page: &str, name: &str, text: &str) -> Result<String> {
    fill(page, name, text).with_context(|| format!("{PAGE} lacks the markers of {name}"))
}

fn check(old: &str, new: &str) -> Result<()> {
    let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
    ensure!(
        old.lines().eq(new.lines()),
        "{PAGE} is stale from line {}, which should be\n{}\nRun `cargo xtask reproduce --docs write`.",
        same + 1,
        new.lines().nth(same).unwrap_or_default()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_table_fails_the_check() {
        let page = replace("Text\n<!-- begin a --><!-- end a -->\nMore\n", "a", "| 1 |\n").unwrap();
        assert!(page.starts_with("Text\n") && page.ends_with("\nMore\n"));
        assert!(check(&page, &replace(&page, "a", "| 1 |\n").unwrap()).is_ok());
        let error = check(&page, &replace(&page, "a", "| 2 |\n").unwrap()).unwrap_err();
        assert!(error.to_string().contains("line 4, which should be\n| 2 |"));
        assert!(replace(&page, "b", "").is_err());
    }
}
