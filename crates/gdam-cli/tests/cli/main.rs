//! Tests that run the real binary.

mod editing;
mod evaluating;
mod jobs;
mod names;
mod recalling;
mod sandbox;
mod writers;
