//! An evaluation in sentences and tables, for a terminal or a page.

use gdam_eval::{AMOUNTS, Share};

use super::{Evaluation, Promise, QuerySource, Tally};
use crate::{Geometry, counted};

impl Evaluation {
    /// One sentence on what was asked, and how the memory's own geometry did.
    pub fn headline(&self) -> String {
        let scores = &self.scores;
        let source = match scores.source {
            QuerySource::Queries => "queries",
            QuerySource::LeaveOneOut => "graphs left out",
            QuerySource::Simulated => "damaged copies of stored graphs",
        };
        let (geometry, correct, known) = (scores.geometry, scores.correct, self.known());
        let strangers = match scores.strangers {
            0 => String::new(),
            count => format!(", besides {} whose label is not stored", counted(count, "stranger")),
        };
        format!("Under {geometry}, {correct} of {known} {source} found their label{strangers}.")
    }

    /// A header, then a row for each geometry and baseline.
    pub fn summary_rows(&self) -> Vec<[String; 7]> {
        let row = |(method, accuracy): (&str, f64)| {
            let of_verdicts = |cell: &dyn Fn(&Tally) -> Option<String>| {
                self.scores.verdicts.get(method).and_then(cell).unwrap_or_else(|| "-".into())
            };
            [
                method.into(),
                percent(accuracy),
                interval(self.scores.intervals[method]),
                of_verdicts(&|tally| share(tally.right_matches, self.known())),
                of_verdicts(&|tally| share(tally.wrong_matches, self.known())),
                of_verdicts(&|tally| share(tally.strangers_accepted, tally.strangers_tried)),
                of_verdicts(&|tally| tally.equal_error_rate.map(percent)),
            ]
        };
        let header = [
            "method",
            "accuracy",
            "95% interval",
            "right match",
            "wrong match",
            "strangers accepted",
            "equal error",
        ];
        [header.map(String::from)].into_iter().chain(self.methods().map(row)).collect()
    }

    /// A header, then the memory's own geometry at a few false-accept rates: points of its ROC.
    pub fn rate_rows(&self) -> Vec<[String; 4]> {
        let row = |rate: &Promise| {
            let is_chosen = rate.promised == self.scores.false_accept.get();
            let promised = format!("{}{}", rate.promised, if is_chosen { " (in use)" } else { "" });
            [promised, percent(rate.seen), interval(rate.interval), percent(rate.right_matches)]
        };
        let header = ["false-accept rate", "strangers accepted", "95% interval", "right match"];
        [header.map(String::from)].into_iter().chain(self.own().rates.iter().map(row)).collect()
    }

    /// A header, then the accuracy of each method at each amount of each simulated corruption.
    pub fn curve_rows(&self) -> Vec<[String; 2 + AMOUNTS.len()]> {
        let row = |names: [&str; 2], value: &dyn Fn(usize) -> String| {
            std::array::from_fn(|k| names.get(k).map_or_else(|| value(k - 2), |&name| name.into()))
        };
        let mut rows = vec![row(["accuracy under", "method"], &|k| AMOUNTS[k].to_string())];
        for curve in &self.scores.curves {
            for (method, _) in self.methods() {
                let accuracy = &curve.accuracy[method];
                rows.push(row([curve.corruption.name(), method], &|k| percent(accuracy[k])));
            }
        }
        rows
    }

    /// Names the best geometry, and says so if a baseline is more accurate still.
    pub fn advice(&self) -> String {
        let (scores, best, own) = (&self.scores, self.scores.best, self.scores.geometry);
        let accuracy = scores.geometries[best.name()];
        let in_use = if best == own { ", which the store already uses" } else { "" };
        let mut advice = format!("The best geometry for this data is {best}{in_use}.");
        if best != own && accuracy == scores.geometries[own.name()] {
            advice += &format!(" It is as accurate as {own}, with better verdicts.");
        }
        for (name, &other) in scores.baselines.iter().filter(|baseline| *baseline.1 > accuracy) {
            advice += &format!(" Plain {name} is more accurate here, at {}.", percent(other));
        }
        advice
    }

    /// Each method's name and accuracy, geometries first.
    pub(super) fn methods(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let geometries = Geometry::ALL.map(|g| (g.name(), self.scores.geometries[g.name()]));
        geometries
            .into_iter()
            .chain(self.scores.baselines.iter().map(|(&name, &share)| (name, share)))
    }

    pub(super) fn own(&self) -> &Tally {
        &self.scores.verdicts[self.scores.geometry.name()]
    }

    /// The queries whose label is stored.
    pub(super) fn known(&self) -> usize {
        self.scores.total - self.scores.strangers
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn interval([low, high]: [f64; 2]) -> String {
    format!("{:.1} to {}", 100.0 * low, percent(high))
}

fn share(count: usize, of: usize) -> Option<String> {
    (of > 0).then(|| percent(Share { count, of }.value()))
}
