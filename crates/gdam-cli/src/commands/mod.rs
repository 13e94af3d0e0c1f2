//! The subcommands: each reads its flags, calls the library and prints.

pub mod compare;
pub mod convert;
pub mod edit;
pub mod eval;
pub mod inspect;
pub mod list;
pub mod recall;
