//! Corruptions, accuracy sweeps, baselines and spectral errors for graph memories.
