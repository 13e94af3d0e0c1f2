//! The gdam command: store your own graphs and recall them.

fn main() {}
