//! The small tables that go with graphs: labels and lists of nodes.

use foldhash::{HashMap, HashSet};

use crate::error::{excerpt, refuse};
use crate::names::composed;
use crate::table::{Row, Rows, Sheet, find_column, is_index, same_name, unguarded};
use crate::{Error, ReadOptions, Result, Separator, Source, content};

const ID_HEADINGS: [&str; 6] = ["id", "graph", "file", "filename", "name", "scan"];
const NODE_HEADINGS: [&str; 6] = ["node", "nodes", "name", "names", "id", "label"];

/// Reads `(id, label)` pairs from a table of two columns, or from the `id` and `label` columns of
/// a wider one.
///
/// A header that does not say `id` or `label` comes back as a pair like any other, which no graph
/// looks up. Fails on an empty cell, or an ID with two labels.
///
/// ```
/// let source = gdam_io::Source::bytes("labels.csv", "Label;ID\nann;scan-1\n");
/// assert_eq!(gdam_io::read_labels(&source)?, [("scan-1".into(), "ann".into())]);
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn read_labels(source: &Source) -> Result<Vec<(String, String)>> {
    content::open(source, &ReadOptions::default(), |content| {
        let (text, separator) = content.into_table()?;
        let sheet = Sheet::new(&text, separator)?;
        let names_columns = |row: &Row| {
            row.cells.len() > 1
                && row.cells.iter().any(|cell| same_name(cell, "id") || same_name(cell, "label"))
        };
        let heading = sheet.head.iter().position(names_columns);
        let first = heading.unwrap_or(sheet.first_full_row());
        let header = sheet.header(first);
        let [id, label] =
            label_columns(&header).map_err(|error| error.at_line(sheet.head[first].line))?;
        let (mut pairs, mut seen) = (Vec::new(), HashMap::default());
        sheet.rows_from(first + usize::from(heading.is_some())).for_each(|row| {
            let (id, label) = (text_of(row, id, "ID")?, text_of(row, label, "label")?);
            row.check_width(header.len())?;
            match seen.insert(id.clone(), label.clone()) {
                None => pairs.push((id, label)),
                Some(other) if other == label => {}
                Some(other) => {
                    refuse!(
                        "{} has two labels, {} and {}",
                        excerpt(&id),
                        excerpt(&other),
                        excerpt(&label)
                    )
                }
            }
            Ok(())
        })?;
        Ok(pairs)
    })
}

fn label_columns(header: &[String]) -> Result<[usize; 2]> {
    let id =
        ID_HEADINGS.iter().find_map(|name| find_column(header, name).transpose()).transpose()?;
    let label = find_column(header, "label")?;
    let first = usize::from(header.len() == 3 && is_index(&header[0]));
    let other = |column: usize| if column == first { first + 1 } else { first };
    Ok(match (id, label) {
        (Some(id), Some(label)) => [id, label],
        _ if header.len() != first + 2 => {
            refuse!("a table of labels needs two columns, or a header that has id and label")
        }
        (_, Some(label)) => [other(label), label],
        (Some(id), _) if same_name(&header[id], "id") => [id, other(id)],
        _ => [first, first + 1],
    })
}

/// Reads node names, one a line, without repeats.
///
/// A first line such as `node` or `name` is a header. Fails if there is no name.
///
/// ```
/// let source = gdam_io::Source::bytes("seen.txt", "node\nNew York\n\"Paris, TX\"\n");
/// assert_eq!(gdam_io::read_node_names(&source)?, ["New York", "Paris, TX"]);
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn read_node_names(source: &Source) -> Result<Vec<String>> {
    content::open(source, &ReadOptions::default(), |content| {
        let (text, _) = content.into_table()?;
        let (mut names, mut seen) = (Vec::new(), HashSet::default());
        let mut is_first = true;
        Rows { rest: &text, line: 1, separator: Separator::Tab }.for_each(|row| {
            if row.cells.len() > 1 {
                refuse!(
                    "this row has {} cells, but a list of nodes has one name a line",
                    row.cells.len()
                );
            }
            let name = text_of(row, 0, "node")?;
            let is_header =
                is_first && NODE_HEADINGS.iter().any(|heading| same_name(&name, heading));
            is_first = false;
            if !is_header && seen.insert(name.clone()) {
                names.push(name);
            }
            Ok(())
        })?;
        if names.is_empty() {
            refuse!("there are no node names");
        }
        Ok(names)
    })
}

fn text_of(row: &Row, column: usize, what: &str) -> Result<String> {
    match row.cell(column) {
        "" => Err(Error::malformed(format!("missing {what}"))),
        cell => Ok(composed(unguarded(cell)).into_owned()),
    }
}
