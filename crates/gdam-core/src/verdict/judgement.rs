//! A verdict, and the facts behind it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::FalseAccept;

/// What a recall says about the label of its first match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The query is of that label: its p-value is within the false-accept rate.
    Match,
    /// The query is near that label, but a stranger could look as convincing.
    Ambiguous,
    /// The query is not near any label.
    Unknown,
}

impl Verdict {
    /// `match`, `ambiguous` or `unknown`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Ambiguous => "ambiguous",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A verdict with its grounds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// It is a match exactly if `p_value` is at most the false-accept rate.
    pub verdict: Verdict,
    /// How often a graph whose label is not stored would look this convincing, from 1e-6 to 1.
    pub p_value: f64,
    /// Why.
    pub reason: Reason,
}

/// The facts behind a verdict. It is displayed, and serialised, as one line of plain words.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Reason {
    /// What decided.
    pub ground: Ground,
    /// The share of the query's weight that was dropped with nodes that the store lacks.
    pub dropped: f64,
    /// Set if the p-value is an estimate that the store has too few labels to confirm.
    pub too_small: Option<TooSmall>,
}

impl Reason {
    /// Whether it adds nothing to the verdict: a match of a query that lost nothing.
    pub fn is_plain(&self) -> bool {
        self.ground.verdict() == Verdict::Match && self.dropped == 0.0
    }

    /// The reason without [`too_small`](Self::too_small), which need be said only once.
    pub fn brief(self) -> Self {
        Self { too_small: None, ..self }
    }

    /// For a row of a table: the [`brief`](Self::brief) reason, without the grounds of a match.
    pub fn remark(self) -> String {
        let ground = (self.ground.verdict() != Verdict::Match).then(|| self.ground.to_string());
        [ground, self.loss()].into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    fn loss(self) -> Option<String> {
        let percent = match 100.0 * self.dropped {
            ..=0.0 => return None,
            ..0.05 => "under 0.1".into(),
            percent @ ..99.95 => format!("{percent:.1}"),
            _ => "over 99.9".into(),
        };
        Some(format!("lost {percent}% of its weight with unknown nodes"))
    }
}

/// What decided a verdict. `distance` is that of the first match, and `rival` that of the nearest
/// graph of another label, if there is one.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are explained once, above")]
pub enum Ground {
    /// The query is a stored graph, which no other label has.
    Copy,
    /// Few strangers lead their rival by as much.
    Leads { distance: f64, rival: Option<f64> },
    /// The query is near, but too many strangers lead by as much.
    ShortLead { distance: f64, rival: Option<f64> },
    /// The query is not within `reach`, which strangers seldom are.
    Far { distance: f64, reach: f64 },
    /// The graphs of the nearest label lie within `spread` of each other, and the query far beyond.
    OutsideSpread { distance: f64, spread: f64 },
    /// Most of the query was dropped, and the rest does not make up for it.
    MostlyDropped,
    /// The query has no edges, and no stored graph is as empty.
    NoEdges,
}

impl Ground {
    pub(super) fn verdict(self) -> Verdict {
        match self {
            Self::Copy | Self::Leads { .. } => Verdict::Match,
            Self::ShortLead { .. } => Verdict::Ambiguous,
            _ => Verdict::Unknown,
        }
    }
}

/// A store with too few labels to confirm a false-accept rate.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TooSmall {
    /// The rate.
    pub rate: FalseAccept,
    /// The labels that the calibration could take out as strangers.
    pub labels: usize,
    /// The labels that the rate takes.
    pub needed: usize,
}

impl fmt::Display for TooSmall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { rate, labels, needed } = self;
        write!(
            formatter,
            "the store is too small to confirm a rate of {rate}, which takes {needed} labels to \
             calibrate on, not {labels}, so p-values are cautious estimates"
        )
    }
}

impl fmt::Display for Ground {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = match *self {
            Self::Copy => "it equals a stored graph".into(),
            Self::Leads { distance, rival: Some(rival) } => format!(
                "at {} it leads the next label, at {}, as few strangers do",
                figure(distance),
                figure(rival)
            ),
            Self::Leads { distance, rival: None } => {
                format!("at {} it is nearer than strangers come", figure(distance))
            }
            Self::ShortLead { distance, rival: Some(rival) } => format!(
                "near at {}, but with the next label at {} a stranger could do as well",
                figure(distance),
                figure(rival)
            ),
            Self::ShortLead { distance, rival: None } => {
                format!("near the only label, at {}, but a stranger could be too", figure(distance))
            }
            Self::Far { distance, reach } => format!(
                "at {} it is not near any label, which would be within {}",
                figure(distance),
                figure(reach)
            ),
            Self::OutsideSpread { distance, spread } => format!(
                "at {} it is far outside the nearest label's own spread of {}",
                figure(distance),
                figure(spread)
            ),
            Self::MostlyDropped => "too little of it is left to tell".into(),
            Self::NoEdges => "the query has no edges".into(),
        };
        formatter.write_str(&text)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.ground {
            Ground::Copy if self.dropped > 0.0 => {
                write!(formatter, "what is left is a stored graph")?
            }
            ground => ground.fmt(formatter)?,
        }
        let mut caveats =
            self.loss().into_iter().chain(self.too_small.map(|small| small.to_string()));
        caveats.try_for_each(|caveat| write!(formatter, "; {caveat}"))
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// To four significant digits, as distances are printed.
fn figure(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}
