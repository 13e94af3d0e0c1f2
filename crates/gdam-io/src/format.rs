//! What a file's name says about it.

use std::path::Path;

use crate::options::choices;

choices! {
    /// A format that graphs are written in. Reading goes by content and needs none.
    Format {
        /// An edge list with commas and a header.
        Csv = "csv",
        /// An edge list with tabs and a header.
        Tsv = "tsv",
        /// An edge list with spaces and its header in a comment, as NetworkX reads it.
        EdgeList = "edgelist",
        /// The same without a header, as igraph reads it.
        Ncol = "ncol",
        /// A labelled square matrix with commas.
        Matrix = "matrix",
        /// Matrix Market coordinates.
        MatrixMarket = "mtx",
        /// GraphML.
        GraphMl = "graphml",
        /// A dense NumPy array.
        Npy = "npy",
        /// A SciPy sparse matrix.
        Npz = "npz",
    }
}

/// What a file holds, going by its extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Graphs or signals: see [`read_graphs`](crate::read_graphs).
    Graph(Format),
    /// Graphs or signals in a format that is not written: MATLAB, Parquet or a workbook.
    ReadOnly,
    /// PDB or mmCIF: see [`read_structure`](crate::read_structure).
    Structure,
    /// A zip with no other extension: see [`Source::kind`](crate::Source::kind).
    Archive,
}

impl Format {
    /// The format that the extension stands for, looking past `.gz` and `.zip`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match Kind::from_path(path)? {
            Kind::Graph(format) => Some(format),
            _ => None,
        }
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        Self::NAMES[if self == Self::Matrix { Self::Csv } else { self } as usize]
    }
}

impl Kind {
    /// The kind that the extension stands for in any letter case, looking past `.gz` and `.zip`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        split(&path.as_ref().file_name()?.to_string_lossy()).1
    }

    fn from_extension(extension: &str) -> Option<Self> {
        Some(Self::Graph(match extension {
            "csv" => Format::Csv,
            "tsv" | "tab" => Format::Tsv,
            "edgelist" | "edges" | "el" | "txt" | "dat" | "ssv" | "1d" => Format::EdgeList,
            "ncol" => Format::Ncol,
            "mtx" | "mm" => Format::MatrixMarket,
            "graphml" => Format::GraphMl,
            "npy" => Format::Npy,
            "npz" => Format::Npz,
            "mat" | "parquet" | "pq" | "xlsx" | "xlsm" => return Some(Self::ReadOnly),
            "ent" | "cif" | "mmcif" => return Some(Self::Structure),
            // Biological assemblies are numbered: .pdb1, .pdb2, …
            _ if extension.trim_end_matches(|c: char| c.is_ascii_digit()) == "pdb" => {
                return Some(Self::Structure);
            }
            _ => return None,
        }))
    }
}

/// A file's name without its folder and the extensions that this crate knows.
///
/// ```
/// assert_eq!(gdam_io::stem("scans/sub-01.v2.CSV.gz"), "sub-01.v2");
/// ```
pub fn stem(path: impl AsRef<Path>) -> String {
    split(&path.as_ref().file_name().unwrap_or_default().to_string_lossy()).0.to_owned()
}

/// The extension before any `.gz` or `.zip`, in lower case.
pub(crate) fn last_extension(name: &str) -> String {
    let extensions = name.rsplit('.').take(name.matches('.').count()).map(str::to_ascii_lowercase);
    extensions
        .into_iter()
        .find(|extension| extension != "gz" && extension != "zip")
        .unwrap_or_default()
}

fn split(mut name: &str) -> (&str, Option<Kind>) {
    let mut packed = None;
    while let Some((rest, extension)) = name.rsplit_once('.').filter(|(rest, _)| !rest.is_empty()) {
        match extension.to_ascii_lowercase().as_str() {
            "gz" => {}
            "zip" => packed = Some(Kind::Archive),
            other => {
                return Kind::from_extension(other)
                    .map_or((name, packed), |kind| (rest, Some(kind)));
            }
        }
        name = rest;
    }
    (name, packed)
}
