use gdam_io::{GraphBuilder, Note, named_nodes, numbered_nodes};

use crate::{describe, gives, read, refuses};

#[test]
fn labels_align_rows_with_columns() {
    for text in [
        ",c,a,b\na,2,0,1.5\nb,0,1.5,0\nc,0,2,0\n",
        "Scan 4\nroi;A;B;C\na;1;1,5;2\nb;1,5;1;0\nc;2;0;1\n",
        "a b c\na 0 1.5 2\nb 1.5 0 0\nc 2 0 0\n",
        ",a,b,c\na,,1.5,2\nb,,,0\nc,,,\n",
        ",a,b,c\na,0\nb,1.5,0\nc,2,0,0\n",
        "a,b,c\n0,1.5,2\n1.5,0,0\n2,0,0\n",
        ",a,b,c\n0,0,1.5,2\n1,1.5,0,0\n2,2,0,0\n",
        "a,0,1.5,2\nb,1.5,0,0\nc,2,0,0\n",
    ] {
        gives(text, "", "a-b:1.5 a-c:2");
    }
    gives(",source,target\nsource,0,1\ntarget,1,0\n", "", "source-target:1");
}

#[test]
fn unlabelled_nodes_are_numbered() {
    for text in [
        "0 1 2 3\n1 0 0 0\n2 0 0 0\n3 0 0 0\n",
        "nan,1,2,3\n1,nan,0,0\n2,0,nan,0\n3,0,0,inf\n",
        "0,1,2,3\n0,1,2,3\n1,0,0,0\n2,0,0,0\n3,0,0,0\n",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1,2,3\n\"2\",1,0,0,0\n\"3\",2,0,0,0\n\"4\",3,0,0,0\n",
        "0 1 2 3\n0 0 0 0\n0 0 0 0\n0 0 0 0\n",
        "0\n1 0\n2 0 0\n3 0 0 0\n",
        "%%MatrixMarket matrix coordinate integer general\n%note\n4 4 3\n1 2 1\n1 3 2\n1 4 3\n",
        "%%MatrixMarket matrix coordinate real symmetric\n4 4 4\n1 2 1\n3 1 2\n4 1 0.3D1\n1 4 3\n",
        "%%MatrixMarket matrix array real symmetric\n4 4\n0\n1\n2\n3\n0\n0\n0\n0\n0\n0\n",
    ] {
        gives(text, "", "0-1:1 0-2:2 0-3:3");
    }
    gives("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", "", "0-1:1 2");
}

#[test]
fn a_small_square_is_read_only_if_one_reading_makes_sense() {
    refuses("0 1 2\n1 0 3\n2 3 0\n", "", "--format matrix or --format edges");
    refuses("0 2 0\n5 0 1\n0 1 0\n", "", "--format matrix or --format edges");
    gives("0 1 2\n1 0 3\n2 3 0\n", "--format matrix", "0-1:1 0-2:2 1-2:3");
    gives("0 .5 2\n.5 0 3\n2 3 0\n", "", "0-1:0.5 0-2:2 1-2:3");
    gives("0 1 4\n1 2 5\n2 0 6\n", "", "0-1:4 0-2:6 1-2:5");
}

#[test]
fn asymmetry_beyond_rounding_needs_a_rule() {
    let text = ",x,y,z\nx,0,1,0\ny,1,0,2\nz,0,6,0\n";
    refuses(text, "", "line 3: the matrix is not symmetric: (y,z)=2 but (z,y)=6; use --symmetrize");
    gives(text, "--symmetrize mean", "x-y:1 y-z:4");
    gives(text, "--symmetrize sum", "x-y:2 y-z:8");
    gives(text, "--symmetrize max", "x-y:1 y-z:6");
    assert_eq!(read(",x,y\nx,0,0.3\ny,0.30000001,0\n", "").unwrap().notes, []);
}

