//! The formats behind features. `data/make.py` writes their files.

use crate::{gives, gzipped, refuses};

const NUMBERED: &str = "0-1:3 0-2:1.5 1-2:2 1-3:4 2-3:0.5";
const NAMED: &str = "a-b:3 a-c:1.5 b-c:2 b-d:4 c-d:0.5";

pub const DENSE: &[u8] = include_bytes!("data/dense.mat");
pub const SEVERAL: &[u8] = include_bytes!("data/several.mat");
pub const SPARSE_4: &[u8] = include_bytes!("data/sparse-4.mat");
pub const LOG: &[u8] = include_bytes!("data/log.parquet");
pub const BOOK: &[u8] = include_bytes!("data/book.xlsx");

#[test]
fn a_matlab_file_gives_its_only_matrix() {
    for file in [DENSE, SPARSE_4, include_bytes!("data/dense-4.mat"), &gzipped(DENSE)] {
        gives(file, "", NUMBERED);
        refuses(&file[..file.len() - 9], "", "truncated");
    }
    gives(DENSE, "--variable A --remembered", NUMBERED);
    refuses(DENSE, "--variable A", "no variable \"A\"; the file has \"W\"");
    refuses(DENSE, "--variable info", "not an array of real numbers");
}

#[test]
fn one_of_several_matlab_variables_must_be_named() {
    refuses(
        SEVERAL,
        "",
        "\"A\", \"linked\", \"flow\", \"stack\" may be meant; settle it with --variable",
    );
    gives(SEVERAL, "--variable A", NUMBERED);
    gives(SEVERAL, "--variable linked --remembered", "0-1:1 1-3:1 2");
    gives(SEVERAL, "--variable flow --directed", "0>1:1 1>2:2 2>0:3");
    gives(
        SEVERAL,
        "--variable stack",
        &format!("[0] {NUMBERED} | [1] 0-1:6 0-2:3 1-2:4 1-3:8 2-3:1"),
    );
    refuses(SEVERAL, "--variable phase", "not an array of real numbers");
}

#[test]
fn parquet_columns_are_read_as_those_of_a_text_table() {
    gives(LOG, "", "a-b:4.5 a-c:-1 b-c:2");
    gives(LOG, "--weight price --directed --where source!=c", "a>b:2.25 b>c:-1.5");
    gives(LOG, "--every day", "[2024-03-30] a-b:1.5 | [2024-03-31] a-b:3 a-c:-1 b-c:2");
    gives(LOG, "--where time<2024-03-31", "a-b:1.5");
    let payments = "--source payer --target payee";
    gives(
        LOG,
        &format!("{payments} --where weight>0"),
        "1-9223372036854775809:1.5 1-9223372036854775810:2 2-7:3",
    );
    refuses(LOG, payments, "g: row 4: missing target");
    refuses(&LOG[..LOG.len() - 9], "", "truncated or damaged");
    gives(include_bytes!("data/matrix.parquet"), "", NAMED);
}

#[test]
fn a_sheet_is_read_as_a_text_table() {
    refuses(BOOK, "", "any of \"Calls\", \"Matrix\" may be meant; settle it with --sheet");
    gives(BOOK, "--sheet calls", "7-b:2 a-b:1.234");
    gives(BOOK, "--sheet Calls --every day", "[2024-03-30] a-b:1.234 | [2024-03-31] 7-b:2");
    refuses(BOOK, "--sheet Calls --weight day", "line 4: the weight");
    gives(BOOK, "--sheet Matrix", NAMED);
}
