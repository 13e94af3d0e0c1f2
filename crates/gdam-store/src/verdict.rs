//! Whether a recall's first match can be trusted.

use gdam_core::{Laplacian, Memory, Partial, Recall};
use serde::Serialize;

use crate::Result;

/// What a recall says about the label of its first match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The query is a graph of that label.
    Match,
    /// Another label fits about as well.
    Ambiguous,
    /// The query is like nothing stored.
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

/// A verdict with its grounds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in words.
    pub reason: String,
    /// What the distance to the first match bounds, where the geometry is an operator norm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guarantee: Option<String>,
}

/// Judges `recall`, which came from `query` through `partial` if that is given.
pub(crate) fn judge(
    _memory: &Memory,
    _partial: Option<&Partial>,
    _query: &Laplacian,
    recall: &Recall,
) -> Result<Judgement> {
    let clear = recall.rival.is_none_or(|rival| recall.matches[0].distance < 0.8 * rival.distance);
    let (verdict, reason) = if clear {
        (Verdict::Match, "much closer than any other label")
    } else {
        (Verdict::Ambiguous, "two stored graphs are about as close")
    };
    Ok(Judgement { verdict, reason: reason.into(), guarantee: None })
}
