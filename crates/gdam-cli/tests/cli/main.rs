//! Tests that run the real binary.

mod daily;
mod editing;
mod evaluating;
mod guides;
mod inspecting;
mod jobs;
mod kinds;
mod names;
mod recalling;
mod sandbox;
mod text;
mod writers;
