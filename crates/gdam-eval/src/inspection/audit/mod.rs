//! Which stored graphs are wrong, and how well the labels can be told apart.

mod copies;
mod identifiability;
mod labels;
mod missing;
mod outliers;

use std::collections::HashSet;

use gdam_core::{Fit, Geometry, Index, Result, Rows, View};
use rand::seq::SliceRandom;

pub use self::identifiability::{Identifiability, TellingEdge, TellingNode};
use super::block::{Block, Table};
use super::layout::Census;
use super::stored;
use crate::random_stream;

/// The most graphs that are all compared with each other.
const BATCH: usize = 2_000;

/// The robust z-score past which a value is abnormal: Iglewicz and Hoaglin's customary limit.
const ABNORMAL: f64 = 3.5;

/// What an audit found.
#[derive(Debug, Clone, PartialEq)]
pub struct Audit {
    /// In the order of [`Fault`]'s variants, which go from the surest to the least sure, and then
    /// by falling score. Where two mislabelled graphs point at each other, the finding about the
    /// earlier one repeats the other, and so comes after the rest of its kind.
    pub findings: Vec<Finding>,
    /// `None` unless there are two labels and one of them repeats.
    pub identifiability: Option<Identifiability>,
}

/// One thing that is wrong with one graph.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The graph.
    pub index: usize,
    /// What is wrong.
    pub fault: Fault,
    /// Higher is stronger evidence, among faults of one kind. Each variant says what it is.
    pub score: f64,
}

/// What can be wrong with a stored graph.
#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    /// It is another graph again, perhaps rescaled or rounded. The score is their cosine.
    Duplicate {
        /// The one of them that suits its label best, or else the first.
        original: usize,
        /// The distance between the two, each scaled to a length of 1.
        distance: f64,
    },
    /// Nodes that the others have are unseen or isolated. The score is how many.
    MissingNodes {
        /// Those nodes.
        nodes: Vec<usize>,
    },
    /// It is nearer to another label's graphs than to its own label's. The score is a robust
    /// z-score of that margin.
    Mislabelled {
        /// The nearest graph of a label that it fits, if it fits one.
        resembles: Option<usize>,
    },
    /// It is far from every other graph. The score is a robust z-score of its difference.
    Outlier {
        /// The graph that differs least.
        nearest: usize,
        /// Its score as [`check`](super::check) would give it.
        difference: f64,
        /// The median of all graphs' scores; if it is alone in its label, without their own labels.
        usual: f64,
    },
}

/// Looks for duplicates, missing nodes, wrong labels and outliers among the visible graphs.
///
/// Labels are tested with the whitened geometry's label-free distance, whatever the geometry of
/// `index`. More than 2,000 graphs are compared in batches, so the cost grows linearly.
pub fn audit(index: &Index) -> Result<Audit> {
    let view = index.view();
    let stored = stored(view)?;
    let census = Census::new(view, &stored)?;
    let layout = census.whole();
    let batch = layout.room_for(BATCH);

    let mut findings = copies::copies(view, &layout, &stored, batch)?;
    let is_copy = named_in(view, &findings);
    // A copy would vouch for its original's label, and flatter every measure of identifiability.
    let distinct: Vec<usize> = stored.into_iter().filter(|&index| !is_copy[index]).collect();
    findings.extend(missing::missing_nodes(view, &census, &distinct)?);

    view.progress.expect(distinct.len());
    let mut batches = batches_of_labels(view, distinct, batch);
    let (mut scores, mut identifiability) = (Vec::new(), None);
    for batch in &batches {
        let table = Table::of_stored(&layout, view, &batch.graphs)?;
        let products = table.square(Block::products, view.progress)?;
        scores.extend(outliers::scores(batch, &table, &products, view.progress)?);
        if identifiability.is_none() && batch.can_be_tested() {
            identifiability = Some(Identifiability::new(view, &layout, batch, &table, &products));
        }
        view.progress.advance(batch.graphs.len())?;
    }
    let is_explained = named_in(view, &findings);
    findings.extend(outliers::outliers(&scores).into_iter().filter(|far| !is_explained[far.index]));

    batches.retain(Labelled::can_be_tested);
    if !batches.is_empty() {
        findings.extend(mislabelled(index, &batches, &named_in(view, &findings))?);
    }
    rank(&mut findings);
    Ok(Audit { findings, identifiability })
}

