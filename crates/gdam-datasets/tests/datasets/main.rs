//! The builders against their plain definitions, and the datasets against independent values.

mod builders;
mod files;
mod paper;

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    let allowed = tolerance * expected.abs().max(1.0);
    assert!((found - expected).abs() <= allowed, "{found} is not {expected}");
}
