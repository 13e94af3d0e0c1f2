//! Binary files that are not read, known by their first bytes.

use crate::Result;
use crate::error::refuse;

/// How a store of any version starts.
pub(crate) const STORE_MAGIC: &[u8] = b"\x89GDAM\r\n\x1a";

const AS_ARRAY: &str = "save the matrix as .npy or CSV";
const AS_TABLE: &str = "save the table as CSV or Parquet";
const UNPACK: &str = "unpack it and name the folder";

/// Where the mark is, the mark, what the file is, and the way out.
const MARKS: &[(usize, &[u8], &str, &str)] = &[
    (0, STORE_MAGIC, "a gdam store", "export its graphs to read them"),
    (0, b"MATLAB 7.3", "a MATLAB 7.3 file (HDF5)", "save it with save(..., '-v7')"),
    (0, b"# Created by Octave", "Octave's text format", "save it with save -v7"),
    (0, b"\x89HDF\r\n", "an HDF5 file", AS_ARRAY),
    (344, b"n+1\0", "a NIfTI image", AS_ARRAY),
    (4, b"n+2\0", "a NIfTI or CIFTI file", AS_ARRAY),
    (0, b"\x80\x02", "a Python pickle", AS_ARRAY),
    (0, b"\x80\x03", "a Python pickle", AS_ARRAY),
    (0, b"\x80\x04", "a Python pickle", AS_ARRAY),
    (0, b"\x80\x05", "a Python pickle", AS_ARRAY),
    (0, b"X\n\0\0\0", "an R object (.rds)", "save it with write.csv"),
    (0, b"RDX2\n", "an R workspace", "save the graph with write.csv"),
    (0, b"RDX3\n", "an R workspace", "save the graph with write.csv"),
    (0, b"ARROW1\0", "an Arrow or Feather file", AS_TABLE),
    (0, b"SQLite format 3\0", "an SQLite database", AS_TABLE),
    (
        0,
        b"\xd0\xcf\x11\xe0",
        "an old or encrypted Office file, such as .xls",
        "save it as .xlsx or CSV",
    ),
    (257, b"ustar\0", "a tar archive", UNPACK),
    (257, b"ustar  \0", "a tar archive", UNPACK),
    (0, b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (0, b"Rar!\x1a", "a RAR archive", UNPACK),
    (0, b"%PDF-", "a PDF document", "save the table as CSV"),
    (0, b"\x89PNG", "a picture", AS_ARRAY),
    (0, b"\xff\xd8\xff", "a picture", AS_ARRAY),
];

/// Fails if a file that starts so is of one of these kinds.
pub(super) fn check(start: &[u8]) -> Result<()> {
    let has = |&&(at, mark, ..): &&(usize, &[u8], _, _)| {
        start.get(at..).is_some_and(|rest| rest.starts_with(mark))
    };
    match MARKS.iter().find(has) {
        Some((.., what, way_out)) => {
            refuse!("this is {what}, which is not read as input; {way_out}")
        }
        None => Ok(()),
    }
}
