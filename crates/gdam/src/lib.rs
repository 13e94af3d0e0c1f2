//! An associative memory for graphs: from files to answers, on the path that the `gdam` command
//! and the Python package take.
//!
//! ```
//! use gdam::{Geometry, Inputs, Job, Memory, Verdict};
//!
//! # let flights = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/nycflights13/flights.csv.gz");
//! let columns = [("by", "carrier"), ("source", "origin"), ("target", "dest")];
//! let spring = Inputs::paths([flights]).with(columns)?.with([("where", "month<=6")])?;
//! let june = Inputs::paths([flights]).with([("where", "month=6"), ("where", "carrier=UA")])?;
//!
//! let job = Job::default();
//! let mut memory = Memory::new(Geometry::default());
//! memory.add(spring, &Default::default(), &job)?;
//! let answers = memory.fit(&job)?.recall(june, &Default::default(), &Default::default(), &job)?;
//! assert_eq!((&*answers[0].matches[0].id, answers[0].judgement.verdict), ("UA", Verdict::Match));
//! # Ok::<(), gdam::Error>(())
//! ```
//!
//! | Type | Is |
//! |---|---|
//! | [`Inputs`] | Files or arrays, and how to read them |
//! | [`Memory`] | Named graphs, in memory or in a store file, and the changes to them |
//! | [`Fitted`] | A memory at one moment, ready to answer. Later changes do not reach it |
//! | [`Queries`] | Graphs aligned with one `Fitted`, which they keep |
//! | [`Job`] | The progress of a call, a way to cancel it, and its notes |

mod answer;
mod edit;
mod error;
mod evaluation;
mod fitted;
mod guarantee;
mod inputs;
mod inspection;
mod job;
mod memory;
mod naming;
mod output;
mod queries;
mod report;
mod selection;

pub use answer::{Answer, AnswerOptions, Candidate};
pub use edit::AddOptions;
pub use error::{Error, Result};
pub use evaluation::*;
pub use fitted::Fitted;
pub use gdam_core::{FalseAccept, Geometry, Judgement, Laplacian, Outcome, Verdict};
pub use gdam_io::{Entry, Message, NamedGraph, ReadOptions, Remedy};
pub use gdam_store::Snapshot;
pub use guarantee::Guarantee;
pub use inputs::{Input, Inputs, Maker};
pub use inspection::*;
pub use job::Job;
pub use memory::Memory;
pub use output::Output;
pub use queries::{Alignment, Queries, Seen};
pub use report::*;

/// `1 graph`, `2 graphs`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
