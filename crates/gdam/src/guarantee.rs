//! What the operator norm between a query and its first match bounds.

use std::fmt;

use gdam_core::Kind;
use gdam_plot::number;
use serde::ser::{Serialize, SerializeMap, Serializer};

/// The paper's guarantee: by Weyl's inequality no eigenvalue of the query's Laplacian is further
/// than the `operator_norm` from the first match's. `Display` puts that into words.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Guarantee {
    /// ‖L_q − L‖op, with what it may be off by if it did not converge.
    pub operator_norm: f64,
    /// Whether both graphs were first scaled to a mean degree of 1.
    pub is_scaled: bool,
    /// Whether it covers only the nodes that both have seen.
    pub is_partial: bool,
    /// With a negative weight diffusion can grow, and is not bounded.
    pub kind: Kind,
}

impl fmt::Display for Guarantee {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let conditions = [
            (self.is_partial, "on the seen nodes, "),
            (self.kind.directed, "with senders and receivers as separate nodes, "),
            (self.is_scaled, "with both scaled to a mean degree of 1, "),
        ];
        conditions.iter().filter(|part| part.0).try_for_each(|part| formatter.write_str(part.1))?;
        let bound = number(rounded_up(self.operator_norm));
        write!(
            formatter,
            "each Laplacian eigenvalue of the query is within {bound} of the first match's"
        )?;
        if !self.kind.signed {
            write!(formatter, ", and diffusion for a time t differs by at most {bound} t")?;
        }
        Ok(())
    }
}

/// As the number `operator_norm` and the sentence `guarantee`.
impl Serialize for Guarantee {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(Some(2))?;
        fields.serialize_entry("operator_norm", &self.operator_norm)?;
        fields.serialize_entry("guarantee", &self.to_string())?;
        fields.end()
    }
}

/// To two digits, so that a printed bound is still a bound.
fn rounded_up(value: f64) -> f64 {
    let step = 10_f64.powf(value.log10().floor() - 1.0);
    if step.is_normal() { (value / step).ceil() * step } else { value }
}