fn rank(findings: &mut [Finding]) {
    let likeness = |finding: &Finding| match finding.fault {
        Fault::Mislabelled { resembles } => Some((finding.index, resembles?)),
        _ => None,
    };
    let alike: HashSet<(usize, usize)> = findings.iter().filter_map(likeness).collect();
    let is_echo = |(earlier, later)| earlier < later && alike.contains(&(later, earlier));
    findings.sort_by(|a, b| b.score.total_cmp(&a.score));
    findings.sort_by_key(|finding| match finding.fault {
        Fault::Duplicate { .. } => 0,
        Fault::MissingNodes { .. } => 1,
        Fault::Mislabelled { .. } => 2 + u8::from(likeness(finding).is_some_and(is_echo)),
        Fault::Outlier { .. } => 4,
    });
}

/// For each index, whether there is a finding about it.
fn named_in(view: View, findings: &[Finding]) -> Vec<bool> {
    let mut is_named = vec![false; view.labels.len()];
    findings.iter().for_each(|finding| is_named[finding.index] = true);
    is_named
}

fn mislabelled(index: &Index, batches: &[Labelled], is_damaged: &[bool]) -> Result<Vec<Finding>> {
    let view = index.view();
    if index.geometry() != Geometry::Whitened {
        let fit = Fit::new(view, Geometry::Whitened)?;
        return mislabelled(&Index::new(view, &fit, &Rows::new(view, &fit)?)?, batches, is_damaged);
    }
    view.progress.expect(batches.iter().map(|batch| batch.graphs.len()).sum());
    let mut findings = Vec::new();
    for batch in batches {
        findings.extend(labels::mislabelled(batch, index.pairwise(&batch.graphs)?, is_damaged));
        view.progress.advance(batch.graphs.len())?;
    }
    Ok(findings)
}

/// Graphs whose labels are numbered afresh from 0.
struct Labelled {
    graphs: Vec<usize>,
    labels: Vec<usize>,
    /// How many of the graphs have each label.
    sizes: Vec<usize>,
}

impl Labelled {
    fn new(view: View, graphs: Vec<usize>) -> Self {
        let mut names: Vec<usize> = graphs.iter().map(|&index| view.labels[index]).collect();
        names.sort_unstable();
        names.dedup();
        let number = |&index: &usize| names.partition_point(|&name| name < view.labels[index]);
        let labels: Vec<usize> = graphs.iter().map(number).collect();
        let mut sizes = vec![0; names.len()];
        labels.iter().for_each(|&label| sizes[label] += 1);
        Self { graphs, labels, sizes }
    }

    /// Whether there are two labels, and one of them repeats.
    fn can_be_tested(&self) -> bool {
        (2..self.graphs.len()).contains(&self.sizes.len())
    }
}

/// Random batches of about `most` graphs at most, which keep small labels whole.
fn batches_of_labels(view: View, mut graphs: Vec<usize>, most: usize) -> Vec<Labelled> {
    let mut random = random_stream(0, &[]);
    graphs.shuffle(&mut random);
    graphs.sort_by_key(|&index| view.labels[index]);
    let labels = graphs.chunk_by(|&a, &b| view.labels[a] == view.labels[b]);
    let mut runs: Vec<_> = labels.flat_map(|label| even_chunks(label, most / 20)).collect();
    runs.shuffle(&mut random);
    let mut batches = vec![Vec::new(); graphs.len().div_ceil(most)];
    let (count, mut placed) = (batches.len(), 0);
    for run in runs {
        batches[placed * count / graphs.len()].extend(run);
        placed += run.len();
    }
    batches.iter_mut().for_each(|batch| batch.sort_unstable());
    batches.into_iter().map(|batch| Labelled::new(view, batch)).collect()
}

/// As few chunks of at most `most` as hold the items, all of about one size.
fn even_chunks(items: &[usize], most: usize) -> impl Iterator<Item = &[usize]> {
    let count = items.len().div_ceil(most);
    (0..count)
        .map(move |chunk| &items[chunk * items.len() / count..(chunk + 1) * items.len() / count])
}
