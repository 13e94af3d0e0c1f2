//! Reading files.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use gdam_eval::{perturb_weights, random_stream};
use gdam_io::{
    Format, NamedGraph, ReadOptions, Source, named_nodes, read_graphs, read_structure, write_graph,
    write_long_table,
};

use super::bench::{Bench, time};

pub fn files(bench: &mut Bench, data: Option<&Path>) -> Result<()> {
    let graphs = named(bench, 2000, 120)?;
    write_long_table(
        File::create(bench.path("long.csv"))?,
        graphs.iter().enumerate().map(|(k, graph)| (format!("g{k}"), graph)),
    )?;
    let ours = read(
        bench,
        "long.csv",
        &ReadOptions { by: Some("graph".into()), ..ReadOptions::default() },
    )?;
    let work = "Reading a table of 2 million edges";
    bench.faster(
        work,
        ours,
        ("pandas, read_csv and groupby", bench.peer(&["pandas", "grouped"])?.seconds),
        Some(2.0),
    );
    bench.faster(
        work,
        ours,
        ("pandas, read_csv alone", bench.peer(&["pandas", "parsed"])?.seconds),
        None,
    );

    write_graph(
        File::create(bench.path("one.graphml"))?,
        &named(bench, 1, 1200)?[0],
        Format::GraphMl,
    )?;
    let ours = read(bench, "one.graphml", &ReadOptions::default())?;
    bench.faster(
        "Reading GraphML, 100,000 edges",
        ours,
        ("NetworkX", bench.peer(&["networkx"])?.seconds),
        Some(10.0),
    );

    let Some(folder) = data.map(|data| data.join("pdb")).filter(|folder| folder.exists()) else {
        eprintln!("PDB: skipped, as --data names no folder with pdb");
        return Ok(());
    };
    let paths =
        fs::read_dir(folder.canonicalize()?)?.map(|entry| Ok(entry?.path().display().to_string()));
    let paths: Vec<String> = paths.collect::<Result<_>>()?;
    for (format, extension) in [("PDB", ".pdb"), ("mmCIF", ".cif")] {
        let paths: Vec<&str> = paths
            .iter()
            .map(String::as_str)
            .filter(|path| path.trim_end_matches(".gz").ends_with(extension))
            .collect();
        if paths.is_empty() {
            continue;
        }
        let (ours, ()) = time(|| {
            paths.iter().try_for_each(|path| Ok(read_structure(&Source::path(path)).map(drop)?))
        })?;
        let theirs = bench.peer(&[&["gemmi"], &paths[..]].concat())?.seconds;
        bench.faster(
            &format!("Reading {} {format} files, one core", paths.len()),
            ours,
            ("gemmi", theirs),
            Some(1.0),
        );
    }
    Ok(())
}

fn named(bench: &Bench, count: usize, nodes: usize) -> Result<Vec<NamedGraph>> {
    let names = named_nodes((0..nodes).map(|node| format!("node{node}")))?;
    let random = &mut random_stream(bench.seed, &[]);
    let name = |graph| {
        Ok(NamedGraph { nodes: names.clone(), laplacian: perturb_weights(&graph, 0.5, random)? })
    };
    bench.sbm(count, nodes)?.into_iter().map(name).collect()
}

fn read(bench: &Bench, name: &str, options: &ReadOptions) -> Result<f64> {
    Ok(time(|| Ok(read_graphs(&Source::path(bench.path(name)), options, &[])?))?.0)
}
