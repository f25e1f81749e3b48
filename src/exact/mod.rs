//! Builds transition matrices from the rules, and solves them. Nothing here rolls a die.

pub(crate) mod chain;
pub(crate) mod duels;
pub(crate) mod money;
pub(crate) mod monopoly;
pub(crate) mod pig;
pub(crate) mod shuffled;
pub(crate) mod visits;
