//! How large an input may be.

use crate::{Cause, Error, Result};

/// The most bytes of any input, once unpacked: 32 GiB. Arrays are read slice by slice.
pub const MAX_UNPACKED_BYTES: u64 = 32 << 30;

/// The most bytes of an input that is held in memory whole, as text is: 4 GiB.
pub const MAX_TEXT_BYTES: u64 = 4 << 30;

/// The most nodes that a file may name or declare.
pub const MAX_NODES: u64 = 10_000_000;

/// The most edges, or entries of a sparse matrix, in a file.
pub const MAX_EDGES: u64 = 500_000_000;

/// The most graphs in a file.
pub const MAX_GRAPHS: u64 = 4_000_000;

/// The most rows of a dense matrix.
pub const MAX_MATRIX_NODES: u64 = 30_000;

/// The most columns of a text table.
pub const MAX_COLUMNS: u64 = 1_000_000;

/// Returns `found` if it is within `limit`.
#[inline]
pub(crate) fn check(unit: &'static str, found: u128, limit: u64) -> Result<usize> {
    match usize::try_from(found) {
        Ok(count) if found <= u128::from(limit) => Ok(count),
        _ => Err(too_large(unit, found, limit)),
    }
}

#[cold]
fn too_large(unit: &str, found: u128, limit: u64) -> Error {
    Cause::TooLarge(format!("the limit is {limit} {unit}, but this has at least {found}")).into()
}

/// Makes room for `more` values. Where the input sets the size, a lack of memory must not abort.
#[inline]
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| out_of_memory())
}

/// `count` copies of `value`, if there is room.
pub(crate) fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    reserve(&mut values, count)?;
    values.resize(count, value);
    Ok(values)
}

#[cold]
pub(crate) fn out_of_memory() -> Error {
    Cause::TooLarge("there is not enough memory to read this".into()).into()
}
