//! Text tables as people save them.

mod cell;
mod columnar;
mod columns;
mod header;
mod number;
mod rows;
mod sheet;

pub use self::cell::csv_cell;
pub(crate) use self::cell::unguarded;
pub(crate) use self::columnar::{Codes, Columnar};
pub use self::columnar::{Column, Table};
#[cfg(feature = "xlsx")]
pub(crate) use self::columnar::{push_row, text_cell};
pub use self::columns::{Record, read_columns};
pub(crate) use self::header::{END_NAMES, FirstRow, is_header, only_fitting};
pub(crate) use self::number::{Numbers, is_missing, is_number, is_text, rough_value};
pub(crate) use self::rows::{Row, Rows};
pub(crate) use self::sheet::{Sheet, counts_up, find_column, folded, is_index, same_name};
