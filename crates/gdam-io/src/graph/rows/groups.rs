//! One graph for each value of the columns that split a table.

use std::cmp::Ordering;
use std::sync::Arc;

use rayon::prelude::*;

use crate::error::refuse;
use crate::graph::edges::Edge;
use crate::graph::numbering::similar_names;
use crate::graph::{Part, Piece, Reading};
use crate::time::{Moment, Periods};
use crate::{Cause, Error, Message, ReadOptions, Remedy, Result, message};

/// Stands between the values of several columns until they become an ID, as a `/` may be in one.
pub(crate) const JOINT: &str = "\u{1f}";

/// How many graphs are finished side by side, and handed on together.
const PIECE_GRAPHS: usize = 1 << 13;

/// What a cell of such a column adds to the name of its row's graph.
#[inline]
pub(crate) fn value<'c>(cell: &'c str, periods: Option<&'c mut Periods>) -> Result<&'c str> {
    match periods {
        _ if cell.is_empty() => refuse!("missing value in the column of "; Remedy::Option("by")),
        Some(periods) => periods.name(cell),
        None => Ok(cell),
    }
}

/// The error for a table of so many `rows`, of which none is an edge.
pub(crate) fn no_rows(rows: usize, options: &ReadOptions) -> Error {
    let filters = options.filters.iter().map(|filter| Remedy::set("where", filter));
    Cause::NoRows(match rows {
        0 => message!["the table has a header but no rows"],
        _ => message![format!("none of the {rows} rows passes "), Message::join(filters, " ")],
    })
    .into()
}

/// Hands on the graph of each of `groups`, whose ends are places in `names`. A table that is not
/// split has one group and no `values`.
pub(crate) fn emit(
    names: Vec<String>,
    values: Option<Vec<String>>,
    mut groups: Vec<Vec<Edge>>,
    reading: &mut Reading,
) -> Result<()> {
    similar_names(&names).into_iter().for_each(|note| reading.builder.note(note));
    let Some(values) = values else {
        let graph = reading.builder.graph(names.into(), groups.swap_remove(0), None)?;
        return reading.emit(vec![(None, graph)], false);
    };
    let mut renumbering = Renumbering { names, local: Vec::new(), last: None };
    let mut groups = in_order(values.into_iter().zip(groups).collect()).into_iter();
    while groups.len() > 0 {
        reading.progress.check()?;
        let number =
            |(value, mut edges): (String, Vec<Edge>)| (value, renumbering.apply(&mut edges), edges);
        let piece: Vec<_> = groups.by_ref().take(PIECE_GRAPHS).map(number).collect();
        let rules = &reading.builder;
        let build = |(value, nodes, edges)| {
            let mut builder = rules.fresh();
            (value, builder.graph(nodes, edges, None), builder)
        };
        let built: Vec<(String, _, _)> = piece.into_par_iter().map(build).collect();
        let mut graphs = Vec::with_capacity(built.len());
        for (value, graph, builder) in built {
            reading.builder.absorb(builder);
            graphs.push((Some(Part::Value(value.replace(JOINT, "/"))), graph?));
        }
        reading.emit_piece(Piece { graphs, is_matrix: false, left: groups.len() })?;
    }
    Ok(())
}

/// A value as its column's values compare: as numbers or as dates if they all are, else as text.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    Moment(Moment),
    Text(String),
}

/// The groups in ascending order, with those joined that spell one date in two ways.
fn in_order(mut groups: Vec<(String, Vec<Edge>)>) -> Vec<(String, Vec<Edge>)> {
    groups.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut ranks: Vec<Vec<Rank>> = groups.iter().map(|_| Vec::new()).collect();
    for column in 0..groups[0].0.split(JOINT).count() {
        let cells =
            || groups.iter().map(|group| group.0.split(JOINT).nth(column).unwrap_or_default());
        let number = |cell: &str| cell.parse().ok().filter(|x: &f64| !x.is_nan()).map(Rank::Number);
        let ranked = cells().map(number).collect::<Option<Vec<_>>>();
        let ranked =
            ranked.or_else(|| cells().map(|cell| Moment::parse(cell).map(Rank::Moment)).collect());
        let ranked =
            ranked.unwrap_or_else(|| cells().map(|cell| Rank::Text(cell.into())).collect());
        ranks.iter_mut().zip(ranked).for_each(|(ranks, rank)| ranks.push(rank));
    }
    let mut ranked: Vec<_> = ranks.into_iter().zip(groups).collect();
    ranked.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
    ranked.dedup_by(|(rank, (value, edges)), (kept_rank, (kept_value, kept))| {
        // Numbers may be names, of which 007 and 7 are two.
        let cells = value.split(JOINT).zip(kept_value.split(JOINT));
        let is_same = rank == kept_rank
            && rank
                .iter()
                .zip(cells)
                .all(|(rank, (a, b))| a == b || matches!(rank, Rank::Moment(_)));
        if is_same {
            kept.append(edges);
        }
        is_same
    });
    ranked.into_iter().map(|(_, group)| group).collect()
}

/// Gives each group of a long table only the nodes that its rows name.
struct Renumbering {
    names: Vec<String>,
    /// Each node's number within the group at hand; `u32::MAX` between groups.
    local: Vec<u32>,
    /// The last group's nodes, which the next usually has too.
    last: Option<(Vec<u32>, Arc<[String]>)>,
}

impl Renumbering {
    fn apply(&mut self, edges: &mut [Edge]) -> Arc<[String]> {
        self.local.resize(self.names.len(), u32::MAX);
        let mut present = Vec::new();
        for node in edges.iter().flat_map(|&(u, v, _)| [u, v]) {
            if std::mem::replace(&mut self.local[node as usize], 0) == u32::MAX {
                present.push(node);
            }
        }
        present.sort_unstable();
        present.iter().zip(0..).for_each(|(&node, number)| self.local[node as usize] = number);
        for (u, v, _) in edges {
            (*u, *v) = (self.local[*u as usize], self.local[*v as usize]);
        }
        present.iter().for_each(|&node| self.local[node as usize] = u32::MAX);
        self.last.take_if(|(last, _)| *last != present);
        let named = |present: &[u32]| {
            present.iter().map(|&node| self.names[node as usize].clone()).collect()
        };
        self.last.get_or_insert_with(|| (present.clone(), named(&present))).1.clone()
    }
}
