//! Readers and writers for graphs, tables, protein structures and signals.
