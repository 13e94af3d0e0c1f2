use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::symmetric_eigen;
use crate::testing::{Draw, cases};

fn random(draw: &mut Draw, height: usize, width: usize) -> Matrix {
    let mut matrix = Matrix::zeros(height, width);
    matrix.rows_mut().flatten().for_each(|value| *value = draw.0.random_range(-1.0..1.0));
    matrix
}

/// Singular if there are fewer samples than nodes, as a short recording's is.
fn covariance(draw: &mut Draw, order: usize, samples: usize) -> Matrix {
    let signals = random(draw, samples, order);
    let mut covariance = signals.transposed(0..samples).times(&signals);
    covariance.padded_mut().iter_mut().for_each(|value| *value *= 3.0 / samples as f32);
    covariance
}

fn entries(matrix: &Matrix) -> Vec<f64> {
    matrix.rows().flatten().map(|&value| value.into()).collect()
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn products_are_the_plain_sums(seed: u64, height in 0..15_usize, depth in 0..600_usize, width in 0..70_usize) {
        let mut draw = Draw::new(seed);
        let (left, right) = (random(&mut draw, height, depth), random(&mut draw, depth, width));
        let (product, columns) = (left.times(&right), right.transposed(0..depth));
        for (i, j) in (0..height).flat_map(|i| (0..width).map(move |j| (i, j))) {
            let plain: f64 = (0..depth).map(|k| f64::from(left.row(i)[k] * right.row(k)[j])).sum();
            prop_assert!((f64::from(product.row(i)[j]) - plain).abs() < 1e-4);
            prop_assert!((f64::from(dot(left.row(i), columns.row(j))) - plain).abs() < 1e-4);
        }
    }

    #[test]
    fn functions_are_those_of_the_eigenvalues(seed: u64, order in 1..80_usize, samples in 1..100_usize) {
        let mut matrix = covariance(&mut Draw::new(seed), order, samples);
        let least = symmetric_eigen(order, &entries(&matrix)).unwrap().values[0];
        prop_assert!((f64::from(least_eigenvalue(&matrix)) - least).abs() < 0.01);
        matrix.add_to_diagonal(0.1);
        let eigen = symmetric_eigen(order, &entries(&matrix)).unwrap();
        let plain: [fn(f64) -> f64; 2] = [f64::ln, |value| value.sqrt().recip()];
        for (function, plain) in [Function::Logarithm, Function::InverseRoot].into_iter().zip(plain) {
            for (at, found) in entries(&apply(function, &matrix).unwrap()).into_iter().enumerate() {
                let terms = eigen.values.iter().zip(&eigen.vectors);
                let wanted: f64 = terms.map(|(&x, v)| plain(x) * v[at / order] * v[at % order]).sum();
                prop_assert!((found - wanted).abs() < 3e-3, "{found} {wanted}");
            }
        }
    }

    #[test]
    fn powers_are_those_of_the_library(decades in -5.0..7.0_f32, power in 0.5..2.0_f32) {
        let value = 10_f32.powf(decades);
        let mut values = [value, -value, 0.0];
        raise(&mut values, power);
        prop_assert!((values[0] / value.powf(power) - 1.0).abs() < 1e-5);
        prop_assert_eq!(&values[1..], [-values[0], (-40_f32).exp2()]);
    }
}

#[test]
fn a_negative_eigenvalue_has_no_logarithm() {
    let mut matrix = covariance(&mut Draw::new(1), 20, 10);
    matrix.add_to_diagonal(-0.05);
    assert!(apply(Function::Logarithm, &matrix).is_none());
}
