//! Judges a sample of a user's own chain.
