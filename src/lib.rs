//! Solves Markov chains exactly, simulates them, and reports how far the simulation is from the truth.

#![warn(missing_docs)]

mod exact;
#[cfg(feature = "cli")]
mod grade;
mod input;
mod model;
#[cfg(feature = "cli")]
mod report;
mod study;

pub use model::{Chain, Error, ErrorKind, Finding, Fraction, Number, Result, Status, Undetectable, Verdict};
pub use study::chain::*;
