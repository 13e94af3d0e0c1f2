//! Recall from stores of real graphs.

use std::path::Path;

use anyhow::Result;
use gdam_core::{Geometry, Laplacian, RecallOptions};
use gdam_datasets::correlation_graph;
use gdam_eval::{hide_nodes, random_stream};
use gdam_io::{Dataset, ReadOptions, read_signals};
use gdam_store::{Recipe, Selection, align, load, unwatched};

use super::bench::Bench;
use super::search::Workload;

const QUERIES: usize = 200;
const PARTIAL_QUERIES: usize = 40;

pub fn stores(bench: &mut Bench, data: Option<&Path>) -> Result<()> {
    type Reader = fn(&Path) -> Result<Vec<Laplacian>>;
    let sets: [(&str, &str, Reader); 3] = [
        ("DSA", "dsa.zip", recordings),
        ("KKI", "kki2009", connectomes),
        ("proteins", "pdb", proteins),
    ];
    for (name, file, read) in sets {
        let Some(path) = data.map(|data| data.join(file)).filter(|path| path.exists()) else {
            eprintln!("{name}: skipped, as --data names no folder with {file}");
            continue;
        };
        let graphs = read(&path)?;
        for geometry in Geometry::ALL {
            let work = format!("{name}, {} memories, {geometry}", graphs.len());
            let mut workload =
                Workload::new(bench, &graphs, bench.thinned(&graphs, QUERIES, 0.2)?, geometry)?;
            compare(bench, &work, &workload, geometry)?;

            // Each query sees another half of the nodes, so no work can be shared.
            let random = &mut random_stream(bench.seed, &[]);
            workload.queries.truncate(PARTIAL_QUERIES);
            for query in &mut workload.queries {
                query.seen = hide_nodes(&query.graph, 0.5, random)?.seen;
            }
            compare(bench, &format!("{work}, partial"), &workload, geometry)?;
        }
    }
    Ok(())
}

fn compare(bench: &mut Bench, work: &str, workload: &Workload, geometry: Geometry) -> Result<()> {
    let (ours, distances) = workload.time(QUERIES, QUERIES, &RecallOptions::default())?;
    let (peer, target) = if geometry == Geometry::Whitened {
        ("NumPy, plain whitening", 1.0)
    } else {
        ("NumPy", 30.0)
    };
    bench.faster(work, ours, (peer, workload.numpy(bench, 1000.0, &distances)?), Some(target));
    Ok(())
}

/// Six segments of each of 19 activities by each of 8 people.
fn recordings(path: &Path) -> Result<Vec<Laplacian>> {
    let dataset = Dataset::open(path)?;
    let read = |index: usize| {
        let name =
            format!("data/a{:02}/p{}/s{}1.txt", index / 48 + 1, index / 6 % 8 + 1, index % 6);
        let signals = read_signals(&dataset.member(&name)?, &ReadOptions::default())?;
        Ok(correlation_graph(&signals.values, signals.channel_count(), Some(8))?)
    };
    (0..19 * 8 * 6).map(read).collect()
}

fn connectomes(path: &Path) -> Result<Vec<Laplacian>> {
    folder(path, &Recipe::default(), &Selection::default())
}

/// The first model of each entry in PDB format.
fn proteins(path: &Path) -> Result<Vec<Laplacian>> {
    let selection = Selection {
        include: vec!["*.pdb*".into()],
        models: Some("1".parse()?),
        ..Selection::default()
    };
    folder(path, &Recipe { residues: Some(80), ..Recipe::default() }, &selection)
}

fn folder(path: &Path, recipe: &Recipe, selection: &Selection) -> Result<Vec<Laplacian>> {
    let entries = load(&[path.to_owned()], recipe, selection, &mut unwatched)?.entries;
    let graphs = align(entries.into_iter().map(|entry| entry.graph).collect())?;
    Ok(graphs.into_iter().map(|graph| graph.laplacian).collect())
}
