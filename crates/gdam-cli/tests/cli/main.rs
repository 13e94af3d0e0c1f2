//! Tests that run the real binary.

mod editing;
mod jobs;
mod names;
mod recalling;
mod sandbox;
mod writers;
