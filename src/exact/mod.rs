//! Builds transition matrices from the rules, and solves them.

pub(crate) mod chain;
