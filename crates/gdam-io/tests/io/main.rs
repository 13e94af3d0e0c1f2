//! The crate as a user meets it: bytes in, graphs or messages out.

mod arrays;
mod edge_lists;
mod graphml;
mod matrices;
mod properties;
mod raw_data;
mod sources;

use gdam_io::{Graphs, NamedGraph, ReadOptions, Remembered, Result, Source, read_graphs};

/// Reads `bytes` as a file called `g`, under flags written as on the command line.
fn read(bytes: impl Into<Vec<u8>>, flags: &str) -> Result<Graphs> {
    let (mut options, mut filters) = (ReadOptions::default(), Vec::new());
    for flag in flags.split("--").skip(1) {
        let (name, value) = flag.trim().split_once(' ').unwrap_or((flag.trim(), ""));
        match name {
            "source" => options.source = Some(value.into()),
            "target" => options.target = Some(value.into()),
            "weight" => options.weight = Some(value.into()),
            "by" => options.by = Some(value.into()),
            "node-name" => options.node_name = Some(value.into()),
            "remembered" => {
                options.remembered =
                    Remembered { ends: true, weight: true, by: true, node_name: true }
            }
            "header" | "no-header" => options.header = Some(name == "header"),
            "negative" => options.negative = Some(value.parse()?),
            "symmetrize" => options.symmetrize = Some(value.parse()?),
            "format" => options.layout = Some(value.parse()?),
            "separator" => options.separator = Some(value.parse()?),
            "decimal" => options.decimal = Some(value.parse()?),
            "where" => filters.push(value.parse()?),
            _ => panic!("no flag {name}"),
        }
    }
    read_graphs(&Source::bytes("g", bytes), &options, &filters)
}

/// The edges as `a-b:1.5` and the isolated nodes by name, sorted.
fn describe(graph: &NamedGraph) -> String {
    let edges = graph.edges().map(|(u, v, weight)| format!("{}-{}:{weight}", u.min(v), u.max(v)));
    let degrees = graph.laplacian.degrees();
    let isolated = graph.nodes.iter().zip(degrees).filter(|(_, degree)| *degree == 0.0);
    let mut items: Vec<_> = edges.chain(isolated.map(|(name, _)| name.clone())).collect();
    items.sort();
    items.join(" ")
}

/// Checks the graphs of a file, each after its part's name and parted by ` | `.
#[track_caller]
fn gives(bytes: impl AsRef<[u8]>, flags: &str, expected: &str) {
    let input = String::from_utf8_lossy(bytes.as_ref());
    let read = match read(bytes.as_ref(), flags) {
        Ok(read) => read,
        Err(error) => panic!("{input:?} {flags}: {error}"),
    };
    let graphs = read.graphs.iter().map(|(part, graph)| match part {
        Some(part) => format!("[{part}] {}", describe(graph)),
        None => describe(graph),
    });
    assert_eq!(graphs.collect::<Vec<_>>().join(" | "), expected, "{input:?} {flags}");
}

/// Checks that a file is refused with a message that has `expected` in it.
#[track_caller]
fn refuses(bytes: impl AsRef<[u8]>, flags: &str, expected: &str) {
    let input = String::from_utf8_lossy(bytes.as_ref());
    match read(bytes.as_ref(), flags) {
        Ok(read) => panic!("{input:?} {flags} gave {}", describe(&read.graphs[0].1)),
        Err(error) => assert!(error.to_string().contains(expected), "{input:?} {flags}: {error}"),
    }
}

/// An `.npy` file with any header.
fn npy(dtype: &str, fortran_order: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran_order { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}
