//! The crate as a user meets it: bytes in, graphs or messages out.

mod arrays;
#[cfg(feature = "all-formats")]
mod binary;
mod edge_lists;
mod fuzz;
mod graphml;
mod kinds;
mod loading;
mod logs;
mod matrices;
mod properties;
mod signals;
mod sources;
mod structures;
mod writing;

use gdam_io::{Graphs, NamedGraph, ReadOptions, Recipe, Remedy, Result, Source, read_graphs};

/// The options that flags give, as on the command line. `--remembered` makes those before it a
/// store's recipe, and `--format-1` that of a store from before graphs had signs.
fn options(flags: &str) -> Result<ReadOptions> {
    let (mut pairs, mut recipe) = (Vec::new(), None);
    for flag in flags.split("--").skip(1).map(str::trim) {
        match (flag, flag.strip_prefix("no-")) {
            ("remembered", _) => {
                recipe = Some(Recipe::from_stored(pairs.drain(..).chain([("rules", "2")])))
            }
            ("format-1", _) => recipe = Some(Recipe::from_stored(pairs.drain(..))),
            (_, Some(name)) => pairs.push((name, "false")),
            _ => pairs.push(flag.split_once(' ').unwrap_or((flag, "true"))),
        }
    }
    let mut options = ReadOptions::default();
    pairs.into_iter().try_for_each(|(name, value)| options.set(name, value))?;
    recipe.map_or(Ok(options.clone()), |recipe| options.or(&recipe))
}

/// Reads `bytes` as a file called `g`.
fn read(bytes: impl Into<Vec<u8>>, flags: &str) -> Result<Graphs> {
    read_graphs(&Source::bytes("g", bytes), &options(flags)?)
}

/// An error as the command words it.
fn said(error: gdam_io::Error) -> String {
    error.message().worded(Remedy::as_flag)
}

/// The edges as `a-b:1.5` or `a>b:1.5`, the isolated nodes by name and the unseen as `a?`, sorted.
fn describe(graph: &NamedGraph) -> String {
    let laplacian = &graph.laplacian;
    let edges = graph.edges().map(|(u, v, weight)| match laplacian.is_directed() {
        true => format!("{u}>{v}:{weight}"),
        false => format!("{}-{}:{weight}", u.min(v), u.max(v)),
    });
    let alone = (0..)
        .zip(graph.nodes.iter())
        .filter(|(node, _)| !laplacian.pairs().as_flattened().contains(node));
    let alone = alone.map(|(node, name)| {
        name.clone() + if laplacian.unseen().contains(&node) { "?" } else { "" }
    });
    let mut items: Vec<_> = edges.chain(alone).collect();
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
        Err(error) => {
            let message = said(error);
            assert!(message.contains(expected), "{input:?} {flags}: {message}");
        }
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
