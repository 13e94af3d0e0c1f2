//! Benchmarks of gdam.
