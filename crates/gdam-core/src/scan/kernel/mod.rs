//! Exact products of 8-bit codes, for each instruction set.
//!
//! A processor supplies one operation, [`Instructions::add_products`], and the loops are shared.

#[cfg(target_arch = "aarch64")]
mod neon;
mod tiles;
#[cfg(target_arch = "x86_64")]
mod x86;

use pulp::bytemuck::{Pod, cast};

use super::Piece;
use super::batch::Panel;

/// A value of such a type shows that the processor has the instructions.
trait Instructions: Copy {
    /// Lanes of one `i32`, or of four codes.
    type Vector: Pod;

    /// What [`add_products`](Self::add_products) leaves of the 128 that is added to a row's codes.
    const BIAS: i64;

    fn splat(self, codes: i32) -> Self::Vector;

    /// Adds to each lane of `sums` the four products of that lane's codes.
    fn add_products(
        self,
        sums: Self::Vector,
        query: Self::Vector,
        row: Self::Vector,
    ) -> Self::Vector;
}

/// The loops, compiled for instructions that this processor has.
#[derive(Debug, Clone, Copy)]
pub(super) struct Kernel {
    lanes: usize,
    multiply: fn(&Panel, Piece, &mut [i64]),
}

impl Kernel {
    const PLAIN: Self = Self {
        lanes: 8,
        multiply: |panel, rows, sums| tiles::multiply::<_, 2, 2>(Plain, panel, rows, sums),
    };

    /// Slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kernels = std::iter::once(Self::PLAIN);
        #[cfg(target_arch = "x86_64")]
        let kernels = kernels.chain(x86::available());
        #[cfg(target_arch = "aarch64")]
        let kernels = kernels.chain(neon::available());
        kernels
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::PLAIN)
    }

    /// The number of queries in a panel of several.
    pub fn lanes(self) -> usize {
        self.lanes
    }

    /// Sets `sums` to the products of the rows' codes with the panel's, row by row.
    pub fn multiply(self, panel: &Panel, rows: Piece, sums: &mut Vec<i64>) {
        sums.resize(rows.count * panel.lanes(), 0);
        (self.multiply)(panel, rows, sums);
    }
}

#[derive(Clone, Copy)]
struct Plain;

impl Instructions for Plain {
    type Vector = [i32; 4];
    const BIAS: i64 = 128;

    #[inline(always)]
    fn splat(self, codes: i32) -> [i32; 4] {
        [codes; 4]
    }

    #[inline(always)]
    fn add_products(self, mut sums: [i32; 4], query: [i32; 4], row: [i32; 4]) -> [i32; 4] {
        let (query, row): ([i8; 16], [u8; 16]) = (cast(query), cast(row));
        for place in 0..16 {
            sums[place / 4] += i32::from(query[place]) * i32::from(row[place]);
        }
        sums
    }
}
