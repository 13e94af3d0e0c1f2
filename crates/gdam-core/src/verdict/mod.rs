//! Whether a recall's first match can be trusted.
//!
//! A Gibbs weight cannot say: it is near 1 even for a stranger. Nor can a fixed limit on distances,
//! which differ from one kind of data to the next. So the store is asked how its own graphs would
//! fare as strangers, and each query is set beside those.

mod calibration;
mod contest;
mod damage;
mod judgement;
mod rate;
mod rehearsal;
mod sample;
mod spread;
mod strangers;
mod tail;
#[cfg(test)]
mod tests;

pub use self::calibration::Calibration;
pub use self::contest::Contenders;
pub use self::judgement::{Ground, Judgement, Reason, TooSmall, Verdict};
pub use self::rate::FalseAccept;
