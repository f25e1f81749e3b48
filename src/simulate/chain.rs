//! Simulates a user's own chain.
