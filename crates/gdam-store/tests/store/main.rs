//! Tests of the store through its public interface.

mod accuracy;
mod evaluation;
mod file;
mod samples;
mod verdicts;
