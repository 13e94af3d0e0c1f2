//! A matrix that sparse rows are multiplied by.
//!
//! Each entry of a product is summed in the order of the row's terms. A library's matrix product
//! picks its kernel by shape, so its low bits would depend on the size of the batch.

use aligned_vec::{AVec, avec};
use pulp::{Arch, Simd, WithSimd};

/// `(row of the table, coefficient)`.
pub(super) type Terms = Vec<(u32, f64)>;

/// The columns in a panel. Their sums stay in registers, and the panel in cache for a whole batch.
const WIDTH: usize = 32;

/// A row with a value in at least one column out of this many is stored in full.
const FULL_FROM: usize = 16;

/// This many dense rows share each value that is loaded from a panel.
const TOGETHER: usize = 4;

pub(super) struct Table {
    columns: usize,
    rows: Vec<Row>,
    full_rows: usize,
    /// The full rows' first `WIDTH` columns, then their next `WIDTH`, and so on.
    panels: AVec<f64>,
    /// The other rows' `(column, value)`.
    entries: Terms,
}

#[derive(Clone, Copy)]
enum Row {
    Full(u32),
    Sparse { start: usize, length: u32 },
}

impl Table {
    /// The matrix with these sparse columns.
    pub fn from_sparse(row_count: usize, columns: &[Terms]) -> Self {
        let mut counts = vec![0; row_count];
        columns.iter().flatten().for_each(|&(row, _)| counts[row as usize] += 1);
        let mut table = Self::with_counts(&counts, columns.len());
        for (column, terms) in columns.iter().enumerate() {
            terms.iter().for_each(|&(row, value)| table.insert(row as usize, column, value));
        }
        table
    }

    /// The matrix with these full rows, of which there must be at least one.
    pub fn from_rows<'a>(columns: usize, rows: impl ExactSizeIterator<Item = &'a [f64]>) -> Self {
        let count = rows.len();
        let mut table = Self::with_counts(&vec![columns.max(WIDTH); count], columns);
        for (row, values) in rows.enumerate() {
            for (panel, line) in values.chunks(WIDTH).enumerate() {
                table.panels[(panel * count + row) * WIDTH..][..line.len()].copy_from_slice(line);
            }
        }
        table
    }

    fn with_counts(counts: &[usize], columns: usize) -> Self {
        let (mut full_rows, mut entries) = (0, 0);
        let place = |&count: &usize| {
            if count * FULL_FROM >= columns.max(WIDTH) {
                full_rows += 1;
                Row::Full(full_rows as u32 - 1)
            } else {
                entries += count;
                Row::Sparse { start: entries - count, length: 0 }
            }
        };
        let rows = counts.iter().map(place).collect();
        let panels = avec![0.0; full_rows * columns.next_multiple_of(WIDTH)];
        Self { columns, rows, full_rows, panels, entries: vec![(0, 0.0); entries] }
    }

    fn insert(&mut self, row: usize, column: usize, value: f64) {
        match &mut self.rows[row] {
            Row::Full(place) => {
                let line = column / WIDTH * self.full_rows + *place as usize;
                self.panels[line * WIDTH + column % WIDTH] = value;
            }
            Row::Sparse { start, length } => {
                self.entries[*start + *length as usize] = (column as u32, value);
                *length += 1;
            }
        }
    }

    /// Σ coefficient · row, for each list of terms.
    pub fn combine(&self, batch: &[Terms]) -> Vec<Vec<f64>> {
        self.combine_first(self.columns, batch)
    }

    /// The same, with each value of the table raised to `POWER`, which is a power of two.
    pub fn combine_powers<const POWER: i32>(&self, batch: &[Terms]) -> Vec<Vec<f64>> {
        self.sum_rows::<POWER>(self.columns, batch)
    }

    /// The same, to the bit, for [full rows](Self::from_rows) and a coefficient for each.
    pub fn combine_dense(&self, batch: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let (groups, rest) = batch.as_chunks::<TOGETHER>();
        let mut sums = Arch::new().dispatch(MultiplyDense { table: self, groups });
        sums.iter_mut().for_each(|sums| sums.truncate(self.columns));
        let terms = |row: &Vec<f64>| (0..).zip(row.iter().copied()).collect();
        sums.extend(self.combine(&rest.iter().map(terms).collect::<Vec<_>>()));
        sums
    }

    /// The first `columns` values of each result of [`combine`](Self::combine).
    pub fn combine_first(&self, columns: usize, batch: &[Terms]) -> Vec<Vec<f64>> {
        self.sum_rows::<1>(columns, batch)
    }

    fn sum_rows<const POWER: i32>(&self, columns: usize, batch: &[Terms]) -> Vec<Vec<f64>> {
        let mut work: Vec<_> =
            batch.iter().map(|terms| self.add_sparse_rows::<POWER>(terms)).collect();
        let panels = &self.panels[..self.full_rows * columns.next_multiple_of(WIDTH)];
        if self.full_rows > 0 {
            Arch::new().dispatch(AddFullRows::<POWER> {
                panels,
                rows: self.full_rows,
                work: &mut work,
            });
        }
        work.iter_mut().for_each(|(_, sums)| sums.truncate(columns));
        work.into_iter().map(|(_, sums)| sums).collect()
    }

    /// The terms that name full rows, by their place, and the sum of the others.
    fn add_sparse_rows<const POWER: i32>(&self, terms: &Terms) -> (Terms, Vec<f64>) {
        let mut sums = vec![0.0; self.columns.next_multiple_of(WIDTH)];
        let mut full = Vec::with_capacity(terms.len());
        for &(row, coefficient) in terms {
            match self.rows[row as usize] {
                Row::Full(place) => full.push((place, coefficient)),
                Row::Sparse { start, length } => {
                    for &(column, value) in &self.entries[start..][..length as usize] {
                        sums[column as usize] += coefficient * value.powi(POWER);
                    }
                }
            }
        }
        (full, sums)
    }
}

