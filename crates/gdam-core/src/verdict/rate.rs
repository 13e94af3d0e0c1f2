//! The error rate that the user chooses.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// No p-value is smaller: a store cannot tell how rare anything rarer is.
pub(super) const LEAST_P_VALUE: f64 = 1e-6;

const WHAT: &str = "the false-accept rate";
const REQUIREMENT: &str = "a share from 0.000001 to below 1, such as 0.02 for 2%";

/// The share of strangers that may be taken for a [`Match`](crate::Verdict::Match). By default 0.02.
///
/// A stranger is a graph of the same kind as the stored ones, whose label is not stored.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct FalseAccept(f64);

impl FalseAccept {
    /// Fails unless `rate` is at least 1e-6 and below 1.
    pub fn new(rate: f64) -> Result<Self> {
        if (LEAST_P_VALUE..1.0).contains(&rate) {
            Ok(Self(rate))
        } else {
            Err(Error::InvalidValue { what: WHAT, value: rate, requirement: REQUIREMENT })
        }
    }

    /// The share.
    pub fn get(self) -> f64 {
        self.0
    }

    /// With this many strangers, a new one outdoes them all no more often than the rate.
    pub(super) fn strangers_needed(self) -> usize {
        self.0.recip().ceil() as usize - 1
    }
}

impl Default for FalseAccept {
    fn default() -> Self {
        Self(0.02)
    }
}

impl TryFrom<f64> for FalseAccept {
    type Error = Error;

    fn try_from(rate: f64) -> Result<Self> {
        Self::new(rate)
    }
}

impl FromStr for FalseAccept {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text.parse().unwrap_or(f64::NAN))
    }
}

impl fmt::Display for FalseAccept {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
