//! The solver for any finite chain.
