//! Tables with an edge in each row, whatever holds them.

mod columnar;
mod columns;
mod ends;
mod groups;

pub(super) use self::columns::{Columns, Heading, Weight};
pub(super) use self::groups::{JOINT, emit, no_rows, value};
