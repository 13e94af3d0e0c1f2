//! One chain in one model: which residues belong to it, and where it has gaps.

use foldhash::HashMap;

use super::{Atom, Residue};
use crate::Result;
use crate::error::refuse;

/// Bonded Cα atoms are 3.8 Å apart, or 2.9 Å if cis. With a residue between, they are over 5 Å.
const LONGEST_BOND: f64 = 4.3;

const AMINO_ACIDS: &[u8] = b"ALAARGASNASPCYSGLNGLUGLYHISILELEULYSMETPHEPROSERTHRTRPTYRVALUNK";

/// What the archive and the force fields call a calcium ion.
const CALCIUM: [&[u8]; 4] = [b"CA", b"CA2", b"CAL", b"CA+"];

#[derive(Clone, Copy)]
pub(super) struct Alpha {
    pub residue: Residue,
    pub point: [f64; 3],
    pub is_hetero: bool,
    /// A plain amino acid. Anything else may be a ligand, of which many have an atom named CA.
    is_standard: bool,
}

impl Alpha {
    /// `None` for calcium.
    pub fn of(atom: &Atom) -> Option<Self> {
        let Atom { residue, point, is_hetero, compound, .. } = *atom;
        let is_amino_acid =
            compound.is_empty() || AMINO_ACIDS.chunks(3).any(|name| name == compound);
        let is_calcium =
            atom.element != b"C" && CALCIUM.iter().any(|name| name.eq_ignore_ascii_case(compound));
        let is_standard = is_amino_acid && !is_hetero;
        (!is_calcium).then_some(Self { residue, point, is_hetero, is_standard })
    }
}

#[derive(Default)]
pub(super) struct Trace {
    alphas: Vec<Alpha>,
    /// Whether each residue so far has several locations.
    has_alternatives: HashMap<Residue, bool>,
}

impl Trace {
    pub fn add(&mut self, alpha: Alpha, atom: &Atom) -> Result<()> {
        match self.has_alternatives.get(&alpha.residue) {
            Some(&earlier) if earlier || atom.is_alternative => return Ok(()),
            // Ligands may be numbered afresh.
            Some(_) if alpha.is_hetero => return Ok(()),
            Some(_) => refuse!(
                "residue {} of chain {:?} has a second Cα in one model; \
                 end each chain with TER and give each model a MODEL record",
                alpha.residue.number,
                String::from_utf8_lossy(atom.chain)
            ),
            None => self.has_alternatives.insert(alpha.residue, atom.is_alternative),
        };
        self.alphas.push(alpha);
        Ok(())
    }

    /// Whether `next` carries on past a marked end, which some writers put at each modified residue.
    pub fn runs_into(&self, next: &Alpha) -> bool {
        self.alphas.last().is_some_and(|last| {
            (last.is_hetero || next.is_hetero)
                && numbers_between(last.residue, next.residue) == Some(0)
                && are_bonded(last.point, next.point)
        })
    }

    /// The residues without the ligands: what is not a plain amino acid must be bonded to a
    /// neighbour, or be numbered between the two.
    pub fn polymer(&self) -> Vec<Alpha> {
        let alphas = &self.alphas;
        let is_linked = |at: usize| {
            alphas.get(at).is_some_and(|own| {
                let mut neighbours = [at.wrapping_sub(1), at + 1].into_iter();
                own.is_standard
                    || neighbours.any(|other| {
                        alphas.get(other).is_some_and(|other| are_bonded(own.point, other.point))
                    })
            })
        };
        let is_between = |at: usize| {
            is_linked(at.wrapping_sub(1))
                && is_linked(at + 1)
                && alphas[at - 1..=at + 1].is_sorted_by_key(|alpha| alpha.residue)
        };
        (0..alphas.len())
            .filter(|&at| is_linked(at) || is_between(at))
            .map(|at| alphas[at])
            .collect()
    }
}

/// The place of each residue along its chain, from `coordinates[model][residue]`.
pub(super) fn positions(residues: &[Residue], coordinates: &[Vec<[f64; 3]>]) -> Vec<usize> {
    let mut position = 0_usize;
    let place = |at: usize| {
        if at > 0 {
            let bonded = coordinates.iter().filter(|model| are_bonded(model[at - 1], model[at]));
            // Where the numbers fall, they do not tell a gap's length, but it is at least 1.
            let skipped = numbers_between(residues[at - 1], residues[at]).unwrap_or(1);
            let missing = if 2 * bonded.count() > coordinates.len() { 0 } else { skipped };
            position = position.saturating_add(missing + 1);
        }
        position
    };
    (0..residues.len()).map(place).collect()
}

/// How many residues the numbering skips, as one between 52 and 54, or 52A and 52C. `None` if it falls.
fn numbers_between(from: Residue, to: Residue) -> Option<usize> {
    let letter = |residue: Residue| match residue.insertion {
        Some(code @ 'A'..='Z') => code as usize - 'A' as usize + 1,
        _ => 0,
    };
    if from.number == to.number {
        return Some(letter(to).abs_diff(letter(from)).saturating_sub(1));
    }
    let step = to.number.abs_diff(from.number) as usize;
    (from.number < to.number).then(|| step - 1)
}

fn are_bonded(a: [f64; 3], b: [f64; 3]) -> bool {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>() <= LONGEST_BOND.powi(2)
}
