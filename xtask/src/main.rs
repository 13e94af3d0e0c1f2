//! Reproduces the paper and compares speed with peers.

fn main() {}
