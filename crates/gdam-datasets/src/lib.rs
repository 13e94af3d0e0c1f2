//! Graph builders, and the five datasets of the Graph-DAM paper.
