//! The Cα atoms of a protein, from PDB or mmCIF.

mod cif;
mod models;
mod pdb;
mod trace;

use std::str::FromStr;

use crate::error::{excerpt, refuse};
use crate::{Error, Result, Source};
use models::Models;

/// The Cα traces of an entry: every chain, in every model.
#[derive(Debug, Clone, PartialEq)]
pub struct Structure {
    /// The models' numbers, in the file's order; `[1]` where the file marks none.
    pub models: Vec<i64>,
    /// The chains that have a residue present in every model, in order of name.
    pub chains: Vec<Chain>,
}

/// The residues of one polymer that are present in every model, in the file's order.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    /// The author's name for the chain. It may be empty, or shared with another chain.
    pub name: String,
    /// The segment ID of a PDB file, which is usually empty.
    pub segment: String,
    /// The author's identifier of each residue.
    pub residues: Vec<Residue>,
    /// Each residue's place along the chain. It rises from 0, and skips the length of a gap.
    pub positions: Vec<usize>,
    /// Whether each residue is written as `HETATM`, as selenomethionine is.
    pub modified: Vec<bool>,
    /// `coordinates[model][residue]` in ångströms, in the order of the models and residues.
    pub coordinates: Vec<Vec<[f64; 3]>>,
}

/// The author's identifier of a residue. It sorts by number and then by insertion code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Residue {
    /// The sequence number.
    pub number: i32,
    /// The insertion code, as in 52A.
    pub insertion: Option<char>,
}

impl Chain {
    /// The number of residues from the first to the last, those in gaps included.
    pub fn length(&self) -> usize {
        self.positions.last().map_or(0, |last| last + 1)
    }
}

impl Structure {
    /// The chain with the most residues, the first by name among equals; `None` without protein.
    pub fn longest_chain(&self) -> Option<&Chain> {
        longest(self.chains.iter())
    }

    /// The longest chain with this name or segment ID, or else an error that lists the chains.
    pub fn chain(&self, name: &str) -> Result<&Chain> {
        let names = || {
            let segments = self.chains.iter().map(|chain| &chain.segment);
            let names = self.chains.iter().map(|chain| &chain.name);
            names.chain(segments.filter(|segment| !segment.is_empty()))
        };
        let in_segment = |chain: &&Chain| !name.is_empty() && chain.segment == name;
        longest(self.chains.iter().filter(|chain| chain.name == name))
            .or_else(|| longest(self.chains.iter().filter(in_segment)))
            .ok_or_else(|| Error::not_found("chain", name, names()))
    }
}

fn longest<'a>(chains: impl DoubleEndedIterator<Item = &'a Chain>) -> Option<&'a Chain> {
    chains.rev().max_by_key(|chain| chain.residues.len())
}

/// Reads the Cα atoms of a PDB or mmCIF file, told apart by content, in linear time.
///
/// A chain is its polymer residues in the file's order, modified ones included, with no ions or
/// ligands. `TER` or another segment ID ends it. A jump in the numbers is a gap only where the
/// atoms are apart. Of alternative locations, the first listed is taken. Fails on a malformed or
/// truncated record, a model that does not end, a residue listed twice, or a file with no atoms.
///
/// ```
/// let text = "ATOM      2  CA  MET A   1      26.266  25.413   2.842  1.00 10.38           C\n\
///             ATOM     30  CA  PHE A   4      26.772  33.436   9.197  1.00  4.68           C\n";
/// let structure = gdam_io::read_structure(&gdam_io::Source::bytes("gap.pdb", text))?;
/// assert_eq!(structure.chain("A")?.positions, [0, 3]);
/// # Ok::<(), gdam_io::Error>(())
/// ```
pub fn read_structure(source: &Source) -> Result<Structure> {
    source.read(|stream| {
        let text = stream.lenient_text()?;
        let mut models = Models::default();
        if cif::is_cif(&text) {
            cif::read(&text, &mut models)?
        } else {
            pdb::read(&text, &mut models)?
        }
        models.finish()
    })
}

/// One record of an atom named CA.
struct Atom<'a> {
    chain: &'a [u8],
    segment: &'a [u8],
    compound: &'a [u8],
    element: &'a [u8],
    residue: Residue,
    is_hetero: bool,
    is_alternative: bool,
    point: [f64; 3],
}

fn parse_point(fields: [&[u8]; 3]) -> Result<[f64; 3]> {
    let mut point = [0.0_f64; 3];
    for (value, field) in point.iter_mut().zip(fields) {
        *value = parse(field, "coordinate")?;
        if !value.is_finite() {
            refuse!("a coordinate is {value}, but must be finite");
        }
    }
    Ok(point)
}

fn parse<T: FromStr>(field: &[u8], what: &str) -> Result<T> {
    let text = String::from_utf8_lossy(field.trim_ascii());
    match text.parse() {
        Ok(value) => Ok(value),
        Err(_) => refuse!("the {what} is {}, which is not a number", excerpt(&text)),
    }
}
