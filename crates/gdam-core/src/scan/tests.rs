use proptest::prelude::*;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::batch::Panel;
use super::*;
use crate::testing::{Draw, cases};

/// Gaussian, sparse and heavy-tailed, constant, one spike, or zero.
fn vector(draw: &mut Draw, values: usize, kind: usize) -> Vec<f32> {
    let spike = draw.0.random_range(0..values.max(1));
    let value = |place| {
        let gaussian: f32 = draw.0.sample(StandardNormal);
        match kind % 5 {
            0 => gaussian,
            1 => f32::from(draw.0.random_bool(0.15)) * gaussian * gaussian,
            2 => 0.3,
            3 => f32::from(place == spike),
            _ => 0.0,
        }
    };
    (0..values).map(value).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// Each query's products and errors, from rows in two runs and between other bytes.
fn scanned(kernel: Kernel, stored: &[Vec<f32>], queries: &[Vec<f32>]) -> Vec<Vec<(f32, f32)>> {
    let scan = Scan { kernel, ..Scan::new(queries[0].len()).at(3) };
    let stride = scan.row_bytes() + 5;
    let mut bytes = vec![0xa5; stored.len() * stride];
    for (vector, row) in stored.iter().zip(bytes.chunks_mut(stride)) {
        scan.write(vector, &mut row[3..][..scan.row_bytes()]);
    }
    let runs: [&[u8]; 2] = bytes.split_at(stored.len() / 3 * stride).into();
    let mut sinks = vec![Vec::new(); queries.len()];
    let keep = |sink: &mut Vec<_>, block: Block| {
        assert_eq!(block.first, sink.len());
        sink.extend(block.products.iter().copied().zip(block.errors.iter().copied()));
    };
    scan.products(&runs, stride, queries, &mut sinks, &Progress::default(), keep).unwrap();
    assert!(sinks.iter().all(|sink| sink.len() == stored.len()));
    sinks
}

fn assert_kernels_are_exact(rows: &[Vec<i8>], queries: &[Vec<i8>]) {
    let bytes: Vec<u8> = rows.iter().flatten().map(|&code| code as u8 ^ 0x80).collect();
    let piece = Piece { first: 0, count: rows.len(), bytes: &bytes, stride: rows[0].len() };
    for kernel in Kernel::available() {
        for lanes in [1, kernel.lanes()] {
            let queries = &queries[..lanes.min(queries.len())];
            let codes: Vec<&[u8]> = queries.iter().map(|q| pulp::bytemuck::cast_slice(q)).collect();
            let mut sums = Vec::new();
            kernel.multiply(&Panel::new(&codes, lanes), piece, &mut sums);
            for (row, sums) in rows.iter().zip(sums.chunks(lanes)) {
                for (query, &sum) in queries.iter().zip(sums) {
                    let terms = row.iter().zip(query).map(|(&a, &b)| i64::from(a) * i64::from(b));
                    assert_eq!(sum, terms.sum::<i64>(), "{kernel:?}, {lanes} lanes");
                }
            }
        }
    }
}

#[test]
fn the_largest_codes_neither_saturate_nor_overflow() {
    let extremes = [vec![127; 140_032], vec![-127; 140_032]];
    assert_kernels_are_exact(&extremes, &extremes);
}

#[test]
fn errors_are_as_wide_as_the_bound_assumes_and_stay_small_for_heavy_tails() {
    let mut draw = Draw::new(0);
    for kind in [0, 1] {
        let vectors: Vec<_> = (0..120).map(|_| vector(&mut draw, 7140, kind)).collect();
        let (stored, queries) = vectors.split_at(60);
        let mut squares = 0.0;
        for (query, found) in queries.iter().zip(scanned(Kernel::best(), stored, queries)) {
            for (row, (product, error)) in stored.iter().zip(found) {
                // Without the mix, heavy tails would make this about 0.008.
                assert!(f64::from(error) < 0.003 * (dot(query, query) * dot(row, row)).sqrt());
                squares += ((f64::from(product) - dot(query, row)) / f64::from(error)).powi(2);
            }
        }
        let deviations = (3600.0 / squares).sqrt();
        assert!((9.0..11.0).contains(&deviations), "the bound is at {deviations} deviations");
    }
}

#[test]
fn many_rows_and_queries_arrive_in_order() {
    let mut draw = Draw::new(1);
    let stored: Vec<_> = (0..30_000).map(|_| vector(&mut draw, 3, 0)).collect();
    let queries = &stored[..BATCH + 3];
    for (query, found) in queries.iter().zip(scanned(Kernel::best(), &stored, queries)) {
        for (row, (product, error)) in stored.iter().zip(found) {
            assert!((f64::from(product) - dot(query, row)).abs() <= f64::from(error));
        }
    }
}

#[test]
fn a_vector_that_is_not_finite_is_never_ruled_out() {
    let stored = [vec![1.0, f32::NAN], vec![f32::INFINITY, 0.0]];
    for (product, error) in scanned(Kernel::best(), &stored, &[vec![1.0, 2.0]]).remove(0) {
        assert!(product.is_finite() && error == f32::INFINITY);
    }
}

#[test]
fn a_cancelled_scan_stops() {
    let (scan, progress) = (Scan::new(1), Progress::default());
    let row = vec![0; scan.row_bytes()];
    progress.cancel();
    let result = scan.products(&[&row], row.len(), &[[1.0]], &mut [()], &progress, |(), _| ());
    assert!(result.is_err());
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn every_kernel_gives_the_exact_integers(seed: u64, lines in 1..80_usize, rows in 1..15_usize, queries in 1..70_usize) {
        let mut draw = Draw::new(seed);
        let mut codes = |count| -> Vec<Vec<i8>> {
            (0..count).map(|_| (0..64 * lines).map(|_| draw.0.random_range(-127..=127)).collect()).collect()
        };
        assert_kernels_are_exact(&codes(rows), &codes(queries));
    }

    #[test]
    fn every_kernel_gives_the_same_products_within_their_bounds(
        seed: u64, values in 0..600_usize, rows in 0..40_usize, queries in 1..90_usize,
    ) {
        let mut draw = Draw::new(seed);
        let mut any = |kind| -> Vec<f32> {
            let magnitude = [1.0, 1.0, 1e-12, 1e-30, 1e12][draw.0.random_range(0..5)];
            vector(&mut draw, values, kind).iter().map(|value| value * magnitude).collect()
        };
        let vectors: Vec<_> = (0..rows.max(queries)).map(&mut any).collect();
        let (stored, queries) = (&vectors[..rows], &vectors[..queries]);
        let found = scanned(Kernel::best(), stored, queries);
        for (query, found) in queries.iter().zip(&found) {
            for (row, &(product, error)) in stored.iter().zip(found) {
                prop_assert!((f64::from(product) - dot(query, row)).abs() <= f64::from(error));
            }
        }
        for kernel in Kernel::available() {
            prop_assert_eq!(&scanned(kernel, stored, queries), &found);
        }
    }
}
