//! A user's own chain.
