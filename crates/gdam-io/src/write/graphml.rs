//! GraphML, with the nodes' names as their IDs.

use std::io::Write;

use super::{Exact, is_listed};
use crate::{NamedGraph, Note, Result, named_nodes};

const START: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>"#;

pub(super) fn write(out: &mut impl Write, graph: &NamedGraph, notes: &mut Vec<Note>) -> Result<()> {
    let altered = graph.nodes.iter().filter(|name| name.contains(is_forbidden)).count();
    Note::NamesAltered(altered).add_to(notes);
    let ids = named_nodes(graph.nodes.iter().map(|name| escaped(name)))?;
    let direction = if graph.laplacian.is_directed() { "directed" } else { "undirected" };
    writeln!(out, "{START}\n  <graph edgedefault=\"{direction}\">")?;
    for (_, id) in ids.iter().enumerate().filter(|(node, _)| is_listed(&graph.laplacian, *node)) {
        writeln!(out, r#"    <node id="{id}"/>"#)?;
    }
    for (u, v, weight) in graph.laplacian.edges() {
        let (source, target, weight) = (&ids[u], &ids[v], Exact(weight));
        writeln!(
            out,
            r#"    <edge source="{source}" target="{target}"><data key="weight">{weight}</data></edge>"#
        )?;
    }
    Ok(writeln!(out, "  </graph>\n</graphml>")?)
}

/// XML 1.0 has no way to write these, not even by number.
fn is_forbidden(c: char) -> bool {
    (c < ' ' && !matches!(c, '\t' | '\n' | '\r')) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

fn escaped(name: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(c)),
        _ if is_forbidden(c) => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    name.chars().map(escape).collect()
}
