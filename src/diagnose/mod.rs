//! Judges one sample from someone else's simulator, and says what is wrong with it.
//!
//! The evidence is taken in order: plain checks, a replay, a test against each accepted reading of the
//! rules, the known mistakes, and last what the sample was too small to show. One reading that fits is
//! enough, since a validator that fails correct work is worse than none.

pub(crate) mod chain;
pub(crate) mod conclusion;
pub(crate) mod counts;
pub(crate) mod duels;
mod evidence;
mod judgement;
pub(crate) mod memo;
pub(crate) mod money;
pub(crate) mod monopoly;
pub(crate) mod pig;

pub(crate) use evidence::Evidence;
pub(crate) use judgement::{Claim, Judge, Judgement};
