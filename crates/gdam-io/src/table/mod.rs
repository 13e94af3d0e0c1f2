//! Text tables as people save them.

mod cell;
mod columns;
mod number;
mod rows;
mod sheet;

pub use self::cell::csv_cell;
pub(crate) use self::cell::unguarded;
pub use self::columns::{Record, read_columns};
pub(crate) use self::number::{Numbers, is_missing, is_number, is_text, rough_value};
pub(crate) use self::rows::{Row, Rows};
pub(crate) use self::sheet::{Sheet, counts_up, find_column, folded, is_index, same_name};
