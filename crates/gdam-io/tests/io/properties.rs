use gdam_core::Laplacian;
use gdam_io::{
    Format, GraphBuilder, NamedGraph, Note, ReadOptions, Source, numbered_nodes, read_labels,
    read_node_names, read_signals, read_structure, write_graph, write_long_table,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{describe, gzipped, read, structures};

/// Names are made of what the formats themselves give a meaning to.
const PIECES: &[&str] = &[
    "a", "b", "0", "1", "2", "1.0", "-5", "1e3", "NA", "é", " ", ",", ";", "|", "\t", "\n", "\r",
    "\"", "'", "#", "%", "=", "+", "@", "<", "&", "{", "}", "/", "source", "target", "weight",
    "V1", "n0", "sep=",
];

fn name() -> impl Strategy<Value = String> {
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

fn graph() -> impl Strategy<Value = NamedGraph> {
    (vec(name(), 1..7), vec((any::<Index>(), any::<Index>(), weight()), 0..12)).prop_map(
        |(names, edges)| {
            let edges = edges.iter().map(|(u, v, weight)| (u.get(&names), v.get(&names), *weight));
            GraphBuilder::default().edges(&names, edges).unwrap()
        },
    )
}

fn format() -> impl Strategy<Value = Format> {
    select(Format::NAMES).prop_map(|name| name.parse().unwrap())
}

fn written(graph: &NamedGraph, format: Format) -> (Vec<u8>, Vec<Note>) {
    let mut bytes = Vec::new();
    match write_graph(&mut bytes, graph, format) {
        Ok(notes) => (bytes, notes),
        Err(_) if matches!(format, Format::EdgeList | Format::Ncol) => written(graph, Format::Tsv),
        Err(error) => panic!("{error}"),
    }
}

fn valid_file() -> impl Strategy<Value = Vec<u8>> {
    let graphs = (graph(), format()).prop_map(|(graph, format)| written(&graph, format).0);
    let others = [
        structures::pdb(),
        structures::cif(),
        "t,x,y\n0,1.5,2\n1,3,4\n".into(),
        "0 1 {'weight': 2}\n1 2 {}\n".into(),
        "0 1 2 3\n1 0 0 0\n2 0 0 0\n3 0 0 0\n".into(),
    ];
    prop_oneof![2 => graphs, 1 => select(others.map(String::into_bytes).to_vec())]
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

    #[test]
    fn damage_gives_a_result_or_an_error_that_names_the_file(
        mut bytes in valid_file(),
        edits in vec((any::<Index>(), 0..20_usize, prop_oneof![name().prop_map(String::into_bytes), vec(any::<u8>(), 0..2)]), 1..4),
        flags in select(&["", "--format matrix", "--format edges", "--header", "--no-header --symmetrize sum", "--by 1 --where 3>0", "--separator space --negative abs", "--source 2 --remembered"][..]),
    ) {
        for (at, length, replacement) in edits {
            let at = at.index(bytes.len() + 1);
            let length = if length < 10 { replacement.len() } else { length - 10 };
            bytes.splice(at..(at + length).min(bytes.len()), replacement);
        }
        let source = Source::bytes("g", &*bytes);
        let options = ReadOptions::default();
        let graphs = read(bytes, flags);
        for (_, graph) in graphs.iter().flat_map(|read| &read.graphs) {
            prop_assert_eq!(gdam_io::named_nodes(graph.nodes.iter())?.len(), graph.laplacian.node_count());
        }
        let errors = [graphs.err(), read_signals(&source, &options).err(), read_structure(&source).err(), read_labels(&source).err(), read_node_names(&source).err()];
        prop_assert!(errors.iter().flatten().all(|error| error.file() == Some("g")));
    }
}
