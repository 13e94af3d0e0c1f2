//! One kind of features as it is kept in the rows: whitened, and rounded twice.
//!
//! Its part of a row holds the scan's bytes, a gain for each [`Metric`], then the high bytes of
//! the whitened unit vector and, unless the space is coarse, its low bytes.

use serde::{Deserialize, Serialize};

use super::labels::Groups;
use super::numbers::{Matrix, sum_over, update};
use super::sample::Sample;
use super::whitening::{Metric, Whitening};
use crate::scan::Scan;
use crate::{Laplacian, Result, Rows};

const GAIN_BYTES: usize = 16;

#[derive(Serialize, Deserialize)]
pub(super) struct Space {
    pub whitening: Whitening,
    pub is_coarse: bool,
}

/// A [`Space`], and where it lies in a row.
pub(super) struct Layout<'a> {
    pub whitening: &'a Whitening,
    pub scan: Scan,
    start: usize,
    gains: usize,
    pub end: usize,
}

/// A stored graph's whitened vector, at any scale.
#[derive(Clone, Copy)]
pub(super) struct Vector<'a> {
    high: &'a [u8],
    low: &'a [u8],
}

impl Space {
    /// For features of which the sample has these `vectors`, and any other graph those `of` it.
    pub fn fit(
        sample: &Sample,
        vectors: Vec<Vec<f32>>,
        of: impl Fn(&Laplacian) -> Vec<f32> + Sync,
    ) -> Result<Self> {
        let (view, width) = (sample.view, vectors[0].len());
        let stack = |vectors: Vec<Vec<f32>>| Matrix::from_rows(width, &vectors);
        let (mut vectors, mut labels) = (stack(vectors), sample.labels());
        let groups = Groups::new(view.labels);
        let mut whitening = Whitening::fit(&vectors, !groups.is_empty(), view.progress)?;
        if !groups.is_empty() {
            // A sample drawn by label would let labels into the blind metric, so this is another.
            if sample.is_partial {
                let repeats = sample.of_repeats(&groups);
                (vectors, labels) = (stack(repeats.map(of)?), repeats.labels());
            }
            let repeats: usize = groups.iter().map(|members| members.len() - 1).sum();
            let distinct = 1.0 - repeats as f32 / view.visible().count() as f32;
            whitening.learn_labels(&vectors, &Groups::new(&labels), distinct, view.progress)?;
        }
        Ok(Self { whitening, is_coarse: false })
    }

    pub fn at(&self, start: usize) -> Layout<'_> {
        let width = self.whitening.width();
        let scan = Scan::new(width).at(start);
        let gains = start + scan.row_bytes();
        let values = if self.is_coarse { width } else { 2 * width };
        let end = gains + GAIN_BYTES + values;
        Layout { whitening: &self.whitening, scan, start, gains, end }
    }
}

impl Layout<'_> {
    /// What the scan and [`Vector::times`] multiply rows by, for each of `features`.
    pub fn probes(&self, features: &[&[f32]], metric: Metric) -> Matrix {
        let vectors = Matrix::from_rows(self.whitening.width(), features);
        let coordinates = self.whitening.coordinates(&vectors);
        self.whitening.whiten(vectors, &coordinates, metric)
    }

    pub fn write(&self, features: &[Vec<f32>], rows: &mut [&mut [u8]]) {
        let (whitening, width) = (self.whitening, self.whitening.width());
        let vectors = Matrix::from_rows(width, features);
        let coordinates = whitening.coordinates(&vectors);
        let labelled = (whitening.knows_labels())
            .then(|| whitening.whiten(vectors.clone(), &coordinates, Metric::Labelled));
        let blind = whitening.whiten(vectors, &coordinates, Metric::Blind);
        for (at, row) in rows.iter_mut().enumerate() {
            let (high, low) = row[self.gains + GAIN_BYTES..self.end].split_at_mut(width);
            round(blind.row(at), high, low);
            let vector = self.vector(row);
            // With these a graph's cosine with itself is 1, whatever was lost in rounding.
            let gains = [&blind, labelled.as_ref().unwrap_or(&blind)].map(|probes| {
                let own = vector.times(probes.row(at));
                if own > 1e-6 { own.recip() } else { 0.0 }
            });
            let values = vector.values();
            self.scan.write(&values, &mut row[self.start..self.gains]);
            row[self.gains..][..8].copy_from_slice(gains.map(f32::to_le_bytes).as_flattened());
        }
    }

    /// What turns the product of a probe and each row into their cosine.
    pub fn gains(&self, rows: &Rows, metric: Metric) -> Vec<f32> {
        let all = rows.runs().flat_map(|(_, run)| run.chunks_exact(rows.width()));
        all.map(|row| self.gain(row, metric)).collect()
    }

    pub fn gain(&self, row: &[u8], metric: Metric) -> f32 {
        f32::from_le_bytes(row[self.gains..].as_chunks().0[metric as usize])
    }

    pub fn vector<'r>(&self, row: &'r [u8]) -> Vector<'r> {
        let (high, low) = row[self.gains + GAIN_BYTES..self.end].split_at(self.whitening.width());
        Vector { high, low }
    }
}

impl Vector<'_> {
    pub fn times(self, probe: &[f32]) -> f32 {
        let part = |bytes: &[u8]| sum_over(probe, bytes, |value, byte| value * signed(byte));
        part(self.high) + if self.low.is_empty() { 0.0 } else { part(self.low) / LOW_STEPS }
    }

    pub fn values(self) -> Vec<f32> {
        let mut values = vec![0.0; self.high.len()];
        update(&mut values, self.high, |_, byte| signed(byte));
        update(&mut values, self.low, |value, byte| value + signed(byte) / LOW_STEPS);
        values
    }

    /// The share of its squared length that lies where `seen` is 1.
    pub fn share_on(self, seen: &[f32]) -> f32 {
        let whole = sum_over(self.high, self.high, |byte, _| signed(byte).powi(2));
        sum_over(seen, self.high, |seen, byte| seen * signed(byte).powi(2)) / whole.max(1.0)
    }
}

/// The steps of a low byte in one step of a high byte.
const LOW_STEPS: f32 = 254.0;

#[inline(always)]
fn signed(byte: u8) -> f32 {
    f32::from(byte as i8)
}

fn round(values: &[f32], high: &mut [u8], low: &mut [u8]) {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let largest =
        values.iter().map(|value| value.abs().to_bits()).max().map_or(0.0, f32::from_bits);
    let scale = 127.0 / largest.max(1e-30);
    update(high, values, move |_, value| (value * scale + ROUNDER).to_bits() as u8);
    update(low, values, move |_, value| {
        let rest = value * scale - ((value * scale + ROUNDER) - ROUNDER);
        (rest * LOW_STEPS + ROUNDER).to_bits() as u8
    });
}
