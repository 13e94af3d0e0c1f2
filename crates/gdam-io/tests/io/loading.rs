//! From paths and options to labelled entries.

use std::fs;
use std::path::Path;

use gdam_core::{Kind, Laplacian, Progress};
use gdam_io::{
    Builders, Cause, Column, Entry, Loader, Recipe, Remedy, SETTINGS, Table, Takes, mean_by_label,
    numbered_nodes,
};
use tempfile::TempDir;

use crate::{describe, npy, options, said};

/// Plain stand-ins for the builders of gdam-datasets.
const BUILDERS: Builders = Builders {
    contacts: |points, _| {
        Laplacian::from_edges(points.len(), (1..points.len()).map(|v| (v - 1, v, 1.0)))
    },
    correlations: |samples, count, _| {
        let unit = |channel: usize| {
            let values: Vec<_> = samples[channel..].iter().step_by(count).collect();
            let mean = values.iter().copied().sum::<f64>() / values.len() as f64;
            let length = values.iter().map(|&x| (x - mean).powi(2)).sum::<f64>().sqrt().max(1e-9);
            values.into_iter().map(|x| (x - mean) / length).collect::<Vec<_>>()
        };
        let product = |u, v| unit(u).iter().zip(unit(v)).map(|(a, b)| a * b).sum::<f64>();
        let pairs = (0..count).flat_map(|u| (0..u).map(move |v| (u, v)));
        let edges = pairs.map(|(u, v)| (u, v, (1e3 * product(u, v)).round() / 1e3));
        Laplacian::of_kind(Kind { signed: true, directed: false }, count, edges)
    },
};

fn loader(flags: &str) -> Loader<'static> {
    Loader::new(&options(flags).unwrap(), BUILDERS, Progress::unwatched()).unwrap()
}

