//! A store holds what a plain list would, and neither damage nor rivals make it lose anything.

mod damage;
mod editing;
mod format_1;
mod fuzz;
mod model;
mod samples;
mod saving;
mod writers;
