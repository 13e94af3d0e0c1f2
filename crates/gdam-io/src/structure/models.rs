//! Sorts atoms into models and chains, and keeps what the models have in common.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::trace::{Alpha, Trace, positions};
use super::{Atom, Chain, Structure};
use crate::Result;
use crate::error::refuse;

/// A chain's name and segment ID.
type Name<'a> = (&'a [u8], &'a [u8]);

#[derive(Default)]
struct Model<'a> {
    /// How many ends of chains have been marked.
    ends: usize,
    /// The chains of each name, and `ends` at the last atom of that name.
    chains: BTreeMap<Name<'a>, (Vec<Trace>, usize)>,
}

#[derive(Default)]
pub(super) struct Models<'a> {
    numbers: Vec<i64>,
    models: Vec<Model<'a>>,
}

impl<'a> Models<'a> {
    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    /// Starts a model, and returns its position.
    pub fn start(&mut self, number: i64) -> usize {
        self.numbers.push(number);
        self.models.push(Model::default());
        self.count() - 1
    }

    pub fn end_chains(&mut self, model: usize) {
        self.models[model].ends += 1;
    }

    pub fn add(&mut self, model: usize, atom: &Atom<'a>) -> Result<()> {
        let Some(alpha) = Alpha::of(atom) else { return Ok(()) };
        let model = &mut self.models[model];
        let (traces, ends) = model.chains.entry((atom.chain, atom.segment)).or_default();
        let has_ended = std::mem::replace(ends, model.ends) != model.ends;
        match traces.last_mut().filter(|trace| !has_ended || trace.runs_into(&alpha)) {
            Some(trace) => trace.add(alpha, atom),
            None => traces.push_mut(Trace::default()).add(alpha, atom),
        }
    }

    pub fn finish(mut self) -> Result<Structure> {
        let Some(first) = self.models.first() else {
            refuse!("there are no atoms: this is not a PDB or mmCIF structure");
        };
        let names = first.chains.iter();
        let chains =
            names.flat_map(|(name, (traces, _))| (0..traces.len()).map(|nth| (*name, nth)));
        let chains = chains.filter_map(|(name, nth)| self.chain(name, nth)).collect();
        // Trajectories that were joined end to end repeat their numbers.
        if self.numbers.iter().collect::<HashSet<_>>().len() < self.count() {
            self.numbers = (1..).take(self.count()).collect();
        }
        Ok(Structure { models: self.numbers, chains })
    }

    /// The `nth` chain of this name, if some residue of it is in every model.
    fn chain(&self, name: Name<'a>, nth: usize) -> Option<Chain> {
        let polymer = |model: &Model<'a>| Some(model.chains.get(&name)?.0.get(nth)?.polymer());
        let polymers: Vec<Vec<Alpha>> = self.models.iter().map(polymer).collect::<Option<_>>()?;
        let points = |polymer: &Vec<Alpha>| -> HashMap<_, _> {
            polymer.iter().map(|alpha| (alpha.residue, alpha.point)).collect()
        };
        let points: Vec<_> = polymers.iter().map(points).collect();
        let is_common = |alpha: &&Alpha| points.iter().all(|of| of.contains_key(&alpha.residue));
        let common = polymers[0].iter().filter(is_common);
        let (residues, modified): (Vec<_>, _) =
            common.map(|alpha| (alpha.residue, alpha.is_hetero)).unzip();
        let in_model = |of: &HashMap<_, _>| residues.iter().map(|residue| of[residue]).collect();
        let coordinates: Vec<_> = points.iter().map(in_model).collect();
        let [name, segment] = [name.0, name.1].map(|text| String::from_utf8_lossy(text).into());
        let positions = positions(&residues, &coordinates);
        (!residues.is_empty()).then_some(Chain {
            name,
            segment,
            residues,
            positions,
            modified,
            coordinates,
        })
    }
}
