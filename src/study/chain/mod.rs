//! Any chain: read from a file, solved, simulated and compared.

mod answers;
pub(crate) mod compared;
mod file;
mod means;
pub(crate) mod outcomes;
mod target;
#[cfg(test)]
mod tests;

pub use answers::{Class, Fundamental, LongRun, Mixing, Reach};
pub use file::{ChainFile, ChainReader};
pub use means::Mean;
pub use target::{Target, TargetComparison, TargetEstimate};
