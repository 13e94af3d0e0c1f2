//! The distances between stored graphs, from their rows. Labels have no say in them.

use rayon::prelude::*;

use super::query::{RESOLUTION, closeness};
use crate::Result;
use crate::geometry::Stored;
use crate::geometry::whitened::numbers::{Matrix, normalise};
use crate::geometry::whitened::space::Layout;

/// One task multiplies this many graphs by those before them.
const STRIP: usize = 64;

/// The square table for the `chosen` graphs, by rows.
pub fn pairwise(layout: &Layout, stored: Stored, chosen: &[usize]) -> Result<Vec<f64>> {
    let (count, view) = (chosen.len(), stored.view);
    let units = |graphs: &[usize]| {
        let vector = |&index: &usize| layout.vector(stored.rows.row(index)).values();
        let vectors: Vec<_> = graphs.iter().map(vector).collect();
        let mut units = Matrix::from_rows(layout.whitening.width(), &vectors);
        units.rows_mut().for_each(normalise);
        units
    };
    let distance = |i: usize, j: usize, cosine: f32| -> Result<f64> {
        let distance = f64::from(2.0 * (1.0 - cosine).max(RESOLUTION)).sqrt();
        if i != j && 1.0 - cosine > RESOLUTION {
            return Ok(distance);
        }
        Ok(distance * closeness(view.graph(i)?.shape_distance(&*view.graph(j)?)?))
    };
    let mut table = vec![0.0; count * count];
    let strips = table.par_chunks_mut(STRIP * count.max(1)).zip(chosen.par_chunks(STRIP));
    strips.enumerate().with_max_len(1).try_for_each(|(strip, (rows, own))| -> Result<()> {
        let columns = units(own).transposed(0..own.len());
        for (number, others) in chosen.chunks(STRIP).enumerate().take(strip + 1) {
            view.progress.check()?;
            for (j, cosines) in units(others).times(&columns).rows().enumerate() {
                for (i, &cosine) in cosines.iter().enumerate() {
                    rows[i * count + number * STRIP + j] = distance(own[i], others[j], cosine)?;
                }
            }
        }
        Ok(())
    })?;
    for i in 0..count {
        (0..i).for_each(|j| table[j * count + i] = table[i * count + j]);
    }
    Ok(table)
}