fn folder(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn listed(entries: &[Entry]) -> String {
    let label = |entry: &Entry| {
        if entry.label == entry.id { String::new() } else { format!("={}", entry.label) }
    };
    let entries = entries
        .iter()
        .map(|entry| format!("[{}{}] {}", entry.id, label(entry), describe(&entry.graph)));
    entries.collect::<Vec<_>>().join(" ")
}

/// The entries of a folder, or else the error.
fn load(folder: impl AsRef<Path>, flags: &str) -> String {
    loader(flags).files(&[folder]).map_or_else(said, |entries| listed(&entries))
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{text}");
}

const EDGE: &str = "source,target\na,b\n";

#[test]
fn a_table_of_labels_goes_before_a_pattern_and_that_before_the_remembered_one() {
    let study = folder(&[
        ("ann/s1.csv", EDGE),
        ("bo/s1.csv", EDGE),
        ("who.csv", "id,label\nann/s1,x\nbo/s1,x\n"),
    ]);
    let labels = format!("--labels {}", study.path().join("who.csv").display());
    let remembered = "--label ^[a-z]+ --remembered --exclude who.csv";
    assert_eq!(load(&study, remembered), "[ann/s1=ann] a-b:1 [bo/s1=bo] a-b:1");
    assert_eq!(
        load(&study, &format!("{remembered} --label /(.*)")),
        "[ann/s1=s1] a-b:1 [bo/s1=s1] a-b:1"
    );
    assert_eq!(load(&study, &format!("--label ^a {labels}")), "[ann/s1=x] a-b:1 [bo/s1=x] a-b:1");
    assert_has(&load(&study, "--label ^a --exclude who.*"), "finds no label in the ID \"bo/s1\"");
    let unlabelled = loader(remembered).unlabelled().files(&[&study]).unwrap();
    assert_eq!(unlabelled[0].label, "ann/s1");
    let mean = mean_by_label(loader(&labels).files(&[&study]).unwrap()).unwrap();
    assert_eq!(listed(&mean), "[x] a-b:1");
}

#[test]
fn only_its_name_gets_a_table_skipped() {
    let mut files = vec![
        ("participants.tsv", "participant_id\tage\nsub-01\t34\nsub-02\t51\n"),
        ("sub-01/sub-01_scans.tsv", "filename\tacq_time\n"),
        ("sub-01/sub-01_relmat.tsv", EDGE),
        ("sub-02/sub-02_relmat.tsv", EDGE),
    ];
    let both = "[sub-01/sub-01_relmat] a-b:1 [sub-02/sub-02_relmat] a-b:1";
    assert_eq!(load(folder(&files), ""), both);
    for (text, fault) in [
        ("sub-01,sub-02,1\nsub-02,sub-01,heavy\n", "line 2: the weight"),
        ("sub-01,ill\nsub-02,ill\n", "its rows name the other files"),
    ] {
        files.truncate(4);
        files.push(("groups.csv", text));
        let study = folder(&files);
        assert_has(&load(&study, ""), fault);
        assert_has(&load(&study, ""), "--exclude groups.csv");
        assert_eq!(load(&study, "--exclude groups.csv"), both);
    }
    let egos =
        folder(&[("ann.csv", "ann,bo,1\nbo,cy,1"), ("bo.csv", "bo,ann,1"), ("cy.csv", "cy,di,1")]);
    assert_eq!(loader("").files(&[&egos]).unwrap().len(), 3);
}

#[test]
fn graphs_that_cannot_be_compared_are_refused() {
    let zeros = |n: usize| format!("{}\n", "0 ".repeat(n)).repeat(n);
    let scans = folder(&[("a.txt", zeros(5)), ("b.txt", zeros(4))]);
    assert_has(&load(&scans, ""), "b.txt: this has 4 nodes and ");
    assert_has(&load(&scans, ""), "a.txt has 5");
    assert_eq!(load(&scans, "--any-size"), "[a] 0 1 2 3 4 [b] 0 1 2 3");
    let (nodes, recipe) = (numbered_nodes(5).unwrap(), loader("").recipe());
    let (nodes, given) = (|| &nodes[..], options("").unwrap());
    let mut queries =
        Loader::for_store(&given, &recipe, &nodes, BUILDERS, Progress::unwatched()).unwrap();
    assert_has(
        &said(queries.stack(None, 2, &[0.0; 4], None).unwrap_err()),
        "2 nodes and the store has 5",
    );
    let empty = folder(&[("quiet.csv", "source,target\n")]);
    assert_has(&load(&empty, ""), "no rows");
    assert_eq!(listed(&queries.allowing_empty().files(&[&empty]).unwrap()), "[quiet] 0 1 2 3 4");

    let directed =
        "<graphml><graph edgedefault='directed'><edge source='b' target='a'/></graph></graphml>";
    let mixed = folder(&[("a.graphml", directed), ("b.csv", EDGE)]);
    assert_has(&load(&mixed, ""), "--directed or --undirected");
    assert_eq!(load(&mixed, "--directed"), "[a] b>a:1 [b] a>b:1");
    assert_has(
        &load(folder(&[("a.csv", EDGE), ("a.tsv", EDGE)]), ""),
        "the ID \"a\" is there twice",
    );
}

#[test]
fn a_recipe_holds_what_later_files_need() {
    let recipe = |text: &str, flags| {
        let mut loader = loader(flags);
        loader.files(&[folder(&[("g.txt", text)])]).unwrap();
        let recipe = Recipe::from_stored(loader.recipe().to_stored());
        recipe
            .settings()
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(recipe(EDGE, "--weight none --header --where source=a"), "weight=optional");
    for text in [
        "a b 3\n",
        "source,target,weight\na,b,3\n",
        "from,to,count\na,b,3\n",
        "a b {'weight': 3}\n",
    ] {
        assert_eq!(recipe(text, "--weight none"), "weight=none", "{text}");
    }
    assert_eq!(
        recipe("<graphml><graph edgedefault='directed'><node id='a'/></graph></graphml>", ""),
        "directed=true"
    );
}

#[test]
fn every_setting_takes_the_values_that_it_declares() {
    for setting in SETTINGS {
        let (good, bad) = match setting.takes {
            Takes::Switch { .. } => ("true", Some("maybe")),
            Takes::Count(_) => ("3", Some("0")),
            Takes::Choice { choices, .. } => (choices[choices.len() - 1], Some("other")),
            Takes::Many("TEST") => ("a=1", Some("a")),
            Takes::One(_) | Takes::Many(_) => ("1", None),
        };
        let mut options = options("").unwrap();
        if let Some(bad) = bad {
            let message = options.set(setting.name, bad).unwrap_err().message();
            assert_eq!(message.remedies().next(), Some(&Remedy::Option(setting.name)));
        }
        options.set(&setting.name.replace('-', "_"), good).unwrap();
        assert_ne!(options, Default::default(), "{}", setting.name);
    }
}

#[test]
fn correlations_keep_their_signs_unless_the_store_is_older_than_those() {
    let walk = folder(&[("w.csv", "x,y,z,off\n1,9,2,\n2,7,4,\n3,5,6,\n")]);
    assert_eq!(load(&walk, "--signals"), "[w] off? x-y:-1 x-z:1 y-z:-1");
    assert_eq!(load(&walk, "--signals --negative drop"), "[w] off? x-z:1 y");
    for flags in
        ["--signals --negative abs", "--signals --format-1", "--signals --negative drop --format-1"]
    {
        assert_eq!(load(&walk, flags), "[w] off? x-y:1 x-z:1 y-z:1");
    }
}

#[test]
fn signals_with_a_channel_in_each_row_are_noticed() {
    let row = |(name, mean, step): (&str, i32, i32)| {
        (0..12).fold(name.to_owned(), |row, t| format!("{row},{}", mean + step * (t % 3))) + "\n"
    };
    let rows = [("a", 900, 1), ("b", 400, -2), ("c", 650, 3)].map(row);
    let named = folder(&[("r.csv", rows.concat())]);
    assert_eq!(load(&named, "--signals --transpose"), "[r] a-b:-1 a-c:1 b-c:-1");
    let bare = folder(&[("r.csv", rows.map(|row| row[2..].to_owned()).concat())]);
    assert_has(&load(&bare, "--signals"), "--transpose or --no-transpose");
    assert_eq!(load(&bare, "--signals --transpose"), "[r] 0-1:-1 0-2:1 1-2:-1");
    assert_has(&load(&bare, "--signals --no-transpose"), "10-11:1");
}

#[test]
fn a_large_stack_comes_in_batches_and_can_be_cancelled() {
    const COUNT: usize = 150_000;
    let stack = npy("|u1", false, &format!("({COUNT}, 2, 2)"), &[0, 1, 1, 0].repeat(COUNT));
    let files = folder(&[("a.csv", EDGE.as_bytes()), ("s.npy", &stack)]);
    let (progress, mut batches) = (Progress::default(), Vec::new());
    let loader = || Loader::new(&Default::default(), BUILDERS, &progress).unwrap();
    let note = |batch: Vec<Entry>| -> gdam_io::Result<()> {
        batches.push((batch.len(), batch[batch.len() - 1].id.clone()));
        Ok(())
    };
    loader().stream(&[&files], note).unwrap();
    assert_eq!(progress.done(), progress.total());
    let [(first, _), (second, last)] = &batches[..] else { panic!("{batches:?}") };
    assert_eq!((first + second, &**last), (COUNT + 1, "s/149999"));
    let stopped = loader().stream(&[&files], |_| -> gdam_io::Result<()> {
        progress.cancel();
        Ok(())
    });
    assert!(matches!(stopped.unwrap_err().cause(), Cause::Graph(_)));
}

#[test]
fn columns_in_memory_give_what_a_file_of_them_does() {
    const DAY: i64 = 86_400_000_000;
    let coded = |codes: &[u32], values: &[&str]| Column::Coded {
        codes: codes.into(),
        values: values.iter().map(|&text| text.into()).collect(),
    };
    let columns = [
        ("day", Column::Times(vec![0, DAY, DAY, 40 * DAY])),
        ("from", coded(&[1, 0, 0, 1], &["x", "y", "unused"])),
        ("to", Column::Numbers(vec![1.0, 2.0, 2.0, 1.0])),
        ("km", Column::Numbers(vec![0.5, 2.0, -3.0, f64::NAN])),
        ("team", coded(&[0, 0, 1, u32::MAX], &["red", "blue"])),
    ];
    let table = Table { columns: columns.map(|(name, column)| (name.into(), column)).into() };
    let text = "day,from,to,km,team\n1970-01-01,y,1,0.5,red\n1970-01-02,x,2,2,red\n1970-01-02,x,2,-3,blue\n1970-02-10,y,1,,\n";
    let file = folder(&[("t.csv", text)]);
    for flags in [
        "",
        "--by day --directed",
        "--every month --label -.*",
        "--by team,day --weight km --where km>-9",
    ] {
        assert_eq!(
            listed(&loader(flags).table("t", &table).unwrap()),
            load(&file, flags),
            "{flags}"
        );
    }
    assert_eq!(
        said(loader("--weight km").table("t", &table).unwrap_err()),
        "row 4: missing weight"
    );
}

#[test]
fn objects_in_memory_follow_the_rules_of_files() {
    let attributes = [("colour", false), ("Count", true)];
    assert_eq!(loader("").weight_attribute(&attributes).unwrap(), Some(1));
    assert_eq!(loader("--weight none").weight_attribute(&attributes).unwrap(), None);
    assert!(loader("--weight km --remembered").weight_attribute(&attributes).is_err());

    let nodes = numbered_nodes(2).unwrap();
    let graph = loader("").network(&nodes, [(1, 0, -2.0)], true).unwrap();
    assert_eq!(describe(&graph), "1>0:-2");
    assert_eq!(describe(&loader("--negative abs --remembered").graph(graph).unwrap()), "0-1:2");
    let graphs = loader("--triangle upper").array(None, &[3], &[1.0_f32, 0.0, 3.0]).unwrap();
    assert_eq!(describe(&graphs[0]), "0-1:1 1-2:3");
}
