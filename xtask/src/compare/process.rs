//! The `gdam` command as a whole process, and how it grows with the store.

use std::fs::File;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use gdam_core::{Geometry, Laplacian, RecallOptions};
use gdam_io::{Format, write_graph};
use gdam_store::{Alignment, Store, unwatched};

use super::bench::{Bench, run, time};
use super::search::{entries, store_of};
use crate::in_repository;

/// Seconds, for one size of store.
struct Costs {
    building: f64,
    opening: f64,
    recalling: f64,
}

pub fn whole_commands(bench: &mut Bench) -> Result<()> {
    let target = in_repository("target");
    let build = ["build", "--release", "--package", "gdam-cli", "--target-dir"];
    run(Command::new(env!("CARGO")).args(build).arg(&target).current_dir(in_repository("xtask")))?;
    let binary = target.join("release/gdam").display().to_string();

    let small = measure(bench, &binary, 10_000, "10,000")?;
    let large = measure(bench, &binary, 100_000, "100,000")?;
    let growth = [
        ("Building and saving", large.building, small.building),
        ("Opening", large.opening, small.opening),
        ("One query among", large.recalling, small.recalling),
    ];
    for (work, large, small) in growth {
        bench.within(
            &format!("{work} 100,000 memories"),
            large,
            ("10,000 memories", small),
            Some(12.0),
        );
    }
    Ok(())
}

fn measure(bench: &mut Bench, binary: &str, count: usize, name: &str) -> Result<Costs> {
    let graphs = bench.sbm(count, 120)?;
    let edges: usize = graphs.iter().map(Laplacian::edge_count).sum();
    let queries = entries(bench.thinned(&graphs, 50, 0.2)?, "q")?;
    write_graph(File::create(bench.path("query.csv"))?, &queries[0].graph, Format::Csv)?;
    let path = bench.path(&format!("{count}.gdam"));
    let started = Instant::now();
    let store = store_of(graphs, Geometry::Spectral)?;
    store.save(&path)?;
    let building = started.elapsed().as_secs_f64();

    let queries = store.align(queries, &Alignment::default())?;
    let recall =
        |query| Ok(store.recall(query, &RecallOptions::default(), &mut unwatched).map(drop)?);
    let recalling = time(|| queries.chunks(1).try_for_each(recall))?.0 / queries.len() as f64;
    drop::<Store>(store);

    let path = path.display().to_string();
    let opening = bench.peer(&["process", binary, "list", &path, "--json"])?.seconds;
    let whole = bench.peer(&["process", binary, "recall", &path, "query.csv"])?;
    let work = format!("gdam recall of one query, {name} memories");
    bench.within(
        &work,
        whole.seconds,
        ("reading the store into memory", bench.peer(&["bytes", &path, "kept"])?.seconds),
        Some(3.0),
    );
    bench.within(
        &work,
        whole.seconds,
        ("streaming it, as cat does", bench.peer(&["bytes", &path, "streamed"])?.seconds),
        None,
    );
    let per_edge = whole.values[0] / edges as f64;
    let peak = format!("{per_edge:.1} bytes an edge");
    bench.record(
        [&format!("Its peak memory, {name} memories"), &peak, "", "", ""],
        Some(("under 20".into(), per_edge < 20.0)),
    );
    Ok(Costs { building, opening, recalling })
}
