use std::sync::Arc;

use crate::{gives, npy, read, refuses, zipped};

#[test]
fn every_real_dtype_is_read() {
    for (dtype, value, expected) in [
        ("|b1", &[1][..], "1"),
        ("|u1", &[200], "200"),
        (">i2", &[1, 0], "256"),
        ("<u4", &[1, 1, 0, 0], "257"),
        (">i8", &7_i64.to_be_bytes(), "7"),
        ("<f2", &[0, 0x3e], "1.5"),
        (">f4", &0.25_f32.to_be_bytes(), "0.25"),
        ("<f8", &0.1_f64.to_le_bytes(), "0.1"),
    ] {
        gives(npy(dtype, false, "(2, 2)", &value.repeat(4)), "", &format!("0-1:{expected}"));
    }
}

#[test]
fn stacks_are_sliced_in_either_order() {
    let expected = "[0] 0-1:1 | [1] 0-1:2 | [2] 0-1:3";
    let stack = npy("|u1", false, "(3, 2, 2)", &[0, 1, 1, 0, 0, 2, 2, 0, 0, 3, 3, 0]);
    gives(&stack, "", expected);
    gives(npy("|u1", true, "(3, 2, 2)", &[0, 0, 0, 1, 2, 3, 1, 2, 3, 0, 0, 0]), "", expected);
    refuses(npy("|u1", true, "(2, 2)", &[0, 1, 2, 0]), "", "(0,1)=2 but (1,0)=1");
    let graphs = read(stack, "").unwrap().graphs;
    assert!(Arc::ptr_eq(&graphs[0].1.nodes, &graphs[2].1.nodes));
}

#[test]
fn bad_arrays_are_refused_before_their_data() {
    for (dtype, shape, data, message) in [
        ("|O", "()", &[][..], "scipy.sparse.save_npz"),
        ("<c16", "(1, 1)", &[], "real number type"),
        ("<f8", "(1000000, 1000000)", &[], "the limit is"),
        ("<f8", "(1000000000000, 0, 0)", &[], "no rows"),
        ("<f8", "(4294967296, 4294967296, 4294967296)", &[], "the limit is"),
        ("<f8", "(30000, 30000)", &[], "truncated"),
        ("<f8", "(0, 0)", &[], "no rows"),
        ("|u1", "(1, 1)", &[0, 0], "more data"),
        ("|u1", "(2, 3, 5)", &[], "(n, n, N)"),
        ("|u1", "(9, 2)", &[], "--signals"),
        ("|u1", "(3, 2, 2)", &[0, 1, 1, 0, 0, 2, 3, 0, 0, 0, 0, 0], "slice 1: the matrix is not"),
    ] {
        refuses(npy(dtype, false, shape, data), "", message);
    }
}

fn npz(format: &str, members: [(&str, &[u8]); 2]) -> Vec<u8> {
    let list = |values: &[u8]| npy("|u1", false, &format!("({},)", values.len()), values);
    zipped(&[
        ("format.npy", &npy("|S3", false, "()", format.as_bytes())),
        ("shape.npy", &list(&[3, 3])),
        ("data.npy", &list(&[5, 0, 7])),
        (members[0].0, &list(members[0].1)),
        (members[1].0, &list(members[1].1)),
    ])
}

#[test]
fn sparse_matrices_are_read_in_three_layouts() {
    let compressed =
        |format, starts| npz(format, [("indptr.npy", starts), ("indices.npy", &[1, 2, 2])]);
    gives(compressed("csr", &[0, 2, 3, 3]), "", "0-1:5 1-2:7");
    gives(compressed("csc", &[0, 2, 3, 3]), "", "0-1:5 1-2:7");
    gives(npz("coo", [("row.npy", &[0, 0, 1]), ("col.npy", &[1, 2, 2])]), "", "0-1:5 1-2:7");
    refuses(compressed("csr", &[0, 3, 2, 3]), "", "indptr must rise");
    refuses(compressed("dia", &[0]), "", ".tocsr()");
    refuses(npz("coo", [("row.npy", &[0, 0, 3]), ("col.npy", &[1, 2, 2])]), "", "outside");
}

#[test]
fn the_graphs_of_a_stack_may_be_its_last_axis() {
    let expected = "[0] 0-1:1 | [1] 0-1:2 | [2] 0-1:3";
    gives(npy("|u1", false, "(2, 2, 3)", &[0, 0, 0, 1, 2, 3, 1, 2, 3, 0, 0, 0]), "", expected);
    gives(npy("|u1", true, "(2, 2, 3)", &[0, 1, 1, 0, 0, 2, 2, 0, 0, 3, 3, 0]), "", expected);
    // A cube's graphs lie along the axis that makes them symmetric.
    for cube in [[0, 1, 1, 0, 0, 2, 2, 0], [0, 0, 1, 2, 1, 2, 0, 0]] {
        for fortran_order in [false, true] {
            gives(npy("|u1", fortran_order, "(2, 2, 2)", &cube), "", "[0] 0-1:1 | [1] 0-1:2");
        }
    }
}

#[test]
fn flattened_triangles_need_to_be_named() {
    let vector = npy("|u1", false, "(6,)", &[1, 2, 3, 4, 5, 6]);
    refuses(&vector, "", "--triangle");
    gives(&vector, "--triangle lower", "0-1:1 0-2:2 0-3:4 1-2:3 1-3:5 2-3:6");
    gives(&vector, "--triangle upper --remembered", "0-1:1 0-2:2 0-3:3 1-2:4 1-3:5 2-3:6");
    gives(&vector, "--triangle lower-diagonal", "0-1:2 0-2:4 1-2:5");
    gives(&vector, "--triangle upper-diagonal", "0-1:2 0-2:3 1-2:5");
    let rows = npy("|u1", true, "(2, 3)", &[1, 4, 2, 5, 3, 6]);
    gives(rows, "--triangle lower", "[0] 0-1:1 0-2:2 1-2:3 | [1] 0-1:4 0-2:5 1-2:6");
    gives(npy("|u1", false, "(2, 2)", &[0, 1, 1, 0]), "--triangle lower --remembered", "0-1:1");
    refuses(npy("|u1", false, "(4,)", &[0; 4]), "--triangle lower", "no triangle has 4 entries");
}

#[test]
fn of_several_arrays_the_only_graph_is_read_or_else_the_one_named() {
    let matrix = |weight| npy("|u1", false, "(2, 2)", &[0, weight, weight, 0]);
    let (sc, fc, names) = (matrix(1), matrix(2), npy("<U1", false, "(2,)", &[0; 8]));
    let one = zipped(&[("names.npy", &names), ("sc.npy", &sc)]);
    gives(&one, "", "0-1:1");
    gives(crate::gzipped(&one), "", "0-1:1");
    let two = zipped(&[("sc.npy", &sc), ("fc.npy", &fc)]);
    refuses(&two, "", "any of \"sc\", \"fc\" may be meant; settle it with --variable");
    gives(&two, "--variable fc", "0-1:2");
}

#[test]
fn counts_past_a_limit_are_refused_at_once() {
    refuses(npy("|u1", false, "(10000000, 2, 2)", &[]), "", "the limit is 4000000 graphs");
}
