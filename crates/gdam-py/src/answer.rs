//! Results, in the forms that Python builds its own from.

use gdam::Answer;
use gdam_io::message;
use pyo3::prelude::*;
use serde::Serialize;

use crate::graph::Graph;

/// The fields of `gdam.Result`, in order.
#[derive(IntoPyObject)]
pub struct Fields(Verdict, Vec<(String, String, f64, f64)>, Measures, Graph);

type Verdict = (String, &'static str, String, String);
type Measures = (usize, &'static str, f64, f64, f64, f64, f64);

impl From<Answer> for Fields {
    fn from(mut answer: Answer) -> Self {
        let (query, matches) =
            (std::mem::take(&mut answer.query), std::mem::take(&mut answer.matches));
        let Answer { judgement, guarantee, .. } = &answer;
        Self(
            (query, judgement.verdict.name(), judgement.reason.to_string(), guarantee.to_string()),
            matches.into_iter().map(|m| (m.id, m.label, m.distance, m.weight)).collect(),
            (
                answer.steps,
                answer.outcome.name(),
                answer.energy,
                answer.dropped_share,
                answer.distance_error,
                judgement.p_value,
                guarantee.operator_norm,
            ),
            answer.into(),
        )
    }
}

/// What the command prints under `--json`.
pub fn json(value: &impl Serialize) -> gdam::Result<String> {
    serde_json::to_string(value).map_err(|cause| message![cause.to_string()].into())
}
