//! Signs, directions and unseen nodes.

use gdam_io::{Format, Note, Source, read_graphs, write_graph};

use crate::{describe, gives, npy, options, read, refuses};

#[test]
fn signs_are_kept_unless_an_option_or_an_old_store_says_otherwise() {
    for text in ["a,b,-2\nb,c,1\n", ",a,b,c\na,1,-2,0\nb,-2,1,1\nc,0,1,1\n"] {
        gives(text, "", "a-b:-2 b-c:1");
        gives(text, "--remembered", "a-b:-2 b-c:1");
        gives(text, "--negative abs", "a-b:2 b-c:1");
        gives(text, "--negative drop --format-1", "a b-c:1");
        refuses(text, "--format-1", "negative weight -2");
        refuses(text, "--negative refuse", "use --negative drop or --negative abs");
    }
    gives("a,b,-2\nb,a,2\nb,c,1\n", "", "a b-c:1");
}

#[test]
fn a_laplacian_is_refused_by_name() {
    let path = ",a,b,c\na,1,-1,0\nb,-1,3,-2\nc,0,-2,2\n";
    let sparse = "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n2 1 -4\n2 2 4\n";
    let normalised = "1 -.5 -.5 -.5 -.5\n-.5 1 0 0 0\n-.5 0 1 0 0\n-.5 0 0 1 0\n-.5 0 0 0 1\n";
    for text in [path, sparse, normalised] {
        refuses(text, "", "this is a Laplacian");
    }
    gives(path, "--negative abs", "a-b:1 b-c:2");
    gives(path, "--negative keep", "a-b:-1 b-c:-2");
    gives(",a,b,c\na,0,-1,0\nb,-1,0,-2\nc,0,-2,0\n", "", "a-b:-1 b-c:-2");
    gives(",a,b\na,1,-0.5\nb,-0.5,1\n", "", "a-b:-0.5");
}

#[test]
fn a_full_diagonal_draws_no_note() {
    assert_eq!(read(",a,b\na,1,0.5\nb,0.5,1\n", "").unwrap().notes, []);
    assert_eq!(read(",a,b\na,1,0.5\nb,0.5,0\n", "").unwrap().notes, [Note::SelfLoopsDropped(1)]);
}

#[test]
fn direction_is_asked_for_or_declared() {
    gives("target,source\na,b\nb,a\nc,b\n", "--directed", "a>b:1 b>a:1 b>c:1");
    gives("target,gene\na,b\nb,c\n", "--directed --header", "b>a:1 c>b:1");
    gives(",a,b\na,0,2\nb,0,0\n", "--directed", "a>b:2");
    gives(npy("|u1", true, "(2, 2)", &[0, 1, 2, 0]), "--directed", "0>1:2 1>0:1");
    refuses(",a,b\na,0,2\nb,1,0\n", "", "or --directed to keep them");
    let symmetric = "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 4\n";
    gives(symmetric, "--directed", "0>1:4 1>0:4");

    let graphml = |default, own| {
        format!(
            "<graphml><graph edgedefault='{default}'><edge source='b' target='a'/>\
             <edge source='b' target='c' {own}/></graph></graphml>"
        )
    };
    gives(graphml("directed", ""), "", "b>a:1 b>c:1");
    gives(graphml("directed", "directed='false'"), "", "b>a:1 b>c:1 c>b:1");
    gives(graphml("undirected", "directed='true'"), "", "a>b:1 b>a:1 b>c:1");
    gives(graphml("undirected", ""), "--directed --remembered", "a>b:1 b>a:1 b>c:1 c>b:1");
    for flags in ["--undirected", "--remembered", "--format-1"] {
        gives(graphml("directed", ""), flags, "a-b:1 b-c:1");
    }
    for flags in ["--directed --undirected", "--symmetrize --directed", "--remembered --directed"] {
        assert!(options(flags).is_err(), "{flags}");
    }
}

#[test]
fn the_two_directions_of_a_list_combine_as_a_matrix_would() {
    let both = "source,target,weight\np,q,0.75\nq,p,0.25\nq,r,1\n";
    gives(both, "--symmetrize", "p-q:0.5 q-r:0.5");
    gives(both, "--symmetrize max", "p-q:0.75 q-r:1");
    gives(both, "--symmetrize mean --format-1", "p-q:1 q-r:1");
    gives("source,target,weight\np,q,0.75\nr,q,1\n", "--symmetrize", "p-q:0.75 q-r:1");
}

#[test]
fn a_row_and_column_without_values_is_an_unseen_node() {
    for text in [
        "Node\ta\tb\tc\na\t1\tn/a\t-0.5\nb\tn/a\tn/a\tn/a\nc\t-0.5\tn/a\t1\n",
        ",a,b,c\na,1,,-0.5\nb,,1,\nc,-0.5,,1\n",
        ",a,b,c\na,1,NaN,-0.5\nb,0,NaN,NaN\nc,0,0,1\n",
    ] {
        gives(text, "", "a-c:-0.5 b?");
        assert!(read(text, "").unwrap().notes.contains(&Note::Unseen(1, "b".into())));
    }
    gives("1,.5,,0,0\n.5,1,,0,0\n,,,,\n0,0,,1,2\n0,0,,2,1\n", "", "0-1:0.5 2? 3-4:2");
    let nan = f32::NAN;
    let slices = [
        [nan, nan, nan, nan, 0.0, 1.0, nan, 1.0, 0.0],
        [0.0, 2.0, nan, 2.0, 0.0, nan, nan, nan, 0.0],
    ];
    let bytes: Vec<_> =
        slices.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    gives(npy("<f4", false, "(2, 3, 3)", &bytes), "", "[0] 0? 1-2:1 | [1] 0-1:2 2?");
}

#[test]
fn every_format_keeps_signs_and_directions_and_says_what_it_loses() {
    let graph = |text: &str, flags| read(text, flags).unwrap().graphs.remove(0).1;
    // The weights of node 1 add up to nothing, though it has edges.
    let directed = graph("1 0 -2\n1 2 2\n2 1 0.5\n3 3 0\n", "--directed");
    let partial = graph(",0,1,2\n0,0,NA,-1\n1,NA,NA,NA\n2,-1,NA,0\n", "");
    for name in Format::NAMES {
        let format: Format = name.parse().unwrap();
        let round = |graph, flags| {
            let mut bytes = Vec::new();
            let notes = write_graph(&mut bytes, graph, format).unwrap();
            let source = Source::bytes(format!("g.{}", format.extension()), bytes);
            (describe(&read_graphs(&source, &options(flags).unwrap()).unwrap().graphs[0].1), notes)
        };
        let (flags, notes) = match format {
            Format::GraphMl => ("", vec![]),
            _ => ("--directed", vec![Note::DirectionUndeclared]),
        };
        assert_eq!(round(&directed, flags), (describe(&directed), notes), "{name}");
        let (back, notes) = round(&partial, "");
        assert_eq!(back == "0-2:-1 1?", notes.is_empty(), "{name}");
    }
}
