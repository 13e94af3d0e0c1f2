use gdam_core::Laplacian;
use gdam_io::{
    Format, GraphBuilder, NamedGraph, Note, ReadOptions, Source, numbered_nodes, write_graph,
    write_long_table,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{describe, gzipped, read};

/// Names are made of what the formats themselves give a meaning to.
const PIECES: &[&str] = &[
    "a", "b", "0", "1", "2", "1.0", "-5", "1e3", "NA", "é", " ", ",", ";", "|", "\t", "\n", "\r",
    "\"", "'", "#", "%", "=", "+", "@", "<", "&", "{", "}", "/", "source", "target", "weight",
    "V1", "n0", "sep=",
];

pub fn name() -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..3).prop_map(|pieces| pieces.concat())
}

fn weight() -> impl Strategy<Value = f64> {
    prop_oneof![
        Just(0.0),
        Just(1.0),
        Just(2.0),
        Just(1.234),
        0.0..1e3,
        (-300..290).prop_map(|power| 1.7 * 10_f64.powi(power))
    ]
}

pub fn graph() -> impl Strategy<Value = NamedGraph> {
    (vec(name(), 1..7), vec((any::<Index>(), any::<Index>(), weight()), 0..12)).prop_map(
        |(names, edges)| {
            let edges = edges.iter().map(|(u, v, weight)| (u.get(&names), v.get(&names), *weight));
            GraphBuilder::default().edges(&names, edges).unwrap()
        },
    )
}

pub fn format() -> impl Strategy<Value = Format> {
    select(Format::NAMES).prop_map(|name| name.parse().unwrap())
}

pub fn written(graph: &NamedGraph, format: Format) -> (Vec<u8>, Vec<Note>) {
    let mut bytes = Vec::new();
    match write_graph(&mut bytes, graph, format) {
        Ok(notes) => (bytes, notes),
        Err(_) if matches!(format, Format::EdgeList | Format::Ncol) => written(graph, Format::Tsv),
        Err(error) => panic!("{error}"),
    }
}

const CASES: u32 = 3000;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::with_cases(CASES) })]

    #[test]
    fn what_is_written_reads_back(mut graph in graph(), format in format()) {
        let (bytes, notes) = written(&graph, format);
        if notes == [Note::NamesLost] {
            graph.nodes = numbered_nodes(graph.nodes.len())?;
        }
        let source = Source::bytes(if bytes.starts_with(b"source\t") { "g".into() } else { format!("g.{}", format.extension()) }, bytes);
        prop_assert_eq!(describe(&gdam_io::read_graphs(&source, &ReadOptions::default())?.graphs[0].1), describe(&graph));
    }

    #[test]
    fn a_long_table_reads_back(graphs in proptest::collection::btree_map(name(), graph(), 1..4)) {
        let mut bytes = Vec::new();
        write_long_table(&mut bytes, &graphs)?;
        let read = read(bytes, "--by graph")?.graphs;
        prop_assert_eq!(read.len(), graphs.len());
        for (part, graph) in read {
            prop_assert_eq!(describe(&graph), describe(&graphs[&part.unwrap().to_string()]));
        }
    }

    #[test]
    fn the_builders_agree_with_the_core(edges in vec((0..6_usize, 0..6_usize, weight()), 0..40)) {
        let (nodes, mut builder) = (numbered_nodes(6)?, GraphBuilder::default());
        let expected = Laplacian::from_edges(6, edges.iter().copied())?;
        let named = edges.iter().rev().map(|&(u, v, weight)| (&nodes[u], &nodes[v], weight));
        let upper = edges.iter().map(|&(u, v, weight)| (u.min(v), u.max(v), weight));
        prop_assert_eq!(&builder.edges(nodes.iter(), named)?.laplacian, &expected);
        prop_assert_eq!(&builder.sparse(&nodes, upper)?.laplacian, &expected);
        prop_assert_eq!(&builder.dense(&nodes, &expected.to_adjacency()?)?.laplacian, &expected);
    }

    #[test]
    fn a_cut_is_noticed_where_the_format_can_show_it(graph in graph(), cut in any::<Index>()) {
        let [npy, npz, graphml, csv] = [Format::Npy, Format::Npz, Format::GraphMl, Format::Csv].map(|format| written(&graph, format).0);
        for bytes in [npy, npz, graphml, gzipped(&csv)] {
            prop_assert!(read(&bytes[..cut.index(bytes.len() - 1)], "").is_err());
        }
    }

    /// Sparse entries take the general rules, which a plain dense matrix bypasses.
    #[test]
    fn a_dense_matrix_gives_what_its_entries_do(
        n in prop_oneof![30 => 1..6_usize, 1 => 60..135_usize],
        pattern in vec(select(&[0.0_f32, 0.0, -0.0, 1.0, -2.5, 0.3][..]), 1..40),
        flaws in vec((any::<Index>(), select(&[0.0, 1e-7, 0.300_001, 7.0, f32::NAN, f32::INFINITY][..])), 0..3),
        flags in select(&["", "", "--directed", "--negative abs", "--negative refuse"][..]),
    ) {
        let weight = |u: usize, v: usize| pattern[(u.min(v) * 7 + u.max(v).pow(2)) % pattern.len()];
        let mut matrix: Vec<_> = (0..n * n).map(|at| weight(at / n, at % n)).collect();
        flaws.into_iter().for_each(|(at, value)| matrix[at.index(n * n)] = value);
        let (nodes, builder) = (numbered_nodes(n)?, GraphBuilder::new(&crate::options(flags)?));
        let wide: Vec<_> = matrix.iter().map(|&value| f64::from(value)).collect();
        let entries = wide.iter().enumerate().map(|(at, &value)| (at / n, at % n, value));
        let expected = builder.clone().sparse(&nodes, entries).ok();
        prop_assert_eq!(&builder.clone().dense(&nodes, &matrix).ok(), &expected);
        prop_assert_eq!(&builder.clone().dense(&nodes, &wide).ok(), &expected);
    }
}
