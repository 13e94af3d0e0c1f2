//! The loops of every kernel. A tile is as many sums as the registers hold.

use std::array::from_fn;
use std::ops::Range;

use pulp::bytemuck::{Zeroable, cast_slice, pod_read_unaligned};

use super::Instructions;
use crate::scan::Piece;
use crate::scan::batch::Panel;
use crate::simd::prefetch_line;

/// Codes are taken this many at a time: that part of a panel stays in the second-level cache, and
/// its sums fit in an `i32`.
const DEPTH: usize = 4096;

/// One query reads this many rows side by side.
const STREAMS: usize = 4;

/// It asks for them at least this far ahead.
const AHEAD_BYTES: usize = 2048;

/// A panel of several queries is `VECTORS` wide, and meets `ROWS` rows at a time.
#[inline(always)]
pub(super) fn multiply<I: Instructions, const ROWS: usize, const VECTORS: usize>(
    instructions: I,
    panel: &Panel,
    rows: Piece,
    sums: &mut [i64],
) {
    let lanes = panel.lanes();
    for sums in sums.chunks_exact_mut(lanes) {
        sums.iter_mut().zip(&panel.totals).for_each(|(sum, total)| *sum = -I::BIAS * total);
    }
    if lanes == 1 {
        return one_query(instructions, cast_slice(&panel.codes), rows, sums);
    }
    assert_eq!(4 * lanes, VECTORS * size_of::<I::Vector>());
    for (part, codes) in panel.codes.chunks(DEPTH * lanes).enumerate() {
        let queries = cast_slice::<_, I::Vector>(codes).as_chunks::<VECTORS>().0;
        let range = part * DEPTH..part * DEPTH + 4 * queries.len();
        for (tile, sums) in sums.chunks_mut(ROWS * lanes).enumerate() {
            let own = codes_of::<ROWS>(rows, |row| tile * ROWS + row, &range);
            let next = codes_of::<ROWS>(rows, |row| (tile + 1) * ROWS + row, &range);
            let found = many_queries(instructions, queries, own, next);
            for (sum, &part) in sums.iter_mut().zip(cast_slice::<_, i32>(found.as_flattened())) {
                *sum += i64::from(part);
            }
        }
    }
}

/// Past the end, the last row stands in.
#[inline(always)]
fn codes_of<'a, const ROWS: usize>(
    rows: Piece<'a>,
    number: impl Fn(usize) -> usize,
    range: &Range<usize>,
) -> [&'a [u8]; ROWS] {
    from_fn(|row| &rows.row(number(row).min(rows.count - 1))[range.clone()])
}

/// Each lane is a query, and four codes of a row go to all lanes.
#[inline(always)]
fn many_queries<I: Instructions, const ROWS: usize, const VECTORS: usize>(
    instructions: I,
    queries: &[[I::Vector; VECTORS]],
    rows: [&[u8]; ROWS],
    next: [&[u8]; ROWS],
) -> [[I::Vector; VECTORS]; ROWS] {
    let mut sums = [[I::Vector::zeroed(); VECTORS]; ROWS];
    for (line, queries) in queries.as_chunks::<16>().0.iter().enumerate() {
        let mut words = [&[[0; 4]; 16]; ROWS];
        for row in 0..ROWS {
            words[row] = &rows[row].as_chunks::<4>().0.as_chunks::<16>().0[line];
            prefetch_line(&next[row][64 * line]);
        }
        for (word, queries) in queries.iter().enumerate() {
            for row in 0..ROWS {
                let codes = instructions.splat(i32::from_ne_bytes(words[row][word]));
                for vector in 0..VECTORS {
                    let sum = &mut sums[row][vector];
                    *sum = instructions.add_products(*sum, queries[vector], codes);
                }
            }
        }
    }
    sums
}

/// The lanes run along the query. Rows far apart make long streams, which memory serves best.
#[inline(always)]
fn one_query<I: Instructions>(instructions: I, query: &[I::Vector], rows: Piece, sums: &mut [i64]) {
    let (bytes, apart) = (size_of::<I::Vector>(), rows.count.div_ceil(STREAMS));
    let ahead = AHEAD_BYTES.div_ceil(bytes * query.len());
    for first in 0..apart {
        for (part, query) in query.chunks(DEPTH / bytes).enumerate() {
            let range = part * DEPTH..part * DEPTH + size_of_val(query);
            let streams = codes_of::<STREAMS>(rows, |stream| first + stream * apart, &range);
            let next = codes_of::<STREAMS>(rows, |stream| first + ahead + stream * apart, &range);
            let mut found = [I::Vector::zeroed(); STREAMS];
            for (place, &query) in query.iter().enumerate() {
                for stream in 0..STREAMS {
                    prefetch_line(&next[stream][place * bytes]);
                    let codes = pod_read_unaligned(&streams[stream][place * bytes..][..bytes]);
                    found[stream] = instructions.add_products(found[stream], query, codes);
                }
            }
            for (stream, found) in found.into_iter().enumerate() {
                if let Some(sum) = sums.get_mut(first + stream * apart) {
                    *sum += i64::from(cast_slice::<_, i32>(&[found]).iter().sum::<i32>());
                }
            }
        }
    }
}
