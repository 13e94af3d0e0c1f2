//! The Cα atoms of a protein, from PDB or mmCIF.

mod cif;
mod pdb;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::str::FromStr;

use crate::error::{excerpt, refuse};
use crate::{Error, Result, Source};

/// The Cα traces of an entry: every chain, in every model.
#[derive(Debug, Clone, PartialEq)]
pub struct Structure {
    /// The models' numbers, in the file's order; `[1]` where the file marks none.
    pub models: Vec<i64>,
    /// The author chains that have a residue present in every model, in order of name.
    pub chains: Vec<Chain>,
}

/// The residues of one chain that are present in every model.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    /// The author's name for the chain; it may be empty.
    pub name: String,
    /// In ascending order.
    pub residues: Vec<Residue>,
    /// `coordinates[model][residue]` in ångströms, in the order of the models and residues.
    pub coordinates: Vec<Vec<[f64; 3]>>,
}

/// The author's identifier of a residue. It sorts by number and then by insertion code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Residue {
    /// The sequence number.
    pub number: i64,
    /// The insertion code, as in 52A.
    pub insertion: Option<char>,
}

impl Structure {
    /// The chain with the most residues, the first by name among equals; `None` without protein.
    pub fn longest_chain(&self) -> Option<&Chain> {
        self.chains.iter().rev().max_by_key(|chain| chain.residues.len())
    }

    /// The chain called `name`, or else an error that lists the chains.
    pub fn chain(&self, name: &str) -> Result<&Chain> {
        let missing =
            || Error::not_found("chain", name, self.chains.iter().map(|chain| &chain.name));
        self.chains.iter().find(|chain| chain.name == name).ok_or_else(missing)
    }
}

/// Reads the Cα atoms of a PDB or mmCIF file, told apart by content, in linear time.
///
/// Only `ATOM` records named `CA` count: a calcium ion or a modified residue is `HETATM`. Of
/// alternative locations, the first listed is taken. Fails on a malformed or truncated record, a
/// model that does not end, a residue listed twice, or a file with no atoms.
///
/// ```
/// let text = "ATOM      2  CA  MET A   1      26.266  25.413   2.842  1.00 10.38           C\n";
/// let structure = gdam_io::read_structure(&gdam_io::Source::bytes("1ubq.pdb", text))?;
/// assert_eq!(structure.chain("A")?.coordinates, [[[26.266, 25.413, 2.842]]]);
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

/// One Cα record, as its fields are written.
struct Atom<'a> {
    chain: &'a [u8],
    number: &'a [u8],
    insertion: Option<u8>,
    is_alternative: bool,
    position: [&'a [u8]; 3],
}

/// Each residue's position, and whether that is one of several locations.
type Trace = BTreeMap<Residue, ([f64; 3], bool)>;

#[derive(Default)]
struct Models<'a> {
    numbers: Vec<i64>,
    chains: Vec<BTreeMap<&'a [u8], Trace>>,
}

impl<'a> Models<'a> {
    /// Starts a model, and returns its position.
    fn start(&mut self, number: i64) -> usize {
        self.numbers.push(number);
        self.chains.push(BTreeMap::new());
        self.numbers.len() - 1
    }

    fn add(&mut self, model: usize, atom: &Atom<'a>) -> Result<()> {
        let number = parse(atom.number, "residue number")?;
        let residue = Residue { number, insertion: atom.insertion.map(char::from) };
        let mut position = [0.0_f64; 3];
        for (value, field) in position.iter_mut().zip(atom.position) {
            *value = parse(field, "coordinate")?;
            if !value.is_finite() {
                refuse!("a coordinate is {value}, but must be finite");
            }
        }
        match self.chains[model].entry(atom.chain).or_default().entry(residue) {
            Entry::Vacant(entry) => drop(entry.insert((position, atom.is_alternative))),
            Entry::Occupied(entry) if atom.is_alternative || entry.get().1 => {}
            Entry::Occupied(_) => refuse!(
                "residue {number} of chain {:?} has a second Cα in one model; \
                 give each chain a name and each model a MODEL record",
                String::from_utf8_lossy(atom.chain)
            ),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Structure> {
        let Some(first) = self.chains.first() else {
            refuse!("there are no atoms: this is not a PDB or mmCIF structure");
        };
        let chain = |(name, trace): (&&[u8], &Trace)| {
            let traces: Vec<_> =
                self.chains.iter().map(|model| model.get(name)).collect::<Option<_>>()?;
            let common = |residue: &Residue| traces.iter().all(|trace| trace.contains_key(residue));
            let residues: Vec<_> = trace.keys().copied().filter(common).collect();
            let positions =
                |trace: &&Trace| residues.iter().map(|residue| trace[residue].0).collect();
            let coordinates = traces.iter().map(positions).collect();
            let name = String::from_utf8_lossy(name).into_owned();
            (!residues.is_empty()).then_some(Chain { name, residues, coordinates })
        };
        let chains = first.iter().filter_map(chain).collect();
        // Trajectories that were joined end to end repeat their numbers.
        if self.numbers.iter().collect::<foldhash::HashSet<_>>().len() < self.numbers.len() {
            self.numbers = (1..).take(self.numbers.len()).collect();
        }
        Ok(Structure { models: self.numbers, chains })
    }
}

fn parse<T: FromStr>(field: &[u8], what: &str) -> Result<T> {
    let text = String::from_utf8_lossy(field.trim_ascii());
    match text.parse() {
        Ok(value) => Ok(value),
        Err(_) => refuse!("the {what} is {}, which is not a number", excerpt(&text)),
    }
}
