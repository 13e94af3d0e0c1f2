//! Asking each method the queries of each fold, without letting it see what is taken out.

use gdam_core::{
    Calibration, FalseAccept, Fit, Geometry, Index, Judgement, Laplacian, Neighbour, Result, Rows,
    View,
};

use super::folds::{Fold, Round, without};
use super::probes::Asked;
use crate::{Corruption, Matcher};

/// The fewest graphs behind a calibration that several folds share.
const ENOUGH_TO_SHARE: usize = 256;

/// How a geometry answered one query.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The query's place among the given ones or, if none were given, among the stored graphs.
    pub origin: usize,
    /// The kind and amount of simulated damage.
    pub damage: Option<(Corruption, f64)>,
    /// Whether no graph that it could find has its label.
    pub is_stranger: bool,
    /// Its first match.
    pub first: Neighbour,
    /// Whether that has its label.
    pub is_correct: bool,
    /// The verdict on it.
    pub judgement: Judgement,
}

#[derive(Default)]
pub(super) struct Replies {
    /// To each probe.
    pub own: Vec<Reply>,
    /// To the probes that are strangers, and to those that were made so.
    pub strangers: Vec<Reply>,
}

impl Replies {
    /// `stored` is what the store has already made under this geometry.
    pub fn new(
        view: View,
        geometry: Geometry,
        stored: Option<(&Index, &Calibration)>,
        probes: &[Asked],
        [own, as_strangers]: [&[Fold]; 2],
        rate: FalseAccept,
    ) -> Result<Self> {
        let fitted;
        let (whole, calibration) = match stored {
            Some((index, calibration)) => (*index, Some(calibration)),
            None => {
                fitted = fit(view, geometry)?;
                (Index::new(view, &fitted.0, &fitted.1)?, None)
            }
        };
        let rounds = [own, as_strangers].concat().concat();
        let shared = if stored.is_none() { shared_calibration(&whole, &rounds)? } else { None };
        let asker = Asker { whole, calibration, shared, probes, rate };
        let own = in_order(asker.ask(own)?);
        let made = asker.ask(as_strangers)?;
        let strangers =
            own.iter().filter(|reply| reply.is_stranger).chain(made.iter().map(|made| &made.1));
        Ok(Self {
            strangers: strangers.map(|&reply| Reply { is_stranger: true, ..reply }).collect(),
            own,
        })
    }
}

struct Asker<'a> {
    whole: Index<'a>,
    calibration: Option<&'a Calibration>,
    shared: Option<Calibration>,
    probes: &'a [Asked<'a>],
    rate: FalseAccept,
}

impl Asker<'_> {
    fn ask(&self, folds: &[Fold]) -> Result<Vec<(usize, Reply)>> {
        let mut replies = Vec::new();
        for fold in folds {
            self.without(fold, |rest| {
                let calibration = match (self.calibration, &self.shared) {
                    (Some(stored), _) if rest.count() == self.whole.count() => stored.clone(),
                    (_, Some(shared)) => shared.clone(),
                    _ => Calibration::new(rest)?,
                };
                if let [round] = &fold[..] {
                    return self.answer(rest, &calibration, round, &mut replies);
                }
                fold.chunks(1).try_for_each(|round| {
                    self.without(round, |rest| {
                        self.answer(rest, &calibration, &round[0], &mut replies)
                    })
                })
            })?;
        }
        Ok(replies)
    }

    /// Hands `work` the store as it would be without all that the `rounds` take out.
    fn without(&self, rounds: &[Round], work: impl FnOnce(&Index) -> Result<()>) -> Result<()> {
        let labels = without(self.whole.view().labels, rounds);
        let rest = self.whole.with_labels(&labels)?;
        if !rest.geometry().learns() || rest.count() == self.whole.count() {
            return work(&rest);
        }
        let (fit, rows) = fit(rest.view(), rest.geometry())?;
        work(&Index::new(rest.view(), &fit, &rows)?)
    }

    fn answer(
        &self,
        index: &Index,
        calibration: &Calibration,
        round: &Round,
        replies: &mut Vec<(usize, Reply)>,
    ) -> Result<()> {
        for (&at, found) in round.probes.iter().zip(index.contenders(&graphs(self.probes, round))?)
        {
            let Asked { ref graph, label, dropped, origin, damage } = self.probes[at];
            let judgement =
                calibration.judge_contenders(index, graph, found, dropped, self.rate)?;
            let (first, is_stranger) = (found.first, label.is_none());
            let is_correct = label == Some(index.view().labels[first.index]);
            replies.push((at, Reply { origin, damage, is_stranger, first, is_correct, judgement }));
        }
        Ok(())
    }
}

/// The first match of each probe under a method that gives no verdict.
pub(super) fn first_matches(
    matcher: Matcher,
    view: View,
    probes: &[Asked],
    folds: &[Fold],
) -> Result<Vec<usize>> {
    let mut firsts = Vec::new();
    for round in folds.iter().flatten() {
        let labels = &without(view.labels, std::slice::from_ref(round));
        let found = matcher.first_matches(View { labels, ..view }, &graphs(probes, round))?;
        firsts.extend(round.probes.iter().copied().zip(found));
    }
    Ok(in_order(firsts))
}

/// One calibration for all the `rounds`, on the graphs that none takes out, if the geometry learns
/// nothing and they are many.
fn shared_calibration(whole: &Index, rounds: &[Round]) -> Result<Option<Calibration>> {
    let labels = without(whole.view().labels, rounds);
    let left = View { labels: &labels, ..whole.view() }.visible().count();
    if whole.geometry().learns() || left < ENOUGH_TO_SHARE.max(whole.count() / 3) {
        return Ok(None);
    }
    Calibration::new(&whole.with_labels(&labels)?).map(Some)
}

fn fit(view: View, geometry: Geometry) -> Result<(Fit, Rows)> {
    let fit = Fit::new(view, geometry)?;
    Rows::new(view, &fit).map(|rows| (fit, rows))
}

fn graphs<'a>(probes: &'a [Asked], round: &Round) -> Vec<&'a Laplacian> {
    round.probes.iter().map(|&at| &*probes[at].graph).collect()
}

fn in_order<T>(mut numbered: Vec<(usize, T)>) -> Vec<T> {
    numbered.sort_by_key(|item| item.0);
    numbered.into_iter().map(|item| item.1).collect()
}
