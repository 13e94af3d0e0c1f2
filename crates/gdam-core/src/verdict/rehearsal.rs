//! Asking a store with its own graphs, without letting it see them.
//!
//! Each fold takes out some labels, whose graphs are then *strangers*, and a few graphs of the
//! other labels, their *kin*. The geometry is fitted again without both, for a fit pushes its own
//! graphs apart.

use std::borrow::Cow;
use std::f64::consts::LN_2;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::contest::Contest;
use super::damage::{Damage, scrambled};
use super::sample::Sample;
use crate::{Fit, HIDDEN, Index, Laplacian, Result, Rows};

/// No fold takes out more than one in this many labels, or graphs of a label, if it can help it.
pub(super) const FOLDS: usize = 5;
/// The most strangers at each degree of damage, and the fewest that large graphs bring this down to.
const DAMAGED: (usize, usize) = (128, 32);
/// Between those, as many as have this many edges when whole.
const EDGES: usize = 1 << 18;

/// What was found at one degree of damage.
#[derive(Clone, Default)]
pub(super) struct Trials {
    pub strangers: Vec<Contest>,
    /// The label of each, and its distance from it.
    pub kin: Vec<(usize, f64)>,
}

pub(super) struct Rehearsal {
    /// The number of labels that were held out, and of their graphs.
    pub labels: usize,
    pub graphs: usize,
    pub whole: Trials,
    /// By kind, and then by falling share.
    pub damaged: Vec<(Damage, f64, Trials)>,
}

/// A graph that is held out, and its label.
type Held<'a> = (Cow<'a, Laplacian>, usize);

impl Rehearsal {
    pub fn new(index: &Index) -> Result<Self> {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let sample = Sample::new(index, random)?;
        let nodes = index.view().graphs.live_node_count();
        let degrees = Damage::ALL.into_iter().flat_map(|damage| {
            damage.shares(nodes, sample.edges).map(move |share| (damage, share, Trials::default()))
        });
        let (labels, graphs) = (sample.groups().count(), sample.held_out);
        let mut rehearsal =
            Self { labels, graphs, whole: Trials::default(), damaged: degrees.collect() };

        let folds = (FOLDS * labels).div_ceil(index.label_count()).max(2).min(graphs);
        let damaged = (EDGES / sample.edges.max(1)).clamp(DAMAGED.1, DAMAGED.0).div_ceil(folds);
        for number in 0..folds {
            let fold = Fold::new(&sample, number, folds, random)?;
            let view = sample.view(&fold.labels);
            let fit = match index.geometry() {
                geometry if geometry.learns() => Fit::new(view, geometry)?,
                _ => index.fit().clone(),
            };
            let rows = Rows::new(view, &fit)?;
            rehearsal.ask(&Index::new(view, &fit, &rows)?, &fold, damaged, random)?;
        }
        rehearsal.whole.keep_the_fuller();
        Ok(rehearsal)
    }

    fn ask(
        &mut self,
        index: &Index,
        fold: &Fold,
        count: usize,
        random: &mut ChaCha8Rng,
    ) -> Result<()> {
        for (held, is_kin) in [(&fold.strangers, false), (&fold.kin, true)] {
            let held = held.iter().filter(|(graph, _)| graph.edge_count() > 0);
            let held: &mut Vec<Held> =
                &mut held.map(|(graph, label)| (Cow::Borrowed(&**graph), *label)).collect();
            held.shuffle(random);
            let mut found = contests(index, held)?;
            // A graph that is stored twice is no stranger to its copy, and shows no spread.
            let mut are_copies = found.iter().map(|contest| contest.is_copy);
            held.retain(|_| are_copies.next() == Some(false));
            found.retain(|contest| !contest.is_copy);
            self.whole.record(held, found, is_kin);

            let count = if is_kin { held.len().min(count / 4) } else { count };
            for (turn, (damage, share, trials)) in self.damaged.iter_mut().enumerate() {
                let spoil = |(graph, label): &Held| {
                    Ok((Cow::Owned(damage.apply(graph, *share, random)?), *label))
                };
                // Mere scraps are rare as queries, and dear to search for.
                let fewer = if *share < 0.25 { count.div_ceil(3) } else { count };
                let chosen = held.iter().cycle().skip(turn * count).take(fewer);
                let queries = chosen.map(spoil).collect::<Result<Vec<_>>>()?;
                trials.record(&queries, contests(index, &queries)?, is_kin);
            }
        }
        Ok(())
    }
}

impl Trials {
    /// A stranger with under half of its first match's edges would be judged as a thinned one, so it
    /// is no measure for whole ones, unless most are like it.
    fn keep_the_fuller(&mut self) {
        self.strangers.sort_by(|a, b| b.extent.total_cmp(&a.extent));
        let full = self.strangers.partition_point(|contest| contest.extent >= -LN_2);
        self.strangers.truncate(full.max(self.strangers.len().div_ceil(2)));
    }

    fn record(&mut self, held: &[Held], found: Vec<Contest>, is_kin: bool) {
        if !is_kin {
            return self.strangers.extend(found);
        }
        // If its label is neither the first nor the rival's, the rival's distance is a lower bound.
        let distance = |(&(_, label), contest): (&Held, Contest)| {
            (label, contest.rival.filter(|_| contest.label != label).unwrap_or(contest.distance))
        };
        self.kin.extend(held.iter().zip(found).map(distance));
    }
}

fn contests(index: &Index, held: &[Held]) -> Result<Vec<Contest>> {
    let queries: Vec<&Laplacian> = held.iter().map(|(graph, _)| &**graph).collect();
    let found = index.contenders(&queries)?.into_iter().zip(queries);
    found.map(|(contenders, query)| Contest::new(index, query, contenders)).collect()
}

struct Fold<'a> {
    /// The sample's labels, with those of the strangers and the kin hidden.
    labels: Vec<usize>,
    strangers: Vec<Held<'a>>,
    kin: Vec<Held<'a>>,
}

impl<'a> Fold<'a> {
    fn new(
        sample: &'a Sample,
        number: usize,
        folds: usize,
        random: &mut ChaCha8Rng,
    ) -> Result<Self> {
        let view = sample.view(&sample.labels);
        let mut fold =
            Self { labels: sample.labels.clone(), strangers: Vec::new(), kin: Vec::new() };
        let is_alone = sample.labels.iter().all(|&label| label == sample.labels[0]);
        let places = sample.groups().enumerate().flat_map(|(rank, group)| {
            (0..group.len()).map(move |member| (rank, member, group.len()))
        });
        for (at, (rank, member, members)) in places.enumerate() {
            let held = || view.graph(at).map(|graph| (graph, sample.labels[at]));
            if !is_alone && rank % folds == number {
                fold.strangers.push(held()?);
            } else if members > 1 && (rank + 1 + member) % folds == number {
                fold.kin.push(held()?);
            } else {
                continue;
            }
            fold.labels[at] = HIDDEN;
        }
        // An only label cannot be taken out, so nothing but an unrelated graph can stand in.
        if is_alone {
            fold.strangers.push((Cow::Owned(scrambled(&*view.graph(number)?, random)?), HIDDEN));
        }
        Ok(fold)
    }
}
