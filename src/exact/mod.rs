//! Builds transition matrices from the rules, and solves them. Nothing here rolls a die.

pub(crate) mod chain;
pub(crate) mod monopoly;
pub(crate) mod pig;
pub(crate) mod visits;
