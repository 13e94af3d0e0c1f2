//! A named, saved graph memory with verdicts and evaluation.