struct AddFullRows<'a, const POWER: i32> {
    panels: &'a [f64],
    rows: usize,
    work: &'a mut [(Terms, Vec<f64>)],
}

impl<const POWER: i32> WithSimd for AddFullRows<'_, POWER> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (lines, _) = self.panels.as_chunks::<WIDTH>();
        for (number, panel) in lines.chunks_exact(self.rows).enumerate() {
            for (terms, sums) in self.work.iter_mut() {
                let sums = &mut sums.as_chunks_mut::<WIDTH>().0[number];
                let mut registers = *sums;
                for &(place, coefficient) in terms.iter() {
                    let coefficient = simd.splat_f64s(coefficient);
                    let line = S::as_simd_f64s(&panel[place as usize]).0;
                    for (sum, &value) in S::as_mut_simd_f64s(&mut registers).0.iter_mut().zip(line)
                    {
                        let mut value = value;
                        for _ in 0..POWER.ilog2() {
                            value = simd.mul_f64s(value, value);
                        }
                        *sum = simd.mul_add_e_f64s(coefficient, value, *sum);
                    }
                }
                *sums = registers;
            }
        }
    }
}

struct MultiplyDense<'a> {
    table: &'a Table,
    groups: &'a [[Vec<f64>; TOGETHER]],
}

impl WithSimd for MultiplyDense<'_> {
    type Output = Vec<Vec<f64>>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Table { columns, full_rows: rows, ref panels, .. } = *self.table;
        let mut sums =
            vec![vec![0.0; columns.next_multiple_of(WIDTH)]; self.groups.len() * TOGETHER];
        let vectors = WIDTH / S::F64_LANES;
        for (number, panel) in panels.as_chunks::<WIDTH>().0.chunks_exact(rows).enumerate() {
            for (group, sums) in self.groups.iter().zip(sums.chunks_exact_mut(TOGETHER)) {
                let group = group.each_ref().map(|coefficients| &coefficients[..panel.len()]);
                // Two vectors at a time fit the registers of every instruction set.
                for first in (0..vectors).step_by(2) {
                    let mut registers = [[simd.splat_f64s(0.0); 2]; TOGETHER];
                    for (row, line) in panel.iter().enumerate() {
                        let line = &S::as_simd_f64s(line).0[first..][..2];
                        for (pair, coefficients) in registers.iter_mut().zip(group) {
                            let coefficient = simd.splat_f64s(coefficients[row]);
                            pair[0] = simd.mul_add_e_f64s(coefficient, line[0], pair[0]);
                            pair[1] = simd.mul_add_e_f64s(coefficient, line[1], pair[1]);
                        }
                    }
                    for (sums, pair) in sums.iter_mut().zip(registers) {
                        let sums = &mut S::as_mut_simd_f64s(sums).0[number * vectors + first..];
                        sums[..2].copy_from_slice(&pair);
                    }
                }
            }
        }
        sums
    }
}
