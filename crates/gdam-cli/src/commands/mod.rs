//! The subcommands: each reads its flags, calls the library and prints.

pub mod audit;
pub mod check;
pub mod compare;
pub mod complete;
pub mod convert;
pub mod distances;
pub mod edit;
pub mod eval;
pub mod export;
pub mod inspect;
pub mod list;
pub mod recall;