#[test]
fn faults_are_named() {
    let banner = "%%MatrixMarket matrix coordinate real general\n";
    for (text, message) in [
        (",a,b,c\na,0,1,2\nb,1,0,\nc,2,,0\n", "line 3: missing value (NaN) at row b, column c"),
        (",a,b,All\na,0,1,1\nb,1,0,1\nAll,1,1,2\n", "\"All\" hold totals"),
        (",a,b\na,0,1\nb,1,0\nTotal,1,1\n", "line 4: row \"Total\" has no column"),
        (",1,2,3\n1,,4,5\n2,4,,6\n3,5,6,x\n", "line 4: cell 4"),
        (",7,2,3\n7,,4,5\n2,4,,6\n3,5,6,\n", "a header or weights"),
        ("1 2 3 4 5\n6 7 8 9 0\n", "2 rows and 5 columns"),
        (&format!("{banner}3 3 2\n1 2 1\n"), "2 entries declared, 1 found"),
        (&format!("{banner}3 3 1\n1 2 1\n1 3 1\n"), "line 4: there are more entries"),
        (&format!("{banner}3 3 1\n0 2 1\n"), "line 3: the index \"0\""),
        (&format!("{banner}3 4 0\n"), "must be square"),
        (&format!("{banner}3 3 1000000000000\n"), "the limit is 500000000 entries"),
        (&format!("{banner}1000000000000 1000000000000 0\n"), "the limit is 10000000 nodes"),
        ("%%MatrixMarket matrix coordinate complex general\n", "line 1: the banner"),
    ] {
        refuses(text, "", message);
    }
    refuses(",a,b\na,0,1\nb,1,0\n", "--where a=1", "this is a matrix");
}

#[test]
fn data_in_memory_follows_the_same_rules() {
    let nodes = named_nodes(["a", "b", "c"]).unwrap();
    let mut builder = GraphBuilder::default();
    let graph =
        builder.sparse(&nodes, [(1, 0, 1.0), (1, 0, 2.0), (2, 2, 9.0), (0, 2, 0.0)]).unwrap();
    assert_eq!(describe(&graph), "a-b:3 c");
    assert_eq!(
        builder.into_notes(),
        [Note::RepeatsAdded(1), Note::Mirrored(1), Note::SelfLoopsDropped(1)]
    );

    let builder = GraphBuilder::default;
    for (result, message) in [
        (builder().sparse(&nodes, [(0, 3, 1.0)]), "outside the 3 × 3 matrix"),
        (builder().sparse(&nodes, [(0, 1, 1.0), (2, 1, 1.0)]), "not symmetric"),
        (builder().sparse(&nodes, [(0, 1, f64::NAN)]), "missing value"),
        (builder().dense(&nodes, &[0.0; 8]), "has 8 values"),
        (builder().dense(&numbered_nodes(2).unwrap(), &[f64::NAN; 4]), "missing value"),
    ] {
        assert!(result.unwrap_err().to_string().contains(message), "{message}");
    }
    assert!(named_nodes(["a", "a"]).is_err());
}

#[test]
fn headings_that_r_has_restyled_match_their_rows() {
    let text = "\"\",\"X3rd.Ventricle\",\"Brain.Stem\",\"X7\"\n\"3rd-Ventricle\",0,3,0\n\"Brain Stem\",3,0,2\n\"7\",0,2,0\n";
    gives(text, "", "3rd-Ventricle-Brain Stem:3 7-Brain Stem:2");
}

#[test]
fn rounding_is_judged_against_the_largest_entry() {
    let graph =
        read(",a,b,c\na,0,0.8,1e-4\nb,0.8,0,0\nc,1.0006e-4,0,0\n", "").unwrap().graphs.remove(0).1;
    assert_eq!(graph.laplacian.edge_count(), 2);
    refuses(",a,b,c\na,1e9,0.8,1e-4\nb,0.8,1e9,0\nc,2e-4,0,1e9\n", "", "not symmetric");
}

#[test]
fn comments_are_told_from_labels_and_may_hold_a_quote() {
    gives(
        "%%MatrixMarket matrix coordinate real symmetric\n%see \"Knuth\n2 2 1\n2 1 2\n",
        "",
        "0-1:2",
    );
    gives(",% up,b,c\n% up,0,1,0\n# b and c,,,\nb,1,0,2\nc,0,2,0\n", "", "% up-b:1 b-c:2");
}
