//! Products of queries with many stored vectors, in 8 bits, each with a bound on its error.
//!
//! The bounds tell a caller which few vectors are worth measuring in full. Rows and results are
//! the same on every processor and at any thread count.

mod batch;
mod kernel;
mod rounding;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::batch::{Batch, Scanned};
use self::kernel::Kernel;
use self::rounding::{Rounding, Side, Terms};
use crate::simd::vectorised;
use crate::{Progress, Result};

/// Changes when rows that were written earlier can no longer be read.
pub(crate) const VERSION: u32 = 1;

/// This many queries share one pass over the rows.
const BATCH: usize = 256;

/// A task takes a multiple of this many rows, which every kernel's tile divides.
const TASK_ROWS: usize = 96;

/// Narrow rows are taken in tasks of about this size.
const TASK_BYTES: usize = 1 << 18;

/// About this many products are held at a time.
const HELD_PRODUCTS: usize = 1 << 19;

/// Rounds vectors of one length into rows of bytes, and scans such rows.
pub(crate) struct Scan {
    rounding: Rounding,
    offset: usize,
    kernel: Kernel,
}

/// The products of one query with consecutive rows.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    /// The number of the first row.
    pub first: usize,
    pub products: &'a [f32],
    /// The most that each product is off by. For one query and up to 10⁸ rows, the chance that any
    /// of these fails is below 1e-9. It is infinite for a vector that is not finite.
    pub errors: &'a [f32],
}

/// Consecutive rows: `stride` bytes apart, from the first one's codes on.
#[derive(Clone, Copy)]
struct Piece<'a> {
    first: usize,
    count: usize,
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Piece<'a> {
    #[inline(always)]
    fn row(&self, row: usize) -> &'a [u8] {
        &self.bytes[row * self.stride..]
    }
}

impl Scan {
    /// For vectors of this many `values`, whose lengths are below 1e15.
    pub fn new(values: usize) -> Self {
        Self { rounding: Rounding::new(values), offset: 0, kernel: Kernel::best() }
    }

    /// Makes [`products`](Self::products) look this many bytes into each row.
    pub fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub fn row_bytes(&self) -> usize {
        self.rounding.width() + Terms::BYTES
    }

    /// Fills `row`, which has [`row_bytes`](Self::row_bytes) bytes.
    pub fn write(&self, vector: &[f32], row: &mut [u8]) {
        let (codes, terms) = row.split_at_mut(self.rounding.width());
        self.rounding.round(vector, Side::Row, codes).write(terms);
    }

    /// Hands each query's sink its products with all rows, in order, a block at a time.
    ///
    /// Each of `runs` holds whole rows of `stride` bytes. Fails only if `progress` is cancelled.
    pub fn products<S: Send>(
        &self,
        runs: &[&[u8]],
        stride: usize,
        queries: &[impl AsRef<[f32]> + Sync],
        sinks: &mut [S],
        progress: &Progress,
        visit: impl Fn(&mut S, Block) + Sync,
    ) -> Result<()> {
        assert!(self.offset + self.row_bytes() <= stride && queries.len() == sinks.len());
        let task_rows = TASK_ROWS * (TASK_BYTES / TASK_ROWS / self.row_bytes()).max(1);
        let pieces = self.pieces(runs, stride, task_rows);
        let mut scanned = Vec::new();
        for (queries, sinks) in queries.chunks(BATCH).zip(sinks.chunks_mut(BATCH)) {
            let batch = Batch::new(&self.rounding, self.kernel, queries);
            let tasks = HELD_PRODUCTS / queries.len() / task_rows;
            for pieces in pieces.chunks(tasks.max(4 * rayon::current_num_threads())) {
                scanned.resize_with(scanned.len().max(pieces.len()), Scanned::default);
                let tasks = pieces.par_iter().zip(&mut scanned);
                tasks.try_for_each_init(Vec::new, |sums, (&piece, scanned)| {
                    progress.check().map(|()| batch.scan(piece, sums, scanned))
                })?;
                sinks.par_iter_mut().enumerate().for_each_init(
                    Vec::new,
                    |errors, (query, sink)| {
                        for (piece, scanned) in pieces.iter().zip(&scanned) {
                            errors.resize(piece.count, 0.0);
                            vectorised(
                                #[inline(always)]
                                || batch.errors(query, scanned, errors),
                            );
                            let products = scanned.products(query);
                            visit(sink, Block { first: piece.first, products, errors });
                        }
                    },
                );
            }
        }
        Ok(())
    }

    fn pieces<'a>(&self, runs: &[&'a [u8]], stride: usize, rows: usize) -> Vec<Piece<'a>> {
        let mut next = 0;
        let piece = |bytes: &'a [u8]| {
            let count = bytes.len() / stride;
            next += count;
            Piece { first: next - count, count, bytes: &bytes[self.offset..], stride }
        };
        runs.iter().flat_map(|run| run.chunks(rows * stride)).map(piece).collect()
    }
}
